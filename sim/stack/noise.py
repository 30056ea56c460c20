"""The shaky hand of studies, environments, the planner and the bots."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from sim.files.tables import Number, Table
from sim.pieces.piece import Piece
from sim.stack.pose import Pose

DIGITS = 4
"""Slips are rounded to this (mm, degrees), so that the numbers that a study keeps are those that it tried."""


class Noise(Table):
    """How far a hand slips as it places a piece: standard deviations (mm, degrees)."""

    x: Annotated[Number, Field(ge=0, le=100)] = 0
    y: Annotated[Number, Field(ge=0, le=100)] = 0
    angle: Annotated[Number, Field(ge=0, le=180)] = 0
    yaw: Annotated[Number, Field(ge=0, le=180)] = 0

    def slips(self, rng: np.random.Generator) -> dict[str, float]:
        """What it adds to one aim, by key. It always draws all four, so that one's size does not change the others."""
        sizes = dict(self)
        draws = rng.normal(size=len(sizes)).tolist()
        return {key: round(sizes[key] * draw, DIGITS) for key, draw in zip(sizes, draws, strict=True) if sizes[key]}

    def holding(self, piece: Piece) -> "Noise":
        """With a piece that is not kept to the plane, the same error is shared between two directions and two turns."""
        x, angle = self.x / math.sqrt(2), self.angle / math.sqrt(2)
        return self if piece.is_flat else Noise(x=x, y=x, angle=angle, yaw=angle)

    def shake(self, aim: Pose, rng: np.random.Generator) -> Pose:
        slipped = {key: getattr(aim, key) + slip for key, slip in self.slips(rng).items()}
        return aim._replace(**slipped)
