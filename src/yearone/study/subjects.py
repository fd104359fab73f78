"""Each course's results. A course is a degree's subject in one year."""

import numpy as np
import pyarrow as pa

from yearone.kernels.takings import ALL_KINDS, Takings, count_by_course
from yearone.study.events import GRADE_EVENTS, Event, has
from yearone.support.arrays import Array

IS_TAKEN = has(ALL_KINDS, Event.ENROLLED, Event.CARRIED_OVER, *GRADE_EVENTS.values())
IS_ENROLLED = IS_TAKEN & ~has(ALL_KINDS, Event.RECOGNISED, Event.CARRIED_OVER)
COUNTS = {
    "enrolled": IS_ENROLLED,
    "presented": IS_ENROLLED & has(ALL_KINDS, Event.FAILED, Event.PASSED),
    "passed": IS_ENROLLED & has(ALL_KINDS, Event.PASSED),
}
"""Which takings count towards each. One that was recognised is in none."""

_ENTRANT, _ADMITTED = 1, 2


def course_results(
    takings: Takings, credits: pa.Array | None, cohort_years: Array, is_admitted: Array
) -> pa.Table:
    """Students by course and credits. The arguments pick rows of the takings' `career_years`."""
    groups = is_admitted * np.uint8(_ADMITTED)
    groups[cohort_years] |= _ENTRANT
    is_entrant, admitted = (np.arange(4)[:, None] & flag > 0 for flag in (_ENTRANT, _ADMITTED))
    counts_if = COUNTS | {
        "taken": IS_TAKEN,
        "entrants": IS_ENROLLED & is_entrant,
        "entrants_passed": COUNTS["passed"] & is_entrant,
        "admitted": IS_ENROLLED & admitted,
    }
    counts = count_by_course(takings, counts_if, pa.array(groups))
    columns = {
        name: table[name] for table in (takings.courses, counts) for name in table.column_names
    }
    results = pa.table(columns | {"credits": pa.nulls(len(counts)) if credits is None else credits})
    return results.filter(np.asarray(counts["taken"]) > 0)
