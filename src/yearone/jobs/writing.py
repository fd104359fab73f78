"""Where a job's output goes: one file, whose ending picks its form, or a table in Cassandra."""

import io
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

import polars as pl
import pyarrow as pa

from yearone.jobs.addresses import is_cassandra
from yearone.mapreduce.job import MAIN_OUTPUT, Job
from yearone.mapreduce.outputs import Outputs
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
    draft = path.with_name(f".{path.name}.partial")
    try:
        with draft.open("wb") as file:
            if path.suffix.lower() == PARQUET:
                parts = pl.scan_parquet(files, glob=False, hive_partitioning=False)
                parts.sink_parquet(file, compression="snappy")
            else:
                file.writelines(
                    in_parallel(partial(_as_text, path.suffix.lower()), enumerate(files))
                )
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _as_text(ending: str, numbered: tuple[int, Path]) -> memoryview:
    rows = pl.read_parquet(numbered[1], glob=False, hive_partitioning=False)
    lists = pl.selectors.list().cast(pl.List(pl.String)).list.join(",")
    text = pl.selectors.string()
    rows = rows.with_columns(lists).with_columns(pl.when(text != "").then(text))
    if ending == ".csv":
        rows = rows.with_columns(
            pl.when(text.str.contains(FORMULA))
            .then(text.str.replace("^", "'"))
            .otherwise(text)
            .name.keep()
        )
    written = io.BytesIO()
    rows.write_csv(written, separator=SEPARATORS[ending], include_header=numbered[0] == 0)
    return written.getbuffer()
