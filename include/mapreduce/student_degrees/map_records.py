"""Judge each record, and emit which student a degree's record number stands for."""

import pyarrow as pa

from yearone.mapreduce.steps import Task
from yearone.sources.values import identifiers
from yearone.study.row_fates import RowFates


def run(task: Task, rows: pa.Table) -> pa.Table:
    fates = RowFates(task, rows)
    columns = {name: identifiers(rows, name, task.file) for name in ("degree", "record", "student")}
    for name, values in columns.items():
        fates.require(name, values)
    used = fates.close(student=columns["student"], degree=columns["degree"], year=None)
    return pa.table(columns).filter(used & (task.params["student_key"] == "record"))
