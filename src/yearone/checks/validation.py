"""Running the suites, on frames whose size does not follow the input's."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from typing import Any

import duckdb
import pyarrow as pa

from yearone import bundled
from yearone.checks import gx_process, messages
from yearone.checks.gx_process import Evaluation
from yearone.checks.suites import Expectation, Suite
from yearone.checks.verdicts import FINDINGS_SHOWN, Finding, Outcome, Verdict, Verdicts
from yearone.support.errors import SettingsError

type Query = Callable[..., duckdb.DuckDBPyRelation]
"""Takes SQL on the run's results, and its params by name."""
type Row = dict[str, Any]

_ON_FAILURE: dict[str, Outcome] = {"refuse": "refused", "withhold": "withheld", "list": "listed"}
_FAULTS_OF_THE_MACHINE = (
    duckdb.IOException,
    duckdb.OutOfMemoryException,
    duckdb.InterruptException,
)


def validate(suites: list[Suite], query: Query, params: Mapping[str, Any]) -> Verdicts:
    """A check that cannot be evaluated is an error, never a pass."""
    asked = []
    with ThreadPoolExecutor(1) as pool:  # Each frame is evaluated while the next is made.
        for suite in suites:
            frame = _frame(suite, query)
            answer = pool.submit(gx_process.evaluate, suite.expectations, frame, dict(params))
            asked.append((suite, frame, answer))
    verdicts = [
        _verdict(suite, expectation, evaluation, frame, query, params)
        for suite, frame, answer in asked
        for expectation, evaluation in zip(suite.expectations, answer.result(), strict=True)
    ]
    return Verdicts(checks=verdicts)


def _frame(suite: Suite, query: Query) -> pa.Table:
    try:
        return query(suite.query).to_arrow_table()
    except _FAULTS_OF_THE_MACHINE:
        raise
    except duckdb.Error as error:
        raise _failed_on_the_data(suite, "sql", f"its query ({type(error).__name__})") from error


def _failed_on_the_data(suite: Suite, ending: str, what: str) -> SettingsError:
    return suite.fault(
        ending,
        f"{what} failed on the data. `yearone check` shows the whole message, which may name a "
        "student.",
    )


def _verdict(
    suite: Suite,
    expectation: Expectation,
    evaluation: Evaluation,
    frame: pa.Table,
    query: Query,
    params: Mapping[str, Any],
) -> Verdict:
    meta = expectation.meta
    if evaluation.error:
        what = f"the expectation {meta.name}"
        raise _failed_on_the_data(suite, "yaml", what) from ValueError(evaluation.error)
    outcome: Outcome = "passed"
    failing: list[Row] = []
    if not evaluation.success:
        is_waived = meta.waived_by and params[meta.waived_by]
        outcome = "accepted" if is_waived else _ON_FAILURE[meta.on_failure]
        # An expectation of a whole column has no failing rows, only an observed value.
        failing = frame.take(pa.array(evaluation.failing_rows, pa.int64())).to_pylist()
        failing = failing or [{"observed": evaluation.observed}]
    if outcome == "withheld" and not all("degree" in row for row in failing):
        raise suite.fault("yaml", f"{meta.name} withholds, so it must test each row.")

    shown = failing[:FINDINGS_SHOWN]
    ids = _holding_ids(meta.finding, shown, query) if suite.is_own else set()
    try:
        return Verdict(
            suite=suite.name,
            name=meta.name,
            description=messages.fill(expectation.description, params),
            on_failure=meta.on_failure,
            outcome=outcome,
            examined=len(frame),
            remedy=messages.fill(meta.remedy, params),
            findings=[_finding(messages.fill(meta.finding, {**params, **r}), r) for r in failing],
            logged=[
                messages.fill(
                    meta.finding, {**params, **row}, {n for n in row if str(row[n]) in ids}
                )
                for row in shown
            ],
        )
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise _failed_on_the_data(suite, "yaml", f"a text of {meta.name}") from error


def _finding(text: str, row: Row) -> Finding:
    places = {name: row.get(name) for name in ("degree", "band", "other_band")}
    return Finding(text=text, **{name: v if v is None else str(v) for name, v in places.items()})


def _holding_ids(finding: str, rows: list[Row], query: Query) -> set[str]:
    """The values in the finding that must stay out of a log, as text."""
    values = [row[name] for row in rows for name in messages.names_in(finding) if name in row]
    if not values:
        return set()
    are_numbers = [isinstance(value, int | float | Decimal) for value in values]
    found = query(bundled.sql("holds_an_id"), texts=list(map(str, values)), are_numbers=are_numbers)
    return {text for (text,) in found.fetchall()}
