"""Text that is none of the registrar's sources: a table of any columns, or plain lines."""

import logging
import re
from collections.abc import Mapping, Sequence

from yearone.config.catalog import Source
from yearone.lake.splits import Layout
from yearone.sources.forms.decoding import utf8_blocks
from yearone.sources.forms.export import Export, Text
from yearone.sources.forms.plain import text_under
from yearone.sources.headers import HeaderNames, require_few_columns
from yearone.sources.layout import HEAD_LINES, SEPARATORS, cells_of, usual_separator
from yearone.support.errors import DataRefusedError

log = logging.getLogger(__name__)

LINES = Layout(
    source="",
    separator="\t",
    header=None,
    positions={"text": 0},
    width=1,
    usual_width=1,
    required_width=1,
)


def table_source(fields: Sequence[str], names: Mapping[str, tuple[str, ...]]) -> Source:
    return Source("", (), {field: names.get(field, ()) for field in fields}, tuple(fields), "")


def pick_columns(file: str, source: Source, columns: Sequence[str]) -> list[int]:
    """Where the wanted fields stand: by name or, if there are no other columns, in order."""
    found = list(HeaderNames(file, source, {}).matches(columns).values())
    if found and all(len(places) == 1 for places in found):
        return [places[0] for places in found]
    if len(source.fields) in (0, len(columns)):
        return list(range(len(columns)))
    raise DataRefusedError(
        f"{file} has {len(columns)} columns. Give it only {', '.join(source.fields)}, in that "
        "order, or give those columns these names."
    )


def lines_text(export: Export) -> Text:
    return text_under(utf8_blocks(export), export.name, lambda head: (LINES, 0))


def table_text(export: Export, header: bool | None) -> Text:
    if export.path.suffix.lower() in (".xlsx", ".jsonl"):
        raise DataRefusedError(f"{export.name}: this job reads delimited text or Parquet.")
    return text_under(utf8_blocks(export), export.name, lambda head: _layout(head, export, header))


def _layout(head: bytes, export: Export, has_header: bool | None) -> tuple[Layout, int]:
    source = export.source
    lines = [line.decode("utf-8-sig", "replace") for line in head.splitlines()[:HEAD_LINES]]
    is_preamble = re.compile(r"\s*$|# |sep=.$").match
    above = next((at for at, line in enumerate(lines) if not is_preamble(line)), len(lines))
    separator = usual_separator(lines[above:], SEPARATORS)
    if len(source.fields) > 1 and not any(separator in line for line in lines[above:]):
        separator = " "
    rows = [[cell.strip() for cell in cells_of(line, separator)] for line in lines[above:] if line]
    first, *rest = rows or [list(source.fields)]
    require_few_columns(export.name, len(first))
    if has_header is None:
        has_header = bool(rows) and _is_header(first, rest, export)
    if rows:
        log.info("%s: line %d is %s", export.name, above + 1, "a header" if has_header else "a row")

    columns = [f"column_{at + 1}" for at in range(len(first))]
    if has_header:
        columns = [n if n and first.index(n) == at else columns[at] for at, n in enumerate(first)]
    places = pick_columns(export.name, source, columns)
    shape = {
        "separator": separator,
        "header": tuple(first) if has_header else None,
        "positions": dict(zip(source.fields or columns, places, strict=True)),
        "width": len(first),
        "usual_width": len(first),
    }
    return LINES.model_copy(update=shape), above + has_header


def _is_header(first: list[str], rest: list[list[str]], export: Export) -> bool:
    """It has a known name, or is unlike the rows below. If any columns go, it has no number."""
    if not export.source.fields:
        return "number" not in map(_shape, first)
    if any(export.header_names.matches(first).values()):
        return True
    under = [{_shape(row[at]) for row in rest if row[at:]} for at in range(len(first))]
    return all(
        len(shapes) == 1 and _shape(cell) not in (*shapes, "number")
        for cell, shapes in zip(first, under, strict=True)
    )


def _shape(cell: str) -> str:
    if re.fullmatch(r"[+-]?[0-9][0-9.,]*", cell):
        return "number"
    return "code" if re.search("[0-9@]", cell) else "word"
