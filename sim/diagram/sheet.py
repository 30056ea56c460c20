"""A page that shows a tower from the front, and from the side if need be."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes

from sim.diagram.colours import FAINT, INK, WOOD
from sim.diagram.page import Page
from sim.diagram.pieces import FRONT, SIDE, UP, draw_layout, fill
from sim.pieces.piece import Floats
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH, Layout

IN_PLANE = 3.0
"""Pieces turned or set back by less than this (degrees, mm) need no view from the side."""

# The place of the views on the page (inches).
VIEWS_LEFT = 0.75
VIEWS_BOTTOM = 0.6
VIEWS_WIDTH = 6.9
VIEWS_HEIGHT = 6.3
VIEWS_GAP = 0.15

# The room round the tower.
BORDER = 0.3
"""Beside it in each view, as a share of its greatest extent."""
HEADROOM = 1.25
"""A view is at least this many times as high as the tower."""
TABLE_SHOWN = 0.09
"""This share of a view's height lies below the tower."""

CENTRE_MARKER: dict[str, Any] = {"marker": "o", "ms": 10, "fillstyle": "left", "color": INK, "mfcalt": "white"}

MARKER_ROOM = 0.16
"""Markers that are closer than this on the page (inches) would hide each other, so only one is drawn."""


class Sheet(Page):
    def __init__(self, title: str, layout: Layout, *, from_side: bool = False) -> None:
        super().__init__(title)
        self.views: dict[int, Axes] = {}
        views = [FRONT, SIDE] if from_side or not _in_one_plane(layout) else [FRONT]
        self._mm_per_inch = self._add_views(views, layout)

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
            axes = self.add_view(left, VIEWS_BOTTOM, width, VIEWS_HEIGHT)
            middle = (low[view] + high[view]) / 2
            half = width * mm_per_inch / 2
            axes.set(xlim=(middle - half, middle + half), ylim=(floor, ceiling))
            _draw_table(axes, view)
            _label_axes(axes, view)
            draw_layout(axes, layout, view)
            self.views[view] = axes
            left = left + width + VIEWS_GAP
        return float(mm_per_inch)

    def mark(self, points: Sequence[Sequence[float]], label: str, **style: Any) -> None:
        """Put a marker at points of the table's space, and explain it in the key."""
        for view, axes in self.views.items():
            seen = [(point[view], point[UP]) for point in points]
            shown = _thinned_out(seen, MARKER_ROOM * self._mm_per_inch)
            across, up = np.reshape(shown, (-1, 2)).T
            axes.plot(across, up, linestyle="", zorder=5, label=label if view == FRONT else None, **style)

    def mark_centres(self, layout: Layout) -> None:
        centres = [placed.pose.position for placed in layout]
        self.mark(centres, "centre of mass", **CENTRE_MARKER)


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
