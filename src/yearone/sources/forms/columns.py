"""Rows that come as typed columns, written out in the layout of a file without a header."""

from collections.abc import Iterable, Mapping
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from yearone.sources.cells import EXACT_BELOW, as_text
from yearone.sources.forms.export import Export, Text
from yearone.sources.layout import standard_layout
from yearone.support import arrays
from yearone.support.errors import DataRefusedError
from yearone.support.parallel import in_parallel

BATCH_ROWS = 1 << 16

Columns = Mapping[str, pa.Array]
"""By field. Other columns never reach the lake."""


def tabular_text(export: Export, batches: Iterable[Columns]) -> Text:
    """A row's line number is its position among all the rows."""
    blocks = in_parallel(partial(_joined, export), batches)
    return Text(export.name, standard_layout(export.source), blocks)


def _joined(export: Export, batch: Columns) -> memoryview:
    fields = [
        _text(export, field, batch[field]) if field in batch else ""
        for field in export.source.fields
    ]
    lines = pc.binary_join_element_wise(*fields, "", "\t")
    text = arrays.raw_bytes(lines).copy()
    text[np.cumsum(pc.binary_length(lines)) - 1] = ord("\n")  # In place of the last tab.
    return text.data


def _text(export: Export, field: str, values: pa.Array) -> pa.StringArray:
    values = arrays.plain(values)
    kind = values.type
    try:
        text = values.cast(pa.string())
    except pa.ArrowInvalid, pa.ArrowNotImplementedError:
        raise DataRefusedError(
            f"{export.name}: the column for `{field}` holds {kind}, and not text or numbers. "
            f"Export it as text, or name another with sources.{export.source.name}.columns."
        ) from None
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        text = _numbers(text if kind == pa.float32() else values, kind)
    text = text.fill_null("")
    if arrays.raw_bytes(text).min(initial=255) <= ord("\r"):
        text = pc.replace_substring_regex(text, r"[\t\r\n]", " ")
    return text


def _numbers(values: pa.Array, kind: pa.DataType) -> pa.StringArray:
    """Single precision comes by way of text, or 7.1 would be 7.0999999 and change its band."""
    is_single = kind == pa.float32()
    distinct = (values.cast(pa.float64()) if is_single else values).dictionary_encode()
    exact_below = 2.0 ** (np.finfo(np.float32).nmant + 1) if is_single else EXACT_BELOW
    spelled = [as_text(value, exact_below) for value in distinct.dictionary.to_pylist()]
    return pa.array(spelled, pa.string()).take(distinct.indices)
