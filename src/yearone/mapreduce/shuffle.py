"""What crosses from map tasks to reduce tasks: a block of Arrow bytes for each partition.

A block is a table of one row. For each column it has a list of values: one for each row, one for
all, or a dictionary. Each row's codes in those dictionaries are packed into a few bytes. So a value
that many rows share is sent once a block, and all the blocks of a task are made, or read, a whole
column at a time. That matters: there are splits times partitions of them, so whatever Python does
for each grows with the square of the input.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from yearone.kernels.bit_packing import MOST_BITS, pack, unpack
from yearone.kernels.dictionary_encoding import encode, encode_in_parts
from yearone.kernels.partitioning import Partitioning, by_hash, by_range
from yearone.support import arrays
from yearone.support.arrays import Array


class _Divided(NamedTuple):
    values: pa.Array
    """The values of every block, end to end."""
    starts: Array
    """Where each block's values start."""
    codes: Array | None = None
    bits: int = 0
    """How many bits a code takes."""


def to_blocks(
    rows: pa.Table,
    input: str,
    key: Sequence[str],
    partitions: int,
    boundaries: pa.ChunkedArray | None = None,
) -> Iterator[tuple[int, pa.Buffer]]:
    """Divide rows by their key's hash or, given `boundaries`, its range. A block stands alone."""
    if not len(rows):
        return
    columns = {name: arrays.column(rows, name) for name in rows.column_names}
    keys = [columns[name] for name in key]
    parts = by_hash(keys, partitions) if boundaries is None else by_range(keys[0], boundaries)
    sizes, codes, bits = np.diff(parts.starts), [], list[int]()
    packed = {"rows": pa.array(sizes)}
    for name, column in columns.items():
        divided = _divided(column, parts, name in key and boundaries is None)
        if sum(bits) + divided.bits > MOST_BITS:
            divided = _divided(arrays.plain(column), parts, repeats=False)
        packed[f"values of {name}"] = pa.LargeListArray.from_arrays(divided.starts, divided.values)
        packed[f"shift of {name}"] = np.full(len(sizes), sum(bits), np.uint8)
        packed[f"bits of {name}"] = np.full(len(sizes), divided.bits, np.uint8)
        if divided.codes is not None:
            codes.append(divided.codes)
            bits.append(divided.bits)
    packed["codes"] = pack(codes, bits, parts)
    blocks = pa.record_batch(packed, metadata={"input": input})
    for partition in np.flatnonzero(sizes).tolist():
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, blocks.schema) as writer:
            writer.write_batch(blocks.slice(partition, 1))
        yield partition, sink.getvalue()


def from_blocks(
    blocks: Iterable[pa.Buffer], schemas: Mapping[str, pa.Schema]
) -> dict[str, pa.Table]:
    """One table an input. Where text has a dictionary, equal values have equal codes."""
    batches = defaultdict(list)
    for block in blocks:
        batch = pa.ipc.open_stream(block).read_next_batch()
        batches[batch.schema.metadata[b"input"].decode()].append(batch)
    tables = {}
    for input, schema in schemas.items():
        joined = pa.concat_batches(batches.pop(input)) if input in batches else None
        columns = (_joined(joined, each) if joined else _no_rows(each.type) for each in schema)
        tables[input] = pa.table(list(columns), schema.names)
    return tables


def _divided(column: pa.Array, parts: Partitioning, repeats: bool) -> _Divided:
    """One column, divided among the blocks.

    A short dictionary goes whole into every block. Text that `repeats` gets a new one in each.
    """
    count = len(parts.starts) - 1
    if isinstance(column, pa.DictionaryArray):
        values = column.dictionary
        if column.indices.null_count or values.null_count:
            return _divided(arrays.plain(column), parts, repeats)
        if len(values) * count > len(column):
            return _divided(arrays.plain(column), parts, repeats=True)
        starts = np.arange(count + 1) * len(values)
        return _coded(pa.concat_arrays([values] * count), starts, arrays.codes(column))
    if column.null_count == len(column):
        return _Divided(pa.nulls(count, column.type), np.arange(count + 1))
    if column.type == pa.string() and repeats and not column.null_count:
        codes, values, starts = encode_in_parts(column, *parts)
        return _coded(values, starts, parts.moved_back(codes))
    if _are_numbers(column):
        return _Divided(pa.array(parts.moved(np.asarray(column))), parts.starts)
    return _Divided(column.take(parts.order()), parts.starts)


def _coded(values: pa.Array, starts: Array, codes: Array) -> _Divided:
    highest_code = int((starts[1:] - starts[:-1]).max()) - 1
    return _Divided(values, starts, codes, max(highest_code.bit_length(), 1))


def _joined(blocks: pa.RecordBatch, field: pa.Field) -> pa.Array:
    lists, shifts, bits = (
        blocks[f"{part} of {field.name}"] for part in ("values", "shift", "bits")
    )
    values, sizes, has_codes = lists.flatten(), np.asarray(blocks["rows"]), np.any(bits)

    def by_row(entries: Array) -> Array:
        return unpack(blocks["codes"], sizes, shifts, bits, entries, lists.value_lengths())

    if not has_codes and len(values) == sizes.sum():
        return values
    if _are_numbers(values):
        return pa.array(by_row(np.asarray(values)))
    if has_codes and field.type == pa.string():
        text = encode(values)
        if not values.null_count:
            return pa.DictionaryArray.from_arrays(
                by_row(arrays.codes(text)), text.dictionary, safe=False
            )
        values = text
    return values.take(by_row(np.arange(len(values), dtype=np.int32)))


def _no_rows(kind: pa.DataType) -> pa.Array:
    return pa.array([], pa.dictionary(pa.int32(), kind) if kind == pa.string() else kind)


def _are_numbers(values: pa.Array) -> bool:
    kind = values.type
    return not values.null_count and (pa.types.is_integer(kind) or pa.types.is_floating(kind))
