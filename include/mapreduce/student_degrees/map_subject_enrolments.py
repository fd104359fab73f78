"""Judge each enrolment in a subject, and emit it with its credits."""

import numpy as np
import pyarrow as pa

from yearone.mapreduce.steps import Task
from yearone.sources.values import identifiers, parse_number
from yearone.study.events import Event, Keys
from yearone.support import arrays


def run(task: Task, rows: pa.Table) -> pa.Table:
    keys, subject = Keys(task, rows), identifiers(rows, "subject", task.file)
    keys.fates.require("subject", subject)
    credits = arrays.interpret(arrays.column(rows, "credits"), parse_number, np.float32)
    event = np.full(len(rows), Event.ENROLLED, np.uint8)
    return keys.close(subject=subject, event=event, number=credits)
