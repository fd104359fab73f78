"""Apply the rules to each student's facts, once. Keep the result, and shuffle only its sums."""

import pyarrow as pa

from yearone.mapreduce.steps import Task


def run(task: Task, rows: pa.Table) -> pa.Table:
    students = task.run("students.sql", None, facts=rows)
    task.emit("students", students)
    return task.run("sums.sql", None, students=students)
