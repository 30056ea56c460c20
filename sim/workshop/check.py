"""What a maker wants to know of a piece before cutting it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from shapely import Polygon

from sim.numbers import tidy
from sim.pieces.cutout import Cutout
from sim.stack.pose import Pose
from sim.stack.stances import stances
from sim.workshop.thin_parts import THINNEST, thin_parts


class CutoutStance(NamedTuple):
    """A way to stand, and the tilts that tip it (degrees)."""

    pose: Pose
    sideways: float
    forwards: float

    def to_dict(self) -> dict[str, float]:
        return {
            "angle": tidy(self.pose.angle),
            "sideways": tidy(self.sideways),
            "forwards": tidy(self.forwards),
            "tilt_margin": tidy(min(self.sideways, self.forwards)),
        }


@dataclass(frozen=True)
class Facts:
    piece: Cutout
    density: float
    thinnest: float = THINNEST

    @cached_property
    def thin_parts(self) -> list[Polygon]:
        return thin_parts(self.piece, self.thinnest)

    @cached_property
    def stances(self) -> list[CutoutStance]:
        """Steadiest first."""
        found = []
        for pose, sideways in stances(self.piece):
            forwards = math.degrees(math.atan2(self.piece.thickness / 2, pose.z))
            found.append(CutoutStance(pose, sideways, forwards))
        return sorted(found, key=lambda stance: -stance.sideways)

    def measures(self) -> dict[str, Any]:
        left, bottom, right, top = self.piece.outline.bounds
        return {
            "name": self.piece.name,
            "width": tidy(right - left),
            "height": tidy(top - bottom),
            "thickness": tidy(self.piece.thickness),
            "area": tidy(self.piece.outline.area),
            "holes": len(self.piece.outline.interiors),
            "mass": tidy(self.piece.mass(self.density)),
        }

    def to_dict(self) -> dict[str, Any]:
        """What `teeter piece info --json` prints."""
        thin = []
        for part in self.thin_parts:
            spot = part.point_on_surface()
            thin.append({"at": self._from_corner(spot.x, spot.y), "area": tidy(part.area)})
        return self.measures() | {
            "centre_of_mass": self._from_corner(0, 0),
            "points": len(self.piece.edges),
            "stances": [stance.to_dict() for stance in self.stances],
            "thin_parts": thin,
        }

    def _from_corner(self, x: float, z: float) -> list[float]:
        """A place on the piece, counted from its lower left corner as it is drawn."""
        left, bottom, _, _ = self.piece.outline.bounds
        return [tidy(x - left), tidy(z - bottom)]
