"""DuckDB connections as jobs and the warehouse need them."""

from collections.abc import Mapping
from functools import cache
from string.templatelib import Template
from typing import Any

import duckdb

Connection = duckdb.DuckDBPyConnection


def connect(params: Mapping[str, Any], **config: Any) -> Connection:
    """An in-memory database in which SQL reads each param as `getvariable('name')`."""
    db = duckdb.connect(config={"autoinstall_known_extensions": False, **config})
    db.execute("SET enable_progress_bar = false")
    set_variables(db, params)
    return db


@cache
def single_threaded() -> Connection:
    """Engines run a task on each core. Tasks share this, so their SQL creates only TEMP things."""
    return connect({}, threads=1)


def set_variables(db: Connection, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        db.execute(quoted(t"SET VARIABLE {name:name} = ?"), [value])


def quoted(template: Template) -> str:
    """SQL for a statement that takes no parameters, or that has to name a table or a column.

    `{x}` is text, and `{x:name}` a name. `{x:sql}` and a template are put in as they are. The
    items of a list have commas between them or, with `{x:and}` or `{x:or}`, that word.
    """
    return "".join(
        part if isinstance(part, str) else _quote(part.value, part.format_spec) for part in template
    )


def _quote(value: object, kind: str) -> str:
    if isinstance(value, list):
        between = f" {kind} " if kind in ("and", "or") else ", "
        return between.join(_quote(item, kind) for item in value)
    if isinstance(value, Template):
        return quoted(value)
    mark = {"": "'", "name": '"', "sql": ""}[kind]
    return mark + str(value).replace(mark, 2 * mark) + mark


def column_types(db: Connection, rows: Template) -> dict[str, str]:
    relation = db.sql(quoted(t"FROM {rows}"))
    return dict(zip(relation.columns, map(str, relation.types), strict=True))


def records(db: Connection, query: str, **params: Any) -> list[dict[str, Any]]:
    """The rows of a small result, by column name."""
    return as_records(db.execute(query, params or None))


def as_records(result: Connection | duckdb.DuckDBPyRelation) -> list[dict[str, Any]]:
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]
