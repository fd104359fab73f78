"""The runs that were refused. A record holds what the log said, and so no student's id."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from yearone.home import DRY_RUN, RELEASES_KEPT, Home
from yearone.support.atomic import replacing
from yearone.support.errors import DataRefusedError
from yearone.support.files import matching


class Refusal(BaseModel):
    id: str
    cause: str
    checks: dict[str, bool]
    """Whether each check that can refuse a run was met. Empty if the run did not get that far."""


@contextmanager
def recording_refusal(home: Home, run_id: str) -> Iterator[None]:
    try:
        yield
    except DataRefusedError as error:
        if run_id.endswith(DRY_RUN):
            raise
        refusal = Refusal(id=run_id, cause=str(error), checks=dict(error.checks))
        with replacing(home.refusals / f"{run_id}.json") as draft:
            draft.write_text(refusal.model_dump_json(), "utf-8")
            draft.chmod(0o644)
        for old in _records(home)[RELEASES_KEPT:]:
            old.unlink()
        raise


def read_refusals(home: Home) -> list[Refusal]:
    """Newest first."""
    return [Refusal.model_validate_json(path.read_bytes()) for path in _records(home)]


def _records(home: Home) -> list[Path]:
    return matching(home.refusals, "*.json")[::-1]
