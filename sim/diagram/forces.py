"""A layout as statics sees it."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from sim.diagram.colours import BAD, BLUE, FAINT, INK
from sim.diagram.page import Page
from sim.diagram.pieces import FRONT, UP
from sim.diagram.sheet import CENTRE_MARKER, Sheet
from sim.diagram.xray import Camera, draw_xray
from sim.pieces.piece import Floats
from sim.stack.layout import loose
from sim.statics.balance import Statics

LONGEST_ARROW = 0.14
"""As a share of the picture's height."""

MOST_LABELS = 24
"""With more forces than this, their labels would cover the tower."""

MOST_CENTRES = 24
"""Likewise for the centres of mass, in space."""

LEAST_LABELLED = 1 / 20
"""A force under this share of the greatest gets no label."""

LABEL_ROOM = (0.3, 0.14)
"""The width and height that a label needs (inches)."""

WEAKEST_MARKER: dict[str, Any] = {"marker": "o", "ms": 17, "mfc": "none", "mec": BAD, "mew": 2.5}

OBLIQUE = Camera.at(heading=-62, elevation=22)
OVERHEAD = Camera.at(heading=-90, elevation=90)

# The left, bottom, width and height of those two views (inches).
OBLIQUE_PLACE = (0.3, 0.6, 4.6, 6.3)
OVERHEAD_PLACE = (5.05, 0.6, 2.7, 6.3)


def draw_forces(title: str, statics: Statics, path: Path) -> None:
    is_planar = not statics.layout or (statics.structure is not None and statics.structure.in_plane)
    page = _from_the_front(title, statics) if is_planar else _in_space(title, statics)
    page.write_verdict("Balanced" if statics.balanced else "Not balanced", holds=statics.balanced)
    page.write(str(statics))
    if statics.balanced:
        margins = [f"{side} {margin:.1f}°" for side, margin in statics.margins.items()]
        page.write("Tilt that it takes: " + ", ".join(margins), colour=FAINT)
    if statics.least.heading is not None and not is_planar:
        least = statics.least
        page.write(f"Least over every heading: {least.tilt:.1f}°, at a heading of {least.heading:.0f}°", colour=FAINT)
    page.save(path)


def _from_the_front(title: str, statics: Statics) -> Page:
    sheet = Sheet(title, statics.layout, from_side=statics.towards in ("front", "back"))
    if statics.forces:
        points = np.array([force.point for force in statics.forces])[:, [FRONT, UP]]
        grams = np.array([force.grams for force in statics.forces])[:, [FRONT, UP]]
        _draw_arrows(sheet.views[FRONT], points, grams, np.hypot(*grams.T))
    if statics.weak_points:
        sheet.mark(statics.weak_points, "weakest joint", **WEAKEST_MARKER)
    sheet.mark_centres(loose(statics.layout))
    return sheet


def _in_space(title: str, statics: Statics) -> Page:
    page = Page(title)
    oblique = page.add_view(*OBLIQUE_PLACE)
    overhead = page.add_view(*OVERHEAD_PLACE)
    oblique.set_xlabel("from the front right", color=FAINT)
    overhead.set_xlabel("from above, with the front below", color=FAINT)
    downhill = _downhill(statics)
    draw_xray(oblique, OBLIQUE, statics.layout, downhill)
    draw_xray(overhead, OVERHEAD, statics.layout, downhill)

    if statics.forces:
        points = np.array([force.point for force in statics.forces])
        grams = np.array([force.grams for force in statics.forces])
        _draw_arrows(oblique, OBLIQUE.project(points), OBLIQUE.project(grams), np.linalg.norm(grams, axis=1))
    centres = np.array([placed.pose.position for placed in loose(statics.layout)])
    for axes, camera in ((oblique, OBLIQUE), (overhead, OVERHEAD)):
        if statics.weak_points:
            weak = camera.project(np.array(statics.weak_points))
            axes.plot(*weak.T, linestyle="", marker="o", ms=6, color=BAD, zorder=5, label="weakest joint")
        if 0 < len(centres) <= MOST_CENTRES:
            axes.plot(*camera.project(centres).T, linestyle="", zorder=5, label="centre of mass", **CENTRE_MARKER)
        if len(downhill):
            _draw_heading(axes, camera.project(downhill))
    for line in overhead.lines:
        line.set_label("")  # The key explains each mark once.
    return page


def _downhill(statics: Statics) -> Floats:
    """The two ends of an arrow on the table beside the pieces, at the weakest heading. Empty if there is none."""
    if statics.least.heading is None:
        return np.empty((0, 3))
    turn = math.radians(statics.least.heading)
    direction = np.array([math.cos(turn), math.sin(turn), 0])
    corners = np.vstack([placed.corners for placed in loose(statics.layout)])
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2 * [1, 1, 0]
    clear = ((corners - middle) @ direction).max()
    length = 2 * LONGEST_ARROW * np.ptp(corners, axis=0).max()
    return np.asarray(middle + np.outer([clear + length / 4, clear + length], direction))


def _draw_heading(axes: Axes, ends: Floats) -> None:
    tail, head = ends.tolist()
    axes.annotate("", xy=head, xytext=tail, arrowprops={"arrowstyle": "-|>", "color": INK, "linewidth": 2})
    axes.plot([], [], linestyle="", marker=r"$\rightarrow$", ms=11, color=INK, label="downhill, at the least tilt")


def _draw_arrows(axes: Axes, points: Floats, grams: Floats, sizes: Floats) -> None:
    """The points and the forces are as seen, [force, (across, up)]."""
    arrows = grams * LONGEST_ARROW * np.ptp(axes.get_ylim()) / sizes.max()
    axes.quiver(
        *points.T,
        *arrows.T,
        angles="xy",
        scale_units="xy",
        scale=1,
        units="dots",
        width=3.5,
        color=BLUE,
        edgecolor="white",
        linewidth=0.8,
        minlength=0,
        zorder=6,
    )
    if len(points) <= MOST_LABELS:
        _label_arrows(axes, points, sizes)
    # An empty plot puts the arrow in the key.
    meaning = "push on the upper piece, when level"
    axes.plot([], [], linestyle="", marker=r"$\uparrow$", ms=11, color=BLUE, label=meaning)


def _label_arrows(axes: Axes, points: Floats, sizes: Floats) -> None:
    """The greatest first, and then those for which there is room."""
    inches = axes.transData.transform(points) / axes.figure.dpi
    labelled: list[int] = []
    for force in np.argsort(-sizes).tolist():
        is_covered = (abs(inches[labelled] - inches[force]) < LABEL_ROOM).all(axis=1).any()
        if sizes[force] > LEAST_LABELLED * sizes.max() and not is_covered:
            _label_arrow(axes, points[force], sizes[force])
            labelled.append(force)


def _label_arrow(axes: Axes, point: Floats, grams: float) -> None:
    x, z = point
    axes.annotate(
        f"{grams:.0f} g" if grams > 10 else f"{grams:.2g} g",
        xy=(x, z),
        xytext=(0, -11),
        textcoords="offset points",
        ha="center",
        size=9,
        color=BLUE,
        path_effects=[withStroke(linewidth=4, foreground="white")],
        zorder=7,
    )
