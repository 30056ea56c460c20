"""From a file to a piece: which body, how large and how thick."""

from pathlib import Path

import shapely
from shapely import Polygon
from shapely.affinity import affine_transform

from sim.errors import TeeterError, at
from sim.pieces.areas import Layer, size
from sim.pieces.cutout import THICKNESS, Cutout
from sim.pieces.outlines import polygons
from sim.pieces.units import MILLIMETRES, Note, choose_scale
from sim.workshop.finishing import base_coat, fill_holes, paint_patches, simplify
from sim.workshop.formats import read_sketch
from sim.workshop.sketch import ImportOptions, Sketch, largest

SPECK = 1e-4
"""A body with less than this share of the largest one's area is dust, and not worth a word."""


def import_piece(path: Path, options: ImportOptions) -> tuple[Cutout, list[Note]]:
    """The piece, and whatever was assumed, dropped or repaired."""
    with at(path):
        try:
            return _make_piece(read_sketch(path, options), options)
        except shapely.errors.ShapelyError as error:
            raise TeeterError(f"its shapes cannot be united ({error!s:.80}). Unite them before you save it.") from None


def _make_piece(sketch: Sketch, options: ImportOptions) -> tuple[Cutout, list[Note]]:
    if not sketch.wood.area:
        problem = "there is no closed shape in it. Draw the outline as one, or export again."
        clues = [note.text for note in sketch.notes]
        raise TeeterError(" ".join([problem, *clues]))
    notes = list(dict.fromkeys(sketch.notes))
    drawn_body, drawn_others = _choose_body(sketch.wood, options.body)
    scale = _scale(sketch, drawn_body, options, notes)
    thickness = options.thickness
    if thickness is None:
        thickness = _thickness(sketch, drawn_body, scale, notes)

    left, bottom, _, _ = drawn_body.bounds

    def in_mm(shape: shapely.Geometry) -> shapely.Geometry:
        return shapely.make_valid(affine_transform(shape, [scale, 0, 0, scale, -scale * left, -scale * bottom]))

    body = largest(in_mm(drawn_body))
    others = [in_mm(other) for other in drawn_others]
    layers = [Layer(colour, in_mm(shape)) for colour, shape in sketch.paint]

    colour, over_it = base_coat(layers, body)
    filled = fill_holes(body, others, colour, notes, is_picture=sketch.is_picture, every=options.fill_holes)
    if filled.others:
        count = len(filled.others) + 1
        which = "the largest" if options.body == 1 else f"body {options.body}"
        notes.append(Note(f"Of {count} separate bodies, kept {which}. --body picks another, counting by size."))
    outline = simplify(filled.body, options.tolerance, notes)
    paint = paint_patches(filled.paint + over_it, outline, notes)
    try:
        return Cutout.cut(options.name, outline, thickness, colour, paint), notes
    except TeeterError as error:
        raise TeeterError(f"{error} --height and --thickness set its size.") from None


def _choose_body(wood: shapely.Geometry, number: int) -> tuple[Polygon, list[Polygon]]:
    """The separate body of this number, from 1 for the largest; and the others."""
    bodies = sorted(polygons(wood), key=_largest_first)
    bodies = [body for body in bodies if body.area > SPECK * bodies[0].area]
    if not 1 <= number <= len(bodies):
        raise TeeterError(f"there is no body {number}. Give --body from 1, the largest, to {len(bodies)}.")
    chosen = bodies.pop(number - 1)
    return chosen, bodies


def _largest_first(body: Polygon) -> tuple[float, tuple[float, ...]]:
    """Copies of one shape differ only by rounding, and are counted from the left."""
    rounded_area = float(f"{body.area:.6g}")
    return -rounded_area, body.bounds


def _scale(sketch: Sketch, body: Polygon, options: ImportOptions, notes: list[Note]) -> float:
    """Millimetres in each of the sketch's units."""
    if options.height is not None:
        _, bottom, _, top = body.bounds
        return float(options.height / (top - bottom))
    if options.unit:
        return MILLIMETRES[options.unit]
    return choose_scale(sketch.unit, size(body), notes)


def _thickness(sketch: Sketch, body: Polygon, scale: float, notes: list[Note]) -> float:
    """That of the slab which covers most of the body, or else the usual one (mm)."""
    if not sketch.slabs:
        notes.append(Note(f"Made it {THICKNESS:g} mm thick. --thickness changes that.", routine=True))
        return THICKNESS
    main = max(sketch.slabs, key=lambda slab: (slab.area & body).area)
    return round(main.thickness * scale, 4) or THICKNESS
