"""Declared tables, the order in which they are built, and the gate, on a few rows of results."""

from datetime import UTC, datetime

import pytest
from python_calamine import CalamineWorkbook

from yearone import bundled
from yearone.config.settings import Settings
from yearone.releases.record import Run
from yearone.support.database import quoted, set_variables
from yearone.support.errors import SettingsError
from yearone.warehouse.declarations import load_tables
from yearone.warehouse.results import open_no_results

COUNTS = """
comment = "By route."
[columns]
degree = { kind = "key", comment = "The degree." }
route = { kind = "key", comment = "The way in." }
students = { kind = "students", comment = "Students." }
failed = { kind = "bad", of = "students", comment = "Those who failed." }
failure_index = { kind = "rate", of = "failed", per = "students" }
someone = { comment = "One of them." }
"""


@pytest.fixture
def add_table(tmp_path, monkeypatch):
    """Adds a folder to a copy of the built-in ones."""
    monkeypatch.setattr(bundled, "TABLES", bundled.TABLES.copy(tmp_path / "tables"))

    def add_table(name, query, declaration=None):
        (bundled.TABLES / name).mkdir()
        (bundled.TABLES / name / "table.sql").write_text(query)
        if declaration:
            (bundled.TABLES / name / "table.toml").write_text(declaration)
        load_tables.cache_clear()

    yield add_table
    load_tables.cache_clear()


@pytest.fixture
def public():
    """Reads a public twin. GADE has figures, and TINY too few students to be named."""
    now = datetime.now(UTC)
    about = {"id": "", "exports": "", "engine": "", "accept_shrink": False, "own_suites": {}}
    run = Run(**about, started_at=now, inputs_since=now, settings=Settings(), inputs={})
    with open_no_results(run) as warehouse:
        warehouse.variables["verdicts"] = '{"checks": []}'
        set_variables(warehouse.db, warehouse.variables)
        warehouse.db.execute("""
            INSERT INTO job2_output (degree, band, students, failed)
            VALUES ('GADE', 'AP', 200, 50), ('GADE', 'NT', 9, 3), ('GADE', 'EX', 12, 12),
                ('TINY', 'AP', 9, 1);
            INSERT INTO job2_statuses (degree, status, students)
            SELECT degree, 'counted', students FROM job2_output;
            INSERT INTO job2_degree_rules (degree, current_year) VALUES ('GADE', 2000);
            INSERT INTO job2_cohorts (degree, band, cohort, is_counted, students, failed)
            SELECT degree, band, 1990, true, students, failed FROM job2_output
        """)
        yield lambda name: warehouse.db.sql(quoted(t"FROM {warehouse.public(name)}")).fetchall()


def test_one_folder_adds_a_table_to_both_databases_the_workbook_and_diff(office, add_table):
    query = """
        SELECT degree, route, count() AS students, sum(NOT passed_first_year)::BIGINT AS failed,
            min(student) AS someone
        FROM job1_output GROUP BY ALL;
    """
    add_table("by_route", query, COUNTS)
    office.enrol(151, failed=42)
    office.write().publish()
    first = office.releases()[0].name

    assert office.internal("FROM by_route") == [("GADE", "PAU", 151, 42, 42 / 151, "ID7000001")]
    (shown,) = office.public("FROM by_route")
    assert (shown[:4], len(shown)) == (("GADE", "PAU", 150, 40), 5)
    office.says("export", office.folder / "out.xlsx")
    book = CalamineWorkbook.from_path(office.folder / "out.xlsx")
    sheet, meanings = (
        book.get_sheet_by_name(n, load_merged_cells=False) for n in ("by_route", "definitions")
    )
    assert sheet.to_python()[1][:5] == pytest.approx(list(shown))
    assert ["by_route", "failed", "Those who failed."] in meanings.to_python()

    office.enrol(1)
    office.write().publish()
    assert "students 151" in office.says("diff", first, "--table", "by_route")


def test_the_gate_rounds_hides_and_names_only_what_many_share(add_table, public):
    rows = """
        ('GADE', 'PAU', 151, 42, 'X'), ('GADE', 'ALL', 31, 31, 'X'), ('GADE', 'FEW', 22, 8, 'X'),
        ('GADE', 'AN ID', 9, 1, 'X'), ('TINY', 'PAU', 9, 1, 'X')
    """
    add_table(
        "rows_given", f"FROM (VALUES {rows}) AS given (degree, route, students, failed, someone)"
    )
    add_table("by_route", "FROM rows_given", COUNTS)
    assert public("by_route") == [
        ("GADE", "PAU", 150, 40, 40 / 150, None),
        ("GADE", "ALL", 30, None, None, None),
        ("GADE", "FEW", 20, 10, None, None),
    ]


def test_exact_cells_are_whole_or_suppressed_and_totals_leave_those_out(public):
    assert [(*row[:4], row[-1]) for row in public("failure_index")] == [
        ("GADE", "AP", 200, 50, False),
        ("GADE", "NT", None, None, True),
        ("GADE", "EX", None, None, True),
    ]
    assert [row[:4] for row in public("failure_by_cohort")] == [("GADE", 1990, 200, 50)]


TOTAL = """
comment = "All of them."
from_public = true
[columns]
students = { kind = "statistic", comment = "Students." }
"""


def test_a_table_from_public_sees_only_what_passed_the_gate(add_table, public):
    add_table("total", "SELECT sum(students) AS students FROM failure_index", TOTAL)
    assert public("total") == [(200,)]


@pytest.mark.parametrize(
    ("query", "declaration", "cause"),
    [
        ("SELECT sum(students) AS students FROM job2_output", TOTAL, "has no public twin"),
        ("SELECT sum(students) AS students FROM memory.failure_index", TOTAL, "no public twin"),
        ("SELECT sum(students) AS students FROM query_table('job2_output')", TOTAL, "job2_output"),
        ("SELECT 1 AS students", TOTAL.replace("from_public = true", ""), "only a table that is"),
        ("SELECT 1 AS students, 2 AS more", TOTAL, "`more` is in only one"),
        ("SELECT getvariable('bnads') AS students", TOTAL, "did you mean 'bands'?"),
        ("SELECT students FROM mine", TOTAL, "it reads itself"),
        ("SELECT 1", COUNTS.replace(', of = "students"', ""), "needs `of`"),
        ("SELECT 1", COUNTS.replace('"bad"', '"awful"'), "columns.failed.kind"),
    ],
)
def test_a_faulty_table_is_refused_with_its_file(add_table, public, query, declaration, cause):
    add_table("mine", query, declaration)
    with pytest.raises(SettingsError, match=r"Correct .*/mine/table") as refusal:
        public("mine")
    assert cause in str(refusal.value)
