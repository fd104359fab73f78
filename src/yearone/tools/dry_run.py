"""Runs that publish nothing: to try exports out, or to redo a release."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from yearone import pipeline
from yearone.checks.gx_process import start_gx
from yearone.home import DATABASE_FILES, DRY_RUN, Home, new_id
from yearone.lake.splits import without_origins
from yearone.pipeline.opening import open_workspace, staged_run
from yearone.releases.reading import columns_by_table, open_database
from yearone.releases.record import Run
from yearone.releases.workspace import Workspace
from yearone.support.database import quoted
from yearone.warehouse.declarations import DATABASES, stored_tables


@contextmanager
def dry_running(request: pipeline.Request, home: Home) -> Iterator[Workspace]:
    """A workspace in which both jobs have run. A real run that is under way is not disturbed."""
    start_gx()
    with home.writing():
        home.work.mkdir(exist_ok=True)
        with _after_the_jobs(staged_run(request, home, DRY_RUN), home) as work:
            yield work


def recompute(release: Path, home: Home) -> list[str]:
    """Redo a release from the lake alone. Returns the tables that come out differently."""
    run = Run.load(release)
    again = {
        "id": new_id(datetime.now(UTC)) + DRY_RUN,
        "inputs": without_origins(run.inputs),
        "accept_shrink": True,
    }
    start_gx()
    with home.writing(), _after_the_jobs(run.model_copy(update=again), home) as work:
        pipeline.check(home, work.run.id)
        pipeline.build(home, work.run.id)
        return list(_differing(release, work.draft))


@contextmanager
def _after_the_jobs(run: Run, home: Home) -> Iterator[Workspace]:
    work = open_workspace(run, home)
    try:
        pipeline.job_1(home, run.id)
        pipeline.job_2(home, run.id)
        yield work
    finally:
        shutil.rmtree(work.folder)


def _differing(release: Path, redone: Path) -> Iterator[str]:
    """Only the tables and columns that both have are compared."""
    for database in DATABASES:
        file = DATABASE_FILES[database]
        with open_database(release / file) as old, open_database(redone / file) as new:
            before, after = columns_by_table(old), columns_by_table(new)
            for table in stored_tables(database):
                if table.name in before and not table.about_the_run:
                    columns = [name for name in before[table.name] if name in after[table.name]]
                    checksum = quoted(t"SELECT sum(hash({columns:name})) FROM {table.name:name}")
                    if old.sql(checksum).fetchall() != new.sql(checksum).fetchall():
                        yield f"{table.name} of {file}"
