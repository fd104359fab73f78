"""The study's rules in plain Python, a row at a time: what the jobs must agree with."""

import math
import re
from collections import Counter, defaultdict

PASSES = {"AP", "NT", "EX", "SB", "MH", "CV", "RC"}
CODES = PASSES | {"SU", "SS", "NP"}
NOT_ADMITTED = {"NO APTE", "NO APTO", "NP", "NO PRESENTAT", "NO PRESENTADO"}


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


def study(admission_rows, grade_rows, subjects_to_pass=10, min_years=2, within_years=None):
    """Returns each student's row, each cell's counts, and each source's fates by line."""
    admissions, admission_fates = judge(admission_rows, 7, admission_fate)
    grades, grade_fates = judge(grade_rows, 8, grade_fate)

    rows_a_year = Counter(year_of(row[0]) for row in grades)
    years = [year for year, n in rows_a_year.items() if n >= max(rows_a_year.values()) / 100]
    records = defaultdict(list)
    for year, degree, student, subject, _, _, code, _ in grades:
        records[student, degree].append((year_of(year), subject, code))

    students, cells = [], defaultdict(lambda: [0, 0, 0])
    for (student, degree), rows in records.items():
        cohort = min(year for year, _, _ in rows)
        deadline = cohort + (within_years or math.inf)
        passed = len(
            {subject for year, subject, code in rows if code in PASSES and year < deadline}
        )
        own = [row for row in admissions if row[0] == student]
        grade = max((number_of(row[6]) for row in own), default=None)
        admitted_in = min(filter(None, (year_of(row[1]) for row in own)), default=0)
        band = None if grade is None else "EX" if grade >= 9 else "NT" if grade >= 7 else "AP"
        if grade is None:
            status = "no_admission"
        elif cohort < min(years) or (cohort == min(years) and admitted_in < min(years) - 1):
            status = "started_before_data"
        elif cohort + (within_years or min_years) > max(years):
            status = "in_progress"
        else:
            status = "counted"
            for place, holds in enumerate([True, passed < subjects_to_pass, passed == 0]):
                cells[degree, band][place] += holds
        students.append(
            (student, degree, cohort, grade, band, passed, passed >= subjects_to_pass, status)
        )
    return (
        sorted(students),
        sorted((*cell, *counts) for cell, counts in cells.items()),
        {"admissions": admission_fates, "grades": grade_fates},
    )
