"""The one sheet on which a layout is explained: views of it on the left, and words and a key on the right."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator, MaxNLocator

from sim.draw.colours import FAINT, GREEN, INK, PAPER, RED
from sim.draw.figures import draw_layout, draw_table, frame
from sim.draw.painter import ABOVE, ANGLED, DIRECTIONS, FRONT, SIDE, Dye, project
from sim.numbers import thinned_out
from sim.pieces.piece import Floats, all_flat
from sim.stack.layout import Layout, loose

# In inches.
PAGE_WIDTH = 12
PAGE_HEIGHT = 7.2

# The column of words, as shares of the page. The key lies below it.
TEXT_LEFT = 0.665
TEXT_TOP = 0.95
TEXT_BOTTOM = 0.2

# The letters that fit on a line of the column, at a size of one point.
PLAIN_LETTERS = 530
BOLD_LETTERS = 470

LINE_SPACING = 1.3
PARAGRAPH_SPACING = 0.7
POINTS_PER_INCH = 72

TOWER = {FRONT: (0.75, 0.6, 6.9, 6.3)}
DEEP_TOWER = {FRONT: (0.75, 0.6, 3.85, 6.3), SIDE: (4.75, 0.6, 2.9, 6.3)}
PILE = {ANGLED: (0.75, 3.05, 6.9, 3.85), FRONT: (0.75, 0.6, 3.85, 2.3), SIDE: (4.75, 0.6, 2.9, 2.3)}
X_RAY = {ANGLED: (0.3, 0.6, 4.6, 6.3), ABOVE: (5.05, 0.6, 2.7, 6.3)}
TOPS = {ANGLED: (0.3, 1.2, 4.3, 5.7), ABOVE: (4.75, 1.2, 3.0, 5.7)}
"""The left, bottom, width and height of each view (inches). In X_RAY, pieces are as if of coloured glass."""

CAPTIONS = {FRONT: "x (mm), from the front", SIDE: "y (mm), from the right", ABOVE: "from above, with the front below"}

GLASS = 0.6
FIXED_GLASS = 0.25
"""Opacities. Walls are fainter, or they would veil what they hold."""

ROOM = 1.25
TABLE_SHOWN = 0.09
"""A view is at least ROOM times as large as what it shows. From the front or the side, this share is below that."""

EMPTY = np.array([(-50.0, -50.0, 0.0), (50.0, 50.0, 80.0)])
"""The corners of what is shown of an empty table (mm)."""

IN_PLANE = 3.0
"""Pieces turned or set back by less than this (degrees, mm) need no view from the side."""

CENTRE_MARKER: dict[str, Any] = {"marker": "o", "ms": 10, "fillstyle": "left", "color": INK, "mfcalt": "white"}

MARKER_ROOM = 1.7
"""Markers that are closer than this many of their sizes would hide each other, so only one is drawn."""

Places = Mapping[int, tuple[float, float, float, float]]


def places_for(layout: Layout, *, from_side: bool = False) -> Places:
    if not all_flat(placed.piece for placed in layout):
        return PILE
    poses = [placed.pose for placed in layout]
    # A piece that faces the other way is still in the plane.
    strays = [stray for pose in poses for stray in (pose.y - poses[0].y, pose.lean, math.remainder(pose.yaw, 180))]
    return DEEP_TOWER if from_side or any(abs(stray) > IN_PLANE for stray in strays) else TOWER


class Sheet:
    def __init__(
        self, title: str, layout: Layout, places: Places, also_shown: Sequence[Floats] = (), dye: Dye | None = None
    ) -> None:
        self.figure = Figure(figsize=(PAGE_WIDTH, PAGE_HEIGHT), dpi=110, facecolor=PAPER)
        self.places = places
        self._text_top = TEXT_TOP
        self.write(textwrap.shorten(title, 80), size=17, weight="bold")
        corners = np.vstack([*also_shown, *(placed.corners for placed in layout)] or [EMPTY])
        points = np.vstack([corners, corners * (1, 1, 0)])  # With the table under it.
        seen = {view: project(points, view) for view in places}
        self._mm_per_inch = {view: ROOM * (np.ptp(seen[view], axis=0) / places[view][2:]).max() for view in places}
        if SIDE in places:
            self._mm_per_inch |= dict.fromkeys((FRONT, SIDE), max(self._mm_per_inch[FRONT], self._mm_per_inch[SIDE]))
        self.views = {view: self._add_view(view, seen[view]) for view in places}
        for view, axes in self.views.items():
            draw_table(axes, view)
            if places is not X_RAY:
                draw_layout(axes, layout, view, dye=dye)
                continue
            for placed in sorted(layout, key=lambda placed: DIRECTIONS[view][-1] @ placed.pose.position):
                draw_layout(axes, (placed,), view, FIXED_GLASS if placed.fixed else GLASS)

    def _add_view(self, view: int, seen: Floats) -> Axes:
        left, bottom, width, height = self.places[view]
        axes = self.figure.add_axes((left / PAGE_WIDTH, bottom / PAGE_HEIGHT, width / PAGE_WIDTH, height / PAGE_HEIGHT))
        half_width, half_height = np.multiply((width, height), self._mm_per_inch[view] / 2)
        across, up = (seen.min(axis=0) + seen.max(axis=0)) / 2
        if view in (FRONT, SIDE):
            up = seen[:, 1].min() + (1 - 2 * TABLE_SHOWN) * half_height
        frame(axes, (across, up), (half_width, half_height))
        axes.set_xlabel(CAPTIONS.get(view, "" if FRONT in self.places else "from the front right"), color=FAINT)
        axes.tick_params(colors=FAINT, labelsize=9)
        if view in (FRONT, SIDE):
            axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], prune="lower" if view == SIDE else None))
        if view == FRONT:
            axes.yaxis.set_major_locator(AutoLocator())
            axes.set_ylabel("height (mm)", color=FAINT)
        return axes

    def mark(self, points: Sequence[Sequence[float]], label: str, **style: Any) -> None:
        """Put a marker at points of the table's space, and explain it in the key."""
        if self.places is PILE:
            style |= {"ms": 5, "mew": 0.6}  # Small, for a pile has many.
        # In its angled view, a hidden point would seem to lie on whatever hides it.
        views = [view for view in self.views if view != ANGLED or self.places is X_RAY]
        for view in views:
            room = MARKER_ROOM * min(style["ms"], 7) / POINTS_PER_INCH * self._mm_per_inch[view]
            shown = thinned_out(project(np.reshape(points, (-1, 3)), view).tolist(), room)
            key = label if view == views[0] else None
            self.views[view].plot(*np.reshape(shown, (-1, 2)).T, linestyle="", zorder=5, label=key, **style)

    def mark_centres(self, layout: Layout) -> None:
        self.mark([placed.pose.position for placed in loose(layout)], "centre of mass", **CENTRE_MARKER)

    def write(self, text: str, *, size: float = 12, colour: str = INK, weight: str = "normal") -> None:
        """Add a paragraph, if there is room above the key."""
        if self._text_top <= TEXT_BOTTOM:
            return
        letters = BOLD_LETTERS if weight == "bold" else PLAIN_LETTERS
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
            self.write(f"✓ {words}", size=22, colour=GREEN, weight="bold")
        else:
            self.write(f"✗ {words}", size=22, colour=RED, weight="bold")

    def add_key(self, label: str, colour: str, marker: str = "s") -> None:
        self.figure.axes[0].plot([], [], linestyle="", marker=marker, ms=11, color=colour, label=label)

    def finished(self) -> Figure:
        if any(map(_has_labels, self.figure.axes)):
            self.figure.legend(loc="lower left", bbox_to_anchor=(0.657, 0.06), frameon=False, labelcolor=FAINT)
        return self.figure


def _has_labels(axes: Axes) -> bool:
    _, labels = axes.get_legend_handles_labels()
    return bool(labels)
