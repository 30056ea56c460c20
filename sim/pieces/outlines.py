"""The edges and areas of flat shapes."""

import numpy as np
import shapely
from shapely import Polygon

from sim.pieces.piece import Floats


def edges(outline: Polygon) -> Floats:
    """Every edge of an outline and its holes, as [edge, end, (x, z)]. In a piece, the wood is to their left."""
    rings = [np.asarray(ring.coords) for ring in (outline.exterior, *outline.interiors)]
    return np.concatenate([np.stack([ring[:-1], ring[1:]], axis=1) for ring in rings])


def polygons(shape: shapely.Geometry) -> list[Polygon]:
    """The separate areas of any shape, without its stray lines and points."""
    return [part for part in shapely.get_parts(shape) if isinstance(part, Polygon) and not part.is_empty]
