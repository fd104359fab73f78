"""The releases of a home, and what differs between two of them."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from yearone.home import PUBLIC_DATABASE, Home
from yearone.releases.reading import label, read_tables
from yearone.releases.record import Run
from yearone.releases.rule import Rule


class Listed(NamedTuple):
    """A release, by its public totals."""

    id: str
    students: int | None
    failed: int | None
    rule: str
    notes: list[str]


class Move(NamedTuple):
    degree: str
    band: str
    before: str
    after: str
    change: float | None
    """How far the index moved, in percentage points."""


def list_releases(home: Home) -> list[Listed]:
    marked = {
        "current": list(filter(None, [home.current_release()])),
        "pinned": home.marked("pinned"),
        "rolled back": home.marked("withdrawn"),
    }
    listed = []
    for release in home.all_releases():
        (about,) = _rows(release / PUBLIC_DATABASE, "release")
        notes = [note for note, releases in marked.items() if release in releases]
        notes += [flag.replace("_", "-") for flag in ("what_if", "synthetic") if about[flag]]
        rule = Rule(about, [], {}, is_rounded=True).summary
        listed.append(Listed(release.name, about["students"], about["failed"], rule, notes))
    return listed


def moved_cells(before: Path, after: Path, database: str) -> list[Move]:
    old, new = (
        {(row["degree"], row["band"]): row for row in _rows(release / database, "failure_index")}
        for release in (before, after)
    )
    moves = []
    for cell in sorted(new | old, key=lambda cell: cell[0]):
        first, second = old.get(cell, {}), new.get(cell, {})
        if _in_words(first) != _in_words(second):
            is_known = first.get("students") and second.get("students")
            change = second["failure_index"] - first["failure_index"] if is_known else None
            points = None if change is None else round(100 * change, 1)
            moves.append(
                Move(label(second or first), cell[1], _in_words(first), _in_words(second), points)
            )
    return moves


def changed_inputs(before: Path, after: Path) -> list[tuple[str, str, str]]:
    old, new = _digests_by_file(before), _digests_by_file(after)
    return [
        (*file, "added" if file not in old else "changed" if file in new else "removed")
        for file in sorted(old | new)
        if old.get(file) != new.get(file)
    ]


def changed_settings(before: Path, after: Path) -> list[tuple[str, str, str]]:
    old, new = (dict(_settings(Run.load(release))) for release in (before, after))
    return [
        (key, old.get(key, ""), new.get(key, ""))
        for key in old | new
        if old.get(key) != new.get(key)
    ]


def _rows(database: Path, table: str) -> list[dict[str, Any]]:
    return read_tables(database, [table])[table]


def _in_words(cell: dict[str, Any]) -> str:
    if not cell.get("students"):
        return "not shown" if cell else "absent"
    return f"{cell['failed']:,} of {cell['students']:,} ({cell['failure_index']:.1%})"


def _digests_by_file(release: Path) -> dict[tuple[str, str], list[object]]:
    files: dict[tuple[str, str], list[object]] = defaultdict(list)
    for source, splits in Run.load(release).inputs.items():
        for split in splits:
            files[source, split.file].append((split.digest, split.layout))
    return files


def _settings(run: Run) -> Iterator[tuple[str, str]]:
    sections = run.settings.model_dump(mode="json")
    sections |= {f"sources.{name}": own for name, own in sections.pop("sources").items()}
    for section, values in sections.items():
        for key, value in values.items():
            if value not in (None, [], {}):
                yield f"{section}.{key}", json.dumps(value, ensure_ascii=False)
    yield from ((f"checks/{file}", " ".join(text.split())) for file, text in run.own_suites.items())
    yield "yearone's version", f"{run.version} {run.code[:8]}".strip()
