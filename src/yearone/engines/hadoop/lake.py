"""The lake on Hadoop's side: a SequenceFile for each split, of a few large records."""

import io

import pyarrow as pa

from yearone.engines.hadoop.records import read_sequence_file, to_sequence_file
from yearone.engines.hadoop.storage import Storage
from yearone.lake import Lake, verified
from yearone.lake.splits import Split
from yearone.support.errors import DamagedSplitError

RECORD_BYTES = 1 << 20


class HadoopLake(Lake):
    def __init__(self, storage: Storage) -> None:
        self.storage = storage
        self.stored = self.digests()

    def uri(self, digest: str) -> str:
        return self.storage.uri(f"lake/{digest}")

    def put(self, digest: str, data: pa.Buffer) -> None:
        if digest in self.stored:
            return
        view = memoryview(data).cast("B")
        records = [
            (digest.encode(), view[start : start + RECORD_BYTES])
            for start in range(0, len(view), RECORD_BYTES)
        ]
        self.storage.write(
            f"lake/{digest}", lambda: to_sequence_file(records, bytes.fromhex(digest))
        )
        self.stored.add(digest)

    def has(self, split: Split) -> bool:
        return split.digest in self.stored

    def discard(self, digest: str) -> None:
        self.storage.delete(f"lake/{digest}")
        self.stored.discard(digest)

    def fetch(self, split: Split) -> pa.Buffer:
        copy = io.BytesIO()
        if split.digest in self.stored:
            self.storage.fetch(f"lake/{split.digest}", copy)
        records = read_sequence_file(io.BytesIO(copy.getvalue())) if copy.tell() else ()
        try:
            return verified(split, pa.py_buffer(b"".join(value for _, value in records)))
        except DamagedSplitError:
            self.discard(split.digest)
            raise

    def digests(self) -> set[str]:
        return set(self.storage.names("lake"))
