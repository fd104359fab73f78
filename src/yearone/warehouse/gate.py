"""The disclosure gate: the one way from a table to its public twin.

It goes by the kinds of the columns alone. Its limits are in include/sql/disclosure.sql.
"""

from collections.abc import Callable, Mapping
from string.templatelib import Template

from yearone.warehouse.declarations import DECLARATION, Column, Table

KEYS_AMONG = {"degree": "published_degrees", "subject": "nameable_subjects", "band": "bands"}
"""Where a key of one of these names finds its public values, unless it names another table."""

type Lookup = Callable[[str], tuple[Template, list[str]]]
"""From the name of a table of public values, to where that table is and its columns."""


def twin_query(table: Table, rows: Template, types: Mapping[str, str], lookup: Lookup) -> Template:
    """Selects the twin from the true `rows`, in their order. A private column is all NULL."""
    shown = [t"{_shown(table, name, types)} AS {name:name}" for name in table.columns]
    conditions = [
        t"true",
        *(_may_be_named(table, key, rows, types, lookup) for key in table.named("key")),
    ]
    return t"""
        SELECT {shown}
        FROM (SELECT *, row_number() OVER () AS _position FROM {rows}) AS exact
        WHERE {conditions:and}
        ORDER BY _position
    """


def public_comment(table: Table) -> str:
    """The table's comment, with what the gate has done to it."""
    notes = [table.comment]
    if table.shown_cells_only:
        notes.append("It leaves out the students of suppressed cells.")
    if table.named("students") and not table.exact:
        notes.append("Counts are rounded to the nearest 5.")
    return " ".join(notes)


def _may_be_named(
    table: Table, key: str, rows: Template, types: Mapping[str, str], lookup: Lookup
) -> Template:
    """A shifted row can put a student's id in any column of text."""
    if among := table.columns[key].among or KEYS_AMONG.get(key):
        place, (*others, last) = lookup(among)
        own = [t"exact.{name:name}" for name in (*others, key)]
        allowed = t"SELECT {[*others, last]:name} FROM {place}"
        return t"(exact.{key:name} IS NULL OR ({own}) IN ({allowed}))"
    if types[key] != "VARCHAR":
        return t"true"
    if not (students := table.named("students")):
        raise table.fault(DECLARATION, f"the key `{key}` needs `among`, or a count of students.")
    return t"""(exact.{key:name} IS NULL OR exact.{key:name} IN (
        SELECT {key:name} FROM {rows} GROUP BY ALL HAVING may_be_named(sum({students:name}))
    ))"""


def _shown(table: Table, name: str, types: Mapping[str, str]) -> Template:
    column, value = table.columns[name], t"exact.{name:name}"
    if column.kind == "private":
        return t"NULL::{types[name]:sql}"
    if column.kind in ("key", "label"):
        return value
    students = t"exact.{table.named('students'):name}"
    if table.exact:
        rules = [t"is_suppressed({students}, exact.{bad:name})" for bad in table.named("bad")]
        suppressed = t"({[t'are_too_few({students})', *rules]:or})"
        return suppressed if column.kind == "suppressed" else t"if({suppressed}, NULL, {value})"
    if column.kind == "rate":
        part, whole = (_shown(table, str(each), types) for each in (column.of, column.per))
        return t"public_rate({part}, {whole}, {students})"
    return t"if({_reasons_to_hide(table, column, value, students):or}, NULL, to_nearest_5({value}))"


def _reasons_to_hide(
    table: Table, column: Column, value: Template, students: Template
) -> list[Template]:
    reasons = [t"false"]
    if "amount" in (column.kind, column.of and table.columns[column.of].kind):
        reasons.append(t"are_too_few({students})")
    if column.kind == "bad":
        reasons.append(t"is_all({value}, exact.{column.of:name})")
    if column.kind == "good":
        reasons.append(t"is_none({value})")
    if column.hidden_with:
        reasons.append(t"is_all(exact.{column.hidden_with:name}, exact.{column.of:name})")
    return reasons
