"""A tower as statics sees it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from sim.diagram.colours import BAD, BLUE, FAINT
from sim.diagram.pieces import FRONT, UP
from sim.diagram.sheet import Sheet
from sim.pieces.piece import Floats
from sim.statics.balance import Force, Statics

LONGEST_ARROW = 0.14
"""As a share of the picture's height."""

MOST_LABELS = 24
"""With more forces than this, their labels would cover the tower."""

LEAST_LABELLED = 1 / 20
"""A force under this share of the greatest gets no label."""


def draw_forces(title: str, statics: Statics, path: Path) -> None:
    layout = statics.layout
    sheet = Sheet(title, layout, from_side=statics.towards in ("front", "back"))
    sheet.write_verdict("balanced", holds=statics.balanced)
    sheet.write(str(statics))
    if statics.balanced:
        margins = [f"{side} {margin:.1f}°" for side, margin in statics.margins.items()]
        sheet.write("Tilt that it takes: " + ", ".join(margins), colour=FAINT)
    if statics.forces:
        _draw_arrows(sheet.views[FRONT], statics.forces)
    if statics.weak_points:
        sheet.mark(statics.weak_points, "weakest joint", marker="o", ms=17, mfc="none", mec=BAD, mew=2.5)
    sheet.mark_centres(layout)
    sheet.save(path)


def _draw_arrows(axes: Axes, forces: Sequence[Force]) -> None:
    # Both are [force, (x, z)].
    points = np.array([force.point for force in forces])[:, [FRONT, UP]]
    grams = np.array([force.grams for force in forces])[:, [FRONT, UP]]
    sizes = np.hypot(*grams.T)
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
    if len(forces) <= MOST_LABELS:
        for point, size in zip(points, sizes, strict=True):
            if size > LEAST_LABELLED * sizes.max():
                _label_arrow(axes, point, size)
    # An empty plot puts the arrow in the key.
    meaning = "push on the upper piece, when level"
    axes.plot([], [], linestyle="", marker=r"$\uparrow$", ms=11, color=BLUE, label=meaning)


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
