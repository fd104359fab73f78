"""What a map task gave, as a file: the embedded engine's shuffle, and its cache between runs."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from yearone.engines import remote
from yearone.lake.local import read_range
from yearone.lake.splits import Split
from yearone.mapreduce.tasks import Plan, TaskResult
from yearone.support.digests import checked_content, code_digest, digest_of, with_digest
from yearone.support.errors import YearoneError

_LENGTH_BYTES = 8


class DamagedSpillError(YearoneError):
    pass


class Stretch(NamedTuple):
    path: Path
    offset: int
    size: int
    digest: str

    def read(self) -> pa.Buffer:
        with suppress(OSError):
            if digest_of(data := read_range(self.path, self.offset, self.size)) == self.digest:
                return data
        raise DamagedSpillError(f"{self.path} is not as it was written. Check the disk.")


class Spill(NamedTuple):
    blocks: dict[int, Stretch]
    """By partition."""
    outputs: dict[str, Stretch]


class SpillNames:
    """Names each split's spill by a digest of all that the result of its map task depends on.

    The job must be one of those in include/, since the code of no other is in that digest.
    """

    def __init__(self, plan: Plan) -> None:
        shared = {
            name: [digest_of(batch.serialize()) for batch in table.to_batches()]
            for name, table in plan.job.read_by_map(plan.shared).items()
            if len(table)
        }
        job = code_digest(), plan.job.model_dump_json(), remote.versions()
        self._common = digest_of(ascii((job, plan.map_params, shared, plan.partitions)).encode())

    def of(self, input: str, split: Split) -> str:
        place = split.model_dump_json(exclude={"origin"})
        return digest_of(f"{self._common}{input}{place}".encode())


def write_spill(result: TaskResult, path: Path) -> Spill:
    """The file has the length of an index, that index, and then the blocks and the outputs."""
    parts = result.blocks, result.outputs
    listed = [[(key, data.size, digest_of(data)) for key, data in each.items()] for each in parts]
    listing = with_digest(json.dumps(listed).encode())
    with path.open("wb") as file:
        file.write(len(listing).to_bytes(_LENGTH_BYTES) + listing)
        file.writelines([*result.blocks.values(), *result.outputs.values()])
    return _placed(listed, path, _LENGTH_BYTES + len(listing))[0]


def open_spill(path: Path) -> Spill | None:
    """None unless the file is there, and whole. Other damage shows when a stretch is read."""
    with suppress(OSError, ValueError), path.open("rb") as file:
        whole = path.stat().st_size
        length = int.from_bytes(file.read(_LENGTH_BYTES))
        listed = json.loads(checked_content(file.read(min(length, whole))))
        spill, end = _placed(listed, path, file.tell())
        if end == whole:
            return spill
    return None


def _placed(listed: list[list[Any]], path: Path, offset: int) -> tuple[Spill, int]:
    """Where each item of the index stands in the file, and the offset at which the last ends."""
    parts: list[dict[Any, Stretch]] = [{}, {}]
    for stretches, entries in zip(parts, listed, strict=True):
        for key, size, digest in entries:
            stretches[key], offset = Stretch(path, offset, size, digest), offset + size
    return Spill(*parts), offset
