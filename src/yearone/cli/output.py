"""Printing results, so that text from the exports stays text in a terminal or a spreadsheet."""

import json
import logging
import math
import re
import sys
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from yearone.support.errors import SettingsError
from yearone.support.spreadsheets import write_csv

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

FORMATS = ("table", "csv", "json")

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


class TerminalFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(record.getMessage())


def print_rows(db: DuckDBPyConnection, query: str, style: str) -> None:
    if not db.extract_statements(query):
        raise SettingsError('The query is empty. Try "SHOW TABLES".')
    result = db.execute(query)
    names = [column[0] for column in result.description]
    rows = (row for batch in iter(lambda: result.fetchmany(10_000), []) for row in batch)
    {"table": print_table, "csv": _print_csv, "json": _print_json}[style](names, rows)


def print_table(names: list[str], rows: Iterable[tuple[Any, ...]]) -> None:
    from tabulate import tabulate

    values = list(rows)
    cells = [[_shown(value) for value in row] for row in values]
    sides = [
        "right" if any(type(value) in (int, float, Decimal) for value in column) else "left"
        for column in zip(*values, strict=True)
    ]
    # Left to itself, tabulate would show the degree 0101 as the number 101.
    print(tabulate(cells, list(map(printable, names)), colalign=sides, disable_numparse=True))


def _shown(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    return str(round(value, 4)) if isinstance(value, float) else printable(str(value))


def _print_csv(names: list[str], rows: Iterator[tuple[Any, ...]]) -> None:
    if sys.stdout.isatty():
        rows = (tuple(printable(v) if isinstance(v, str) else v for v in row) for row in rows)
    write_csv(sys.stdout, names, rows)


def _print_json(names: list[str], rows: Iterator[tuple[Any, ...]]) -> None:
    def cell(value: Any) -> Any:
        return None if isinstance(value, float) and not math.isfinite(value) else value

    def other(value: Any) -> Any:
        return float(value) if isinstance(value, Decimal) else str(value)

    if len(set(names)) < len(names):
        raise SettingsError("JSON needs a different name for each column. Rename them with AS.")
    print("[", end="")
    for number, row in enumerate(rows):
        record = json.dumps(dict(zip(names, map(cell, row), strict=True)), default=other)
        print(",\n" if number else "\n", record, sep="", end="")
    print("\n]")
