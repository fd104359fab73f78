"""Writing a release's two databases, and its report."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from string.templatelib import Template

from yearone.checks.verdicts import Verdicts
from yearone.home import DATABASE_FILES, REPORT
from yearone.releases.record import VOLUMES
from yearone.releases.workspace import Workspace
from yearone.report.page import render_report
from yearone.support.database import Connection, column_types, quoted
from yearone.warehouse.declarations import Column, Database, Table, stored_tables
from yearone.warehouse.gate import public_comment
from yearone.warehouse.results import open_results
from yearone.warehouse.tables import Warehouse

# A format that older clients open. A half-built release is thrown away, so needs no log, and a
# whole one is flushed to the disk by the pipeline.
FILE_OPTIONS = "STORAGE_VERSION 'v1.2.0', RECOVERY_MODE 'no_wal_writes'"
WRITING = "SET fsync_mode = 'none'; SET write_buffer_row_group_count = 1"


def build_release(work: Workspace, verdicts: Verdicts, folder: Path) -> None:
    documents = {"run": work.run.model_dump_json(), "verdicts": verdicts.model_dump_json()}
    with open_results(work, **documents) as warehouse, ThreadPoolExecutor(2) as pool:
        db = warehouse.db
        db.execute(WRITING)
        for name, file in DATABASE_FILES.items():
            db.execute(quoted(t"ATTACH {folder / file} AS {name:name} ({FILE_OPTIONS:sql})"))
        internal = stored_tables("internal")
        # The rest mostly uses one core, so the longest table is written beside it.
        longest = [table for table in internal if _packed_columns(table)]
        writing = [
            pool.submit(_store_packed, db.cursor(), table, *_prepare_packed(warehouse, table))
            for table in longest
        ]
        warehouse.query("FROM volumes").write_parquet(str(folder / VOLUMES))
        for table in stored_tables("public"):
            _store(db, table, warehouse.public(table.name), "public")
        db.execute("CHECKPOINT public; DETACH public")
        report = pool.submit(render_report, folder)
        for table in internal:
            if table not in longest:
                _store(db, table, warehouse.true(table.name), "internal")
        for each in writing:
            each.result()
        db.execute("CHECKPOINT internal")
        (folder / REPORT).write_text(report.result(), "utf-8")


def _store(db: Connection, table: Table, rows: Template, where: Database) -> None:
    place, columns = t"{where:name}.{table.name:name}", table.stored_columns(where)
    comment = public_comment(table) if where == "public" else table.comment
    creation = t"CREATE TABLE {place} AS SELECT {list(columns):name} FROM {rows}"
    _execute_all(db, creation, *_comments("TABLE", place, comment, columns))


def _packed_columns(table: Table) -> dict[str, str]:
    return {name: column.values_in for name, column in table.columns.items() if column.values_in}


def _prepare_packed(warehouse: Warehouse, table: Table) -> tuple[Template, dict[str, str]]:
    """Where its rows are, and each column's type in the table that will hold them."""
    rows, db = warehouse.true(table.name), warehouse.db
    types = column_types(db, rows)
    db.execute("CREATE SCHEMA IF NOT EXISTS internal.packed")
    for name, listed_in in _packed_columns(table).items():
        types[name] = quoted(t"internal.packed.{f'{table.name}_{name}':name}")
        values = t"SELECT DISTINCT {name:name} FROM {warehouse.true(listed_in)} ORDER BY ALL"
        db.execute(quoted(t"CREATE TYPE {types[name]:sql} AS ENUM ({values})"))
    return rows, types


def _store_packed(db: Connection, table: Table, rows: Template, types: dict[str, str]) -> None:
    """DuckDB writes an ENUM in two thirds of the time of text. A view gives it back as text."""
    packed, view = t"packed.{table.name:name}", t"main.{table.name:name}"
    columns = table.stored_columns("internal")
    definitions = [
        t"{name:name} {types[name]:sql} USING COMPRESSION {column.compression or 'uncompressed'}"
        for name, column in columns.items()
    ]
    as_text = [t"{name:name}::VARCHAR AS {name:name}" for name in _packed_columns(table)]
    with db:
        db.execute("USE internal; SET SESSION preserve_insertion_order = false")
        _execute_all(
            db,
            t"CREATE TABLE {packed} ({definitions})",
            t"CREATE VIEW {view} AS SELECT * REPLACE ({as_text}) FROM {packed}",
            *_comments("TABLE", packed, f"How {table.name} is stored. Query that.", columns),
            *_comments("VIEW", view, table.comment, columns),
        )
        db.execute(quoted(t"INSERT INTO {packed} SELECT {list(columns):name} FROM {rows}"))


def _comments(
    form: str, place: Template, comment: str, columns: dict[str, Column]
) -> list[Template]:
    return [
        t"COMMENT ON {form:sql} {place} IS {comment}",
        *(t"COMMENT ON COLUMN {place}.{name:name} IS {c.meaning}" for name, c in columns.items()),
    ]


def _execute_all(db: Connection, *statements: Template) -> None:
    db.execute(";".join(["BEGIN", *map(quoted, statements), "COMMIT"]))
