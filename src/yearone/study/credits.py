"""How many credits a course is worth."""

import pyarrow as pa
import pyarrow.compute as pc

from yearone.support import arrays


def credits_of(courses: pa.RecordBatch, usual: pa.Table) -> pa.Array | None:
    """Those of the student's enrolment, or else the usual ones. None if the exports give none.

    `usual` has a row for each degree and subject, for each subject with an empty degree, and for
    all with both empty.
    """
    if not len(usual):
        return None
    degree, subject = (arrays.plain(courses[name]) for name in ("degree", "subject"))
    listed = arrays.joined_keys(*(arrays.column(usual, name) for name in ("degree", "subject")))
    nothing = pa.repeat("", len(courses))
    in_degree, in_any, of_all = (
        usual["credits"].take(pc.index_in(arrays.joined_keys(*key), listed))
        for key in ((degree, subject), (nothing, subject), (nothing, nothing))
    )
    # A 0 is real only in a degree that gives other credits too, and no other is in `usual`.
    own = pc.if_else(
        pc.and_(pc.equal(courses["credits"], 0), in_degree.is_null()), None, courses["credits"]
    )
    return pc.coalesce(own, in_degree, in_any, of_all).combine_chunks()
