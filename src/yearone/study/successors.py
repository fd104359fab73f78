"""A change of plan is not a failure."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from yearone.kernels.dictionary_encoding import group_codes
from yearone.study.events import Event
from yearone.support import arrays


def follow_successors(events: pa.RecordBatch, degrees: pa.Table) -> pa.RecordBatch:
    """Count a successor's events under the earlier degree, for students who were in both.

    It goes one hop. A student who was in two earlier degrees goes to the one whose code is first.
    """
    degrees = degrees.sort_by([("degree", "descending")])
    earlier, later = (
        pc.index_in(degrees[name], events["degree"].dictionary) for name in ("degree", "successor")
    )
    hops = [
        (old, new)
        for old, new in zip(earlier.to_pylist(), later.to_pylist(), strict=True)
        if None not in (old, new) and old != new
    ]
    if not hops:
        return events

    written, event = arrays.codes(events["degree"]), np.asarray(events["event"])
    (student, degree), pair = group_codes(events["student"], events["degree"])
    was_present = np.zeros(len(student), bool)
    was_present[pair[event != Event.GRADUATED.value]] = True
    counted_under = degree.copy()
    for old, new in hops:
        in_new = np.flatnonzero(degree == new)
        in_both = np.isin(student[in_new], student[(degree == old) & was_present])
        counted_under[in_new[in_both]] = old

    moved_to = counted_under.take(pair)
    is_copy = (moved_to != written) & (event == Event.RECOGNISED.value)
    event = np.where(is_copy, np.uint8(Event.CARRIED_OVER), event)
    changed = {"degree": arrays.with_codes(events["degree"], moved_to), "event": event}
    return pa.record_batch({name: changed.get(name, events[name]) for name in events.column_names})
