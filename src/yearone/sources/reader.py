"""Reading a split of text as an Arrow table."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from yearone.config.catalog import SOURCES
from yearone.kernels.delimited import Rows, split_lines, split_rows
from yearone.lake.splits import Layout, Split
from yearone.sources.headers import HeaderNames
from yearone.sources.layout import cells_of
from yearone.support import arrays
from yearone.support.errors import DataRefusedError

SPACES = " \t\n\r\v\f\x85\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"


def read_rows(
    data: pa.Buffer, split: Split, fields: Sequence[str], varied: Collection[str]
) -> pa.Table:
    """The split's rows, without blank lines and repeats of the header.

    Each of `fields` is trimmed text, empty where a row or the file lacks it, and is
    dictionary-encoded unless it is `varied`. Two columns follow: `line`, where the row starts in
    its file, and `has_extra_fields`.
    """
    columns, lines, has_extra_fields, unwanted = _read(data, split, fields, varied)
    more = {"line": lines, "has_extra_fields": arrays.as_flags(has_extra_fields)}
    return arrays.only(pa.table(columns | more), ~unwanted)


def read_table(data: pa.Buffer, split: Split) -> pa.Table:
    """The columns of a table that is no source, and so has no place for rejects, as plain text."""
    assert split.layout
    fields = list(split.layout.positions)
    columns, lines, has_extra_fields, unwanted = _read(data, split, fields, fields)
    if has_extra_fields.any():
        raise DataRefusedError(
            f"{split.file}, line {lines[has_extra_fields.argmax()]}: this row has more fields than "
            f"the first, which has {split.layout.width}. Correct it."
        )
    return arrays.only(pa.table(columns), ~unwanted)


def read_lines(data: pa.Buffer, split: Split) -> pa.Table:
    """Every line as it is: its `file`, the `line`'s number and its `text`."""
    rows = split_lines(data, split.lines)
    file = pa.DictionaryArray.from_arrays(np.zeros(len(rows), np.int32), [split.file])
    lines = rows.lines[:-1] + np.int64(split.first_line)
    return pa.table({"file": file, "line": lines, "text": rows.text(0)})


def _read(
    data: pa.Buffer, split: Split, fields: Sequence[str], varied: Collection[str]
) -> tuple[dict[str, pa.Array], arrays.Array, arrays.Array, arrays.Array]:
    """The columns and, for each row: its line, whether it has extra fields, and if it is no row."""
    layout = split.layout
    assert layout is not None
    positions = {field: layout.positions[field] for field in fields if field in layout.positions}
    rows = split_rows(data, split.lines, layout.separator, layout.has_quotes)
    _refuse_stray_quotes(rows, split, layout)

    repeating = [at for field, at in positions.items() if field not in varied]
    columns, encoded = {}, dict(zip(repeating, rows.encoded(repeating), strict=True))
    for field in fields:
        if field in positions:
            text = rows.text(positions[field]) if field in varied else encoded[positions[field]]
            columns[field] = arrays.rewrite(text, _trim)
        else:
            nothing = pa.DictionaryArray.from_arrays(np.zeros(len(rows), np.int32), [""])
            columns[field] = nothing.dictionary_decode() if field in varied else nothing

    is_blank = _all_equal(columns, dict.fromkeys(fields, ""), len(rows))
    is_blank &= ~_has_text(rows, 0, is_blank, layout)
    header = {f: layout.header[at].strip(SPACES) for f, at in positions.items() if layout.header}
    unwanted = is_blank | _all_equal(columns, header, len(rows))
    unwanted |= _other_headers(rows, columns, split, layout)
    has_extra_fields = _has_text(rows, layout.width, np.diff(rows.firsts) > layout.width, layout)
    return columns, rows.lines[:-1] + np.int64(split.first_line), has_extra_fields, unwanted


def _other_headers(
    rows: Rows, columns: dict[str, pa.Array], split: Split, layout: Layout
) -> arrays.Array:
    """A mask of the headers of files that were joined to this one. Their columns must not move."""
    source, mask = SOURCES.get(layout.source), np.zeros(len(rows), bool)
    if not source or not isinstance(columns.get(source.numeric), pa.DictionaryArray):
        return mask
    has_word = arrays.where(columns[source.numeric], lambda text: text[:1].isalpha())
    if not len(suspects := np.flatnonzero(has_word)):
        return mask
    written = rows.rest_of(suspects)
    own = {field: layout.header[at] for field, at in layout.positions.items() if layout.header}
    names = HeaderNames(split.file, source, {field: own[field] for field in source.required if own})
    for line in written.filter(pc.invert(pc.match_substring_regex(written, "[0-9]"))).unique():
        cells = cells_of(line.as_py().strip("\ufeff\r\n"), layout.separator)
        if not names.missing_from(cells):
            headers = suspects[arrays.equals(written, line.as_py())]
            found = names.matches(cells)
            if any(
                at not in found[field] for field, at in layout.positions.items() if found[field]
            ):
                raise DataRefusedError(
                    f"{split.file}, line {split.first_line + int(rows.lines[headers[0]])}: this "
                    "header has its columns in another order. Put its rows in a file of their own."
                )
            mask[headers] = True
    return mask


def _refuse_stray_quotes(rows: Rows, split: Split, layout: Layout) -> None:
    """A quoted field may span lines, but it must end, and must not swallow a row."""

    def refusal(row: int) -> DataRefusedError:
        return DataRefusedError(
            f"{split.file}, line {split.first_line + int(rows.lines[row])}: a quote is opened and "
            "not closed, which would swallow the rows after it. Remove or close it."
        )

    spanning = np.flatnonzero(np.diff(rows.lines) > 1) if rows.has_quotes else np.zeros(0, int)
    for row, written in zip(spanning.tolist(), rows.rest_of(spanning).to_pylist(), strict=True):
        if _swallows_a_row(written, layout):
            raise refusal(row)
    if rows.unclosed:
        raise refusal(len(rows))


def _swallows_a_row(written: str, layout: Layout) -> bool:
    """Whether two of a row's lines are as wide as rows, with a row's worth of fields in a quote."""

    def is_as_wide_as_a_row(text: str) -> bool:
        return text.count(layout.separator) + 1 >= layout.usual_width

    if sum(map(is_as_wide_as_a_row, written.splitlines())) < 2:
        return False
    quoted = re.findall(r'"[^"]*(?:""[^"]*)*"', written)
    return any(is_as_wide_as_a_row(text) and len(text.splitlines()) > 1 for text in quoted)


def _trim(text: pa.StringArray) -> pa.StringArray:
    if arrays.raw_bytes(text).view(np.int8).min(initial=127) > ord(" "):
        return text
    return pc.utf8_trim(text, SPACES)


def _has_text(rows: Rows, position: int, among: arrays.Array, layout: Layout) -> arrays.Array:
    """A mask of those rows `among` that hold more than separators and spaces from a field on."""
    mask = np.zeros(len(rows), bool)
    if len(chosen := np.flatnonzero(among)):
        text = rows.rest_of(chosen, position)
        nothing = SPACES + layout.separator + ('"' if layout.has_quotes else "")
        mask[chosen] = ~arrays.equals(pc.utf8_trim(text, nothing), "")
    return mask


def _all_equal(columns: dict[str, pa.Array], values: dict[str, str], size: int) -> arrays.Array:
    """A mask of the rows that have all of `values`. One field rules out most splits."""
    mask = np.full(size, bool(values))
    for field, value in values.items():
        if mask.any():
            mask &= arrays.equals(columns[field], value)
    return mask
