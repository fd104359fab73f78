"""The lake keeps splits under their digests, so unchanged data is stored once."""

import io
import os
import tempfile
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import pyarrow as pa
import xxhash

from yearone.errors import DamagedSplitError
from yearone.files import entries
from yearone.sources.splits import Split

PAGE = 4096
CACHED_BYTES = 1 << 20
"""So few are not worth a wait for the disk."""
BACKDATED_SECONDS = 3600
"""A later write to a split makes its two times equal again, and so shows without a read."""


def digest_of(data: bytes | memoryview | pa.Buffer) -> str:
    return xxhash.xxh3_128_hexdigest(data)


def digest_of_parts(parts: Iterable[memoryview]) -> str:
    """That of all of them together."""
    digest = xxhash.xxh3_128()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()


def read_range(path: Path, offset: int = 0, size: int | None = None) -> pa.Buffer:
    with pa.OSFile(str(path)) as file:
        file.seek(offset)
        return file.read_buffer(size)


class Lake(Protocol):
    reads_origins: bool = False
    """Whether a split can be fetched from the file that it was cut from, with no copy."""

    def put(self, digest: str, data: pa.Buffer) -> None:
        """Store a split, whole or not at all, unless it is already there."""

    def has(self, split: Split) -> bool: ...

    def fetch(self, split: Split) -> pa.Buffer:
        """The split's bytes. Raises DamagedSplitError unless they match its digest."""

    def digests(self) -> set[str]: ...

    def discard(self, digest: str) -> None: ...

    def keep_only(self, digests: Collection[str]) -> None:
        """Remove every other split."""
        for digest in self.digests().difference(digests):
            self.discard(digest)


def verified(split: Split, data: pa.Buffer) -> pa.Buffer:
    if digest_of(data) != split.digest:
        message = f"The staged copy of {split.file} is missing or damaged."
        raise DamagedSplitError(message, split.digest)
    return data


class LocalLake(Lake):
    """A folder with one file a split."""

    reads_origins = True

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, digest: str, data: pa.Buffer) -> None:
        if self._has(digest, data.size):
            return
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as draft:
            written = _write_past_the_cache(draft.name, data) if data.size > CACHED_BYTES else 0
            draft.seek(written)
            draft.write(data[written:])
        os.utime(draft.name, (time.time(), time.time() - BACKDATED_SECONDS))
        Path(draft.name).replace(self.folder / digest)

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
            # What harmed one split may have harmed others.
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


def _write_past_the_cache(path: str, data: pa.Buffer) -> int:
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
