"""Tasks on another machine, as streams of key-value records for Hadoop or Spark to shuffle.

A worker sends its error on as a record, where the submitter is sure to find it in the worker's own
words, and leaves to the cluster only what a retry may cure. It must be able to report missing
libraries too, so it imports them late.
"""

import json
import socket
import sys
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from importlib import metadata
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from yearone.support.errors import DamagedSplitError, DataRefusedError, YearoneError

if TYPE_CHECKING:
    from yearone.lake import Lake
    from yearone.mapreduce.outputs import Outputs
    from yearone.mapreduce.tasks import Plan, TaskResult

Record = tuple[bytes, bytes | memoryview]
Counting = Callable[[dict[str, int]], object]

# What a key starts with. Keys are sorted, so a reduce task meets any failure first.
FAILURE, OUTPUT, PARTITION = b"F", b"O", b"P"
SUMMARISED = b"S"
"""Starts a partition's value that is a file to summarise. No block of the shuffle starts so."""

ATTEMPTS = 4
SAME_VERSION = ("duckdb", "pyarrow")
"""They decide which partition a key goes to, and what the results are."""


def write_orders(plan: Plan, reducers: int) -> str:
    orders = {"plan": plan.model_dump(mode="json"), "reducers": reducers, "libraries": versions()}
    return json.dumps(orders)


def collect(records: Iterable[Record], plan: Plan, lake: Lake, outputs: Outputs) -> None:
    """Add what the workers gave to `outputs`, or raise what one of them raised."""
    for key, value in records:
        if not key.startswith(FAILURE):
            name, task = key[1:].decode().rsplit("/", 1)
            outputs.add_all({name: value}, task)
            continue
        report = json.loads(bytes(value))
        if report["kind"] == DataRefusedError.__name__:
            raise DataRefusedError(report["message"])
        if report["digest"]:
            lake.discard(report["digest"])
            raise DamagedSplitError(report["message"], report["digest"])
        raise YearoneError(f"{plan.job.name} failed in {report['where']}. {report['message']}")


class Worker:
    """`unpacked` is the folder that the submitter's bundle was unpacked in."""

    def __init__(self, orders: str, unpacked: Path, attempt: int, count: Counting) -> None:
        self.orders: dict[str, Any] = json.loads(orders)
        self.unpacked, self.attempt, self.count = unpacked, attempt, count

    def map(self, splits: Iterable[Record]) -> Iterator[Record]:
        """Each record is a digest and some of its split's bytes."""
        return self._reporting("map", lambda plan: self._map(plan, splits))

    def map_from_files(self, lake: Path, numbers: Iterable[int]) -> Iterator[Record]:
        """For a worker that sees the submitter's files."""

        def run(plan: Plan) -> Iterator[Record]:
            from yearone.lake.local import LocalLake

            for number in numbers:
                yield from self._map_one(
                    plan, number, LocalLake(lake).fetch(plan.splits[number][1])
                )

        return self._reporting("map", run)

    def reduce(self, records: Iterable[Record]) -> Iterator[Record]:
        return self._reporting("reduce", lambda plan: self._reduce(plan, records))

    def _reporting(self, phase: str, run: Callable[[Plan], Iterator[Record]]) -> Iterator[Record]:
        try:
            yield from run(self._plan())
        except Exception as error:
            may_pass = isinstance(error.__cause__ or error, MemoryError | OSError)
            if may_pass and self.attempt + 1 < ATTEMPTS:
                raise
            is_ours = isinstance(error, YearoneError)
            report = {
                "kind": type(error).__name__,
                "message": str(error) if is_ours else traceback.format_exc(),
                "where": f"a {phase} task on {socket.gethostname()}",
                "digest": getattr(error, "digest", None),
            }
            for reducer in range(max(self.orders["reducers"], 1)):
                yield FAILURE + reducer.to_bytes(4), json.dumps(report).encode()
            self.count({"failed tasks": 1})

    def _plan(self) -> Plan:
        try:
            for name, version in versions().items():
                if version != self.orders["libraries"][name]:
                    raise ImportError(f"{name} is {version}, not {self.orders['libraries'][name]}")
            from yearone.mapreduce.tasks import Plan
            from yearone.support.system import reuse_freed_memory
        except ImportError as error:
            raise YearoneError(
                f"{sys.executable} does not have the submitter's libraries ({error}). Install the "
                "same versions there, or set YEARONE_HADOOP_PYTHON or YEARONE_HADOOP_PACKED_ENV."
            ) from None
        reuse_freed_memory()
        places = {"folder": self.unpacked / "job", "shared_folder": self.unpacked / "shared"}
        return Plan.model_validate(self.orders["plan"] | places)

    def _map(self, plan: Plan, splits: Iterable[Record]) -> Iterator[Record]:
        import pyarrow as pa

        from yearone.lake import verified

        for digest, records in groupby(splits, key=lambda record: record[0].decode()):
            sink = pa.BufferOutputStream()
            for _, value in records:
                sink.write(value)
            data = sink.getvalue()
            # The lake has one copy of bytes that stand in several places of the input.
            for number, (_, split) in enumerate(plan.splits):
                if split.digest == digest:
                    yield from self._map_one(plan, number, verified(split, data))

    def _map_one(self, plan: Plan, number: int, data: Any) -> Iterator[Record]:
        from yearone.mapreduce.tasks import map_split

        result = map_split(plan, *plan.splits[number], data)
        # Any reducer may get any partition, so what is summarised goes with each one.
        for name in plan.job.summarised.intersection(result.outputs):
            value = SUMMARISED + f"{name}/".encode() + result.outputs[name].to_pybytes()
            yield from ((PARTITION + each.to_bytes(4), value) for each in range(plan.partitions))
        yield from self._records(result, f"map-{number:05}")

    def _reduce(self, plan: Plan, incoming: Iterable[Record]) -> Iterator[Record]:
        for key, records in groupby(incoming, key=lambda record: record[0]):
            if key.startswith(PARTITION):
                result = self._reduce_one(plan, (value for _, value in records))
                yield from self._records(result, f"reduce-{int.from_bytes(key[1:]):05}")
            else:
                yield from records
            if key.startswith(FAILURE):
                return

    def _reduce_one(self, plan: Plan, values: Iterable[bytes | memoryview]) -> TaskResult:
        import pyarrow as pa

        from yearone.mapreduce.tasks import reduce_partition, summarise

        blocks, files = [], defaultdict(list)
        for value in values:
            if value[:1] == SUMMARISED:
                name, _, file = bytes(value[1:]).partition(b"/")
                files[name.decode()].append(pa.py_buffer(file))
            else:
                blocks.append(pa.py_buffer(value))
        if not set(plan.job.summaries) <= set(plan.shared):  # A worker makes them only once.
            summarise(plan, files)
        return reduce_partition(plan, blocks)

    def _records(self, result: TaskResult, task: str) -> Iterator[Record]:
        for partition, block in result.blocks.items():
            yield PARTITION + partition.to_bytes(4), memoryview(block)
        for name, file in result.outputs.items():
            yield OUTPUT + f"{name}/{task}".encode(), memoryview(file)
        self.count(result.counters)


def versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in SAME_VERSION}
