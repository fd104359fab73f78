"""Judge each admission, and emit the year, route and grade of those that count."""

import numpy as np
import pyarrow as pa

from yearone.mapreduce.steps import Task
from yearone.sources.values import identifiers, parse_number, upper, years
from yearone.study.row_fates import RowFates
from yearone.support import arrays


def run(task: Task, rows: pa.Table) -> pa.Table:
    student, outcome = identifiers(rows, "student", task.file), upper(rows, "outcome")
    grade_text = arrays.column(rows, "final_grade")
    grade = arrays.lookup(grade_text, parse_number, np.float64)
    year = years(rows, task.file)
    lowest, highest = task.params["scale"]

    fates = RowFates(task, rows)
    fates.ignore(arrays.where(outcome, lambda text: text in task.params["not_admitted"]))
    fates.ignore(grade == 0)  # How exports write "no grade".
    fates.require("student", student)
    fates.require("final_grade", grade_text)
    fates.reject("bad_number", np.isnan(grade), grade_text)
    fates.reject("out_of_scale", (grade < lowest) | (grade > highest), grade_text)
    used = fates.close(student=student, degree=None, year=year)

    columns = {"student": student, "year": year, "route": upper(rows, "route"), "grade": grade}
    return arrays.only(pa.table(columns), used)
