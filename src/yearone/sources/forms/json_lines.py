"""JSON Lines: an object on each line, whose keys are the names of its columns."""

from collections.abc import Iterator

import pyarrow as pa

from yearone import bundled
from yearone.sources.forms.columns import Columns, tabular_text
from yearone.sources.forms.decoding import utf8_lines
from yearone.sources.forms.export import Export, Text
from yearone.support import arrays, database
from yearone.support.errors import DataRefusedError
from yearone.support.parallel import in_parallel


def read(export: Export) -> Iterator[Text]:
    yield tabular_text(export, in_parallel(_values, _batches(export)))


def _batches(export: Export) -> Iterator[tuple[pa.StringArray, dict[str, str]]]:
    """Lines, with the key that stands for each field."""
    keys: list[str] = []
    above = 0
    for lines, first_faulty, seen in in_parallel(_surveyed, utf8_lines(export)):
        if first_faulty is not None:
            raise DataRefusedError(
                f"{export.name}, line {above + first_faulty + 1}: this is not one whole JSON "
                "object. Export the file again, with an object on each line."
            )
        above += len(lines)
        # An object may leave out a key that has no value.
        if keys := sorted({*keys, *seen}):
            found = export.header_names.positions(keys, "it")
            yield lines, {field: keys[at] for field, at in found.items()}
        else:
            yield lines, {export.source.required[0]: ""}


def _surveyed(lines: pa.StringArray) -> tuple[pa.StringArray, int | None, list[str]]:
    ((first_faulty, seen),) = (row.values() for row in _query("survey", lines).to_pylist())
    return lines, first_faulty, seen or []


def _values(batch: tuple[pa.StringArray, dict[str, str]]) -> Columns:
    lines, keys = batch
    pointers = ["/" + key.replace("~", "~0").replace("/", "~1") for key in keys.values()]
    flat = arrays.column(_query("values", lines, pointers=pointers), "values").flatten()
    return {field: flat[at :: len(keys)] for at, field in enumerate(keys)}


def _query(name: str, lines: pa.StringArray, **params: object) -> pa.Table:
    with database.single_threaded().cursor() as db:
        db.register("lines", pa.table({"line": lines, "number": pa.arange(0, len(lines))}))
        return db.sql(bundled.sql(f"json_lines/{name}"), params=params or None).to_arrow_table()
