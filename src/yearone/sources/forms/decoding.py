"""A file's text as blocks of UTF-8, however it was compressed and encoded."""

import codecs
from collections.abc import Iterator
from itertools import chain

import chardet
import numpy as np
import pyarrow as pa

from yearone.kernels.delimited import split_lines, survey
from yearone.sources.forms.export import Export
from yearone.sources.layout import MAX_ROW_BYTES, row_too_long
from yearone.support.errors import DataRefusedError

BLOCK_BYTES = 4 << 20
SAMPLE_BYTES = 64 << 10
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
MAX_EXPANSION, ANY_EXPANSION_BYTES = 200, 128 << 20
"""Real exports unpack to 5 to 20 times their size."""


def utf8_blocks(export: Export) -> Iterator[memoryview]:
    """Text that is already UTF-8 is passed on unchecked."""
    try:
        yield from _decoded(_raw_blocks(export), export.settings.encoding)
    except UnicodeError:
        raise export.undecodable() from None
    except OSError as error:
        raise export.unreadable(error) from None


def utf8_lines(export: Export) -> Iterator[pa.StringArray]:
    """Batches of lines, none empty. The file's last comes alone if no line break ends it."""
    rest = b""
    for block in utf8_blocks(export):
        text = rest + block
        # A CR at the very end may be the first half of a line break.
        end = max(text.rfind(b"\n"), text.rfind(b"\r", 0, -1)) + 1
        rest = text[end:]
        if len(rest) > MAX_ROW_BYTES:
            raise row_too_long(export.name)
        if end:
            yield _lines(text[:end].removeprefix(codecs.BOM_UTF8), export)
    if last := rest.removeprefix(codecs.BOM_UTF8):
        yield export.checked(pa.array([last], pa.binary()).view(pa.string()))


def is_plain_ascii(block: memoryview) -> bool:
    """A NUL may be half of a character of UTF-16."""
    return bool(np.frombuffer(block, np.int8).min() > 0)


def _lines(text: bytes, export: Export) -> pa.StringArray:
    data = pa.py_buffer(text)
    rows = split_lines(data, survey(data)[0])
    return export.checked(rows.rest_of(np.arange(len(rows))))


def _decoded(blocks: Iterator[memoryview], encoding: str | None) -> Iterator[memoryview]:
    for block in blocks:
        # Plain ASCII reads the same in UTF-8 and Windows-1252: only what follows it can tell.
        if encoding is None and is_plain_ascii(block):
            yield block
            continue
        start = int(np.argmax(np.frombuffer(block, np.int8) <= 0)) // SAMPLE_BYTES * SAMPLE_BYTES
        sample = bytes(block[start : start + 2 * SAMPLE_BYTES])
        encoding = encoding or chardet.detect(sample, include_encodings=ENCODINGS)["encoding"]
        if encoding is None:
            raise UnicodeError("not text")
        yield from _recoded(chain([block], blocks), encoding)


def _raw_blocks(export: Export) -> Iterator[memoryview]:
    compression = "gzip" if export.path.suffix.lower() == ".gz" else None
    with pa.OSFile(str(export.path)) as file, pa.input_stream(file, compression) as stream:
        position = unpacked = 0
        while block := stream.read_buffer(BLOCK_BYTES):
            export.advance(file.tell() - position)
            position, unpacked = file.tell(), unpacked + block.size
            if unpacked > max(ANY_EXPANSION_BYTES, MAX_EXPANSION * position):
                raise DataRefusedError(
                    f"{export.name} unpacks to over {MAX_EXPANSION} times its size, which no real "
                    "export does. If it is the right file, unpack it yourself."
                )
            yield memoryview(block).cast("B")


def _recoded(blocks: Iterator[memoryview], encoding: str) -> Iterator[memoryview]:
    if codecs.lookup(encoding).name in ("utf-8", "utf-8-sig"):
        return blocks
    texts = codecs.iterdecode(map(bytes, blocks), encoding)
    return (memoryview(text.encode()) for text in texts)
