"""What any imported file comes down to: areas of wood and paint, in the file's own units."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import shapely
from scipy.cluster.hierarchy import DisjointSet

from sim.pieces.areas import Layer, size
from sim.pieces.outlines import polygons
from sim.pieces.units import Note, Unit

RED = re.compile(r"#[d-f].[0-2].[0-2].")
"""Most laser cutters cut along red. This takes in that of programs that work in CMYK."""


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    """The flags of `teeter piece import`. Lengths are in mm, and None leaves the choice to the importer."""

    name: str
    height: float | None = None
    thickness: float | None = None
    unit: str | None = None
    up: str | None = None
    body: int = 1
    tolerance: float | None = None
    keep_background: bool | None = None
    cut: tuple[str, ...] = ()
    touching: str | None = None
    fill_holes: bool = False

    def flat_flags(self) -> list[str]:
        """Those that were given, and that only a cut-out has a use for."""
        given = {
            "--thickness": self.thickness is not None,
            "--body": self.body != 1,
            "--tolerance": self.tolerance is not None,
            "--keep-background": self.keep_background is not None,
            "--cut": bool(self.cut),
            "--touching": bool(self.touching),
            "--fill-holes": self.fill_holes,
        }
        return [flag for flag, is_given in given.items() if is_given]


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


# Questions about flat shapes that shapely has no word for

BOXY = 0.9
"""A box fills this share of its bounds, for its corners may be round."""

CONCAVE = 0.93
"""An animal fills less than this share of its convex hull."""

CRACK = 2e-4
"""Shapes this close are one, as a share of the size: rounding leaves such cracks between those that abut."""


def without_holes(shape: shapely.Geometry) -> shapely.Geometry:
    return shapely.union_all([shapely.Polygon(part.exterior) for part in polygons(shape)])


def welded(shape: shapely.Geometry) -> shapely.Geometry:
    crack = CRACK * size(shape) if shape.area else 0
    return shape.buffer(crack, join_style="mitre").buffer(-crack, join_style="mitre")


def united(shapes: np.ndarray, links: np.ndarray) -> list[shapely.Geometry]:
    """Each group of linked shapes as one. The links are two rows of indices."""
    groups = DisjointSet(range(len(shapes)))
    for one, other in links.T.tolist():
        groups.merge(one, other)
    return [shapely.union_all(shapes[sorted(group)]) for group in groups.subsets()]


def pockets(lines: shapely.Geometry, reach: float) -> shapely.Geometry:
    """What lines would enclose if they reached so much further."""
    swollen = lines.buffer(reach, join_style="mitre", cap_style="square")
    return without_holes((without_holes(swollen) - swollen).buffer(reach, join_style="mitre"))


def largest(shape: shapely.Geometry) -> shapely.Polygon:
    """Of its separate areas."""
    return max(polygons(shape), key=lambda part: part.area, default=shapely.Polygon())


def is_box(shape: shapely.Geometry) -> bool:
    return bool(shape.area > BOXY * shape.envelope.area)


def is_figure(shape: shapely.Geometry) -> bool:
    """Rather than an eye, or a plain hole."""
    return bool(shape.area < CONCAVE * shape.convex_hull.area)
