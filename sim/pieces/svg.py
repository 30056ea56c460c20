"""Reading an SVG file into the marks that it makes, in painting order. Nothing that it refers to is opened."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import shapely
import svgelements

from sim.errors import TeeterError
from sim.pieces.areas import Layer, filled, in_range, samples_per_curve
from sim.pieces.piece import Floats
from sim.pieces.svg_document import Document, link_of, read_xml, tag_of
from sim.pieces.svg_page import Page

SAMPLES = 32
"""Points along each curve, or quarter of a circle, before it is simplified: within 0.01 mm on a toy's curves."""

OVERSHOOT = 1e-6
"""An arc that is longer than whole quarters of a circle by less than this share of one is so only by rounding."""


class Mark(NamedTuple):
    """One shape, with z up, in the units of the drawing."""

    lines: list[Floats]
    area: shapely.Geometry
    """What its fill covers."""
    fill: str | None
    stroke: str | None
    width: float
    """Of its stroke."""
    clip: shapely.Geometry | None
    opacity: float

    def painted(self) -> Iterator[Layer]:
        if self.fill:
            yield Layer(self.fill, self.area)
        if self.stroke:
            lines = shapely.multilinestrings([shapely.LineString(line) for line in self.lines])
            yield Layer(self.stroke, _clipped(lines.buffer(self.width / 2), self.clip))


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
            marks = list(_MarkReader(document).marks(document.parse_all(), clip=None))
    except (ValueError, TypeError, IndexError, AttributeError, ArithmeticError) as error:
        raise TeeterError(f"a shape, size or transform makes no sense ({error!r:.80}). Save it as plain SVG.") from None
    return Drawing(marks, document.page, document.unread())


class _Ink(NamedTuple):
    """Of a fill or a stroke."""

    colour: str | None
    """None if it does not show."""
    opacity: float


class _MarkReader:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._clip_area = cache(self._read_clip_area)

    def marks(self, node: Any, clip: shapely.Geometry | None) -> Iterator[Mark]:
        """Those of a shape or a group of svgelements, within the clip of the groups round it."""
        if _opacity(node.values.get("opacity")) == 0:
            return
        for key in ("clip-path", "mask"):
            own_clip = self._clip_area(node.values.get(key, ""), node.values.get("transform", ""))
            if own_clip is not None:
                clip = _clipped(own_clip, clip)
        if not isinstance(node, svgelements.Shape):
            for child in node:
                yield from self.marks(child, clip)
        elif mark := self._mark(node, clip):
            yield mark

    def _mark(self, shape: Any, clip: shapely.Geometry | None) -> Mark | None:
        """None if nothing of it shows."""
        if shape.values.get("visibility") in ("hidden", "collapse"):
            return None
        lines = _lines(shape)
        if not lines:
            return None
        fill = self._ink(shape, "fill")
        stroke = self._ink(shape, "stroke")
        area = filled(lines, shape.values.get("fill-rule")) if fill.colour else shapely.Polygon()
        area = _clipped(area, clip)
        if area.is_empty and not stroke.colour:
            return None
        return Mark(
            lines,
            area,
            fill=None if area.is_empty else fill.colour,
            stroke=stroke.colour,
            width=shape.implicit_stroke_width or 0,
            clip=clip,
            opacity=_opacity(shape.values.get("opacity")) * max(fill.opacity, stroke.opacity),
        )

    def _read_clip_area(self, link: str, transform: str) -> shapely.Geometry | None:
        """What a clipping path or a mask lets through. None if there is none that we can read."""
        element = self._document.target(link)
        if element is None or "objectBoundingBox" in (element.get("clipPathUnits"), element.get("maskContentUnits")):
            return None
        is_mask = tag_of(element) == "mask"
        black_hides = is_mask and "alpha" not in str(element.attrib)
        area = shapely.Polygon()
        for shape in self._document.parse(element, transform).select():
            if not isinstance(shape, svgelements.Shape):
                continue
            part = filled(_lines(shape), shape.values.get("fill-rule" if is_mask else "clip-rule"))
            hides = black_hides and self._ink(shape, "fill").colour == "#000000"
            area = area - part if hides else area | part
        return area

    def _ink(self, shape: Any, key: str) -> _Ink:
        """`key` is "fill" or "stroke"."""
        text = shape.values.get(key, "none")
        opacity = _opacity(shape.values.get(f"{key}-opacity"))
        gradient_opacity = 1.0
        if "url(" in text:
            text, gradient_opacity = self._gradient(text)
        if text.casefold() == "currentcolor":
            text = shape.values.get("color", "black")
        colour = svgelements.Color(text)
        if colour.value is None or not colour.alpha or not opacity:
            return _Ink(None, 0)
        return _Ink(str(colour.hexrgb), opacity * gradient_opacity * colour.opacity)

    def _gradient(self, link: str) -> tuple[str, float]:
        """It counts as its middle colour, and as faint as its faintest stop."""
        elements = []
        gradient = self._document.target(link)
        if gradient is not None:
            elements += list(gradient)
            # Inkscape keeps the stops in a second gradient.
            shared = self._document.target(link_of(gradient))
            if shared is not None:
                elements += list(shared)
        # As text, so that one search finds a property both in an attribute and in a style.
        stops = [str(element.attrib) for element in elements]
        colours = re.findall(r"stop-color'?:\s*'?([^;']+)", "".join(stops)) or ["gray"]
        opacities = []
        for stop in stops:
            _, _, rest = stop.partition("stop-opacity")
            opacities.append(_opacity(rest.lstrip("': ")))
        return colours[len(colours) // 2], min(opacities, default=1)


def _clipped(shape: shapely.Geometry, clip: shapely.Geometry | None) -> shapely.Geometry:
    return shape if clip is None else shape & clip


def _opacity(text: str | None) -> float:
    """The number with which the text begins, or else 1."""
    match = re.match(r"\s*(\d*\.?\d+)", text or "")
    return float(match[1]) if match else 1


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
