"""Identical students read the same in any degree, and the reader can see the rule."""

import random
import re
import tomllib

import pytest
from python_calamine import CalamineWorkbook
from scipy.stats import chi2_contingency

from support import Office, admission, as_text, grade
from yearone.config.settings import THESIS

# First cohort, subjects a year, and shares of transfers and of part-timers.
DEGREES = {
    "USUAL": (2008, 10, 0, 0),
    "YOUNG": (2014, 10, 0, 0),
    "FIVE": (2008, 5, 0, 0),
    "TWELVE": (2008, 12, 0, 0),
    "TRANSFERS": (2008, 10, 0.3, 0),
    "PART_TIME": (2008, 10, 0, 0.3),
}


def simulate(office, rng, students=600):
    """Everyone is drawn alike: a pace, the share of their load that they pass each year."""
    enrolments = []
    for degree, (opened, subjects, transfers, part_timers) in DEGREES.items():
        for student in (f"{degree}{number}" for number in range(students)):
            cohort, pace = rng.randint(opened, 2014), rng.betavariate(2, 1.5)
            office.admissions.append(admission(student, year=str(cohort)))
            recognised = subjects * (rng.random() < transfers)
            load = subjects // 2 if rng.random() < part_timers else subjects
            office.grades += [
                grade(student, n, "CV", degree, str(cohort)) for n in range(recognised)
            ]
            for age, year in enumerate(map(str, range(cohort, min(cohort + 4, 2017)))):
                before, after = (recognised + int(pace * load * n) for n in (age, age + 1))
                for subject in range(before, before + load):
                    enrolments.append([year, degree, student, str(subject), f"{60 / subjects:g}"])
                    code = "AP" if subject < after else "SU"
                    office.grades.append(grade(student, subject, code, degree, year))
    (office.write().exports / "assignatura.txt").write_text(as_text(enrolments))
    return office


@pytest.fixture(scope="module")
def alike(tmp_path_factory):
    office = simulate(Office(tmp_path_factory.mktemp("alike")), random.Random(1))
    office.settings(study="", rule=THESIS)
    office.publish()
    office.thesis = office.releases()[0].name
    office.settings(study="leave_out = []", rule={})
    office.publish()
    office.everyone = office.releases()[0].name
    office.settings(study="", rule={})
    office.printed = " ".join(office.publish().stdout.split())
    return office


def unlike_the_usual(office, *release):
    """The degrees whose index differs from the usual one's by more than sampling error."""
    query = "SELECT degree, failed, students - failed FROM failure_index"
    counts = {degree: rest for degree, *rest in office.public(query, *release)}
    assert set(counts) == set(DEGREES)
    return {d for d in DEGREES if chi2_contingency([counts[d], counts["USUAL"]]).pvalue < 0.01}


@pytest.mark.slow
def test_identical_students_read_the_same_by_default_and_not_by_the_thesis(alike):
    assert unlike_the_usual(alike) == set()
    assert unlike_the_usual(alike, "--release", alike.thesis) >= {"YOUNG", "FIVE"}
    assert unlike_the_usual(alike, "--release", alike.everyone) == {"TRANSFERS", "PART_TIME"}


@pytest.mark.slow
def test_every_output_states_the_rule(alike, tmp_path):
    alike.says("export", tmp_path / "out.xlsx")
    sheet = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_name(
        "rule", load_merged_cells=False
    )
    counts = dict(alike.public("FROM left_out"))
    assert min(counts["transfer"], counts["part_time"]) > 150
    for text in (alike.printed, alike.report(), str(sheet.to_python())):
        assert "a full year of credits within 2 years of starting" in text
        assert "60 credits (a standard full year)" in text
        assert f"recognised on entry (about {counts['transfer']})" in text.replace(
            ": about", " (about"
        ).replace("</li>", ")")

    ((student,),) = alike.internal(
        "SELECT min(student) FROM student_degrees WHERE entry = 'transfer'"
    )
    explained = " ".join(alike.says("explain", student).split())
    assert "Needed 60 credits (a standard full year)" in explained
    assert "Entry transfer: half of a full year of 60 credits" in explained
    assert "Status left_out: study.leave_out has transfer" in explained
    assert re.search(
        rf"{alike.thesis} .* 10 subjects at any time; leaves out nobody", alike.says("releases")
    )


def two_years(office, students, failed, degree="GADE", year=2010):
    for student in office.enrol(students, failed, degree, year=str(year)):
        office.grades.append(grade(student, 50, "SU", degree, str(year + 1)))


def test_check_lists_each_full_year_and_outputs_name_a_degree_that_ended(office):
    two_years(office, 150, 20, year=2014)
    two_years(office, 150, 20, "LIGHT")
    two_years(office, 150, 20, "LIGHT", 2012)
    office.grades = [row for row in office.grades if (row[1], row[3]) != ("LIGHT", "0")]
    office.settings(study="current_year = 2016\nto_pass = { gade = 9 }", rule={})

    said = " ".join(office.says("check", office.write().exports).split())

    assert "GADE 10 10 9 subjects (set for this degree with to_pass)" in said
    assert "LIGHT 9 9 9 subjects (the degree's usual first-year load)" in said
    assert "The grades of LIGHT end in 2013" in said
    office.publish()
    assert "The grades of LIGHT end in 2013" in office.report()
    assert office.public("SELECT students, failed FROM failure_index") == [(150, 0), (150, 20)]
    assert office.internal(
        "SELECT cohort, retained, dropped_out FROM cohort_outcomes WHERE degree = 'LIGHT'"
    ) == [(2010, 150, 0), (2012, None, None)]


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ("credits_to_pass = 60", "study.credits_to_pass is set, but the exports give no credits"),
        ("to_pass = { GADE = 9, GAED = 9 }", 'study.to_pass names "GAED"'),
    ],
)
def test_a_setting_that_the_exports_contradict_is_named(office, setting, named):
    two_years(office, 20, 5)
    office.settings(study=f"current_year = 2012\n{setting}", rule={})
    assert named in office.write().refusal(status=2)


def test_the_admission_is_the_one_that_belongs_to_the_cohort(office):
    (student,) = office.enrol(1, admitted_with="6")
    office.admissions.append([student, "2012-13", "JUN", "cfgs", "APTE", "", "9,5"])
    office.grades.append(grade(student, 1, degree="LATER", year="2012"))
    office.write().publish()
    found = office.internal(
        "SELECT degree, admission_grade, route FROM student_degrees ORDER BY ALL"
    )
    assert found == [("GADE", 6, "PAU"), ("LATER", 9.5, "CFGS")]


@pytest.mark.parametrize(("usual", "above"), [(300, 10), (12, 8), (40, 160)])
@pytest.mark.slow
def test_grades_up_to_14_are_refused_and_both_remedies_count_everyone(office, usual, above):
    office.enrol(usual, failed=5)
    office.enrol(above, failed=1, admitted_with="13,2")
    message = office.write().refusal()
    assert "study.scale and study.bands" in message
    assert "max_rejected_share" not in message

    lines = "\n".join(re.findall(r"^(?:scale|bands) = .*", message, re.MULTILINE))
    drafted = tomllib.loads(office.says("init", office.exports))["study"]
    assert tomllib.loads(lines).items() <= drafted.items()
    office.settings(study=f"current_year = 2016\n{lines}")
    office.publish()
    cells = office.internal("SELECT band, students, failed FROM failure_index")
    assert cells == [("AP", usual, 5), ("EX", above, 1)]


def test_a_few_grades_above_the_scale_are_not_rejected_in_silence(office):
    office.enrol(300, failed=5)
    office.enrol(9, admitted_with="10,5")
    office.enrol(3, admitted_with="65")
    assert "are rejected: 9, first in acces.txt on line 301" in office.write().publish().stderr
