"""Running any MapReduce job from Python, as `yearone job` does.

>>> from yearone import jobs
>>> jobs.collect("word_count", {"text": "notes/"})
>>> jobs.run("grep", {"text": "notes/"}, "found.csv", params={"pattern": "GADE"}, engine="spark")
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as parquet

from yearone import bundled
from yearone.engines import ENGINES
from yearone.home import Home
from yearone.jobs.chain import Chain
from yearone.jobs.writing import open_destination
from yearone.mapreduce.job import DEFINITION, Job, load_job
from yearone.mapreduce.steps import Rows, Task
from yearone.support.errors import SettingsError
from yearone.support.files import exists, matching

__all__ = ["Job", "Rows", "Task", "catalogue", "collect", "new", "run"]

type Place = str | Path
"""A file, a folder of files, or cassandra://host/keyspace/table."""
type Param = bool | int | float | str


def catalogue() -> dict[str, Job]:
    """The jobs that come with yearone, by name."""
    folders = (path.parent for path in matching(bundled.JOBS, f"*/{DEFINITION}"))
    return {folder.name: load_job(folder) for folder in folders}


def run(
    job: str | Path,
    inputs: Mapping[str, Place | Sequence[Place]],
    output: Place,
    *,
    params: Mapping[str, Param] | None = None,
    engine: str = ENGINES[0],
    home: str | Path | None = None,
    header: bool | None = None,
) -> int:
    """Run a job of the catalogue or in a folder, and replace `output`. Returns its count of rows.

    `header` says whether text tables start with a row of names, where that cannot be told.
    """
    chain = Chain(job, inputs, params or {}, header)
    write = open_destination(output, chain.job)
    with chain.results(engine, Home(home)) as outputs:
        write(outputs)
        return sum(parquet.read_metadata(file).num_rows for file in outputs.files())


def collect(
    job: str | Path,
    inputs: Mapping[str, Place | Sequence[Place]],
    *,
    params: Mapping[str, Param] | None = None,
    engine: str = ENGINES[0],
    home: str | Path | None = None,
    header: bool | None = None,
) -> pa.Table:
    """Like `run`, for an output that fits in memory."""
    with Chain(job, inputs, params or {}, header).results(engine, Home(home)) as outputs:
        return outputs.read()


def new(folder: str | Path) -> Path:
    """Make a job's folder, with an example that runs."""
    if exists(Path(folder)):
        raise SettingsError(f"{folder} exists already. Give a new folder.")
    Path(folder).parent.mkdir(parents=True, exist_ok=True)
    return bundled.JOB_TEMPLATE.copy(Path(folder))
