"""The compiled merge of students' events agrees with plain Python."""

import random
from collections import Counter, defaultdict

import numpy as np
import pyarrow as pa
import pytest

from yearone.kernels.takings import (
    ALL_KINDS,
    REPEAT,
    count_by_course,
    merge_events,
    sum_by_career_year,
)

CREDITED, MARKED, ONCE = 2, 4, 5


def random_events(rng):
    rows = [
        (
            f"S{rng.randrange(12)}",
            rng.choice("ABC"),
            rng.choice("wxyz"),
            rng.choice([1990, 2010, 2011, 2012]),
            rng.choice([ONCE, ONCE, *range(8)]),
            rng.choice([float("nan"), -1, 0, 4.5, 6]),
        )
        for _ in range(rng.choice([0, 1, 30, 900]))
    ]
    text = pa.dictionary(pa.int32(), pa.string())
    kinds = dict.fromkeys(["student", "degree", "subject"], text)
    schema = pa.schema(kinds | {"year": pa.int16(), "event": pa.uint8(), "number": pa.float32()})
    columns = {name: [row[at] for row in rows] for at, name in enumerate(schema.names)}
    return rows, pa.record_batch(columns, schema=schema)


def plain_takings(rows):
    """By student, degree, subject and year: the kinds, and the highest credits."""
    takings = defaultdict(lambda: [0, None])
    for *key, event, number in rows:
        taking = takings[*key]
        taking[0] |= 1 << event
        if event == CREDITED and number >= 0:
            taking[1] = max(taking[1] or 0, number)
    once = [key for key, (kinds, _) in takings.items() if kinds >> ONCE & 1]
    for key in once:
        takings[key][0] |= REPEAT * any(other[:3] == key[:3] and other < key for other in once)
    return dict(takings)


@pytest.mark.parametrize("seed", range(12))
def test_takings_and_their_sums(seed):
    rows, events = random_events(random.Random(seed))
    expected = plain_takings(rows)

    takings = merge_events(events, 1 << CREDITED, 1 << MARKED, 1 << ONCE)

    careers, years, courses = (table.to_pylist() for table in takings[:3])
    found, sums, counts = {}, Counter(), Counter()
    for row in takings.rows.to_pylist():
        year, course = years[row["career_year"]], courses[row["course"]]
        student, degree = careers[year["career"]].values()
        assert (degree, year["year"]) == (course["degree"], course["year"])
        found[student, degree, course["subject"], course["year"]] = [
            row["kinds"],
            course["credits"],
        ]
        sums[row["career_year"]] += row["course"] * (row["kinds"] & 1)
        counts[row["course"]] += row["kinds"] & 1 and row["career_year"] % 2
    assert (found, len(takings.rows)) == (expected, len(expected))
    order = [(year["career"], year["year"]) for year in years]
    assert order == sorted(set(order))
    for course in courses:
        key = course["degree"], course["subject"], course["year"], MARKED
        marks = [row[5] for row in rows if row[1:5] == key and not np.isnan(row[5])]
        assert course["highest_mark"] == max(marks, default=None)

    is_odd, weights = ALL_KINDS & 1 > 0, pa.array(np.arange(len(courses)))
    (summed,) = sum_by_career_year(takings, {"odd": is_odd}, weights).columns
    assert summed.to_pylist() == [sums[at] for at in range(len(years))]
    groups = pa.array(np.arange(len(years)) % 2, pa.uint8())
    (counted,) = count_by_course(takings, {"odd": np.outer([0, 1], is_odd)}, groups).columns
    assert counted.to_pylist() == [counts[at] for at in range(len(courses))]
