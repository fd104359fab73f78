"""The nightly DAG's tasks. They import the pipeline late, so that the DAG parses quickly."""

from datetime import UTC, datetime
from typing import Any, NoReturn
from urllib.parse import urlencode

from airflow.sdk import Asset, BaseSensorOperator, Context, conf
from airflow.sdk.exceptions import AirflowSensorTimeout, AirflowSkipException

from yearone.airflow.alerts import alert
from yearone.airflow.base import ApplicationLink, ReportLink, YearoneOperator, no_retry_if_refused
from yearone.airflow.deployment import PAGES, Deployment
from yearone.airflow.form import chosen_thresholds
from yearone.home import INTERNAL_DATABASE, RUN_ID, Home
from yearone.support.errors import RunOverError

RELEASE = Asset("yearone_release")
STAGE = "stage"
MANUAL_QUIET_SECONDS = 10


class WaitForExports(BaseSensorOperator):
    """Gives its worker back between looks."""

    def __init__(self, *, deployment: Deployment, **arguments: Any) -> None:
        super().__init__(
            mode="reschedule",
            timeout=60 * deployment.deadline_minutes,
            **arguments,
        )
        self.awaited: str | None = None

    def poke(self, context: Context) -> bool:
        from yearone.sources.arrival import awaited

        deployment, params = Deployment(), context["params"]
        with no_retry_if_refused():
            deployment.allowed_home(params["home"])
            exports = deployment.allowed_input(params["exports"])
            self.awaited = awaited(exports, deployment.config, _quiet_seconds(context))
        if self.awaited:
            self.log.info("Waiting: %s", self.awaited)
        return not self.awaited

    def execute(self, context: Context) -> None:
        self.poke_interval = min(max(_quiet_seconds(context) / 2, 2), 120)
        try:
            super().execute(context)
        except AirflowSensorTimeout:
            raise AirflowSensorTimeout(
                f"The exports were not ready after {self.timeout / 60:g} minutes: {self.awaited}. "
                "Ask the registrar, then clear this task. YEARONE_DEADLINE_MINUTES sets the wait."
            ) from None


def _quiet_seconds(context: Context) -> float:
    """Someone who triggers a run by hand has seen the exports arrive."""
    usual = Deployment().quiet_seconds
    return min(usual, MANUAL_QUIET_SECONDS) if context["dag_run"].run_type == "manual" else usual


class Stage(YearoneOperator):
    """Returns the run's id, which is all that the tasks hand on."""

    def work(self, context: Context, home: Home) -> str:
        from yearone import pipeline
        from yearone.airflow.connections import connect_engine, connect_sources
        from yearone.config.settings_file import load_settings

        deployment, params = Deployment(), context["params"]
        request = pipeline.Request(
            exports=deployment.allowed_input(params["exports"]),
            config=deployment.config,
            engine=params["engine"],
            accept_shrink=params["accept_shrink"],
            thresholds=chosen_thresholds(params),
            make_current=params["make_current"],
        )
        sources = load_settings(request.exports, request.config).sources
        connect_sources(name for name, source in sources.items() if source.url)
        connect_engine(request.engine)
        return pipeline.stage(request, home) or self._end_quietly(context, home)

    def _end_quietly(self, context: Context, home: Home) -> NoReturn:
        from yearone.releases.record import Run

        current = Run.load(home.release())
        said = f"Nothing new to publish. The current release is still {current.id}."
        context["ti"].update_dagrun_note(said)
        days = (datetime.now(UTC) - current.inputs_since).total_seconds() / 86_400
        if days > Deployment().stale_days:
            cause = (
                f"Nothing new has come from {current.exports} since "
                f"{current.inputs_since:%Y-%m-%d}. Ask the registrar whether the export still "
                "runs. YEARONE_STALE_DAYS sets when this is said."
            )
            self.log.warning(cause)
            alert(context, f"The exports have not changed for {days:.0f} days", cause)
        raise AirflowSkipException(said)


class Step(YearoneOperator):
    """Calls the pipeline's function that has the task's name."""

    def work(self, context: Context, home: Home) -> None:
        from yearone import pipeline

        getattr(pipeline, self.task_id)(home, _run_id(context))


class MapReduceStep(Step):
    operator_extra_links = (ApplicationLink(),)

    def work(self, context: Context, home: Home) -> None:
        from yearone.airflow.connections import connect_engine

        connect_engine(context["params"]["engine"])
        with self.linking_to_application(context):
            super().work(context, home)


class Publish(Step):
    operator_extra_links = (ReportLink(),)

    def work(self, context: Context, home: Home) -> None:
        from yearone.airflow.connections import connect_engine

        connect_engine(context["params"]["engine"])  # To prune the lake.
        super().work(context, home)
        site = conf.get("api", "base_url", fallback="").rstrip("/")
        self.link = f"{site}{PAGES}/releases/{_run_id(context)}?{urlencode({'home': home.path})}"


class Announce(YearoneOperator):
    """Updates the asset, but not for a what-if, nor for a home other than the deployment's."""

    def work(self, context: Context, home: Home) -> None:
        from yearone.releases.reading import open_database
        from yearone.support.database import records

        release, usual = home.releases / _run_id(context), Deployment().home
        if release != home.current_release() or (usual and Home(usual).path != home.path):
            raise AirflowSkipException("This is not the current release of the usual home.")
        with open_database(release / INTERNAL_DATABASE) as db:
            counts = {row.pop("source"): row for row in records(db, "FROM row_counts")}
        context["outlet_events"][RELEASE].extra = {
            "release": release.name,
            "folder": str(release),
            "row_counts": {**counts},
        }


def _run_id(context: Context) -> str:
    """It becomes part of a path, and the UI lets an XCom be edited."""
    run_id = str(context["ti"].xcom_pull(task_ids=STAGE))
    if not RUN_ID.fullmatch(run_id):
        raise RunOverError("Nothing is staged for this run. Clear `stage` and the tasks after it.")
    return run_id
