"""`explain`, `export`, `report --internal`, and the manual's queries."""

import csv
import re
import zipfile
from xml.etree import ElementTree

import pytest
from python_calamine import CalamineWorkbook

from support import ROOT, admission, as_text, grade

MANUAL = (ROOT / "docs" / "queries.md").read_text()
QUERIES = re.findall(r"```sql\n(.*?)```", MANUAL, re.DOTALL)


def test_the_manual_has_ten_queries():
    assert len(QUERIES) == 10


@pytest.mark.parametrize("query", QUERIES, ids=range(len(QUERIES)))
def test_a_query_of_the_manual_gives_rows(demo, query):
    assert demo.public(query, *["--internal"] * query.startswith("-- internal"))


def test_the_manuals_python_opens_a_release(demo, monkeypatch, capsys):
    monkeypatch.chdir(demo.home.parent)
    (script,) = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    exec(script.replace("yearone-home", demo.home.name), {})
    assert "CIVL" in capsys.readouterr().out


@pytest.mark.slow
def test_history_spans_the_releases_for_the_owner_alone(office):
    for _ in range(2):
        office.enrol(5)
        office.write().publish()
    assert office.internal("SELECT students FROM history ORDER BY release") == [(5,), (10,)]
    assert "history does not exist" in office.says("sql", "FROM history", status=2)


def test_explain_shows_each_row_with_its_place_and_fate_and_then_the_steps(office):
    office.enrol(30)
    office.admissions += [admission("a7", "4", outcome="NO APTE"), admission("A7", "7,25")]
    office.grades += [
        grade("A7", 1),
        grade("a7", 2, "??"),
        grade("A77", 3),
        grade("A7", 1, degree="LATE", year="2015"),
    ]
    office.grades += [grade("A7", 1, "CV", "NEW"), grade("A7", 5, degree="NEW")]
    (office.write().exports / "pla.txt").write_text("GADE\tBusiness\t4\tNEW\n")
    office.publish()
    (office.exports / "qualificacio.txt").unlink()

    text = "\n".join(
        " ".join(line.split()) for line in office.call("explain", "a7").stdout.splitlines()
    )

    for expected in [
        r"acces.txt 31 a7 .* ignored",
        r"acces.txt 32 A7 .* 7,25 used",
        r"qualificacio.txt 301 2010-11 GADE A7 1 .* used",
        r"qualificacio.txt 302 .* rejected: unknown_code",
        r"In GADE \(Business\):\nPlan .* NEW .*\nCohort 2010.*\n"
        r"Needed 10 subjects .*\nPassed 2 different",
        r"7.25, .* band NT, which starts at 7.\nStatus counted, as failed",
        r"In LATE:(\n.*){5}\nStatus in_progress: 2015 \+ 2",
    ]:
        assert re.search(expected, text), expected
    assert "A77" not in text
    assert "No row has the student 'nobody'" in office.says("explain", "nobody", status=2)


def test_explain_follows_record_numbers(office):
    office.admissions = [admission("ANA"), admission("BO")]
    office.grades = [grade("1", 11), grade("1", 22, degree="GFIS")]
    office.settings(study='student_key = "record"\nsubjects_to_pass = 1\ncurrent_year = 2016')
    (office.write().exports / "expedient.txt").write_text(
        as_text([["GADE", "1", "ANA"], ["GFIS", "1", "BO"]])
    )
    office.publish()
    text = office.call("explain", "bo").stdout
    assert re.search(r"qualificacio.txt +2 ", text)
    assert "GADE" not in text


@pytest.fixture
def named(office):
    office.enrol(150, failed=30)
    office.enrol(7, failed=3, admitted_with="9")
    (office.write().exports / "pla.txt").write_text("GADE\t=1+1 <b>é\n")
    office.publish()
    return office


def test_the_workbook_has_the_public_tables_and_their_definitions(named):
    path = named.folder / "out.xlsx"
    assert named.says("export", path) == f"Wrote {path}\n"

    book = CalamineWorkbook.from_path(path)
    assert set(book.sheet_names) == {
        "definitions",
        "rule",
        *(name for (name,) in named.public("SHOW TABLES")),
    }
    _, shown, hidden = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert (shown[:5], shown[-1]) == (["GADE", "AP", 150, 30, 0.2], "=1+1 <b>é")
    assert hidden[:8] == ["GADE", "EX", "", "", "", "", "", True]
    definitions = book.get_sheet_by_name("definitions", load_merged_cells=False).to_python()
    assert ["failure_index", "failure_index", "failed / students."] in definitions
    assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")


def test_a_table_as_csv_and_the_chart_as_svg(named):
    table, chart = named.folder / "out.csv", named.folder / "out.svg"
    named.call("export", table, "--table", "degrees")
    named.call("export", chart)

    assert list(csv.reader(table.read_text("utf-8-sig").splitlines()))[1] == [
        "GADE",
        "'=1+1 <b>é",
        "",
    ]
    assert {"GADE =1+1 <b>é", "30 / 150", "not shown"} <= set(
        ElementTree.parse(chart).getroot().itertext()
    )
    assert "no public table" in named.says("export", table, "--table", "student_degrees", status=2)
    assert "must end in .xlsx" in named.says("export", named.folder / "out.pdf", status=2)


def test_the_internal_report_is_marked_private_unsuppressed_and_shows_changes(named):
    named.enrol(10, failed=10)
    named.write().publish()
    path = named.folder / "internal.html"

    assert named.call("report", "--internal", "--output", path).stdout == f"{path}\n"

    text = path.read_text()
    assert path.stat().st_mode & 0o077 == 0
    for expected in (
        "Internal: do not hand this out",
        "3 / 7",
        "30 of 150 (20.0%)",
        "40 of 160 (25.0%)",
    ):
        assert expected in text
        assert expected not in named.report()
    assert named.call("report").stdout.strip() == str(named.releases()[0] / "report.html")
