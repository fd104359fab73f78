"""A release in the making."""

from pathlib import Path

from yearone.mapreduce.outputs import Outputs
from yearone.releases.record import RECORD, VOLUMES, Run
from yearone.study import JOB_1, JOB_2
from yearone.support.errors import RunOverError
from yearone.support.files import exists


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
