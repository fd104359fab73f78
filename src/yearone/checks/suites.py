"""A suite is two files: NAME.sql selects a small frame, and NAME.yaml says what to expect of it."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import ValidationError

from yearone import bundled
from yearone.config.sections import Section, describe
from yearone.support.errors import SettingsError
from yearone.support.files import entries

Action = Literal["refuse", "withhold", "list"]

FIRST_TO_RUN = (
    "sources",
    "scale",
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
"""The order in which a reader meets these. Any other suite in include/checks/ follows them."""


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
    folder: Path
    is_own: bool
    """Whether it is the user's, whose queries and messages nobody has reviewed."""

    def fault(self, ending: str, cause: object) -> SettingsError:
        return SettingsError(f"Correct the suite {self.folder / self.name}.{ending}: {cause}")


def read_suite_files(folder: Path) -> dict[str, str]:
    """The text of each, by name."""
    files = {}
    try:
        for path in entries(folder):
            if path.suffix in (".sql", ".yaml", ".yml"):
                files[path.name.replace(".yml", ".yaml")] = path.read_text("utf-8-sig")
    except OSError as error:
        raise SettingsError(f"Cannot read {error.filename}: {error.strerror}.") from None
    except UnicodeError:
        raise SettingsError(f"The suite {path} is not in UTF-8. Save it as that.") from None
    return files


def load_suites(own: Mapping[str, str], folder: Path) -> list[Suite]:
    """The built-in suites, then the user's from `folder`, which may use a built-in frame."""
    suites = list(_built_in())
    queries = {f"{suite.name}.sql": suite.query for suite in suites}
    for name in sorted({Path(file).stem for file in own}):
        suites.append(_parse(name, queries | dict(own), folder))
    seen = set()
    for suite in suites:
        for name in (expectation.meta.name for expectation in suite.expectations):
            if name in seen:
                raise suite.fault("yaml", f"another check is named {name!r}. Rename this one.")
            seen.add(name)
    return suites


@cache
def _built_in() -> list[Suite]:
    files = read_suite_files(bundled.SUITES)
    names = {Path(file).stem for file in files}
    ordered = [*FIRST_TO_RUN, *sorted(names.difference(FIRST_TO_RUN))]
    return [_parse(name, files, bundled.SUITES) for name in ordered]


def _parse(name: str, files: Mapping[str, str], folder: Path) -> Suite:
    path = folder / f"{name}.yaml"
    try:
        return Suite(
            name=name,
            query=files[f"{name}.sql"],
            expectations=yaml.safe_load(files[path.name]),
            folder=folder,
            is_own=folder != bundled.SUITES,
        )
    except KeyError as error:
        raise SettingsError(f"The suite {name} lacks its file {folder / error.args[0]}.") from None
    except yaml.YAMLError as error:
        raise SettingsError(f"Correct the suite {path}: {error}") from None
    except ValidationError as error:
        raise SettingsError(f"Correct the suite {path}: {describe(error)}") from None
