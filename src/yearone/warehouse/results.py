"""The jobs' outputs as SQL views, which the checks and the release's tables select from."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from yearone import bundled
from yearone.config.catalog import SOURCES
from yearone.releases.workspace import Workspace
from yearone.study import JOB_2
from yearone.support import database
from yearone.support.database import Connection
from yearone.support.files import exists

MEMORY_LIMIT = "1GB"

VIEWS = (
    "as_a_number",
    "source_totals",
    "faults",
    "nameable_degrees",
    "volumes",
    "admission_quartiles",
    "funnel",
    "own_years",
    "plans",
    "subject_years",
    "cohort_failure",
    "rounding",
)


def study_years(work: Workspace) -> dict[str, Any]:
    """`first_year`, `last_year` and `current_year`, which take the whole of job 1's output."""
    with database.connect({"current_year": work.run.settings.study.current_year}) as db:
        _add_view(db, "job1_grade_counts", work.job_1.files("grade_counts"))
        return _years(db)


@contextmanager
def open_results(work: Workspace) -> Iterator[Connection]:
    with database.connect(
        {}, memory_limit=MEMORY_LIMIT, temp_directory=str(work.folder / "spill")
    ) as db:
        add_outputs(db, work)
        for view in VIEWS:
            db.execute(bundled.sql(f"results/{view}"))
        if exists(work.baseline):
            _add_view(db, "previous_volumes", [work.baseline])
        else:
            db.sql("FROM volumes LIMIT 0").create_view("previous_volumes")
        yield db


def add_outputs(db: Connection, work: Workspace) -> None:
    """Each job's, named like `job1_output` and `job1_rejects`, and the variables for them."""
    for job, outputs in {"job1": work.job_1, "job2": work.job_2}.items():
        for name in outputs.names():
            _add_view(db, f"{job}_{name}", outputs.files(name))
    sources = [
        {"source": each.name, "words": list(each.words), "is_optional": each.is_optional}
        for each in map(work.run.settings.described, SOURCES)
    ]
    database.set_variables(db, work.run.params() | {"sources": sources})
    database.set_variables(db, _years(db))
    db.execute((bundled.JOBS / JOB_2 / "standing.sql").read_text("utf-8"))


def _years(db: Connection) -> dict[str, Any]:
    return database.records(db, bundled.sql("study_years"))[0]


def _add_view(db: Connection, name: str, files: list[Path]) -> None:
    db.register(name, db.read_parquet(list(map(str, files)), hive_partitioning=False))
