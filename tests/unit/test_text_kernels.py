"""The compiled loops on text agree with Python's and Arrow's own."""

import csv
import io
import random

import numpy as np
import pyarrow as pa
import pytest

from yearone.kernels.delimited import split_rows, survey
from yearone.kernels.dictionary_encoding import encode
from yearone.kernels.partitioning import by_range
from yearone.kernels.string_views import StringViews, fingerprints, take_text


@pytest.mark.parametrize("seed", range(10))
def test_any_jumble_of_quotes_and_line_breaks_is_read_as_pythons_csv_reads_it(seed):
    rng = random.Random(seed)
    for _ in range(300):
        text = "".join(rng.choices('ab,,""\n\ré ', k=rng.randrange(40))) + rng.choice("\r\n")
        text = "x," * rng.choice([0, 0, 25, 2_030]) + text  # Over the end of a stride.
        text = text.replace('"', rng.choice('""c'))
        data = pa.py_buffer(text.encode())
        rows = split_rows(data, survey(data)[0], ",", True)

        # The added row stands alone unless a quote was left open, which loses the last row too.
        reader = csv.reader(io.StringIO(text + "END", newline=""))
        *expected, (last, _) = [([*row, "", "", ""], reader.line_num) for row in reader]
        assert (rows.unclosed == 0) == (last[0] == "END")
        assert rows.lines.tolist() == [0, *(line for _, line in expected)]
        for position, encoded in enumerate(rows.encoded([0, 1, 2])):
            assert rows.text(position).to_pylist() == [row[position] for row, _ in expected]
            assert encoded.equals(rows.text(position).dictionary_encode())


@pytest.mark.parametrize("seed", range(6))
def test_encoding_tells_apart_values_of_any_length(seed):
    rng = random.Random(seed)
    distinct = [
        "".join(rng.choices("ab\0é", k=rng.randrange([3, 9, 40][seed % 3]))) for _ in range(30_000)
    ]
    text = pa.array(rng.choices(distinct, k=rng.choice([2, 50_000])))[1:]
    assert encode(text).equals(text.dictionary_encode())


@pytest.mark.parametrize("distinct", [32_767, 32_768, 32_769])
def test_a_field_is_read_alike_however_many_values_it_has(distinct):
    values = [str(number % distinct) for number in range(distinct + 2_000)]
    data = pa.py_buffer("".join(f"x,{value}\r\n" for value in values[::-1]).encode())
    (column,) = split_rows(data, len(values), ",", True).encoded([1])
    assert column.equals(pa.array(values[::-1]).dictionary_encode())


def test_encoding_is_exact_when_hashes_collide(monkeypatch):
    usual = StringViews.keys
    without_hashes = np.array([0, 1], np.uint64)
    monkeypatch.setattr(StringViews, "keys", lambda *given: usual(*given) * without_hashes)
    long = "0123456789" * 2
    for values in ([long, "x" + long[1:], long[:-1] + "x", long], [long, long + "0"], [long, ""]):
        assert encode(pa.array(values)).to_pylist() == values
    monkeypatch.undo()  # A shorter value is its own key, and has no hash.
    for values in (["0123456789", "0123456780"], ["0123456789", "01234567890"]):
        assert encode(pa.array(values)).to_pylist() == values


def test_a_fingerprint_depends_on_the_value_alone():
    values = ["", "a", "a\0", "é" * 8, "x" * 40, "x" * 41]
    alone = [fingerprints(pa.array([value]))[0] for value in values]
    assert len(set(alone)) == len(values)
    assert fingerprints(take_text(pa.array(values), np.array([5, 0, 3]))).tolist() == [
        alone[at] for at in (5, 0, 3)
    ]


@pytest.mark.parametrize(
    "values", [["b", None, "a", "é", "c"], [2.0, None, -1.5, float("nan"), 2.5]]
)
def test_ranges_are_in_order_with_nulls_last(values):
    parts = by_range(pa.array(values), pa.chunked_array([[values[2], values[0]]]))
    assert (parts.order().tolist(), parts.starts.tolist()) == ([2, 0, 1, 3, 4], [0, 1, 2, 5])
