"""The compiled aggregates agree with plain Python."""

import random
from itertools import accumulate

import numpy as np
import pytest

from yearone.kernels.groups import Groups


@pytest.mark.parametrize("seed", range(8))
def test_each_aggregate(seed):
    rng = random.Random(seed)
    rows = sorted({(rng.randrange(9), rng.randrange(-2, 5)) for _ in range(seed * 4)})
    group, place = np.array(rows, np.int32).reshape(-1, 2).T.copy()
    amount = np.array([rng.randrange(3) for _ in rows], np.int64)
    own = [np.flatnonzero(group == each).tolist() for each in range(10)]
    groups = Groups(group, 10)

    assert groups.sums(amount).tolist() == [amount[each].sum() for each in own]
    assert groups.lists(place).to_pylist() == [place[each].tolist() for each in own]
    assert groups.best(amount, place % 2).to_pylist() == [
        max(each, key=lambda row: (amount[row], place[row] % 2), default=None) for each in own
    ]
    by_place = [dict(zip(place[each], amount[each], strict=True)) for each in own]
    assert groups.running_totals(place, amount).to_pylist() == [
        list(accumulate(each.get(at, 0) for at in range(max(each, default=-1) + 1)))
        for each in by_place
    ]
    wanted = [3, 9, 0, 3]
    assert list(zip(*groups.join(np.array(wanted)), strict=True)) == [
        (at, row) for at, each in enumerate(wanted) for row in own[each]
    ]
