"""Dividing delimited text into rows and fields, in loops that Numba compiles.

Unlike Arrow's reader, this takes rows of any width at full speed, and knows the line of each.
Quotes mean what they do to Python's `csv`, against which it is tested.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from yearone.kernels import scanning
from yearone.kernels.compiling import ONE, ZERO, compiled, inlined, read_only
from yearone.kernels.dictionary_encoding import encode
from yearone.kernels.scanning import CR, LF, QUOTE, SPARE, with_end
from yearone.kernels.string_views import GOLDEN_RATIO, WORD, StringViews, bytes_of, word_at
from yearone.support import arrays
from yearone.support.arrays import Array, empty

ROWS_IN_CACHE = 1024
TABLE_BITS = 16
MOST_SHORT_VALUES = 1 << TABLE_BITS - 1


@dataclass(frozen=True)
class Rows:
    """Values come without their quotes, and are empty where a row is too short."""

    data: pa.Buffer
    bounds: Array
    """The byte at which each field starts and, last, the byte at which the rows end."""
    firsts: Array
    """Which of `bounds` each row starts at, with one more for the end."""
    lines: Array
    """How many lines come before each of `firsts`."""
    has_quotes: bool

    def __len__(self) -> int:
        return len(self.firsts) - 1

    @property
    def unclosed(self) -> int:
        """How many bytes follow the rows, from the start of one with a quote that is left open."""
        return int(self.data.size) - int(self.bounds[self.firsts[-1]])

    def rest_of(self, rows: Array, position: int = 0) -> pa.StringArray:
        """These rows as they are written, from one of their fields on."""
        starts, stops = self.firsts[rows] + position, self.firsts[rows + 1]
        return StringViews(bytes_of(self.data), self.bounds[starts], self.bounds[stops]).copied()

    def text(self, position: int) -> pa.StringArray:
        return self._values(self._spans(position))

    def encoded(self, positions: Sequence[int]) -> list[pa.DictionaryArray]:
        """These fields with dictionaries. Only the distinct values are ever copied."""
        codes = empty((len(positions), len(self)), np.int32)
        examples = empty((len(positions), MOST_SHORT_VALUES), np.uint32)
        places = self.bounds, self.firsts, np.array(positions, np.uint64)
        counts = _number_short_fields(bytes_of(self.data), *places, codes, examples)
        columns = []
        for at, position in enumerate(positions):
            if counts[at] < 0:
                found = encode(self._spans(position))
                indices, written = found.indices, StringViews.of(found.dictionary)
            else:
                indices, written = codes[at], self._spans(position, examples[at, : counts[at]])
            values = self._values(written)
            if len(values.unique()) < len(values):  # "AP" and AP are one value.
                columns.append(encode(values).take(indices))
            else:
                columns.append(pa.DictionaryArray.from_arrays(indices, values, safe=False))
        return columns

    def _spans(self, position: int, rows: Array | None = None) -> StringViews:
        own, following = self.firsts[:-1], self.firsts[1:]
        if rows is not None:
            own, following = own[rows], following[rows]
        starts, stops = empty((2, len(own)), np.uint32)
        _locate(
            _as_text(self.data), self.bounds, own, following, np.uint64(position), starts, stops
        )
        return StringViews(bytes_of(self.data), starts, stops)

    def _values(self, spans: StringViews) -> pa.StringArray:
        values = spans.copied()
        if self.has_quotes and scanning.contains(arrays.raw_bytes(values), QUOTE):
            _, offsets, content = values.buffers()
            _unquote(np.frombuffer(content, np.uint8), np.frombuffer(offsets, np.uint32))
        return values


def survey(data: pa.Buffer) -> tuple[int, bool]:
    """How many lines the text has, and whether it is plain ASCII."""
    return scanning.count_lines(*with_end(_as_text(data)))


def split_rows(data: pa.Buffer, lines: int, separator: str, quoting: bool) -> Rows:
    """The rows of a text of so many `lines`. They stop short only at a quote that is not closed."""
    text = _as_text(data)
    firsts = empty(lines + 1 + SPARE, np.uint32)
    for room in (len(text) // 4, len(text) + 1):  # Few texts have fields so short as to need more.
        bounds = empty(room + SPARE, np.uint32)
        has_fitted, has_quotes = scanning.list_bounds(
            *with_end(text), ord(separator), bounds, firsts
        )
        if has_fitted:
            break
    else:
        raise ValueError("The split has more lines than it says")
    firsts, above = firsts[: lines + 1], np.arange(lines + 1, dtype=np.uint32)
    has_quotes &= quoting
    if has_quotes:
        lines = _heed_quotes(text, ord(separator), bounds, firsts, above)
    return Rows(data, bounds, firsts[: lines + 1], above[: lines + 1], has_quotes)


def split_lines(data: pa.Buffer, lines: int) -> Rows:
    """Each line is a row of one field."""
    return split_rows(data, lines, "\xff", False)  # UTF-8 never has that byte.


def _as_text(data: pa.Buffer) -> Array:
    text = np.frombuffer(data, np.uint8)
    if not 0 < len(text) < 2**31 or text[-1] not in (LF, CR):
        raise ValueError("A split must end in a line break")  # The loops rely on it to stop.
    return read_only(text)


@compiled
def _heed_quotes(text: Array, separator: int, bounds: Array, firsts: Array, lines: Array) -> int:
    """Drop the bounds that lie inside quotes, correct `firsts` and `lines`, and count the rows."""
    read = kept = at = np.uint64(0)
    size, line = np.uint64(len(text)), 0
    for row in range(len(firsts)):
        firsts[row], lines[row] = kept, line
        if at == size or row + 1 == len(firsts):
            break
        while True:
            if text[at] == QUOTE:
                while True:
                    at += ONE
                    if at + ONE == size:
                        return row
                    if text[at] == QUOTE:
                        at += ONE
                        if text[at] != QUOTE:
                            break
                    line += (text[at] == LF) | ((text[at] == CR) & (text[at + ONE] != LF))
                while bounds[read + ONE] <= at:
                    read += ONE
            read, kept = read + ONE, kept + ONE
            at = bounds[kept] = np.uint64(bounds[read])
            if text[at - ONE] != separator:
                break
        line += 1
    return row


@compiled
def _locate(
    text: Array,
    bounds: Array,
    firsts: Array,
    following: Array,
    position: np.uint64,
    starts: Array,
    stops: Array,
) -> None:
    """Fill in where one field of each row starts and stops."""
    for row in range(len(starts)):
        field, start, stop = firsts[row] + position, ZERO, ZERO
        if field < following[row]:
            start, stop = np.uint64(bounds[field]), bounds[field + ONE] - ONE
            if field + ONE == following[row] and stop > start and text[stop - ONE] == CR:
                stop -= ONE
        starts[row], stops[row] = start, stop


@compiled
def _number_short_fields(
    text: Array, bounds: Array, firsts: Array, positions: Array, codes: Array, examples: Array
) -> Array:
    """Fill in a code for each field, and a row that has each code, in one pass over the text.

    Returns how many codes each column has, or -1 if its values are too long or too many.
    """
    counts, rows = np.zeros(len(positions), np.int64), len(firsts) - 1
    slots = np.zeros((len(positions), 1 << TABLE_BITS), np.uint16)
    keys = np.empty((len(positions), MOST_SHORT_VALUES + 1), np.uint64)
    keys[:, 0] = ~ZERO  # A free slot points here. No UTF-8 text has this key.
    for row in range(0, rows, ROWS_IN_CACHE):
        batch = firsts[row : row + ROWS_IN_CACHE + 1]
        for at, position in enumerate(positions):
            if counts[at] >= 0:
                table = slots[at], keys[at], examples[at], counts[at], row
                counts[at] = _number_batch(text, bounds, batch, position, codes[at, row:], *table)
    return counts


@inlined
def _number_batch(
    text: Array,
    bounds: Array,
    firsts: Array,
    position: np.uint64,
    codes: Array,
    slots: Array,
    keys: Array,
    examples: Array,
    count: int,
    first_row: int,
) -> int:
    for row in range(np.uint64(len(firsts) - 1)):
        field, key = firsts[row] + position, ZERO
        if field < firsts[row + ONE]:
            start, stop = np.uint64(bounds[field]), np.uint64(bounds[field + ONE])
            if stop - start > WORD:
                return -1
            # With the byte that ends it, which is never 0, a field's word also tells its length.
            unused = (WORD - (stop - start)) * WORD
            key = word_at(text, start) << unused >> unused
        slot = key * GOLDEN_RATIO >> np.uint64(64 - TABLE_BITS)
        while keys[slots[slot]] != key:
            if slots[slot]:
                slot = slot + ONE & np.uint64((1 << TABLE_BITS) - 1)
            elif count == MOST_SHORT_VALUES:
                return -1
            else:
                examples[count] = first_row + np.int64(row)
                count += 1
                slots[slot], keys[count] = count, key
        codes[row] = slots[slot] - ONE
    return count


@compiled
def _unquote(content: Array, offsets: Array) -> None:
    """Take the quotes off each value, in place. What follows a closing quote is kept."""
    at = to = np.uint64(0)
    for row in range(1, len(offsets)):
        stop = np.uint64(offsets[row])
        is_inside = at < stop and content[at] == QUOTE
        at += np.uint64(is_inside)
        while at < stop:
            if is_inside and content[at] == QUOTE:
                at += ONE
                is_inside = at < stop and content[at] == QUOTE
                if not is_inside:
                    continue
            content[to] = content[at]
            at, to = at + ONE, to + ONE
        offsets[row] = to
