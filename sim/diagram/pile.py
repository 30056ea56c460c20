"""A page for a pile with solids: large from an angle, and below that to scale from the front and the side."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes

from sim.diagram.colours import FAINT, INK, TABLE_TOP, WOOD
from sim.diagram.page import Page
from sim.diagram.pieces import draw_layout, fill
from sim.diagram.views import ANGLED, FRONT, SIDE, UP, project
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH, Layout, loose

PLACES = {ANGLED: (0.75, 3.05, 6.9, 3.85), FRONT: (0.75, 0.6, 3.85, 2.3), SIDE: (4.75, 0.6, 2.9, 2.3)}
"""The left, bottom, width and height of each view on the page (inches)."""

ROOM = 1.2
"""A view is at least this many times as wide and as high as what it shows."""

MARKER_SIZE = 5
"""In points: small, for a pile has many."""


class PileSheet(Page):
    def __init__(self, title: str, layout: Layout) -> None:
        super().__init__(title)
        corners = np.vstack([placed.corners for placed in layout])
        points = np.vstack([corners, corners * (1, 1, 0)])  # With the table under it.
        seen = {view: project(points, view) for view in PLACES}
        sizes = {view: np.array([width, height]) for view, (_, _, width, height) in PLACES.items()}
        mm_per_inch = {view: ROOM * (np.ptp(seen[view], axis=0) / sizes[view]).max() for view in PLACES}
        mm_per_inch[FRONT] = mm_per_inch[SIDE] = max(mm_per_inch[FRONT], mm_per_inch[SIDE])

        self.views: dict[int, Axes] = {}
        for view, place in PLACES.items():
            axes = self.add_view(*place)
            x, y = (seen[view].min(axis=0) + seen[view].max(axis=0)) / 2
            half_width, half_height = sizes[view] * mm_per_inch[view] / 2
            axes.set(xlim=(x - half_width, x + half_width), ylim=(y - half_height, y + half_height))
            axes.spines[:].set_visible(False)
            axes.tick_params(colors=FAINT, labelsize=9)
            draw_table(axes, view)
            draw_layout(axes, layout, view)
            self.views[view] = axes
        self.views[ANGLED].set(xticks=[], yticks=[])
        self.views[FRONT].set_xlabel("x (mm), from the front", color=FAINT)
        self.views[FRONT].set_ylabel("height (mm)", color=FAINT)
        self.views[SIDE].set_xlabel("y (mm), from the right", color=FAINT)
        self.views[SIDE].set(yticks=[])
        self.views[SIDE].locator_params(axis="x", nbins=5, prune="lower")  # It would run into the front's last.

    def mark(self, points: Sequence[Sequence[float]], label: str, **style: Any) -> None:
        """Not in the angled view, where a hidden point would seem to lie on whatever hides it."""
        style |= {"ms": MARKER_SIZE, "mew": 0.6, "linestyle": "", "zorder": 5}
        positions = np.reshape(points, (-1, 3))
        self.views[FRONT].plot(positions[:, FRONT], positions[:, UP], label=label, **style)
        self.views[SIDE].plot(positions[:, SIDE], positions[:, UP], **style)

    def mark_centres(self, layout: Layout) -> None:
        centres = [placed.pose.position for placed in loose(layout)]
        self.mark(centres, "centre of mass", marker="o", fillstyle="left", color=INK, mfcalt="white")


def draw_table(axes: Axes, view: int) -> None:
    """Its top from an angle, or else its edge."""
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * (TABLE_WIDTH / 2, TABLE_DEPTH / 2, 0)
    if view == ANGLED:
        fill(axes, shapely.Polygon(project(corners, view)), facecolor=TABLE_TOP, linewidth=0)
    else:
        half = corners[:, view].max()
        fill(axes, shapely.box(-half, -1000, half, 0), facecolor=WOOD, linewidth=0)
