"""A suite is two files: NAME.sql selects a small frame, and NAME.yaml says what to expect of it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import ValidationError

from yearone import bundled
from yearone.config.sections import Section, describe
from yearone.support.errors import SettingsError
from yearone.support.files import entries

Action = Literal["refuse", "withhold", "list"]

BUILT_IN = (
    "sources",
    "unknown_codes",
    "shrinkage",
    "lost_zeros",
    "study",
    "own_years",
    "degrees",
    "admission_grades",
    "marks",
    "funnel",
    "band_order",
)


class Meta(Section):
    name: str
    on_failure: Action
    finding: str
    """A format string that describes a failing row, from its columns and the settings."""
    remedy: str = ""
    waived_by: Literal["accept_shrink"] | None = None


class Expectation(Section):
    type: str
    description: str
    kwargs: dict[str, Any] = {}
    meta: Meta


class Suite(Section):
    name: str
    query: str
    expectations: list[Expectation]


def unusable(suite: Suite, error: Exception) -> SettingsError:
    return SettingsError(
        f"The suite {suite.name} cannot be evaluated ({type(error).__name__}: {error}). "
        "Correct its files."
    )


def read_own_suites(folder: Path) -> dict[str, str]:
    try:
        paths = [path for path in entries(folder) if path.suffix in (".sql", ".yaml", ".yml")]
        return {path.name.replace(".yml", ".yaml"): path.read_text("utf-8-sig") for path in paths}
    except OSError as error:
        raise SettingsError(f"Cannot read {error.filename}: {error.strerror}.") from None


def load_suites(own: Mapping[str, str]) -> list[Suite]:
    """The built-in suites, then the user's. Those may use a built-in frame by taking its name."""
    built_in = read_own_suites(bundled.SUITES)
    suites = [_parse(name, built_in) for name in BUILT_IN]
    for name in sorted({Path(file).stem for file in own}):
        queries = {file: text for file, text in built_in.items() if file.endswith(".sql")}
        suites.append(_parse(name, queries | dict(own)))
    names = [expectation.meta.name for suite in suites for expectation in suite.expectations]
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise SettingsError(f"Two checks are named {repeated[0]!r}. Rename yours.")
    return suites


def _parse(name: str, files: Mapping[str, str]) -> Suite:
    try:
        expectations = yaml.safe_load(files[f"{name}.yaml"])
        return Suite(name=name, query=files[f"{name}.sql"], expectations=expectations)
    except KeyError as error:
        raise SettingsError(f"The suite {name} lacks its file {error}. Add it.") from None
    except yaml.YAMLError as error:
        raise SettingsError(f"Correct the suite {name}.yaml: {error}") from None
    except ValidationError as error:
        raise SettingsError(f"Correct the suite {name}.yaml: {describe(error)}") from None
