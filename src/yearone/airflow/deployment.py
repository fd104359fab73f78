"""What whoever deploys Airflow decides, through the environment, and no param can overrule."""

from pathlib import Path
from typing import Annotated

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from yearone.engines import ENGINES
from yearone.home import Home, is_a_home
from yearone.support.errors import SettingsError

NIGHTLY = "yearone_nightly"
PAGES = "/yearone"
"""Where the plugin's pages stand in Airflow's site."""


class Deployment(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="YEARONE_", env_ignore_empty=True)

    exports: str = ""
    home: str = ""
    config: Path | None = None
    engine: str = ENGINES[0]
    allowed_exports: str = ""
    allowed_homes: str = ""
    """Apart from the exports: a home's own suites are SQL, so who can write there can run it."""

    schedule: str = "0 2 * * *"
    timezone: str = "UTC"
    quiet_seconds: Annotated[float, Field(ge=0)] = 300
    deadline_minutes: Annotated[float, Field(gt=0)] = 240
    retry_seconds: Annotated[float, Field(gt=0)] = 120
    stale_days: Annotated[float, Field(gt=0)] = 14

    alert_emails: str = ""
    alert_notifier: str = ""

    def allowed_input(self, given: str) -> Path:
        if not (path := given or self.exports):
            raise SettingsError("Set YEARONE_EXPORTS, or give the param `exports`.")
        return _inside(path, self.exports, self.allowed_exports, "YEARONE_ALLOWED_EXPORTS")

    def allowed_home(self, given: str) -> Home:
        if not (path := given or self.home):
            raise SettingsError("Set YEARONE_HOME, or give the param `home`.")
        home = Home(_inside(path, self.home, self.allowed_homes, "YEARONE_ALLOWED_HOMES"))
        if any(map(is_a_home, home.path.parents)):
            raise SettingsError(f"{home.path} lies inside another home. Give a folder of its own.")
        return home


def _inside(given: str, usual: str, others: str, variable: str) -> Path:
    """Any path will do only if the deployment names no folder of this kind."""
    path = Path(given).resolve()
    folders = [folder for folder in (usual, *others.split(":")) if folder]
    if folders and not any(path.is_relative_to(Path(folder).resolve()) for folder in folders):
        raise SettingsError(
            f"{given!r} is outside the folders that this Airflow allows: {', '.join(folders)}. "
            f"An administrator can add one to {variable}."
        )
    return path
