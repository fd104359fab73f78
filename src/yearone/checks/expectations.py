"""Great Expectations decides every check. As a program, this answers `process` through pipes."""

import gc
import pickle
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any

import pyarrow as pa

from yearone.checks.suites import Expectation, Suite, unusable
from yearone.checks.verdicts import Finding, Outcome, Verdict
from yearone.support.errors import SettingsError
from yearone.support.imports import hiding, postponing
from yearone.support.progress import lock_bars_by_thread

if __name__ == "__main__":
    gc.disable()

with hiding("pyspark", "sqlalchemy"), postponing("scipy.stats", "altair"):
    import great_expectations as gx
    from great_expectations.data_context.types.base import (
        DataContextConfig,
        InMemoryStoreBackendDefaults,
        ProgressBarsConfig,
    )
    from great_expectations.datasource.fluent.interfaces import Batch
    from great_expectations.exceptions.exceptions import GreatExpectationsError
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

_ON_FAILURE: dict[str, Outcome] = {"refuse": "refused", "withhold": "withheld", "list": "listed"}


def judge(
    suite: Suite, frame: pa.Table, params: Mapping[str, Any]
) -> list[Verdict] | SettingsError:
    try:
        batch, rows = _batches().get_batch({"dataframe": frame.to_pandas()}), frame.to_pylist()
        return [_decide(suite, each, batch, rows, params) for each in suite.expectations]
    except (GreatExpectationsError, ValueError, KeyError) as error:
        return unusable(suite, error)


@cache
def _batches() -> Any:
    config = DataContextConfig(
        store_backend_defaults=InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        analytics_enabled=False,
        progress_bars=ProgressBarsConfig(globally=False),
    )
    context = gx.get_context(project_config=config, mode="ephemeral")
    asset = context.data_sources.add_pandas("results").add_dataframe_asset("frame")
    return asset.add_batch_definition_whole_dataframe("whole")


def _decide(
    suite: Suite,
    expectation: Expectation,
    batch: Batch,
    rows: list[dict[str, Any]],
    params: Mapping[str, Any],
) -> Verdict:
    meta = expectation.meta
    configuration = ExpectationConfiguration(expectation.type, dict(expectation.kwargs))
    result = batch.validate(
        configuration.to_domain_obj(), result_format="COMPLETE", expectation_parameters=dict(params)
    )
    if not result.success and not result.result:
        raise ValueError(f"{meta.name} does not fit the columns of {suite.name}.sql")

    outcome: Outcome = "passed"
    failing: list[dict[str, Any]] = []
    if not result.success:
        is_waived = meta.waived_by and params[meta.waived_by]
        outcome = "accepted" if is_waived else _ON_FAILURE[meta.on_failure]
        # An expectation of a whole column has no failing rows, only an observed value.
        failing = [rows[at] for at in result.result.get("unexpected_index_list", [])]
        failing = failing or [{"observed": result.result.get("observed_value")}]
    if outcome == "withheld" and not all("degree" in row for row in failing):
        raise ValueError(f"{meta.name} withholds, so must test each row of a frame with `degree`")

    return Verdict(
        suite=suite.name,
        name=meta.name,
        description=expectation.description.format_map(params),
        on_failure=meta.on_failure,
        outcome=outcome,
        examined=len(rows),
        remedy=meta.remedy.format_map(params),
        findings=[
            Finding(
                text=meta.finding.format_map({**params, **row}),
                degree=row.get("degree"),
                band=row.get("band"),
                other_band=row.get("other_band"),
            )
            for row in failing
        ],
    )


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    lock_bars_by_thread()
    _batches()
    gc.freeze()  # The collector need never go through all that was loaded.
    gc.enable()
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(judge(*pickle.load(sys.stdin.buffer)), answers)
            answers.flush()
