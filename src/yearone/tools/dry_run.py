"""Runs that publish nothing: to try exports out, or to redo a release."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from yearone import pipeline
from yearone.checks.gx_process import start_gx
from yearone.home import DRY_RUN, Home, new_id
from yearone.lake.splits import without_origins
from yearone.releases.reading import open_database
from yearone.releases.record import Run
from yearone.releases.workspace import Workspace
from yearone.warehouse.build import TABLES

_ABOUT_THE_RUN = {"release", "checks", "findings"}
"""These tell when a run was made, and how it compared with the release before."""


@contextmanager
def dry_running(request: pipeline.Request, home: Home) -> Iterator[Workspace]:
    """A workspace in which both jobs have run. A real run that is under way is not disturbed."""
    start_gx()
    with home.writing():
        home.work.mkdir(exist_ok=True)
        with _after_the_jobs(pipeline.staged_run(request, home, DRY_RUN), home) as work:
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
        redone = _checksums(work.draft)
        return [table for table, sums in _checksums(release).items() if redone[table] != sums]


@contextmanager
def _after_the_jobs(run: Run, home: Home) -> Iterator[Workspace]:
    work = pipeline.open_workspace(run, home)
    try:
        pipeline.job_1(home, run.id)
        pipeline.job_2(home, run.id)
        yield work
    finally:
        shutil.rmtree(work.folder)


def _checksums(release: Path) -> dict[str, object]:
    sums: dict[str, object] = {}
    for file, tables in TABLES.items():
        with open_database(release / file) as db:
            for table in (table for table in tables if table not in _ABOUT_THE_RUN):
                rows = db.table(table).set_alias("each_row")
                sums[f"{table} of {file}"] = rows.aggregate("sum(hash(each_row))").fetchall()
    return sums
