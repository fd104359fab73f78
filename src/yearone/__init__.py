"""First-year failure by degree and admission grade, from a registrar's exports."""

import os

__version__ = "0.1.0"

# Arrow's allocator reads this as it loads. By default it hands memory back after a second, only to
# have the same pages faulted in again for the next split.
os.environ.setdefault("MIMALLOC_PURGE_DELAY", "30000")
