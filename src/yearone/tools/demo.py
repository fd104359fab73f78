"""Synthetic exports the size of one university's. No row describes a real person or degree."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from yearone import bundled
from yearone.config.settings_file import FILE_NAME
from yearone.home import Home
from yearone.support.arrays import Array

log = logging.getLogger(__name__)

SEED = 2017
APPLICANTS, RECORDS = 40_900, 33_690
FIRST_YEAR, LAST_YEAR = 2009, 2016
YEARS_A_DEGREE = 4
LOADS = np.array([(10, 6), (12, 5), (10, 6), (8, 7.5), (12, 5), (10, 6), (12, 5), (5, 12)])
"""Subjects a year, and the credits of each. The degrees take these in turn."""
PLANS = csv.read_csv(bundled.DEMO_DEGREES)
DEGREES = PLANS["degree"].to_pylist()
INCOMPLETE_DEGREE = DEGREES.index("TRAN")
"""A fifth of its grade rows have no code, so it is withheld."""
OUTLYING_DEGREE = DEGREES.index("CIVL")
"""Far more of its students with low admission grades fail than elsewhere."""
LIGHT_DEGREE = DEGREES.index("MUSI")
"""Its year has only 48 credits."""

UIB_LAYOUT = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
NOTICE = """\
# These exports are SYNTHETIC, made by `yearone demo`. No row describes a real person or degree.

[publish]
synthetic = true
"""


def write_demo_exports(home: Home) -> Path:
    """The same bytes every time. Returns the folder."""
    folder = home.path / "demo-exports"
    log.info("Making synthetic exports in %s", folder)
    university = _University(np.random.default_rng(SEED))
    with home.writing():
        folder.mkdir(exist_ok=True)
        (folder / FILE_NAME).write_text(NOTICE)
        for name, rows in university.exports():
            csv.write_csv(rows, folder / name, UIB_LAYOUT)
    return folder


class _University:
    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.ids = 1_000_000_000 + rng.choice(900_000_000, APPLICANTS, replace=False)
        self.admitted_in = rng.integers(FIRST_YEAR - 1, LAST_YEAR, APPLICANTS)
        self.grade = np.round(5 + 5 * rng.beta(1.3, 2.1, APPLICANTS), 3)

        # A record is one student in one degree. One in ten is a second degree, begun later.
        firsts = RECORDS * 9 // 10
        self.student = np.arange(RECORDS) % firsts
        self.cohort = self.admitted_in[self.student] + 1 + (np.arange(RECORDS) >= firsts)
        sizes = 1 + 5 * np.exp(-np.arange(len(DEGREES)) / 9)
        self.degree = rng.choice(len(DEGREES), RECORDS, p=sizes / sizes.sum())
        ease = rng.uniform(-0.55, 0.55, len(DEGREES))[self.degree]
        grade = self.grade[self.student]
        ease[(self.degree == OUTLYING_DEGREE) & (grade < 7)] = -2.2
        self.ability = 4.85 + 0.5 * (grade - 7) + ease + rng.normal(0, 1.4, RECORDS)

        load, credits = LOADS[self.degree % len(LOADS)].T
        is_light = self.degree == LIGHT_DEGREE
        self.load, self.credits = np.where(is_light, 8, load), np.where(is_light, 6, credits)
        kind = rng.random(RECORDS)
        self.is_transfer, self.is_part_time = kind < 0.04, kind > 0.95

    def exports(self) -> Iterator[tuple[str, pa.Table]]:
        yield "acces-synthetic.txt", self._admissions()
        yield "pla-synthetic.txt", PLANS
        everyone = self._keys(FIRST_YEAR, np.arange(RECORDS))
        numbers = np.cumsum(self.degree == np.arange(len(DEGREES))[:, None], axis=1)
        numbered = everyone.append_column("record", [numbers[self.degree, np.arange(RECORDS)]])
        yield "expedient-synthetic.txt", numbered.select(["degree", "record", "student"])
        in_year = np.arange(YEARS_A_DEGREE * self.load.max()) // self.load[:, None]
        passed = in_year >= YEARS_A_DEGREE  # So nobody takes a subject that their degree lacks.
        pace = np.where(self.is_part_time, self.load // 2, self.load)[:, None]
        has_left = np.zeros(RECORDS, bool)
        for year in range(FIRST_YEAR, LAST_YEAR + 1):
            is_here = (self.cohort <= year) & ~has_left
            is_recognised = (self.is_transfer & (self.cohort == year))[:, None] & (in_year == 0)
            passed |= is_recognised
            # Last year's failures come first, so they are retaken.
            takes = ~passed & (np.cumsum(~passed, axis=1) <= pace) & is_here[:, None]
            record, subject = np.nonzero(takes)
            yield f"matricula-synthetic-{year}.txt", self._keys(year, np.flatnonzero(is_here))
            taken = self._keys(year, record, subject).append_column(
                "credits", [self.credits[record]]
            )
            yield f"assignatura-synthetic-{year}.txt", taken
            sittings = [self._recognitions(year, *np.nonzero(is_recognised))]
            for sitting, month in (("FEB", 2), ("JUN", 6), ("SEP", 9)):
                rows, passes = self._sit(year, sitting, month, record, subject)
                sittings.append(rows)
                passed[record[passes], subject[passes]] = True
                record, subject = record[~passes], subject[~passes]
            yield f"qualificacio-synthetic-{year}.txt", pa.concat_tables(sittings)
            if len(graduates := np.flatnonzero(is_here & passed.all(axis=1))):
                yield f"assoliment-synthetic-{year}.txt", self._keys(year, graduates)
                has_left[graduates] = True
            failures = np.bincount(record, minlength=RECORDS)
            has_left |= is_here & (self.rng.random(RECORDS) < 0.03 + 1.2 * failures / self.load)

    def _keys(self, year: int, record: Array, subject: Array | None = None) -> pa.Table:
        degree = self.degree[record]
        columns = {
            "year": pa.repeat(_academic(year), len(record)),
            "degree": PLANS["degree"].take(degree),
            "student": self.ids[self.student[record]],
        }
        subjects = {} if subject is None else {"subject": 20_000 + 100 * degree + subject}
        return pa.table(columns | subjects)

    def _admissions(self) -> pa.Table:
        """Some applicants have an earlier try at the test, which they failed or then bettered."""
        rng = self.rng
        earlier = np.flatnonzero(rng.random(APPLICANTS) < 0.04)
        who = np.concatenate([np.arange(APPLICANTS), earlier])
        is_earlier = np.arange(len(who)) >= APPLICANTS
        grade = self.grade[who] - is_earlier * rng.uniform(0.1, 1, len(who))
        spelled = pa.array([f"{points / 1000:.3f}".replace(".", ",") for points in range(10_001)])
        rows = pa.table(
            {
                "student": self.ids[who],
                "year": [_academic(year) for year in self.admitted_in[who]],
                "sitting": np.where(np.isin(who, earlier) & ~is_earlier, "SEP", "JUN"),
                "route": rng.choice(["PAU", "CFGS", "M25"], len(who), p=[0.88, 0.09, 0.03]),
                "outcome": np.where(grade < 5, "NO APTE", "APTE"),
                "test_grade": spelled.take((grade * 950).astype(int)),
                "final_grade": spelled.take(np.rint(grade * 1000).astype(int)),
            }
        )
        return self._lose(rows, "final_grade", 0.002)

    def _sit(
        self, year: int, sitting: str, month: int, record: Array, subject: Array
    ) -> tuple[pa.Table, Array]:
        """One sitting's grade rows, and which of them are passes."""
        rng, size = self.rng, len(record)
        ease = 0.6 * np.sin(7 * subject + self.degree[record])  # Some subjects are harder.
        tenths = np.clip(10 * rng.normal(self.ability[record] + ease, 1.4), 0, 100).astype(int)
        is_absent = rng.random(size) < np.where(tenths < 35, 0.45, 0.03)
        code = np.where(is_absent, 0, 1 + np.digitize(tenths, [50, 70, 90, 99]))
        degree = self.degree[record]
        dates = [
            f"{day:02}/{month:02}/{year + 1} {9 + day % 9:02}:{day * 2:02}:00"
            for day in range(8, 28)
        ]
        keys = self._keys(year, record, subject)
        marks = pa.array([f"{tenth / 10:g}" for tenth in range(101)] + [None])
        rows = pa.table(
            {
                **dict(zip(keys.column_names, keys.columns, strict=True)),
                "sitting": pa.repeat(sitting, size),
                "graded_at": pa.array(dates).take(subject % len(dates)),
                "code": pa.array(["NP", "SU", "AP", "NT", "EX", "MH"]).take(code),
                "mark": marks.take(np.where(is_absent, 101, tenths)),
            }
        )
        lost_codes = np.where(degree == INCOMPLETE_DEGREE, 0.2, 0.0002)
        return self._lose(self._lose(rows, "code", lost_codes), "subject", 0.0001), code > 1

    def _recognitions(self, year: int, record: Array, subject: Array) -> pa.Table:
        rows = self._keys(year, record, subject)
        for name, value in {
            "sitting": "OCT",
            "graded_at": f"15/10/{year}",
            "code": "RC",
            "mark": "",
        }.items():
            rows = rows.append_column(name, pa.repeat(value, len(rows)))
        return rows

    def _lose(self, rows: pa.Table, column: str, share: Any) -> pa.Table:
        kept = pc.if_else(self.rng.random(len(rows)) >= share, rows[column], None)
        return rows.set_column(rows.column_names.index(column), column, kept)


def _academic(year: int) -> str:
    return f"{year}-{(year + 1) % 100:02}"
