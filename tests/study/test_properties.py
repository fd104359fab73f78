"""The jobs agree with reference_study.py on random exports, however the work is divided."""

import random
from collections import Counter

import pyarrow.parquet as parquet
import pytest

import reference_study
from random_exports import LENIENT, random_exports
from support import as_text
from yearone import bundled
from yearone.config.settings import Settings
from yearone.engines.embedded.engine import EmbeddedEngine
from yearone.mapreduce.runner import run_job, stage_parquet
from yearone.sources.staging import stage_exports


@pytest.mark.parametrize("seed", range(12))
def test_a_release_agrees_with_the_plain_rules(office, seed):
    rng = random.Random(seed)
    office.admissions, office.grades = random_exports(rng)
    study = {"subjects_to_pass": rng.randint(1, 4), "min_years": rng.randint(1, 3)}
    if seed % 2:
        study["within_years"] = rng.randint(1, 3)
    office.settings(LENIENT, study="\n".join(f"{key} = {value}" for key, value in study.items()))

    office.write().publish()

    students, cells, fates = reference_study.study(office.admissions, office.grades, **study)
    assert sorted(office.internal("FROM student_degrees")) == students
    counts = "SELECT degree, band, students, failed, no_passes FROM failure_index"
    assert sorted(office.internal(counts)) == cells
    for source, by_line in fates.items():
        rejects = {line: fate for line, fate in by_line.items() if fate not in ("used", "ignored")}
        totals = Counter(by_line.values())
        where = f"WHERE source = '{source}'"
        assert dict(office.internal(f"SELECT line, reason FROM rejects {where}")) == rejects
        assert office.internal(f"FROM row_counts {where}") == [
            (source, len(by_line), totals["used"], totals["ignored"], len(rejects))
        ]


def run_both_jobs(folder, admissions, grades, split_bytes=1 << 20, partitions=1):
    """Every output of both jobs, as sorted rows."""
    folder.mkdir()
    (folder / "acces.txt").write_text(as_text(admissions), "utf-8")
    (folder / "qualificacio.txt").write_text(as_text(grades), "utf-8")
    settings = Settings.model_validate({"study": {"subjects_to_pass": 2, "within_years": 2}})
    params = settings.params() | {"first_year": 2009, "current_year": 2016}
    engine = EmbeddedEngine(folder / "lake")

    splits = stage_exports(folder, settings, engine.lake, split_bytes=split_bytes)
    assert len(splits["grades"]) >= len(as_text(grades)) // split_bytes // 2
    first = run_job(
        bundled.JOBS / "student_degrees", splits, params, engine, folder / "1", partitions
    )
    splits = {"student_degrees": stage_parquet(first.files(), engine.lake)}
    second = run_job(
        bundled.JOBS / "failure_index", splits, params, engine, folder / "2", partitions
    )

    def rows(files):
        return sorted(parquet.read_table(files).to_pylist(), key=repr)

    return {
        "students": rows(first.files()),
        "cells": rows(second.files()),
        "rejects": rows(first.files("rejects")),
    }


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "change",
    [
        {"split_bytes": 700},
        {"split_bytes": 9_000, "partitions": 3},
        {"partitions": 300},
    ],
    ids=str,
)
def test_splits_and_partitions_change_nothing(tmp_path, seed, change):
    exports = random_exports(random.Random(seed))
    whole = run_both_jobs(tmp_path / "whole", *exports)
    assert all(whole.values())
    assert run_both_jobs(tmp_path / "divided", *exports, **change) == whole


@pytest.mark.parametrize("seed", range(4))
def test_row_order_changes_nothing(tmp_path, seed):
    rng = random.Random(seed)
    exports = random_exports(rng)
    shuffled = [rng.sample(rows, len(rows)) for rows in exports]
    before = run_both_jobs(tmp_path / "before", *exports)
    after = run_both_jobs(tmp_path / "after", *shuffled, split_bytes=5_000, partitions=4)
    assert (after["students"], after["cells"]) == (before["students"], before["cells"])
    assert len(after["rejects"]) == len(before["rejects"])
