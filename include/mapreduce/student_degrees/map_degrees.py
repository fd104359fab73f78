"""Judge each degree, list it, and emit which plan succeeds which."""

import numpy as np
import pyarrow as pa

from yearone.mapreduce.steps import Task
from yearone.sources.values import identifiers, parse_number
from yearone.study.row_fates import RowFates
from yearone.support import arrays


def run(task: Task, rows: pa.Table) -> pa.Table:
    degree, successor = (identifiers(rows, name, task.file) for name in ("degree", "successor"))
    years = np.ceil(arrays.lookup(arrays.column(rows, "years"), parse_number, np.float64))
    fates = RowFates(task, rows)
    fates.require("degree", degree)
    used = fates.close(student=None, degree=degree, year=None)

    length = pa.array(years, mask=~((years >= 1) & (years <= 20)))
    degrees = pa.table(
        {"degree": degree, "name": rows["name"], "years": length, "successor": successor}
    )
    task.emit("degrees", degrees.filter(used))
    return degrees.filter(used)
