"""Opening a run: its settings, its staged inputs, and whether there is anything new in them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from yearone.checks.suites import load_suites, read_suite_files
from yearone.config.settings import Settings
from yearone.config.settings_file import load_settings
from yearone.engines import ENGINES, open_engine
from yearone.home import DRY_RUN, WHAT_IF, Home, new_id
from yearone.lake.splits import same_inputs
from yearone.releases.record import VOLUMES, Run
from yearone.releases.refusals import recording_refusal
from yearone.releases.workspace import Workspace
from yearone.study import JOB_1
from yearone.support.digests import code_digest
from yearone.support.errors import SettingsError
from yearone.support.files import is_folder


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
    own_suites = read_suite_files(home.suites)
    load_suites(own_suites, home.suites)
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
    if run.own_suites:
        _try_own_suites(run, home)
    folder = home.work / run.id
    folder.mkdir(parents=True)
    previous = _current_run(home)
    # Real exports are not measured against the demo's.
    if previous and previous.settings.publish.synthetic == run.settings.publish.synthetic:
        (home.release() / VOLUMES).copy_into(folder)
    run.save(folder)
    return Workspace(folder)


def _try_own_suites(run: Run, home: Home) -> None:
    from yearone.checks.trial import try_suite
    from yearone.warehouse.results import open_no_results

    with open_no_results(run) as warehouse:
        for suite in load_suites(run.own_suites, home.suites):
            if suite.is_own:
                try_suite(suite, warehouse.query, run.params())


def _current_run(home: Home) -> Run | None:
    current = home.current_release()
    return Run.load(current) if current else None


def release_repeated_by(run: Run, home: Home) -> Path | None:
    """New code makes the current release again, but does not bring back one that was withdrawn."""
    current = _current_run(home)
    if current and run.is_asked_the_same(current):
        return home.current_release() if run.code == current.code else None
    withdrawn = home.marked("withdrawn")
    return next((each for each in withdrawn if run.is_asked_the_same(Run.load(each))), None)


def _keep_synthetic_apart(settings: Settings, previous: Run | None, home: Home) -> None:
    if settings.publish.synthetic and previous and not previous.settings.publish.synthetic:
        raise SettingsError(
            f"{home.path} holds a real release, which synthetic data must not replace. "
            "Give another --home."
        )
