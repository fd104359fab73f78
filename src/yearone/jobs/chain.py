"""A job with the jobs that it follows, bound to a user's inputs and params."""

import logging
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from yearone import bundled
from yearone.config.catalog import SOURCES
from yearone.config.settings import Settings
from yearone.config.settings_file import load_settings
from yearone.engines import open_engine
from yearone.home import Home
from yearone.jobs.reading import Reading, open_input
from yearone.lake.splits import Split
from yearone.mapreduce.job import DEFINITION, Input, Job, load_job
from yearone.mapreduce.outputs import Outputs
from yearone.mapreduce.runner import Engine, run_job
from yearone.mapreduce.trial import try_job
from yearone.support.errors import DamagedSplitError, DataRefusedError, SettingsError
from yearone.support.files import exists, is_folder

log = logging.getLogger(__name__)

ANY_INPUT = ""
"""Stands for the name of a job's only input."""
_TYPES = {kind.__name__: kind for kind in (bool, int, float, str)}


@dataclass
class _Link:
    folder: Path
    job: Job
    follows: dict[str, _Link]

    def walk(self) -> Iterator[_Link]:
        for earlier in self.follows.values():
            yield from earlier.walk()
        yield self

    def open_inputs(self) -> dict[str, Input]:
        """Those that the user gives, of this job and of the ones before it."""
        return {
            name: spec
            for link in self.walk()
            for name, spec in link.job.inputs.items()
            if name not in link.follows
        }


def find_job(job: str | Path, beside: Path = Path()) -> Path:
    """A plain name is looked for in the catalogue first."""
    for folder in (bundled.JOBS / job, beside / job)[isinstance(job, Path) or "/" in job :]:
        if exists(folder / DEFINITION):
            return folder.resolve()
    raise SettingsError(
        f"There is no job {str(job)!r}. Give a folder that has a {DEFINITION}, or a name from "
        "`yearone job list`."
    )


def inputs_and_params(job: str) -> tuple[list[str], dict[str, Any]]:
    """What a user gives the job. A param that has no default has its type."""
    last = _link(find_job(job), (), ())
    return list(last.open_inputs()), _declared_params(last)


class Chain:
    """Making one tries every step, so that a mistake is reported before anything is submitted."""

    def __init__(
        self,
        job: str | Path,
        inputs: Mapping[str, str | Path | Sequence[str | Path]],
        params: Mapping[str, Any],
        header: bool | None,
    ) -> None:
        self._last = _link(find_job(job), tuple(inputs), ())
        specs = self._last.open_inputs()
        places = _places(self._last.job.name, specs, inputs)
        settings = _settings_among(places, specs)
        self._params = settings.params() if any(s.source for s in specs.values()) else {}
        self._params |= _typed(self._last.job.name, _declared_params(self._last), params)
        self._readings: dict[tuple[Path, str], Reading] = {}
        for link in self._last.walk():
            empty = {}
            for name, spec in link.job.inputs.items():
                if name in link.follows:
                    empty[name] = _followed_columns(link, name)
                else:
                    reading = open_input(spec, places[name], self._params, settings, header)
                    self._readings[link.folder, name], empty[name] = reading, reading.empty
            earlier = {name: each.job for name, each in link.follows.items()}
            link.job = try_job(link.job, link.folder, self._params, empty, earlier)

    @property
    def job(self) -> Job:
        return self._last.job

    @contextmanager
    def results(self, engine_name: str, home: Home) -> Iterator[Outputs]:
        """Run the jobs. Afterwards their outputs are removed, and the lake is as it was."""
        with home.writing():
            home.work.mkdir(exist_ok=True)
            engine = open_engine(engine_name, home)
            before = engine.lake.digests()
            try:
                with tempfile.TemporaryDirectory(dir=home.work) as scratch:
                    yield self._run(self._last, engine, Path(scratch))
            except DamagedSplitError:
                raise DataRefusedError("An input changed while the job ran. Run again.") from None
            finally:
                engine.lake.keep_only(before)

    def _run(self, link: _Link, engine: Engine, scratch: Path) -> Outputs:
        inputs: dict[str, list[Split] | Outputs] = {
            name: self._run(link.follows[name], engine, scratch)
            if name in link.follows
            else self._readings[link.folder, name].stage(engine.lake)
            for name in link.job.inputs
        }
        log.info("Running %s", link.job.name)
        output = Path(tempfile.mkdtemp(dir=scratch), "outputs")
        return run_job(link.folder, inputs, self._params, engine, output, job=link.job)


def _link(folder: Path, given: tuple[str, ...], later: tuple[Path, ...]) -> _Link:
    """An input that the user gives takes the place of the job that would have made it."""
    if folder in later:
        raise SettingsError(f"Correct {folder / DEFINITION}: the job follows itself.")
    job = load_job(folder)
    follows = {
        name: _link(find_job(spec.job, folder), given, (*later, folder))
        for name, spec in job.inputs.items()
        if spec.job and name not in given
    }
    return _Link(folder, job, follows)


def _followed_columns(link: _Link, name: str) -> Any:
    earlier, fields = link.follows[name].job, link.job.inputs[name].fields
    empty = earlier.outputs["output"].empty_table()
    if missing := [field for field in fields if field not in empty.column_names]:
        raise SettingsError(
            f"Correct {link.folder / DEFINITION}: {earlier.name} has no column {missing[0]!r}."
        )
    return empty.select(fields or empty.column_names)


def _places(job: str, specs: dict[str, Input], given: Mapping[str, Any]) -> dict[str, list[str]]:
    """The name may be left out if there is one input, or if all are sources in one folder."""
    places = {
        name: [str(each)] if isinstance(each, str | Path) else list(map(str, each))
        for name, each in given.items()
    }
    if ANY_INPUT in places and (len(specs) == 1 or all(spec.source for spec in specs.values())):
        places = dict.fromkeys(specs, places.pop(ANY_INPUT)) | places
    optional = {n: [] for n, s in specs.items() if s.source and SOURCES[s.source].is_optional}  # type: ignore[var-annotated]
    if set(optional | places) != set(specs):
        wanted = " ".join(f"--input {name}=PATH" for name in specs if name not in optional)
        raise SettingsError(f"{job} takes {wanted}")
    return optional | places


def _settings_among(places: dict[str, list[str]], specs: dict[str, Input]) -> Settings:
    """A source that is given as a folder is read with that folder's settings."""
    folders = (Path(each) for name, spec in specs.items() if spec.source for each in places[name])
    folder = next(filter(is_folder, folders), None)
    return load_settings(folder.resolve()) if folder else Settings()


def _declared_params(last: _Link) -> dict[str, Any]:
    declared: dict[str, Any] = {}
    for link in last.walk():
        declared |= {name: _TYPES[kind] for name, kind in link.job.needs.items()} | link.job.params
    return declared


def _typed(job: str, declared: dict[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    if unknown := [name for name in given if name not in declared]:
        known = ", ".join(declared) or "none"
        raise SettingsError(f"{job} has no param {unknown[0]!r}. Its params are: {known}.")
    values: dict[str, Any] = {}
    for name, default in declared.items():
        kind = default if isinstance(default, type) else type(default)
        if kind is default and name not in given:
            raise SettingsError(f"{job} needs --param {name}=VALUE.")
        try:
            values[name] = TypeAdapter(kind).validate_python(given.get(name, default))
        except ValidationError as error:
            raise SettingsError(f"Correct the param {name}: {error.errors()[0]['msg']}.") from None
    return values
