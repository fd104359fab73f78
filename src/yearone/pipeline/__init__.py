"""The steps of a run. The command line calls them in a row, and each Airflow task calls one.

Steps hand on only the run's id. Each can be repeated, and each holds the home's lock. Each imports
its own libraries, since a task that needs none of them would spend most of its time loading them.
"""

import logging
from collections.abc import Callable
from functools import wraps
from itertools import chain, filterfalse
from pathlib import Path

from yearone import bundled
from yearone.checks.gx_process import start_gx
from yearone.checks.suites import load_suites
from yearone.checks.verdicts import Verdicts
from yearone.engines import ENGINES, open_engine
from yearone.home import DRY_RUN, RELEASES_WITH_INPUTS, WHAT_IF, Home, is_what_if
from yearone.lake.splits import without_origins
from yearone.pipeline.opening import Request, open_workspace, release_repeated_by, staged_run
from yearone.releases.record import Run
from yearone.releases.refusals import recording_refusal
from yearone.releases.workspace import Workspace
from yearone.study import JOB_1, JOB_2
from yearone.support.atomic import replacing
from yearone.support.errors import DamagedSplitError, YearoneError
from yearone.support.files import exists
from yearone.support.imports import importing_ahead

__all__ = ["Request", "build", "check", "job_1", "job_2", "publish", "run", "stage"]

log = logging.getLogger(__name__)


def run(request: Request, home: Home) -> Path | None:
    """Every step in turn. Returns the new release's folder, or None if nothing changed."""
    start_gx()
    with home.writing():
        run_id = stage(request, home)
        if run_id is None:
            return None
        job_1(home, run_id)
        job_2(home, run_id)
        with importing_ahead("yearone.report.page"):  # The checks leave a core idle.
            check(home, run_id)
        build(home, run_id)
        return publish(home, run_id)


def stage(request: Request, home: Home) -> str | None:
    """Put the exports in the lake and open a run. Returns its id, or None if nothing changed."""
    with home.writing():
        home.clear_work()
        run = staged_run(request, home)
        repeated = None if run.id.endswith(WHAT_IF) else release_repeated_by(run, home)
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
    """From source rows to one row of facts for each student and degree."""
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
    """From those facts, by the rules, to the failure index of each degree and band."""
    from yearone.mapreduce.runner import run_job

    engine = open_engine(work.run.engine, home)
    run_job(bundled.JOBS / JOB_2, {JOB_1: work.job_1}, work.run.params(), engine, work.job_2.folder)


@_step("Checking")
def check(home: Home, work: Workspace) -> None:
    """Run the suites. Raises DataRefusedError if they refuse the run."""
    start_gx()
    from yearone.checks.validation import validate
    from yearone.warehouse.results import open_results, require_fitting_settings

    with open_results(work) as warehouse:
        work.verdicts.unlink(missing_ok=True)
        require_fitting_settings(warehouse)
        suites = load_suites(work.run.own_suites, home.suites)
        verdicts = validate(suites, warehouse.query, work.run.params())
    verdicts.save(work.verdicts)
    verdicts.enforce()
    for line in "\n".join(verdicts.advice()).splitlines():
        log.warning(line)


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


def _passed_checks(work: Workspace) -> Verdicts:
    """A task marked as done by hand must not let unchecked figures through."""
    if not exists(work.verdicts):
        raise YearoneError(f"Run {work.run.id} has not been checked. Run the check step first.")
    verdicts = Verdicts.load(work.verdicts)
    verdicts.enforce()
    return verdicts
