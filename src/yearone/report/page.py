"""Filling in the report's template."""

from pathlib import Path
from typing import Any

from jinja2 import Template

from yearone.home import INTERNAL_DATABASE
from yearone.releases.history import changed_inputs, changed_settings, moved_cells
from yearone.releases.reading import label
from yearone.releases.rule import academic
from yearone.report.chart import draw_chart, leading_band
from yearone.report.content import Study, percent, read_study
from yearone.report.funnel import draw_funnel, is_unusual, standing
from yearone.support.templates import templates_of


def render_report(release: Path) -> str:
    return _render(read_study(release), internal=False, changes=None)


def render_internal_report(release: Path, before: Path | None) -> str:
    """With nothing suppressed or withheld, and with what changed since the release `before`."""
    changes = before and {
        "since": before.name,
        "cells": moved_cells(before, release, INTERNAL_DATABASE),
        "inputs": changed_inputs(before, release),
        "settings": changed_settings(before, release),
    }
    return _render(read_study(release, internal=True), internal=True, changes=changes)


def _render(study: Study, **values: Any) -> str:
    return _TEMPLATES["report.html.j2"].render(
        vars(study) | values,
        drawn=study.drawn,
        label=label,
        sheets=draw_chart(study),
        leading_band=leading_band(study),
    )


def _compiled_templates() -> dict[str, Template]:
    templates = templates_of(__package__)
    templates.filters |= {
        "percent": percent,
        "label": label,
        "number": "{:,}".format,
        "academic": academic,
        "funnel": draw_funnel,
    }
    templates.tests |= {"unusual": is_unusual, "standing": lambda cell, way: standing(cell) == way}
    return {name: templates.get_template(name) for name in templates.list_templates()}


_TEMPLATES = _compiled_templates()  # A run imports this module while it waits for other work.
