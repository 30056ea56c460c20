"""A page with a tower on the left and words on the right."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sim.diagram.colours import BAD, FAINT, GOOD, INK, PAPER, SKY, WOOD
from sim.diagram.pieces import FRONT, SIDE, UP, draw_layout, fill
from sim.diagram.saving import save_figure
from sim.pieces.piece import Floats
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH, Layout

IN_PLANE = 3.0
"""Pieces turned or set back by less than this (degrees, mm) need no view from the side."""

# The page, and the place of the views on it (inches).
PAGE_WIDTH = 12
PAGE_HEIGHT = 7.2
VIEWS_LEFT = 0.75
VIEWS_BOTTOM = 0.6
VIEWS_WIDTH = 6.9
VIEWS_HEIGHT = 6.3
VIEWS_GAP = 0.15

# The column of words, as shares of the page. The key lies below it.
TEXT_LEFT = 0.665
TEXT_TOP = 0.95
TEXT_BOTTOM = 0.2

# The room round the tower.
BORDER = 0.3
"""Beside it in each view, as a share of its greatest extent."""
HEADROOM = 1.25
"""A view is at least this many times as high as the tower."""
TABLE_SHOWN = 0.09
"""This share of a view's height lies below the tower."""

# The letters that fit on a line of the column, at a size of one point.
LETTERS = 530
BOLD_LETTERS = 470

LINE_SPACING = 1.3
PARAGRAPH_SPACING = 0.7
POINTS_PER_INCH = 72

MARKER_ROOM = 0.16
"""Markers that are closer than this on the page (inches) would hide each other, so only one is drawn."""


class Sheet:
    def __init__(self, title: str, layout: Layout, *, from_side: bool = False) -> None:
        self.figure = Figure(figsize=(PAGE_WIDTH, PAGE_HEIGHT), dpi=110, facecolor=PAPER)
        self.views: dict[int, Axes] = {}
        views = [FRONT, SIDE] if from_side or not _in_one_plane(layout) else [FRONT]
        self._mm_per_inch = self._add_views(views, layout)
        self._text_top = TEXT_TOP
        self.write(textwrap.shorten(title, 80), size=17, weight="bold")

    def _add_views(self, views: list[int], layout: Layout) -> float:
        """Side by side, with a border for labels. Gives the scale that they share, in mm to the inch."""
        low, high = _bounds(layout)
        extent = high - low
        spans = extent[views] + BORDER * extent.max()
        room = VIEWS_WIDTH - VIEWS_GAP * (len(views) - 1)
        mm_per_inch = max(spans.sum() / room, HEADROOM * extent[UP] / VIEWS_HEIGHT)
        floor = low[UP] - TABLE_SHOWN * VIEWS_HEIGHT * mm_per_inch
        ceiling = floor + VIEWS_HEIGHT * mm_per_inch

        left = VIEWS_LEFT
        for view, width in zip(views, room * spans / spans.sum(), strict=True):
            place = (left / PAGE_WIDTH, VIEWS_BOTTOM / PAGE_HEIGHT, width / PAGE_WIDTH, VIEWS_HEIGHT / PAGE_HEIGHT)
            axes = self.figure.add_axes(place, facecolor=SKY)
            middle = (low[view] + high[view]) / 2
            half = width * mm_per_inch / 2
            axes.set(xlim=(middle - half, middle + half), ylim=(floor, ceiling))
            _draw_table(axes, view)
            _label_axes(axes, view)
            draw_layout(axes, layout, view)
            self.views[view] = axes
            left = left + width + VIEWS_GAP
        return float(mm_per_inch)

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

    def write_verdict(self, word: str, *, holds: bool) -> None:
        """Such as "✓ Legal" or "✗ Not legal", for the word "legal"."""
        if holds:
            self.write(f"✓ {word.capitalize()}", size=22, colour=GOOD, weight="bold")
        else:
            self.write(f"✗ Not {word}", size=22, colour=BAD, weight="bold")

    def mark(self, points: Sequence[Sequence[float]], label: str, **style: Any) -> None:
        """Put a marker at points of the table's space, and explain it in the key."""
        for view, axes in self.views.items():
            seen = [(point[view], point[UP]) for point in points]
            shown = _thinned_out(seen, MARKER_ROOM * self._mm_per_inch)
            across, up = np.reshape(shown, (-1, 2)).T
            axes.plot(across, up, linestyle="", zorder=5, label=label if view == FRONT else None, **style)

    def mark_centres(self, layout: Layout) -> None:
        centres = [placed.pose.position for placed in layout]
        self.mark(centres, "centre of mass", marker="o", ms=10, fillstyle="left", color=INK, mfcalt="white")

    def save(self, path: Path) -> None:
        self.figure.legend(loc="lower left", bbox_to_anchor=(0.657, 0.06), frameon=False, labelcolor=FAINT)
        save_figure(self.figure, path)


def _in_one_plane(layout: Layout) -> bool:
    for placed in layout:
        pose = placed.pose
        set_back = pose.y - layout[0].pose.y
        turned = (pose.yaw + 90) % 180 - 90  # A piece that faces the other way is still in the plane.
        if max(abs(set_back), abs(pose.lean), abs(turned)) > IN_PLANE:
            return False
    return True


def _bounds(layout: Layout) -> tuple[Floats, Floats]:
    """The lowest and highest x, y and z to show. The table's top is always among them."""
    if not layout:
        return np.array([-50.0, -50.0, 0.0]), np.array([50.0, 50.0, 80.0])
    corners = np.vstack([placed.corners for placed in layout])
    low = corners.min(axis=0)
    low[UP] = min(low[UP], 0)
    return low, corners.max(axis=0)


def _thinned_out(points: list[tuple[float, float]], room: float) -> list[tuple[float, float]]:
    kept: list[tuple[float, float]] = []
    for point in sorted(points):
        if all(math.dist(point, other) > room for other in kept):
            kept.append(point)
    return kept


def _draw_table(axes: Axes, view: int) -> None:
    half = (TABLE_WIDTH if view == FRONT else TABLE_DEPTH) / 2
    fill(axes, shapely.box(-half, -1000, half, 0), facecolor=WOOD, linewidth=0)


def _label_axes(axes: Axes, view: int) -> None:
    axes.spines[:].set_visible(False)
    axes.tick_params(colors=FAINT, labelsize=9)
    if view == FRONT:
        axes.set_xlabel("x (mm), from the front", color=FAINT)
        axes.set_ylabel("height (mm)", color=FAINT)
    else:
        axes.set_xlabel("y (mm), from the right", color=FAINT)
        axes.tick_params(left=False, labelleft=False)
