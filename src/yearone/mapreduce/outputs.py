"""A job's results on disk: a folder of Parquet files for each of its outputs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as parquet

from yearone.mapreduce.job import MAIN_OUTPUT, Job
from yearone.support.atomic import replacing
from yearone.support.files import entries

SMALL_BYTES = 32 << 10
FEW_FILES, MOST_JOINED = 8, 500


class Outputs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def add_all(self, files: Mapping[str, pa.Buffer | bytes], task: str) -> None:
        """What one task emitted, by output."""
        for name, file in files.items():
            (self.folder / name / f"{task}.parquet").write_bytes(file)

    def names(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())

    def files(self, name: str = MAIN_OUTPUT) -> list[Path]:
        return entries(self.folder / name)

    def read(self, name: str = MAIN_OUTPUT) -> pa.Table:
        return pa.concat_tables(parquet.ParquetFile(file).read() for file in self.files(name))


@contextmanager
def writing_outputs(job: Job, folder: Path) -> Iterator[Outputs]:
    """The folder appears whole or not at all, and no output is left without a file."""
    with replacing(folder) as partial:
        draft = Outputs(partial)
        for name in job.outputs:
            (partial / name).mkdir(parents=True)
        yield draft
        for name, schema in job.outputs.items():
            if not draft.files(name):
                parquet.write_table(schema.empty_table(), partial / name / "empty.parquet")
        for name in job.side_outputs:
            _join_small_files(draft.files(name))


def _join_small_files(files: list[Path]) -> None:
    """Or every query would have to open each one. The rows keep their order."""
    for is_small, neighbours in groupby(files, lambda path: path.stat().st_size < SMALL_BYTES):
        while is_small and len(batch := list(islice(neighbours, MOST_JOINED))) > FEW_FILES:
            tables = [parquet.ParquetFile(path).read(use_threads=False) for path in batch]
            for path in batch:
                path.unlink()
            parquet.write_table(pa.concat_tables(tables), batch[0])
