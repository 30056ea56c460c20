"""Reading an animal's source drawing: an SVG whose first shape is the outline, and the rest paint."""

from pathlib import Path

import numpy as np
import shapely
import svgelements
from shapely import LineString, Polygon

from sim.pieces.piece import Paint, polygons

SAW_TOLERANCE = 0.1
"""An outline strays this far from its drawing at most (mm): finer than a saw. Less means more convex parts."""

BRUSH_TOLERANCE = 0.02
"""The same for paint (mm), which costs no physics."""

SAMPLES = 32
"""Points along each curve before it is simplified: within 0.01 mm on a toy's curves."""


def read_drawing(path: Path) -> tuple[Paint, list[Paint]]:
    """The outline in its base coat, and the paint in painting order, in mm with z up."""
    svg = svgelements.SVG.parse(str(path), ppi=25.4)
    coat, *details = (shape for shape in svg.elements() if isinstance(shape, svgelements.Shape))
    outline = Polygon(_strokes(coat)[0]).simplify(SAW_TOLERANCE)
    paint = [
        Paint(colour, patch)
        for detail in details
        for colour, shape in _painted(detail)
        for patch in polygons(shape.simplify(BRUSH_TOLERANCE) & outline)
    ]
    return Paint(coat.fill.hexrgb, outline), paint


def _painted(shape: svgelements.Shape) -> list[tuple[str, shapely.Geometry]]:
    strokes, painted = _strokes(shape), []
    if shape.fill.value is not None:
        areas = [shapely.make_valid(Polygon(stroke)) for stroke in strokes if len(stroke) > 2]
        painted.append((shape.fill.hexrgb, shapely.union_all(areas)))
    if shape.stroke.value is not None:
        lines = shapely.union_all([LineString(stroke) for stroke in strokes])
        painted.append((shape.stroke.hexrgb, lines.buffer(shape.implicit_stroke_width / 2)))
    return painted


def _strokes(shape: svgelements.Shape) -> list[np.ndarray]:
    """The points along each pen stroke of a shape."""
    strokes: list[list[np.ndarray]] = []
    for segment in abs(svgelements.Path(shape)):
        if isinstance(segment, svgelements.Move):
            strokes.append([np.array([tuple(segment.end)])])
        else:
            count = 1 if isinstance(segment, svgelements.Linear) else SAMPLES
            strokes[-1].append(np.asarray(segment.npoint(np.linspace(0, 1, count + 1)[1:])))
    return [np.vstack(stroke) * (1, -1) for stroke in strokes if len(stroke) > 1]
