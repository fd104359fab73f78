"""`releases`, `diff`, `rollback`, `pin` and `recompute`."""

import re
import shutil

import duckdb
import pytest

from yearone import home, pipeline
from yearone.home import Home
from yearone.pipeline import opening

STUDENTS = "SELECT students FROM failure_index"


def publish_more(office, students=1, **how):
    office.enrol(students, **how)
    office.write().publish()
    return office.releases()[0].name


def words(result):
    assert result.exit_code == 0, result.output
    return [" ".join(line.split()) for line in result.stdout.splitlines()]


def listed(office):
    """Each release with its notes, but without its rule."""
    return [re.sub(r" \d+ subjects .*", "", line) for line in words(office.call("releases"))[2:]]


def test_diff_shows_the_cells_inputs_and_settings_that_changed(office):
    office.enrol(4, degree="SAME")
    first = publish_more(office, 5, failed=1)
    office.enrol(5, failed=3)
    office.enrol(2, degree="NEW")
    office.settings(study="current_year = 2015")
    (office.write().exports / "qualificacio.txt").rename(office.exports / "grades.txt")
    office.publish()

    lines = words(office.call("diff", first))

    assert "GADE AP 1 of 5 (20.0%) 4 of 10 (40.0%) 20.0" in lines
    assert "NEW AP absent 0 of 2 (0.0%)" in lines
    assert not any("SAME" in line for line in lines[: lines.index("")])
    assert "NEW 2010 absent present" in lines
    assert words(office.call("diff", first, "--table", "failure_by_cohort"))[2:5] == [
        "GADE 2010 students 5, failed 1, failure_index 0.2, years_observed 6 "
        "students 10, failed 4, failure_index 0.4, years_observed 5",
        "SAME 2010 years_observed 6 years_observed 5",
        "NEW 2010 absent present",
    ]
    inputs = {
        "admissions acces.txt changed",
        "grades grades.txt added",
        "grades qualificacio.txt removed",
    }
    assert inputs <= set(lines)
    assert [line for line in lines if line.startswith("study.")] == ["study.current_year 2016 2015"]
    assert list(filter(None, words(office.call("diff", first, first)))) == [
        f"No {noun} differs." for noun in ("cell", "input", "setting")
    ]


@pytest.mark.slow
def test_a_rollback_holds_until_the_exports_change(office):
    good, bad = publish_more(office, 5), publish_more(office)

    assert office.says("rollback", good) == f"The current release is {good}.\n"

    assert listed(office) == [f"{bad} rolled back", f"{good} current"]
    assert "was rolled back" in office.publish().stderr
    assert office.internal(STUDENTS) == [(5,)]
    publish_more(office)
    assert office.internal(STUDENTS) == [(7,)]
    assert "There is no release" in office.says("rollback", "nothing", status=2)


@pytest.mark.slow
def test_new_code_makes_the_release_again_but_not_one_that_was_rolled_back(office, monkeypatch):
    first = publish_more(office, 5)
    monkeypatch.setattr(opening, "code_digest", lambda: "upgraded")
    good = publish_more(office, 0)
    assert good != first

    publish_more(office)
    office.says("rollback", good)
    monkeypatch.setattr(opening, "code_digest", lambda: "upgraded again")
    assert "was rolled back" in office.publish().stderr


@pytest.mark.slow
def test_pruning_spares_the_pinned_release_and_it_can_be_recomputed(office, monkeypatch):
    monkeypatch.setattr(home, "RELEASES_KEPT", 2)
    pinned = publish_more(office, 5, failed=2)
    assert office.says("pin", "current") == f"{pinned} is pinned.\n"
    *_, second, newest = (publish_more(office) for _ in range(3))
    shutil.rmtree(office.exports)

    assert [line.split()[0] for line in words(office.call("releases"))[2:]] == [
        newest,
        second,
        pinned,
    ]
    before = office.releases()
    for release in (pinned, newest):
        assert words(office.call("recompute", release)) == [f"{release} comes out the same."]
    assert office.releases() == before

    office.call("pin", "--undo", pinned)
    office.call("rollback", second)
    monkeypatch.setattr(home, "RELEASES_KEPT", 1)
    office.exports.mkdir()
    office.settings()
    assert "Nothing changed" in office.write().publish().stderr
    assert {path.name for path in office.home.glob("releases/*")} == {newest, second}


@pytest.mark.slow
def test_recompute_notices_a_release_that_was_altered_or_has_lost_its_inputs(office):
    oldest, _, _ = (publish_more(office, 5, failed=2) for _ in range(3))
    database = office.home / "current" / "internal.duckdb"
    database.chmod(0o600)
    with duckdb.connect(database) as db:
        db.execute("UPDATE failure_index SET failed = 0")

    altered, pruned = office.call("recompute"), office.call("recompute", oldest)

    assert (altered.exit_code, pruned.exit_code) == (1, 1)
    assert "differently in: failure_index of internal.duckdb." in altered.stderr
    assert "missing or damaged" in pruned.stderr


@pytest.mark.slow
def test_what_ifs_neither_become_current_nor_push_releases_out(office, monkeypatch):
    monkeypatch.setattr(home, "RELEASES_KEPT", 1)
    current = publish_more(office, 5, failed=2)

    def run(subjects, **how):
        request = pipeline.Request(office.exports, thresholds={"subjects_to_pass": subjects}, **how)
        return pipeline.run(request, Home(office.home))

    assert run(10) is None
    *_, what_if = run(8), run(9)
    assert listed(office) == [f"{what_if.name} what-if", f"{current} current"]
    assert "study.subjects_to_pass 10 9" in words(office.call("diff", current, what_if.name))
    assert "is a what-if" in office.says("rollback", what_if.name, status=2)

    run(9, make_current=True)
    assert office.internal("SELECT failed FROM failure_index") == [(0,)]
