"""Reading a published database."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import duckdb

from yearone import bundled
from yearone.home import INTERNAL_DATABASE, PUBLIC_DATABASE
from yearone.support.database import as_records, quoted

type Tables = dict[str, list[dict[str, Any]]]


def open_database(path: Path, history: Iterable[Path] = ()) -> duckdb.DuckDBPyConnection:
    """A connection that can read this database, and can touch no other file.

    With the same database of other releases as `history`, it has a view of that name.
    """
    # A spill would write student rows into the release's folder.
    db = duckdb.connect(config={"temp_directory": "", "autoinstall_known_extensions": False})
    names = {each: f"release_{number}" for number, each in enumerate(history)} | {path: path.stem}
    for each, name in names.items():
        db.execute(quoted(t"ATTACH {each} AS {name:name} (READ_ONLY)"))
    db.execute(f"USE {path.stem}; DETACH memory")
    if history:
        kept = " UNION ALL BY NAME ".join(
            quoted(t"SELECT {each.parent.name} AS release, * FROM {name:name}.main.failure_index")
            for each, name in names.items()
        )
        db.execute(f"CREATE TEMP VIEW kept AS {kept}; {bundled.sql('history')}")
    db.execute("SET enable_external_access = false; SET lock_configuration = true")
    return db


def open_as_of_today(path: Path) -> duckdb.DuckDBPyConnection:
    """Like `open_database`. Views add to an older release what later formats have gained."""
    db = open_database(path)
    if db.sql("SELECT format_version FROM release").fetchall() == [(1,)]:
        db.execute(bundled.sql(f"formats/1/{path.stem}"))
    return db


def columns_by_table(db: duckdb.DuckDBPyConnection) -> dict[str, list[str]]:
    """An older release may lack some that are declared today, and have others."""
    return {name: db.table(name).columns for (name,) in db.sql("SHOW TABLES").fetchall()}


def named_table(db: duckdb.DuckDBPyConnection, name: str) -> duckdb.DuckDBPyRelation:
    """A table for people to read: where it has degrees, it has their names too."""
    table = db.table(name)
    if "degree" not in table.columns or "degree_name" in table.columns:
        return table
    return db.sql(bundled.sql("named"), params={"name": name})


def read_tables(path: Path, names: Iterable[str]) -> Tables:
    with open_as_of_today(path) as db:
        return {name: as_records(named_table(db, name)) for name in names}


def read_figures(release: Path, names: Iterable[str], internal: bool) -> Tables:
    """Those tables of one database, with the public `release` and `checks`."""
    about = ("release", "checks")
    if not internal:
        return read_tables(release / PUBLIC_DATABASE, [*about, *names])
    public = read_tables(release / PUBLIC_DATABASE, about)
    return public | read_tables(release / INTERNAL_DATABASE, names)


def label(row: dict[str, Any]) -> str:
    """A degree's code, and its name if it has one."""
    return " ".join(filter(None, [row["degree"], row["degree_name"]]))
