"""From the lines of a drawing to the areas that they enclose."""

from collections.abc import Sequence

import numpy as np
import shapely

from sim.errors import TeeterError
from sim.pieces.piece import Floats

MOST_POINTS = 200_000
"""In a drawing: a hundred times a finely traced animal's."""

LONGEST = 500
"""Lines that are longer in all than this many times the drawing's size would cross too often to sort out."""


def too_many_points() -> TeeterError:
    return TeeterError(f"the drawing has over {MOST_POINTS:,} points. Simplify it, or keep only the animal.")


def size(shape: shapely.Geometry) -> float:
    """The longer side of its bounding box."""
    left, bottom, right, top = shapely.total_bounds(shape)
    return float(max(right - left, top - bottom))


def noded(lines: Sequence[shapely.Geometry]) -> shapely.Geometry:
    """The same lines, cut wherever they cross."""
    if shapely.length(lines).sum() > LONGEST * size(lines):
        raise TeeterError("the drawing is a tangle of lines. Remove its hatching, or keep only the outline.")
    return shapely.union_all(lines)


def faces(lines: shapely.Geometry) -> np.ndarray:
    return np.asarray(shapely.get_parts(shapely.polygonize([lines])))


def filled(lines: Sequence[Floats], rule: str | None) -> shapely.Geometry:
    """What a fill covers, by the rule "evenodd" or else the nonzero one. Each line counts as closed."""
    rings = [shapely.LinearRing(np.vstack([line, line[:1]])) for line in lines if len(line) > 2]
    if len(rings) == 1 and (simple := shapely.Polygon(rings[0])).is_valid:
        return simple
    if not rings:
        return shapely.Polygon()
    parts = faces(noded(rings))
    points = shapely.get_coordinates(shapely.point_on_surface(parts)) @ (1, 1j)
    turns = np.zeros(len(parts))
    for ring in rings:
        corners, (left, bottom, right, top) = np.asarray(ring.coords) @ (1, 1j), ring.bounds
        near = (left < points.real) & (points.real < right) & (bottom < points.imag) & (points.imag < top)
        for index in np.flatnonzero(near):
            arms = corners - points[index]
            turns[index] += np.angle(arms[1:] * arms[:-1].conj()).sum() / (2 * np.pi)
    return shapely.union_all(parts[np.rint(turns) % 2 == 1 if rule == "evenodd" else np.rint(turns) != 0])
