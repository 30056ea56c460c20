"""Reading an SVG file into the marks that it makes, in painting order. Nothing that it refers to is opened."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import shapely
import svgelements

from sim.errors import TeeterError
from sim.pieces.areas import Mark, clipped, filled, in_range, samples_per_curve
from sim.pieces.piece import Floats
from sim.pieces.svg_document import Document, Page, read_colour, read_xml, tag_of

SAMPLES = 32
"""Points along each curve, or quarter of a circle, before it is simplified: within 0.01 mm on a toy's curves."""

OVERSHOOT = 1e-6
"""An arc that is longer than whole quarters of a circle by less than this share of one is so only by rounding."""

FAINTEST = 0.01
"""The opacity of a gradient that fades to nothing."""


@dataclass(frozen=True)
class Drawing:
    marks: list[Mark]
    page: Page
    unread: list[str]
    """The kinds of thing that were left out, such as "text"."""


def read_svg(data: bytes) -> Drawing:
    root = read_xml(data)
    try:
        with np.errstate(all="ignore"):
            document = Document(root)
            marks = list(_MarkReader(document).marks(document.parse_all(), clip=None, layers=()))
    except (ValueError, TypeError, IndexError, AttributeError, ArithmeticError, RecursionError) as error:
        raise TeeterError(f"a shape, size or transform makes no sense ({error!r:.80}). Save it as plain SVG.") from None
    return Drawing(marks, document.page, document.unread())


class _MarkReader:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._clip_area = cache(self._read_clip_area)

    def marks(self, node: Any, clip: shapely.Geometry | None, layers: tuple[str, ...]) -> Iterator[Mark]:
        """Those of a shape or a group of svgelements, within the clip and the layers round it."""
        own = node.values.get("attributes", {})
        if _opacity(own, "opacity") == 0:
            return
        for key in ("clip-path", "mask"):
            own_clip = self._clip_area(own.get(key, ""), node.values.get("transform", ""))
            if own_clip is not None:
                clip = clipped(own_clip, clip)
        if not isinstance(node, svgelements.Shape):
            inner_layers = (*layers, own["layer"]) if own.get("layer") else layers
            for child in node:
                yield from self.marks(child, clip, inner_layers)
        elif node.values.get("visibility") not in ("hidden", "collapse"):
            mark = self._mark(node, clip, layers)
            if mark.lines and (mark.fill or mark.stroke):
                yield mark

    def _mark(self, shape: Any, clip: shapely.Geometry | None, layers: tuple[str, ...]) -> Mark:
        lines = _lines(shape)
        fill, fill_opacity = self._ink(shape, "fill")
        stroke, stroke_opacity = self._ink(shape, "stroke")
        area = clipped(filled(lines, shape.values.get("fill-rule")), clip) if fill else shapely.Polygon()
        return Mark(
            lines,
            stroke,
            self._width(shape),
            None if area.is_empty else fill,
            area,
            clip,
            opacity=_opacity(shape.values, "opacity") * max(fill_opacity, stroke_opacity),
            layers=layers,
            is_dashed=any(digit in shape.values.get("stroke-dasharray", "") for digit in "123456789"),
            thickness=float(shape.values.get("data-thickness", 0)),
        )

    def _width(self, shape: Any) -> float:
        if shape.values.get("inkscape-stroke") == "hairline":
            return 0
        width: float = shape.implicit_stroke_width or 0
        unit = self._document.page.unit
        is_in_pixels = shape.values.get("vector-effect") == "non-scaling-stroke"
        return width / unit.pixels if is_in_pixels and unit else width

    def _read_clip_area(self, link: str, transform: str) -> shapely.Geometry | None:
        """What a clipping path or a mask lets through. None if there is none that we can read."""
        element = self._document.target(link)
        if element is None or "objectBoundingBox" in (element.get("clipPathUnits"), element.get("maskContentUnits")):
            return None
        is_mask = tag_of(element) == "mask"
        black_hides = is_mask and element.get("mask-type") != "alpha"
        area = shapely.Polygon()
        for shape in self._document.parse(element, transform).select():
            if not isinstance(shape, svgelements.Shape):
                continue
            part = filled(_lines(shape), shape.values.get("fill-rule" if is_mask else "clip-rule"))
            hides = black_hides and self._ink(shape, "fill")[0] == "#000000"
            area = area - part if hides else area | part
        return area

    def _ink(self, shape: Any, key: str) -> tuple[str | None, float]:
        """The colour of the "fill" or the "stroke", unless it does not show; and its opacity."""
        text = shape.values.get(key, "none")
        opacity = _opacity(shape.values, f"{key}-opacity")
        if "url(" in text:
            # A gradient counts as its middle colour, and as faint as its faintest stop.
            stops = [stop.attrib for stop in self._document.stops(text)] or [{}]
            text = stops[len(stops) // 2].get("stop-color", "gray")
            opacity *= min(_opacity(stop, "stop-opacity") for stop in stops) or FAINTEST
        if text.casefold() == "currentcolor":
            text = shape.values.get("color", "black")
        colour, alpha = read_colour(text) or ("#000000", text.casefold() != "none")
        return (colour, opacity * alpha) if opacity and alpha else (None, 0)


def _opacity(values: Any, key: str) -> float:
    return float(svgelements.Length(values.get(key, 1)).value(relative_length=1))


def _lines(shape: Any) -> list[Floats]:
    """The points along each pen stroke. Curves are sampled before they are transformed, so that a skew bends them."""
    matrix = shape.transform
    linear = [[matrix.a, matrix.b], [matrix.c, matrix.d]]
    lines = []
    for points in _subpaths(list(shape.segments(transformed=False))):
        transformed = points @ linear + (matrix.e, matrix.f)
        if not in_range(transformed):
            raise ValueError("a coordinate is out of all range")
        lines.append(transformed * (1, -1))  # SVG has y down.
    return lines


def _subpaths(segments: list[Any]) -> list[Floats]:
    """The points, as [point, (x, y)], of each run of segments that the pen draws without being lifted."""
    samples = samples_per_curve(len(segments), most=SAMPLES)
    runs: list[list[Floats]] = []
    for segment in segments:
        if isinstance(segment, svgelements.Move):
            runs.append([])
        run = runs[-1]
        run.append(_points_along(segment, samples))
        if isinstance(segment, svgelements.Close):
            runs.append([run[-1]])  # The pen may go on from here.
    return [np.vstack(run) for run in runs if len(run) > 1]


def _points_along(segment: Any, samples: int) -> Floats:
    """Without its start, which is the end of the one before."""
    if isinstance(segment, (svgelements.Move, svgelements.Linear)):
        return np.array([tuple(segment.end)])
    quarters = abs(getattr(segment, "sweep", 0)) / (math.pi / 2)
    count = samples * max(1, math.ceil(quarters - OVERSHOOT))
    return np.asarray(segment.npoint(np.linspace(0, 1, count + 1)[1:]))
