"""Writing a release's two databases from the files in include/sql/, and its report."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from yearone import bundled
from yearone.checks.verdicts import Verdicts
from yearone.home import INTERNAL_DATABASE, PUBLIC_DATABASE, REPORT
from yearone.releases.record import VOLUMES
from yearone.releases.workspace import Workspace
from yearone.report.page import render_report
from yearone.study import JOB_1
from yearone.support import database
from yearone.support.database import quoted
from yearone.warehouse.results import add_outputs, open_results

# A format that older clients open. A half-built release is thrown away, so needs no log, and a
# whole one is flushed to the disk by the pipeline.
FILE_OPTIONS = "STORAGE_VERSION 'v1.2.0', RECOVERY_MODE 'no_wal_writes'"
WRITING = "SET fsync_mode = 'none'; SET write_buffer_row_group_count = 1"

INDICATORS = (
    "degrees",
    "failure_by_cohort",
    "cohort_outcomes",
    "subject_results",
    "hardest_subjects",
    "yearly_performance",
    "funnel",
)
"""Both databases have these, with the same comments."""

# In the order in which they are built: a table may select from those before it.
FIGURES = (
    "failure_index",
    "row_counts",
    "checks",
    "findings",
    "withheld_degrees",
    "inputs",
    *INDICATORS,
    "release",
)
PUBLIC = ("failure_index", "withheld_degrees", *INDICATORS, "checks", "release")
FAULTS = ("rejects", "outliers")
TABLES = {INTERNAL_DATABASE: (JOB_1, *FIGURES, *FAULTS), PUBLIC_DATABASE: PUBLIC}


def build_release(work: Workspace, verdicts: Verdicts, folder: Path) -> None:
    with open_results(work) as db, ThreadPoolExecutor(1) as pool:
        documents = {"run": work.run.model_dump_json(), "verdicts": verdicts.model_dump_json()}
        database.set_variables(db, documents)
        db.execute(WRITING)
        for name, file in {"internal": INTERNAL_DATABASE, "public": PUBLIC_DATABASE}.items():
            db.execute(quoted(t"ATTACH {folder / file} AS {name:name} ({FILE_OPTIONS:sql})"))
        db.sql("FROM volumes").write_parquet(str(folder / VOLUMES))
        _add_tables(db, "internal", FIGURES)
        _add_tables(db, "public", PUBLIC)
        db.execute("CHECKPOINT public; USE internal; DETACH public")
        students = pool.submit(_add_students, db.cursor(), work)  # The report uses only one core.
        (folder / REPORT).write_text(render_report(folder), "utf-8")
        students.result()
        _add_tables(db, "internal", FAULTS)
        db.execute("CHECKPOINT internal")


def _add_students(db: database.Connection, work: Workspace) -> None:
    with db:
        add_outputs(db, work)
        db.execute("SET SESSION preserve_insertion_order = false")
        _add_tables(db, "internal", [JOB_1])


def _add_tables(db: database.Connection, name: str, tables: Iterable[str]) -> None:
    db.execute(f"USE {name}")
    for table in tables:
        db.execute(bundled.sql(f"{name}/{table}"))
        if table in INDICATORS:
            db.execute(bundled.sql(f"comments/{table}"))
