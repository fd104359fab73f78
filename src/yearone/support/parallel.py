"""Work spread over threads. Arrow, NumPy and DuckDB release the GIL, so they use every core."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice

import pyarrow as pa


def cores() -> int:
    """The cores to use. OMP_NUM_THREADS lowers it."""
    return int(pa.cpu_count())


def in_parallel[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Like `map`, on every core. Items are drawn only as results are taken, which bounds memory."""
    items = iter(items)
    first = list(islice(items, 2))
    if len(first) < 2:  # One item is not worth starting a thread.
        yield from map(work, first)
        return
    items = chain((first.pop(0) for _ in range(2)), items)
    with ThreadPoolExecutor(cores()) as pool:
        yield from pool.map(work, items, buffersize=cores())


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
