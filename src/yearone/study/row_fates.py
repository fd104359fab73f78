"""Row accounting: every row of a split ends up used, ignored or rejected."""

import numpy as np
import pyarrow as pa

from yearone.mapreduce.steps import Task
from yearone.support import arrays


class RowFates:
    """Takes verdicts in order of precedence: a row keeps the first one that it is given."""

    def __init__(self, task: Task, rows: pa.Table) -> None:
        self.task, self.lines = task, arrays.column(rows, "line")
        self.used = np.ones(len(rows), bool)
        self.ignored = 0
        self.faults: list[tuple[str, arrays.Array, pa.Array | None]] = []
        self.reject("extra_fields", arrays.as_mask(arrays.column(rows, "has_extra_fields")))

    def ignore(self, mask: arrays.Array) -> None:
        self.ignored += len(self._settle(mask))

    def reject(self, reason: str, mask: arrays.Array, value: pa.Array | None = None) -> None:
        if len(rows := self._settle(mask)):
            self.faults.append((reason, rows, value))

    def require(self, field: str, text: pa.Array) -> None:
        self.reject(f"missing_{field}", arrays.equals(text, ""))

    def close(self, **details: pa.Array | None) -> arrays.Array:
        """Report the counts, and the rejects with their `details`. Returns the used rows' mask."""
        for reason, rows, value in self.faults:
            columns = {"line": self.lines, "value": value, **details}
            self.task.emit(
                "rejects",
                {"source": self.task.input, "file": self.task.file, "reason": reason}
                | {name: column and column.take(rows) for name, column in columns.items()},
            )
        counts = {
            "read": len(self.used),
            "used": int(np.count_nonzero(self.used)),
            "ignored": self.ignored,
            "rejected": sum(len(rows) for _, rows, _ in self.faults),
        }
        self.task.emit("row_counts", {"source": [self.task.input], **counts})
        self.task.counters.update({f"{self.task.input} {fate}": n for fate, n in counts.items()})
        return self.used

    def _settle(self, mask: arrays.Array) -> arrays.Array:
        rows = np.flatnonzero(mask & self.used if mask.any() else [])
        self.used[rows] = False
        return rows
