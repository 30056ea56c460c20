"""From the lines of a drawing to the areas that they enclose."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from manifold3d import CrossSection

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
    if len(rings) == 1 and shapely.Polygon(rings[0]).is_valid:
        return shapely.Polygon(rings[0])
    require_untangled(rings)
    read = CrossSection.even_odd if rule == "evenodd" else CrossSection.non_zero
    return area_of(read([np.array(ring.coords) for ring in rings]))


def area_of(section: CrossSection) -> shapely.Geometry:
    parts = [part.to_polygons() for part in section.decompose()]
    return shapely.union_all([shapely.Polygon(outer, holes).buffer(0) for outer, *holes in parts])
