"""What every yearone task does alike: its home, its failures, its links and being killed."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from airflow.sdk import BaseOperator, BaseOperatorLink, Context
from airflow.sdk.exceptions import AirflowFailException, AirflowTaskTerminated

from yearone.airflow.alerts import alert_failure
from yearone.airflow.deployment import Deployment
from yearone.home import Home
from yearone.support.errors import DataRefusedError, RunOverError, SettingsError

_SUBMITTERS = ("engines.hadoop.application", "engines.spark.engine")


def default_args(deployment: Deployment) -> dict[str, Any]:
    return {
        "retries": 3,
        "retry_delay": timedelta(seconds=deployment.retry_seconds),
        "retry_exponential_backoff": 2.0,
        "on_failure_callback": alert_failure,
    }


@contextmanager
def no_retry_if_refused() -> Iterator[None]:
    try:
        yield
    except (DataRefusedError, SettingsError, RunOverError) as error:
        raise AirflowFailException(str(error)) from None


class _Link(BaseOperatorLink):
    def get_link(self, operator: BaseOperator, *, ti_key: Any) -> str:
        return str(getattr(operator, "link", ""))


class ReportLink(_Link):
    name = "Report"


class ApplicationLink(_Link):
    name = "YARN application"


class YearoneOperator(BaseOperator):
    link = ""
    """Where the task's link leads, once that is known."""

    def work(self, context: Context, home: Home) -> Any:
        raise NotImplementedError

    def execute(self, context: Context) -> Any:
        # No param may be a template, so a task reads them itself, and checks them each time.
        with no_retry_if_refused():
            return self.work(context, Deployment().allowed_home(context["params"]["home"]))

    def on_kill(self) -> None:
        """Airflow leaves it to this to stop the work. Unwinding kills a YARN application."""
        raise AirflowTaskTerminated("The task was killed.")

    @contextmanager
    def linking_to_application(self, context: Context) -> Iterator[None]:
        """The link works from the moment that the application starts."""

        def notice(record: logging.LogRecord) -> bool:
            if url := getattr(record, "tracking_url", None):
                self.link = url
                context["ti"].xcom_push(ApplicationLink().xcom_key, url)
            return True

        loggers = [logging.getLogger(f"yearone.{name}") for name in _SUBMITTERS]
        for logger in loggers:
            logger.addFilter(notice)
        try:
            yield
        finally:
            for logger in loggers:
                logger.removeFilter(notice)
