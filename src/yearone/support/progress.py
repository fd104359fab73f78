"""Progress on standard error: a bar on a terminal, an occasional log line elsewhere."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from tqdm import tqdm

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 10


@cache
def lock_bars_by_thread() -> None:
    """tqdm's own lock is for processes too. It starts one more, which warns if this is killed."""
    tqdm.set_lock(threading.RLock())


@contextmanager
def progress(what: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that takes how much more of `total` is done."""
    lock_bars_by_thread()
    done, logged_at = 0, time.monotonic()
    shape = "{desc} {percentage:3.0f}% |{bar:30}| {remaining} left"
    with tqdm(desc=what, total=total, disable=None, delay=1, leave=False, bar_format=shape) as bar:

        def advance(amount: int) -> None:
            nonlocal done, logged_at
            done += amount
            bar.update(amount)
            if not sys.stderr.isatty() and time.monotonic() - logged_at > SECONDS_BETWEEN_LINES:
                log.info("%s: %.0f%%", what, 100 * done / max(total, 1))
                logged_at = time.monotonic()

        yield advance
