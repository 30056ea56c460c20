"""A tower as the referee sees it."""

from pathlib import Path

import numpy as np

from sim.diagram.colours import BAD, FAINT, GOOD
from sim.diagram.pieces import fill, silhouette
from sim.diagram.pile import PileSheet
from sim.diagram.sheet import Sheet
from sim.diagram.views import project
from sim.pieces.solid import any_solid
from sim.referee.rules import Rule, Ruling
from sim.referee.verdict import verdict
from sim.stack.layout import TABLE, Placed, Scene, height, loose

MOST_MARKED = 4
"""Pieces of a pile, for one violation."""


def draw_ruling(title: str, scene: Scene, ruling: Ruling, rules: frozenset[Rule], path: Path) -> None:
    layout = tuple(placed for placed in scene.layout if placed.id not in scene.lost)
    violations = dict(enumerate(ruling.violations, 1))
    has_solids = any_solid(placed.piece for placed in layout)
    sheet = PileSheet(title, layout) if has_solids else Sheet(title, layout)

    sheet.write_verdict(verdict(rules, legal=ruling.legal), holds=ruling.legal)
    for number, violation in violations.items():
        sheet.write(f"{number}. {violation.message}", colour=BAD)
    motion = "at rest" if scene.at_rest else "still moving"
    sheet.write(f"{height(loose(layout)):.1f} mm high, {motion}.")
    if ruling.order:
        sheet.write(" → ".join((TABLE, *ruling.order)), colour=FAINT)
    elif ruling.contacts:
        pairs = [" + ".join(pair) for pair in ruling.contacts]
        sheet.write("Touching: " + ", ".join(pairs), colour=FAINT)

    # In a pile, marks on every piece would hide it and single out none.
    marked = {number: each for number, each in violations.items() if not has_solids or len(each.pieces) <= MOST_MARKED}
    for placed in layout:
        numbers = [number for number, violation in marked.items() if placed.id in violation.pieces]
        if numbers:
            _mark_offender(sheet, placed, numbers)
    sheet.mark([touch.point for touch in scene.touches], "contact", marker="D", ms=7, color=GOOD, mec="white")
    sheet.mark_centres(layout)
    sheet.save(path)


def _mark_offender(sheet: Sheet | PileSheet, placed: Placed, numbers: list[int]) -> None:
    """A dashed line round a piece, and a badge with the numbers of its violations."""
    for view, axes in sheet.views.items():
        fill(axes, silhouette(placed, view), fill=False, edgecolor=BAD, linewidth=2.2, linestyle=(0, (3, 1.5)))
    main_view = next(iter(sheet.views))
    across, up = project(np.array(placed.pose.position), main_view)
    sheet.views[main_view].annotate(
        ", ".join(map(str, numbers)),
        xy=(across, up),
        xytext=(-22, 12),
        textcoords="offset points",
        color="white",
        weight="bold",
        ha="center",
        zorder=6,
        bbox={"boxstyle": "round,pad=0.35", "facecolor": BAD, "edgecolor": "white"},
    )
