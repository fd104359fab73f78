"""Running the suites, on frames whose size does not follow the input's."""

import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, Any

from yearone.checks.gx_process import JUDGE, ask, start_gx
from yearone.checks.suites import Suite, unusable
from yearone.checks.verdicts import Verdicts

if TYPE_CHECKING:
    from yearone.support.database import Connection


def validate(suites: list[Suite], db: Connection, params: Mapping[str, Any]) -> Verdicts:
    """A check that cannot be evaluated is an error, never a pass."""
    import duckdb

    judge = sys.modules[JUDGE].judge if JUDGE in sys.modules else partial(ask, start_gx())
    answers = []
    with ThreadPoolExecutor(1) as pool:  # Each frame is judged while the next is made.
        for suite in suites:
            try:
                frame = db.sql(suite.query).to_arrow_table()
            except duckdb.ProgrammingError as error:
                raise unusable(suite, error) from None
            answers.append(pool.submit(judge, suite, frame, dict(params)))
    verdicts = []
    for answer in (each.result() for each in answers):
        if isinstance(answer, Exception):
            raise answer
        verdicts += answer
    return Verdicts(checks=verdicts)
