"""The record of a run: what it read, under which settings, and where its files are."""

from datetime import datetime
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from yearone import __version__
from yearone.errors import RunOverError, YearoneError
from yearone.files import exists
from yearone.mapreduce.outputs import Outputs
from yearone.settings import Settings
from yearone.sources.splits import Inputs

FORMAT_VERSION = 1
"""Of a release's files. Raise it, and migrate, when an older release would no longer open."""

RECORD = "run.json"
VOLUMES = "volumes.parquet"
JOB_1, JOB_2 = "student_degrees", "failure_index"


class Run(BaseModel):
    """Written once by staging, read by every later step, and kept in the release."""

    model_config = ConfigDict(frozen=True)

    id: str
    format_version: int = FORMAT_VERSION
    version: str = __version__
    started_at: datetime
    inputs_since: datetime
    """When a run first saw these very inputs."""
    exports: str
    engine: str
    accept_shrink: bool
    settings: Settings
    own_suites: dict[str, str]
    """The text of each file in the home's checks folder."""
    inputs: Inputs

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            run = cls.model_validate_json((folder / RECORD).read_bytes())
        except ValidationError, FileNotFoundError:
            raise YearoneError(
                f"{folder / RECORD} is damaged. Restore it from a backup, or remove its folder."
            ) from None
        if run.format_version > FORMAT_VERSION:
            raise YearoneError(f"{folder} was made by yearone {run.version}. Upgrade to use it.")
        return run

    def save(self, folder: Path) -> None:
        (folder / RECORD).write_text(self.model_dump_json(), "utf-8")

    def repeats(self, other: Run) -> bool:
        """Whether this run would publish what `other` did."""
        deciding = {"version", "settings", "own_suites"}
        is_alike = self.model_dump(include=deciding) == other.model_dump(include=deciding)
        return is_alike and same_inputs(self.inputs, other.inputs)

    def digests(self) -> set[str]:
        return {split.digest for splits in self.inputs.values() for split in splits}

    def params(self) -> dict[str, Any]:
        return self.settings.params() | {"accept_shrink": self.accept_shrink}


def same_inputs(*both: Inputs) -> bool:
    """Wherever the exports folder may be."""
    first, second = map(without_origins, both)
    return first == second


def without_origins(inputs: Inputs) -> Inputs:
    return {
        name: [split.model_copy(update={"origin": None}) for split in splits]
        for name, splits in inputs.items()
        if splits
    }


class Workspace:
    """A run's folder in the home, through which its steps hand on their results."""

    def __init__(self, folder: Path) -> None:
        if not exists(folder / RECORD):
            raise RunOverError(
                f"Run {folder.name} is over, or a later run has taken its place. "
                "Start again from staging."
            )
        self.folder = folder
        self.run = Run.load(folder)
        self.job_1 = Outputs(folder / JOB_1)
        self.job_2 = Outputs(folder / JOB_2)
        self.baseline = folder / VOLUMES
        """The volumes of the release that was current at staging, if there was one."""
        self.verdicts = folder / "verdicts.json"
        self.draft = folder / "release"
