"""The home folder: the lake, the run in progress, the releases, and which of them is current."""

import logging
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from yearone.support.atomic import flush, remove_drafts, replacing
from yearone.support.errors import SettingsError
from yearone.support.files import exists, is_folder, matching

if TYPE_CHECKING:
    from filelock import BaseFileLock

log = logging.getLogger(__name__)

HOME_VARIABLE = "YEARONE_HOME"
DEFAULT_HOME = "yearone-home"

PUBLIC_DATABASE = "public.duckdb"
INTERNAL_DATABASE = "internal.duckdb"
REPORT = "report.html"
DATABASE_FILES = {"internal": INTERNAL_DATABASE, "public": PUBLIC_DATABASE}
PUBLIC_FILES = (PUBLIC_DATABASE, REPORT)

RELEASES_KEPT = 30
RELEASES_WITH_INPUTS = 2
WHAT_IF = "-what-if"
"""Ends the id of a run that tries other thresholds, and does not become current."""
DRY_RUN = "-dry-run"
"""Ends the id of a run that will leave nothing behind."""
RUN_ID = re.compile(rf"\d{{8}}T\d{{6}}\.\d{{3}}Z({WHAT_IF})?")

Mark = Literal["pinned", "withdrawn"]


class Home:
    def __init__(self, path: str | Path | None = None) -> None:
        given = path or os.environ.get(HOME_VARIABLE) or DEFAULT_HOME
        self.path = Path(given).expanduser().resolve()
        if "?" in str(self.path):
            raise SettingsError(f"DuckDB cannot write under {self.path}. Give a home with no `?`.")
        self.lake = self.path / "lake"
        self.cache = self.path / "cache"
        self.work = self.path / "work"
        self.releases = self.path / "releases"
        self.refusals = self.path / "refusals"
        self.marks = self.path / "marks"
        self.outputs = self.path / "outputs"
        self.current = self.path / "current"
        self.suites = self.path / "checks"

    @cached_property
    def _lock(self) -> BaseFileLock:
        from filelock import FileLock  # A query is spared loading it.

        return FileLock(self.path / ".lock", mode=0o600)

    def prepare(self) -> None:
        for shared in (self.releases, self.refusals, self.marks):
            shared.mkdir(parents=True, exist_ok=True)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Wait to be the home's only writer. What is made meanwhile is private to its owner."""
        self.prepare()
        try:
            self._lock.acquire(blocking=False)
        except TimeoutError:
            log.info("Waiting for another run in %s", self.path)
            self._lock.acquire()
        umask = os.umask(0o077)
        try:
            yield
        finally:
            os.umask(umask)
            self._lock.release()

    def current_release(self) -> Path | None:
        return self.releases / self.current.readlink().name if is_folder(self.current) else None

    def all_releases(self) -> list[Path]:
        """Newest first."""
        found = matching(self.releases, f"*/{PUBLIC_DATABASE}")
        return sorted((database.parent for database in found), reverse=True)

    def release(self, release_id: str | None = None) -> Path:
        """The folder of the named release, or else of the current one."""
        if release_id in (None, "current"):
            if current := self.current_release():
                return current
            raise SettingsError(
                f"Nothing is published in {self.path}. Try `yearone demo` or `yearone run`, "
                "or give another --home."
            )
        for release in self.all_releases():
            if release.name == release_id:
                return release
        raise SettingsError(f"There is no release {release_id!r}. See `yearone releases`.")

    def release_before(self, release: Path) -> Path | None:
        earlier = (other for other in self.all_releases() if other < release)
        return next((other for other in earlier if not is_what_if(other)), None)

    def add_release(self, draft: Path, release_id: str) -> Path:
        """Turn a finished folder into a release. Safe to repeat after a crash."""
        release = self.releases / release_id
        if not exists(release):
            for file in draft.iterdir():
                file.chmod(0o444 if file.name in PUBLIC_FILES else 0o400)
                flush(file)
            draft.chmod(0o755)
            flush(draft)
            draft.rename(release)
            flush(self.releases)
        return release

    def make_current(self, release: Path) -> None:
        with replacing(self.current, durable=True) as link:
            link.symlink_to(release.relative_to(self.path))

    def roll_back(self, release: Path) -> None:
        """Make `release` current, and keep the next run from publishing the later ones again."""
        if is_what_if(release):
            raise SettingsError(
                f"{release.name} is a what-if. To make it current, put its thresholds in the "
                "settings and run."
            )
        for other in self.all_releases():
            self.mark(other, "withdrawn", other > release and not is_what_if(other))
        self.make_current(release)

    def mark(self, release: Path, mark: Mark, holds: bool) -> None:
        """Marks stand outside a release, whose files are never written again."""
        path = self.marks / f"{release.name}.{mark}"
        if holds:
            path.touch()
        else:
            path.unlink(missing_ok=True)
        flush(self.marks)

    def marked(self, mark: Mark) -> list[Path]:
        return [r for r in self.all_releases() if exists(self.marks / f"{r.name}.{mark}")]

    def kept(self, count: int) -> set[Path]:
        """The newest `count` releases and as many what-ifs, the pinned ones and the current one."""
        releases = self.all_releases()
        what_ifs = list(filter(is_what_if, releases))
        others = [release for release in releases if release not in what_ifs]
        current = filter(None, [self.current_release()])
        return {*others[:count], *what_ifs[:count], *self.marked("pinned"), *current}

    def prune_releases(self) -> None:
        for release in set(self.all_releases()) - self.kept(RELEASES_KEPT):
            # Moved first, so that a crash leaves no half release among the whole ones.
            shutil.rmtree(release.rename(self.work / f"pruned-{release.name}"))
            self.mark(release, "withdrawn", False)

    def clear_work(self) -> None:
        for folder in (self.path, self.refusals):
            remove_drafts(folder)
        shutil.rmtree(self.work, ignore_errors=True)
        self.work.mkdir()


def is_a_home(folder: Path) -> bool:
    return is_folder(folder / "releases") and is_folder(folder / "refusals")


def new_id(moment: datetime) -> str:
    return f"{moment:%Y%m%dT%H%M%S}.{moment.microsecond // 1000:03}Z"


def started_at(run_id: str) -> datetime:
    return datetime.fromisoformat(run_id.partition("-")[0])


def is_what_if(run: Path) -> bool:
    return run.name.endswith(WHAT_IF)
