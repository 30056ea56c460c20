"""The changes to one piece that are worth a try, and that leave it recognisable."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import shapely
import tomlkit
from scipy.optimize import bisect
from shapely import Polygon
from shapely.affinity import rotate, translate

from sim.errors import TeeterError, at
from sim.files.reading import read_text, read_toml
from sim.pieces.animals import ANIMALS
from sim.pieces.cutout import Cutout, cutout
from sim.pieces.outlines import polygons
from sim.pieces.sets import Area, PieceSet, PieceTable, area_table, piece_of, read_set
from sim.stack.stances import stances
from sim.workshop.facts import THINNEST, thin_parts

# A cut-out in its owner's coordinates, so that a changed one lies over the old

DIGITS = 4
"""New corners are written to a ten-thousandth of a millimetre, as imported ones are."""

CRUMB = 0.01
"""Less paint than this (mm²) is only rounding."""


@dataclass(frozen=True)
class Drawing:
    table: PieceTable
    piece: Cutout

    @classmethod
    def of(cls, name: str, table: PieceTable) -> Self:
        return cls(table, cutout(piece_of(name, table, Path())))

    @property
    def outline(self) -> Polygon:
        return Polygon(self.table.outline, self.table.holes)

    @property
    def centre(self) -> tuple[float, float]:
        """Of its mass."""
        x, z = self.outline.centroid.coords[0] - self.piece.middle[::2]
        return x, z

    @property
    def patches(self) -> list[shapely.Geometry]:
        return [shapely.make_valid(patch.polygon()) for patch in self.table.paint]

    def with_outline(self, outline: Polygon) -> Self:
        """Paint that is cut away is gone, and the rest stays as it is."""
        shape = area_table(outline, self.table.colour, DIGITS)
        paint = list(self._paint_on(outline))
        return self.of(self.piece.name, PieceTable.read(self.table.model_dump() | shape | {"paint": paint}))

    def _paint_on(self, outline: Polygon) -> Iterator[Area]:
        cut_away = self.outline - outline
        for written, patch in zip(self.table.paint, self.patches, strict=True):
            if (patch & cut_away).area < CRUMB:
                yield written
                continue
            for part in polygons(patch & outline):
                if part.area >= CRUMB:
                    yield Area.read(area_table(part, written.colour, DIGITS))


@dataclass(frozen=True)
class SetFile:
    text: str
    drawings: dict[str, Drawing]

    @classmethod
    def read(cls, path: Path) -> Self:
        pieces = read_set(path)
        with at(path):
            if not 2 <= len(pieces) <= len(ANIMALS):
                raise TeeterError(
                    f"a set to mend has 2 to 4 pieces, and this has {len(pieces)}. Give those of one game."
                )
            for piece in pieces:
                if not piece.is_flat:
                    advice = "`teeter study orders` shows where a solid fails, so that you can reshape it."
                    raise TeeterError(f"'{piece.name}' is a solid, and teeter mend changes only cut-outs. {advice}")
            tables = PieceSet.read(read_toml(path)).pieces
            return cls(read_text(path), {name: Drawing.of(name, table) for name, table in tables.items()})

    def text_with(self, drawing: Drawing, remark: str) -> str:
        """With one piece changed and a remark on top. All else stays as its owner wrote it."""
        document: Any = tomlkit.parse(self.text.replace("\r\n", "\n"))
        name = drawing.piece.name
        [entry] = [entry for key, entry in document["pieces"].items() if key.strip() == name]
        old = self.drawings[name].table.model_dump(mode="json", exclude_defaults=True)
        new = drawing.table.model_dump(mode="json", exclude_defaults=True)
        for key in ("outline", "holes", "paint"):
            if new.get(key) != old.get(key):
                entry[key] = new[key]
        text = f"# {remark}\n{tomlkit.dumps(document)}"
        return text.replace("\n", "\r\n") if "\r\n" in self.text else text


# Tools. Each takes a size (mm), and works on the underside of an outline that is centred at the origin.

SOLE = 1.1 * THINNEST
"""A new foot is this thick at its ends (mm), so that it can be cut."""

HOLLOW = 0.9
"""A notch is an arc with this share of the piece's height as its radius."""

ARC_SEGMENTS = 8
"""In a quarter of that circle."""


class Tool(NamedTuple):
    shape: Callable[[Polygon, float], shapely.Geometry]
    adds: bool
    """Whether that shape is added to the wood, or cut from it."""


def _slice(outline: Polygon, depth: float) -> shapely.Geometry:
    left, bottom, right, _ = outline.bounds
    return shapely.box(left - 1, bottom - 1, right + 1, bottom + depth)


def _disc(outline: Polygon, depth: float) -> shapely.Geometry:
    _, bottom, _, top = outline.bounds
    radius = HOLLOW * (top - bottom)
    return shapely.Point(0, bottom + depth - radius).buffer(radius, quad_segs=ARC_SEGMENTS)


def _plinth(outline: Polygon, half_width: float) -> shapely.Geometry:
    """A sole under the centre of mass, which tapers up into the wood above it."""
    _, bottom, _, _ = outline.bounds
    sole = shapely.box(-half_width, bottom, half_width, bottom + SOLE)
    ankle = outline & shapely.box(-half_width, bottom, half_width, bottom + 2 * SOLE)
    return (sole | ankle).convex_hull


CUT = Tool(_slice, adds=False)
HOLLOW_OUT = Tool(_disc, adds=False)
WIDEN = Tool(_plinth, adds=True)

KINDS = {
    "a flat": (CUT,),
    "a wider foot": (WIDEN,),
    "a widened flat": (CUT, WIDEN),
    "a notch": (HOLLOW_OUT,),
}
"""The tools for each kind of change, in turn."""


# Changes

MOST_CHANGED = 0.10
"""The share of a piece's area that may be added or cut."""

SIZES = (0.095, 0.06, 0.03)
"""Each change is tried at the first of these shares at which it does no harm."""

MOST_PAINT_LOST = 0.4
"""Of any one patch."""

SIZE_TOLERANCE = 0.01
GRID = 0.001
"""A tool's size is found to the first, and new corners are rounded to the second (mm). Both are finer than a saw."""

OLD_THIN_PART = 0.5
"""What is thin within this of a part that was thin already is that same part (mm)."""

STEADIEST = 3
"""So many stances give sides to work on."""

MOST_AXES = 6
ALIKE = 10.0
"""Axes through a piece that are closer than this (degrees) are one."""

PAIRS = (
    *((kind, kind) for kind in KINDS),
    ("a notch", "a widened flat"),
    ("a widened flat", "a notch"),
)
"""Changes to opposite sides: a piece in the middle of a tower needs both."""

SIDE_NAMES = ("underside", "lower left", "left side", "upper left", "top", "upper right", "right side", "lower right")


class Edit(NamedTuple):
    kind: str
    side: float
    """The anticlockwise turn that brings that side down (degrees)."""

    def __str__(self) -> str:
        eighth = round(self.side / 45) % len(SIDE_NAMES)
        is_below = SIDE_NAMES[eighth].startswith(("under", "lower"))
        kind = "a platform" if self.kind == "a wider foot" and not is_below else self.kind
        return f"{kind} on its {SIDE_NAMES[eighth]}"


class Change(NamedTuple):
    edits: tuple[Edit, ...]
    before: Drawing
    after: Drawing

    @property
    def share(self) -> float:
        """Of the piece's area, that is added or cut."""
        return float((self.before.outline ^ self.after.outline).area / self.before.outline.area)

    def __str__(self) -> str:
        return " and ".join(map(str, self.edits))


def changes_to(drawing: Drawing) -> Iterator[Change]:
    """The likeliest first."""
    for axis in _axes(drawing.piece):
        sides = (axis, axis + 180)
        pairs = [tuple(map(Edit, kinds, sides)) for kinds in PAIRS]
        singles = [(Edit(kind, side),) for kind in KINDS for side in sides]
        for edits in (*pairs, *singles):
            attempts = (_attempt(drawing, edits, size) for size in SIZES)
            if change := next(filter(None, attempts), None):
                yield change


def _axes(piece: Cutout) -> list[float]:
    """Upright as it is drawn, through its steadiest stances, and then across and aslant."""
    steadiest = sorted(stances(piece), key=lambda stance: stance.margin, reverse=True)[:STEADIEST]
    axes: list[float] = []
    for angle in (0, *(stance.pose.angle for stance in steadiest), 90, 45, 135):
        if all(abs(math.remainder(angle - other, 180)) > ALIKE for other in axes):
            axes.append(angle)
    return axes[:MOST_AXES]


def _attempt(drawing: Drawing, edits: Sequence[Edit], share: float) -> Change | None:
    outline = drawing.outline
    for edit in edits:
        tools = KINDS[edit.kind]
        area = share * drawing.outline.area / len(edits) / len(tools)
        for tool in tools:
            outline = _worked(outline, tool, edit.side, area)
            if not isinstance(outline, Polygon):
                return None
    try:
        change = Change(tuple(edits), drawing, drawing.with_outline(outline))
    except TeeterError:
        return None  # It is past the limits of a piece.
    return change if _does_no_harm(change) else None


def _worked(outline: Polygon, tool: Tool, side: float, area: float) -> shapely.Geometry | None:
    """With so much area added or cut (mm²). None if the tool cannot do that there."""
    x, z = outline.centroid.coords[0]
    turned = rotate(translate(outline, -x, -z), side, origin=(0, 0))

    def excess(size: float) -> float:
        shape = tool.shape(turned, size)
        changed = shape - turned if tool.adds else shape & turned
        return float(changed.area - area)

    largest = 2 * shapely.minimum_bounding_radius(outline)
    if not excess(SIZE_TOLERANCE) < 0 < excess(largest):
        return None
    size = bisect(excess, SIZE_TOLERANCE, largest, xtol=SIZE_TOLERANCE)
    shape = translate(rotate(tool.shape(turned, size), -side, origin=(0, 0)), x, z)
    combine = shapely.union if tool.adds else shapely.difference
    return combine(outline, shape, grid_size=GRID).simplify(2 * GRID)


def _does_no_harm(change: Change) -> bool:
    before = change.before
    after = change.after
    keeps_its_holes = len(after.outline.interiors) == len(before.outline.interiors)
    keeps_its_paint = all(
        (patch & after.outline).area >= (1 - MOST_PAINT_LOST) * (patch & before.outline).area
        for patch in before.patches
    )
    if change.share > MOST_CHANGED or not keeps_its_holes or not keeps_its_paint:
        return False
    thin_already = _thin(before).buffer(OLD_THIN_PART)
    return bool((_thin(after) - thin_already).is_empty)


def _thin(drawing: Drawing) -> shapely.Geometry:
    """In the drawing's own coordinates."""
    return translate(shapely.union_all(thin_parts(drawing.piece)), *drawing.centre)
