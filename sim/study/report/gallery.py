"""Towers side by side, all at one scale."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from sim.diagram.colours import SKY, WOOD
from sim.diagram.pieces import FRONT, SIDE, UP, draw_layout
from sim.pieces.piece import Floats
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
    height = HEADROOM * max(_corners(layout)[:, UP].max() for layout in layouts)
    widest = max(np.ptp(_across(layout)) for layout in layouts)
    width = max(NARROWEST * height, ELBOW_ROOM * widest)
    figure, all_axes = panels(len(examples), COLUMNS, CAPTION_ROOM + WIDTH / COLUMNS * height / width)
    for axes, (caption, layout) in zip(all_axes, examples, strict=True):
        across = _across(layout)
        middle = (across.min() + across.max()) / 2
        axes.set_xlim(middle - width / 2, middle + width / 2)
        axes.set_ylim(-TABLE_SHOWN * height, height)
        axes.set(xticks=[], yticks=[], aspect="equal", facecolor=SKY)
        axes.spines[:].set_visible(False)
        axes.axhspan(-height, 0, color=WOOD, linewidth=0)
        axes.set_xlabel(caption, fontsize=7.5)
        draw_layout(axes, layout, _view(layout))
    return figure


def _corners(layout: Layout) -> Floats:
    """[corner, 3]"""
    return np.vstack([placed.corners for placed in layout])


def _view(layout: Layout) -> int:
    depth = np.ptp(_corners(layout)[:, SIDE])
    thickest = max(placed.piece.thickness for placed in layout)
    return SIDE if depth > DEEP * thickest else FRONT


def _across(layout: Layout) -> Floats:
    """How far across its picture each corner is (mm)."""
    return _corners(layout)[:, _view(layout)]
