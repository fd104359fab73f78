"""Which files in the exports folder belong to which source."""

import re
from collections.abc import Iterable
from pathlib import Path

from yearone.config.catalog import SOURCES, Source, fold
from yearone.config.settings import Settings
from yearone.config.settings_file import FILE_NAME, files_named
from yearone.support.errors import DataRefusedError
from yearone.support.files import is_folder, matching

ENDINGS = (".txt", ".tsv", ".csv", ".dat", ".xlsx", ".parquet", ".jsonl", ".gz")


def find_files(exports: Path, settings: Settings) -> dict[str, list[Path]]:
    """The files of each source. A query on the folder may read any of them, and a database none."""
    present = candidates(exports.iterdir())
    found = {}
    for name, source in SOURCES.items():
        own = settings.source(name)
        if own.query:
            found[name] = [] if own.url else _readable_by_a_query(exports)
        elif own.files:
            found[name] = sorted(
                {path for each in own.files for path in _named(exports, name, each)}
            )
        else:
            found[name] = [path for path in present if _is_named_for(source, path)]
    return found


def left_out(exports: Path, found: dict[str, list[Path]]) -> list[Path]:
    taken = {exports / FILE_NAME}.union(*found.values())
    return [path for path in candidates(exports.iterdir()) if path not in taken]


def candidates(paths: Iterable[Path]) -> list[Path]:
    """A broken link is one, so that it is refused rather than passed over."""
    return sorted(
        path
        for path in paths
        if not (
            path.name.startswith((".", "~$")) or path.suffix.lower() == ".bak" or is_folder(path)
        )
    )


def _readable_by_a_query(exports: Path) -> list[Path]:
    return [path for path in candidates(matching(exports, "**")) if path.suffix.lower() in ENDINGS]


def _is_named_for(source: Source, path: Path) -> bool:
    start = re.match(rf"({'|'.join(source.words)})(?![a-z])", fold(path.name))
    return bool(start) and path.suffix.lower() in ENDINGS


def _named(exports: Path, source: str, pattern: str) -> list[Path]:
    if paths := candidates(files_named(exports, pattern)):
        return paths
    raise DataRefusedError(
        f"No file matches {pattern!r}. Restore it, or correct sources.{source}.files."
    )
