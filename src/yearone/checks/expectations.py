"""Great Expectations decides every check. As a program, it answers gx_process.py."""

import gc
import pickle
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any

import pyarrow as pa

from yearone.checks.gx_process import Evaluation
from yearone.checks.suites import Expectation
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
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration


def evaluate(
    expectations: list[Expectation], frame: pa.Table | None, params: Mapping[str, Any]
) -> list[Evaluation]:
    """With no frame, it only finds the expectations that Great Expectations does not accept."""
    batch = None if frame is None else _batches().get_batch({"dataframe": frame.to_pandas()})
    return [_evaluate(each, batch, params) for each in expectations]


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


def _evaluate(
    expectation: Expectation, batch: Batch | None, params: Mapping[str, Any]
) -> Evaluation:
    try:
        configuration = ExpectationConfiguration(expectation.type, dict(expectation.kwargs))
        configured = configuration.to_domain_obj()
        if batch is None:
            return Evaluation(success=True)
        result = batch.validate(
            configured, result_format="COMPLETE", expectation_parameters=dict(params)
        )
    except Exception as error:
        return Evaluation(error=f"{type(error).__name__}: {error}")
    if not result.success and not result.result:  # It has caught an error, and not raised it.
        return Evaluation(error=str(result.exception_info))
    return Evaluation(
        success=bool(result.success),
        failing_rows=result.result.get("unexpected_index_list", []),
        observed=result.result.get("observed_value"),
    )


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    lock_bars_by_thread()
    _batches()
    gc.freeze()  # The collector need never go through all that was loaded.
    gc.enable()
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(evaluate(*pickle.load(sys.stdin.buffer)), answers)
            answers.flush()
