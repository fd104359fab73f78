"""Nothing that is handed out, or logged, gives a student away."""

import re
import stat
import zipfile

import pytest

from support import Office, grade


def everything_public(office):
    tables = [office.public(f"FROM {name}") for (name,) in office.public("SHOW TABLES")]
    stored = (office.home / "current" / "public.duckdb").read_bytes().decode("latin-1")
    return repr(tables) + stored + office.report()


def test_small_cells_and_cells_that_all_failed_are_suppressed_and_in_no_total(office):
    office.enrol(150, failed=41, admitted_with="6")
    office.enrol(9, failed=3, admitted_with="8")
    office.enrol(12, failed=12, admitted_with="9,5")
    office.enrol(140, failed=20, degree="GFIS", admitted_with="6")
    office.enrol(10, failed=9, degree="GFIS", admitted_with="8")
    office.enrol(13, degree="GFIS", year="2016-17")
    office.write().publish()

    hidden = office.public("FROM failure_index WHERE suppressed")
    assert hidden == [("GADE", band, None, None, None, None, None, True) for band in ("NT", "EX")]
    assert office.public("SELECT students, failed, in_progress FROM release") == [(300, 70, 15)]
    assert "of the 300 students" in " ".join(office.report().split())


def test_a_suppressed_cell_is_not_called_an_outlier_in_public(office):
    office.enrol(150, failed=10, admitted_with="6")
    office.enrol(30, failed=30, admitted_with="8")
    office.write().publish()

    assert office.internal("SELECT band FROM outliers WHERE kind = 'band_order'") == [("NT",)]
    public = office.public("SELECT outcome, concerns FROM checks WHERE name = 'band_order'")
    assert public == [("passed", None)]


@pytest.mark.parametrize("shift", ["a field is lost", "columns are swapped"])
def test_a_shifted_row_does_not_publish_an_id_as_a_degree(office, shift):
    victim, *_ = office.enrol(200, failed=20)
    for subject in range(20_000, 20_040):
        row = grade(victim, subject, mark="7.5")
        if shift == "a field is lost":
            del row[1]
        else:
            row[1:4] = row[2], row[3], row[1]
        office.grades.append(row)
    office.settings("[publish]\nmin_degree_students = 0\nmin_cell_students = 0")

    result = office.write().publish()

    found = "SELECT degree FROM rejects UNION SELECT degree FROM student_degrees"
    assert (victim,) in office.internal(found)
    assert "ID70" not in result.output + everything_public(office)


def test_a_refusal_does_not_name_an_id_that_stood_for_a_code(office):
    victim, *_ = office.enrol(300)
    office.grades += [grade(f"S{subject}", subject, code=victim) for subject in range(100)]
    message = office.write().refusal()
    assert "a code is unknown" in message
    assert "ID70" not in message


def test_only_the_public_files_can_be_read_by_others(office):
    office.enrol(20)
    office.write().publish()
    office.enrol(200, admitted_with=None)
    office.write().refusal()

    files = [path for path in office.home.rglob("*") if path.is_file()]
    shared = {path.name for path in files if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)}
    assert {"lake", "work", "releases"} <= {
        path.relative_to(office.home).parts[0] for path in files
    }
    (refusal,) = office.home.glob("refusals/*")
    assert shared == {"public.duckdb", "report.html", refusal.name}
    assert "ID70" not in refusal.read_text()


def test_a_public_query_cannot_reach_other_files(demo):
    internal = demo.home / "current" / "internal.duckdb"
    exported = demo.home / "demo-exports" / "acces-synthetic.txt"
    for query in (f"ATTACH '{internal}'", f"FROM read_text('{exported}')"):
        assert "Permission Error" in demo.says("sql", query, status=2)
    assert "need --internal" in demo.says("sql", "FROM student_degrees", status=2)


@pytest.mark.parametrize("pattern", ["../secret/*.txt", "{secret}/grades.txt", "link/*.txt"])
def test_settings_among_the_exports_cannot_name_files_elsewhere(office, pattern):
    office.enrol(5)
    secret = office.folder / "secret"
    secret.mkdir()
    (office.write().exports / "qualificacio.txt").rename(secret / "grades.txt")
    (office.exports / "link").symlink_to(secret)
    office.settings(f'[sources.grades]\nfiles = ["{pattern.format(secret=secret)}"]')

    assert "outside the exports folder" in office.refusal(status=2)
    office.publish("--config", office.exports / "yearone.toml")


@pytest.mark.slow
def test_no_public_file_and_no_log_has_any_students_id(demo, tmp_path):
    ids = {
        line.split("\t")[0]
        for line in (demo.home / "demo-exports/acces-synthetic.txt").read_text().splitlines()
    }
    assert len(ids) > 40_000
    for name in ("tables.xlsx", "table.csv", "chart.svg"):
        assert demo.says("export", tmp_path / name).startswith("Wrote")
    with zipfile.ZipFile(tmp_path / "tables.xlsx") as workbook:
        texts = [workbook.read(name).decode() for name in workbook.namelist()]
    texts += [(tmp_path / name).read_text() for name in ("table.csv", "chart.svg")]
    texts += [everything_public(demo), demo.printed.output]

    def ids_in(text):
        # The digits after a decimal point match one of 40,000 ids by chance.
        return ids.intersection(
            re.findall(r"(?=(\d{10}))", re.sub(r"\b0\.\d+|\.\d{11,}", "", text))
        )

    assert ids_in(repr(demo.internal("FROM student_degrees LIMIT 1")))
    assert ids_in("\n".join(texts)) == set()


@pytest.mark.slow
def test_no_sum_or_difference_of_public_numbers_gives_a_suppressed_cell(tmp_path):
    """Two universities differ only in a suppressed cell. Whatever is done with equal numbers gives
    equal results, so it cannot give both their cells."""

    def publish(name, students, failed):
        (tmp_path / name).mkdir()
        office = Office(tmp_path / name)
        for degree, fails in (("GADE", 40), ("GFIS", 60)):
            office.enrol(150, fails, degree)
            ids = office.enrol(25, 10, degree, admitted_with="8", year="2011-12")
            office.grades += [grade(student, 20, "SU", degree, "2012-13") for student in ids]
        office.enrol(students, failed, admitted_with="9,5", year="2011-12")
        office.write().publish()
        hidden = office.internal("SELECT students, failed FROM failure_index WHERE band = 'EX'")
        tables = {name: office.public(f"FROM {name}") for (name,) in office.public("SHOW TABLES")}
        tables["release"] = office.public("SELECT * EXCLUDE (id, created_at) FROM release")
        del tables["yearly_performance"]
        credits = office.public("SELECT enrolled, presented, passed FROM yearly_performance")
        return hidden, tables, credits

    one, other, larger = publish("a", 5, 1), publish("b", 5, 0), publish("c", 6, 2)

    assert (one[0], other[0], larger[0]) == ([(5, 1)], [(5, 0)], [(6, 2)])
    assert all(one[1][name] for name in ("cohort_outcomes", "subject_results", "funnel"))
    assert one[1:] == other[1:]
    assert one[1] == larger[1]


def test_public_indicators_are_rounded_and_never_tell_of_a_whole_row(office):
    stayed = office.enrol(151, failed=42)
    office.grades += [grade(student, 20, "SU", year="2011-12") for student in stayed[:100]]
    office.enrol(22, failed=8, year="2012-13")
    office.enrol(31, failed=31, year="2013-14")
    office.enrol(20, degree="TINY")
    office.write().publish()

    assert office.public(
        "SELECT cohort, students, failed, failure_index FROM failure_by_cohort"
    ) == [
        (2010, 150, 40, 40 / 150),
        (2012, 20, 10, None),
        (2013, 30, None, None),
    ]
    assert office.public(
        "SELECT students, retained, dropped_out, dropped_out_rate FROM cohort_outcomes"
    ) == [
        (150, 100, 50, 50 / 150),
        (20, None, None, None),
        (30, None, None, None),
    ]
    assert office.public("SELECT enrolled, passed FROM subject_results WHERE subject = '20'") == [
        (100, None)
    ]
    for table in ("yearly_performance", "subject_results", "hardest_subjects", "funnel"):
        assert office.public(f"FROM {table} WHERE degree = 'TINY'") == []
