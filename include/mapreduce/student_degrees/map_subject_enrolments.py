"""Judge each enrolment in a subject, and emit it with its credits."""

import numpy as np
import pyarrow as pa

from yearone.kernels.dictionary_encoding import count_rows
from yearone.mapreduce.steps import Task
from yearone.sources.values import identifiers, parse_number
from yearone.study.events import Event, Keys
from yearone.support import arrays


def run(task: Task, rows: pa.Table) -> pa.Table:
    keys, subject = Keys(task, rows), identifiers(rows, "subject", task.file)
    keys.fates.require("subject", subject)
    credits = arrays.interpret(arrays.column(rows, "credits"), parse_number, np.float32)
    event = np.full(len(rows), Event.ENROLLED, np.uint8)
    enrolments = keys.close(subject=subject, event=event, number=credits)
    task.emit("credit_counts", count_credits(enrolments))
    return enrolments


def count_credits(enrolments: pa.Table) -> pa.Table:
    columns = [arrays.column(enrolments, name) for name in ("degree", "subject", "number")]
    codes, counts = count_rows(*columns)
    degree, subject, credits = map(arrays.with_codes, columns, codes, strict=True)
    found = {"degree": degree, "subject": subject, "credits": credits, "enrolments": counts}
    return pa.table(found).filter(arrays.decoded(credits) >= 0)
