"""Work spread over threads. Arrow, NumPy and DuckDB release the GIL, so they use every core."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

import pyarrow as pa

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """The cores to use. OMP_NUM_THREADS lowers it."""
    return int(pa.cpu_count())


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], spare: int = 0
) -> Iterator[Result]:
    """Like `map`, but draws only one item more than there are threads, which bounds memory.

    There is a thread for each core, and `spare` more for work that waits on a disk or a network.
    """
    threads, items = cores() + spare, iter(items)
    if len(first := deque(islice(items, 2))) < 2:  # One item is not worth starting a thread.
        yield from map(work, first)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending = deque(pool.submit(work, first.popleft()) for _ in range(2))
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        for future in pending:
            yield future.result()
