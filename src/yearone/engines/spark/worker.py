"""What runs in a Spark executor: the shared worker, between two streams of Arrow batches."""

import io
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
from pyspark import TaskContext

from yearone.engines.hadoop.records import read_sequence_file
from yearone.engines.remote import OUTPUT, Record, Worker

SCHEMA = "reducer int, key binary, value binary"


def run(
    phase: str, orders: str, unpacked: Path, lake: str, batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    context = TaskContext.get()
    assert context
    worker = Worker(orders, unpacked, context.attemptNumber(), count=lambda counters: None)
    if phase == "reduce":
        records = worker.reduce(_records(batches))
    elif lake:
        numbers = (number for batch in batches for number in batch[0].to_pylist())
        records = worker.map_from_files(Path(lake), numbers)
    else:
        files = (io.BytesIO(file.as_buffer()) for batch in batches for file in batch[0])
        records = worker.map(record for file in files for record in read_sequence_file(file))
    for key, value in records:
        reducer = context.partitionId() if key.startswith(OUTPUT) else int.from_bytes(key[1:])
        columns = [pa.array([reducer], pa.int32()), pa.array([key]), pa.array([bytes(value)])]
        yield pa.record_batch(columns, ["reducer", "key", "value"])


def _records(batches: Iterator[pa.RecordBatch]) -> Iterator[Record]:
    for batch in batches:
        yield from zip(batch["key"].to_pylist(), batch["value"].to_pylist(), strict=True)
