"""Small exports with every kind of fault, from a seed."""

import random

from support import admission, as_text, grade

FAULTS = ["", " ", "??", "2011-13", "1850", "0", "-1", "22,5", "NaN", "inf", "no apte", "1 2"]
LENIENT = "[checks]\nmax_rejected_share = 1\nmin_matched_share = 0\nmax_lost_zeros = 999"


def roughen(rng, row):
    row = [rng.choice([str, str, str.upper, str.lower, " {} ".format])(value) for value in row]
    match rng.randrange(30):
        case 0 | 1 | 2:
            row[rng.randrange(len(row))] = rng.choice(FAULTS)
        case 3:
            return row[: rng.randrange(len(row))]
        case 4:
            return row + rng.choices(["", " ", "more"], k=rng.randint(1, 3))
        case 5:
            return [rng.choice(["", "", "", " ", "x"]) for _ in row]
    return row


def random_exports(rng):
    """Admissions and grades."""
    shapes = ["{}", "0{}", "{}z", "ñ{}", "a-rather-long-identifier-{}"]
    students = [rng.choice(shapes).format(rng.randrange(30)) for _ in range(50)]

    def year(start):
        return rng.choice(["{0}", "{0}-{1}", "{0}/{2:02}", "{0}-{2:02}"]).format(
            start, start + 1, (start + 1) % 100
        )

    finals = ["5", "6,999", "7", "7.000", "8,5", "9", "10", "0,000"]
    admissions = [
        admission(rng.choice(students), rng.choice(finals), year(rng.randint(2006, 2014)))
        for _ in range(80)
    ]
    for row in admissions:
        row[3] = rng.choice(["PAU", "CFGS", ""])
    starts = {student: rng.randint(2009, 2014) for student in students}
    grades = [
        grade(
            student,
            rng.choice([rng.randrange(6), rng.randrange(200)]),
            rng.choice(["AP", "AP", "MH", "CV", "SU", "SU", "NP"]),
            rng.choice(
                ["GADE", "GADE", "0101", "101", "física", *["closed"] * (starts[student] < 2012)]
            ),
            year(starts[student] + rng.randrange(3)),
        )
        for student in rng.choices(students, k=900)
    ]
    grades += [grade(students[0], 1, year="1995"), grade(students[1], 1, year="2050")]
    return [roughen(rng, row) for row in admissions], [roughen(rng, row) for row in grades]


def random_enrolments(rng, grades, credits=("6", "6", "4,5", "30", "0", "")):
    """In about half of the subjects that have a grade, and in a few others. 101 writes only 0."""
    rows = [row[:4] for row in rng.choices(grades, k=600) if row[3:]]
    rows += [[*row[:3], "ungraded"] for row in rows[:50]]
    return [
        roughen(rng, [*row, "0" if row[1].strip() == "101" else rng.choice(credits)])
        for row in rows
    ]


def fill(office, seed=1):
    """Under the default rule, with credits, of which some are the subject's usual ones."""
    rng = random.Random(seed)
    office.admissions, office.grades = random_exports(rng)
    (office.exports / "assignatura.txt").write_text(as_text(random_enrolments(rng, office.grades)))
    office.settings(f"{LENIENT}\n[publish]\nmin_degree_students = 0", study="", rule={})
    return office.write()
