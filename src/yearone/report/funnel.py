"""The funnel plot of a band: each degree's index against its size, with what chance allows."""

import math

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from yearone.report.content import Band, Row
from yearone.report.drawing import FAINT, INK, as_svg, shortened, styled

LIMIT = 3.0902
"""Standard errors: 99.8% of degrees would lie within them."""
MOST_LABELS = 6
LOOKS = {
    "chance": ("o", "#a9b2bd"),
    "higher": ("^", "#c4560c"),
    "lower": ("v", "#1d5fa8"),
}


def standing(cell: Row) -> str:
    """Whether the cell differs from its band by more than chance, and which way."""
    band = cell["band_index"]
    errors = (cell["failure_index"] - band) / math.sqrt(band * (1 - band) / cell["students"])
    return "chance" if abs(errors) <= LIMIT else "higher" if errors > 0 else "lower"


def is_unusual(cell: Row) -> bool:
    return bool(abs(cell["standard_errors"]) > LIMIT)


def draw_funnel(band: Band) -> str:
    cells = band.funnel
    centre = cells[0]["band_index"]
    largest = 1.08 * max(cell["students"] for cell in cells)
    sizes = np.geomspace(1, largest, 80)
    with styled():
        figure = Figure(figsize=(3.5, 3))
        axes = figure.add_axes((0.135, 0.15, 0.83, 0.82), xlim=(0, largest), ylim=(-0.02, 1.02))
        axes.set_xlabel("students")
        axes.locator_params(nbins=4, integer=False)
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.axhline(centre, color=FAINT, linewidth=0.8)
        margin = LIMIT * np.sqrt(centre * (1 - centre) / sizes)
        axes.plot(sizes, np.c_[centre - margin, centre + margin], ":", color=INK, linewidth=0.8)
        limits = np.array(sorted((c["students"], c["low_limit"], c["high_limit"]) for c in cells))
        axes.plot(limits[:, 0], limits[:, 1:], "--", color=INK, linewidth=0.8)
        for name, (marker, colour) in LOOKS.items():
            points = [(c["students"], c["failure_index"]) for c in cells if standing(c) == name]
            axes.plot(*zip(*points, strict=True), marker=marker, color=colour, ls="", ms=4.5, mew=0)
        furthest = sorted(filter(is_unusual, cells), key=lambda c: -abs(c["standard_errors"]))
        for cell in furthest[:MOST_LABELS]:
            place = cell["students"], cell["failure_index"]
            name = shortened(cell["degree"], 12)
            axes.annotate(name, place, (0, 5), textcoords="offset points", ha="center", size=8)
        return as_svg(figure)
