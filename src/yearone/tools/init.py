"""`yearone init`: commented settings, drafted from what the exports hold."""

import json
import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow.compute as pc

from yearone.config.catalog import SOURCES
from yearone.config.settings import GRADE_CODE_LISTS
from yearone.config.settings_file import load_settings
from yearone.lake.splits import SPLIT_BYTES
from yearone.sources.discovery import find_files, left_out
from yearone.sources.forms import read_export
from yearone.sources.forms.export import Export
from yearone.sources.headers import UnknownColumnsError
from yearone.sources.reader import read_rows
from yearone.sources.staging import list_exports, pieces_of
from yearone.sources.values import parse_number, upper
from yearone.support.errors import DataRefusedError
from yearone.support.templates import templates_of

SURVEYED = ("code", "outcome", "final_grade")
MOST_VALUES_LISTED = 60
FEWEST_ROWS_LISTED = 10
"""The draft is saved among the exports, and a rarer value could be an id from a shifted row."""


@dataclass
class _Survey:
    values: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    rows: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    faults: dict[str, list[DataRefusedError]] = field(default_factory=lambda: defaultdict(list))

    def add(self, export: Export) -> None:
        fields = [name for name in SURVEYED if name in export.source.fields] or ["degree"]
        try:
            for text in read_export(export):
                for split, data in pieces_of(export, text, SPLIT_BYTES):
                    rows = read_rows(data, split, fields, ())
                    self.rows[export.source.name][text.name] += len(rows)
                    for name in fields:
                        for each in pc.value_counts(upper(rows, name)).to_pylist():
                            self.values[name][each["values"]] += each["counts"]
        except DataRefusedError as error:
            self.faults[export.source.name].append(error)

    def commonest(self, name: str) -> dict[str, int]:
        return {
            value: count
            for value, count in self.values[name].most_common(MOST_VALUES_LISTED)
            if value and (count >= FEWEST_ROWS_LISTED or len(value) <= 4 or value.isalpha())
        }

    def final_grades(self) -> tuple[float, float] | None:
        """The range of all but the odd thousandth at each end."""
        grades = Counter[float]()
        for text, count in self.values["final_grade"].items():
            if (grade := parse_number(text)) and not math.isnan(grade):
                grades[grade] += count
        ordered = sorted(grades.elements())
        odd = len(ordered) // 1000
        return (ordered[odd], ordered[-1 - odd]) if ordered else None


def draft_settings(exports: Path, config: Path | None) -> str:
    """The draft has the settings in force, so it changes nothing until it is edited."""
    settings = load_settings(exports, config)
    files = find_files(exports, settings)
    survey = _Survey()
    for found in list_exports(exports, settings, files).values():
        for export in found:
            survey.add(export)

    templates = templates_of(__package__)
    templates.filters |= {"toml": _toml, "comment": lambda text: _toml(str(text))[1:-1]}
    templates.tests["about_columns"] = lambda fault: isinstance(fault, UnknownColumnsError)
    lists = {name: getattr(settings.codes, name) for name in GRADE_CODE_LISTS}
    return templates.get_template("yearone.toml.j2").render(
        settings=settings,
        changed=settings.model_dump(exclude_defaults=True),
        survey=survey,
        sources=[
            n for n in files if files[n] or n in settings.sources or not SOURCES[n].is_optional
        ],
        others=[path.name for path in left_out(exports, files)],
        lists=lists,
        meanings={code: name for name, codes in lists.items() for code in codes},
    )


def _toml(value: object) -> str:
    """Whatever a file holds stays on its line, and says nothing to a terminal."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_toml(k)} = {_toml(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    written = json.dumps(value, ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in written)
