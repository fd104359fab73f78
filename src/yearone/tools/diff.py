"""`yearone diff`: the rows that differ between two releases, in any table that has keys."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from yearone.home import INTERNAL_DATABASE
from yearone.releases.reading import columns_by_table, open_database
from yearone.support.database import as_records
from yearone.warehouse.declarations import Table, stored_tables

type Rows = dict[tuple[Any, ...], dict[str, Any]]


class Change(NamedTuple):
    key: str
    before: str
    after: str


def comparable_tables() -> dict[str, Table]:
    return {
        table.name: table
        for table in stored_tables("internal")
        if table.named("key") and not (table.large or table.about_the_run)
    }


def changed_rows(before: Path, after: Path, tables: list[Table]) -> dict[str, list[Change]]:
    """By table. Of a row that both have, only the columns that differ are given."""
    old, new = _read(before, tables), _read(after, tables)
    return {table.name: list(_changes(old[table.name], new[table.name])) for table in tables}


def _read(release: Path, tables: list[Table]) -> dict[str, Rows]:
    found: dict[str, Rows] = {table.name: {} for table in tables}
    with open_database(release / INTERNAL_DATABASE) as db:
        stored = columns_by_table(db)
        for table in (table for table in tables if table.name in stored):
            for row in as_records(db.table(table.name)):
                key = tuple(row.pop(name, None) for name in table.named("key"))
                found[table.name][key] = row
    return found


def _changes(old: Rows, new: Rows) -> Iterator[Change]:
    for key in old | new:
        first, second = old.get(key), new.get(key)
        if first is None or second is None:
            yield Change(
                _in_words(*key), *("absent" if r is None else "present" for r in (first, second))
            )
        elif names := [
            n for n in first if n in second and _in_words(first[n]) != _in_words(second[n])
        ]:
            sides = (
                ", ".join(f"{n} {_in_words(row[n])}" for n in names) for row in (first, second)
            )
            yield Change(_in_words(*key), *sides)


def _in_words(*values: Any) -> str:
    rounded = (round(value, 4) if isinstance(value, float) else value for value in values)
    return " ".join("NULL" if value is None else str(value) for value in rounded)
