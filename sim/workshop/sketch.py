"""What any file comes down to: areas of wood and paint, in the file's own units."""

from dataclasses import dataclass, field
from typing import NamedTuple

import shapely

from sim.pieces.areas import Layer
from sim.pieces.notes import Note
from sim.pieces.units import Unit


class Slab(NamedTuple):
    """An area whose thickness is known."""

    area: shapely.Geometry
    thickness: float


@dataclass(frozen=True)
class Sketch:
    wood: shapely.Geometry
    paint: list[Layer]
    """In painting order."""
    unit: Unit
    notes: list[Note]
    slabs: list[Slab] = field(default_factory=list)
    """How thick it is where, if the file says."""
    is_picture: bool = False
    """Drawn to be looked at, not to be cut: what lies in a hole belongs to the animal."""
