"""What any drawing is made of, and the areas that its lines enclose."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import shapely

from sim.errors import TeeterError
from sim.pieces.piece import Floats

MOST_POINTS = 200_000
"""In a drawing: a hundred times a finely traced animal's."""

FURTHEST = 1e12
"""A coordinate beyond this, in any unit, comes from a damaged file."""

LONGEST = 500
"""Lines that are longer in all than this many times the drawing's size would cross too often to sort out."""

POINTS_PER_PATH = 20_000
"""The curves of one path share about this many: a curve among thousands is short, and needs few."""


class Layer(NamedTuple):
    """One colour, and all that it covers."""

    colour: str
    shape: shapely.Geometry


def too_many_points() -> TeeterError:
    return TeeterError(f"the drawing has over {MOST_POINTS:,} points. Simplify it, or keep only the animal.")


def in_range(points: Floats) -> bool:
    """False for NaN too."""
    return bool((abs(points) < FURTHEST).all())


def samples_per_curve(curves: int, *, most: int) -> int:
    """How many points each curve of a path is to get."""
    share = POINTS_PER_PATH // max(1, curves)
    return max(2, min(most, share))


def size(shape: shapely.Geometry) -> float:
    """The longer side of its bounding box."""
    left, bottom, right, top = shapely.total_bounds(shape)
    return float(max(right - left, top - bottom))


def require_untangled(lines: Sequence[shapely.Geometry]) -> None:
    if shapely.length(lines).sum() > LONGEST * size(lines):
        raise TeeterError("the drawing is a tangle of lines. Remove its hatching, or name its outline with --cut.")


def filled(lines: Sequence[Floats], rule: str | None = None) -> shapely.Geometry:
    """What a fill covers, by the rule "evenodd" or else the nonzero one. Each line counts as closed."""
    rings = [shapely.LinearRing(np.vstack([line, line[:1]])) for line in lines if len(line) > 2]
    if not rings:
        return shapely.Polygon()
    if len(rings) == 1:
        polygon = shapely.Polygon(rings[0])
        if polygon.is_valid:
            return polygon
    require_untangled(rings)
    parts = shapely.get_parts(shapely.polygonize([shapely.union_all(rings)]))
    windings = _winding_numbers(rings, shapely.point_on_surface(parts))
    covered = windings % 2 == 1 if rule == "evenodd" else windings != 0
    return shapely.union_all(parts[covered])


def _winding_numbers(rings: Sequence[shapely.LinearRing], points: np.ndarray) -> Floats:
    """How often the rings go anticlockwise round each point."""
    x, y = shapely.get_coordinates(points).T
    turns = np.zeros(len(points))
    for ring in rings:
        # As complex numbers, for the angle between two is that of a product.
        corners = np.asarray(ring.coords) @ (1, 1j)
        left, bottom, right, top = ring.bounds
        within_bounds = (left < x) & (x < right) & (bottom < y) & (y < top)
        for index in np.flatnonzero(within_bounds):
            arms = corners - complex(x[index], y[index])
            swept = np.angle(arms[1:] * arms[:-1].conj())
            turns[index] += swept.sum() / (2 * np.pi)
    return np.rint(turns)


@dataclass(frozen=True, eq=False)
class Mark:
    """One shape, with z up, in the units of the drawing."""

    lines: list[Floats]
    stroke: str | None = None
    width: float = 0
    """Of its stroke."""
    fill: str | None = None
    area: shapely.Geometry = field(default_factory=shapely.Polygon)
    """What its fill covers."""
    clip: shapely.Geometry | None = None
    opacity: float = 1
    layers: tuple[str, ...] = ()
    """The names of the layers and groups that it is in, from the outermost."""
    is_dashed: bool = False
    thickness: float = 0
    """Of the wood, if the file says."""

    def visible_lines(self) -> list[Floats]:
        if self.clip is None:
            return self.lines
        within = self.clip.buffer(self.width / 2)
        strings = map(shapely.LineString, self.lines)
        parts = shapely.get_parts([string if within.covers(string) else string & within for string in strings])
        return [shapely.get_coordinates(part) for part in parts if part.length]

    def painted(self) -> Iterator[Layer]:
        if self.fill:
            yield Layer(self.fill, self.area)
        if self.stroke:
            lines = shapely.multilinestrings([shapely.LineString(line) for line in self.lines])
            yield Layer(self.stroke, clipped(lines.buffer(self.width / 2), self.clip))


def clipped(shape: shapely.Geometry, clip: shapely.Geometry | None) -> shapely.Geometry:
    return shape if clip is None else shape & clip
