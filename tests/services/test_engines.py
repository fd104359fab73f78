"""The conformance suite: whatever the engine, a job gives the same rows.

Every job runs on the embedded engine and on Spark, and some on Hadoop. `make matrix` runs them all.
"""

import os
import random
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as parquet
import pytest

from catalogue import CASES, IN_ORDER
from support import JOBS
from yearone import jobs
from yearone.support.errors import YearoneError

MARKS = {
    "embedded": [],
    "spark": [pytest.mark.spark],
    "hadoop local mode": [pytest.mark.hadoop],
    "hadoop": [pytest.mark.hadoop],
}
ENGINES = [pytest.param(engine, marks=marks) for engine, marks in MARKS.items()]
SAMPLE = {"hadoop": ["grep"], "hadoop local mode": ["sort"]}
MATRIX = [
    pytest.param(engine, job, marks=marks)
    for engine, marks in MARKS.items()
    for job in CASES
    if os.environ.get("FULL_MATRIX") or job in SAMPLE.get(engine, CASES)
]


@pytest.fixture
def collect(engine, request, tmp_path_factory, monkeypatch):
    if engine == "hadoop":
        request.getfixturevalue("on_cluster")
    elif engine != "embedded":
        request.getfixturevalue("hadoop")
        monkeypatch.setenv("YEARONE_HADOOP_LOCAL", str(engine == "hadoop local mode"))
    home = tmp_path_factory.getbasetemp() / "engines"

    def collect(job, inputs, **params):
        found = jobs.collect(job, inputs, params=params, engine=engine.split()[0], home=home)
        return [tuple(row.values()) for row in found.to_pylist()]

    return collect


@pytest.mark.parametrize(("engine", "job"), MATRIX)
def test_a_catalogue_job_gives_the_plain_answer(collect, job, tmp_path):
    params, expected = CASES[job](tmp_path, random.Random(1))
    found = collect(job, {"": tmp_path}, **params)
    assert len(expected) > 4
    assert (
        found == expected
        if job in IN_ORDER
        else sorted(found, key=repr) == sorted(expected, key=repr)
    )


def word_files(folder, **sides):
    inputs = {}
    for side, splits in sides.items():
        paths = inputs[f"{side}_words"] = [
            folder / f"{side}-{n}.parquet" for n in range(len(splits))
        ]
        for path, words in zip(paths, splits, strict=True):
            parquet.write_table(pa.table({"word": pa.array(words, pa.string())}), path)
    return inputs


@pytest.mark.parametrize("engine", ENGINES)
def test_null_keys_any_text_a_hot_key_repeated_splits_and_a_broadcast(collect, tmp_path):
    rng = random.Random(1)
    awkward = [None, "", " ", "a\tb", "a\nb", "a\0", "a", "é", "e\u0301", "名前", "🎓", "x" * 5_000]
    words = awkward + [str(number) for number in range(500)]
    repeated = rng.choices(words, k=2_000)
    left = [repeated, [], repeated, ["hot"] * 1_500_000 + awkward]
    right = [rng.choices(words, k=3_000), ["hot", None], repeated]

    found = collect(
        JOBS / "tally", word_files(tmp_path, left=left, right=right, stop=[["7"], ["8"]])
    )

    on_left, on_right = (Counter(w for split in side for w in split) for side in (left, right))
    assert Counter(found) == Counter(
        (word, on_left[word], on_right[word])
        for word in on_left | on_right
        if word not in ("7", "8")
    )


@pytest.mark.parametrize("engine", ENGINES)
def test_empty_input(collect, tmp_path):
    assert collect(JOBS / "tally", word_files(tmp_path, left=[[]], right=[[]], stop=[[]])) == []


@pytest.mark.parametrize("engine", ENGINES[:3])
def test_input_of_which_the_map_step_keeps_nothing(collect, tmp_path):
    (tmp_path / "blank.txt").write_text("\n...\n")
    assert collect("word_count", {"text": tmp_path / "blank.txt"}) == []


@pytest.mark.parametrize("engine", ENGINES)
def test_a_failure_names_the_step_and_its_python_error(collect, tmp_path):
    inputs = word_files(tmp_path, left=[["explode"]], right=[[]], stop=[[]])
    with pytest.raises(YearoneError, match=r"tally/left\.py, line \d+, raised ZeroDivisionError"):
        collect(JOBS / "tally", inputs)
