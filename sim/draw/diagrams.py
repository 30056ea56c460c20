"""A layout as the referee sees it, and as statics sees it."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, LogNorm, Normalize, to_rgb
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from sim.draw.colours import BLUE, FAINT, GREEN, INK, RED
from sim.draw.figures import fill, silhouette
from sim.draw.painter import ANGLED, FRONT, Dye, project
from sim.draw.sheet import PILE, TOPS, X_RAY, Sheet, places_for
from sim.pieces.piece import Floats
from sim.referee.rules import Rule, Ruling, verdict
from sim.stack.layout import TABLE, Layout, Placed, Scene, height, loose
from sim.statics.balance import Statics
from sim.statics.loads import Strength

# The ruling

MOST_MARKED = 4
"""Pieces of a pile, for one violation."""


def draw_ruling(title: str, scene: Scene, ruling: Ruling, rules: frozenset[Rule]) -> Figure:
    layout = scene.present
    violations = dict(enumerate(ruling.violations, 1))
    sheet = Sheet(title, layout, places_for(layout))

    sheet.write_verdict(verdict(rules, legal=ruling.legal), holds=ruling.legal)
    for number, violation in violations.items():
        sheet.write(f"{number}. {violation.message}", colour=RED)
    motion = "at rest" if scene.at_rest else "still moving"
    sheet.write(f"{height(loose(layout)):.1f} mm high, {motion}.")
    if ruling.order:
        sheet.write(" → ".join((TABLE, *ruling.order)), colour=FAINT)
    elif ruling.contacts:
        pairs = [" + ".join(pair) for pair in ruling.contacts]
        sheet.write("Touching: " + ", ".join(pairs), colour=FAINT)

    # In a pile, marks on every piece would hide it and single out none.
    most = MOST_MARKED if sheet.places is PILE else len(layout) + MOST_MARKED
    marked = {number: each for number, each in violations.items() if len(each.pieces) <= most}
    for placed in layout:
        numbers = [number for number, violation in marked.items() if placed.id in violation.pieces]
        if numbers:
            _mark_offender(sheet, placed, numbers)
    sheet.mark([touch.point for touch in scene.touches], "contact", marker="D", ms=7, color=GREEN, mec="white")
    sheet.mark_centres(layout)
    return sheet.finished()


def _mark_offender(sheet: Sheet, placed: Placed, numbers: list[int]) -> None:
    """A dashed line round a piece, and a badge with the numbers of its violations."""
    for view, axes in sheet.views.items():
        fill(axes, silhouette(placed, view), fill=False, edgecolor=RED, linewidth=2.2, linestyle=(0, (3, 1.5)))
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
        bbox={"boxstyle": "round,pad=0.35", "facecolor": RED, "edgecolor": "white"},
    )


# The forces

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

WEAKEST_MARKER: dict[str, Any] = {"marker": "o", "ms": 17, "mfc": "none", "mec": RED, "mew": 2.5}


def draw_forces(title: str, statics: Statics, *, removable: bool, strength: Strength | None) -> Figure:
    is_planar = not statics.layout or (statics.structure is not None and statics.structure.in_plane)
    dye = _Dye(statics.removable if removable else None, strength) if removable or strength else None
    if is_planar and not strength:
        sheet = _from_the_front(title, statics, dye)
    else:
        sheet = Sheet(title, statics.layout, TOPS if strength else PILE, dye=dye) if dye else _in_space(title, statics)
    sheet.write_verdict("Balanced" if statics.balanced else "Not balanced", holds=statics.balanced)
    sheet.write(str(statics))
    if statics.balanced:
        margins = [f"{side} {margin:.1f}°" for side, margin in statics.margins.items()]
        sheet.write("Tilt margins: " + ", ".join(margins), colour=FAINT)
    if dye:
        dye.explain(sheet)
    elif not is_planar and statics.least.heading is not None:
        least = statics.least
        sheet.write(f"Least in any direction: {least.tilt:.1f}°, at a heading of {least.heading:.0f}°", colour=FAINT)
    return sheet.finished()


def _from_the_front(title: str, statics: Statics, dye: Dye | None) -> Sheet:
    sheet = Sheet(
        title, statics.layout, places_for(statics.layout, from_side=statics.towards in ("front", "back")), dye=dye
    )
    _draw_arrows(sheet, FRONT, statics)
    if statics.weak_points:
        sheet.mark(statics.weak_points, "weakest joint", **WEAKEST_MARKER)
    sheet.mark_centres(loose(statics.layout))
    return sheet


def _in_space(title: str, statics: Statics) -> Sheet:
    downhill = _downhill(statics)
    sheet = Sheet(title, statics.layout, X_RAY, also_shown=[downhill])
    _draw_arrows(sheet, ANGLED, statics)
    if statics.weak_points:
        sheet.mark(statics.weak_points, "weakest joint", marker="o", ms=6, color=RED)
    if 0 < len(loose(statics.layout)) <= MOST_CENTRES:
        sheet.mark_centres(statics.layout)
    if len(downhill):
        _draw_heading(sheet, downhill)
    return sheet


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


def _draw_heading(sheet: Sheet, ends: Floats) -> None:
    for view, axes in sheet.views.items():
        tail, head = project(ends, view).tolist()
        axes.annotate("", xy=head, xytext=tail, arrowprops={"arrowstyle": "-|>", "color": INK, "linewidth": 2})
    sheet.add_key("downhill, at the least tilt", INK, r"$\rightarrow$")


def _draw_arrows(sheet: Sheet, view: int, statics: Statics) -> None:
    if not statics.forces:
        return
    axes = sheet.views[view]
    points = project(np.array([force.point for force in statics.forces]), view)
    in_space = np.array([force.grams for force in statics.forces])
    grams = project(in_space, view)
    sizes = np.linalg.norm(grams if view == FRONT else in_space, axis=1)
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
    sheet.add_key("push on the upper piece, when level", BLUE, r"$\uparrow$")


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


# What can be taken away, how much it can bear, and how likely it is to fall

FREE = "#6cc07f"
NEEDED = "#d9d2c7"
UNBREAKABLE = "#2f5fb3"
HEAT = LinearSegmentedColormap.from_list("loads", ["#a31515", "#ee7a2d", "#f7dc6f", "#bfe3f0"])
RISK = LinearSegmentedColormap.from_list("risks", [NEEDED, "#f7dc6f", "#ee7a2d", "#a31515"])

UPWARDS = 0.15
"""A face whose normal rises less (a sine) is a wall, on which nothing could be put."""

LOAD_RANGE = 100
"""The scale runs from the least load to so many times that."""

LEAST_SHOWN = 0.01
"""In grams. Less has the colour of the least."""

LEAST_RISK = 0.1
"""The scale of risks goes at least so far."""

MOST_NAMED = 12


class _Dye:
    def __init__(self, removable: Sequence[str] | None, strength: Strength | None) -> None:
        self._removable = removable
        self._strength = strength
        loads = [spot.grams for spots in strength.extremes.values() for spot in spots] if strength else []
        least = min((grams for grams in loads if LEAST_SHOWN < grams < math.inf), default=1)
        self._scale = ScalarMappable(LogNorm(least, LOAD_RANGE * least), HEAT)

    def __call__(self, id: str, points: Floats, normals: Floats, colours: Floats) -> Floats:
        colours = np.full_like(colours, to_rgb(FREE if id in (self._removable or ()) else NEEDED))
        if self._strength:
            grams = np.where(normals[:, 2] > UPWARDS, self._strength.at(id, points), np.nan)
            is_finite = np.isfinite(grams)
            colours[is_finite] = np.asarray(self._scale.to_rgba(grams[is_finite].clip(LEAST_SHOWN)))[:, :3]
            colours[grams == math.inf] = to_rgb(UNBREAKABLE)
        return colours

    def explain(self, sheet: Sheet) -> None:
        if self._removable is not None:
            names = (
                ", ".join(self._removable) if len(self._removable) <= MOST_NAMED else f"{len(self._removable)} pieces"
            )
            sheet.write(f"Can be taken away: {names or 'nothing'}.")
            sheet.add_key("can be taken away, one at a time", FREE)
        if self._strength:
            sheet.add_key("bears any load", UNBREAKABLE)
            _add_scale(sheet, self._scale, "the greatest load that can be put there (g)", "{x:g}")


def _add_scale(sheet: Sheet, scale: ScalarMappable, label: str, numbers: str) -> None:
    bar = sheet.figure.colorbar(scale, cax=sheet.figure.add_axes((0.06, 0.085, 0.32, 0.025)), location="bottom")
    bar.set_label(label, color=FAINT)
    bar.ax.xaxis.set_major_formatter(numbers)
    bar.ax.tick_params(which="both", colors=FAINT)


def draw_risk(title: str, layout: Layout, words: Sequence[str], rates: Mapping[str, float]) -> Figure:
    scale = ScalarMappable(Normalize(0, max(LEAST_RISK, *rates.values())), RISK)

    def dye(id: str, points: Floats, normals: Floats, colours: Floats) -> Floats:
        return np.full_like(colours, scale.to_rgba(np.array(rates[id]))[:3]) if id in rates else colours

    sheet = Sheet(title, layout, TOPS, dye=dye)
    sheet.write(words[0], size=15, weight="bold")
    for sentence in words[1:]:
        sheet.write(sentence)
    _add_scale(sheet, scale, "how often each piece falls", "{x:.0%}")
    return sheet.finished()
