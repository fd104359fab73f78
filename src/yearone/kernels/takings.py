"""Merging students' events into takings, and adding those up.

A career is one student in one degree. A course is a degree's subject in one year. A taking is one
student in one course, however many sittings and enrolments that took. Its `kinds` has a bit for
each kind of event among them. What those kinds mean is for the caller to say.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from yearone.kernels.compiling import ONE, compiled, read_only
from yearone.kernels.dictionary_encoding import group_codes
from yearone.support import arrays
from yearone.support.arrays import Array, empty

REPEAT = 1 << 8
"""The one bit of `kinds` that is no event's. See `merge_events`."""
ALL_KINDS = np.arange(2 * REPEAT)

_EVENT_BITS = np.uint64(3)
_NOT_GIVEN = -1.0


class Takings(NamedTuple):
    careers: pa.RecordBatch
    """`student` and `degree`. A student's careers are next to each other."""
    career_years: pa.RecordBatch
    """`career`, `year` and all of that year's `kinds`, in order of career and then of year."""
    courses: pa.RecordBatch
    """`degree`, `subject`, `year`, `credits` and `highest_mark`.

    A course has one row with no credits, and one more for each amount that students enrolled with.
    """
    rows: pa.RecordBatch
    """`career_year`, `course` and `kinds`. The first two are positions in the tables above."""


def merge_events(events: pa.RecordBatch, credited: int, marked: int, counted_once: int) -> Takings:
    """`events` has `student`, `degree` and `subject` with dictionaries, `year`, `event` from 0 to 7
    and `number`. The other arguments are sets of events, with a bit each.

    The number of a `credited` event is its credits, of which a taking has the highest. That of a
    `marked` event is a mark. If a career has `counted_once` events in a subject in several years,
    the takings of all but the earliest get the bit REPEAT.
    """
    student, degree = events["student"], events["degree"]
    courses, course_of_event, plain_course = _list_courses(events, credited, marked)
    course_degree = read_only(arrays.codes(courses["degree"]))
    credits = read_only(np.asarray(courses["credits"].fill_null(_NOT_GIVEN)))

    size = len(events)
    ends, ordered = np.zeros(len(student.dictionary) + 1, np.uint32), empty(size, np.uint32)
    event = read_only(np.asarray(events["event"]))
    _sort_by_student(read_only(arrays.codes(student)), course_of_event, event, ends, ordered)

    rows, careers = (
        (*empty((2, size), np.uint32), empty(size, np.uint16)),
        empty((2, size), np.int32),
    )
    about = plain_course, course_degree, credits, len(degree.dictionary)
    taking_count, career_count = _merge(ordered, ends[:-1], *about, *rows, *careers)
    owner, course, kinds = (column[:taking_count] for column in rows)

    years, year_of_course = np.unique(np.asarray(courses["year"]), return_inverse=True)
    _, subject_of_course = group_codes(course_degree, arrays.codes(courses["subject"]))
    places = year_of_course.astype(np.uint8), subject_of_course.view(np.uint32)
    career, year, year_kinds = _divide_by_year(
        owner, course, kinds, *places, career_count, len(years), counted_once
    )
    return Takings(
        careers=pa.record_batch(
            {
                "student": arrays.with_codes(student, careers[0, :career_count]),
                "degree": arrays.with_codes(degree, careers[1, :career_count]),
            }
        ),
        career_years=pa.record_batch({"career": career, "year": years[year], "kinds": year_kinds}),
        courses=courses,
        rows=pa.record_batch({"career_year": owner, "course": course, "kinds": kinds}),
    )


def sum_by_career_year(
    takings: Takings, counts_if: Mapping[str, Array], weights: pa.Int64Array
) -> pa.RecordBatch:
    """A column for each mask over ALL_KINDS: the `weights` of the courses of those takings."""
    table = np.stack(list(counts_if.values()), axis=1).astype(np.int64)
    sums = empty((len(counts_if), len(takings.career_years)), np.int64)
    sums.fill(0)
    _sum_by_career_year(*_columns(takings), table, read_only(np.asarray(weights)), tuple(sums))
    return pa.record_batch(dict(zip(counts_if, sums, strict=True)))


def count_by_course(
    takings: Takings, counts_if: Mapping[str, Array], groups: pa.UInt8Array
) -> pa.RecordBatch:
    """A column for each of up to 8 masks, which have a row for each group and ALL_KINDS across.

    `groups` gives the group of each career year.
    """
    masks = np.stack(np.broadcast_arrays(*counts_if.values()), axis=-1).reshape(-1, len(counts_if))
    table, counts = (
        np.zeros((len(masks), 8), np.int32),
        np.zeros((len(takings.courses), 8), np.int32),
    )
    table[:, : len(counts_if)] = masks
    in_pairs = table.view(np.int64), counts.view(np.int64)  # One addition then does two counts.
    _count_by_course(*_columns(takings), read_only(np.asarray(groups)), *in_pairs)
    return pa.record_batch(dict(zip(counts_if, counts.T, strict=False)))


def _columns(takings: Takings) -> tuple[Array, Array, Array]:
    owner, course, kinds = (read_only(np.asarray(column)) for column in takings.rows.columns)
    return owner, course, kinds


def _list_courses(
    events: pa.RecordBatch, credited: int, marked: int
) -> tuple[pa.RecordBatch, Array, Array]:
    """The courses, the row of each event's, and for each row the same course's with no credits."""
    event, number = (read_only(np.asarray(events[name])) for name in ("event", "number"))
    keys = events["degree"], events["subject"], np.asarray(events["year"])
    (degree, subject, year), course_of_event = group_codes(*keys)
    count, highest = len(year), np.full(len(year), -np.inf, np.float32)
    with_credits = empty(len(events), np.uint32)
    found = _read_numbers(course_of_event, event, number, credited, marked, highest, with_credits)

    with_credits = with_credits[:found]
    amounts = np.abs(number[with_credits]).view(np.int32)  # -0 is 0.
    (course, credits), amount_of_event = group_codes(course_of_event[with_credits], amounts)
    course_of_event[with_credits] = count + amount_of_event
    plain = np.append(np.arange(count), course).astype(np.uint32)
    courses = {
        "degree": arrays.with_codes(events["degree"], degree[plain]),
        "subject": arrays.with_codes(events["subject"], subject[plain]),
        "year": year[plain],
        "credits": pa.concat_arrays([pa.nulls(count, "float"), pa.array(credits.view(np.float32))]),
        "highest_mark": pa.array(highest[plain], mask=highest[plain] == -np.inf),
    }
    return pa.record_batch(courses), course_of_event, plain


@compiled
def _read_numbers(
    course: Array,
    event: Array,
    number: Array,
    credited: int,
    marked: int,
    highest: Array,
    with_credits: Array,
) -> int:
    """Fill in each course's highest mark, and list the rows that give credits. Counts those."""
    count = np.uint64(0)
    for row in range(len(course)):
        if (number[row] > highest[np.uint32(course[row])]) & (marked >> event[row] & 1):
            highest[np.uint32(course[row])] = number[row]
        if credited >> event[row] & 1 and number[row] >= 0:
            with_credits[count] = row
            count += ONE
    return int(count)


@compiled
def _sort_by_student(student: Array, course: Array, event: Array, ends: Array, rows: Array) -> None:
    """Fill in `rows`, each a course and an event in one number, and where each student's rows end.

    A counting sort is quicker here than sorting those numbers with the student packed in.
    """
    for each in student:
        ends[np.uint32(each) + ONE] += 1
    for each in range(1, len(ends)):
        ends[each] += ends[each - 1]
    for at in range(len(student)):
        whose = np.uint32(student[at])
        rows[ends[whose]] = np.uint64(course[at]) << _EVENT_BITS | event[at]
        ends[whose] += 1


@compiled
def _merge(
    rows: Array,
    ends: Array,
    plain_course: Array,
    degree_of: Array,
    credits_of: Array,
    degree_count: int,
    career: Array,
    course: Array,
    kinds: Array,
    students: Array,
    degrees: Array,
) -> tuple[int, int]:
    """Fill in the last five: a row for each taking, and for each career. Returns both counts.

    Two tables note the latest taking of each course, and the latest career in each degree. They are
    never cleared: an entry from before the student at hand is known by its lower number.
    """
    taking_of = np.full(len(degree_of), -1, np.int32)
    career_of = np.full(degree_count, -1, np.int32)
    start, taken, begun = np.uint32(0), 0, 0
    for student, end in enumerate(ends):
        first_taking, first_career = taken, begun
        for at in range(start, end):
            listed, kind = rows[at] >> _EVENT_BITS, 1 << (rows[at] & (ONE << _EVENT_BITS) - ONE)
            degree, plain = np.uint32(degree_of[listed]), plain_course[listed]

            if career_of[degree] < first_career:
                career_of[degree], students[begun], degrees[begun] = begun, student, degree
                begun += 1

            # The next free row is filled in either way, since a branch here is often mispredicted.
            is_new = taking_of[plain] < first_taking
            place = taking_of[plain] = taken if is_new else taking_of[plain]
            free, own = np.uint32(taken), np.uint32(place)
            career[free], course[free], kinds[free] = career_of[degree], listed, 0
            taken += is_new
            kinds[own] |= kind
            if listed != plain and credits_of[listed] > credits_of[course[own]]:
                course[own] = listed
        start = end
    return taken, begun


@compiled
def _divide_by_year(
    owner: Array,
    course: Array,
    kinds: Array,
    year_of: Array,
    subject_of: Array,
    career_count: int,
    year_count: int,
    counted_once: int,
) -> tuple[Array, Array, Array]:
    """Returns the career years. Turns each taking's `owner` from its career into its career year,
    and marks the repeats."""
    cells = np.zeros((career_count, year_count), np.uint32)
    for at in range(len(kinds)):
        cells[owner[at], year_of[course[at]]] |= kinds[at]

    room = min(cells.size, len(kinds)) + 1
    careers, years = np.empty(room, np.int32), np.empty(room, np.uint8)
    year_kinds, count = np.empty(room, np.uint8), np.uint32(0)
    for career in range(career_count):
        for year in range(year_count):
            careers[count], years[count], year_kinds[count] = career, year, cells[career, year]
            cells[career, year], count = count, np.uint32(count + (cells[career, year] > 0))

    # For each subject: one more than the latest career that has it, and that one's earliest taking.
    # Takings that do not count write to a spare entry, since a branch is often mispredicted.
    spare = np.uint32(len(subject_of))
    latest, earliest = np.zeros(spare + 1, np.uint32), np.zeros(spare + 1, np.uint32)
    for at in range(np.uint32(len(kinds))):
        whose, counts = np.uint32(owner[at] + 1), kinds[at] & counted_once > 0
        owner[at] = cells[owner[at], year_of[course[at]]]
        subject = max(subject_of[course[at]], np.uint32(spare * (not counts)))
        if not counts & (latest[subject] == whose):
            latest[subject], earliest[subject] = whose, at
        elif owner[at] < owner[earliest[subject]]:
            kinds[earliest[subject]] |= REPEAT
            earliest[subject] = at
        else:
            kinds[at] |= REPEAT
    return careers[:count], years[:count], year_kinds[:count]


@compiled
def _sum_by_career_year(
    owner: Array, course: Array, kinds: Array, table: Array, weights: Array, sums: tuple[Array, ...]
) -> None:
    for at in range(len(kinds)):
        row, kind, weight = owner[at], kinds[at], weights[course[at]]
        for column in range(len(sums)):
            sums[column][row] += table[kind, column] * weight


@compiled
def _count_by_course(
    owner: Array, course: Array, kinds: Array, groups: Array, table: Array, counts: Array
) -> None:
    for at in range(len(kinds)):
        case, which = np.uint32(groups[owner[at]] * 2 * REPEAT + kinds[at]), course[at]
        for column in range(4):
            counts[which, column] += table[case, column]
