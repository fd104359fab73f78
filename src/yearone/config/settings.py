"""The contents of yearone.toml: every key, its default and its limits."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    FiniteFloat,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from yearone.config.catalog import RECORDS, SOURCES, Source, keyed_by_record
from yearone.config.sections import Section, as_toml, describe, require_known
from yearone.support.errors import SettingsError

THESIS = {"subjects_to_pass": 10, "within_years": "all", "leave_out": []}
"""The rule of the 2017 study."""
USUAL_BANDS, USUAL_TOP = {"AP": 0.0, "NT": 7.0, "EX": 9.0}, 10
WIDER_SCALE = 1.4
"""Spain adds up to 4 points to a grade out of 10."""
GRADE_CODE_LISTS = ("passed", "recognised", "failed", "absent")


def _rising(scale: tuple[float, float]) -> tuple[float, float]:
    if scale[0] >= scale[1]:
        raise ValueError("give the lowest value first, then the highest")
    return scale


def _text_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ValueError("no such text encoding; try utf-8, utf-16 or cp1252") from None
    return name


def _without_password(url: str) -> str:
    if re.search(r"://[^/@]*:.*@|(password|pwd|secret|token)(=|%3d)", url, re.IGNORECASE):
        raise ValueError(
            "settings are kept with each release, so take the password out, and put it in "
            + password_variable("source")
        )
    return url


def password_variable(source: str) -> str:
    return f"YEARONE_{source.upper()}_PASSWORD"


Place = Annotated[int, Field(ge=0, le=10**6, strict=True)]
Share = Annotated[float, Field(ge=0, le=1, strict=True)]
Count = Annotated[int, Field(ge=0, le=10**12, strict=True)]
Years = Annotated[int, Field(ge=1, le=200, strict=True)]
Year = Annotated[int, Field(ge=1900, le=2101, strict=True)]
Amount = Annotated[float, Field(gt=0, le=10**6, strict=True)]
Scale = Annotated[tuple[FiniteFloat, FiniteFloat], AfterValidator(_rising)]
Code = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True, min_length=1)]


class Study(Section):
    within_years: Years | Literal["all"] = 2
    leave_out: tuple[Literal["transfer", "part_time", "moved"], ...] = ("transfer", "part_time")
    subjects_to_pass: Annotated[Count, Field(ge=1)] | None = None
    credits_to_pass: Amount | None = None
    to_pass: dict[Code, Amount] = {}
    min_years: Years = 2
    first_year: Year | None = None
    current_year: Year | None = None
    scale: Scale = (0.0, 10.0)
    mark_scale: Scale = (0.0, 10.0)
    bands: Annotated[dict[str, FiniteFloat], Field(min_length=1)] = USUAL_BANDS
    student_key: Literal["student", "record"] = "student"
    year_is: Literal["own", "entry"] = "own"

    @field_validator("bands")
    @classmethod
    def _in_grade_order(cls, bands: dict[str, float]) -> dict[str, float]:
        if len(set(bands.values())) < len(bands):
            raise ValueError("two bands have the same lower bound")
        return dict(sorted(bands.items(), key=lambda band: band[1]))

    @model_validator(mode="after")
    def _bands_fit_the_scale(self) -> Self:
        low, high = self.scale
        if min(self.bands.values()) > low:
            raise ValueError(f"the lowest of `bands` must start at {low:g}, where `scale` does")
        if "bands" not in self.model_fields_set and high != USUAL_TOP:
            bands = as_toml(_stretched(USUAL_BANDS, high / USUAL_TOP))
            raise ValueError(
                f"a `scale` up to {high:g} needs its own `bands`, such as bands = {bands}"
            )
        return self

    @model_validator(mode="after")
    def _no_contradictions(self) -> Self:
        if self.subjects_to_pass and self.credits_to_pass:
            raise ValueError("set `subjects_to_pass` or `credits_to_pass`, but not both")
        if self.min_years != 2 and "within_years" not in self.model_fields_set:
            raise ValueError(
                '`min_years` holds only with within_years = "all"; add that, or drop it'
            )
        if self.first_year and self.current_year and self.first_year > self.current_year:
            raise ValueError("`first_year` is after `current_year`")
        return self

    def up_to(self, top: float) -> dict[str, Any]:
        """A `scale` with that top, and `bands` that are stretched to match."""
        return {
            "scale": (self.scale[0], top),
            "bands": _stretched(self.bands, top / (self.scale[1] or 1)),
        }


def _stretched(bands: dict[str, float], factor: float) -> dict[str, float]:
    """The lowest band stays where it starts."""
    lowest = min(bands.values())
    return {name: low if low == lowest else round(low * factor, 6) for name, low in bands.items()}


class Codes(Section):
    passed: tuple[Code, ...] = ("AP", "NT", "EX", "SB", "MH")
    recognised: tuple[Code, ...] = ("CV", "RC")
    failed: tuple[Code, ...] = ("SU", "SS")
    absent: tuple[Code, ...] = ("NP",)
    not_admitted: tuple[Code, ...] = ("NO APTE", "NO APTO", "NP", "NO PRESENTAT", "NO PRESENTADO")

    @model_validator(mode="after")
    def _one_meaning_each(self) -> Self:
        lists: dict[str, str] = {}
        for name in GRADE_CODE_LISTS:
            for code in getattr(self, name):
                if lists.setdefault(code, name) != name:
                    raise ValueError(
                        f"{code!r} is in both `{lists[code]}` and `{name}`; "
                        "set both lists, with the code in one of them"
                    )
        return self


class Checks(Section):
    max_rejected_share: Share = 0.05
    max_unknown_code_rows: Count = 99
    max_shrink_share: Share = 0.05
    min_matched_share: Share = 0.5
    max_degree_rejected_share: Share = 0.1
    max_lost_zeros: Count = 2
    max_interquartile_ranges: Annotated[float, Field(gt=0, strict=True)] = 3.0


class Publish(Section):
    min_degree_students: Count = 150
    min_cell_students: Count = 10
    synthetic: bool = False


class SourceSettings(Section):
    files: tuple[Annotated[str, Field(min_length=1)], ...] = ()
    encoding: Annotated[str, AfterValidator(_text_encoding)] | None = None
    columns: dict[str, str] = {}
    sheets: tuple[str, ...] = ()
    widths: dict[str, Annotated[tuple[Place, Place], AfterValidator(_rising)]] = {}
    query: Annotated[str, Field(min_length=1)] | None = None
    url: Annotated[str, AfterValidator(_without_password)] | None = None

    @model_validator(mode="after")
    def _one_way_to_read(self) -> Self:
        if self.url and not self.query:
            raise ValueError("`url` needs a `query`")
        if self.query and (self.files or self.widths or self.sheets or self.encoding):
            raise ValueError("a `query` takes the place of files, widths, sheets and encoding")
        return self


class Settings(Section):
    study: Study = Study()
    codes: Codes = Codes()
    checks: Checks = Checks()
    publish: Publish = Publish()
    sources: dict[str, SourceSettings] = {}

    @field_validator("sources")
    @classmethod
    def _known_names(cls, sources: dict[str, SourceSettings]) -> dict[str, SourceSettings]:
        require_known(sources, SOURCES, "source")
        for name, source in sources.items():
            fields, required = SOURCES[name].fields, SOURCES[name].required
            require_known([*source.columns, *source.widths], fields, f"field of {name}")
            if source.widths and (lacking := [f for f in required if f not in source.widths]):
                raise ValueError(f"the `widths` of {name} lack {', '.join(lacking)}")
        return sources

    def source(self, name: str) -> SourceSettings:
        return self.sources.get(name, SourceSettings())

    def described(self, name: str) -> Source:
        """A source as these settings have it."""
        if self.study.student_key == "student":
            return SOURCES[name]
        source = keyed_by_record(SOURCES[name])
        return replace(source, is_optional=False) if source is RECORDS else source

    def with_study(self, thresholds: Mapping[str, Any]) -> Self:
        """These settings with some keys of [study] changed."""
        kept = self.study.model_dump(exclude_unset=True)
        if {"subjects_to_pass", "credits_to_pass"} & set(thresholds):
            kept = kept | {"subjects_to_pass": None, "credits_to_pass": None}
        try:
            study = Study.model_validate(kept | dict(thresholds))
        except ValidationError as error:
            raise SettingsError(f"Correct {describe(error)}") from None
        return self.model_copy(update={"study": study})

    def params(self) -> dict[str, Any]:
        """The values that jobs, SQL and suites read by name."""
        sections = (self.study, self.codes, self.checks, self.publish)
        flat = {key: value for section in sections for key, value in section}
        study = self.study
        wider = study.up_to(round(WIDER_SCALE * study.scale[1], 6))
        return flat | {
            "within_years": None if study.within_years == "all" else study.within_years,
            "to_pass": [{"degree": key, "needed": value} for key, value in study.to_pass.items()],
            "bands": [{"band": band, "lower_bound": low} for band, low in study.bands.items()],
            "year_is_entry": study.year_is == "entry",
            "wider_top": wider["scale"][1],
            "wider_settings": "\n".join(
                f"{key} = {as_toml(value)}" for key, value in wider.items()
            ),
        }
