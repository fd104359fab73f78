"""The jobs agree with reference_study.py on random exports, however the work is divided."""

import random
from collections import Counter

import pyarrow.parquet as parquet
import pytest

import reference_study
from random_exports import LENIENT, random_enrolments, random_exports
from support import as_text, seeds
from yearone import bundled
from yearone.config.settings import Settings
from yearone.engines.embedded.engine import EmbeddedEngine
from yearone.mapreduce.runner import run_job
from yearone.sources.staging import stage_exports


@pytest.mark.parametrize("seed", seeds(16, quick=4))
def test_a_release_agrees_with_the_plain_rules(office, seed):
    rng = random.Random(seed)
    office.admissions, office.grades = random_exports(rng)
    kinds = [random_enrolments(rng, office.grades), [], random_enrolments(rng, office.grades, [""])]
    enrolments = kinds[[0, 0, 1, 2][seed % 4]]
    (office.exports / "assignatura.txt").write_text(as_text(enrolments))
    choices = {
        "within_years": rng.choice([1, 3, "all"]),
        "leave_out": rng.sample(["transfer", "part_time", "moved"], rng.randrange(3)),
        "subjects_to_pass" if seed % 4 else "credits_to_pass": rng.randint(
            1, 3 if seed % 4 else 20
        ),
        "to_pass": {"GADE": 1.5},
        "first_year": 2010,
        "current_year": rng.randint(2014, 2016),
    }
    study = {key: value for key, value in choices.items() if seed > 3 and rng.random() < 0.5}
    if study.get("within_years") == "all":
        study["min_years"] = rng.randint(1, 3)
    office.settings(LENIENT, study="", rule=study)

    office.write().publish()

    students, cells, fates = reference_study.study(
        office.admissions, office.grades, enrolments, **study
    )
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


def three_sources(rng):
    admissions, grades = random_exports(rng)
    return admissions, grades, random_enrolments(rng, grades)


def run_both_jobs(folder, admissions, grades, enrolments, split_bytes=1 << 20, partitions=1):
    """Every output of both jobs, as sorted rows."""
    folder.mkdir()
    (folder / "acces.txt").write_text(as_text(admissions), "utf-8")
    (folder / "qualificacio.txt").write_text(as_text(grades), "utf-8")
    (folder / "assignatura.txt").write_text(as_text(enrolments), "utf-8")
    params, engine = Settings().params(), EmbeddedEngine(folder / "lake")

    splits = stage_exports(folder, Settings(), engine.lake, split_bytes=split_bytes)
    assert len(splits["grades"]) >= len(as_text(grades)) // split_bytes // 2

    def run(job, inputs):
        return run_job(
            bundled.JOBS / job, inputs, params, engine, folder / job, partitions=partitions
        )

    first = run("student_degrees", splits)
    second = run("failure_index", {"student_degrees": first})

    def rows(files):
        return sorted(parquet.read_table(files).to_pylist(), key=repr)

    return {
        "students": rows(first.files()),
        "cells": rows(second.files()),
        "rejects": rows(first.files("rejects")),
    }


@pytest.mark.parametrize("seed", seeds(4, quick=1))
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
    exports = three_sources(random.Random(seed))
    whole = run_both_jobs(tmp_path / "whole", *exports)
    assert all(whole.values())
    assert run_both_jobs(tmp_path / "divided", *exports, **change) == whole


@pytest.mark.parametrize("seed", seeds(4, quick=1))
def test_row_order_changes_nothing(tmp_path, seed):
    rng = random.Random(seed)
    exports = three_sources(rng)
    shuffled = [rng.sample(rows, len(rows)) for rows in exports]
    before = run_both_jobs(tmp_path / "before", *exports)
    after = run_both_jobs(tmp_path / "after", *shuffled, split_bytes=5_000, partitions=4)
    assert (after["students"], after["cells"]) == (before["students"], before["cells"])
    assert len(after["rejects"]) == len(before["rejects"])
