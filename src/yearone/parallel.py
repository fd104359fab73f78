"""Work spread over threads. Arrow, NumPy and DuckDB release the GIL, so they use every core."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

import pyarrow as pa

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """The cores to use. OMP_NUM_THREADS lowers it."""
    return int(pa.cpu_count())


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, but draws only one item more than there are cores, which bounds memory."""
    threads, items = cores(), iter(items)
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


@contextmanager
def in_background() -> Iterator[Callable[[Callable[[], None]], None]]:
    """A way to start work that partly waits on a disk or a network. All is done on leaving.

    Of several errors, the one that is raised is that of the earliest work.
    """
    threads, pending = cores() + 1, deque[Future[None]]()

    def start(work: Callable[[], None]) -> None:
        pending.append(pool.submit(work))
        if len(pending) > threads:
            pending[0].result()
            pending.popleft()

    with ThreadPoolExecutor(threads) as pool:
        try:
            yield start
        finally:
            for future in pending:
                future.result()
