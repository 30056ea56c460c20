"""Reading a DXF file, and telling its wood from its engraving."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from ezdxf import colors, filemanagement, recover, units
from ezdxf.path import from_hatch, make_path
from scipy.interpolate import CubicSpline

from sim.errors import TeeterError
from sim.files.reading import decoded
from sim.pieces.areas import MOST_POINTS, Layer, Mark, filled, in_range, samples_per_curve, size, too_many_points
from sim.pieces.piece import Floats
from sim.pieces.units import Note, Unit
from sim.workshop.drawings.cutting import LINE_WIDTH, chosen, cut_along, engraving
from sim.workshop.drawings.picture import without_backgrounds
from sim.workshop.sketch import ImportOptions, Sketch, welded, without_holes

logging.getLogger("ezdxf").addHandler(logging.NullHandler())  # It logs every oddity that it repairs.

# The lines and hatches that it shows

LINES = {"LINE", "ARC", "CIRCLE", "ELLIPSE", "SPLINE", "LWPOLYLINE", "POLYLINE"}

DASHED = re.compile(r"(?i)CENTER|DASH|HIDDEN|PHANTOM|DOT|ISO0[2-9]|ISO1")
"""The usual names of broken lines, which a file need not define."""

SURVEY_INCH = 100_000 / 3937
MORE_UNITS = {
    8: 25.4e-6,
    9: 25.4e-3,
    21: 12 * SURVEY_INCH,
    22: SURVEY_INCH,
    23: 36 * SURVEY_INCH,
    24: 63_360 * SURVEY_INCH,
}
"""The millimetres in a microinch, a mil, and the US survey's foot, inch, yard and mile, which ezdxf lacks."""

SUBCLASSES = {
    b"SPLINE": b"AcDbSpline",
    b"ELLIPSE": b"AcDbEllipse",
    b"LWPOLYLINE": b"AcDbPolyline",
    b"HATCH": b"AcDbHatch",
}
"""These entities are newer than R12, so ezdxf needs the markers of their subclasses. Some programs leave those out."""

BINARY = b"AutoCAD Binary"
MODERN_HEADER = b"0\nSECTION\n2\nHEADER\n9\n$ACADVER\n1\nAC1015\n0\nENDSEC\n"

MOST_ENTITIES = 50_000
"""With every block counted as often as it is inserted."""

DEEPEST = 50
"""Of blocks within blocks."""

SAMPLES = 16
"""Points along each curve, which spans at most a quarter of a circle: within 0.03 mm on a toy."""


def read_dxf(path: Path, data: bytes) -> tuple[list[Mark], Sketch]:
    """Its lines and hatches; and a blank with its unit, and a note of what is left out."""
    if not data.startswith(BINARY):
        # Some programs pad their lines, which hides the names of sections from ezdxf.
        text = data if data[:1].isascii() else decoded(data, "replace").encode()  # ezdxf knows no byte order mark.
        data = b"\n".join(line.rstrip() for line in text.splitlines())
    _check_bytes(data)
    unread = Counter[str]()
    try:
        document = _parse(path, data, unread)
        marks = _in_their_plane(list(_marks(document, unread)))
        unit = _unit(document.units)
    except TeeterError:
        raise
    except Exception as error:  # A damaged file can fail anywhere in the library.
        raise TeeterError(f"this DXF file is damaged ({error!s:.100}). Save it again.") from None
    counts = ", ".join(f"{count} {kind}" for kind, count in unread.items())
    notes = [Note(f"Left out {counts}.")] if counts else []
    return [mark for mark in marks if mark.lines], Sketch(shapely.Polygon(), [], unit, notes)


def _check_bytes(data: bytes) -> None:
    if b"SECTION" not in data[:100_000] or b"EOF" not in data[-1000:]:
        raise TeeterError("this is not a valid DXF file. Save it again as DXF; DWG cannot be read.")
    # Reading takes a second for every 10,000 entities, so the plain ones are counted first.
    if sum(data.count(f"\n{kind}".encode()) for kind in LINES) > MOST_ENTITIES:
        raise _too_many_entities()
    if data.count(b"\nVERTEX") > MOST_POINTS:
        raise too_many_points()


def _parse(path: Path, data: bytes, unread: Counter[str]) -> Any:
    if data.startswith(BINARY):
        return filemanagement.readfile(path)
    for entity, subclass in SUBCLASSES.items():
        if b"\n" + subclass not in data:
            data = re.sub(rb"(?m)^ *0\n%s\n" % entity, rb"\g<0>100\nAcDbEntity\n100\n%s\n" % subclass, data)
    if b"\nAcDb" in data and not re.search(rb"\nAC10[1-9]", data):
        data = MODERN_HEADER + re.sub(rb"\nAC100\d", b"\nAC1015", data)  # Its entities are newer than it claims.
    document, auditor = recover.read(io.BytesIO(data))
    unread.update(
        "damaged" for fix in auditor.fixes if re.match(r"(Removed|Deleted).*(LINE|ELLIPSE|HATCH)\(", fix.message)
    )
    return document


def _marks(document: Any, unread: Counter[str]) -> Iterator[Mark]:
    """Their lines are still in 3D."""
    layers = {layer.dxf.name.casefold(): layer for layer in document.layers}
    hidden = {name for name, layer in layers.items() if layer.is_off() or layer.is_frozen() or not layer.dxf.plot}
    hidden.add("defpoints")  # It holds the anchors of dimensions, and is never plotted.
    broken = {style.dxf.name.casefold() for style in document.linetypes if style.simplified_line_pattern()}
    space = document.modelspace() or document.active_layout()
    _count_within_limits(space, block_sizes={})
    unread.update("on layers that are hidden or not plotted" for each in space if _layer(each) in hidden)
    for entity in _shown(space, hidden):
        kind = entity.dxftype()
        layer = layers.get(_layer(entity))
        if kind == "HATCH":
            edges = [_points(each) for each in from_hatch(entity)]
            yield Mark(edges, fill="#000000", area=filled([edge[:, :2] for edge in edges], "evenodd"))
        elif kind in LINES and not getattr(entity, "is_poly_face_mesh", False):
            style = (layer if layer and entity.dxf.linetype.upper() == "BYLAYER" else entity).dxf.linetype
            is_dashed = style.casefold() in broken or bool(DASHED.search(style))
            colour = _colour(layer if layer and entity.dxf.color == colors.BYLAYER and not entity.rgb else entity)
            thickness = abs(entity.dxf.get("thickness", 0)) if kind == "LWPOLYLINE" else 0
            yield Mark([_line(entity)], colour, layers=(entity.dxf.layer,), is_dashed=is_dashed, thickness=thickness)
        else:
            unread[kind] += 1


def _layer(entity: Any) -> str:
    return str(entity.dxf.get("layer", "0")).casefold()


def _colour(owner: Any) -> str:
    """Number 7 is black on paper."""
    is_numbered = 0 < owner.dxf.color < 256 and owner.dxf.color != colors.WHITE
    return "#" + bytes(owner.rgb or (colors.aci2rgb(owner.dxf.color) if is_numbered else (0, 0, 0))).hex()


def _line(entity: Any) -> Floats:
    if entity.dxftype() == "POLYLINE":  # The frame that controls a fitted spline is no part of it.
        entity.vertices[:] = [each for each in entity.vertices if not each.dxf.flags & each.SPLINE_FRAME_CONTROL_POINT]
    if entity.dxftype() == "SPLINE" and entity.closed and not len(entity.control_points):
        points = np.array([*dict.fromkeys(map(tuple, entity.fit_points)), entity.fit_points[0]])
        knots = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
        steps = np.interp(np.linspace(0, len(knots) - 1, SAMPLES * (len(knots) - 1) + 1), range(len(knots)), knots)
        return np.asarray(CubicSpline(knots, points, bc_type="periodic")(steps))
    return _points(make_path(entity))


def _in_their_plane(marks: list[Mark]) -> list[Mark]:
    """Without the axis along which their lines spread least, for they may have been drawn standing up."""
    points = np.vstack([np.empty((0, 3)), *(line for mark in marks for line in mark.lines)])
    if len(points) > SAMPLES * MOST_POINTS or not in_range(points):
        raise too_many_points()
    spread = np.ptp(points, axis=0) if len(points) else np.zeros(3)
    flat_axis = min((2, 1, 0), key=lambda axis: spread[axis])  # In a tie, z.
    return [
        replace(mark, lines=[np.delete(line, flat_axis, 1) for line in mark.lines if len(line) > 1]) for mark in marks
    ]


def _unit(code: int) -> Unit:
    per_metre = units.METER_FACTOR[code] if 0 <= code < len(units.METER_FACTOR) else None
    millimetres = 1000 / per_metre if per_metre else MORE_UNITS.get(code)
    return Unit(millimetres, "" if millimetres else "the file states no unit")


def _too_many_entities() -> TeeterError:
    limits = f"over {MOST_ENTITIES:,} entities, or blocks over {DEEPEST} deep"
    return TeeterError(f"the drawing has {limits}. Save a copy with only the animal.")


def _count_within_limits(entities: Iterable[Any], block_sizes: dict[str, int], depth: int = 0) -> int:
    """How many there would be with every block unpacked. `block_sizes` remembers that of each block."""
    total = 0
    for entity in entities:
        if depth == DEEPEST:
            raise _too_many_entities()
        total += 1
        if entity.dxftype() == "INSERT":
            name = entity.dxf.name
            if name not in block_sizes:
                block_sizes[name] = _count_within_limits(entity.block() or (), block_sizes, depth + 1)
            total += block_sizes[name] * entity.mcount
        if total > MOST_ENTITIES:
            raise _too_many_entities()
    return total


def _shown(entities: Iterable[Any], hidden_layers: set[str], outer_layer: str = "0") -> Iterator[Any]:
    """The visible ones, with every block unpacked. In a block, layer 0 stands for that of the insert."""
    for entity in entities:
        if outer_layer != "0" and entity.dxf.get("layer", "0") == "0":
            entity.dxf.layer = outer_layer
        if _layer(entity) in hidden_layers or entity.dxf.get("invisible", 0):
            continue
        if entity.dxftype() != "INSERT":
            yield entity
        elif entity.block() is not None:
            copies = entity.multi_insert() if entity.mcount > 1 else [entity]
            for copy in copies:
                yield from _shown(copy.virtual_entities(), hidden_layers, entity.dxf.layer)


def _points(path: Any) -> Floats:
    if len(path) > MOST_POINTS:
        raise too_many_points()
    samples = samples_per_curve(len(path), most=SAMPLES)
    return np.array(list(path.approximate(samples))).reshape(-1, 3)


# The sketch

ENGRAVED = "#5a3d22"
"""The colour of hatches, and of lines that cut nothing off."""


def from_dxf(path: Path, data: bytes, options: ImportOptions) -> Sketch:
    marks, blank = read_dxf(path, data)
    if options.keep_background is False:
        marks = without_backgrounds(marks, None, blank.unit, blank.notes, every=True)
    lines = [mark for mark in marks if not mark.fill]
    hatches = [mark.area for mark in marks if mark.fill]
    cuts = chosen(lines, options.cut) if options.cut else lines
    cut = cut_along(cuts, blank, options)
    hatched = welded(shapely.union_all(hatches))
    enclosed = without_holes(cut.wood)
    if (enclosed.area < hatched.area / 2 and without_holes(hatched).covers(enclosed)) or not enclosed.area:
        return replace(cut, wood=hatched - enclosed, paint=[])  # The hatch is the animal, and any lines are holes.
    # A hatch over most of the wood only shows that it is solid.
    shapes = [hatch for hatch in hatches if hatch.area < cut.wood.area / 2]
    width = LINE_WIDTH * size(cut.wood)
    scored = [layer for mark in lines if options.cut and mark not in cuts for layer in engraving(mark, width)]
    shapes += [layer.shape for layer in (*cut.paint, *scored)]
    return replace(cut, paint=[Layer(ENGRAVED, shape) for shape in shapes])
