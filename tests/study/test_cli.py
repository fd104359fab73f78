"""The commands, their messages and their exit statuses."""

import csv
import io

import pytest
from click.testing import CliRunner

from yearone import __version__
from yearone.cli import main


def test_version_and_help():
    assert CliRunner().invoke(main, ["--version"]).output == f"yearone {__version__}\n"
    listing = CliRunner().invoke(main, ["--help"]).output
    assert all(command in listing for command in ("demo", "run", "sql", "Exit status"))


def test_the_demo_prints_the_table_and_where_the_report_is(demo):
    lines = demo.printed.stdout.splitlines()
    assert lines[0].split()[:4] == ["degree", "band", "students", "failed"]
    assert "synthetic" in demo.printed.stdout
    assert lines[-1] == f"Report: {demo.home / 'current' / 'report.html'}"


def test_the_demo_looks_like_one_university(demo):
    counts = {source: rest for source, *rest in demo.internal("FROM row_counts")}
    (admissions, _, ignored, _), (grades, _, _, rejected) = counts["admissions"], counts["grades"]
    assert len(counts) == 7
    assert admissions == pytest.approx(42_572, rel=0.05)
    assert grades == pytest.approx(1_249_599, rel=0.05)
    assert ignored > 0
    assert 0 < rejected < grades / 100
    assert demo.internal("SELECT count(DISTINCT degree) FROM student_degrees") == [(71,)]
    assert demo.public("FROM withheld_degrees") == [("TRAN", "incomplete")]
    assert demo.internal("SELECT kind, degree FROM outliers") == [("funnel", "CIVL")]


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ("[study]\nsubject_to_pass = 9", "did you mean 'subjects_to_pass'?"),
        ("[stuudy]", "did you mean 'study'?"),
        ("[sources.grade]", "did you mean 'grades'?"),
        ("[sources.grades]\ncolumns = { studnet = 'x' }", "did you mean 'student'?"),
        ("[sources.grades]\nencoding = 'klingon'", "sources.grades.encoding"),
        ("[study]\nsubjects_to_pass = 'ten'", "study.subjects_to_pass"),
        ("[study]\nsubjects_to_pass = 0", "study.subjects_to_pass"),
        (
            "[study]\nsubjects_to_pass = 9\ncredits_to_pass = 54",
            "`subjects_to_pass` or `credits_to_pass`",
        ),
        ("[study]\nmin_years = 1", 'within_years = "all"'),
        ("[study]\nwithin_years = 'ever'", "study.within_years"),
        ("[study]\nleave_out = ['new']", "study.leave_out"),
        ("[study]\nto_pass = { GADE = 0 }", "study.to_pass.GADE"),
        ("[study]\nfirst_year = 2016\ncurrent_year = 2015", "`first_year`"),
        ("[study]\nscale = [0, 14]", "bands = { AP = 0, NT = 9.8, EX = 12.6 }"),
        ("[study]\nscale = [10, 0]", "study.scale"),
        ("[study]\nscale = [0, 100]", "`bands`"),
        ("[study]\nbands = { A = 5, B = 7 }", "must start at 0"),
        ("[study]\nbands = { A = 0, B = 0 }", "same lower bound"),
        ("[codes]\npassed = ['AP', 'su']", "'SU' is in both"),
        ("[checks]\nmax_rejected_share = 5", "checks.max_rejected_share"),
        ("[study", "not valid TOML"),
    ],
)
def test_bad_settings_exit_2_and_name_the_key(office, settings, named):
    (office.exports / "yearone.toml").write_text(settings)
    message = office.refusal(status=2)
    assert named in message
    assert "yearone.toml" in message


def test_bad_settings_leave_the_last_release_alone(office):
    office.enrol(5)
    office.write().publish()
    office.settings(study="min_years = -1")
    assert "study.min_years" in office.refusal(status=2)


def test_wrong_calls_exit_2(office, demo):
    assert "does not exist" in office.says("run", office.folder / "nowhere", status=2)
    assert "'steam' is not one of" in office.says(
        "run", office.exports, "--engine", "steam", status=2
    )
    assert "Nothing is published" in office.says("sql", "SELECT 1", status=2)
    for arguments, cause in [
        (["SELEC 1"], "syntax error"),
        ([""], "The query is empty"),
        (["DELETE FROM checks"], "read-only"),
        (["SELECT 1", "--release", ".."], "There is no release '..'"),
    ]:
        assert cause in demo.says("sql", *arguments, status=2)


def test_a_home_that_cannot_be_made_exits_1(office):
    office.home = office.exports / "yearone.toml" / "home"
    assert str(office.home) in office.refusal(status=1)


def test_the_home_comes_from_the_environment(demo):
    result = CliRunner(env={"YEARONE_HOME": str(demo.home)}).invoke(main, ["sql", "SHOW TABLES"])
    assert "failure_index" in result.stdout


def test_sql_formats(demo):
    query = "SELECT '0101' AS degree, NULL AS empty, 1 / 3 AS share, true AS flag, 'a,\"b' AS text"
    assert demo.call("sql", query).stdout.splitlines()[2].split() == [
        "0101",
        "0.3333",
        "true",
        'a,"b',
    ]
    assert demo.call("sql", query, "--format", "csv").stdout == (
        'degree,empty,share,flag,text\n0101,,0.3333333333333333,true,"a,""b"\n'
    )
    assert demo.public(query) == [("0101", None, 1 / 3, True, 'a,"b')]
    assert demo.public(query + " LIMIT 0") == []
    assert demo.call("sql", query + " LIMIT 0").stdout.startswith("degree")


def test_text_stays_text_in_a_terminal_and_a_spreadsheet(demo):
    query = "SELECT chr(27) || '[2J' AS a, '=1+1' AS b, '-1,5' AS c, -2 AS d"
    assert "\\x1b[2J" in demo.call("sql", query).stdout
    _, row = csv.reader(io.StringIO(demo.call("sql", query, "--format", "csv").stdout))
    assert row[1:] == ["'=1+1", "-1,5", "-2"]
