"""What its owner wants to know of a solid."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sim.numbers import tidy
from sim.pieces.sculpture import Sculpture
from sim.pieces.solid import Solid
from sim.workshop.rests import Rest, rests


@dataclass(frozen=True)
class SolidFacts:
    piece: Solid
    density: float

    @cached_property
    def rests(self) -> list[Rest]:
        return rests(self.piece)

    def measures(self) -> dict[str, Any]:
        width, thickness, height = np.ptp(self.piece.surface.vertices, axis=0).tolist()
        return {
            "name": self.piece.name,
            "width": tidy(width),
            "height": tidy(height),
            "thickness": tidy(thickness),
            "volume": tidy(self.piece.volume),
            "mass": tidy(self.piece.mass(self.density)),
        } | self._fit()

    def to_dict(self) -> dict[str, Any]:
        """What `teeter piece info --json` prints."""
        from_corner = -self.piece.surface.vertices.min(axis=0)
        return self.measures() | {
            "centre_of_mass": [tidy(length) for length in from_corner.tolist()],
            "stances": [rest.to_dict() for rest in self.rests],
        }

    def _fit(self) -> dict[str, Any]:
        if not isinstance(self.piece, Sculpture):
            return {"parts": 1, "fit": None, "strays": 0.0}
        form = self.piece.form
        return {"parts": len(form.parts), "fit": tidy(form.fit), "strays": tidy(form.strays)}
