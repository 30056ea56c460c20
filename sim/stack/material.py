"""What the pieces and the table are made of."""

import math
from typing import Annotated

from pydantic import Field

from sim.files.tables import Number, Table
from sim.pieces.piece import USUAL_DENSITY, Piece
from sim.pieces.sets import Density, Friction

GRAVITY = 9810.0
"""In mm/s²."""


class Material(Table):
    """The defaults are assumptions for painted beech. docs/physics.md shows how to measure your own."""

    friction: Friction = 0.45
    """Coulomb's coefficient of each touching pair, the table included."""
    density: Density = USUAL_DENSITY
    """In kg/m³."""
    restitution: Annotated[Number, Field(ge=0, le=1)] = 0.2
    """The share of its speed with which a piece bounces back."""

    def friction_between(self, first: Piece, second: Piece) -> float:
        """The geometric mean of their two."""
        return math.sqrt(first.friction_or(self.friction) * second.friction_or(self.friction))
