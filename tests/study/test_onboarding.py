"""`yearone init` and `yearone check`."""

import tomllib

from support import ENGLISH, as_csv, grade


def test_init_lists_the_codes_and_its_draft_is_ready_to_edit(office):
    (student, *_) = office.enrol(20, failed=5)
    office.grades += [grade(student, number, code="Aprovat") for number in range(120)]
    office.grades += [grade(student, 1, code=student), grade(student, 1, code='"\x1b]')]
    settings = office.write().exports / "yearone.toml"
    settings.unlink()

    result = office.call("init", office.exports)

    draft = settings.read_text()
    assert (result.exit_code, result.stdout) == (0, draft)
    listed = [" ".join(line.split()) for line in draft.splitlines()]
    assert '# "APROVAT" 120 rows TO DO: add it to a list' in listed
    assert '# "SU" 5 rows failed' in listed
    assert "ID70" not in draft
    assert "\x1b" not in draft
    assert "is on 120 rows" in office.refusal()

    edited = draft.replace('passed = ["AP"', 'passed = ["APROVAT", "AP"')
    settings.write_text(
        edited.replace("within_years = 2", 'within_years = "all"\ncurrent_year = 2016')
    )
    office.publish()
    assert office.internal("SELECT students, failed FROM failure_index") == [(20, 4)]


def test_init_keeps_existing_settings_and_points_at_what_does_not_fit(office):
    office.enrol(20, admitted_with="1250")
    header = ["Núm." if name == "student" else name for name in ENGLISH]
    (office.write().exports / "qualificacio.txt").write_text(as_csv([header, *office.grades]))
    office.settings(
        '[publish]\nmin_cell_students = 20\n[sources.grades]\ncolumns = { mark = "mark" }'
    )
    before = (office.exports / "yearone.toml").read_text()

    draft = office.call("init", office.exports).stdout

    assert (office.exports / "yearone.toml").read_text() == before
    assert "TO DO: they do not fit [0, 10]" in draft
    assert '"Núm."' in draft
    assert '# columns = { student = "" }' in draft
    drafted = tomllib.loads(draft)
    assert (drafted["study"]["current_year"], drafted["publish"]) == (
        2016,
        {"min_cell_students": 20},
    )
    assert drafted["study"]["scale"] == [0, 1600]
    assert drafted["sources"]["grades"] == {"columns": {"mark": "mark"}}


def test_check_accounts_for_the_rows_and_publishes_nothing(office):
    (student, *_) = office.enrol(150, failed=40)
    office.grades += [grade(student, 1, year="20\x1b[2J")] * 5
    result = office.write().call("check", office.exports)

    lines = [line.split() for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert ["grades", "1505", "1500", "0", "5"] in lines
    assert ["bad_year", "qualificacio.txt", "1501", "20\\x1b[2J", student] in lines
    assert ["GADE", "AP", "150", "40"] in [line[:4] for line in lines]
    assert [*office.home.glob("releases/*"), *office.home.glob("work/*")] == []


def test_check_shows_the_rejects_of_exports_that_would_be_refused(office):
    (student, *_) = office.enrol(5)
    office.grades += [grade(student, "")] * 9
    result = office.write().call("check", office.exports)
    assert result.exit_code == 3
    assert ["grades", "missing_subject", "9"] in [
        line.split() for line in result.stdout.splitlines()
    ]
    assert "checks.max_rejected_share" in result.stderr
    assert list(office.home.glob("refusals/*")) == []
