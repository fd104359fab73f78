"""What crosses from map tasks to reduce tasks: a block of Arrow bytes for each partition.

A block is a table of one row. For each column it has a list of values and, unless there is one for
each row or one for all, the rows' codes. So a value that many rows share is sent once a block, and
all the blocks of a task are made, or read, a whole column at a time.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa

from yearone import vectors
from yearone.compiling import compiled, inlined, read_only
from yearone.mapreduce.partitioning import Partitioning, by_hash, by_range
from yearone.numbering import encode, encode_in_parts
from yearone.spans import Spans
from yearone.vectors import Array, empty

_NO_CODES = np.zeros(0, np.uint8)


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
    columns = {name: vectors.column(rows, name) for name in rows.column_names}
    keys = [columns[name] for name in key]
    parts = by_hash(keys, partitions) if boundaries is None else by_range(keys[0], boundaries)
    sizes = np.diff(parts.starts)
    packed = {"rows": pa.array(sizes)}
    for name, column in columns.items():
        values, starts, codes = _divided(column, parts, name in key and boundaries is None)
        packed[f"values of {name}"] = pa.LargeListArray.from_arrays(starts, values)
        bounds = parts.starts * (codes.nbytes // len(rows))
        packed[f"codes of {name}"] = pa.LargeListArray.from_arrays(bounds, codes.view(np.uint8))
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


def _divided(column: pa.Array, parts: Partitioning, repeats: bool) -> tuple[pa.Array, Array, Array]:
    """The values of all the blocks, where those of each block start, and the rows' codes.

    A short dictionary goes whole into every block. Text that `repeats` gets one for each block.
    """
    count, is_text = len(parts.starts) - 1, column.type == pa.string()
    if isinstance(column, pa.DictionaryArray):
        values = column.dictionary
        if column.indices.null_count or values.null_count:
            return _divided(column.dictionary_decode(), parts, repeats)
        if len(values) * count <= len(column):
            codes = parts.moved(vectors.codes(column), np.min_scalar_type(len(values)))
            return pa.concat_arrays([values] * count), np.arange(count + 1) * len(values), codes
        return _divided(column.dictionary_decode(), parts, repeats=True)
    if column.null_count == len(column):
        return pa.nulls(count, column.type), np.arange(count + 1), _NO_CODES
    if is_text and repeats and not column.null_count:
        codes, values, starts = encode_in_parts(Spans.of(column), *parts)
        return values, starts, codes.astype(np.min_scalar_type(np.diff(starts).max()))
    if _are_numbers(column):
        return pa.array(parts.moved(np.asarray(column))), parts.starts, _NO_CODES
    return column.take(parts.order()), parts.starts, _NO_CODES


def _joined(blocks: pa.RecordBatch, field: pa.Field) -> pa.Array:
    lists, codes = (blocks[f"{part} of {field.name}"] for part in ("values", "codes"))
    values, written, sizes = (
        lists.flatten(),
        np.asarray(codes.flatten()),
        np.asarray(blocks["rows"]),
    )
    has_codes, size = len(written) > 0, int(sizes.sum())

    def by_row(entries: Array) -> Array:
        rows, bits = empty(size, entries.dtype), read_only(vectors.bits(entries))
        _decode(bits, _starts(lists), written, _starts(codes), sizes, vectors.bits(rows))
        return rows

    if not has_codes and len(values) == size:
        return values
    if _are_numbers(values):
        return pa.array(by_row(np.asarray(values)))
    if has_codes and field.type == pa.string():
        text = encode(values)
        if not values.null_count:
            return pa.DictionaryArray.from_arrays(
                by_row(vectors.codes(text)), text.dictionary, safe=False
            )
        values = text
    return values.take(by_row(np.arange(len(values), dtype=np.int32)))


def _starts(lists: pa.LargeListArray) -> Array:
    return np.append(0, lists.value_lengths()).cumsum()


def _no_rows(kind: pa.DataType) -> pa.Array:
    return pa.array([], pa.dictionary(pa.int32(), kind) if kind == pa.string() else kind)


def _are_numbers(values: pa.Array) -> bool:
    kind = values.type
    return not values.null_count and (pa.types.is_integer(kind) or pa.types.is_floating(kind))


@compiled
def _decode(
    entries: Array, starts: Array, codes: Array, code_starts: Array, sizes: Array, rows: Array
) -> None:
    """Fill in each row's entry. A block's codes are as wide as its dictionary needs."""
    done = 0
    for block, size in enumerate(sizes):
        own, to = entries[starts[block] : starts[block + 1]], rows[done : done + size]
        written = codes[code_starts[block] : code_starts[block + 1]]
        if len(written) == size:
            _look_up(own, written, to)
        elif len(written) == 2 * size:
            _look_up(own, written.view(np.uint16), to)
        elif len(written):
            _look_up(own, written.view(np.uint32), to)
        else:
            for row in range(size):
                to[row] = own[min(row, len(own) - 1)]
        done += size


@inlined
def _look_up(entries: Array, codes: Array, rows: Array) -> None:
    for row in range(len(codes)):
        rows[row] = entries[codes[row]]
