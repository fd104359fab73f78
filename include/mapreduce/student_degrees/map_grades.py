"""Judge each grade row, and emit who took which subject, when, and with what result."""

import numpy as np
import pyarrow as pa

from yearone.kernels.dictionary_encoding import count_pairs
from yearone.mapreduce.steps import Task
from yearone.sources.values import identifiers, parse_number, upper, years_of_dates
from yearone.study.events import GRADE_EVENTS, Event, Keys
from yearone.support import arrays

UNKNOWN = 255


def run(task: Task, rows: pa.Table) -> pa.Table:
    keys = Keys(task, rows)
    subject, code = identifiers(rows, "subject", task.file), upper(rows, "code")
    events = {each: event for name, event in GRADE_EVENTS.items() for each in task.params[name]}
    event = arrays.interpret(code, lambda text: events.get(text, UNKNOWN), np.uint8)

    keys.fates.require("subject", subject)
    if task.params["year_is_entry"]:
        dates = arrays.column(rows, "graded_at")
        keys.year = years_of_dates(dates)
        # A row that is not graded yet has no date either.
        is_undated = arrays.is_null(keys.year) & ~arrays.equals(code, "")
        keys.fates.reject("missing_graded_at", is_undated & arrays.equals(dates, ""))
        keys.fates.reject("bad_graded_at", is_undated, dates)
    keys.fates.require("code", code)
    keys.fates.reject("unknown_code", arrays.equals(event, UNKNOWN), code)

    number = arrays.interpret(arrays.column(rows, "mark"), parse_number, np.float32)
    others = {name: rows[name] for name in ("mark", "line")}
    grades = keys.close(subject=subject, event=event, number=number, code=code, **others)
    count_by_degree_and_year(task, grades)
    list_odd_marks(task, grades)
    return grades


def count_by_degree_and_year(task: Task, grades: pa.Table) -> None:
    degree, year, used = count_pairs(*(arrays.column(grades, name) for name in ("degree", "year")))
    task.emit("grade_counts", {"degree": degree, "year": year, "used": used})


def list_odd_marks(task: Task, grades: pa.Table) -> None:
    events, marks = (arrays.column(grades, name) for name in ("event", "number"))
    # Most splits have none, as the few pairs that occur show.
    pairs = map(np.asarray, count_pairs(events, marks)[:2])
    if any(mask.any() for mask in oddities(task, *pairs).values()):
        for kind, mask in oddities(task, arrays.decoded(events), arrays.decoded(marks)).items():
            odd = grades.filter(mask)
            columns = {name: odd[name] for name in odd.column_names}
            exact = arrays.lookup(arrays.column(odd, "mark"), parse_number, np.float64)
            task.emit("odd_marks", columns | {"kind": kind, "file": task.file, "mark": exact})


def oddities(task: Task, event: arrays.Array, mark: arrays.Array) -> dict[str, arrays.Array]:
    """Masks of the marks off the scale, and on the wrong side of its midpoint for their code."""
    lowest, highest = task.params["mark_scale"]
    midpoint = (lowest + highest) / 2
    is_pass, is_fail = event >= Event.PASSED.value, event == Event.FAILED.value
    off_scale = (mark < lowest) | (mark > highest)
    contradicts = (is_pass & (mark < midpoint) | is_fail & (mark >= midpoint)) & ~off_scale
    return {"mark_off_scale": off_scale, "mark_contradicts_code": contradicts}
