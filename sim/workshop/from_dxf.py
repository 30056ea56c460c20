"""The outline in a DXF file."""

import io
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from ezdxf import filemanagement, recover, units
from ezdxf.enums import InsertUnits
from ezdxf.path import from_hatch, make_path

from sim.errors import TeeterError
from sim.pieces.areas import MOST_POINTS, filled, size, too_many_points
from sim.pieces.piece import Floats
from sim.workshop.sketch import Sketch, enclosed, require_closed

LINES = {"LINE", "ARC", "CIRCLE", "ELLIPSE", "SPLINE", "LWPOLYLINE", "POLYLINE"}

GUIDES = ("CENTER", "DASH", "HIDDEN", "PHANTOM")
"""Kinds of line that help to draw, and are not cut."""

MOST_ENTITIES, DEEPEST = 50_000, 50
"""With every block counted as often as it is inserted."""

SAMPLES = 16
"""Points along each curve, which spans at most a quarter of a circle: within 0.03 mm on a toy."""

ENGRAVED, LINE_WIDTH = "#5a3d22", 0.008
"""The look of lines that cut nothing off, and their width as a share of the size."""


def from_dxf(path: Path, data: bytes) -> Sketch:
    if b"SECTION" not in data[:100_000] or b"EOF" not in data[-1000:]:
        raise TeeterError("this is not a whole DXF file. Save it again as DXF; DWG cannot be read.")
    # Reading takes a second for every 10,000 entities, so the plain ones are counted first.
    if sum(data.count(f"\n{kind}".encode()) for kind in LINES) > MOST_ENTITIES:
        raise _too_much()
    if data.count(b"\nVERTEX") > MOST_POINTS:
        raise too_many_points()
    logging.getLogger("ezdxf").addHandler(logging.NullHandler())  # It tells of every oddity that it mends.
    lines, hatches, unread = [], [], Counter[str]()
    try:
        binary = data.startswith(b"AutoCAD Binary")
        document: Any = filemanagement.readfile(path) if binary else recover.read(io.BytesIO(_trimmed(data)))[0]
        hidden = {layer.dxf.name.casefold() for layer in document.layers if layer.is_off() or layer.is_frozen()}
        styles = {layer.dxf.name: layer.dxf.linetype.upper() for layer in document.layers}
        _count(space := document.modelspace() or document.active_layout(), {})
        for entity in _shown(space, hidden | {"defpoints"}):
            kind, style = entity.dxftype(), entity.dxf.get("linetype", "BYLAYER").upper()
            if kind in LINES and (styles.get(entity.dxf.layer, "") if style == "BYLAYER" else style).startswith(GUIDES):
                unread[f"dashed {kind}"] += 1
            elif kind in LINES and not getattr(entity, "is_poly_face_mesh", False):
                lines.append(_points(make_path(entity)))
            elif kind == "HATCH":
                hatches.append([_points(boundary)[:, :2] for boundary in from_hatch(entity)])
            else:
                unread[kind] += 1
        unit = 1000 * units.conversion_factor(document.units, InsertUnits.Meters) if document.units else None
    except TeeterError:
        raise
    except Exception as error:  # A damaged file can fail anywhere in the library.
        raise TeeterError(f"this DXF file is damaged ({error!s:.100}). Save it again.") from None
    points = np.vstack([np.empty((0, 3)), *lines])
    if len(points) > SAMPLES * MOST_POINTS or not (abs(points) < 1e12).all():
        raise too_many_points()
    # It may have been drawn standing up.
    flat = 2 - int(np.ptp(points, axis=0)[::-1].argmin()) if len(points) else 2
    wood, loose, notes = enclosed([np.delete(line, flat, axis=1) for line in lines])
    require_closed(wood, loose)
    areas = [filled(rings, "evenodd") for rings in hatches]
    if wood.is_empty:
        wood, areas = shapely.union_all(areas), []
    width = LINE_WIDTH * size(wood)
    paint = [area for area in areas if area.area < wood.area / 2]
    paint += [line.buffer(width / 2) for line in loose if line.length > 4 * width]
    if unread:
        notes.append(f"Left out {', '.join(f'{count} {kind}' for kind, count in unread.items())}.")
    doubt = "" if unit else "the file states no unit"
    return Sketch(wood, [(ENGRAVED, shape) for shape in paint], unit, doubt, notes=notes)


def _trimmed(data: bytes) -> bytes:
    """Some programs pad their lines, which hides the names of sections from ezdxf."""
    return b"\n".join(map(bytes.rstrip, data.splitlines()))


def _too_much() -> TeeterError:
    limits = f"over {MOST_ENTITIES:,} entities, or blocks over {DEEPEST} deep"
    return TeeterError(f"the drawing has {limits}. Save a copy with only the animal.")


def _count(entities: Iterable[Any], blocks: dict[str, int], depth: int = 0) -> int:
    """Before any block is unpacked."""
    total = 0
    for entity in entities:
        if entity.dxftype() == "INSERT" and depth < DEEPEST:
            if entity.dxf.name not in blocks:
                blocks[entity.dxf.name] = _count(entity.block() or (), blocks, depth + 1)
            total += blocks[entity.dxf.name] * entity.mcount
        total += 1
        if total > MOST_ENTITIES or depth == DEEPEST:
            raise _too_much()
    return total


def _shown(entities: Iterable[Any], hidden: set[str]) -> Iterator[Any]:
    for entity in entities:
        if entity.dxf.get("layer", "0").casefold() in hidden or entity.dxf.get("invisible", 0):
            continue
        if entity.dxftype() != "INSERT":
            yield entity
        elif entity.block() is not None:
            for copy in entity.multi_insert() if entity.mcount > 1 else [entity]:
                yield from _shown(copy.virtual_entities(), hidden)


def _points(path: Any) -> Floats:
    if len(path) > MOST_POINTS:
        raise too_many_points()
    return np.array(list(path.approximate(max(2, min(SAMPLES, 20_000 // max(1, len(path))))))).reshape(-1, 3)
