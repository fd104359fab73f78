"""A user's own suites, and what becomes of a faulty one."""

import re
from pathlib import Path

import pytest

from support import admission, grade

OWN_SUITE = """
- type: {type}
  description: No degree is huge.
  kwargs: {{column: {column}, max_value: 155}}
  meta:
    name: huge
    on_failure: {action}
    finding: "{finding}"
    remedy: Ask the registrar.
"""


def add_suite(office, name="degrees", query=None, **changes):
    values = {
        "type": "expect_column_values_to_be_between",
        "column": "counted",
        "action": "refuse",
        "finding": "{counted} students",
    }
    (office.home / "checks").mkdir(parents=True, exist_ok=True)
    (office.home / "checks" / f"{name}.yaml").write_text(OWN_SUITE.format(**values | changes))
    if query:
        (office.home / "checks" / f"{name}.sql").write_text(query)


def test_a_users_expectation_can_withhold_or_refuse(office):
    office.enrol(160, 9, "HUGE")
    office.enrol(150, 9, "FINE")
    office.write().publish()

    add_suite(office, action="withhold")
    office.publish()
    assert office.public("FROM withheld_degrees") == [("HUGE", "huge")]
    assert "It failed the check: No degree is huge." in office.report()

    add_suite(office)
    assert "160 students. Ask the registrar." in office.refusal()


def test_a_users_suite_can_have_its_own_frame(office):
    office.enrol(160)
    add_suite(office, "mine", type="expect_column_max_to_be_between", finding="{observed} of them")
    (office.home / "checks/mine.sql").write_text(
        "-- Not getvariable('this').\nCREATE TEMP MACRO enough() AS getvariable('min_years');\n"
        "SELECT count() AS counted FROM job1_output WHERE subjects_passed > enough()"
    )
    assert "160 of them" in office.write().refusal()


@pytest.mark.parametrize(
    ("mistake", "file", "cause"),
    [
        ({"column": "countde"}, "degrees.yaml", "did you mean 'counted'?"),
        ({"type": "expect_wonders"}, "degrees.yaml", "expect_wonders"),
        ({"action": "panic"}, "degrees.yaml", "on_failure"),
        ({"finding": "{student}"}, "degrees.yaml", "unknown column 'student'"),
        ({"finding": "{counted"}, "degrees.yaml", "expected '}'"),
        ({"name": "no_frame"}, "no_frame.sql", "lacks its file"),
        ({"query": "SELECT 1 AS counted", "action": "withhold"}, "degrees.yaml", "'degree'"),
        ({"query": "SELEC 1"}, "degrees.sql", "syntax error"),
        ({"query": "CREATE TEMP TABLE a AS SELECT 1"}, "degrees.sql", "must end in a query"),
        ({"query": "FROM job1_outptu"}, "degrees.sql", "job1_outptu does not exist"),
        ({"query": "SELECT getvariable('min_yaers') AS counted"}, "degrees.sql", "'min_years'?"),
        ({"query": "SELECT getvariable('a' || 'b') AS counted"}, "degrees.sql", "in quotes"),
    ],
    ids=str,
)
def test_a_mistake_is_named_before_job_1(office, mistake, file, cause):
    office.enrol(5)
    add_suite(office, **mistake)
    said = office.says("run", office.write().exports, status=2)
    assert str(office.home / "checks" / file) in said
    assert cause in said
    assert "Job 1" not in said


@pytest.mark.parametrize(
    ("fault", "file"),
    [
        ({"query": "SELECT student::INTEGER AS counted FROM job1_output"}, "degrees.sql"),
        ({"query": "SELECT error(student)::INTEGER AS counted FROM job1_output"}, "degrees.sql"),
        ({"query": "SELECT student AS counted FROM job1_output"}, "degrees.yaml"),
        (
            {"query": "SELECT 200 AS counted, student FROM job1_output", "finding": "{student:d}"},
            "degrees.yaml",
        ),
    ],
    ids=str,
)
def test_a_failure_on_the_data_names_the_file_and_no_student(office, fault, file):
    office.enrol(5)
    add_suite(office, **fault)
    said = office.says("run", office.write().exports, status=2)
    assert f"{office.home / 'checks' / file}: " in said
    assert "failed on the data" in said
    assert "ID70" not in said


def test_check_shows_the_owner_what_a_run_keeps_back(office):
    office.enrol(1)
    add_suite(office, query="SELECT student::INTEGER AS counted FROM job1_output")
    assert "ID7000001" in office.call("check", office.write().exports).stderr
    add_suite(office, query="SELECT 200 AS counted, student FROM job1_output", finding="{student}")
    assert "ID7000001. Ask" in office.call("check", office.exports).stderr


def test_a_null_in_a_finding_is_spelled_out(office):
    office.enrol(5)
    add_suite(office, query="SELECT 200 AS counted, NULL::DOUBLE AS share", finding="{share:.1%}!")
    assert "NULL!. Ask" in office.write().refusal()


@pytest.mark.parametrize("action", ["refuse", "list"])
def test_no_id_in_a_finding_reaches_the_log_or_the_refusal(office, action):
    office.admissions = [admission("00123456")]
    office.grades = [grade("00123456", subject) for subject in range(10)]
    office.enrol(10)
    query = """SELECT 200 AS counted, degree, student, 'see' || lower(student) AS note,
        [student] AS ids, try_cast(student AS DOUBLE) AS number
        FROM job1_output ORDER BY student LIMIT 2"""
    finding = "{counted} in {degree}: {student} {note} {ids} {number:,.0f}"
    add_suite(office, query=query, finding=finding, action=action)

    said = office.write().run().stderr + "".join(
        map(Path.read_text, office.home.glob("refusals/*"))
    )

    hidden = " ".join(["[not shown]"] * 3)
    assert f"200 in GADE: {hidden} [not shown]; 200 in GADE: {hidden} NULL. Ask" in said
    assert not re.search("(?i)id70|123,?456", said)
