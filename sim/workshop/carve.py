"""From a file to a piece: which body, how large, and how finely cut."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely
from shapely import Polygon
from shapely.affinity import affine_transform

from sim.errors import TeeterError, at
from sim.files.reading import read_bytes, unpacked
from sim.pieces.areas import size
from sim.pieces.cutout import BRUSH_TOLERANCE, MOST_POINTS, SAW_TOLERANCE, THICKNESS, Cutout, patches
from sim.pieces.outlines import polygons
from sim.pieces.piece import BEECH, LARGEST, SMALLEST
from sim.workshop.sketch import MILLIMETRES, Aside, Sketch, largest, solid, unframe

DRAWINGS, MESHES = ("svg", "svgz", "dxf"), ("stl", "obj", "ply", "glb", "gltf", "3mf")

LARGEST_DRAWING = 20_000_000
"""In bytes."""

TOY = (10.0, 300.0)
"""A size that rests on a guess is believed only between these (mm)."""

CRACK = 2e-4
"""Shapes this close are one, as a share of the size: rounding leaves such cracks between those that abut."""

SPECK = 1e-4
"""A body with less than this share of the largest one's area is dust, and not worth a word."""

PINHOLE = 1.0
"""A hole that is nowhere this wide (mm) is a painted line or dot."""

EYE = 0.1
"""A hole under this share of the area, with an island in it, is an eye. Cut out, its pupil would drop."""

HOLLOW = 0.4
"""A picture with more than this share in holes is a line drawing."""

FEW_POINTS = 150
"""An outline with no more simulates about as fast as our animals, which have up to 127."""

SHORT_SIDE = 1.2
"""Nor are its sides shorter on average (mm). A finely cut curve can roll by itself in the simulation."""

COARSEST = 0.01
"""The tolerance grows to reach that, but only to this share of the size."""

MOST_PATCHES = 400

DARK = "#33261c"
"""Of the eyes on bare wood."""


@dataclass(frozen=True)
class Wishes:
    name: str
    height: float | None = None
    thickness: float | None = None
    unit: str | None = None
    up: str | None = None
    body: int = 1
    tolerance: float | None = None
    keep_background: bool = False
    fill_holes: bool = False


def carve(path: Path, wishes: Wishes) -> tuple[Cutout, list[str]]:
    """The piece, and whatever was assumed, dropped or repaired."""
    with at(path):
        try:
            return _carve(_read(path, wishes), wishes)
        except shapely.errors.ShapelyError as error:
            raise TeeterError(f"its shapes cannot be united ({error!s:.80}). Unite them before you save it.") from None


def _read(path: Path, wishes: Wishes) -> Sketch:
    if (kind := path.suffix.lower()[1:]) not in (*DRAWINGS, *MESHES):
        raise TeeterError(f"cannot import this kind of file. Save it as one of: {', '.join((*DRAWINGS, *MESHES))}.")
    if kind in MESHES:
        from sim.workshop.from_mesh import from_mesh
        from sim.workshop.mesh_file import LARGEST_MESH

        return from_mesh(path, read_bytes(path, LARGEST_MESH), kind, wishes.up)
    data = read_bytes(path, LARGEST_DRAWING)
    if kind == "dxf":
        from sim.workshop.from_dxf import from_dxf

        sketch = from_dxf(path, data)
    else:
        from sim.workshop.from_svg import from_svg

        sketch = from_svg(unpacked(data, LARGEST_DRAWING), keep_background=wishes.keep_background)
    if not wishes.keep_background:
        unframe(sketch)
    return sketch


def _carve(sketch: Sketch, wishes: Wishes) -> tuple[Cutout, list[str]]:
    if not sketch.wood.area:
        raise TeeterError(
            " ".join(["there is no closed shape in it. Draw the outline as one, or export again.", *sketch.notes])
        )
    notes, crack = list(sketch.notes), CRACK * size(sketch.wood)
    wood = sketch.wood.buffer(crack, join_style="mitre").buffer(-crack, join_style="mitre")
    bodies = sorted(polygons(wood), key=lambda body: (-float(f"{body.area:.6g}"), body.bounds))
    bodies = [body for body in bodies if body.area > SPECK * bodies[0].area]
    if not 1 <= wishes.body <= len(bodies):
        raise TeeterError(f"there is no body {wishes.body}. Give --body from 1, the largest, to {len(bodies)}.")
    body = bodies.pop(wishes.body - 1)
    scale = _scale(sketch, body, wishes, notes)
    depth = max(sketch.depths, key=lambda depth: (depth[0] & body).area, default=(None, 0))[1] * scale
    if wishes.thickness is None and not depth:
        notes.append(Aside(f"Made it {THICKNESS:g} mm thick. --thickness changes that."))
    left, bottom, _, _ = body.bounds

    def in_mm(shape: shapely.Geometry) -> shapely.Geometry:
        return shapely.make_valid(affine_transform(shape, [scale, 0, 0, scale, -scale * left, -scale * bottom]))

    body, others = largest(in_mm(body)), list(map(in_mm, bodies))
    colour, layers = _coat([(colour, in_mm(shape)) for colour, shape in sketch.paint], body)
    body, others, eyes = _paint_holes(body, others, colour, notes, picture=sketch.picture, every=wishes.fill_holes)
    if others:
        which = "the largest" if wishes.body == 1 else f"body {wishes.body}"
        notes.append(f"Of {len(others) + 1} separate bodies, kept {which}. --body picks another, counting by size.")
    outline = _simplify(body, wishes.tolerance, notes)
    paint = [
        patch for patch in patches(eyes + layers, outline) if shapely.get_num_coordinates(patch.shape) <= MOST_POINTS
    ]
    if len(paint) > MOST_PATCHES:
        least = sorted(patch.shape.area for patch in paint)[-MOST_PATCHES - 1]
        paint = [patch for patch in paint if patch.shape.area > least]
        notes.append(f"Kept only the {len(paint)} largest patches of paint.")
    thickness = round(depth, 4) or THICKNESS if wishes.thickness is None else wishes.thickness
    try:
        return Cutout.cut(wishes.name, outline, thickness, colour, paint), notes
    except TeeterError as error:
        raise TeeterError(f"{error} --height and --thickness set its size.") from None


def _paint_holes(
    body: Polygon, others: list[Polygon], colour: str, notes: list[str], *, picture: bool, every: bool
) -> tuple[Polygon, list[Polygon], list[tuple[str, shapely.Geometry]]]:
    """The body without the holes that are only paint, the other bodies that lay in none of them, and that paint."""
    holes, whole = [Polygon(ring) for ring in body.interiors], solid(body).area
    every |= picture and body.area < (1 - HOLLOW) * whole and any(map(solid(body).contains, others))
    painted = [
        hole
        for hole in holes
        if every
        or hole.buffer(-PINHOLE / 2).is_empty
        or ((picture or hole.area < EYE * whole) and any(map(hole.contains, others)))
    ]
    if sum(hole.area for hole in holes if hole not in painted) > HOLLOW * whole:
        notes.append("Much of it is holes. If it is a line drawing, give --fill-holes.")
    body = Polygon(body.exterior, [hole.exterior for hole in holes if hole not in painted])
    islands, others = ([other for other in others if body.contains(other) == inside] for inside in (True, False))
    seen = [hole for hole in painted if not hole.buffer(-BRUSH_TOLERANCE).is_empty]
    notes += [f"Filled {len(seen)} of its holes, and painted them."] * bool(seen)
    paint = [("#ffffff" if colour != BEECH or islands else DARK, hole) for hole in seen]
    return body, others, paint + [(DARK if colour == BEECH else colour, island) for island in islands]


def _scale(sketch: Sketch, body: Polygon, wishes: Wishes, notes: list[str]) -> float:
    """Millimetres in each of the sketch's units."""
    across, (_, bottom, _, top) = size(body), body.bounds
    if wishes.height is not None:
        return float(wishes.height / (top - bottom))
    if wishes.unit:
        return MILLIMETRES[wishes.unit]
    doubt, mend = sketch.doubt, "Give its --height in mm, or the file's --unit."
    if sketch.unit and not doubt:
        doubt = f"the file's own unit makes it {float(f'{sketch.unit * across:.4g}'):,g} mm across"
        if SMALLEST <= sketch.unit * across <= LARGEST:
            if not TOY[0] <= sketch.unit * across <= TOY[1]:
                notes.append(f"{doubt.capitalize()}. If that is wrong, give --height or --unit.")
            return sketch.unit
    guesses = {"millimetres": 1.0, "metres": 1000.0}
    if "pixels" in doubt or "no width" in doubt:
        guesses = {"that": sketch.unit} if sketch.unit else {}
    for name, unit in guesses.items():
        if TOY[0] <= unit * across <= TOY[1]:
            notes.append(
                f"{doubt[0].upper()}{doubt[1:]}. Assumed {name}. If the size is wrong, give --height or --unit."
            )
            return unit
    so = f"would be {across * sketch.unit:.4g} mm" if "pixels" in doubt and sketch.unit else f"is {across:.4g} units"
    raise TeeterError(f"its size is unclear: {doubt}, and it {so} across. {mend}")


def _coat(layers: list[tuple[str, shapely.Geometry]], body: Polygon) -> tuple[str, list[tuple[str, shapely.Geometry]]]:
    """The base coat, and the paint over it. A plain black or white silhouette is bare wood."""
    layers = [(colour, shape) for colour, shape in layers if shape.intersects(body)]
    colours, areas = {colour for colour, _ in layers}, [(shape & body).area for _, shape in layers]
    if colours in ({"#000000"}, {"#ffffff"}) and sum(areas) > body.area / 2:
        return BEECH, []
    if not layers or ((len(colours) > 1 or sum(areas) < body.area / 2) and max(areas) < body.area / 2):
        return BEECH, layers
    base = int(np.argmax(areas))
    colour, coat = layers[base]
    layers = [(other, shape - coat) for other, shape in layers[:base]] + layers[base + 1 :]
    return colour, layers if len(colours) > 1 else []


def _simplify(body: Polygon, wanted: float | None, notes: list[str]) -> Polygon:
    def points(outline: Polygon) -> int:
        return int(shapely.get_num_coordinates(outline)) - 1 - len(outline.interiors)

    def within(tolerance: float) -> Polygon:
        rounded = shapely.transform(simple := body.simplify(tolerance), lambda corners: corners.round(3))
        return rounded if rounded.is_valid else simple

    # What is simple already is not made coarser each time that it is imported.
    simple = points(within(0.002)) <= min(FEW_POINTS, body.length / SHORT_SIDE)
    tolerance = wanted or (0.002 if simple else SAW_TOLERANCE)
    while not wanted and points(within(tolerance)) > FEW_POINTS and 1.25 * tolerance <= COARSEST * size(body):
        tolerance = math.ceil(125 * tolerance) / 100
    outline = within(tolerance)
    if tolerance >= SAW_TOLERANCE or wanted:
        notes.append(
            Aside(f"Simplified the outline from {points(body):,} points to {points(outline)}, within {tolerance:g} mm.")
        )
    if points(outline) > FEW_POINTS:
        notes.append("So many points simulate slowly. A larger --tolerance, or --fill-holes, gives fewer.")
    return outline
