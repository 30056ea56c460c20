"""A piece before and after its change, with what is cut and what is added."""

from pathlib import Path
from typing import Any

import shapely
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from sim.draw.colours import FAINT, GREEN, INK, PAPER, RED
from sim.draw.figures import draw_layout, fill, frame, save_figure
from sim.mend.changes import Change, Drawing
from sim.stack.layout import Placed
from sim.stack.pose import Pose

ROOM = 0.6
"""From the middle of a picture to its edge, as a share of the piece's size."""

SLIVER = 0.02
"""Rounded corners shift an old edge by less than this (mm)."""

CUT: dict[str, Any] = {"facecolor": "#ffffffaa", "edgecolor": RED, "hatch": "/////", "linewidth": 1.4}
ADDED: dict[str, Any] = {"facecolor": "#ffffff66", "edgecolor": GREEN, "hatch": "....", "linewidth": 1.4}


def draw_change(change: Change, captions: tuple[str, str], path: Path) -> None:
    figure = Figure((9, 5.4), dpi=100, facecolor=PAPER, layout="constrained")
    title = f"The {change.after.piece.name:.40}: {change}"
    figure.suptitle(title, size=13, weight="bold", color=INK, parse_math=False, wrap=True)
    left, right = figure.subplots(1, 2)
    _draw(left, change.before, change, captions[0])
    _draw(right, change.after, change, captions[1])
    before = change.before.outline
    after = change.after.outline
    fill(left, _without_slivers(before - after), **CUT)
    fill(right, _without_slivers(after - before), **ADDED)
    keys = [
        Patch(label=f"cut: {(before - after).area / before.area:.1%} of its area", **CUT),
        Patch(label=f"added: {(after - before).area / before.area:.1%}", **ADDED),
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=2, frameon=False, labelcolor=FAINT)
    save_figure(figure, path)


def _without_slivers(area: shapely.Geometry) -> shapely.Geometry:
    return area.buffer(-SLIVER).buffer(SLIVER, join_style="mitre")


def _draw(axes: Axes, drawing: Drawing, change: Change, caption: str) -> None:
    left, bottom, right, top = (change.before.outline | change.after.outline).bounds
    half_side = ROOM * max(right - left, top - bottom)
    frame(axes, ((left + right) / 2, (bottom + top) / 2), (half_side, half_side))
    axes.set_xlabel(caption, size=11, color=INK)
    x, z = drawing.centre
    draw_layout(axes, (Placed("", drawing.piece, Pose(x=x, z=z)),))
