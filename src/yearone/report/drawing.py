"""What the charts share: their look, and being written as SVG, which prints and needs no script."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib as mpl
from matplotlib.figure import Figure

INK, FAINT, RULE = "#1b2430", "#59636f", "#d5dae0"
STYLE = {
    "svg.fonttype": "none",  # Text stays text, to be searched and read aloud.
    "svg.hashsalt": "yearone",
    "text.parse_math": False,
    "text.color": INK,
    "font.size": 9,
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "axes.edgecolor": RULE,
    "axes.labelcolor": FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
}


@contextmanager
def styled() -> Iterator[None]:
    with mpl.rc_context(STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser draws the text.
        yield


def as_svg(figure: Figure) -> str:
    svg = io.StringIO()
    figure.savefig(svg, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return svg.getvalue()[svg.getvalue().index("<svg") :]


def shortened(text: str, longest: int) -> str:
    """Cut to a length, and without the control characters that XML cannot hold."""
    text = "".join(character if character.isprintable() else " " for character in text)
    return text[: longest - 1] + "…" if text[longest:] else text
