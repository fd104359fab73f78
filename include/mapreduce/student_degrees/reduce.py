"""Sum up each student's time in each degree, and attach their admission."""

import numpy as np
import pyarrow as pa

from yearone.mapreduce.steps import Task
from yearone.study.admissions import best_admissions, rows_of
from yearone.study.careers import NEVER, Careers
from yearone.study.events import gather
from yearone.study.plans import follow_successors
from yearone.study.subjects import course_results, subjects_passed
from yearone.study.takings import Takings
from yearone.support import arrays


def run(task: Task, admissions: pa.Table, **events: pa.Table) -> pa.Table:
    takings = Takings(follow_successors(gather(events.values()), task.shared["degrees"]))
    careers = Careers(takings)
    passed = subjects_passed(takings, careers, task.params["within_years"])

    admitted = best_admissions(admissions)
    task.emit("admitted", admitted)
    admission = rows_of(takings.events.students, admitted).take(careers.student)

    task.emit("degree_years", careers.students_by_degree_and_year())
    task.emit("subject_years", course_results(takings, careers, np.asarray(admission.is_valid())))
    rows = careers.outline() | {
        "subjects_passed": passed,
        "passed_first_year": passed >= task.params["subjects_to_pass"],
        "admission_grade": admitted["grade"].take(admission),
        "admission_year": admitted["year"].take(admission),
    }
    return arrays.only(pa.table(rows), careers.cohort != NEVER)
