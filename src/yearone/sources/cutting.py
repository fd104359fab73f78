"""Cutting text into pieces that hold whole rows."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from yearone.kernels.delimited import split_rows, survey
from yearone.kernels.scanning import QUOTE, contains
from yearone.lake.local import PAGE
from yearone.lake.splits import Layout
from yearone.sources.layout import MAX_ROW_BYTES, row_too_long
from yearone.support.arrays import Array, empty
from yearone.support.errors import DataRefusedError

STEP_BYTES = 4 << 20


def cut(blocks: Iterable[memoryview], file: str, layout: Layout, size: int) -> Iterator[pa.Buffer]:
    """Pieces of about `size` bytes, each ending in a line break."""
    step = min(size, STEP_BYTES)
    room = size + step + MAX_ROW_BYTES
    piece = _Piece(room)
    for block in blocks:
        for start in range(0, len(block), step):
            piece.add(block[start : start + step])
            if len(piece.text) >= size and (end := _end_of_rows(piece.text, file, layout)):
                whole, piece = piece.text, _Piece(room)
                piece.add(whole[end:].data)
                yield pa.py_buffer(whole[:end])
    if len(piece.text):
        piece.add(_final_line_break(piece.text[-MAX_ROW_BYTES:].tobytes(), file, layout))
        yield pa.py_buffer(piece.text)


class _Piece:
    """Text that starts on a page boundary, from which the local lake writes fastest."""

    def __init__(self, usual_room: int) -> None:
        self._usual_room = usual_room
        self.text = self._room = np.zeros(0, np.uint8)

    def add(self, more: memoryview | bytes) -> None:
        size = len(self.text) + len(more)
        if size > len(self._room):
            # Most files come in one block, and would waste the usual room.
            spare = empty(max(size, self._usual_room if len(self.text) else 0) + PAGE, np.uint8)
            self._room = spare[-spare.ctypes.data % PAGE :]
            self._room[: len(self.text)] = self.text
        self._room[len(self.text) : size] = np.frombuffer(more, np.uint8)
        self.text = self._room[:size]


def _end_of_rows(text: Array, file: str, layout: Layout) -> int:
    """How many of the bytes are whole rows."""
    tail = text[-MAX_ROW_BYTES:].tobytes()
    # A CR at the very end may be the first half of a line break.
    in_tail = max(tail.rfind(b"\n"), tail.rfind(b"\r", 0, -1)) + 1
    end = len(text) - len(tail) + in_tail
    if end and not in_tail:
        raise row_too_long(file)
    if end and layout.has_quotes and contains(text[:end], QUOTE):
        lines = pa.py_buffer(text[:end])
        unclosed = split_rows(lines, survey(lines)[0], layout.separator, True).unclosed
        if unclosed <= in_tail:  # Any longer, and it is a stray quote, which the reader reports.
            end -= unclosed
    return end


def _final_line_break(tail: bytes, file: str, layout: Layout) -> bytes:
    """The line break to add after `tail`, if it has none. Refuses a row that is cut short."""
    if tail.endswith((b"\n", b"\r")):
        return b""
    line = tail.splitlines()[-1]
    if len(line) == MAX_ROW_BYTES:
        raise row_too_long(file)
    fields = line.count(layout.separator.encode()) + 1
    is_blank = not line.strip(layout.separator.encode() + b" \t")
    if not is_blank and fields < layout.required_width and b'"' not in line:
        raise cut_short(file)
    return b"\n"


def cut_short(file: str) -> DataRefusedError:
    return DataRefusedError(
        f"{file} is cut short: it stops in the middle of a row. Export it again or, if it is "
        "complete, end its last line with a line break."
    )
