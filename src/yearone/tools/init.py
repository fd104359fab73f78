"""`yearone init`: commented settings, drafted from what the exports hold."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow.compute as pc

from yearone.config.catalog import SOURCES
from yearone.config.sections import as_toml
from yearone.config.settings import GRADE_CODE_LISTS, WIDER_SCALE, Study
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
USUAL_TOPS = (4, 5, 10, 14, 20, 36, 100, 200, 1000, 1600)
FEWEST_ABOVE_THE_SCALE = 10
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

    def final_grades(self) -> list[float]:
        grades = Counter[float]()
        for text, count in self.values["final_grade"].items():
            if (grade := parse_number(text)) and not math.isnan(grade):
                grades[grade] += count
        return sorted(grades.elements())


def _usual_range(grades: list[float]) -> tuple[float, float] | None:
    """Without the odd thousandth at each end."""
    odd = len(grades) // 1000
    return (grades[odd], grades[-1 - odd]) if grades else None


def _fitting_top(grades: list[float], study: Study) -> float:
    """The scale's top if the grades fit it, or else the lowest of the usual tops that they fit."""
    top, (_, highest) = study.scale[1], _usual_range(grades) or study.scale
    if sum(top < grade <= WIDER_SCALE * top for grade in grades) >= FEWEST_ABOVE_THE_SCALE:
        highest = max(highest, WIDER_SCALE * top - 1e-9)
    if top / 2 < highest <= top:
        return top
    return next((usual for usual in USUAL_TOPS if usual >= highest), math.ceil(highest))


def draft_settings(exports: Path, config: Path | None) -> str:
    """The draft has the settings in force, but for a scale that the admission grades do not fit."""
    settings = load_settings(exports, config)
    files = find_files(exports, settings)
    survey = _Survey()
    for found in list_exports(exports, settings, files).values():
        for export in found:
            survey.add(export)

    grades = survey.final_grades()
    top = _fitting_top(grades, settings.study)
    templates = templates_of(__package__)
    templates.filters |= {"toml": as_toml, "comment": lambda text: as_toml(str(text))[1:-1]}
    templates.tests["about_columns"] = lambda fault: isinstance(fault, UnknownColumnsError)
    lists = {name: getattr(settings.codes, name) for name in GRADE_CODE_LISTS}
    return templates.get_template("yearone.toml.j2").render(
        settings=settings,
        span=_usual_range(grades),
        proposed=settings.study.up_to(top) if top != settings.study.scale[1] else None,
        changed=settings.model_dump(exclude_defaults=True),
        survey=survey,
        sources=[
            n for n in files if files[n] or n in settings.sources or not SOURCES[n].is_optional
        ],
        others=[path.name for path in left_out(exports, files)],
        lists=lists,
        meanings={code: name for name, codes in lists.items() for code in codes},
    )
