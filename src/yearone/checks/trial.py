"""Trying the user's suites before the jobs run, which finds most mistakes in them."""

import json
import re
from collections.abc import Collection, Mapping
from typing import Any

import duckdb

from yearone.checks import gx_process, messages
from yearone.checks.suites import Expectation, Suite
from yearone.checks.validation import Query
from yearone.config.sections import require_known

SELECT = duckdb.StatementType.SELECT
COLUMN_ARGUMENTS = ("column", "column_A", "column_B")


def try_suite(suite: Suite, query: Query, params: Mapping[str, Any]) -> None:
    """`query` must see tables with no rows, so that no error can quote a student's."""
    try:
        if [each.type for each in duckdb.extract_statements(suite.query)][-1:] != [SELECT]:
            raise suite.fault("sql", "it must end in a query.")
        frame = query(suite.query)
    except duckdb.Error as error:
        raise suite.fault("sql", error) from None
    evaluations = gx_process.evaluate(suite.expectations, None, params)
    for expectation, evaluation in zip(suite.expectations, evaluations, strict=True):
        try:
            if evaluation.error:
                raise ValueError(evaluation.error)
            _require_known_names(expectation, frame.columns, params)
        except ValueError as error:
            raise suite.fault("yaml", f"in {expectation.meta.name}, {error}") from None


def _require_known_names(
    expectation: Expectation, columns: list[str], params: Collection[str]
) -> None:
    meta, kwargs = expectation.meta, expectation.kwargs
    tested = [kwargs[name] for name in COLUMN_ARGUMENTS if name in kwargs]
    tested += ["degree"] * (meta.on_failure == "withhold")
    settings = re.findall(r'"\$PARAMETER": "(\w+)"', json.dumps(kwargs, default=str))
    settings += [*messages.names_in(expectation.description), *messages.names_in(meta.remedy)]
    require_known(tested, columns, "column")
    require_known(settings, params, "setting")
    require_known(messages.names_in(meta.finding), [*columns, "observed", *params], "column")
