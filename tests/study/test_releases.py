"""What is published, and what becomes of it."""

import subprocess
import sys

import duckdb
import pytest

from support import Office
from yearone import home, pipeline
from yearone.home import Home
from yearone.support.errors import DataRefusedError, YearoneError


@pytest.mark.parametrize("options", [[], ["--internal"]])
def test_every_table_and_column_has_a_comment(demo, options):
    comments = demo.public(
        """SELECT table_name, NULL AS column_name, comment FROM duckdb_tables()
        UNION ALL SELECT table_name, column_name, comment
        FROM duckdb_columns() WHERE NOT internal
        UNION ALL SELECT view_name, NULL, comment FROM duckdb_views() WHERE NOT internal""",
        *options,
    )
    assert len(comments) > 30
    assert [row for row in comments if not row[2]] == []
    assert demo.public("SELECT format_version FROM release", *options) == [(2,)]


def test_the_students_text_columns_are_plain_text(demo):
    kinds = "SELECT DISTINCT typeof(COLUMNS('^(student|degree|band|status)$')) FROM student_degrees"
    assert demo.internal(kinds) == [("VARCHAR",) * 4]


def test_the_databases_are_in_a_format_that_older_clients_open(demo):
    query = "SELECT tags['storage_version'] FROM duckdb_databases() WHERE path IS NOT NULL"
    assert demo.public(query) == demo.internal(query) == [("v1.2.0+",)]


def test_a_release_records_its_inputs_and_settings(office):
    office.enrol(5)
    office.write().publish()
    inputs = office.internal("SELECT file, digest FROM inputs")
    assert [file for file, _ in inputs] == ["acces.txt", "qualificacio.txt"]
    for file, digest in inputs:
        assert (office.home / "lake" / digest).read_bytes() == (office.exports / file).read_bytes()
    assert office.internal("SELECT settings.study.current_year::INT FROM release") == [(2016,)]


@pytest.mark.slow
def test_nothing_is_published_until_inputs_or_settings_change(office):
    office.enrol(5)
    office.write().publish()
    first = office.releases()

    office.exports = office.write().exports.rename(office.folder / "moved")
    assert "Nothing changed" in office.publish().stderr
    assert office.releases() == first

    office.settings(study="current_year = 2015")
    office.publish()
    assert office.releases()[0] != first[0]
    assert office.public("SELECT current_year FROM release", "--release", first[0].name) == [
        (2016,)
    ]


@pytest.mark.slow
def test_an_open_reader_neither_blocks_a_run_nor_sees_it(office):
    office.enrol(5)
    office.write().publish()
    office.enrol(2)
    office.write()
    with duckdb.connect(office.home / "current/internal.duckdb", read_only=True) as reader:
        command = [sys.executable, "-m", "yearone", "run", office.exports, "--home", office.home]
        done = subprocess.run(command, check=True, capture_output=True, text=True, timeout=120)
        assert "Warning" not in done.stderr
        assert reader.sql("SELECT students FROM failure_index").fetchall() == [(5,)]
    assert office.internal("SELECT students FROM failure_index") == [(7,)]


@pytest.mark.slow
def test_old_releases_and_their_staged_inputs_are_pruned(office, monkeypatch):
    monkeypatch.setattr(home, "RELEASES_KEPT", 3)
    digests = []
    for _ in range(4):
        office.enrol(1)
        office.write().publish()
        digests.append({digest for (digest,) in office.internal("SELECT digest FROM inputs")})

    assert len(list(office.home.glob("releases/*"))) == 3
    assert {path.name for path in office.home.glob("lake/*")} == digests[-1] | digests[-2]
    assert list(office.home.glob("work/*")) == []


STEPS = [pipeline.job_1, pipeline.job_2, pipeline.check, pipeline.build, pipeline.publish]


def test_steps_can_be_repeated_and_use_the_exports_as_they_were_staged(office):
    office.enrol(5, failed=2)
    run_id = pipeline.stage(pipeline.Request(office.write().exports), Home(office.home))
    grades = office.exports / "qualificacio.txt"
    grades.write_text(grades.read_text().replace("SU", "AP"))

    for step in STEPS:
        step(Home(office.home), run_id)
        step(Home(office.home), run_id)

    assert office.internal("SELECT students, failed FROM failure_index") == [(5, 2)]


def test_a_damaged_split_stops_the_run_and_the_next_one_mends_it(office):
    office.enrol(5, failed=2)
    run_id = pipeline.stage(pipeline.Request(office.write().exports), Home(office.home))
    for path in [office.exports / "qualificacio.txt", *office.home.glob("lake/*")]:
        path.write_text(path.read_text().replace("SU", "AP"))

    with pytest.raises(YearoneError, match=r"qualificacio\.txt is missing or damaged"):
        pipeline.job_1(Home(office.home), run_id)

    office.write().publish()
    assert office.internal("SELECT failed FROM failure_index") == [(2,)]


def test_a_split_damaged_between_steps_is_staged_again(office):
    office.enrol(5, failed=2)
    run_id = pipeline.stage(pipeline.Request(office.write().exports), Home(office.home))
    for path in office.home.glob("lake/*"):
        path.write_text(path.read_text().replace("SU", "AP"))

    for step in STEPS:
        step(Home(office.home), run_id)

    assert "comes out the same" in office.says("recompute")


def test_skipping_or_overruling_the_check_step_publishes_nothing(office):
    office.enrol(5, failed=5)
    place = Home(office.home)
    run_id = pipeline.stage(pipeline.Request(office.write().exports), place)
    pipeline.job_1(place, run_id)
    pipeline.job_2(place, run_id)
    with pytest.raises(YearoneError, match="has not been checked"):
        pipeline.build(place, run_id)
    for step in STEPS[2:]:
        with pytest.raises(DataRefusedError):
            step(place, run_id)
    assert place.current_release() is None


def test_a_run_that_was_overtaken_cannot_publish(office):
    office.enrol(5)
    run_id = pipeline.stage(pipeline.Request(office.write().exports), Home(office.home))
    office.enrol(1)
    office.write().publish()
    with pytest.raises(YearoneError, match="a later run has taken its place"):
        pipeline.job_1(Home(office.home), run_id)


@pytest.mark.slow
def test_real_data_may_follow_synthetic_data_but_not_the_reverse(office):
    office.enrol(50)
    office.settings("[publish]\nsynthetic = true")
    office.write().publish()
    del office.grades[100:]
    office.settings()
    office.write().publish()

    office.settings("[publish]\nsynthetic = true")
    assert "holds a real release" in office.refusal(status=2)


@pytest.mark.slow
def test_folders_may_have_any_name(tmp_path):
    folder = tmp_path / "it's [2016] a=b * é"
    folder.mkdir()
    office = Office(folder)
    office.enrol(5)
    office.write().publish()
    office.enrol(1)
    office.write().publish()
    assert office.internal("SELECT students FROM failure_index") == [(6,)]
