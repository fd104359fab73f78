"""Running one step of a job: a SQL query, or a Python file's `run(task, **tables)`."""

import runpy
import threading
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pyarrow as pa

from yearone.mapreduce.job import Job
from yearone.support.errors import YearoneError

if TYPE_CHECKING:
    from yearone.support.database import Connection

type Rows = pa.Table | Mapping[str, Any]
"""A table, or its columns by name, where a single value stands for every row."""


class StepError(YearoneError):
    """A job's own code raised an error."""


@dataclass
class Task:
    """What a step may know and do, beyond the rows that it takes and returns."""

    job: Job
    folder: Path
    params: Mapping[str, Any]
    shared: Mapping[str, pa.Table] = field(default_factory=dict)
    """What the map step of each broadcast input returned, and the job's summaries."""
    input: str | None = None
    """In a map task, the input that the split belongs to."""
    file: str | None = None
    """In a map task, the file that the split was cut from."""
    emitted: dict[str, list[pa.Table]] = field(default_factory=lambda: defaultdict(list))
    counters: Counter[str] = field(default_factory=Counter)
    """Shown while and after the job runs, by engines that have a place for them."""
    kept: dict[Any, Any] = field(default_factory=dict)
    """Where a worker's tasks keep what they have `prepared`."""

    def prepared[Made](self, name: str, prepare: Callable[[pa.Table], Made]) -> Made:
        """What `prepare` makes of a shared table, such as an index. It runs once in a worker."""
        with _preparing:
            if (name, prepare) not in self.kept:
                self.kept[name, prepare] = prepare(self.shared[name])
        return cast(Made, self.kept[name, prepare])

    def emit(self, output: str, rows: Rows) -> None:
        """Add rows to one of the job's outputs."""
        table = conform(rows, self.job.outputs[output])
        if len(table):
            self.emitted[output].append(table)

    def summarise(
        self, after: str | None, side_output: Callable[[str], pa.Table]
    ) -> dict[str, pa.Table]:
        """The summaries that come after that input, in turn. Each sees those before it."""
        made: dict[str, pa.Table] = {}
        for name, summary in self.job.summaries.items():
            if summary.after == after:
                tables = made | {each: side_output(each) for each in summary.of}
                made[name] = self.run(summary.step, self.job.side_outputs.get(name), **tables)
        return made

    def run(self, step: str, schema: pa.Schema | None, /, **tables: pa.Table) -> pa.Table:
        """What the step returns, in the columns of `schema` if there is one."""
        with self._blaming(step):
            run = self._python if step.endswith(".py") else self._sql
            return conform(run(step, tables), schema)

    def _python(self, step: str, tables: dict[str, pa.Table]) -> Rows:
        path = self.folder / step
        with _loading:
            function = _python_step(path, path.read_bytes())
        return function(self, **tables)

    def _sql(self, step: str, tables: dict[str, pa.Table]) -> Rows:
        text, db = (self.folder / step).read_text("utf-8-sig"), self._connection()
        db.begin()  # So that whatever the step creates is gone before the next task.
        try:
            for name, table in {**self.shared, **tables}.items():
                db.register(name, table)
            return db.sql(text).to_arrow_table()
        finally:
            db.rollback()

    def _connection(self) -> Connection:
        """With the job's params and macros. A thread keeps it, since those take long to set."""
        from yearone.support import database

        key = self.input, threading.get_ident()
        if key not in self.kept:
            db = database.single_threaded().cursor()
            database.set_variables(db, self.params)
            db.execute("\n;\n".join(["SET enable_progress_bar = false", *self.job.macros]))
            self.kept[key] = db
        return cast("Connection", self.kept[key])

    @contextmanager
    def _blaming(self, step: str) -> Iterator[None]:
        try:
            yield
        except YearoneError:
            raise
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(self.folder / step)]
            place = f"{self.job.name}/{step}" + (f", line {lines[-1]}," if lines else "")
            raise StepError(f"The step {place} raised {type(error).__name__}: {error}") from error


_loading = threading.Lock()  # runpy swaps entries of sys.modules while it works.
_preparing = threading.RLock()


@cache
def _python_step(path: Path, source: bytes) -> Callable[..., Rows]:
    """`source` is here so that a step is loaded again once it has been edited."""
    defined = runpy.run_path(str(path))
    if "run" not in defined:
        raise LookupError("it defines no function `run`")
    function: Callable[..., Rows] = defined["run"]
    return function


def conform(rows: Rows, schema: pa.Schema | None) -> pa.Table:
    """`rows` with the declared columns and types, but any dictionary-encoding left as it is."""
    if not isinstance(rows, pa.Table | Mapping):
        raise TypeError("a step must return a pyarrow Table, or a dict of columns")
    names = rows.column_names if isinstance(rows, pa.Table) else list(rows)
    kinds = {each.name: each.type for each in schema} if schema else dict.fromkeys(names)
    if missing := [name for name in kinds if name not in names]:
        raise LookupError(f"its result has no column {missing[0]!r}")
    sized = (pa.Array, pa.ChunkedArray, np.ndarray, list)
    size = next((len(rows[name]) for name in kinds if isinstance(rows[name], sized)), 1)
    columns = {}
    for name, kind in kinds.items():
        values = rows[name]
        if not isinstance(values, sized):
            values = (
                pa.nulls(size, kind) if values is None else pa.repeat(pa.scalar(values, kind), size)
            )
        elif isinstance(values, np.ndarray | list):
            values = pa.array(values, kind)
        fits = kind in (None, values.type, _behind(values.type))
        columns[name] = values if fits else values.cast(kind)
    return pa.table(columns)


def _behind(kind: pa.DataType) -> pa.DataType | None:
    return kind.value_type if pa.types.is_dictionary(kind) else None
