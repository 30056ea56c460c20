"""Reading an SVG file into the marks that it makes, in painting order. Nothing that it refers to is opened."""

import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
import shapely
import svgelements

from sim.errors import TeeterError
from sim.pieces.areas import MOST_POINTS, filled, too_many_points
from sim.pieces.piece import Floats

SAMPLES = 32
"""Points along each curve, or quarter of a circle, before it is simplified: within 0.01 mm on a toy's curves."""

MOST_ELEMENTS, DEEPEST = 10_000, 100
"""With every `use` counted as a copy. An animal has some 50 elements, 3 deep."""

SHAPES = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}
GROUPS = {"svg", "g", "a", "switch", "use"}
UNREAD = {"text": "text", "flowRoot": "text", "image": "embedded pictures", "pattern": "patterns"}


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

    def painted(self) -> Iterator[tuple[str, shapely.Geometry]]:
        if self.fill:
            yield self.fill, self.area
        if self.stroke:
            line = shapely.multilinestrings(list(map(shapely.LineString, self.lines))).buffer(self.width / 2)
            yield self.stroke, line if self.clip is None else line & self.clip


@dataclass(frozen=True)
class Drawing:
    marks: list[Mark]
    page: shapely.Geometry | None
    size: tuple[float, str] | None
    """What one of its units measures, such as (0.5, "in"), if it says."""
    unread: list[str]


def read_svg(data: bytes) -> Drawing:
    try:
        source = ElementTree.fromstring(data.lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise TeeterError(f"this is not a whole SVG file ({error}). Save it again, as plain SVG.") from None
    if _tag(source) != "svg":
        raise TeeterError(f"this holds <{_tag(source):.30}>, not <svg>. Save the drawing as plain SVG.")
    try:
        with np.errstate(all="ignore"):
            return _Reader(source).drawing()
    except (ValueError, TypeError, IndexError, AttributeError, ArithmeticError) as error:
        raise TeeterError(f"a shape, size or transform makes no sense ({error!r:.80}). Save it as plain SVG.") from None


def _tag(element: Element) -> str:
    return element.tag.removeprefix("{http://www.w3.org/2000/svg}")


def _link(element: Element) -> str | None:
    return element.get("href") or element.get("{http://www.w3.org/1999/xlink}href")


def _length(text: str | None) -> tuple[float, str] | None:
    match = re.fullmatch(r"\s*([\d.eE+-]+?)\s*(mm|cm|in|pt|pc|px|)\s*", text or "")
    return (float(match[1]), match[2] or "px") if match and float(match[1]) > 0 else None


def _plain(style: str) -> str:
    """Without the CSS that svgelements would take for black. A variable counts as its fallback."""
    style = re.sub(r"\s*!important|[\w-]{1,30}: ?inherit\b", "", style)
    return re.sub(r"var\([\w-]+,\s*([^()]+)\)", r"\1", style)


class _Reader:
    def __init__(self, source: Element) -> None:
        self._source, self._elements, self._points = source, 0, 0
        self._named = {element.get("id"): element for element in source.iter()}
        self._styles = [_plain(element.text or "") for element in source.iter() if _tag(element) == "style"]
        self._box = [float(n) for n in re.split(r"[\s,]+", source.get("viewBox", "").strip()) if n]
        self._clip = cache(self._clip_area)

    def drawing(self) -> Drawing:
        width, height = (_length(self._source.get(side)) for side in ("width", "height"))
        size, page, stretch = (1.0, "px") if width or height else None, None, 1.0
        if self._box:
            x, y, across, down = self._box
            sizes = [(side[0] / span, side[1]) for side, span in ((width, across), (height, down)) if side]
            pixels = [svgelements.Length(f"{number:f}{unit}").value(ppi=96) for number, unit in sizes]
            size = sizes[pixels.index(min(pixels))] if sizes else None
            if len(sizes) == 2 and self._source.get("preserveAspectRatio") == "none":
                size, stretch = sizes[1], pixels[0] / pixels[1]
            page = shapely.box(stretch * x, -y - down, stretch * (x + across), -y)
        elif width and height:
            across, down = (svgelements.Length(f"{n:f}{unit}").value(ppi=96) for n, unit in (width, height))
            self._box, page = [0, 0, across, down], shapely.box(0, -down, across, 0)
        frame = ("width", "height", "x", "y", "viewBox", "preserveAspectRatio")
        root = Element("g", {key: value for key, value in self._source.attrib.items() if key not in frame})
        root.extend(self._source)
        marks = list(self._marks(self._parse(root, f"scale({stretch} 1)"), None))
        unread = sorted({UNREAD[tag] for tag in map(_tag, self._source.iter()) if tag in UNREAD})
        return Drawing(marks, page, size, unread)

    def _target(self, link: str | None) -> Element | None:
        match = re.search(r"#([^\s'\")]+)", link or "")
        return self._named.get(match[1]) if match and re.match(r"\s*(#|url\(\s*['\"]?#)", link or "") else None

    def _copy(self, element: Element, depth: int) -> Element:
        """With only what draws, and every `use` written out. So the limits hold before the slow work begins."""
        self._elements += 1
        numbers = re.finditer(r"\d*\.\d+|\d+", element.get("d", "") + element.get("points", ""))
        self._points += sum(1 for _ in islice(numbers, 1, 2 * MOST_POINTS + 2, 2))
        if depth > DEEPEST or self._elements > MOST_ELEMENTS:
            what = (
                f"nests over {DEEPEST} deep, or uses itself"
                if depth > DEEPEST
                else f"has over {MOST_ELEMENTS:,} shapes"
            )
            raise TeeterError(f"the drawing {what}. Save a copy with only the animal, ungrouped.")
        if self._points > MOST_POINTS:
            raise too_many_points()
        tag, attributes, children = _tag(element), dict(element.attrib), list(element)
        if tag in ("use", "svg"):
            x, y = (svgelements.Length(attributes.pop(axis, "0")).value(ppi=96, relative_length=100) for axis in "xy")
            frame = {key: attributes.pop(key) for key in ("width", "height", "viewBox") if key in attributes}
            attributes["transform"] = f"{attributes.get('transform', '')} translate({x} {y})"
            if tag == "use":
                target = self._target(_link(element))
                children = [] if target is None else [target]
                if target is not None and _tag(target) in ("symbol", "svg"):
                    children = [Element("svg", target.attrib | frame)]
                    children[0].extend(target)
            elif "viewBox" in frame:
                whole = self._box[2:] or (100, 100)
                sides = (svgelements.Length(frame.get(side, "100%")) for side in ("width", "height"))
                width, height = (side.value(ppi=96, relative_length=n) for side, n in zip(sides, whole, strict=True))
                port = svgelements.SVG({"width": width, "height": height, "viewBox": frame["viewBox"]})
                attributes["transform"] += f" {port.viewbox_transform}"
        plain = {key: value for key, value in attributes.items() if "{" not in key and value != "inherit"}
        plain |= {key: _plain(plain[key]) for key in ("style", "fill", "stroke") if key in plain}
        copy = Element(tag if tag in SHAPES else "g", {"d": ""} | plain if tag == "path" else plain)
        copy.extend([self._copy(child, depth + 1) for child in children if _tag(child) in SHAPES | GROUPS])
        return copy

    def _parse(self, element: Element, transform: str) -> Any:
        root = Element("svg", dict(zip(("width", "height"), map(str, self._box[2:]), strict=False)))
        for text in self._styles:
            ElementTree.SubElement(root, "style").text = text
        ElementTree.SubElement(root, "g", transform=transform).append(self._copy(element, 0))
        return svgelements.SVG.parse(io.BytesIO(ElementTree.tostring(root)), reify=False, on_error="raise")

    def _clip_area(self, link: str, transform: str) -> shapely.Geometry | None:
        """What a clipping path or a mask lets through."""
        path = self._target(link)
        if path is None or "objectBoundingBox" in (path.get("clipPathUnits"), path.get("maskContentUnits")):
            return None
        area, dark_hides = shapely.Polygon(), _tag(path) == "mask" and "alpha" not in str(path.attrib)
        for shape in self._parse(path, transform).select():
            if isinstance(shape, svgelements.Shape):
                part = filled(_lines(shape), shape.values.get("fill-rule" if _tag(path) == "mask" else "clip-rule"))
                area = area - part if dark_hides and self._colour(shape.values, "fill")[0] == "#000000" else area | part
        return area

    def _marks(self, node: Any, clip: shapely.Geometry | None) -> Iterator[Mark]:
        values = node.values
        if (opacity := _number(values.get("opacity"))) == 0:
            return
        for key in ("clip-path", "mask"):
            if (own := self._clip(values.get(key, ""), values.get("transform", ""))) is not None:
                clip = own if clip is None else own & clip
        if not isinstance(node, svgelements.Shape):
            yield from (mark for child in node for mark in self._marks(child, clip))
        elif values.get("visibility") not in ("hidden", "collapse") and (lines := _lines(node)):
            (fill, filling), (stroke, stroking) = self._colour(values, "fill"), self._colour(values, "stroke")
            area = filled(lines if fill else [], values.get("fill-rule"))
            area = area if clip is None else area & clip
            if (fill := None if area.is_empty else fill) or stroke:
                yield Mark(
                    lines, area, fill, stroke, node.implicit_stroke_width or 0, clip, opacity * max(filling, stroking)
                )

    def _colour(self, values: dict[str, str], key: str) -> tuple[str | None, float]:
        """And its opacity. A gradient counts as its middle colour, and as faint as its faintest stop."""
        text, opacity, fade = values.get(key, "none"), _number(values.get(f"{key}-opacity")), 1.0
        if "url(" in text:
            gradient = self._target(text)
            # Inkscape keeps the stops in a second gradient.
            shared = None if gradient is None else self._target(_link(gradient))
            stops = [str(stop.attrib) for each in (gradient, shared) if each is not None for stop in each]
            colours = re.findall(r"stop-color'?:\s*'?([^;']+)", "".join(stops)) or ["gray"]
            text = colours[len(colours) // 2]
            fade = min((_number(stop.partition("stop-opacity")[2].lstrip("': ")) for stop in stops), default=1)
        colour = svgelements.Color(values.get("color", "black") if text.casefold() == "currentcolor" else text)
        invisible = colour.value is None or not colour.alpha or not opacity
        return (None, 0) if invisible else (str(colour.hexrgb), opacity * fade * colour.opacity)


def _number(text: str | None) -> float:
    match = re.match(r"\s*(\d*\.?\d+)", text or "")
    return float(match[1]) if match else 1


def _lines(shape: Any) -> list[Floats]:
    """The points along each pen stroke. Curves are sampled before they are transformed, so that a skew bends them."""
    strokes: list[list[Floats]] = []
    segments = list(shape.segments(transformed=False))
    # A curve among thousands is short, and needs few points.
    samples = max(2, min(SAMPLES, 20_000 // max(1, len(segments))))
    for segment in segments:
        if isinstance(segment, svgelements.Move):
            strokes.append([np.array([tuple(segment.end)])])
        elif isinstance(segment, svgelements.Linear):
            strokes[-1].append(np.array([tuple(segment.end)]))
        else:
            count = samples * max(1, math.ceil(abs(getattr(segment, "sweep", 0)) / (math.pi / 2) - 1e-6))
            strokes[-1].append(np.asarray(segment.npoint(np.linspace(0, 1, count + 1)[1:])))
        if isinstance(segment, svgelements.Close):
            strokes.append(strokes[-1][-1:])  # The pen may go on from here.
    m = shape.transform
    lines = [
        (np.vstack(stroke) @ [[m.a, m.b], [m.c, m.d]] + (m.e, m.f)) * (1, -1) for stroke in strokes if len(stroke) > 1
    ]
    if not all((abs(line) < 1e12).all() for line in lines):
        raise ValueError("a coordinate is out of all range")
    return lines
