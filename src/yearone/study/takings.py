"""A course is a degree's subject in one year. A taking is one student in one course."""

import numpy as np

from yearone.kernels.compiling import ONE, compiled
from yearone.kernels.dictionary_encoding import group_codes
from yearone.study.events import Event, Events
from yearone.support.arrays import Array, empty

NOT_GIVEN = -1.0

_EVENT_BITS = np.uint64(max(Event).bit_length())
_FAILED, _PASSED = Event.FAILED.value, Event.PASSED.value


class Courses:
    """A course that students enrolled in with credits is listed again for each amount of them."""

    def __init__(self, events: Events) -> None:
        columns, self.of_event = group_codes(events.degree, events.subject, events.year)
        count = len(columns[0])
        highest_mark = np.full(count, -np.inf, np.float32)
        _raise_marks(highest_mark, self.of_event, events.event, events.number)

        rows = np.flatnonzero(events.event == Event.ENROLLED.value)
        rows = rows[events.number[rows] >= 0]
        amounts = np.abs(events.number[rows]).view(np.int32)
        (course, credits), listing = group_codes(self.of_event[rows], amounts)
        self.of_event[rows] = count + listing

        self.first_listing = np.append(np.arange(count), course).astype(np.uint32)
        self.credits = np.append(np.full(count, NOT_GIVEN, np.float32), credits.view(np.float32))
        self.degree, self.subject, self.year, self.highest_mark = (
            column[self.first_listing] for column in (*columns, highest_mark)
        )

    def __len__(self) -> int:
        return len(self.credits)


class Takings:
    """Each student's stand together, however many sittings and enrolments they had.

    `kinds` has a bit for each kind of event, so the highest of them decides how two compare.
    `career` is a position in `students` and `degrees`.
    """

    def __init__(self, events: Events) -> None:
        self.events, self.courses = events, (courses := Courses(events))
        size = len(events.event)
        ends, rows = np.zeros(len(events.students) + 1, np.uint32), empty(size, np.uint32)
        _sort_by_student(events.student, courses.of_event, events.event, ends, rows)

        takings = *empty((2, size), np.uint32), empty(size, np.uint8)
        careers = empty((2, size), np.int32)
        about = courses.first_listing, courses.degree, courses.credits, len(events.degrees)
        taken, begun = _merge(rows, ends[:-1], *about, *takings, *careers)
        self.career, self.course, self.kinds = (column[:taken] for column in takings)
        self.students, self.degrees = careers[:, :begun]


@compiled
def _raise_marks(highest: Array, course: Array, event: Array, number: Array) -> None:
    for row in range(len(course)):
        is_marked = (event[row] == _FAILED) | (event[row] == _PASSED)
        if (number[row] > highest[np.uint32(course[row])]) & is_marked:
            highest[np.uint32(course[row])] = number[row]


@compiled
def _sort_by_student(student: Array, course: Array, event: Array, ends: Array, rows: Array) -> None:
    """Fill in `rows`, each a course and an event in one number, and where each student's end."""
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
    first_listing: Array,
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

    The tables note the latest taking of each course, and career in each degree. One that is older
    than the student at hand is someone else's.
    """
    taking_of, career_of = (
        np.full(len(degree_of), -1, np.int32),
        np.full(degree_count, -1, np.int32),
    )
    start, taken, begun = np.uint32(0), 0, 0
    for student, end in enumerate(ends):
        first_taking, first_career = taken, begun
        for at in range(start, end):
            listing, kind = rows[at] >> _EVENT_BITS, 1 << (rows[at] & (ONE << _EVENT_BITS) - ONE)
            degree, same = np.uint32(degree_of[listing]), first_listing[listing]

            if career_of[degree] < first_career:
                career_of[degree], students[begun], degrees[begun] = begun, student, degree
                begun += 1

            # Filled in as if it were new. To ask first would make the processor misguess often.
            is_new = taking_of[same] < first_taking
            place = taking_of[same] = taken if is_new else taking_of[same]
            fresh, own = np.uint32(taken), np.uint32(place)
            career[fresh], course[fresh], kinds[fresh] = career_of[degree], listing, 0
            taken += is_new
            kinds[own] |= kind
            if listing != same and credits_of[listing] > credits_of[course[own]]:
                course[own] = listing
        start = end
    return taken, begun
