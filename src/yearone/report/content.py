"""A release's tables, arranged for showing."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from yearone.releases.reading import label, read_figures
from yearone.releases.rule import RULE_TABLES, Rule, rule_in

Row = dict[str, Any]

BY_DEGREE = ("failure_by_cohort", "cohort_outcomes", "hardest_subjects", "yearly_performance")
MOST_DEGREES_DRAWN = 200
"""Beyond that, only the largest are in the chart and have a section. The table has them all."""


@dataclass(frozen=True)
class Band:
    name: str
    grades: str
    """Its range in words, such as "7 to under 9"."""
    students: int
    failed: int
    funnel: list[Row]


@dataclass(frozen=True)
class Degree:
    code: str
    label: str
    number: int
    cells: dict[str, Row] = field(default_factory=dict)
    """By band. A band with no students has no cell."""
    tables: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))

    def total(self, column: str) -> int:
        return sum(cell[column] or 0 for cell in self.cells.values())


@dataclass(frozen=True)
class Study:
    release: Row
    rule: Rule
    bands: list[Band]
    """In grade order."""
    degrees: list[Degree]
    withheld: list[Row]
    checks: list[Row]

    @property
    def drawn(self) -> list[Degree]:
        largest = sorted(self.degrees, key=lambda degree: -degree.total("students"))
        return sorted(largest[:MOST_DEGREES_DRAWN], key=lambda degree: degree.number)


def read_study(release: Path, internal: bool = False) -> Study:
    """Unless `internal`, only the public database is opened."""
    names = ("failure_index", "withheld_degrees", "funnel", *BY_DEGREE, *RULE_TABLES)
    figures = read_figures(release, names, internal)
    degrees: dict[str, Degree] = {}
    for cell in figures["failure_index"]:
        degree = degrees.setdefault(
            cell["degree"], Degree(cell["degree"], label(cell), len(degrees))
        )
        degree.cells[cell["band"]] = {"suppressed": False} | cell
    for name in BY_DEGREE:
        for row in figures[name]:
            if row["degree"] in degrees:
                degrees[row["degree"]].tables[name].append(row)

    (about,), bands = figures["release"], []
    bounds = [None, *(band["lower_bound"] for band in about["bands"][1:]), None]
    for band, (low, high) in zip(about["bands"], pairwise(bounds), strict=True):
        cells, funnel = (
            [row for row in figures[name] if row["band"] == band["band"]]
            for name in ("failure_index", "funnel")
        )
        students, failed = (sum(cell[key] or 0 for cell in cells) for key in ("students", "failed"))
        bands.append(Band(band["band"], _in_words(low, high), students, failed, funnel))
    return Study(
        about,
        rule_in(figures, internal),
        bands,
        list(degrees.values()),
        figures["withheld_degrees"],
        figures["checks"],
    )


def _in_words(low: float | None, high: float | None) -> str:
    if low is None:
        return "any grade" if high is None else f"under {high:g}"
    return f"{low:g} or more" if high is None else f"{low:g} to under {high:g}"


def percent(share: float, decimals: int = 0) -> str:
    """Never rounds to none or all, which would say something of every student in a cell."""
    step = 10**-decimals
    if 0 < 100 * share < step:
        return f"<{step:g}%"
    if 100 - step < 100 * share < 100:
        return f">{100 - step:g}%"
    return f"{share:.{decimals}%}"
