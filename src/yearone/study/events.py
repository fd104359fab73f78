"""An event is what one row says of a student in a degree in a year."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Any

import pyarrow as pa

from yearone.mapreduce.steps import Task
from yearone.sources.values import identifiers, years
from yearone.study.records import Records
from yearone.study.row_fates import RowFates
from yearone.support import arrays
from yearone.support.arrays import Array


class Event(IntEnum):
    GRADUATED = 0
    REGISTERED = 1
    """Enrolled in the degree."""
    ENROLLED = 2
    """Enrolled in a subject."""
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
    """Reads the year, degree and student that every event has, and rejects rows that lack them."""

    def __init__(self, task: Task, rows: pa.Table) -> None:
        self.student = identifiers(rows, "student", task.file)
        self.degree = identifiers(rows, "degree", task.file)
        self.year, written_year = years(rows, task.file), arrays.column(rows, "year")
        self.fates = fates = RowFates(task, rows)
        fates.require("year", written_year)
        fates.reject("bad_year", arrays.is_null(self.year), written_year)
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
        used = self.fates.close(**keys, year=self.year)
        # No used row has a null year, and a dictionary that has none is shuffled faster.
        year = pa.DictionaryArray.from_arrays(
            self.year.indices, self.year.dictionary.fill_null(0), safe=False
        )
        return arrays.only(pa.table(keys | {"year": year} | columns), used)


def kinds_of(*events: Event) -> int:
    """A set of events, with a bit for each."""
    return sum(1 << event for event in events)


def has(kinds: Array, *events: Event) -> Array:
    """A mask of the sets that have any of these events."""
    return kinds & kinds_of(*events) > 0


def gather(tables: Iterable[pa.Table]) -> pa.RecordBatch:
    """The events of every source together, with one dictionary for each column of text."""
    tables = list(tables)
    filled = [table for table in tables if len(table)] or tables[:1]

    def joined(name: str) -> pa.Array:
        parts = [arrays.column(table, name) for table in filled]
        if name in ("student", "degree", "subject"):
            parts = [part.dictionary_encode() for part in parts]
        return pa.chunked_array(parts).combine_chunks() if parts[1:] else parts[0]

    return pa.record_batch({name: joined(name) for name in filled[0].column_names})
