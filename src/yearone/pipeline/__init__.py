"""The steps of a run. The command line calls them in a row, and each Airflow task calls one.

Steps hand on only the run's id. Each can be repeated, and each holds the home's lock. Each imports
its own libraries, since a task that needs none of them would spend most of its time loading them.
"""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import wraps
from itertools import chain, filterfalse
from pathlib import Path
from typing import Any

from yearone import bundled
from yearone.checks.gx_process import start_gx
from yearone.checks.suites import load_suites, read_own_suites
from yearone.checks.validation import validate
from yearone.checks.verdicts import Verdicts
from yearone.config.settings import Settings
from yearone.config.settings_file import load_settings
from yearone.engines import ENGINES, open_engine
from yearone.home import DRY_RUN, RELEASES_WITH_INPUTS, WHAT_IF, Home, is_what_if, new_id
from yearone.lake.splits import same_inputs, without_origins
from yearone.releases.record import VOLUMES, Run
from yearone.releases.refusals import recording_refusal
from yearone.releases.workspace import Workspace
from yearone.study import JOB_1, JOB_2
from yearone.support.atomic import replacing
from yearone.support.digests import code_digest
from yearone.support.errors import DamagedSplitError, SettingsError, YearoneError
from yearone.support.files import exists, is_folder
from yearone.support.imports import importing_ahead

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    """What a run is asked to do."""

    exports: Path
    config: Path | None = None
    engine: str = ENGINES[0]
    accept_shrink: bool = False
    thresholds: Mapping[str, Any] = field(default_factory=dict)
    """Keys of [study] for this run alone. If they change anything, the run is a what-if."""
    make_current: bool = False
    """Publish as usual, even with other thresholds."""


def run(request: Request, home: Home) -> Path | None:
    """Every step in turn. Returns the new release's folder, or None if nothing changed."""
    start_gx()
    with home.writing():
        run_id = stage(request, home)
        if run_id is None:
            return None
        job_1(home, run_id)
        with importing_ahead("yearone.report.page"):
            for step in STEPS[1:]:
                step(home, run_id)
        return publish(home, run_id)


def stage(request: Request, home: Home) -> str | None:
    """Put the exports in the lake and open a run. Returns its id, or None if nothing changed."""
    with home.writing():
        home.clear_work()
        run = staged_run(request, home)
        repeated = None if run.id.endswith(WHAT_IF) else _release_repeated_by(run, home)
        _prune(home, run.engine, also_keep=run.digests())
        if repeated is None:
            return open_workspace(run, home).run.id
        is_current = repeated == home.current_release()
        log.info(
            "Nothing changed since release %s, %s",
            repeated.name,
            "so there is no new one" if is_current else "which was rolled back, and stays so",
        )
        return None


def staged_run(request: Request, home: Home, id_ending: str = "") -> Run:
    from yearone.pipeline.early_refusal import early_refusal
    from yearone.pipeline.mapping_ahead import mapping_ahead
    from yearone.sources.staging import stage_exports
    from yearone.sources.stamps import Stamps

    exports = request.exports.expanduser().resolve()
    if not is_folder(exports):
        raise SettingsError(f"{exports} is not a folder. Give the folder that holds the exports.")
    usual = load_settings(exports, request.config)
    settings = usual.with_study(request.thresholds)
    own_suites = read_own_suites(home.suites)
    load_suites(own_suites)
    previous = _current_run(home)
    _keep_synthetic_apart(settings, previous, home)

    now = datetime.now(UTC)
    is_trial = settings.params() != usual.params() and not request.make_current
    run_id = new_id(now) + (WHAT_IF if is_trial else id_ending)
    with recording_refusal(home, run_id):
        lake = open_engine(request.engine, home).lake
        stamps = Stamps(home.cache / "stamps")
        is_cached = request.engine == ENGINES[0] and id_ending != DRY_RUN
        inputs = stage_exports(
            exports,
            settings,
            lake,
            scratch=home.work,
            screen=early_refusal(settings),
            ahead=mapping_ahead(settings, home.cache / JOB_1) if is_cached else None,
            stamps=stamps,
        )
        stamps.save()
    return Run(
        id=run_id,
        code=code_digest(),
        started_at=now,
        inputs_since=(
            previous.inputs_since if previous and same_inputs(previous.inputs, inputs) else now
        ),
        exports=str(exports),
        engine=request.engine,
        accept_shrink=request.accept_shrink,
        settings=settings,
        own_suites=own_suites,
        inputs=inputs,
    )


def open_workspace(run: Run, home: Home) -> Workspace:
    folder = home.work / run.id
    folder.mkdir(parents=True)
    previous = _current_run(home)
    # Real exports are not measured against the demo's.
    if previous and previous.settings.publish.synthetic == run.settings.publish.synthetic:
        (home.release() / VOLUMES).copy_into(folder)
    run.save(folder)
    return Workspace(folder)


Step = Callable[[Home, str], None]


def _step(doing: str) -> Callable[[Callable[[Home, Workspace], None]], Step]:
    def decorate(function: Callable[[Home, Workspace], None]) -> Step:
        @wraps(function)
        def step(home: Home, run_id: str) -> None:
            with home.writing(), recording_refusal(home, run_id):
                if exists(home.releases / run_id):
                    log.info("Release %s is published already", run_id)
                else:
                    work = Workspace(home.work / run_id)
                    log.info(doing)
                    function(home, work)

        return step

    return decorate


@_step(f"Job 1: {JOB_1}")
def job_1(home: Home, work: Workspace) -> None:
    """From source rows to one row for each student and degree."""
    from yearone.mapreduce.runner import run_job
    from yearone.sources.staging import stage_exports

    run, engine = work.run, open_engine(work.run.engine, home)
    cache = None if run.id.endswith(DRY_RUN) else home.cache / JOB_1
    job = bundled.JOBS / JOB_1, run.inputs, run.params(), engine, work.job_1.folder
    try:
        # With the cache no task may ever read a split, yet the release must keep sound ones.
        for split in filterfalse(engine.lake.has, chain(*without_origins(run.inputs).values())):
            engine.lake.fetch(split)
        run_job(*job, cache=cache)
    except DamagedSplitError as damage:
        log.warning("%s Staging the exports again.", damage)
        again = stage_exports(Path(run.exports), run.settings, engine.lake, scratch=work.folder)
        if damage.digest not in {split.digest for splits in again.values() for split in splits}:
            raise DamagedSplitError(
                f"{damage} The exports have changed since, so cannot mend it.", damage.digest
            ) from None
        run_job(*job, cache=cache)


@_step(f"Job 2: {JOB_2}")
def job_2(home: Home, work: Workspace) -> None:
    """From those rows to the failure index of each degree and band."""
    from yearone.mapreduce.runner import run_job, stage_parquet
    from yearone.warehouse.results import study_years

    engine = open_engine(work.run.engine, home)
    inputs = {JOB_1: stage_parquet(work.job_1.files(), engine.lake)}
    params = work.run.params() | study_years(work)
    run_job(bundled.JOBS / JOB_2, inputs, params, engine, work.job_2.folder)


@_step("Checking")
def check(home: Home, work: Workspace) -> None:
    """Run the suites. Raises DataRefusedError if they refuse the run."""
    start_gx()
    from yearone.warehouse.results import open_results

    with open_results(work) as db:
        work.verdicts.unlink(missing_ok=True)
        verdicts = validate(load_suites(work.run.own_suites), db, work.run.params())
    verdicts.save(work.verdicts)
    verdicts.enforce()
    for advice in verdicts.advice():
        log.warning(advice)


@_step("Building the release")
def build(home: Home, work: Workspace) -> None:
    """Write the release's databases and report, still aside."""
    from yearone.warehouse.build import build_release

    verdicts = _passed_checks(work)
    with replacing(work.draft, durable=True) as folder:
        folder.mkdir()
        build_release(work, verdicts, folder)
        work.run.save(folder)


STEPS = (job_1, job_2, check, build)


def publish(home: Home, run_id: str) -> Path:
    """Add the release and, unless it is a what-if, make it current. Returns its folder."""
    with home.writing():
        release = home.releases / run_id
        if exists(release) and not exists(home.work / run_id):
            return release
        work = Workspace(home.work / run_id)
        _passed_checks(work)
        home.add_release(work.draft, run_id)
        if is_what_if(release):
            log.info("Made the what-if %s; the current release stays", run_id)
        else:
            home.make_current(release)
            log.info("Published release %s", run_id)
        home.clear_work()
        try:
            _prune(home, work.run.engine, also_keep=set())
        except YearoneError as error:
            log.warning("Pruning is left for the next run. %s", error)
        return release


def _prune(home: Home, engine: str, also_keep: set[str]) -> None:
    home.prune_releases()
    released = (Run.load(release).digests() for release in home.kept(RELEASES_WITH_INPUTS))
    digests = also_keep.union(*released)
    for name in {ENGINES[0], engine}:
        open_engine(name, home).lake.keep_only(digests)


def _current_run(home: Home) -> Run | None:
    current = home.current_release()
    return Run.load(current) if current else None


def _release_repeated_by(run: Run, home: Home) -> Path | None:
    """New code makes the current release again, but does not bring back one that was withdrawn."""
    if (
        (current := _current_run(home))
        and current.code == run.code
        and run.is_asked_the_same(current)
    ):
        return home.current_release()
    withdrawn = home.marked("withdrawn")
    if current and run.is_asked_the_same(current):
        return None
    return next((each for each in withdrawn if run.is_asked_the_same(Run.load(each))), None)


def _passed_checks(work: Workspace) -> Verdicts:
    """A task marked as done by hand must not let unchecked figures through."""
    if not exists(work.verdicts):
        raise YearoneError(f"Run {work.run.id} has not been checked. Run the check step first.")
    verdicts = Verdicts.load(work.verdicts)
    verdicts.enforce()
    return verdicts


def _keep_synthetic_apart(settings: Settings, previous: Run | None, home: Home) -> None:
    if settings.publish.synthetic and previous and not previous.settings.publish.synthetic:
        raise SettingsError(
            f"{home.path} holds a real release, which synthetic data must not replace. "
            "Give another --home."
        )
