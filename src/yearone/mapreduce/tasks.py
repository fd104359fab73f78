"""The task runner: map this split, reduce this partition. Every engine calls these two."""

import base64
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as parquet
from pydantic import BaseModel

from yearone.lake.local import read_range
from yearone.lake.splits import Inputs, Split
from yearone.mapreduce import shuffle
from yearone.mapreduce.job import MAIN_OUTPUT, Input, Job
from yearone.mapreduce.steps import Task
from yearone.sources import reader
from yearone.support.files import entries

BOUNDARIES = ".boundaries"
"""The shared table of the keys at which a sorted job's partitions end."""
KEYS_SAMPLED = 1_000


class Plan(BaseModel):
    """One job on one set of inputs: all that a task needs to know."""

    job: Job
    folder: Path
    params: dict[str, Any]
    inputs: Inputs = {}
    partitions: int = 1
    shared_folder: Path | None = None
    """Has an Arrow file for each table that every task is handed."""
    is_sampling: bool = False
    """Map tasks output some of their keys, and nothing is reduced."""
    cache: Path | None = None
    """Where an engine may keep what map tasks give, for the next run."""

    @property
    def map_params(self) -> dict[str, Any]:
        return self.job.read_by_map(self.params)

    @property
    def splits(self) -> list[tuple[str, Split]]:
        return [(input, split) for input, splits in self.inputs.items() for split in splits]

    @property
    def has_reduce(self) -> bool:
        return bool(self.job.reduce) and not self.is_sampling

    @cached_property
    def shared(self) -> dict[str, pa.Table]:
        files = entries(self.shared_folder) if self.shared_folder else ()
        return {path.name: pa.ipc.open_stream(read_range(path)).read_all() for path in files}

    @cached_property
    def _kept(self) -> dict[Any, Any]:
        return {}

    def task(self, input: str | None = None, file: str | None = None) -> Task:
        if input is None:
            return Task(self.job, self.folder, self.params, self.shared, kept=self._kept)
        shared = self.job.read_by_map(self.shared)
        return Task(self.job, self.folder, self.map_params, shared, input, file, kept=self._kept)


@dataclass
class TaskResult:
    blocks: dict[int, pa.Buffer]
    """By partition, for the shuffle."""
    outputs: dict[str, pa.Buffer]
    """By output name, a Parquet file each."""
    counters: dict[str, int]


def map_split(plan: Plan, input: str, split: Split, data: pa.Buffer) -> TaskResult:
    task, rows = run_map(plan, input, split, data)
    if plan.has_reduce:
        boundaries = plan.shared[BOUNDARIES][0] if plan.job.sorted else None
        blocks = shuffle.to_blocks(rows, input, plan.job.key, plan.partitions, boundaries)
        return result_of(task, blocks)
    if plan.is_sampling:
        rows = rows.take(np.linspace(0, len(rows) - 1, min(len(rows), KEYS_SAMPLED), dtype=int))
    task.emit(MAIN_OUTPUT, rows)
    return result_of(task)


def summarise(plan: Plan, files: Mapping[str, Iterable[pa.Buffer]]) -> None:
    """Share the job's summaries with the reduce tasks, from the files of all the map tasks."""

    def side_output(name: str) -> pa.Table:
        parts = (parquet.ParquetFile(file).read(use_threads=False) for file in files.get(name, ()))
        return pa.concat_tables([plan.job.side_outputs[name].empty_table(), *parts])

    plan.shared.update(plan.task().summarise(None, cache(side_output)))


def reduce_partition(plan: Plan, blocks: Iterable[pa.Buffer]) -> TaskResult:
    tables = shuffle.from_blocks(blocks, plan.job.shuffled)
    task = plan.task()
    for name, step in {MAIN_OUTPUT: str(plan.job.reduce), **plan.job.side_reduces}.items():
        task.emit(name, task.run(step, plan.job.outputs[name], **tables))
    return result_of(task)


def run_map(plan: Plan, input: str, split: Split, data: pa.Buffer) -> tuple[Task, pa.Table]:
    task, spec = plan.task(input, split.file), plan.job.inputs[input]
    return task, map_rows(task, spec, read_split(spec, plan.map_params, split, data))


def map_rows(task: Task, spec: Input, rows: pa.Table) -> pa.Table:
    rows = task.run(spec.map, spec.emits, rows=rows)
    return task.run(spec.combine, spec.emits, rows=rows) if spec.combine else rows


def read_split(spec: Input, params: dict[str, Any], split: Split, data: pa.Buffer) -> pa.Table:
    if not split.layout:
        return parquet.ParquetFile(data).read(list(spec.fields) or None, use_threads=False)
    if spec.source:
        return reader.read_rows(data, split, spec.fields_read(params), spec.varied)
    return reader.read_lines(data, split) if spec.lines else reader.read_table(data, split)


def result_of(task: Task, blocks: Iterable[tuple[int, pa.Buffer]] = ()) -> TaskResult:
    files = {
        name: _as_parquet(tables, task.job.outputs[name], task.job.compress)
        for name, tables in task.emitted.items()
    }
    return TaskResult(dict(blocks), files, task.counters)


def _as_parquet(tables: list[pa.Table], schema: pa.Schema, compress: bool) -> pa.Buffer:
    # Text that has a short dictionary is written fastest with that, and is read back plain.
    kept = [name for name in schema.names if len(tables) == 1 and _repeats(tables[0][name])]
    written = pa.schema(
        tables[0].field(each.name) if each.name in kept else each for each in schema
    )
    sink = pa.BufferOutputStream()
    with parquet.ParquetWriter(
        sink,
        written,
        compression="snappy" if compress else "none",
        use_dictionary=compress or [each.name for each in schema if each.type == pa.string()],
        # A column of ids soon outgrows so small a dictionary, and is then written plain.
        dictionary_pagesize_limit=1 << 16,
        write_statistics=False,
        store_schema=False,
    ) as writer:
        writer.write_table(pa.concat_tables(table.cast(written) for table in tables))
        writer.add_key_value_metadata({"ARROW:schema": base64.b64encode(schema.serialize())})
    return sink.getvalue()


def _repeats(column: pa.ChunkedArray) -> bool:
    if not (pa.types.is_dictionary(column.type) and column.num_chunks == 1):
        return False
    values = column.chunk(0).dictionary
    return values.type == pa.string() and not values.null_count and len(values) < len(column) / 4
