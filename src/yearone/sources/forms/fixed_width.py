"""Text whose fields stand at the places that `widths` gives."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from yearone.sources.cutting import cut_short
from yearone.sources.forms.columns import Columns, tabular_text
from yearone.sources.forms.decoding import utf8_lines
from yearone.sources.forms.export import Export, Text
from yearone.support import arrays
from yearone.support.parallel import in_parallel


def read(export: Export) -> Iterator[Text]:
    yield tabular_text(export, in_parallel(partial(_fields, export), utf8_lines(export)))


def _fields(export: Export, lines: pa.StringArray) -> Columns:
    widths, last = export.settings.widths, lines[-1].as_py()
    last_start = max(widths[field][0] for field in export.source.required)
    if last.strip() and not last.endswith(("\n", "\r")) and len(last) <= last_start:
        raise cut_short(export.name)
    # A line without a digit is a header, on any page, or the rule under one.
    lines = pc.if_else(pc.match_substring_regex(lines, "[0-9]"), lines, "")
    is_ascii = arrays.raw_bytes(lines).max(initial=0) < 0x80
    trim = pc.ascii_trim_whitespace if is_ascii else pc.utf8_trim_whitespace
    return {
        field: trim(
            pc.binary_slice(lines.view("binary"), start, end).view("string")
            if is_ascii
            else pc.utf8_slice_codeunits(lines, start, end)
        )
        for field, (start, end) in widths.items()
    }
