"""The study's rules in plain Python, a row at a time: what the jobs must agree with."""

import math
import re
from collections import Counter, defaultdict
from functools import cache
from types import SimpleNamespace

PASSES = {"AP", "NT", "EX", "SB", "MH", "CV", "RC"}
CODES = PASSES | {"SU", "SS", "NP"}
NOT_ADMITTED = {"NO APTE", "NO APTO", "NP", "NO PRESENTAT", "NO PRESENTADO"}


@cache
def year_of(text):
    for year in range(1900, 2101):
        endings = ["", *(f"{s}{n}" for s in "-/" for n in (year + 1, str(year + 1)[2:]))]
        if text.startswith(str(year)) and text[4:] in endings:
            return year
    return None


def number_of(text):
    return float(text.replace(",", ".")) if re.fullmatch(r"-?\d+([.,]\d+)?", text) else math.nan


def admission_fate(student, year, sitting, route, outcome, test, final):
    if outcome in NOT_ADMITTED or number_of(final) == 0:
        return "ignored"
    if not student:
        return "missing_student"
    if not final:
        return "missing_final_grade"
    if math.isnan(number_of(final)):
        return "bad_number"
    return "used" if 0 <= number_of(final) <= 10 else "out_of_scale"


def grade_fate(year, degree, student, subject, sitting, graded_at, code, mark):
    if not year:
        return "missing_year"
    if not year_of(year):
        return "bad_year"
    for name, value in [
        ("degree", degree),
        ("student", student),
        ("subject", subject),
        ("code", code),
    ]:
        if not value:
            return f"missing_{name}"
    return "used" if code in CODES else "unknown_code"


def judge(rows, width, fate_of):
    """The used rows, and the fate of each line that is a row."""
    used, fates = [], {}
    for line, row in enumerate(rows, start=1):
        values = [value.strip().upper() for value in row] + [""] * (width - len(row))
        if any(values):
            fates[line] = "extra_fields" if any(values[width:]) else fate_of(*values[:width])
            if fates[line] == "used":
                used.append(values[:width])
    return used, fates


def enrolment_fate(year, degree, student, subject, credits):
    return grade_fate(year, degree, student, subject, "", "", "AP", "")


def usual_years(years):
    rows = Counter(years)
    return [year for year, count in rows.items() if count >= max(rows.values()) / 100]


def commonest(amounts):
    return max(amounts, key=lambda amount: (amounts.count(amount), amount), default=None)


def pricing(enrolments):
    """From a student, degree, subject and year to credits. None if no enrolment gives any."""
    given = [(*key, credits) for *key, credits in enrolments if credits >= 0]
    real = [row for row in given if any(other[1] == row[1] and other[4] > 0 for other in given)]

    def credits(student, degree, subject, year):
        own = max(
            (row[4] for row in real if row[:4] == (student, degree, subject, year)), default=None
        )
        usual = ([row[4] for row in real if row[1:3] == (degree, subject)],)
        usual += ([row[4] for row in real if row[2] == subject], [row[4] for row in real])
        return next(each for each in (own, *map(commonest, usual)) if each is not None)

    return cache(credits) if real else None


def chosen_admission(admissions, cohort):
    """Its grade and route, and the earliest year of any."""
    rows = [(number_of(row[6]), row[3], year_of(row[1])) for row in admissions]
    in_time = [row for row in rows if not row[2] or row[2] <= cohort]
    grade, route, _ = min(
        in_time or rows or [(None, "", 0)], key=lambda row: (-(row[0] or 0), row[1])
    )
    return grade, route or None, min((row[2] for row in rows if row[2]), default=None)


def study(
    admission_rows,
    grade_rows,
    enrolment_rows=(),
    *,
    within_years=2,
    leave_out=("transfer", "part_time"),
    subjects_to_pass=None,
    credits_to_pass=None,
    to_pass=(),
    min_years=2,
    first_year=None,
    current_year=None,
):
    """Returns each student's row, each cell's counts, and each source's fates by line."""
    admissions, admission_fates = judge(admission_rows, 7, admission_fate)
    grades, grade_fates = judge(grade_rows, 8, grade_fate)
    enrolments, enrolment_fates = judge(enrolment_rows, 5, enrolment_fate)

    credits = pricing(
        [(s, d, subject, year_of(y), number_of(c)) for y, d, s, subject, c in enrolments]
    )
    in_credits = credits and not subjects_to_pass
    window = math.inf if within_years == "all" else within_years
    years = usual_years(year_of(row[0]) for row in grades)
    first, current = first_year or min(years), current_year or max(years)

    rows_of = defaultdict(list)
    for year, degree, student, subject, *rest in grades + enrolments:
        rows_of[student, degree].append(
            (year_of(year), subject, rest[2] if rest[1:] else "enrolled")
        )
    cohorts = {key: min(rows)[0] for key, rows in rows_of.items()}

    careers = []
    for (student, degree), rows in rows_of.items():
        cohort = cohorts[student, degree]

        def amounts(codes, years, student=student, degree=degree, rows=rows, cohort=cohort):
            """Subjects and credits, each subject by its earliest row with one of the codes."""
            ordered = sorted(rows, reverse=True)
            found = {
                subject: y for y, subject, code in ordered if code in codes and y < cohort + years
            }
            return len(found), credits and sum(
                credits(student, degree, *each) for each in found.items()
            )

        own_years = usual_years(year_of(row[0]) for row in grades if row[1] == degree)
        has_ended = within_years != "all" and own_years and max(own_years) < current - 1
        grade, route, admitted_in = chosen_admission(
            [r for r in admissions if r[0] == student], cohort
        )
        if grade is None:
            status = "no_admission"
        elif cohort < first or (cohort == first and (admitted_in or 0) < first - 1):
            status = "started_before_data"
        elif cohort + (min_years if within_years == "all" else window) > (
            max(own_years) if has_ended else current
        ):
            status = "in_progress"
        else:
            status = "counted"
        careers.append(
            SimpleNamespace(
                key=(student, degree, cohort, grade),
                degree=degree,
                band=grade and ("EX" if grade >= 9 else "NT" if grade >= 7 else "AP"),
                route=route,
                status=status,
                passed=amounts(PASSES, window),
                load=amounts(CODES | {"enrolled"}, 1)[bool(in_credits)],
                recognised=amounts({"CV", "RC"}, 1)[bool(in_credits)],
                has_enrolments=amounts({"enrolled"}, 1)[0] > 0,
                has_moved=any(
                    who == student and year < cohort for (who, _), year in cohorts.items()
                ),
            )
        )

    full_years = {}
    for degree in {career.degree for career in careers}:
        loads = [c.load for c in careers if c.degree == degree and c.status == "counted"]
        reached = [
            load for load in loads if sum(other >= load for other in loads) >= len(loads) / 4
        ]
        full_years[degree] = min(60 if in_credits else 10, max(reached, default=0) or math.inf)

    students, cells = [], defaultdict(lambda: [0, 0, 0])
    for career in careers:
        full_year = full_years[career.degree]
        if career.recognised >= full_year / 2:
            entry = "transfer"
        elif career.has_enrolments and career.load < full_year * 3 / 4:
            entry = "part_time"
        else:
            entry = "moved" if career.has_moved else "new"
        status = "left_out" if career.status == "counted" and entry in leave_out else career.status
        needed = (
            dict(to_pass).get(career.degree) or subjects_to_pass or credits_to_pass or full_year
        )
        has_passed = career.passed[bool(in_credits)] >= needed
        students.append(
            (
                *career.key,
                career.band,
                *career.passed,
                needed,
                has_passed,
                entry,
                career.route,
                status,
            )
        )
        if status == "counted":
            for place, holds in enumerate([True, not has_passed, career.passed[0] == 0]):
                cells[career.degree, career.band][place] += holds
    fates = {"admissions": admission_fates, "grades": grade_fates}
    return (
        sorted(students),
        sorted((*cell, *counts) for cell, counts in cells.items()),
        fates | ({"subject_enrolments": enrolment_fates} if enrolment_rows else {}),
    )
