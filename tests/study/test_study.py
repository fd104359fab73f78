"""Known answers."""

import pytest
from scipy.stats import binomtest

from support import admission, grade

# Degree, band, index and students, as published by A. Crespí Tobeña (UIB, 2017).
PUBLISHED = [
    ("GADE", "AP", 0.5077, 1162),
    ("GADE", "NT", 0.2287, 223),
    ("GADE", "EX", 0.1667, 6),
    ("GAEI", "AP", 0.1667, 138),
    ("GAEI", "NT", 0.3333, 3),
    ("GAEP", "AP", 0.3795, 195),
    ("GIN2", "AP", 0.6967, 122),
    ("GIN2", "NT", 0.3333, 36),
    ("GIN2", "EX", 0.5, 2),
]


def test_the_published_rows_come_back(office):
    for degree, band, index, students in PUBLISHED:
        admitted_with = {"AP": "6,999", "NT": "7", "EX": "9,000"}[band]
        office.enrol(students, round(index * students), degree, admitted_with)
    office.write().publish()

    query = "SELECT degree, band, round(failure_index, 4), students FROM failure_index"
    assert office.internal(query) == PUBLISHED


def test_intervals_are_wilsons(office):
    for degree, students, failed in [("A", 1, 0), ("B", 7, 7), ("C", 40, 1), ("D", 300, 120)]:
        office.enrol(students, failed, degree)
    office.write().publish()

    cells = office.internal("SELECT students, failed, ci_low, ci_high FROM failure_index")
    assert len(cells) == 4
    for students, failed, *interval in cells:
        expected = binomtest(failed, students).proportion_ci(method="wilson")
        assert interval == pytest.approx(list(expected), abs=1e-12)


def test_subjects_count_once_and_a_student_who_passed_nothing_is_kept(office):
    office.enrol(1)
    office.admissions += [admission("RESITS"), admission("NOTHING"), admission("MANY")]
    office.grades += [grade("RESITS", 1)] * 12 + [grade("RESITS", 1, "SU", year="2011-12")]
    office.grades += [grade("NOTHING", 1, "NP")]
    office.grades += [grade("MANY", subject) for subject in range(300)]
    office.write().publish()

    passed = dict(office.internal("SELECT student, subjects_passed FROM student_degrees"))
    assert (passed["RESITS"], passed["NOTHING"], passed["MANY"]) == (1, 0, 300)
    assert office.internal("SELECT students, failed, no_passes FROM failure_index") == [(4, 2, 1)]


def test_another_scale_with_its_own_bands_and_codes(office):
    office.settings(
        '[codes]\npassed = ["a", "B+"]\nfailed = ["F"]',
        study="current_year = 2016\nsubjects_to_pass = 1\nscale = [400, 1600]\n"
        "bands = { HIGH = 1250, LOW = 0, MID = 1050 }",
    )
    for student, score, code in [("1", "1049.9", "A"), ("2", "1050", "f"), ("3", "1600", "b+")]:
        office.admissions.append(admission(student, score))
        office.grades.append(grade(student, "MATH101", code))
    office.write().publish()

    cells = office.internal("SELECT band, failed FROM failure_index")
    assert cells == [("LOW", 0), ("MID", 1), ("HIGH", 0)]
