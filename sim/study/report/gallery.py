"""Towers side by side, all at one scale."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from sim.draw.colours import SKY, WOOD
from sim.draw.figures import draw_layout, draw_table
from sim.draw.painter import ANGLED, FRONT, SIDE, project
from sim.pieces.cutout import cutout
from sim.pieces.piece import Floats, all_flat
from sim.stack.layout import Layout
from sim.study.report.examples import Example
from sim.study.report.plots import WIDTH, panels

COLUMNS = 4

CAPTION_ROOM = 0.95
"""Below each tower (inches)."""

DEEP = 2.2
"""A tower that is this many times as deep as its thickest piece is falling backwards or forwards."""

HEADROOM = 1.08
ELBOW_ROOM = 1.1
"""A picture is this many times as high as the highest tower, and as wide as the widest."""

NARROWEST = 0.65
"""A picture's width, as a share of its height."""

TABLE_SHOWN = 1 / 25
"""Likewise, the edge of the table."""


def gallery(examples: Sequence[Example]) -> Figure:
    layouts = [example.layout for example in examples]
    highest = max(_seen(layout)[:, 1].max() - _floor(layout) for layout in layouts)
    widest = max(np.ptp(_seen(layout)[:, 0]) for layout in layouts)
    height = HEADROOM * highest
    width = max(NARROWEST * height, ELBOW_ROOM * widest)
    figure, all_axes = panels(len(examples), COLUMNS, CAPTION_ROOM + WIDTH / COLUMNS * height / width)
    for axes, (caption, layout) in zip(all_axes, examples, strict=True):
        view = _view(layout)
        across, _ = _seen(layout).T
        middle = (across.min() + across.max()) / 2
        floor = _floor(layout)
        axes.set_xlim(middle - width / 2, middle + width / 2)
        axes.set_ylim(floor - TABLE_SHOWN * height, floor + height)
        axes.set(xticks=[], yticks=[], aspect="equal", facecolor=SKY)
        axes.spines[:].set_visible(False)
        if view == ANGLED:
            draw_table(axes, view)
        else:
            axes.axhspan(-height, 0, color=WOOD, linewidth=0)
        axes.set_xlabel(caption, fontsize=7.5)
        draw_layout(axes, layout, view)
    return figure


def _corners(layout: Layout) -> Floats:
    """[corner, 3]"""
    return np.vstack([placed.corners for placed in layout])


def _view(layout: Layout) -> int:
    if not all_flat(placed.piece for placed in layout):
        return ANGLED
    depth = np.ptp(_corners(layout)[:, SIDE])
    thickest = max(cutout(placed.piece).thickness for placed in layout)
    return SIDE if depth > DEEP * thickest else FRONT


def _seen(layout: Layout) -> Floats:
    """[corner, (across, up)] in its picture (mm)."""
    return project(_corners(layout), _view(layout))


def _floor(layout: Layout) -> float:
    """How far up its picture the table is, under its nearest corner (mm)."""
    _, up = project(_corners(layout) * (1, 1, 0), _view(layout)).T
    return float(up.min())
