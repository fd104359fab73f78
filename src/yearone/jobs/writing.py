"""Where a job's output goes: one file, whose ending picks its form, or a table in Cassandra."""

import csv
import io
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from string.templatelib import Template

import pyarrow as pa
import pyarrow.parquet as parquet

from yearone.jobs.addresses import is_cassandra
from yearone.mapreduce.job import MAIN_OUTPUT, Job
from yearone.mapreduce.outputs import Outputs
from yearone.support import database
from yearone.support.atomic import replacing
from yearone.support.database import quoted
from yearone.support.errors import SettingsError
from yearone.support.files import is_folder
from yearone.support.parallel import in_parallel
from yearone.support.spreadsheets import FORMULA

log = logging.getLogger(__name__)

SEPARATORS = {".tsv": "\t", ".csv": ","}
PARQUET = ".parquet"


def open_destination(place: str | Path, job: Job) -> Callable[[Outputs], None]:
    """Raises now, and not after the job, if the output could not be written."""
    if is_cassandra(str(place)):
        from yearone.jobs.cassandra import open_table

        return open_table(str(place), job)
    path = Path(place)
    if path.suffix.lower() not in (*SEPARATORS, PARQUET):
        raise SettingsError(f"The output {path} must end in .tsv, .csv or .parquet.")
    if not is_folder(path.parent) or is_folder(path):
        raise SettingsError(f"The output {path} must be a file in a folder that exists.")
    if path.suffix.lower() != PARQUET:
        for column in job.outputs[MAIN_OUTPUT]:
            kind = column.type.value_type if pa.types.is_list(column.type) else column.type
            if pa.types.is_nested(kind) or pa.types.is_binary(kind) or pa.types.is_duration(kind):
                raise SettingsError(f"Text cannot hold the column {column.name!r}. Write .parquet.")
    return partial(_write_all, path, job)


def _write_all(path: Path, job: Job, outputs: Outputs) -> None:
    _write(path, outputs.files())
    for name in job.side_outputs:
        beside = path.with_suffix(f".{name}{path.suffix}")
        _write(beside, outputs.files(name))
        log.info("The side output %s is %s", name, beside)


def _write(path: Path, files: list[Path]) -> None:
    """The file appears whole or not at all, with the parts in their order."""
    with replacing(path) as draft:
        if path.suffix.lower() == PARQUET:
            _write_parquet(draft, files)
        else:
            _write_text(draft, files, path.suffix.lower())


def _write_parquet(path: Path, files: list[Path]) -> None:
    schema = parquet.read_schema(files[0])
    with parquet.ParquetWriter(path, schema, dictionary_pagesize_limit=1 << 16) as writer:
        for rows in in_parallel(lambda file: parquet.ParquetFile(file).read(), files):
            writer.write_table(rows)


def _write_text(path: Path, files: list[Path], ending: str) -> None:
    schema, header = parquet.read_schema(files[0]), io.StringIO()
    csv.writer(header, delimiter=SEPARATORS[ending], lineterminator="\n").writerow(schema.names)
    cells = [_as_cell(t"#{at + 1:sql}", kind, ending) for at, kind in enumerate(schema.types)]
    if not any(parquet.read_metadata(file).num_rows for file in files):
        path.write_text(header.getvalue(), "utf-8")
        return
    rows = t"SELECT {cells} FROM read_parquet([{files}], hive_partitioning = false)"
    # DuckDB's own header would rename columns that differ only in letter case.
    around = t"HEADER false, PREFIX {header.getvalue()}, SUFFIX {'\n'}"
    form = t"FORMAT csv, DELIMITER {SEPARATORS[ending]}, {around}"
    with database.connect({}) as db:
        db.execute(quoted(t"COPY ({rows}) TO {path.resolve()} ({form})"))


def _as_cell(value: Template, kind: pa.DataType, ending: str) -> Template:
    if pa.types.is_list(kind):
        value = t"array_to_string({value}, ',')"
    elif not (pa.types.is_string(kind) or pa.types.is_large_string(kind)):
        return value
    if ending == ".csv":
        value = t"if(regexp_matches({value}, {FORMULA}), '''' || {value}, {value})"
    return t"nullif({value}, '')"
