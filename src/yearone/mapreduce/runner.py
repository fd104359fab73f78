"""Running a whole job on an engine."""

import functools
import math
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.parquet as parquet

from yearone.lake import Lake
from yearone.lake.local import read_range
from yearone.lake.splits import Split
from yearone.mapreduce.job import Job, load_job
from yearone.mapreduce.outputs import Outputs, writing_outputs
from yearone.mapreduce.tasks import BOUNDARIES, Plan, result_of, run_map
from yearone.support.digests import digest_of
from yearone.support.parallel import in_parallel

MIN_PARTITIONS = 2
SPLITS_FOR_EACH_SAMPLED = 6


class Engine(Protocol):
    @property
    def lake(self) -> Lake:
        """Where this engine's map tasks find their splits."""

    def run(self, plan: Plan, outputs: Outputs) -> None:
        """Map every split and reduce every partition, adding what they emit to `outputs`."""


def run_job(
    folder: Path,
    inputs: Mapping[str, list[Split] | Outputs],
    params: dict[str, Any],
    engine: Engine,
    output: Path,
    *,
    job: Job | None = None,
    partitions: int | None = None,
    cache: Path | None = None,
) -> Outputs:
    """An input is splits in the engine's lake, or what another job gave.

    The job, which is the folder's unless given, must declare all its columns. Unless given,
    partitions grow in number with the input, so that their size does not.
    """
    earlier = {name: each for name, each in inputs.items() if isinstance(each, Outputs)}
    splits = {
        name: _staged(each, engine.lake) if isinstance(each, Outputs) else each
        for name, each in inputs.items()
    }
    plan = Plan(
        job=job or load_job(folder), folder=folder, params=params, inputs=splits, cache=cache
    )
    partitions = partitions or partitions_for(plan.job, sum(split.size for _, split in plan.splits))
    with (
        writing_outputs(plan.job, output) as outputs,
        tempfile.TemporaryDirectory(dir=outputs.folder) as scratch,
    ):
        plan = _with(plan, partitions=partitions, shared_folder=Path(scratch))
        for input, given in earlier.items():
            task = _with(plan).task()
            for name, table in task.summarise(input, functools.cache(given.read)).items():
                _share(plan, name, table)
                if name in plan.job.side_outputs:
                    task.emit(name, table)
            outputs.add_all(result_of(task).outputs, f"after-{input}")
        for name, spec in plan.job.inputs.items():
            if spec.broadcast:
                _share(plan, name, _map_here(_with(plan), name, engine.lake, outputs))
        plan = _with(plan, inputs={name: plan.inputs.get(name, []) for name in plan.job.shuffled})
        if plan.job.sorted:
            _share(plan, BOUNDARIES, _boundaries(plan, engine, outputs.folder))
        if plan.splits:
            engine.run(plan, outputs)
    return Outputs(output)


def _staged(outputs: Outputs, lake: Lake) -> list[Split]:
    """Stage one job's output as the input of the next, a split a file."""

    def store(path: Path) -> Split:
        data = read_range(path)
        split = Split(digest=digest_of(data), size=data.size, file=path.name, origin=(path, 0))
        if not lake.reads_origins:
            lake.put(split.digest, data)
        return split

    return list(in_parallel(store, outputs.files()))


def partitions_for(job: Job, size: int) -> int:
    """One of 2, 3, 4, 6, 8, 12...: cached blocks fit only one count, so it must seldom change."""
    needed = max(math.ceil(size / (1 << 20) / job.partition_mb), MIN_PARTITIONS)
    step = 1 << needed.bit_length() - 2
    return math.ceil(needed / step) * step


def _with(plan: Plan, **changes: Any) -> Plan:
    """A changed plan. Unlike `model_copy`, it does not keep the shared tables that were read."""
    return Plan.model_construct(
        **{name: getattr(plan, name) for name in Plan.model_fields} | changes
    )


def _map_here(plan: Plan, name: str, lake: Lake, outputs: Outputs) -> pa.Table:
    schema = plan.job.inputs[name].emits

    def run(numbered: tuple[int, Split]) -> pa.Table:
        number, split = numbered
        task, rows = run_map(plan, name, split, lake.fetch(split))
        outputs.add_all(result_of(task).outputs, f"{name}-{number:05}")
        return rows.cast(schema)

    tables = in_parallel(run, enumerate(plan.inputs.get(name, [])))
    return pa.concat_tables([pa.schema(schema).empty_table(), *tables])


def _share(plan: Plan, name: str, table: pa.Table) -> None:
    assert plan.shared_folder
    with pa.ipc.new_stream(str(plan.shared_folder / name), table.schema) as writer:
        writer.write_table(table.combine_chunks())


def _boundaries(plan: Plan, engine: Engine, parent: Path) -> pa.Table:
    """Keys that divide the rows evenly, found by mapping some of the splits."""
    (key,) = plan.job.key
    schema = pa.schema([next(iter(plan.job.shuffled.values())).field(key)])
    job = plan.job.model_copy(update={"output": schema})
    some = {name: splits[::SPLITS_FOR_EACH_SAMPLED] for name, splits in plan.inputs.items()}
    sampling = _with(plan, job=job, inputs=some, is_sampling=True)
    with tempfile.TemporaryDirectory(dir=parent) as scratch:
        with writing_outputs(job, Path(scratch, "keys")) as outputs:
            if sampling.splits:
                engine.run(sampling, outputs)
        keys = parquet.read_table(Outputs(Path(scratch, "keys")).files()).drop_null().sort_by(key)
    ends = np.arange(1, plan.partitions) * len(keys) // plan.partitions
    return keys.take(ends) if len(keys) else keys
