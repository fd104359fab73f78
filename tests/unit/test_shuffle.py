"""Whatever a map step gives reaches the reduce step unchanged, with each key's rows together."""

import random
from collections import defaultdict
from datetime import date

import pyarrow as pa
import pytest

from yearone.mapreduce.shuffle import from_blocks, to_blocks

KINDS = {
    "key": (pa.string(), lambda n: "é" * (n % 12) + str(n)),
    "text": (pa.string(), lambda n: "\0" * (n % 3) + str(n // 3)),
    "small": (pa.int16(), lambda n: n % 30_000 - 9),
    "real": (pa.float64(), lambda n: n / 8),
    "flag": (pa.bool_(), lambda n: n % 2 > 0),
    "day": (pa.date32(), lambda n: date.fromordinal(700_000 + n)),
    "list": (pa.list_(pa.string()), lambda n: [str(n)] * (n % 3)),
}
SCHEMA = pa.schema({name: kind for name, (kind, _) in KINDS.items()})


def some_column(rng, size, kind, value):
    """Plain or encoded in either way, with few values or many, and with no nulls, some or all."""
    distinct, nulls = rng.choice([1, 5, 300, 10**6]), rng.choice([0, 0, 0, 0.1, 1])
    values = [None if rng.random() < nulls else value(rng.randrange(distinct)) for _ in range(size)]
    column, encoding = pa.array(values, kind), rng.choice([None, "mask", "encode"])
    if encoding and not pa.types.is_list(kind):
        column = column.dictionary_encode(null_encoding=encoding)
    return column[1:]


def crossed(splits, key, partitions):
    blocks = defaultdict(list)
    for rows in splits:
        for partition, block in to_blocks(rows, "rows", key, partitions):
            blocks[partition].append(block)
    schemas = {"rows": pa.schema(SCHEMA.field(name) for name in splits[0].column_names)}
    return [from_blocks(each, schemas)["rows"] for each in blocks.values()]


@pytest.mark.parametrize("seed", range(30))
def test_columns_of_any_kind_cross_unchanged(seed):
    rng = random.Random(seed)
    splits = [
        pa.table({name: some_column(rng, size, *kind) for name, kind in KINDS.items()})
        for size in rng.choices([1, 2, 40, 2_000], k=4)
    ]
    key = rng.choice([["key"], ["key"], ["small"], ["key", "day"]])
    tables = crossed(splits, key, rng.choice([1, 2, 7]))

    def rows(tables):
        return sorted(repr(row) for table in tables for row in table.to_pylist())

    assert rows(tables) == rows(splits)
    keys = [{repr(row) for row in table.select(key).to_pylist()} for table in tables]
    assert sum(map(len, keys)) == len(set().union(*keys))
    for column in (column.chunk(0) for table in tables for column in table.columns):
        if isinstance(column, pa.DictionaryArray):
            assert column.type.value_type == pa.string()
            assert len(column.dictionary.unique()) == len(column.dictionary)


@pytest.mark.parametrize("distinct", [255, 256, 257, 65_535, 65_536, 65_537, 150_000])
def test_blocks_with_codes_of_different_widths_meet(distinct):
    keys = pa.arange(0, distinct).cast(pa.string())
    splits = [pa.table({"key": keys[:3]}), pa.table({"key": pa.concat_arrays([keys, keys])})]
    (table,) = crossed(splits, ["key"], 1)
    assert table.cast(splits[0].schema) == pa.concat_tables(splits)


@pytest.mark.parametrize("count", [5, 6, 7, 12])
def test_more_dictionaries_than_fit_in_a_word_cross_unchanged(count):
    rng = random.Random(count)
    columns = {"key": pa.array(["k"] * 3_000)}
    for number in range(count):
        columns[f"c{number}"] = pa.array(rng.choices(range(900), k=3_000)).dictionary_encode()
    rows = pa.table(columns)
    schema = pa.schema({name: pa.int64() for name in columns} | {"key": pa.string()})
    blocks = [block for _, block in to_blocks(rows, "rows", ["key"], 2)]
    assert from_blocks(blocks, {"rows": schema})["rows"].to_pylist() == rows.to_pylist()
