"""The chart: a row for each degree, a panel for each band, and a bar with its interval."""

import math

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from yearone.report.content import Band, Degree, Study, percent
from yearone.report.drawing import FAINT, INK, RULE, as_svg, shortened, styled
from yearone.support.errors import YearoneError

# Lengths are in points, and the drawing is laid out in them directly.
ROW, HEADING = 15.0, 44.0
BAR, FIGURES, GAP = 128.0, 90.0, 26.0
DEGREES_A_SHEET = 24
"""The chart comes in sheets, so that the headings repeat and no page break cuts a row."""
LONGEST_NAME = 26


def draw_chart(study: Study) -> list[str]:
    """SVG sheets, with the degrees in falling order of failure in the commonest band."""
    if not (degrees := _in_order(study)):
        return []
    size = math.ceil(len(degrees) / math.ceil(len(degrees) / DEGREES_A_SHEET))
    with styled():
        return [
            as_svg(_sheet(degrees[start : start + size], study.bands, _margin(degrees)))
            for start in range(0, len(degrees), size)
        ]


def draw_whole_chart(study: Study) -> str:
    """One SVG that stands on its own, and so says what it shows."""
    if not (degrees := _in_order(study)):
        raise YearoneError("Every degree is withheld, so there is no chart.")
    about = study.release
    caption = "Synthetic data. " * about["synthetic"] + "What-if. " * about["what_if"]
    caption += f"Did not pass {study.rule.goal}, with 95% intervals. Release {about['id']}."
    with styled():
        return as_svg(_sheet(degrees, study.bands, _margin(degrees), caption))


def _in_order(study: Study) -> list[Degree]:
    band = leading_band(study)
    return sorted(study.drawn, key=lambda degree: -_index(degree, band))


def _margin(degrees: list[Degree]) -> float:
    names = (shortened(degree.label, LONGEST_NAME) for degree in degrees)
    return max(48, 16 + max(sum(4.7 if c.islower() else 7 for c in name) for name in names))


def leading_band(study: Study) -> Band:
    return max(study.bands, key=lambda band: band.students)


def _index(degree: Degree, band: Band) -> float:
    index = degree.cells.get(band.name, {}).get("failure_index")
    return -1 if index is None else float(index)


def _sheet(degrees: list[Degree], bands: list[Band], margin: float, caption: str = "") -> Figure:
    width, height = margin + len(bands) * (BAR + FIGURES + GAP), HEADING + len(degrees) * ROW
    top = -2 * ROW if caption else 0
    figure = Figure(figsize=(width / 72, (height - top) / 72))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, top))
    _write(axes, 4, top / 2, caption, size=10)
    axes.set_axis_off()
    middles = [HEADING + ROW * (number + 0.5) for number in range(len(degrees))]
    stripes = [_box(0, width, middle, ROW) for middle in middles[::2]]
    axes.add_collection(PolyCollection(stripes, facecolors="#f3f5f7", linewidths=0, zorder=0))
    for degree, middle in zip(degrees, middles, strict=True):
        _write(axes, 4, middle, shortened(degree.label, LONGEST_NAME), weight="bold")
    # One hue from light to dark reads in grade order in grey, and with any colour vision.
    shades = mpl.colormaps["Blues"]
    for number, band in enumerate(bands):
        colour = shades(0.38 + 0.3 * number / max(len(bands) - 1, 1))
        left = margin + number * (BAR + FIGURES + GAP)
        _frame(axes, band, left, height)
        _bars(axes, band, degrees, middles, left, colour)
    return figure


def _frame(axes: Axes, band: Band, left: float, height: float) -> None:
    _write(axes, left, 14, f"{band.name}: admission grade {band.grades}", weight="bold", size=10)
    _write(
        axes,
        left + BAR + FIGURES,
        HEADING - 9,
        "failed / students",
        ha="right",
        color=FAINT,
        size=8,
    )
    for share, side in ((0, "left"), (0.5, "center"), (1, "right")):
        _write(axes, left + share * BAR, HEADING - 9, percent(share), ha=side, color=FAINT, size=8)
    grid = [[(x, HEADING), (x, height)] for x in (left + BAR * step / 4 for step in range(5))]
    axes.add_collection(LineCollection(grid, colors=RULE, linewidths=0.5, zorder=1))


def _bars(
    axes: Axes,
    band: Band,
    degrees: list[Degree],
    middles: list[float],
    left: float,
    colour: tuple[float, float, float, float],
) -> None:
    bars, whiskers = [], []
    for degree, middle in zip(degrees, middles, strict=True):
        cell = degree.cells.get(band.name)
        if cell is None or cell["suppressed"]:
            note = "not shown" if cell else "no students"
            _write(
                axes, left + BAR + FIGURES, middle, note, ha="right", color=FAINT, style="italic"
            )
            continue
        low, index, high = (
            left + BAR * cell[key] for key in ("ci_low", "failure_index", "ci_high")
        )
        bars.append(_box(left, index, middle, ROW - 5))
        whiskers.append([(low, middle), (high, middle)])
        whiskers += [[(end, middle - 2), (end, middle + 2)] for end in (low, high)]
        counts = f"{cell['failed']:,} / {cell['students']:,}"
        _write(
            axes, left + BAR + 26, middle, percent(cell["failure_index"]), ha="right", weight="bold"
        )
        _write(axes, left + BAR + FIGURES, middle, counts, ha="right", color=FAINT, size=8)
    axes.add_collection(PolyCollection(bars, facecolors=[colour], linewidths=0, zorder=2))
    axes.add_collection(LineCollection(whiskers, colors=INK, linewidths=0.8, zorder=3))


def _box(left: float, right: float, middle: float, height: float) -> list[tuple[float, float]]:
    top, bottom = middle - height / 2, middle + height / 2
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _write(axes: Axes, x: float, middle: float, text: str, **style: object) -> None:
    axes.text(x, middle + 3, text, **style)  # type: ignore[arg-type]
