"""What a maker wants to know of a piece before cutting it."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import shapely
from shapely import Polygon

from sim.numbers import tidy
from sim.pieces.cutout import Cutout
from sim.pieces.outlines import polygons
from sim.stack.stances import stances

THINNEST = 3.0
"""Narrower wood snaps along the grain, or burns through (mm). An assumption, and a flag."""


@dataclass(frozen=True)
class Facts:
    """Places count from the lower left corner of the piece as it is drawn."""

    piece: Cutout
    density: float
    thinnest: float = THINNEST

    def thin_parts(self) -> list[Polygon]:
        """Where a disc as wide as the thinnest wood cannot go, but for the tips of ordinary corners."""
        outline, radius = self.piece.outline, self.thinnest / 2 * 0.995  # So that exactly that wide will do.
        sturdy = [core.buffer(radius * 1.01) for core in polygons(outline.buffer(-radius))]
        whole = shapely.union_all(sturdy)
        reach = whole.buffer(1.5 * radius)
        thin = [
            part
            for part in polygons(outline - whole)
            if not reach.contains(part) or len(polygons(part.buffer(radius / 50) & whole)) > 1
        ]
        # Discs reach into a short neck from both sides.
        necks = [(a & b).buffer(radius / 3) & outline for a, b in combinations(sturdy[:50], 2) if a.intersects(b)]
        return polygons(shapely.union_all([*thin, *necks]))

    def measures(self) -> dict[str, Any]:
        piece, (left, bottom, right, top) = self.piece, self.piece.outline.bounds
        numbers = {"width": right - left, "height": top - bottom, "thickness": piece.thickness}
        numbers |= {"area": piece.outline.area, "mass": piece.mass(self.density)}
        return {"name": piece.name} | {key: tidy(number) for key, number in numbers.items()}

    def to_dict(self) -> dict[str, Any]:
        """What `teeter piece info --json` prints."""
        piece, (left, bottom, _, _) = self.piece, self.piece.outline.bounds
        ways = [
            {"angle": tidy(pose.angle), "sideways": tidy(margin), "forwards": tidy(forwards)}
            | {"tilt_margin": tidy(min(margin, forwards))}
            for pose, margin in sorted(stances(piece), key=lambda stance: -stance[1])
            for forwards in [math.degrees(math.atan2(piece.thickness / 2, pose.z))]
        ]
        thin = [
            {"at": [tidy(spot.x - left), tidy(spot.y - bottom)], "area": tidy(part.area)}
            for part in self.thin_parts()
            for spot in [part.point_on_surface()]
        ]
        more = {"centre_of_mass": [tidy(-left), tidy(-bottom)], "points": len(piece.edges)}
        return self.measures() | more | {"stances": ways, "thin_parts": thin}
