"""Judge each admission, and emit the year and grade of those that count."""

import numpy as np
import pyarrow as pa

from yearone import vectors
from yearone.mapreduce.steps import Task
from yearone.sources.ledger import Ledger
from yearone.sources.values import identifiers, known, parse_number, upper, years


def run(task: Task, rows: pa.Table) -> pa.Table:
    student, outcome = identifiers(rows, "student", task.file), upper(rows, "outcome")
    grade_text = vectors.column(rows, "final_grade")
    grade = vectors.lookup(grade_text, parse_number, np.float64)
    year = known(years(rows, task.file))
    lowest, highest = task.params["scale"]

    ledger = Ledger(task, rows)
    ledger.ignore(vectors.where(outcome, lambda text: text in task.params["not_admitted"]))
    ledger.ignore(grade == 0)  # How exports write "no grade".
    ledger.require("student", student)
    ledger.require("final_grade", grade_text)
    ledger.reject("bad_number", np.isnan(grade), grade_text)
    ledger.reject("out_of_scale", (grade < lowest) | (grade > highest), grade_text)
    used = ledger.close(student=student, degree=None, year=year)

    return vectors.only(pa.table({"student": student, "year": year, "grade": grade}), used)
