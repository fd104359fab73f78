import numpy as np
import pyarrow as pa

from yearone.mapreduce.steps import Task
from yearone.sources.values import parse_number, upper
from yearone.support import arrays


def run(task: Task, rows: pa.Table) -> pa.Table:
    subject = upper(rows, "subject")
    mark = arrays.lookup(arrays.column(rows, "mark"), parse_number, np.float64)
    is_absent = arrays.where(upper(rows, "code"), lambda code: code in task.params["absent"])
    is_faulty = np.asarray(rows["has_extra_fields"]) | arrays.equals(subject, "") | np.isnan(mark)
    return pa.table({"subject": subject, "mark": mark}).filter(~is_absent & ~is_faulty)
