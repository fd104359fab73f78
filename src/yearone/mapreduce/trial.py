"""Trying a job's steps on no rows. That finds most mistakes, and the columns left undeclared."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from yearone.mapreduce.job import DEFINITION, Input, Job
from yearone.mapreduce.shuffle import from_blocks
from yearone.mapreduce.steps import StepError, Task
from yearone.mapreduce.tasks import map_rows
from yearone.support.errors import SettingsError


def try_job(
    job: Job,
    folder: Path,
    params: dict[str, Any],
    empty: Mapping[str, pa.Table],
    earlier: Mapping[str, Job],
) -> Job:
    """The job with all its columns declared.

    `empty` has a table of no rows for each input, and `earlier` the job of each that has one.
    """
    with _blaming(folder):
        shared: dict[str, pa.Table] = {}
        for summary in job.summaries.values():
            if summary.after and summary.after not in earlier:
                raise ValueError(f"{summary.after} must come from its job, and not from a file")
        for name, other in earlier.items():
            shared |= Task(job, folder, params).summarise(name, partial(_no_rows, other))
        inputs: dict[str, Input] = {}
        for name, spec in sorted(job.inputs.items(), key=lambda item: not item[1].broadcast):
            task = Task(job, folder, job.read_by_map(params), job.read_by_map(shared), name, "")
            emits = spec.emits or _columns_of(task.run(spec.map, None, rows=empty[name]), spec.map)
            inputs[name] = spec.model_copy(update={"emits": emits})
            map_rows(task, inputs[name], empty[name])
            if spec.broadcast:
                shared[name] = emits.empty_table()
        job = job.model_copy(update={"inputs": {name: inputs[name] for name in job.inputs}})

        emitted = list(job.shuffled.values())
        if not emitted:
            raise ValueError("some input must not be broadcast")
        for column in job.key or (job.output or emitted[0]).names:
            kinds = {each.field(column).type if column in each.names else None for each in emitted}
            if None in kinds or len(kinds) != 1:
                raise ValueError(f"every map step must give the column {column!r}, with one type")
        if not job.reduce:
            return job.model_copy(update={"output": job.output or emitted[0]})

        task, tables = Task(job, folder, params, shared), from_blocks([], job.shuffled)
        shared |= task.summarise(None, partial(_no_rows, job))
        for name, step in job.side_reduces.items():
            task.run(step, job.side_outputs[name], **tables)
        rows = task.run(job.reduce, job.output, **tables)
        return job.model_copy(update={"output": _columns_of(rows, job.reduce)})


@contextmanager
def _blaming(folder: Path) -> Iterator[None]:
    try:
        yield
    except StepError as error:
        raise SettingsError(f"Correct the job in {folder}, or its params. {error}") from None
    except ValueError as error:
        raise SettingsError(f"Correct {folder / DEFINITION}: {error}.") from None


def _no_rows(job: Job, side_output: str) -> pa.Table:
    if side_output not in job.side_outputs:
        raise ValueError(f"{job.name} has no side output {side_output!r}")
    return job.side_outputs[side_output].empty_table()


def _columns_of(rows: pa.Table, step: str) -> pa.Schema:
    kinds = {}
    for name, kind in zip(rows.column_names, rows.schema.types, strict=True):
        if pa.types.is_null(kind):
            raise ValueError(f"{step} gives {name!r} no type; declare it in `emits` or `output`")
        plain = kind.value_type if pa.types.is_dictionary(kind) else kind
        plain = pa.list_(plain.value_type) if pa.types.is_list(plain) else plain
        kinds[name] = _USUAL_TYPES.get(plain, plain)
    return pa.schema(kinds)


_USUAL_TYPES = {
    pa.large_string(): pa.string(),
    pa.string_view(): pa.string(),
    pa.decimal128(38, 0): pa.int64(),  # What DuckDB gives for a sum of integers.
}
