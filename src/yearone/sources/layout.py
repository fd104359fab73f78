"""How a text file is laid out, worked out from its first lines."""

import csv
import re
import statistics
from collections import Counter
from collections.abc import Iterator

from yearone.config.catalog import Source
from yearone.lake.splits import Layout
from yearone.sources.headers import MAX_COLUMNS, HeaderNames, require_few_columns
from yearone.support.errors import DataRefusedError

SEPARATORS = "\t;|,"
HEAD_LINES = 100
MAX_ROW_BYTES = 1 << 20
HEAD_BYTES = 2 * MAX_ROW_BYTES


def standard_layout(source: Source) -> Layout:
    """Every field in its order, separated by tabs."""
    return _layout(source, "\t", [], _in_order(source), header=None)


def find_layout(head: bytes, names: HeaderNames, separators: str) -> tuple[Layout, int]:
    """The layout of a file that starts with `head`, and how many lines stand above its rows."""
    lines = [line.decode("utf-8-sig", "replace") for line in head.splitlines()[:HEAD_LINES]]
    declared = re.fullmatch(r'"?sep=([\t;|,])"?[\t;|,\s]*', lines[0], re.I) if lines else None
    separators = declared[1] if declared else separators
    title_lines = 1 if declared else 0
    source = names.source
    for line in (line for line in lines if len(line) > MAX_COLUMNS):
        require_few_columns(names.file, max(_filled(cells_of(line, each)) for each in separators))

    for number, separator, cells in _possible_headers(lines, separators, source):
        if not names.missing_from(cells):
            body = lines[number:]
            return _layout(source, separator, body, names.positions(cells), cells), number

    body = lines[title_lines:]
    separator = usual_separator(body, separators)
    layout = _layout(source, separator, body, _in_order(source), header=None)
    _require_no_header(body, title_lines, layout, names)
    return layout, title_lines


def _in_order(source: Source) -> dict[str, int]:
    return {field: at for at, field in enumerate(source.fields)}


def cells_of(line: str, separator: str) -> list[str]:
    # The standard reader refuses long fields, and a head needs only their beginnings.
    return next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator), [])


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _has_digit(line: str) -> bool:
    return any(character.isdigit() for character in line)


def usual_separator(lines: list[str], separators: str) -> str:
    """The one that gives most lines the most fields."""

    def fields(separator: str) -> float:
        counts = [len(cells_of(line, separator)) for line in lines if line.strip()]
        return statistics.median_high(counts or [0])

    return max(separators, key=fields)


def _possible_headers(
    lines: list[str], separators: str, source: Source
) -> Iterator[tuple[int, str, list[str]]]:
    """Each line's number and cells under each separator, up to the first line that holds data."""
    for number, line in enumerate(lines, start=1):
        readings = {separator: cells_of(line, separator) for separator in separators}
        for separator, cells in readings.items():
            if len(cells) >= len(source.required):
                yield number, separator, cells
        if _has_digit(line) and max(map(_filled, readings.values())) >= len(source.fields) - 1:
            return


def _layout(
    source: Source,
    separator: str,
    body: list[str],
    positions: dict[str, int],
    header: list[str] | None,
) -> Layout:
    width = len(header or positions)
    required_width = 1 + max(positions[field] for field in source.required)
    widths = Counter(len(cells_of(line, separator)) for line in body)
    return Layout(
        source=source.name,
        separator=separator,
        header=(header and tuple(header)) or None,
        positions=positions,
        width=width,
        usual_width=next((n for n, _ in widths.most_common() if n >= required_width), width),
        required_width=required_width,
    )


def _require_no_header(body: list[str], above: int, layout: Layout, names: HeaderNames) -> None:
    """Refuse to go by position when the file has a header after all, or too few fields.

    The messages quote nothing from the file, since any of it could be a student's id.
    """
    source = names.source
    rows = [cells_of(line, layout.separator) for line in body]
    for number, (line, cells) in enumerate(zip(body, rows, strict=True), start=above + 1):
        if _filled(cells) < len(source.required):
            continue
        missing = names.missing_from(cells)
        is_header = not _has_digit(line) if source.numeric else any(names.matches(cells).values())
        if missing and (is_header or len(missing) < len(source.required)):
            names.positions(cells, f"the header on line {number}")  # Raises.
        if len(cells) >= layout.required_width:
            return
    if any(map(_filled, rows)):
        raise DataRefusedError(
            f"{names.file}: its first lines have neither a header naming "
            f"{', '.join(source.required)}, nor the {layout.width} fields of {source.name} "
            "separated by tabs, commas, semicolons or pipes. Export it again with a header or, if "
            f"its fields have fixed places, set sources.{source.name}.widths."
        )


def row_too_long(file: str) -> DataRefusedError:
    return DataRefusedError(
        f"{file}: a row is longer than {MAX_ROW_BYTES >> 20} MB. Check that this is the right "
        "file, and that no quote is left open."
    )
