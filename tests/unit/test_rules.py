"""The rules in include/sql/rules/, on a few rows of facts."""

import pyarrow as pa
import pytest

from yearone import bundled
from yearone.config.settings import Settings
from yearone.mapreduce.job import load_job
from yearone.mapreduce.steps import Task

FACTS, RULES = (load_job(bundled.JOBS / name) for name in ("student_degrees", "failure_index"))
USUAL = {
    "degree": "GADE",
    "cohort": 2012,
    "earliest_cohort": 2012,
    "subjects_so_far": [5, 10, 20],
    "credits_so_far": [30, 60, 120],
    "subjects_in_cohort_year": 10,
    "credits_in_cohort_year": 60,
    "subjects_recognised": 0,
    "credits_recognised": 0,
    "has_subject_enrolments": True,
    "admission_grade": 6.5,
    "admission_year": 2011,
}


def standing(changes, others=({},) * 4, graded=(2010, 2016), successor="", **study):
    """What job 2 makes of a student, among others. Each is given as changes to the usual one."""
    rows = [USUAL | each | {"student": str(n)} for n, each in enumerate([changes, *others])]
    facts = pa.Table.from_pylist(rows, FACTS.output)
    params = Settings.model_validate({"study": study}).params()
    years = [("OTHER", 2010), ("OTHER", 2016), *(("GADE", year) for year in graded)]
    side_outputs = {
        "loads": Task(FACTS, bundled.JOBS / FACTS.name, {}).run("loads.sql", None, facts=facts),
        "grade_counts": pa.Table.from_pylist(
            [{"degree": d, "year": y, "used": 9} for d, y in years]
        ),
        "degrees": pa.table({"degree": ["GADE"], "successor": [successor]}),
    }
    task = Task(RULES, bundled.JOBS / RULES.name, params)
    task.shared = task.summarise("student_degrees", side_outputs.get)
    return task.run("students.sql", None, facts=facts).sort_by("student").to_pylist()[0]


@pytest.mark.parametrize(
    ("changes", "study", "expected"),
    [
        ({}, {}, {"credits_passed": 60, "passed_first_year": True, "status": "counted"}),
        ({"credits_so_far": [30, 59.5, 120]}, {}, {"passed_first_year": False}),
        ({"credits_so_far": [60]}, {"within_years": 3}, {"credits_passed": 60}),
        ({}, {"within_years": 1}, {"credits_passed": 30, "subjects_passed": 5}),
        ({}, {"within_years": "all"}, {"credits_passed": 120}),
        ({}, {"subjects_to_pass": 11}, {"needed": 11, "passed_first_year": False}),
        ({}, {"credits_to_pass": 61, "to_pass": {"gade": 48}}, {"needed": 48}),
        ({"credits_recognised": 30}, {}, {"entry": "transfer", "status": "left_out"}),
        ({"credits_recognised": 29.5}, {}, {"entry": "new"}),
        ({"credits_in_cohort_year": 44.5}, {}, {"entry": "part_time", "status": "left_out"}),
        ({"credits_in_cohort_year": 45}, {}, {"entry": "new"}),
        ({"credits_in_cohort_year": 6, "has_subject_enrolments": False}, {}, {"entry": "new"}),
        ({"credits_in_cohort_year": 30}, {"leave_out": []}, {"status": "counted"}),
        ({"earliest_cohort": 2011}, {}, {"entry": "moved", "status": "counted"}),
        ({"earliest_cohort": 2011}, {"leave_out": ["moved"]}, {"status": "left_out"}),
        ({"admission_grade": 6.999}, {}, {"band": "AP"}),
        ({"admission_grade": 7}, {}, {"band": "NT"}),
        ({"admission_grade": None}, {}, {"band": None, "status": "no_admission"}),
        ({"cohort": 2014}, {}, {"status": "counted"}),
        ({"cohort": 2015, "credits_recognised": 60}, {}, {"status": "in_progress"}),
        ({"cohort": 2015}, {"within_years": "all", "min_years": 1}, {"status": "counted"}),
        ({"cohort": 2010, "admission_year": 2009}, {}, {"status": "counted"}),
        ({"cohort": 2010, "admission_year": 2008}, {}, {"status": "started_before_data"}),
        ({"cohort": 2010, "admission_year": None}, {}, {"status": "started_before_data"}),
        ({}, {"first_year": 2013}, {"status": "started_before_data"}),
    ],
    ids=str,
)
def test_a_rule_on_each_side_of_its_limit(changes, study, expected):
    assert expected.items() <= standing(changes, **study).items()


@pytest.mark.parametrize(
    ("loads", "needed"),
    [([48, 48, 48, 54], 54), ([48, 48, 48, 48, 54], 48), ([72] * 4, 60), ([0] * 4, 60)],
)
def test_a_full_year_is_the_load_that_a_quarter_reach(loads, needed):
    first, *others = ({"credits_in_cohort_year": load} for load in loads)
    too_recent = [{"cohort": 2016, "credits_in_cohort_year": 59}] * 9
    assert standing(first, others + too_recent)["needed"] == needed


@pytest.mark.parametrize(
    ("latest", "successor", "status"),
    [(2015, "", "counted"), (2014, "", "in_progress"), (2014, "NEW", "counted")],
)
def test_a_degree_whose_grades_end_early_has_its_own_current_year(latest, successor, status):
    assert standing({"cohort": 2014}, graded=[latest], successor=successor)["status"] == status
