"""The lake keeps splits under their digests, so unchanged data is stored once."""

from collections.abc import Collection
from typing import Protocol

import pyarrow as pa

from yearone.lake.splits import Split
from yearone.support.digests import digest_of
from yearone.support.errors import DamagedSplitError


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
