"""The report's plots."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from sim.diagram.colours import BAD, BLUE, FAINT, INK, SKY, WOOD
from sim.diagram.pieces import FRONT, SIDE, draw_layout
from sim.rates import Rate
from sim.stack.layout import Layout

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

WIDTH = 7.4
"""In inches."""

STANDS = "builds that stand, with 95% interval"


def _short(name: object, room: int = 48) -> str:
    text = f"{name:g}" if isinstance(name, float) else str(name)
    return text if len(text) <= room else f"{text[: room - 1]}…"


def _spread(rates: Mapping[Any, Rate]) -> Any:
    return np.array([(rate.share, *rate.interval) for rate in rates.values()]).reshape(-1, 3).T


def dots(rates: Mapping[str, Rate]) -> Figure:
    figure = Figure((WIDTH, 0.7 + 0.22 * len(rates)))
    axes, rows, (share, low, high) = figure.subplots(), range(len(rates)), _spread(rates)
    axes.hlines(rows, low, high, color=BLUE, linewidth=3, alpha=0.35)
    axes.plot(share, rows, "o", color=BLUE, clip_on=False)
    axes.set_yticks(rows, [_short(name) for name in rates])
    axes.set(xlim=(max(0, math.floor(10 * low.min() - 1) / 10), 1), ylim=(len(rates) - 0.4, -0.6), xlabel=STANDS)
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.grid()
    return figure


def _band(axes: Axes, rates: Mapping[float, Rate], label: str | None = None) -> None:
    rates = dict(sorted(rates.items()))
    share, low, high = _spread(rates)
    axes.fill_between(list(rates), low, high, color=BLUE, alpha=0.15, linewidth=0)
    axes.plot(list(rates), share, "o-", color=BLUE, linewidth=2, markersize=4, clip_on=False, zorder=3, label=label)
    axes.set_ylim(0, 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.grid()


def curve(mean: Mapping[float, Rate], each: Mapping[str, Mapping[float, Rate]], across: str) -> Figure:
    figure = Figure((WIDTH, 2.9))
    _band(axes := figure.subplots(), mean, "all towers")
    for number, (name, rates) in enumerate(each.items()):
        rates = dict(sorted(rates.items()))
        # A legend would leave out a name that begins with an underscore.
        style: dict[str, Any] = {"color": f"C{number + 1}", "marker": "s^vDPX"[number], "label": f" {_short(name, 34)}"}
        axes.plot(list(rates), _spread(rates)[0], linewidth=0.8, markersize=3, alpha=0.8, **style)
    axes.set(xlabel=across, ylabel=STANDS)
    if each:
        figure.legend(loc="outside right center", fontsize=8)
    return figure


def _panels(count: int, columns: int, height: float) -> tuple[Figure, list[Axes]]:
    rows = math.ceil(count / columns)
    figure = Figure((WIDTH, 0.2 + height * rows))
    return figure, [figure.add_subplot(rows, columns, number + 1) for number in range(count)]


def survival(towers: Mapping[str, tuple[Mapping[float, Rate], float | None]], across: str) -> Figure:
    figure, panels = _panels(len(towers), min(2, len(towers)), 2.1)
    for axes, (name, (rates, limit)) in zip(panels, towers.items(), strict=True):
        _band(axes, rates)
        axes.set_title(_short(name, 40), fontsize=9)
        if limit is not None:
            axes.axvline(limit, color=BAD, linestyle="--", linewidth=1.2)
            axes.annotate("statics", (limit, 0.04), (-11, 0), textcoords="offset points", color=BAD, rotation=90)
    figure.supxlabel(across, fontsize=9)
    figure.supylabel("survive, with 95% interval", fontsize=9)
    return figure


def grid(rates: Mapping[tuple[Any, Any], Rate], across: str, up: str, *, failing: bool = False) -> Figure:
    xs, ys = (list(dict.fromkeys(spot[axis] for spot in rates)) for axis in (0, 1))
    named = isinstance(xs[0], str)
    xs, ys = (sorted(names, key=lambda name: (name == "?", name)) for names in (xs, ys))
    shares = np.array([[rates.get((x, y), Rate(0, 0)).share for x in xs] for y in ys])
    figure = Figure((WIDTH, min(6, 1.3 + 0.4 * len(ys), 1 + 0.22 * len(ys) if len(xs) > 12 else 6)))
    axes, limits = figure.subplots(), (np.nanmin(shares), np.nanmax(shares)) if named else (0, 1)
    picture = axes.imshow(
        shares, "Oranges" if failing else "Blues", aspect="auto", origin="upper" if named else "lower"
    )
    picture.set_clim(*limits)
    for axis, names in ((axes.xaxis, xs), (axes.yaxis, ys)):
        ticks = range(0, len(names), math.ceil(len(names) / 14))
        axis.set_ticks(ticks, [_short(names[tick], 12) for tick in ticks])
    for (row, column), share in np.ndenumerate(shares if len(xs) <= 12 and len(ys) <= 14 else np.empty((0, 0))):
        if not np.isnan(share):
            colour = "white" if share > np.mean(limits) else INK
            axes.text(column, row, f"{share:.0%}", ha="center", va="center", color=colour)
    axes.set(xlabel=across, ylabel=up)
    figure.colorbar(picture, format=PercentFormatter(1, 0), label="fails" if failing else "stands")
    return figure


def gallery(towers: list[tuple[str, Layout]]) -> Figure:
    """All at one scale."""
    corners = [np.vstack([placed.corners for placed in layout]) for _, layout in towers]
    views = [
        SIDE if np.ptp(each[:, SIDE]) > 2.2 * max(p.piece.thickness for p in layout) else FRONT
        for each, (_, layout) in zip(corners, towers, strict=True)
    ]
    height = 1.08 * max(each[:, 2].max() for each in corners)
    width = max(0.65 * height, *(1.1 * np.ptp(each[:, view]) for each, view in zip(corners, views, strict=True)))
    figure, panels = _panels(len(towers), 4, 0.95 + WIDTH / 4 * height / width)
    for axes, (title, layout), points, view in zip(panels, towers, corners, views, strict=True):
        middle = (points[:, view].min() + points[:, view].max()) / 2
        axes.set(xlim=(middle - width / 2, middle + width / 2), ylim=(-height / 25, height), xticks=[], yticks=[])
        axes.set(aspect="equal", facecolor=SKY)
        axes.spines[:].set_visible(False)
        axes.axhspan(-height, 0, color=WOOD, linewidth=0)
        axes.set_xlabel(title, fontsize=7.5)
        draw_layout(axes, layout, view)
    return figure
