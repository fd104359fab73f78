"""The nightly DAG's trigger form."""

from typing import Any

from airflow.sdk import Param

from yearone.airflow.deployment import Deployment
from yearone.engines import ENGINES

WHAT_IF = "What if: leave these empty to use the settings"

# The bands and the rules for publishing are not here. Whoever could move a band's bound by a
# thousandth could tell, from two releases, how the one student with that grade did.
THRESHOLDS = {
    "subjects_to_pass": ("Subjects to pass first year", 1, 1000),
    "min_years": ("Years before a cohort is judged", 1, 200),
    "within_years": ("Count only passes within so many years", 1, 200),
    "current_year": ("Current year (2016 for 2016-17)", 1900, 2101),
}


def place_params(deployment: Deployment) -> dict[str, Param]:
    return {
        "home": _folder(deployment.home, "Home folder", "Where results are kept."),
        "engine": Param(deployment.engine, type="string", enum=list(ENGINES), title="Engine"),
    }


def nightly_params(deployment: Deployment) -> dict[str, Any]:
    thresholds = {
        name: Param(
            None, type=["null", "integer"], title=title, minimum=low, maximum=high, section=WHAT_IF
        )
        for name, (title, low, high) in THRESHOLDS.items()
    }
    return {
        "exports": _folder(deployment.exports, "Exports folder", "The registrar's files."),
        **place_params(deployment),
        "accept_shrink": Param(
            False,
            type="boolean",
            title="Accept less data",
            description="Go on even if there is less data than in the current release.",
        ),
        **thresholds,
        "make_current": Param(
            False,
            type="boolean",
            title="Make it the current release",
            description="Otherwise other thresholds give a what-if, and the current release stays.",
            section=WHAT_IF,
        ),
    }


def _folder(default: str, title: str, description: str) -> Param:
    pattern = r"^(/[^\x00-\x1f]*)?$"
    return Param(default, type="string", title=title, description=description, pattern=pattern)
