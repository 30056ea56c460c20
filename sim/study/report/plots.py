"""Drawing the charts of a study's answers."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from sim.draw.colours import BLUE, FAINT, INK, RED
from sim.draw.figures import draw_layout, frame
from sim.pieces.piece import Floats
from sim.rates import Rate
from sim.referee.roll import ANY
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from sim.stack.silhouette import front_outline
from sim.study.analysis.answer import Chart, Curve, Curves, Grid, Outlines, Ranking, Survival

WIDTH = 7.4
"""Of every chart, in inches."""

# Pieces side by side, with the spots at which their joints gave way

COLUMNS = 4
ROW_HEIGHT = 2.35
"""In inches."""

LOOKS = (("#7b3fa0", "s"), (RED, "o"), (BLUE, "D"))
"""A colour and a marker for each role."""

LARGEST_DOT = 170
"""The area of the dot with most falls (square points)."""

SMALLEST_DOT = 0.05
"""As a share of that. A smaller would be a mere speck."""

ROOM = 1.25
"""A picture is this many times as wide as the largest piece."""

LONGEST_NAME = 24


def _outlines(chart: Outlines) -> Figure:
    columns = min(COLUMNS, len(chart.pieces))
    rows = math.ceil(len(chart.pieces) / columns)
    figure = Figure((WIDTH, 0.4 + ROW_HEIGHT * rows))
    half_side = ROOM * max(abs(bound) for marked in chart.pieces for bound in front_outline(marked.piece).bounds)
    counts = [count for marked in chart.pieces for marks in marked.marks.values() for count in marks.values()]
    most = max([1, *counts])
    for number, marked in enumerate(chart.pieces, 1):
        axes = figure.add_subplot(rows, columns, number)
        frame(axes, (0, 0), (half_side, half_side))
        axes.set_xlabel(f"{marked.piece.name[:LONGEST_NAME]}\ncosts {marked.cost.share:.0%}")
        draw_layout(axes, (Placed("", marked.piece, Pose()),))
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


# Charts

STYLE: dict[Any, Any] = {
    "figure.constrained_layout.use": True,
    "figure.dpi": 130,
    "font.size": 9,
    "text.parse_math": False,  # A dollar in a name is a dollar.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": FAINT,
    "axes.axisbelow": True,
    "grid.color": "#e9e4dc",
    "legend.frameon": False,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
}

STANDS = "builds that stand, with 95% interval"

MARKERS = "s^vDPX"
"""One for each tower's curve."""

ROOMY_COLUMNS = 12
ROOMY_ROWS = 14
"""A grid with no more than these has room for its figures."""

MOST_TICKS = 14
"""Along each side of a grid."""

TALLEST_GRID = 6
"""In inches."""


def plot(chart: Chart) -> Figure:
    """To be made and rendered with the STYLE."""
    match chart:
        case Ranking():
            return _ranking(chart)
        case Curves():
            return _curves(chart)
        case Survival():
            return _survival(chart)
        case Grid():
            return _grid(chart)
        case Outlines():
            return _outlines(chart)


def panels(count: int, columns: int, row_height: float) -> tuple[Figure, list[Axes]]:
    rows = math.ceil(count / columns)
    figure = Figure((WIDTH, 0.2 + row_height * rows))
    return figure, [figure.add_subplot(rows, columns, number + 1) for number in range(count)]


def _ranking(chart: Ranking) -> Figure:
    rows = range(len(chart.rates))
    shares = [rate.share for rate in chart.rates.values()]
    lows, highs = _intervals(chart.rates.values())
    figure = Figure((WIDTH, 0.7 + 0.22 * len(rows)))
    axes = figure.subplots()
    axes.hlines(rows, lows, highs, color=BLUE, linewidth=3, alpha=0.35)
    axes.plot(shares, rows, "o", color=BLUE, clip_on=False)
    axes.set_yticks(rows, [_short(name, 48) for name in chart.rates])
    tenth_below_all = math.floor(10 * min(lows) - 1) / 10
    axes.set_xlim(max(0, tenth_below_all), 1)
    axes.set_ylim(len(rows) - 0.4, -0.6)  # The first is on top.
    axes.set_xlabel(STANDS)
    axes.xaxis.set_major_formatter(_percent())
    axes.grid()
    return figure


def _curves(chart: Curves) -> Figure:
    figure = Figure((WIDTH, 2.9))
    axes = figure.subplots()
    _draw_band(axes, chart.mean, "all towers")
    for number, (name, curve) in enumerate(chart.towers.items()):
        values = sorted(curve)
        shares = [curve[value].share for value in values]
        label = f" {_short(name, 34)}"  # A legend would leave out a name that begins with an underscore.
        colour = f"C{number + 1}"
        marker = MARKERS[number]
        axes.plot(values, shares, color=colour, marker=marker, label=label, linewidth=0.8, markersize=3, alpha=0.8)
    axes.set(xlabel=chart.across, ylabel=STANDS)
    if chart.towers:
        figure.legend(loc="outside right center", fontsize=8)
    return figure


def _survival(chart: Survival) -> Figure:
    count = len(chart.towers)
    figure, all_axes = panels(count, columns=min(2, count), row_height=2.1)
    for axes, (name, tower) in zip(all_axes, chart.towers.items(), strict=True):
        _draw_band(axes, tower.curve)
        axes.set_title(_short(name, 40), fontsize=9)
        if tower.limit is not None:
            axes.axvline(tower.limit, color=RED, linestyle="--", linewidth=1.2)
            axes.annotate("statics", (tower.limit, 0.04), (-11, 0), textcoords="offset points", color=RED, rotation=90)
    figure.supxlabel(chart.across, fontsize=9)
    figure.supylabel("survive, with 95% interval", fontsize=9)
    return figure


def _draw_band(axes: Axes, curve: Curve, label: str | None = None) -> None:
    """A line within its intervals."""
    values = sorted(curve)
    shares = [curve[value].share for value in values]
    lows, highs = _intervals(curve[value] for value in values)
    axes.fill_between(values, lows, highs, color=BLUE, alpha=0.15, linewidth=0)
    axes.plot(values, shares, "o-", color=BLUE, linewidth=2, markersize=4, clip_on=False, zorder=3, label=label)
    axes.set_ylim(0, 1.02)
    axes.yaxis.set_major_formatter(_percent())
    axes.grid()


def _intervals(rates: Iterable[Rate]) -> tuple[list[float], list[float]]:
    """Their low ends, and their high ones."""
    intervals = [rate.interval for rate in rates]
    lows = [low for low, _ in intervals]
    highs = [high for _, high in intervals]
    return lows, highs


def _grid(chart: Grid) -> Figure:
    """One of names reads as a table does, and its colours span its own rates. One of settings is a map."""
    columns = sorted({across for across, _ in chart.rates}, key=_question_mark_last)
    rows = sorted({up for _, up in chart.rates}, key=_question_mark_last)
    of_names = isinstance(columns[0], str)
    shares = np.full((len(rows), len(columns)), np.nan)
    for (across, up), rate in chart.rates.items():
        shares[rows.index(up), columns.index(across)] = rate.share
    palest = np.nanmin(shares) if of_names else 0
    darkest = np.nanmax(shares) if of_names else 1

    wide = len(columns) > ROOMY_COLUMNS
    height = 1 + 0.22 * len(rows) if wide else 1.3 + 0.4 * len(rows)
    figure = Figure((WIDTH, min(TALLEST_GRID, height)))
    axes = figure.subplots()
    picture = axes.imshow(shares, "Blues", aspect="auto", origin="upper" if of_names else "lower")
    picture.set_clim(palest, darkest)
    _set_ticks(axes.xaxis, columns)
    _set_ticks(axes.yaxis, rows)
    if not wide and len(rows) <= ROOMY_ROWS:
        _write_shares(axes, shares, white_above=(palest + darkest) / 2)
    axes.set(xlabel=chart.across, ylabel=chart.up)
    figure.colorbar(picture, format=_percent(), label="stands")
    return figure


def _question_mark_last(head: Any) -> tuple[bool, Any]:
    return head == ANY, head


def _set_ticks(axis: Axis, heads: Sequence[object]) -> None:
    stride = math.ceil(len(heads) / MOST_TICKS)
    ticks = range(0, len(heads), stride)
    axis.set_ticks(ticks, [_short(heads[tick], 12) for tick in ticks])


def _write_shares(axes: Axes, shares: Floats, white_above: float) -> None:
    for (row, column), share in np.ndenumerate(shares):
        if not np.isnan(share):
            colour = "white" if share > white_above else INK
            axes.text(column, row, f"{share:.0%}", ha="center", va="center", color=colour)


def _percent() -> PercentFormatter:
    return PercentFormatter(xmax=1, decimals=0)


def _short(name: object, room: int) -> str:
    text = f"{name:g}" if isinstance(name, float) else str(name)
    return text if len(text) <= room else f"{text[: room - 1]}…"
