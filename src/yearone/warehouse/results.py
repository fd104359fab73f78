"""A run's results, as the warehouse that the checks and the release's tables select from."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from yearone import bundled
from yearone.config.catalog import SOURCES
from yearone.mapreduce.job import MAIN_OUTPUT, load_job
from yearone.releases.record import Run
from yearone.releases.workspace import Workspace
from yearone.study import JOB_1, JOB_2
from yearone.support import database
from yearone.support.database import Connection, quoted
from yearone.support.errors import SettingsError
from yearone.support.files import exists
from yearone.warehouse.tables import Warehouse

MEMORY_LIMIT = "1GB"


@contextmanager
def open_results(work: Workspace, **more: Any) -> Iterator[Warehouse]:
    """Each job's outputs are named like `job1_rejects`. SQL reads `more` as variables."""
    spill = str(work.folder / "spill")
    with database.connect({}, memory_limit=MEMORY_LIMIT, temp_directory=spill) as db:
        for job, outputs in {"job1": work.job_1, "job2": work.job_2}.items():
            for name in outputs.names():
                _add_files(db, _named(job, name), outputs.files(name))
        if exists(work.baseline):
            _add_files(db, "previous_volumes", [work.baseline])
        yield _warehouse(
            db, work.run, database.records(db, bundled.sql("found_in_the_data"))[0] | more
        )


@contextmanager
def open_no_results(run: Run) -> Iterator[Warehouse]:
    """The same tables with no rows, on which a query can be tried before the jobs have run."""
    with database.connect({}) as db:
        for job, folder in {"job1": JOB_1, "job2": JOB_2}.items():
            for name, schema in load_job(bundled.JOBS / folder).outputs.items():
                db.from_arrow(schema.empty_table()).create(_named(job, name))
        yield _warehouse(
            db, run, {"unit": ""} | dict.fromkeys(["first_year", "last_year", "current_year"], 2000)
        )


def require_fitting_settings(warehouse: Warehouse) -> None:
    """Some settings turn out wrong only once it is known what the exports hold."""
    if faults := warehouse.query(bundled.sql("unfitting_settings")).fetchall():
        raise SettingsError(" ".join(fault for (fault,) in faults))


def _warehouse(db: Connection, run: Run, more: Mapping[str, Any]) -> Warehouse:
    sources = [
        {"source": each.name, "words": list(each.words), "is_optional": each.is_optional}
        for each in map(run.settings.described, SOURCES)
    ]
    warehouse = Warehouse(db, run.params() | {"sources": sources, **more})
    db.execute(bundled.sql("results"))
    return warehouse


def _named(job: str, output: str) -> str:
    return "job1_facts" if (job, output) == ("job1", MAIN_OUTPUT) else f"{job}_{output}"


def _add_files(db: Connection, name: str, files: list[Path]) -> None:
    db.execute(
        quoted(
            t"CREATE VIEW {name:name} AS FROM read_parquet([{files}], hive_partitioning = false)"
        )
    )
