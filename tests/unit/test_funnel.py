"""The funnel's limits mean what they say, on simulated degrees."""

import numpy as np
import pyarrow as pa
import pytest

from yearone.config.settings import Settings
from yearone.support import database
from yearone.warehouse.declarations import load_tables
from yearone.warehouse.tables import Warehouse

CELLS = 12_000


def funnel(degrees, typical, spread, size, planted=None):
    """Each band is a university of its own, whose degrees differ only by a spread of log odds."""
    rng = np.random.default_rng(degrees)
    band, degree = np.divmod(np.arange(CELLS // degrees * degrees), degrees)
    students = np.maximum(size * rng.lognormal(0, 0.8, len(band)), 10).astype(int)
    odds = typical / (1 - typical) * rng.lognormal(0, spread, len(band))
    chance = odds / (1 + odds)
    if planted:
        students[degree == 0], chance[degree == 0] = 300, planted
    failed = rng.binomial(students, chance)
    cells = {"degree": degree, "band": band, "students": students, "failed": failed}
    with database.connect({}) as db:
        Warehouse(db, Settings().params())
        db.register("failure_index", pa.table(cells | {"failure_index": failed / students}))
        found = db.sql(load_tables()["funnel"].query).fetchnumpy()
    is_flagged = abs(found["standard_errors"]) > 3.0902
    is_outside = (found["failure_index"] < found["low_limit"]) | (
        found["failure_index"] > found["high_limit"]
    )
    assert (len(is_flagged), is_flagged.tolist()) == (len(band), is_outside.tolist())
    return is_flagged[found["degree"] == 0] if planted else is_flagged


@pytest.mark.parametrize("degrees", [5, 20, 70])
@pytest.mark.parametrize(
    ("typical", "spread", "size"), [(0.4, 0, 150), (0.4, 0.3, 150), (0.4, 0.6, 300), (0.1, 0.4, 20)]
)
def test_at_most_half_a_percent_of_ordinary_cells_are_flagged(degrees, typical, spread, size):
    assert funnel(degrees, typical, spread, size).mean() <= 0.005


@pytest.mark.parametrize(("degrees", "spread"), [(10, 0), (20, 0.2), (70, 0.3)])
def test_a_planted_bad_cell_is_found(degrees, spread):
    assert funnel(degrees, 0.35, spread, 150, planted=0.8).mean() > 0.95
