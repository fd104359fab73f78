"""A job's inputs: the registrar's sources, lines of text, and tables of any kind."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as parquet

from yearone.config.catalog import Source
from yearone.config.settings import Settings, SourceSettings
from yearone.jobs.addresses import is_cassandra
from yearone.lake import Lake
from yearone.lake.splits import SPLIT_BYTES, Layout, Split
from yearone.mapreduce.job import Input
from yearone.mapreduce.tasks import read_split
from yearone.sources.any_table import lines_text, pick_columns, table_source, table_text
from yearone.sources.discovery import candidates, find_files
from yearone.sources.forms.export import Export, Text
from yearone.sources.layout import standard_layout
from yearone.sources.staging import Stager, unchanging
from yearone.support.digests import digest_of
from yearone.support.errors import DataRefusedError, SettingsError
from yearone.support.files import exists, is_folder
from yearone.support.parallel import in_background, in_parallel

ROWS_A_SPLIT = 1 << 19
LOCAL_SPLIT_BYTES = 16 << 20
"""Smaller than usual: a job is often over in seconds, and larger buffers take long to touch."""


@dataclass(frozen=True)
class Reading:
    empty: pa.Table
    """What the map step is given, with no rows."""
    stage: Callable[[Lake], list[Split]]


def open_input(
    spec: Input, places: list[str], params: dict[str, Any], settings: Settings, header: bool | None
) -> Reading:
    """Find an input's columns from the heads of its files. The rest is read when it is staged."""
    if spec.source:
        return _source(spec, settings.described(spec.source), places, params, settings)
    source = table_source(spec.fields, spec.names)
    readings = []
    for place in places:
        if is_cassandra(place) and not spec.lines:
            from yearone.jobs.cassandra import read_table

            readings.append(_typed(place, source, *read_table(place, source)))
            continue
        for path in _files(Path(place)):
            export = Export(source, SourceSettings(), path, _shown(path, places))
            is_parquet = path.suffix.lower() == ".parquet" and not spec.lines
            readings.append(_parquet(export) if is_parquet else _text(spec, export, header))
    if not readings:
        raise SettingsError(f"There is no file in {', '.join(places)}.")
    # An empty file has no header, and so no say in the columns.
    first, *others = [each for each in readings if each.empty.num_columns] or readings
    if not first.empty.num_columns or any(
        each.empty.schema != first.empty.schema for each in others
    ):
        raise DataRefusedError(f"The files of {', '.join(places)} must all have the same columns.")
    return Reading(first.empty, lambda lake: [split for r in readings for split in r.stage(lake)])


@contextmanager
def _staging(lake: Lake, paths: list[Path]) -> Iterator[Stager]:
    """Nothing is kept after the job, so tasks on this machine may as well read the file itself."""
    size = LOCAL_SPLIT_BYTES if lake.reads_origins else SPLIT_BYTES
    with unchanging(lambda: paths), in_background() as start:
        yield Stager(lake, start, split_bytes=size, in_place=lake.reads_origins)


def _files(place: Path) -> list[Path]:
    if not exists(place):
        raise SettingsError(f"There is no file or folder {place}.")
    return candidates(place.iterdir()) if is_folder(place) else [place]


def _shown(path: Path, places: list[str]) -> str:
    name = str(path) if len(places) > 1 else path.name
    return name.encode(errors="replace").decode()


def _no_rows(spec: Input, params: dict[str, Any], layout: Layout) -> pa.Table:
    split = Split(digest="", size=1, file="", lines=1, layout=layout)
    return read_split(spec, params, split, pa.py_buffer(b"\n")).slice(0, 0)


def _source(
    spec: Input, source: Source, places: list[str], params: dict[str, Any], settings: Settings
) -> Reading:
    paths = []
    for place in map(Path, places):
        paths += find_files(place, settings)[source.name] if is_folder(place) else _files(place)
    if not paths and not source.is_optional:
        raise SettingsError(f"No file in {', '.join(places)} is named for {source.name}.")
    exports = [Export(source, settings.source(source.name), path, path.name) for path in paths]

    def stage(lake: Lake) -> list[Split]:
        with _staging(lake, paths) as stager:
            return stager.stage_source(exports)

    return Reading(_no_rows(spec, params, standard_layout(source)), stage)


def _text(spec: Input, export: Export, header: bool | None) -> Reading:
    def open_text() -> Text:
        return lines_text(export) if spec.lines else table_text(export, header)

    layout = open_text().layout

    def stage(lake: Lake) -> list[Split]:
        with _staging(lake, [export.path]) as stager:
            return stager.stage(export, open_text())

    return Reading(_no_rows(spec, {}, layout) if layout.positions else pa.table({}), stage)


def _parquet(export: Export) -> Reading:
    try:
        schema = parquet.read_schema(export.path)
    except OSError, pa.ArrowException:
        raise export.unreadable("it is not a whole Parquet file") from None
    columns = [schema.names[at] for at in pick_columns(export.name, export.source, schema.names)]

    def tables() -> Iterator[pa.Table]:
        with unchanging(lambda: [export.path]), parquet.ParquetFile(export.path) as file:
            yield from map(pa.table, file.iter_batches(ROWS_A_SPLIT, columns=columns))

    return _typed(export.name, export.source, schema.empty_table().select(columns), tables)


def _typed(
    name: str, source: Source, empty: pa.Table, tables: Callable[[], Iterable[pa.Table]]
) -> Reading:
    """Columns keep their types. A named field that holds lists gives a row for each item."""

    def arranged(rows: pa.Table) -> pa.Table:
        if not source.fields:
            return rows
        rows = rows.rename_columns(list(source.fields)).combine_chunks()
        for at, field in enumerate(source.fields):
            if pa.types.is_list(rows[at].type) or pa.types.is_large_list(rows[at].type):
                others = rows.remove_column(at).take(pc.list_parent_indices(rows[at]))
                rows = others.add_column(at, field, pc.list_flatten(rows[at]))
        return rows

    def stage(lake: Lake) -> list[Split]:
        def store(rows: pa.Table) -> Split:
            sink = pa.BufferOutputStream()
            parquet.write_table(arranged(rows), sink, compression="none", write_statistics=False)
            data = sink.getvalue()
            split = Split(digest=digest_of(data), size=data.size, file=name)
            lake.put(split.digest, data)
            return split

        return list(in_parallel(store, filter(len, tables())))

    return Reading(arranged(empty), stage)
