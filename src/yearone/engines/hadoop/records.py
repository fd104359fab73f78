"""Binary key-value records, as Hadoop Streaming pipes them and as SequenceFiles store them.

A worker reports even missing libraries in this form, so it uses only the standard library.
"""

import struct
from collections.abc import Iterable, Iterator
from typing import IO

from yearone.engines.remote import Record

_LENGTH = struct.Struct(">i")
_CLASS = b"org.apache.hadoop.io.BytesWritable"
_HEADER = b"SEQ\x06" + 2 * (bytes([len(_CLASS)]) + _CLASS) + bytes(6)  # No compression or metadata.
_SYNC_BYTES, _SYNC_FOLLOWS = 16, -1


def read_pipe(stream: IO[bytes]) -> Iterator[tuple[bytes, bytes]]:
    while head := stream.read(_LENGTH.size):
        yield _exactly(stream, *_LENGTH.unpack(head)), _sized(stream)


def write_pipe(stream: IO[bytes], records: Iterable[Record]) -> None:
    for key, value in records:
        stream.write(_LENGTH.pack(len(key)) + key + _LENGTH.pack(len(value)))
        stream.write(value)


def to_sequence_file(records: Iterable[Record], sync: bytes) -> Iterator[bytes]:
    """No sync marks follow the header, so Hadoop gives the whole file to a single task."""
    yield _HEADER + sync
    for key, value in records:
        lengths = struct.pack(">iii", len(key) + len(value) + 8, len(key) + 4, len(key))
        yield b"".join([lengths, key, _LENGTH.pack(len(value)), value])


def read_sequence_file(stream: IO[bytes]) -> Iterator[tuple[bytes, bytes]]:
    if not _exactly(stream, len(_HEADER) + _SYNC_BYTES).startswith(_HEADER):
        raise OSError("not an uncompressed SequenceFile of bytes")
    while head := stream.read(_LENGTH.size):
        if _LENGTH.unpack(head) == (_SYNC_FOLLOWS,):
            _exactly(stream, _SYNC_BYTES)
        else:
            _exactly(stream, _LENGTH.size)
            yield _sized(stream), _sized(stream)


def _sized(stream: IO[bytes]) -> bytes:
    return _exactly(stream, *_LENGTH.unpack(_exactly(stream, _LENGTH.size)))


def _exactly(stream: IO[bytes], size: int) -> bytes:
    data = stream.read(size)
    if len(data) != size:
        raise OSError("a record is cut short")
    return data
