"""A tower as statics sees it."""

from pathlib import Path

import numpy as np
from matplotlib.patheffects import withStroke

from sim.diagram.sheet import BAD, BLUE, FAINT, FRONT, GOOD, Sheet
from sim.stack.layout import Layout
from sim.statics.balance import Statics

LONGEST_ARROW = 0.14
"""As a share of the picture's height."""


def draw_forces(title: str, layout: Layout, statics: Statics, path: Path) -> None:
    sheet = Sheet(title, layout, from_side=statics.towards in ("front", "back"))
    verdict, colour = ("✓ Balanced", GOOD) if statics.balanced else ("✗ Not balanced", BAD)
    sheet.write(verdict, size=22, colour=colour, weight="bold")
    sheet.write(str(statics))
    if statics.balanced:
        sheet.write(
            "Tilt that it takes: " + ", ".join(f"{side} {m:.1f}°" for side, m in statics.margins.items()), colour=FAINT
        )
    axes, halo = sheet.views[FRONT], [withStroke(linewidth=4, foreground="white")]
    if statics.forces:
        points, grams = (np.array(column)[:, ::2] for column in list(zip(*statics.forces, strict=True))[2:])
        sizes = np.hypot(*grams.T)
        arrows = grams * LONGEST_ARROW * np.ptp(axes.get_ylim()) / sizes.max()
        axes.quiver(
            *points.T, *arrows.T, angles="xy", scale_units="xy", scale=1, units="dots", width=3.5, color=BLUE,
            edgecolor="white", linewidth=0.8, minlength=0, zorder=6,
        )  # fmt: skip
        for (x, z), size in zip(points, sizes, strict=True):
            if size > sizes.max() / 20 and len(sizes) <= 24:
                label = f"{size:.0f} g" if size > 10 else f"{size:.2g} g"
                axes.annotate(
                    label,
                    (x, z),
                    (0, -11),
                    textcoords="offset points",
                    ha="center",
                    size=9,
                    color=BLUE,
                    path_effects=halo,
                    zorder=7,
                )
        axes.plot(
            [], [], linestyle="", marker=r"$\uparrow$", ms=11, color=BLUE, label="push on the upper piece, when level"
        )
    if statics.weak_points:
        sheet.mark(statics.weak_points, "weakest joint", marker="o", ms=17, mfc="none", mec=BAD, mew=2.5)
    sheet.mark_centres(layout)
    sheet.save(path)
