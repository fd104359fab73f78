"""Running the suites, on frames whose size does not follow the input's.

Great Expectations takes seconds to load, and would hold up every thread meanwhile. So it has a
process of its own, which can be started long before it is needed.
"""

import atexit
import pickle
import subprocess
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TYPE_CHECKING, Any

from yearone.checks.suites import Suite, unusable
from yearone.checks.verdicts import Verdicts
from yearone.errors import YearoneError

if TYPE_CHECKING:
    from yearone.database import Connection

JUDGE = "yearone.checks.judge"


def start_judge() -> "subprocess.Popen[bytes]":
    if _judge().poll() is not None:
        _judge.cache_clear()
    return _judge()


def validate(suites: list[Suite], db: "Connection", params: Mapping[str, Any]) -> Verdicts:
    """A check that cannot be evaluated is an error, never a pass."""
    import duckdb

    ask = sys.modules[JUDGE].judge if JUDGE in sys.modules else _ask
    answers = []
    with ThreadPoolExecutor(1) as pool:  # Each frame is judged while the next is made.
        for suite in suites:
            try:
                frame = db.sql(suite.query).to_arrow_table()
            except duckdb.ProgrammingError as error:
                raise unusable(suite, error) from None
            answers.append(pool.submit(ask, suite, frame, dict(params)))
    verdicts = []
    for answer in (each.result() for each in answers):
        if isinstance(answer, Exception):
            raise answer
        verdicts += answer
    return Verdicts(checks=verdicts)


def _ask(*case: object) -> Any:
    judge = start_judge()
    assert judge.stdin
    assert judge.stdout
    try:
        pickle.dump(case, judge.stdin)
        judge.stdin.flush()
        return pickle.load(judge.stdout)
    except (EOFError, BrokenPipeError):
        return YearoneError("Great Expectations stopped before it had decided. Run again.")


@cache
def _judge() -> "subprocess.Popen[bytes]":
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    # With -P, no file in the current folder can pass for a library.
    judge = subprocess.Popen([sys.executable, "-P", "-m", JUDGE], process_group=0, **pipes)
    atexit.register(judge.kill)
    return judge
