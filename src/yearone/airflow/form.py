"""The nightly DAG's trigger form."""

import tomllib
from collections.abc import Mapping
from typing import Any

from airflow.sdk import Param

from yearone.airflow.deployment import Deployment
from yearone.engines import ENGINES
from yearone.support.errors import SettingsError

WHAT_IF = "What if: leave these empty to use the settings"

# The bands and the rules for publishing are not here. Whoever could move a band's bound by a
# thousandth could tell, from two releases, how the one student with that grade did.
NOBODY = "nobody"


def _number(title: str, low: int, high: int, kind: str = "integer") -> dict[str, Any]:
    return {"title": title, "type": ["null", kind], "minimum": low, "maximum": high}


THRESHOLDS: dict[str, dict[str, Any]] = {
    "within_years": _number("Years to pass first year in", 1, 200)
    | {"type": ["null", "string", "integer"], "pattern": "^(all|[0-9]{1,3})$"}
    | {"description": "A number, or all."},
    "credits_to_pass": _number("Credits to pass first year", 1, 10_000, "number"),
    "subjects_to_pass": _number("Subjects to pass first year", 1, 1000),
    "to_pass": {
        "title": "Needed in some degrees",
        "description": "Such as GADE = 48, GFIS = 54. It replaces to_pass in the settings.",
        "type": ["null", "string"],
    },
    "leave_out": {
        "title": "Leave out",
        "type": ["null", "array"],
        "examples": ["transfer", "part_time", "moved", NOBODY],
    },
    "min_years": _number("With all years: years before a cohort is judged", 1, 200),
    "first_year": _number("First year (2010 for 2010-11)", 1900, 2101),
    "current_year": _number("Current year (2016 for 2016-17)", 1900, 2101),
}


def chosen_thresholds(params: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that were filled in, as [study] would have them."""
    chosen = {name: params[name] for name in THRESHOLDS if params[name] not in (None, "")}
    if str(years := chosen.get("within_years")).isdecimal():
        chosen["within_years"] = int(str(years))
    if "leave_out" in chosen:
        chosen["leave_out"] = [entry for entry in chosen["leave_out"] if entry != NOBODY]
    if "to_pass" in chosen:
        try:
            chosen["to_pass"] = tomllib.loads(f"to_pass = {{ {chosen['to_pass']} }}")["to_pass"]
        except tomllib.TOMLDecodeError:
            raise SettingsError(
                "Write `Needed in some degrees` like GADE = 48, GFIS = 54."
            ) from None
    return chosen


def place_params(deployment: Deployment) -> dict[str, Param]:
    return {
        "home": _folder(deployment.home, "Home folder", "Where results are kept."),
        "engine": Param(deployment.engine, type="string", enum=list(ENGINES), title="Engine"),
    }


def nightly_params(deployment: Deployment) -> dict[str, Any]:
    thresholds = {name: Param(None, section=WHAT_IF, **field) for name, field in THRESHOLDS.items()}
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
