"""Writing a release's two databases, and its report."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from string.templatelib import Template

from yearone.checks.verdicts import Verdicts
from yearone.home import DATABASE_FILES, REPORT
from yearone.releases.record import VOLUMES
from yearone.releases.workspace import Workspace
from yearone.report.page import render_report
from yearone.support.database import Connection, quoted
from yearone.warehouse.declarations import Database, Table, stored_tables
from yearone.warehouse.gate import public_comment
from yearone.warehouse.results import open_results
from yearone.warehouse.tables import Warehouse

# A format that older clients open. A half-built release is thrown away, so needs no log, and a
# whole one is flushed to the disk by the pipeline.
FILE_OPTIONS = "STORAGE_VERSION 'v1.2.0', RECOVERY_MODE 'no_wal_writes'"
WRITING = "SET fsync_mode = 'none'; SET write_buffer_row_group_count = 1"


def build_release(work: Workspace, verdicts: Verdicts, folder: Path) -> None:
    documents = {"run": work.run.model_dump_json(), "verdicts": verdicts.model_dump_json()}
    with open_results(work, **documents) as warehouse, ThreadPoolExecutor(1) as pool:
        db = warehouse.db
        db.execute(WRITING)
        for name, file in DATABASE_FILES.items():
            db.execute(quoted(t"ATTACH {folder / file} AS {name:name} ({FILE_OPTIONS:sql})"))
        warehouse.query("FROM volumes").write_parquet(str(folder / VOLUMES))
        for table in stored_tables("public"):
            _store(db, table, warehouse.public(table.name), "public")
        db.execute("CHECKPOINT public; DETACH public")

        internal = pool.submit(_store_internal, warehouse)  # The report uses only one core.
        (folder / REPORT).write_text(render_report(folder), "utf-8")
        internal.result()


def _store_internal(warehouse: Warehouse) -> None:
    for table in stored_tables("internal"):
        _store(warehouse.db, table, warehouse.true(table.name), "internal")
    warehouse.db.execute("CHECKPOINT internal")


def _store(db: Connection, table: Table, rows: Template, where: Database) -> None:
    place, columns = t"{where:name}.{table.name:name}", table.stored_columns(where)
    select = t"SELECT {list(columns):name} FROM {rows}"
    definitions = [
        t"{name:name} {kind:sql}"
        + (t" USING COMPRESSION {column.compression}" if column.compression else t"")
        for (name, column), kind in zip(columns.items(), db.sql(quoted(select)).types, strict=True)
    ]
    comment = public_comment(table) if where == "public" else table.comment
    statements = [
        t"CREATE TABLE {place} ({definitions})",
        t"COMMENT ON TABLE {place} IS {comment}",
        *(t"COMMENT ON COLUMN {place}.{name:name} IS {c.meaning}" for name, c in columns.items()),
        t"INSERT INTO {place} {select}",
    ]
    db.execute(";".join(["BEGIN", *map(quoted, statements), "COMMIT"]))
