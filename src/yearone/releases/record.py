"""The record of a run: what it read, under which settings, and with which code."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, model_validator

from yearone import __version__
from yearone.config.settings import Settings
from yearone.lake.splits import Inputs, same_inputs
from yearone.support.errors import YearoneError

FORMAT_VERSION = 2
"""Raise it whenever what a release stores changes. Every older format must still open."""

RECORD = "run.json"
VOLUMES = "volumes.parquet"


class Run(BaseModel):
    """Written once by staging, read by every later step, and kept in the release."""

    model_config = ConfigDict(frozen=True)

    id: str
    format_version: int = FORMAT_VERSION
    version: str = __version__
    code: str = ""
    """The digest of the code that made it. Format 1 has none."""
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

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, record: Any) -> Any:
        """It left nobody out, and wrote null for no window."""
        if record.get("format_version") == 1:
            study = record["settings"]["study"]
            study |= {"within_years": study["within_years"] or "all", "leave_out": []}
        return record

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            run = cls.model_validate(json.loads((folder / RECORD).read_bytes()))
        except ValueError, LookupError, AttributeError, FileNotFoundError:
            raise YearoneError(
                f"{folder / RECORD} is damaged. Restore it from a backup, or remove its folder."
            ) from None
        if run.format_version > FORMAT_VERSION:
            raise YearoneError(f"{folder} was made by yearone {run.version}. Upgrade to use it.")
        return run

    def save(self, folder: Path) -> None:
        (folder / RECORD).write_text(self.model_dump_json(), "utf-8")

    def is_asked_the_same(self, other: Run) -> bool:
        """Whether both have the same inputs, settings and suites."""
        deciding = {"settings", "own_suites"}
        is_alike = self.model_dump(include=deciding) == other.model_dump(include=deciding)
        return is_alike and same_inputs(self.inputs, other.inputs)

    def digests(self) -> set[str]:
        return {split.digest for splits in self.inputs.values() for split in splits}

    def params(self) -> dict[str, Any]:
        return self.settings.params() | {"accept_shrink": self.accept_shrink}
