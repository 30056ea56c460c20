"""A page with a tower on the left and words on the right."""

import io
import math
import textwrap
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Trace
from shapely.affinity import affine_transform

from sim.errors import TeeterError
from sim.files.writing import write_atomically
from sim.pieces.piece import BEECH, polygons
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH, Layout, Placed

PAPER, SKY, WOOD, INK, FAINT = "#fffdf8", "#e4f1f2", "#b98a5c", "#33261c", "#7d7268"
GOOD, BAD, BLUE = "#17794a", "#c62828", "#1558b0"

FRONT, SIDE = 0, 1
"""A view, as the axis that runs across it."""

IN_PLANE = 3.0
"""Pieces turned or set back by less than this (degrees, mm) need no view from the side."""


def picture_format(path: Path) -> str:
    if (suffix := path.suffix.lower()[1:]) not in ("png", "svg", "pdf"):
        raise TeeterError(f"{path}: cannot save a picture under this name. End it in .png, .svg or .pdf.")
    return suffix


class Sheet:
    def __init__(self, title: str, layout: Layout, *, from_side: bool = False) -> None:
        self.figure = Figure(figsize=(12, 7.2), dpi=110, facecolor=PAPER)
        from_side |= any(
            max(abs(pose.y - layout[0].pose.y), abs(pose.lean), abs((pose.yaw + 90) % 180 - 90)) > IN_PLANE
            for pose in (placed.pose for placed in layout)
        )
        corners = np.vstack([placed.corners for placed in layout] or [np.array([[-50, -50, 0], [50, 50, 80]])])
        low, high = np.minimum(corners.min(axis=0), (np.inf, np.inf, 0)), corners.max(axis=0)
        # Both views share one scale, with a border for labels.
        views = (FRONT, SIDE) if from_side else (FRONT,)
        spans = (high - low)[list(views)] + 0.3 * (high - low).max()
        width, height = 6.9 - 0.15 * (len(views) - 1), 6.3
        inch = max(spans.sum() / width, 1.25 * (high - low)[2] / height)
        self.views: dict[int, Axes] = {}
        left = 0.75
        for view, inches in zip(views, width * spans / spans.sum(), strict=True):
            axes = self.figure.add_axes((left / 12, 0.6 / 7.2, inches / 12, height / 7.2), facecolor=SKY)
            middle, floor = (low + high)[view] / 2, low[2] - 0.09 * height * inch
            axes.set(xlim=(middle - inches * inch / 2, middle + inches * inch / 2), ylim=(floor, floor + height * inch))
            _dress(axes, view)
            draw_layout(axes, layout, view)
            self.views[view], left = axes, left + inches + 0.15
        self._line, self._marker_room = 0.95, 0.16 * inch
        self.write(textwrap.shorten(title, 80), size=17, weight="bold")

    def write(self, text: str, *, size: float = 12, colour: str = INK, weight: str = "normal") -> None:
        """Add a paragraph, if there is room above the key."""
        lines = textwrap.wrap(text, int((470 if weight == "bold" else 530) / size), max_lines=6, placeholder=" …")
        below = self._line - (len(lines) * 1.3 + 0.7) * size / 72 / 7.2
        if below < 0.2 < self._line:
            lines = ["… and more."]
        if self._line > 0.2:
            style: dict[str, Any] = {"size": size, "color": colour, "weight": weight, "linespacing": 1.3}
            self.figure.text(0.665, self._line, "\n".join(lines), va="top", parse_math=False, **style)
        self._line = below

    def mark(self, points: Sequence[Sequence[float]], label: str, **style: Any) -> None:
        """Put a marker at points of the table's space, and explain it in the key."""
        for view, axes in self.views.items():
            shown: list[tuple[float, float]] = []
            for seen in sorted((point[view], point[2]) for point in points):
                if all(math.dist(seen, other) > self._marker_room for other in shown):
                    shown.append(seen)
            across, up = np.reshape(shown, (-1, 2)).T
            axes.plot(across, up, linestyle="", zorder=5, label=label if view == FRONT and label else None, **style)

    def mark_centres(self, layout: Layout) -> None:
        centres = [placed.pose.position for placed in layout]
        self.mark(centres, "centre of mass", marker="o", ms=10, fillstyle="left", color=INK, mfcalt="white")

    def save(self, path: Path) -> None:
        self.figure.legend(loc="lower left", bbox_to_anchor=(0.657, 0.06), frameon=False, labelcolor=FAINT)
        save_figure(self.figure, path)


def rendered(figure: Figure, format: str) -> bytes:
    picture = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # A box stands in for it.
        figure.savefig(picture, format=format, metadata={"Software": None} if format == "png" else None)
    return picture.getvalue()


def save_figure(figure: Figure, path: Path) -> None:
    write_atomically(path, rendered(figure, picture_format(path)))


def _dress(axes: Axes, view: int) -> None:
    half = (TABLE_WIDTH, TABLE_DEPTH)[view] / 2
    fill(axes, shapely.box(-half, -1000, half, 0), facecolor=WOOD, linewidth=0)
    axes.spines[:].set_visible(False)
    axes.tick_params(colors=FAINT, labelsize=9, left=view == FRONT, labelleft=view == FRONT)
    axes.set_xlabel(("x (mm), from the front", "y (mm), from the right")[view], color=FAINT)
    axes.set_ylabel(("height (mm)", "")[view], color=FAINT)


def draw_layout(axes: Axes, layout: Layout, view: int) -> None:
    for placed in sorted(layout, key=lambda placed: -placed.pose.y if view == FRONT else placed.pose.x):
        draw_piece(axes, placed, view)


def draw_piece(axes: Axes, placed: Placed, view: int = FRONT) -> None:
    """Its bare sawn edge, and over that whichever painted face looks this way."""
    fill(axes, silhouette(placed, view), facecolor=BEECH, edgecolor=INK, linewidth=0.8)
    rotation, piece = placed.pose.rotation, placed.piece
    towards_viewer = -rotation[1, 1] if view == FRONT else rotation[0, 1]
    x, z = placed.pose.carry(np.array([0, np.copysign(piece.thickness / 2, towards_viewer), 0]))[[view, 2]]
    face = [*rotation[view, ::2], *rotation[2, ::2], x, z]
    fill(axes, affine_transform(piece.outline, face), facecolor=piece.colour, linewidth=0)
    for patch in piece.paint:
        fill(axes, affine_transform(patch.shape, face), facecolor=patch.colour, linewidth=0)
    fill(axes, affine_transform(piece.outline, face), fill=False, edgecolor=INK, linewidth=0.8)


def silhouette(placed: Placed, view: int) -> shapely.Geometry:
    piece, half = placed.piece, placed.piece.thickness / 2

    def seen(points: np.ndarray, y: float) -> np.ndarray:
        return placed.pose.carry(np.insert(points, 1, y, axis=-1))[..., [view, 2]]

    sides = shapely.multipoints(np.concatenate([seen(piece.edges, -half), seen(piece.edges, half)], axis=1))
    face = shapely.make_valid(shapely.transform(piece.outline, lambda points: seen(points, half)))
    # A slight swell closes the cracks that rounding leaves between the sides.
    return shapely.union_all(shapely.buffer([face, *shapely.convex_hull(sides)], 0.01, quad_segs=1))


def fill(axes: Axes, shape: shapely.Geometry, **style: Any) -> None:
    rings = shapely.get_rings(shapely.orient_polygons(polygons(shape)))
    if len(rings):
        trace = Trace.make_compound_path(*(Trace(np.asarray(ring.coords), closed=True) for ring in rings))
        axes.add_artist(PathPatch(trace, joinstyle="round", **style))
