"""Refusals, withheld degrees and outliers, each on both sides of its limit."""

import pytest

from support import admission, grade


def test_an_absent_or_empty_source_is_refused(office):
    office.enrol(5)
    (office.write().exports / "acces.txt").unlink()
    assert "admissions has no file" in office.refusal()

    (office.write().exports / "qualificacio.txt").write_text("year,degree,student,subject,code\n")
    message = office.refusal()
    assert "grades has no file, or no row" in message
    assert message.count("\n- ") == 1


@pytest.mark.slow
def test_over_5_percent_of_rows_rejected_is_refused(office):
    office.enrol(19)
    office.grades += [grade("", 1)] * 10
    office.write().publish()

    office.grades += [grade("X", 1, year="soon")]
    message = office.write().refusal()
    assert "10 missing_student, first in qualificacio.txt on line 191" in message
    assert "checks.max_rejected_share" in message

    office.settings("[checks]\nmax_rejected_share = 0.06")
    office.publish()


def test_rows_not_graded_yet_count_against_nothing(office):
    students = office.enrol(150, failed=5)
    office.grades += [grade(student, 20, code="", year="2016-17") for student in students * 3]
    office.write().publish()
    assert office.internal("SELECT rejected FROM row_counts WHERE source = 'grades'") == [(450,)]
    assert office.public("FROM withheld_degrees") == []

    office.settings(study="current_year = 2017")
    assert "missing_code" in office.refusal()


def test_an_unknown_code_on_100_rows_is_refused(office):
    students = office.enrol(300)
    office.grades += [grade(student, 11, "ok") for student in students[:99]]
    office.write().publish()

    office.grades += [grade(students[99], 11, "OK")]
    message = office.write().refusal()
    assert 'the code "OK" is unknown, and is on 100 rows' in message
    assert "[codes]" in message
    assert "checks.max_unknown_code_rows" in message


@pytest.mark.slow
def test_a_source_that_shrank_is_refused_until_accepted_once(office):
    office.enrol(100)
    office.write().publish()
    del office.grades[950:]
    office.write().publish()

    del office.grades[900:]
    message = office.write().refusal()
    assert "used rows of grades fell from 950 to 900" in message
    assert "--accept-shrink" in message

    office.publish("--accept-shrink")
    assert office.public("SELECT outcome FROM checks WHERE name = 'shrinkage'") == [("accepted",)]
    del office.grades[800:]
    assert "fell from 900 to 800" in office.write().refusal()


@pytest.mark.slow
def test_a_degrees_year_that_vanished_is_refused_though_the_total_holds(office):
    office.enrol(300)
    office.enrol(9, degree="TINY")
    office.enrol(10, degree="GFIS")
    office.write().publish()
    office.grades = [row for row in office.grades if row[1] != "TINY"]
    office.write().publish()

    office.grades = [row for row in office.grades if row[1] != "GFIS"]
    assert "grade rows of GFIS in 2010 fell from 100 to 0" in office.write().refusal()


def test_fewer_matches_than_before_is_refused(office):
    office.enrol(20)
    office.write().publish()
    office.admissions[:2] = [admission("SOMEONE"), admission("ELSE")]
    assert "with an admission fell from 20 to 18" in office.write().refusal()


def test_keys_that_do_not_match_are_refused(office):
    office.enrol(5)
    office.enrol(5, admitted_with=None)
    office.write().publish()
    office.enrol(1, admitted_with=None)
    assert "checks.min_matched_share" in office.write().refusal()


def test_a_study_with_nobody_counted_is_refused(office):
    office.enrol(5)
    office.settings(study="")
    message = office.write().refusal()
    assert "no student is counted (the current year is 2010)" in message
    assert "study.current_year" in message


def test_a_study_that_everybody_failed_is_refused(office):
    office.enrol(5, failed=5)
    assert "study.subjects_to_pass" in office.write().refusal()


def test_degrees_are_withheld_when_incomplete_else_when_small(office):
    office.enrol(600, failed=50, degree="BIG")
    for degree, students, faulty in [("OK", 153, 170), ("FAULTY", 153, 171), ("BOTH", 20, 30)]:
        student, *_ = office.enrol(students, 9, degree)
        office.grades += [grade(student, "", degree=degree)] * faulty
    office.enrol(150, 9, "ENOUGH")
    office.enrol(149, 9, "SMALL")
    office.grades += [grade(row[0], "", degree="LOST") for row in office.admissions[:10]]
    office.write().publish()

    assert dict(office.public("FROM withheld_degrees")) == {
        "BOTH": "incomplete",
        "FAULTY": "incomplete",
        "LOST": "incomplete",
        "SMALL": "too_few_students",
    }
    assert office.public("SELECT degree FROM failure_index") == [("BIG",), ("ENOUGH",), ("OK",)]
    assert office.internal("SELECT count() FROM failure_index") == [(6,)]


def test_odd_grades_and_marks_are_listed_and_kept(office):
    office.enrol(20, admitted_with="6")
    office.enrol(20, admitted_with="6,3")
    office.enrol(1, admitted_with="7,2")
    (far,) = office.enrol(1, admitted_with="7,201")
    marks = [("AP", "5"), ("SU", "4,9"), ("NP", "0"), ("AP", "n/a")]
    marks += [("AP", "10.5"), ("AP", "4,9"), ("SU", "5")]
    office.grades += [grade(far, 50 + n, code, mark=mark) for n, (code, mark) in enumerate(marks)]
    office.write().publish()

    assert office.internal("SELECT kind, student, line, value FROM outliers") == [
        ("admission_grade", far, None, 7.201),
        ("mark_contradicts_code", far, 426, 4.9),
        ("mark_contradicts_code", far, 427, 5),
        ("mark_off_scale", far, 425, 10.5),
    ]
    kept = f"SELECT subjects_passed, status FROM student_degrees WHERE student = '{far}'"
    assert office.internal(kept) == [(14, "counted")]


def test_the_funnel_allows_for_degrees_that_really_differ(office):
    # Plain binomial limits would flag the ends of this spread too.
    for number in range(20):
        office.enrol(200, failed=20 + 4 * number, degree=f"D{number:02}")
    office.enrol(200, failed=190, degree="ODD")
    office.write().publish()
    assert office.internal("SELECT kind, degree, band FROM outliers") == [("funnel", "ODD", "AP")]
    assert office.public("SELECT concerns FROM checks WHERE name = 'funnel'") == [("ODD AP",)]


def test_a_higher_band_that_clearly_fails_more_is_listed(office):
    for degree, failed in [("CLEAR", 60), ("CHANCE", 25)]:
        office.enrol(100, 20, degree, admitted_with="6")
        office.enrol(100, failed, degree, admitted_with="8")
    office.write().publish()
    listed = office.internal("SELECT degree, band FROM outliers WHERE kind = 'band_order'")
    assert listed == [("CLEAR", "NT")]


@pytest.mark.parametrize("mark", [".", ",", "\xa0"])
def test_ids_with_thousands_marks_in_one_file_are_refused(office, mark):
    office.enrol(20, failed=5)
    office.admissions += [admission(f"1234{number}") for number in (101, 102, 103)]
    office.grades += [grade(f"1{mark}234{mark}{number}", 1) for number in (101, 102, 103)]
    assert "thousands marks" in office.write().refusal()
