"""The optional sources, and the indicators that come from them."""

import random

import numpy as np
import pytest

from reference_indicators import Row, indicators
from support import admission, as_csv, as_text, grade, seeds
from yearone.study import records as study_records

COLUMNS = {
    "cohort_outcomes": "degree, cohort, students, retained, dropped_out, switched, "
    "graduated_on_time, graduated",
    "failure_by_cohort": "degree, cohort, students, failed, years_observed",
    "yearly_performance": "degree, year, enrolled, presented, passed",
    "subject_results": "degree, subject, year, enrolled, presented, passed, highest_mark",
    "hardest_subjects": "degree, subject, entrants, not_passed",
}
LENGTHS = {"OLD": 3, "OLDER": 4, "NEW": 2}
SUCCESSORS = {"OLD": "NEW", "OLDER": "NEW", "NEW": "NEXT"}


def random_rows(rng):
    rows = []
    for student in map("S{}".format, range(120)):
        for degree in rng.sample([*LENGTHS, "NEXT", "OTHER"], rng.choice([1, 1, 2, 3])):
            start = rng.randint(2009, 2016)
            for year in range(start, min(start + rng.randint(1, 5), 2017)):
                if rng.random() < 0.25:
                    continue
                rows.append(Row("enrolments", year, degree, student))
                for subject in map(str, rng.choices(range(8), k=rng.randrange(5))):
                    if rng.random() < 0.7:
                        credits = rng.choice([6, 6, 4.5, None])
                        rows.append(
                            Row("subject_enrolments", year, degree, student, subject, "", credits)
                        )
                    for code in rng.choices(["AP", "AP", "SU", "NP", "CV"], k=rng.randrange(3)):
                        mark = rng.choice([None, rng.randrange(101) / 10])
                        rows.append(Row("grades", year, degree, student, subject, code, mark))
            if rng.random() < 0.4:
                rows.append(Row("graduations", start + rng.randrange(6), degree, student))
    return rows


def write_sources(office, rows, by_record, by_entry):
    records = {
        key: str(n)
        for degree in {r.degree for r in rows}
        for n, key in enumerate(sorted({(r.degree, r.student) for r in rows if r.degree == degree}))
    }
    files = {
        name: [] for name in ("qualificacio", "matricules", "subject_enrolments", "assoliments")
    }
    for row in rows:
        keys = [
            str(row.year),
            row.degree,
            records[row.degree, row.student] if by_record else row.student,
        ]
        number = "" if row.number is None else str(row.number).replace(".", ",")
        if row.source == "grades":
            date = [f"01/10/{row.year} 09:00", f"{row.year + 1}-09-30"][
                len(files["qualificacio"]) % 2
            ]
            keys[0] = "2001" if by_entry else keys[0]
            files["qualificacio"].append([*keys, row.subject, "JUN", date, row.code, number])
        elif row.source == "subject_enrolments":
            files[row.source].append([*keys, row.subject, number])
        else:
            files["matricules" if row.source == "enrolments" else "assoliments"].append(keys)
    files["expedients"] = [
        [degree, number, student] for (degree, student), number in records.items()
    ]
    for name, content in files.items():
        (office.exports / f"{name}.txt").write_text(as_text(content))


@pytest.mark.parametrize("seed", seeds(8, quick=2))
def test_the_indicators_agree_with_the_plain_rules(office, seed):
    rng = random.Random(seed)
    absent = rng.sample(["enrolments", "subject_enrolments", "graduations"], seed % 4)
    rows = [row for row in random_rows(rng) if row.source not in absent]
    admitted_in = {f"S{number}": rng.randint(2006, 2009) for number in range(100)}
    successors = SUCCESSORS if seed % 3 else {}
    by_record, by_entry = seed in (1, 4, 7), seed in (2, 4)
    office.admissions = [
        admission(s, rng.choice("5689"), str(year)) for s, year in admitted_in.items()
    ]
    write_sources(office.write(), rows, by_record, by_entry)
    plans = [
        [degree, "", str(years), successors.get(degree, "")] for degree, years in LENGTHS.items()
    ]
    (office.exports / "pla.txt").write_text(as_text(plans))
    key, year_is = "record" if by_record else "student", "entry" if by_entry else "own"
    office.settings(study=f'subjects_to_pass = 2\nstudent_key = "{key}"\nyear_is = "{year_is}"')

    office.publish()

    for table, expected in indicators(rows, admitted_in, LENGTHS, successors, 2).items():
        assert len(expected) > 10
        assert office.internal(f"SELECT {COLUMNS[table]} FROM {table} ORDER BY ALL") == sorted(
            expected
        )
    assert office.internal("SELECT bool_and(read = used) FROM row_counts") == [(True,)]


@pytest.mark.parametrize("options", [[], ["--internal"]])
def test_performance_is_success_times_evaluation(demo, options):
    query = "SELECT performance_rate, success_rate * evaluation_rate FROM yearly_performance"
    rates = [pair for pair in demo.public(query, *options) if None not in pair]
    assert len(rates) > 400
    assert all(performance == pytest.approx(product) for performance, product in rates)


def test_an_enrolled_student_with_no_grade_counts_as_failed(office):
    office.enrol(5, failed=1)
    office.admissions.append(admission("Z1"))
    (office.write().exports / "enrolments.csv").write_text("Alumne;Curs;Pla\nz1;2010-11;gade\n")
    office.publish()
    assert office.internal("SELECT students, failed, no_passes FROM failure_index") == [(6, 2, 1)]

    (office.exports / "enrolments.csv").unlink()
    assert "used rows of enrolments fell from 1 to 0" in office.refusal()
    office.publish("--accept-shrink")


def test_each_optional_source_accounts_for_its_rows(office):
    office.enrol(5)
    office.settings("[checks]\nmax_rejected_share = 1")
    for name, text in {
        "matricula": "2010\tGADE\tA1\n20x0\tGADE\tA1\n",
        "assignatura": "2010\tGADE\tA1\t1\tsix\n2010\tGADE\tA1\t\t6\n",
        "expedient": "GADE\t1\tA1\nGADE\t\tA1\n",
        "pla": "GADE\tAdministració\tfour\n\tNameless\t4\n",
        "assoliment": "2014\tGADE\tA1\n2014\tGADE\tA1\tmore\n",
    }.items():
        (office.write().exports / f"{name}.txt").write_text(text)
    office.publish()
    assert office.internal("SELECT source, line, reason FROM rejects") == [
        ("degrees", 2, "missing_degree"),
        ("enrolments", 2, "bad_year"),
        ("graduations", 2, "extra_fields"),
        ("records", 2, "missing_record"),
        ("subject_enrolments", 2, "missing_subject"),
    ]
    assert office.internal(
        "SELECT count() FROM row_counts WHERE (read, used, rejected) = (2, 1, 1)"
    ) == [(5,)]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("GADE\tBusiness, and more\n", "Business, and more"),
        ("Nom;Codi\nBusiness;gade\n", "Business"),
        ("degree\nGADE\n", None),
    ],
)
@pytest.mark.slow
def test_degrees_have_a_header_only_if_it_has_a_known_name(office, text, name):
    office.enrol(150, failed=20)
    (office.write().exports / "degrees.csv").write_text(text)
    printed = office.publish().stdout
    assert office.public("SELECT degree, degree_name FROM degrees") == [("GADE", name)]
    assert office.internal("SELECT read FROM row_counts WHERE source = 'degrees'") == [(1,)]
    assert (name or "") in printed

    (office.exports / "degrees.csv").write_text("Thing;Name\nGADE;Business\n")
    assert "no column for degree" in office.refusal()


def test_records_that_share_a_fingerprint_are_told_apart(office, monkeypatch):
    monkeypatch.setattr(study_records, "fingerprints", lambda text: np.zeros(len(text), np.uint64))
    records = [("A", "11", "ANA"), ("A1", "1", "BO"), ("A", "2", "CY")]
    (office.exports / "records.txt").write_text(as_text(records))
    office.admissions = [admission(student) for *_, student in records]
    office.grades = [grade(record, 1, degree=degree) for degree, record, _ in records]
    office.grades.append(grade("3", 1, degree="A"))
    study = 'student_key = "record"\nsubjects_to_pass = 1\ncurrent_year = 2016'
    office.settings("[checks]\nmax_rejected_share = 1", study)
    office.write().publish()

    found = office.internal("SELECT student, degree FROM student_degrees ORDER BY ALL")
    assert found == [("ANA", "A"), ("BO", "A1"), ("CY", "A")]
    assert office.internal("SELECT line, reason FROM rejects") == [(4, "unknown_record")]


def test_a_record_that_is_unknown_or_has_two_students_is_rejected(office):
    office.admissions = [admission("ANA"), admission("BO")]
    office.grades = [grade("1", 1), grade("1", 1, degree="GFIS"), grade("2", 1), grade("3", 1)]
    study = 'student_key = "record"\nsubjects_to_pass = 1\ncurrent_year = 2016'
    office.settings("[checks]\nmax_rejected_share = 1", study)
    assert "records has no file" in office.write().refusal()

    records = [
        ("Pla", "Expedient", "Alumne"),
        ("GADE", 1, "ana"),
        ("GADE", 1, "ANA"),
        ("GFIS", 1, "bo"),
    ]
    (office.exports / "records.csv").write_text(
        as_csv([*records, ("GADE", 3, "ana"), ("GADE", 3, "bo")])
    )
    office.publish()

    found = office.internal("SELECT student, degree FROM student_degrees ORDER BY ALL")
    assert found == [("ANA", "GADE"), ("BO", "GFIS")]
    assert office.internal("SELECT line, reason FROM rejects") == [
        (3, "unknown_record"),
        (4, "ambiguous_record"),
    ]


def test_exports_of_a_single_year_are_not_taken_for_years_of_entry(office):
    office.enrol(20, failed=5)
    office.settings(study="current_year = 2011\nwithin_years = 1")
    office.write().publish()
    assert office.internal("SELECT students, failed FROM failure_index") == [(20, 5)]


@pytest.mark.slow
def test_years_of_entry_are_noticed_and_can_be_taken_from_the_dates(office):
    office.enrol(20, failed=5)
    for row in office.grades[5::10]:
        row[5] = "15/02/2012 10:00:00"
    figures = "SELECT students, retained, dropped_out FROM cohort_outcomes"

    assert 'year_is = "entry"' in office.write().publish().stderr
    assert office.internal(figures) == [(20, None, None)]
    assert office.internal("SELECT year, enrolled, success_rate FROM yearly_performance") == [
        (2010, None, None)
    ]

    office.settings(study="current_year = 2016\nwithin_years = 2")
    assert 'year_is = "entry"' in office.refusal()

    office.settings(study='current_year = 2012\nwithin_years = 2\nyear_is = "entry"')
    office.grades += [
        [*grade("ID7000001", 99)[:5], date, code]
        for date, code in [("", ""), ("", "AP"), ("31/02/2012", "AP")]
    ]
    assert "year_is" not in office.write().publish("--accept-shrink").stderr
    assert office.internal(figures) == [(20, 20, None)]
    assert office.internal("SELECT reason FROM rejects") == [
        ("missing_code",),
        ("missing_graded_at",),
        ("bad_graded_at",),
    ]
