"""Staging only the changed end of a file that was added to."""

from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from yearone.lake import Lake
from yearone.lake.splits import Split
from yearone.sources.forms import decoding
from yearone.sources.forms.export import Export, Text
from yearone.support.digests import digest_of_parts
from yearone.support.parallel import in_parallel


def resume(export: Export, earlier: list[Split], lake: Lake) -> tuple[list[Split], Text] | None:
    """The `earlier` splits that are unchanged, and the text after them.

    Together they equal a reading of the whole file, provided that its head, which decides the
    layout, is unchanged. None if there is nothing to gain.
    """
    if export.settings.encoding:
        return None
    checked = in_parallel(lambda split: _if_unchanged(split, lake), earlier[:-1])
    unchanged = list(filter(None, takewhile(bool, checked)))
    if len(unchanged) < 2:
        return None
    # Where a split ends depends on the start of the next, so the last of them is read again.
    *kept, following = unchanged
    assert following.origin
    assert following.layout
    path, offset = following.origin
    # Only plain ASCII means the same whatever the encoding of the rest.
    if not all(map(decoding.is_plain_ascii, _blocks(path, offset))):
        return None
    export.advance(path.stat().st_size)
    return kept, Text(
        following.file, following.layout, _blocks(path, offset), following.first_line, offset
    )


def _if_unchanged(split: Split, lake: Lake) -> Split | None:
    if not (split.origin and lake.has(split)):
        return None
    path, offset = split.origin
    is_same = digest_of_parts(_blocks(path, offset, offset + split.size)) == split.digest
    return split if is_same else None


def _blocks(path: Path, start: int, end: int = 1 << 62) -> Iterator[memoryview]:
    """Blocks with the same ends as when the whole file is read. Each reuses the same memory."""
    room = memoryview(bytearray(decoding.BLOCK_BYTES))
    with path.open("rb") as file:
        file.seek(start)
        while size := file.readinto(room[: min(len(room) - start % len(room), end - start)]):
            yield room[:size]
            start += size
