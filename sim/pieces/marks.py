"""What any drawing is made of."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import shapely

from sim.pieces.areas import Layer
from sim.pieces.piece import Floats


@dataclass(frozen=True, eq=False)
class Mark:
    """One shape, with z up, in the units of the drawing."""

    lines: list[Floats]
    stroke: str | None = None
    width: float = 0
    """Of its stroke."""
    fill: str | None = None
    area: shapely.Geometry = field(default_factory=shapely.Polygon)
    """What its fill covers."""
    clip: shapely.Geometry | None = None
    opacity: float = 1
    layers: tuple[str, ...] = ()
    """The names of the layers and groups that it is in, from the outermost."""
    is_dashed: bool = False
    thickness: float = 0
    """Of the wood, if the file says."""

    def visible_lines(self) -> list[Floats]:
        if self.clip is None:
            return self.lines
        within = self.clip.buffer(self.width / 2)
        strings = map(shapely.LineString, self.lines)
        parts = shapely.get_parts([string if within.covers(string) else string & within for string in strings])
        return [shapely.get_coordinates(part) for part in parts if part.length]

    def painted(self) -> Iterator[Layer]:
        if self.fill:
            yield Layer(self.fill, self.area)
        if self.stroke:
            lines = shapely.multilinestrings([shapely.LineString(line) for line in self.lines])
            yield Layer(self.stroke, clipped(lines.buffer(self.width / 2), self.clip))


def clipped(shape: shapely.Geometry, clip: shapely.Geometry | None) -> shapely.Geometry:
    return shape if clip is None else shape & clip
