"""The lake in a folder of this machine."""

import io
import os
import time
from contextlib import suppress
from pathlib import Path

import pyarrow as pa

from yearone.lake import Lake, verified
from yearone.lake.splits import Split
from yearone.support.atomic import replacing
from yearone.support.digests import digest_of
from yearone.support.errors import DamagedSplitError
from yearone.support.files import entries

PAGE = 4096
CACHED_BYTES = 1 << 20
"""A split up to this size goes through the page cache, which spares it a wait for the disk."""
BACKDATED_SECONDS = 3600
"""A split's time of modification is set back by this. Any later write undoes that, so damage
shows in its times, with no need to read it."""


def read_range(path: Path, offset: int = 0, size: int | None = None) -> pa.Buffer:
    with pa.OSFile(str(path)) as file:
        file.seek(offset)
        return file.read_buffer(size)


class LocalLake(Lake):
    """A folder with one file a split."""

    reads_origins = True

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, digest: str, data: pa.Buffer) -> None:
        if self._has(digest, data.size):
            return
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(self.folder / digest) as draft:
            draft.touch(mode=0o600)
            written = _write_past_the_cache(draft, data) if data.size > CACHED_BYTES else 0
            with draft.open("ab") as file:
                file.truncate(written)
                file.write(data[written:])
            os.utime(draft, (time.time(), time.time() - BACKDATED_SECONDS))

    def has(self, split: Split) -> bool:
        return self._has(split.digest, split.size)

    def _has(self, digest: str, size: int) -> bool:
        with suppress(FileNotFoundError):
            found = (self.folder / digest).stat()
            is_untouched = found.st_ctime - found.st_mtime > BACKDATED_SECONDS / 2
            return is_untouched and found.st_size == size
        return False

    def fetch(self, split: Split) -> pa.Buffer:
        """Prefer the export, which is in the page cache, as long as it still has the same bytes."""
        if split.origin:
            with suppress(OSError, DamagedSplitError):
                return verified(split, read_range(*split.origin, split.size))
        try:
            return verified(split, self.get(split.digest))
        except DamagedSplitError:
            # Whatever damaged this split may have damaged others, so all are checked.
            self.keep_only({each for each in self.digests() if digest_of(self.get(each)) == each})
            raise

    def get(self, digest: str) -> pa.Buffer:
        """A split that is gone reads as empty."""
        with suppress(FileNotFoundError):
            return read_range(self.folder / digest)
        return pa.py_buffer(b"")

    def digests(self) -> set[str]:
        return {path.name for path in entries(self.folder)}

    def discard(self, digest: str) -> None:
        (self.folder / digest).unlink(missing_ok=True)


def _write_past_the_cache(path: Path, data: pa.Buffer) -> int:
    """Write the whole pages of `data` where the system allows it, and say how many bytes that is.

    The exports are in the page cache already. A second copy there would push them out, and would
    take longer to make than all the rest of staging.
    """
    with (
        suppress(AttributeError, OSError),
        io.FileIO(os.open(path, os.O_WRONLY | os.O_DIRECT), "w") as file,
    ):
        return file.write(data[: data.size // PAGE * PAGE])
    return 0
