"""Pieces side by side, with the spots at which their joints gave way."""

import math

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from sim.draw.colours import BAD, BLUE, INK, SKY
from sim.draw.figures import draw_piece
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from sim.study.analysis.answer import Outlines

COLUMNS = 4
ROW_HEIGHT = 2.35
"""In inches."""

LOOKS = (("#7b3fa0", "s"), (BAD, "o"), (BLUE, "D"))
"""A colour and a marker for each role."""

LARGEST_DOT = 170
"""The area of the dot with most falls (square points)."""

SMALLEST_DOT = 0.05
"""As a share of that. A smaller would be a mere speck."""

ROOM = 1.25
"""A picture is this many times as wide as the largest piece."""

LONGEST_NAME = 24


def draw_outlines(chart: Outlines, width: float) -> Figure:
    columns = min(COLUMNS, len(chart.pieces))
    rows = math.ceil(len(chart.pieces) / columns)
    figure = Figure((width, 0.4 + ROW_HEIGHT * rows))
    half_side = ROOM * max(abs(bound) for marked in chart.pieces for bound in marked.piece.outline.bounds)
    counts = [count for marked in chart.pieces for marks in marked.marks.values() for count in marks.values()]
    most = max([1, *counts])
    for number, marked in enumerate(chart.pieces, 1):
        axes = figure.add_subplot(rows, columns, number)
        axes.set(xlim=(-half_side, half_side), ylim=(-half_side, half_side))
        axes.set(xticks=[], yticks=[], aspect="equal", facecolor=SKY)
        axes.spines[:].set_visible(False)
        axes.set_xlabel(f"{marked.piece.name[:LONGEST_NAME]}\ncosts {marked.cost.share:.0%}")
        draw_piece(axes, Placed("", marked.piece, Pose()))
        for marks, (colour, marker) in zip(marked.marks.values(), LOOKS, strict=True):
            shown = {point: count for point, count in marks.items() if count >= SMALLEST_DOT * most}
            xs = [x for x, _ in shown]
            zs = [z for _, z in shown]
            areas = [LARGEST_DOT * count / most for count in shown.values()]
            axes.scatter(xs, zs, areas, colour, marker=marker, alpha=0.75, edgecolors="white", linewidths=0.4, zorder=3)
        if marked.spot and number == 1:
            axes.plot(*marked.spot, "o", markersize=26, fillstyle="none", color=INK, markeredgewidth=1.4, zorder=4)
    keys = [Line2D([], [], color=colour, marker=marker, linestyle="") for colour, marker in LOOKS]
    figure.legend(keys, list(chart.pieces[0].marks), loc="outside lower center", ncols=len(LOOKS))
    return figure
