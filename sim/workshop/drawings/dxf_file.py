"""Reading a DXF file into the lines and hatches that it shows, or saying why not."""

import io
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from ezdxf import filemanagement, recover, units
from ezdxf.enums import InsertUnits
from ezdxf.path import from_hatch, make_path

from sim.errors import TeeterError
from sim.pieces.areas import MOST_POINTS, in_range, samples_per_curve, too_many_points
from sim.pieces.piece import Floats
from sim.pieces.units import Unit

LINES = {"LINE", "ARC", "CIRCLE", "ELLIPSE", "SPLINE", "LWPOLYLINE", "POLYLINE"}

GUIDES = ("CENTER", "DASH", "HIDDEN", "PHANTOM")
"""Kinds of line that help to draw, and are not cut."""

MOST_ENTITIES = 50_000
"""With every block counted as often as it is inserted."""

DEEPEST = 50
"""Of blocks within blocks."""

SAMPLES = 16
"""Points along each curve, which spans at most a quarter of a circle: within 0.03 mm on a toy."""


@dataclass(frozen=True)
class DxfDrawing:
    lines: list[Floats]
    """Each is [point, (x, y, z)]."""
    hatches: list[list[Floats]]
    """The boundaries of each, as [point, (x, y)]."""
    unread: Counter[str]
    """How many entities of each kind were left out."""
    unit: Unit


def read_dxf(path: Path, data: bytes) -> DxfDrawing:
    _check_bytes(data)
    logging.getLogger("ezdxf").addHandler(logging.NullHandler())  # It tells of every oddity that it mends.
    try:
        drawing = _drawing(_parse(path, data))
    except TeeterError:
        raise
    except Exception as error:  # A damaged file can fail anywhere in the library.
        raise TeeterError(f"this DXF file is damaged ({error!s:.100}). Save it again.") from None
    points = np.vstack([np.empty((0, 3)), *drawing.lines])
    if len(points) > SAMPLES * MOST_POINTS or not in_range(points):
        raise too_many_points()
    return drawing


def _check_bytes(data: bytes) -> None:
    if b"SECTION" not in data[:100_000] or b"EOF" not in data[-1000:]:
        raise TeeterError("this is not a whole DXF file. Save it again as DXF; DWG cannot be read.")
    # Reading takes a second for every 10,000 entities, so the plain ones are counted first.
    if sum(data.count(f"\n{kind}".encode()) for kind in LINES) > MOST_ENTITIES:
        raise _too_many_entities()
    if data.count(b"\nVERTEX") > MOST_POINTS:
        raise too_many_points()


def _parse(path: Path, data: bytes) -> Any:
    if data.startswith(b"AutoCAD Binary"):
        return filemanagement.readfile(path)
    # Some programs pad their lines, which hides the names of sections from ezdxf.
    trimmed = b"\n".join(line.rstrip() for line in data.splitlines())
    document, _ = recover.read(io.BytesIO(trimmed))
    return document


def _drawing(document: Any) -> DxfDrawing:
    hidden_layers = {layer.dxf.name.casefold() for layer in document.layers if layer.is_off() or layer.is_frozen()}
    hidden_layers.add("defpoints")  # It holds the anchors of dimensions, and is never plotted.
    layer_styles = {layer.dxf.name: layer.dxf.linetype.upper() for layer in document.layers}
    space = document.modelspace() or document.active_layout()
    _count_within_limits(space, block_sizes={})

    lines = []
    hatches = []
    unread = Counter[str]()
    for entity in _shown(space, hidden_layers):
        kind = entity.dxftype()
        style = _line_style(entity, layer_styles)
        if kind in LINES and style.startswith(GUIDES):
            unread[f"dashed {kind}"] += 1
        elif kind in LINES and not getattr(entity, "is_poly_face_mesh", False):
            lines.append(_points(make_path(entity)))
        elif kind == "HATCH":
            hatches.append([_points(boundary)[:, :2] for boundary in from_hatch(entity)])
        else:
            unread[kind] += 1
    return DxfDrawing(lines, hatches, unread, _unit(document))


def _line_style(entity: Any, layer_styles: dict[str, str]) -> str:
    style: str = entity.dxf.get("linetype", "BYLAYER").upper()
    return layer_styles.get(entity.dxf.layer, "") if style == "BYLAYER" else style


def _unit(document: Any) -> Unit:
    if not document.units:
        return Unit(None, "the file states no unit")
    return Unit(1000 * units.conversion_factor(document.units, InsertUnits.Meters))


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


def _shown(entities: Iterable[Any], hidden_layers: set[str]) -> Iterator[Any]:
    """The visible ones, with every block unpacked."""
    for entity in entities:
        if entity.dxf.get("layer", "0").casefold() in hidden_layers or entity.dxf.get("invisible", 0):
            continue
        if entity.dxftype() != "INSERT":
            yield entity
        elif entity.block() is not None:
            copies = entity.multi_insert() if entity.mcount > 1 else [entity]
            for copy in copies:
                yield from _shown(copy.virtual_entities(), hidden_layers)


def _points(path: Any) -> Floats:
    if len(path) > MOST_POINTS:
        raise too_many_points()
    samples = samples_per_curve(len(path), most=SAMPLES)
    return np.array(list(path.approximate(samples))).reshape(-1, 3)
