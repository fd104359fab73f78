"""An event is what one row says of a student in a degree in a year."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
import pyarrow as pa

from yearone.kernels.compiling import read_only
from yearone.mapreduce.steps import Task
from yearone.sources.values import NO_YEAR, identifiers, known, years
from yearone.study.records import Records
from yearone.study.row_fates import RowFates
from yearone.support import arrays
from yearone.support.arrays import Array


class Event(IntEnum):
    """Of a student's events in one subject and year, the highest decides."""

    GRADUATED = 0
    REGISTERED = 1
    ENROLLED = 2
    ABSENT = 3
    FAILED = 4
    PASSED = 5
    RECOGNISED = 6
    CARRIED_OVER = 7
    """Recognised in a successor plan, and so a copy of a pass in the earlier one."""


GRADE_EVENTS = {
    "absent": Event.ABSENT,
    "failed": Event.FAILED,
    "passed": Event.PASSED,
    "recognised": Event.RECOGNISED,
}
"""By the name of its list of codes."""


class Keys:
    """Judges the year, degree and student with which every row of an event starts."""

    def __init__(self, task: Task, rows: pa.Table) -> None:
        self.student = identifiers(rows, "student", task.file)
        self.degree = identifiers(rows, "degree", task.file)
        self.year, written_year = years(rows, task.file), arrays.column(rows, "year")
        self.fates = fates = RowFates(task, rows)
        fates.require("year", written_year)
        fates.reject("bad_year", arrays.equals(self.year, NO_YEAR), written_year)
        fates.require("degree", self.degree)
        fates.require("student", self.student)
        if task.params["student_key"] == "record":
            record = self.student
            self.student, owners = task.prepared("records", Records).owners(self.degree, record)
            fates.reject("unknown_record", owners == 0, record)
            fates.reject("ambiguous_record", owners > 1, record)

    def close(self, **columns: Any) -> pa.Table:
        """The rows that are used: these three columns, and those given."""
        keys = {"student": self.student, "degree": self.degree}
        used = self.fates.close(**keys, year=known(self.year))
        return arrays.only(pa.table(keys | {"year": self.year} | columns), used)


@dataclass(frozen=True)
class Events:
    """All those of some students. `student`, `degree` and `subject` are positions in the names."""

    student: Array
    degree: Array
    subject: Array
    year: Array
    event: Array
    number: Array
    students: pa.StringArray
    degrees: pa.StringArray
    subjects: pa.StringArray


def gather(tables: Iterable[pa.Table]) -> Events:
    tables = list(tables)
    filled = [table for table in tables if len(table)] or tables[:1]

    def text(name: str) -> pa.DictionaryArray:
        parts = [arrays.column(table, name).dictionary_encode() for table in filled]
        return pa.chunked_array(parts).combine_chunks() if parts[1:] else parts[0]

    def numbers(name: str) -> Array:
        parts = [np.asarray(table[name]) for table in filled]
        return read_only(np.concatenate(parts)) if parts[1:] else parts[0]

    texts = [text(name) for name in ("student", "degree", "subject")]
    columns = [*map(arrays.codes, texts), *map(numbers, ("year", "event", "number"))]
    return Events(*columns, *(each.dictionary for each in texts))
