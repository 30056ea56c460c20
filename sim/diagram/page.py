"""A page with views on the left, and words and a key on the right."""

import textwrap
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sim.diagram.colours import BAD, FAINT, GOOD, INK, PAPER, SKY
from sim.diagram.saving import save_figure

# In inches.
PAGE_WIDTH = 12
PAGE_HEIGHT = 7.2

# The column of words, as shares of the page. The key lies below it.
TEXT_LEFT = 0.665
TEXT_TOP = 0.95
TEXT_BOTTOM = 0.2

# The letters that fit on a line of the column, at a size of one point.
LETTERS = 530
BOLD_LETTERS = 470

LINE_SPACING = 1.3
PARAGRAPH_SPACING = 0.7
POINTS_PER_INCH = 72


class Page:
    def __init__(self, title: str) -> None:
        self.figure = Figure(figsize=(PAGE_WIDTH, PAGE_HEIGHT), dpi=110, facecolor=PAPER)
        self._text_top = TEXT_TOP
        self.write(textwrap.shorten(title, 80), size=17, weight="bold")

    def add_view(self, left: float, bottom: float, width: float, height: float) -> Axes:
        """At this place on the page (inches)."""
        place = (left / PAGE_WIDTH, bottom / PAGE_HEIGHT, width / PAGE_WIDTH, height / PAGE_HEIGHT)
        return self.figure.add_axes(place, facecolor=SKY)

    def write(self, text: str, *, size: float = 12, colour: str = INK, weight: str = "normal") -> None:
        """Add a paragraph, if there is room above the key."""
        if self._text_top <= TEXT_BOTTOM:
            return
        letters = BOLD_LETTERS if weight == "bold" else LETTERS
        lines = textwrap.wrap(text, int(letters / size), max_lines=6, placeholder=" …")
        inches = (len(lines) * LINE_SPACING + PARAGRAPH_SPACING) * size / POINTS_PER_INCH
        bottom = self._text_top - inches / PAGE_HEIGHT
        if bottom < TEXT_BOTTOM:
            lines = ["… and more."]
        style: dict[str, Any] = {"size": size, "color": colour, "weight": weight, "linespacing": LINE_SPACING}
        self.figure.text(TEXT_LEFT, self._text_top, "\n".join(lines), va="top", parse_math=False, **style)
        self._text_top = bottom

    def write_verdict(self, words: str, *, holds: bool) -> None:
        if holds:
            self.write(f"✓ {words}", size=22, colour=GOOD, weight="bold")
        else:
            self.write(f"✗ {words}", size=22, colour=BAD, weight="bold")

    def save(self, path: Path) -> None:
        if any(map(_has_labels, self.figure.axes)):
            self.figure.legend(loc="lower left", bbox_to_anchor=(0.657, 0.06), frameon=False, labelcolor=FAINT)
        save_figure(self.figure, path)


def _has_labels(axes: Axes) -> bool:
    _, labels = axes.get_legend_handles_labels()
    return bool(labels)
