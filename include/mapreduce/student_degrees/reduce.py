"""Sum up each student's time in each degree, and attach their admission."""

import numpy as np
import pyarrow as pa

from yearone.kernels.takings import merge_events
from yearone.mapreduce.steps import Task, conform
from yearone.study.admissions import admission_facts
from yearone.study.careers import PASSES, Careers
from yearone.study.credits import credits_of
from yearone.study.events import Event, gather, kinds_of
from yearone.study.subjects import course_results
from yearone.study.successors import follow_successors
from yearone.support import arrays


def run(task: Task, admissions: pa.Table, **events: pa.Table) -> pa.Table:
    takings = merge_events(
        follow_successors(gather(events.values()), task.shared["degrees"]),
        credited=kinds_of(Event.ENROLLED),
        marked=kinds_of(Event.FAILED, Event.PASSED),
        counted_once=kinds_of(*PASSES),
    )
    careers = Careers(takings)
    credits = credits_of(takings.courses, task.shared["usual_credits"])
    admission = admission_facts(careers.student, careers.cohort, admissions)

    is_admitted = np.asarray(admission["admission_grade"].is_valid()).take(careers.years.of_row)
    task.emit("subject_years", course_results(takings, credits, careers.cohort_year, is_admitted))
    task.emit("degree_years", careers.students_by_degree_and_year())
    task.emit("admitted", {"student": arrays.distinct(arrays.column(admissions, "student"))})
    facts = careers.outline() | careers.amounts(credits) | admission
    rows = arrays.only(conform(facts, task.job.output), careers.is_real)
    task.emit("loads", task.run("loads.sql", None, facts=rows))
    task.emit("routes", {"route": arrays.distinct(arrays.column(admissions, "route"))})
    return rows
