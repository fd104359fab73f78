"""Settings of the process that differ by operating system."""

import ctypes


def reuse_freed_memory() -> None:
    """Stop glibc handing each large array back to the system, only to fault its pages in again."""
    trim_threshold, mmap_threshold = -1, -3
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(trim_threshold, 256 << 20)
        mallopt(mmap_threshold, 32 << 20)
