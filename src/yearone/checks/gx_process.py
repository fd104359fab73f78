"""Great Expectations takes seconds to load, and would hold up every thread meanwhile.

So it has a process of its own, which can be started long before it is needed.
"""

import atexit
import pickle
import subprocess
import sys
from functools import cache
from typing import Any

from yearone.support.errors import YearoneError

JUDGE = "yearone.checks.expectations"


def start_gx() -> subprocess.Popen[bytes]:
    if _judge().poll() is not None:
        _judge.cache_clear()
    return _judge()


def ask(judge: subprocess.Popen[bytes], *case: object) -> Any:
    assert judge.stdin
    assert judge.stdout
    try:
        pickle.dump(case, judge.stdin)
        judge.stdin.flush()
        return pickle.load(judge.stdout)
    except EOFError, BrokenPipeError:
        return YearoneError("Great Expectations stopped before it had decided. Run again.")


@cache
def _judge() -> subprocess.Popen[bytes]:
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    # With -P, no file in the current folder can pass for a library.
    judge = subprocess.Popen([sys.executable, "-P", "-m", JUDGE], process_group=0, **pipes)
    atexit.register(judge.kill)
    return judge
