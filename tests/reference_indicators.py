"""The further indicators in plain Python: what the jobs and the warehouse must agree with."""

from collections import Counter, defaultdict
from typing import NamedTuple

from reference_study import pricing


class Row(NamedTuple):
    source: str
    year: int
    degree: str
    student: str
    subject: str = ""
    code: str = ""
    number: float | None = None


def under_earlier_plans(rows, successors):
    """Gives a recognised row of a successor the source `copy`."""
    held = {(row.student, row.degree) for row in rows if row.source != "graduations"}
    for row in rows:
        earlier = [
            old
            for old, new in successors.items()
            if new == row.degree and (row.student, old) in held
        ]
        if earlier:
            row = row._replace(
                degree=min(earlier), source="copy" if row.code == "CV" else row.source
            )
        yield row


def indicators(rows, admitted_in, lengths, successors, subjects_to_pass):
    grade_rows = Counter(row.year for row in rows if row.source == "grades")
    years = [year for year, n in grade_rows.items() if n >= max(grade_rows.values()) / 100]
    first, current, last = min(years), max(years), max(years) - 1
    credits = pricing(
        [
            (row.student, row.degree, row.subject, row.year, row.number)
            for row in rows
            if row.source == "subject_enrolments" and row.number is not None
        ]
    )
    has_graduations = any(row.source == "graduations" for row in rows)
    rows = list(under_earlier_plans(rows, successors))
    present, graduated, passes = defaultdict(set), defaultdict(list), defaultdict(set)
    for row in rows:
        if row.source == "graduations":
            graduated[row.student, row.degree].append(row.year)
        elif row.source != "copy":
            present[row.student, row.degree].add(row.year)
            if row.code in ("AP", "CV"):
                passes[row.student, row.degree].add(row.subject)

    outcomes, failure = defaultdict(list), defaultdict(list)
    for (student, degree), there in present.items():
        cohort, done = min(there), min(graduated[student, degree], default=9999)
        if student not in admitted_in:
            if cohort <= first:
                continue
        elif cohort < first or (cohort == first and admitted_in[student] < first - 1):
            continue
        elif cohort + 2 <= current:
            failure[degree, cohort].append(len(passes[student, degree]) < subjects_to_pass)
        next_two = {cohort + 1, cohort + 2}
        dropped = not there & next_two and done > cohort + 2
        others = [each for key, each in present.items() if key[0] == student and key[1] != degree]
        length = lengths.get(degree) if has_graduations else None
        facts = [
            (cohort + 1, cohort + 1 in there or done <= cohort + 1),
            (cohort + 2, dropped),
            (cohort + 2, dropped and any(each & next_two for each in others)),
            *(
                (cohort + length + n, done <= cohort + length + n) if length else (9999, 0)
                for n in (-1, 0)
            ),
        ]
        if cohort <= last:
            outcomes[degree, cohort].append(
                [holds if year <= last else None for year, holds in facts]
            )

    return {
        "cohort_outcomes": [
            (
                *key,
                len(each),
                *(None if None in fact else sum(fact) for fact in zip(*each, strict=True)),
            )
            for key, each in outcomes.items()
        ],
        "failure_by_cohort": [
            (*key, len(each), sum(each), current - key[1]) for key, each in failure.items()
        ],
        **by_subject(
            [row for row in rows if row.subject and row.year <= last], present, first, credits
        ),
    }


def by_subject(rows, present, first, usual_credits):
    takings = defaultdict(list)
    for row in rows:
        takings[row.degree, row.subject, row.year, row.student].append(row)
    takings = {key: each for key, each in takings.items() if all(row.code != "CV" for row in each)}
    given = {
        key: max(amounts)
        for key, each in takings.items()
        if (
            amounts := [
                r.number for r in each if r.source == "subject_enrolments" and r.number is not None
            ]
        )
    }

    students, credits, entrants = (defaultdict(lambda: [0, 0, 0]) for _ in range(3))
    for key, each in takings.items():
        degree, subject, year, student = key
        codes = {row.code for row in each}
        amount = given.get(key) or (
            usual_credits(None, degree, subject, year) if usual_credits else 1
        )
        for at, holds in enumerate([True, bool(codes & {"AP", "SU"}), "AP" in codes]):
            students[degree, subject, year][at] += holds
            credits[degree, year][at] += holds * amount
            entrants[degree, subject][at] += holds and year == min(present[student, degree]) > first

    marks = defaultdict(list)
    for row in rows:
        if row.code in ("AP", "SU") and row.number is not None:
            marks[row.degree, row.subject, row.year].append(row.number)
    held_back = sorted((d, p - n, n, s) for (d, s), (n, _, p) in entrants.items() if p < n)
    return {
        "yearly_performance": [(*key, *each) for key, each in credits.items()],
        "subject_results": [
            (*key, *each, max(marks[key], default=None)) for key, each in students.items()
        ],
        "hardest_subjects": [
            (degree, subject, took, -lost)
            for at, (degree, lost, took, subject) in enumerate(held_back)
            if sum(other[0] == degree for other in held_back[:at]) < 5
        ],
    }
