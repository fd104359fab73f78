"""Staging: cut each export into splits at row ends, and put them in the lake."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa

from yearone.config.settings import Settings
from yearone.kernels.delimited import survey
from yearone.lake import Lake
from yearone.lake.local import read_range
from yearone.lake.splits import SPLIT_BYTES, Inputs, Split
from yearone.sources.cutting import cut
from yearone.sources.discovery import find_files, left_out
from yearone.sources.forms import read_export
from yearone.sources.forms.export import Export, Text
from yearone.sources.resuming import resume
from yearone.sources.stamps import Stamps, Texts, stamp
from yearone.support.digests import digest_of
from yearone.support.errors import DataRefusedError
from yearone.support.parallel import in_background
from yearone.support.progress import progress

log = logging.getLogger(__name__)

SMALL_BYTES = 1 << 20
"""The work on a smaller split is mostly Python's, and threads would only queue for the GIL."""

Screen = Callable[[str, Split, pa.Buffer], None]
"""Sees a source's name and the first split of each of its files, and may refuse the run."""
Ahead = Callable[[int, str, Split, pa.Buffer], None]
"""Sees the size of all the exports on disk, a source's name, and each split that is read."""


def stage_exports(
    exports: Path,
    settings: Settings,
    lake: Lake,
    *,
    scratch: Path | None = None,
    screen: Screen | None = None,
    ahead: Ahead | None = None,
    stamps: Stamps | None = None,
    split_bytes: int = SPLIT_BYTES,
) -> Inputs:
    """Stage every source, and refuse if any of its files is touched meanwhile."""
    if others := left_out(exports, find_files(exports, settings)):
        log.info("Not part of any source, so not read: %s", ", ".join(p.name for p in others))
    with (
        unchanging(lambda: chain(*find_files(exports, settings).values())) as size,
        progress("Staging", size) as advance,
        in_background() as start,
    ):
        stager = Stager(lake, start, screen, ahead and partial(ahead, size), stamps, split_bytes)
        return {
            name: stager.stage_source(
                [replace(each, scratch=scratch, advance=advance) for each in found]
            )
            for name, found in list_exports(
                exports, settings, find_files(exports, settings)
            ).items()
        }


@contextmanager
def unchanging(find: Callable[[], Iterable[Path]]) -> Iterator[int]:
    """Refuse if the files that `find` gives do not stay as they are. Yields their size."""
    before = {path: stamp(path) for path in find()}
    yield sum(size for size, *_ in before.values())
    after = {path: stamp(path) for path in find()}
    if changed := sorted(path.name for path, _ in before.items() ^ after.items()):
        raise DataRefusedError(
            f"{changed[0]} changed while it was read. Run again once the export has finished."
        )


def list_exports(
    exports: Path, settings: Settings, files: dict[str, list[Path]]
) -> dict[str, list[Export]]:
    def shown(path: Path) -> str:
        return os.path.relpath(path, exports).encode(errors="replace").decode()

    found = {}
    for name, paths in files.items():
        own = settings.source(name)
        places = {f"sources.{name}.query": exports} if own.query else {shown(p): p for p in paths}
        found[name] = [
            Export(settings.described(name), own, path, file) for file, path in places.items()
        ]
    return found


def pieces_of(export: Export, text: Text, size: int) -> Iterator[tuple[Split, pa.Buffer]]:
    """The text's splits, with their bytes."""
    line, offset = text.first_line, text.offset
    for piece in cut(text.blocks, text.name, text.layout, size):
        lines = _count_lines(piece, export)
        split = Split(
            digest=digest_of(piece),
            size=piece.size,
            file=text.name,
            first_line=line,
            lines=lines,
            layout=text.layout,
            origin=None if offset is None else (export.path, offset),
        )
        yield split, piece
        line, offset = line + lines, None if offset is None else offset + piece.size


@dataclass(frozen=True)
class Stager:
    lake: Lake
    start: Callable[[Callable[[], None]], None]
    """Starts work in the background, so that a split is stored while the next is read."""
    screen: Screen | None = None
    ahead: Callable[[str, Split, pa.Buffer], None] | None = None
    stamps: Stamps | None = None
    split_bytes: int = SPLIT_BYTES
    in_place: bool = False
    """Store no copy of a split whose bytes can be read from its file, unchanged."""

    def stage_source(self, exports: list[Export]) -> list[Split]:
        """The splits of all of a source's files. Of files that hold the same rows, one is kept."""
        by_content: dict[object, list[Split]] = {}
        for export in exports:
            source = export.source.name
            for splits in self._texts(export) or [[]]:
                if not splits:
                    log.warning("%s: %s has no rows", source, export.name)
                    continue
                content = (repr(splits[0].layout), *(split.digest for split in splits))
                first = by_content.setdefault(content, splits)
                if first is splits:
                    log.info("%s: read %s", source, splits[0].file)
                else:
                    repeat = splits[0].file, first[0].file
                    log.info("%s: %s repeats %s, so is left out", source, *repeat)
        return list(chain.from_iterable(by_content.values()))

    def _texts(self, export: Export) -> Texts:
        if not self.stamps or export.settings.query:
            return [self.stage(export, text) for text in read_export(export)]
        key, start = self.stamps.key(export), self.stamps.key_of_start(export)
        texts = self.stamps.recall(key)
        if texts is not None and all(map(self.lake.has, chain(*texts))):
            export.advance(export.path.stat().st_size)
        elif resumed := resume(export, list(chain(*self.stamps.recall(start) or [])), self.lake):
            kept, rest = resumed
            texts = [kept + replace(self, screen=None).stage(export, rest)]
        else:
            texts = [self.stage(export, text) for text in read_export(export)]
        self.stamps.note(key, texts)
        self.stamps.note(start, texts)
        return texts

    def stage(self, export: Export, text: Text) -> list[Split]:
        splits: list[Split] = []
        for split, piece in pieces_of(export, text, self.split_bytes):
            if self.screen and not splits:
                self.screen(export.source.name, split, piece)
            if split.size < SMALL_BYTES:
                self._store(export.source.name, split, piece)
            else:
                self.start(partial(self._store, export.source.name, split, piece))
            splits.append(split)
        return splits

    def _store(self, source: str, split: Split, piece: pa.Buffer) -> None:
        if not (self.in_place and stands_at_origin(split, piece)):
            self.lake.put(split.digest, piece)
        if self.ahead:
            self.ahead(source, split, piece)


def stands_at_origin(split: Split, start: pa.Buffer) -> bool:
    """Whether the split's file has these bytes where the split should be."""
    if not split.origin or split.origin[1] >= split.origin[0].stat().st_size:
        return False
    return bool(read_range(*split.origin, start.size) == start)


def _count_lines(piece: pa.Buffer, export: Export) -> int:
    """Counted here so that a task can name a line on its own. Refuses what is not UTF-8."""
    lines, is_ascii = survey(piece)
    if not is_ascii:
        offsets = pa.py_buffer(np.array([0, piece.size], np.int64))
        export.checked(pa.LargeStringArray.from_buffers(1, offsets, piece))
    return lines
