"""Great Expectations takes seconds to load, and would hold up every thread meanwhile.

So it has a process of its own, which can be started long before it is needed.
"""

import atexit
import pickle
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from yearone.support.errors import YearoneError

PROGRAM = "yearone.checks.expectations"


class Evaluation(NamedTuple):
    """What came of one expectation."""

    success: bool = False
    failing_rows: Sequence[int] = ()
    observed: Any = None
    """The value that an expectation of a whole column found."""
    error: str | None = None
    """Why it could not be decided. This may quote the data."""


def start_gx() -> subprocess.Popen[bytes]:
    if _process().poll() is not None:
        _process.cache_clear()
    return _process()


def evaluate(*arguments: object) -> list[Evaluation]:
    """Calls the function of this name in expectations.py, in that process."""
    process = start_gx()
    assert process.stdin
    assert process.stdout
    try:
        pickle.dump(arguments, process.stdin)
        process.stdin.flush()
        found: list[Evaluation] = pickle.load(process.stdout)
    except EOFError, BrokenPipeError:
        raise YearoneError("Great Expectations stopped before it had decided. Run again.") from None
    return found


@cache
def _process() -> subprocess.Popen[bytes]:
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    # With -P, no file in the current folder can pass for a library.
    process = subprocess.Popen([sys.executable, "-P", "-m", PROGRAM], process_group=0, **pipes)
    atexit.register(process.kill)
    return process
