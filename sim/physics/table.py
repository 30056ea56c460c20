"""How the table stands and moves."""

import math
from typing import NamedTuple

from sim.stack.material import GRAVITY
from sim.stack.pose import Vector


class Table(NamedTuple):
    """Everything is measured from the table, so tilting or shaking it only changes which way things are pulled."""

    tilt: tuple[float, float] = (0.0, 0.0)
    """How far its +x side and its +y side are down (degrees)."""
    sway: tuple[float, float] = (0.0, 0.0)
    """Its acceleration along x and y (mm/s²)."""
    shift: tuple[float, float] = (0.0, 0.0)
    """Where that has taken it (mm), for those who watch."""

    @property
    def gravity(self) -> Vector:
        """As it is felt on the table (mm/s²)."""
        slope = math.hypot(*self.tilt)
        downhill = GRAVITY * math.sin(math.radians(slope)) / slope if slope else 0
        x = downhill * self.tilt[0] - self.sway[0]
        y = downhill * self.tilt[1] - self.sway[1]
        return x, y, -GRAVITY * math.cos(math.radians(slope))
