"""The XML of an SVG file, made safe and plain enough for svgelements. Only links within the file are followed."""

import io
import re
from itertools import islice
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import svgelements

from sim.errors import TeeterError
from sim.pieces.areas import MOST_POINTS, too_many_points
from sim.pieces.svg_page import ATTRIBUTES, PIXELS_PER_INCH, read_page
from sim.pieces.svg_style import apply_styles

MOST_ELEMENTS = 10_000
"""With every `use` counted as a copy. An animal has some 50."""

DEEPEST = 100
"""An animal's elements nest some 3 deep."""

SHAPES = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}
GROUPS = {"svg", "g", "a", "switch", "use"}

VIEWPORT = ["width", "height", "viewBox"]
"""The attributes that size a nested drawing."""

LAYER_NAMES = ("{http://www.inkscape.org/namespaces/inkscape}label", "data-name", "id")
"""Where programs keep the name of a group."""

PLACES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}

UNREAD = {"text": "text", "flowRoot": "text", "image": "embedded pictures", "pattern": "patterns"}
"""Elements that draw, but are left out; and what users call them."""

FALLBACK_EXTENT = 100
"""What a percentage refers to when nothing else is known, in the drawing's units."""


def read_xml(data: bytes) -> Element:
    try:
        root = ElementTree.fromstring(data.lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise TeeterError(f"this is not a whole SVG file ({error}). Save it again, as plain SVG.") from None
    if tag_of(root) != "svg":
        raise TeeterError(f"this holds <{tag_of(root):.30}>, not <svg>. Save the drawing as plain SVG.")
    return root


def tag_of(element: Element) -> str:
    return element.tag.removeprefix("{http://www.w3.org/2000/svg}")


def link_of(element: Element) -> str:
    return element.get("href") or element.get("{http://www.w3.org/1999/xlink}href", "")


class Document:
    """It counts all that it parses against the limits."""

    def __init__(self, root: Element) -> None:
        self.page = read_page(root)
        self._root = root
        self._by_id = {element.get("id"): element for element in root.iter()}
        self._extent: tuple[float, float] = self.page.extent or (FALLBACK_EXTENT, FALLBACK_EXTENT)
        self._elements = 0
        self._points = 0
        if next(islice(root.iter(), 10 * MOST_ELEMENTS, None), None) is not None:
            raise _too_many_shapes()
        apply_styles(root)

    def unread(self) -> list[str]:
        """The kinds of thing in it that are left out."""
        tags = {tag_of(element) for element in self._root.iter()}
        return sorted({UNREAD[tag] for tag in tags if tag in UNREAD})

    def target(self, link: str) -> Element | None:
        """The element that "#name" or "url(#name)" means."""
        is_local = re.match(r"\s*(#|url\(\s*['\"]?#)", link)
        match = re.search(r"#(?P<id>[^\s'\")]+)", link)
        return self._by_id.get(match["id"]) if is_local and match else None

    def stops(self, link: str) -> list[Element]:
        """Of a gradient. Inkscape keeps them in a second one."""
        gradient = self.target(link)
        holders = [] if gradient is None else [gradient, self.target(link_of(gradient))]
        return [stop for holder in holders if holder is not None for stop in holder.iterfind("{*}stop")]

    def parse_all(self) -> Any:
        """The whole drawing as a tree of svgelements, in its own units."""
        attributes = {key: value for key, value in self._root.attrib.items() if key not in ATTRIBUTES}
        group = Element("g", attributes)
        group.extend(self._root)
        return self.parse(group, f"scale({self.page.stretch} 1)")

    def parse(self, element: Element, transform: str) -> Any:
        """One element as a tree of svgelements."""
        width, height = self._extent
        root = Element("svg", width=str(width), height=str(height))
        group = ElementTree.SubElement(root, "g", transform=transform)
        group.append(self._expanded(element, depth=0))
        return svgelements.SVG.parse(io.BytesIO(ElementTree.tostring(root)), reify=False, on_error="raise")

    def _expanded(self, element: Element, depth: int) -> Element:
        """A copy with only what draws, and every `use` written out. So the limits hold before the slow work begins."""
        self._count(element, depth)
        tag = tag_of(element)
        attributes = {key: value for key, value in element.attrib.items() if "{" not in key and value != "inherit"}
        attributes["layer"] = next(filter(None, map(element.get, LAYER_NAMES)), "")
        children = [child for child in element if tag_of(child) in SHAPES | GROUPS and _is_understood(child)]
        if tag == "switch":
            children = children[:1]
        if attributes.keys() & {"transform-origin", "transform-box"}:
            x, y = self._origin(element)
            attributes["transform"] = f"translate({x} {y}) {attributes.get('transform', '')} translate({-x} {-y})"
        if tag in ("use", "svg"):
            # These become groups, so a transform has to do what their place and their viewport did.
            x = _pixels(attributes.pop("x", "0"), FALLBACK_EXTENT)
            y = _pixels(attributes.pop("y", "0"), FALLBACK_EXTENT)
            viewport = {key: attributes.pop(key) for key in VIEWPORT if key in attributes}
            attributes["transform"] = f"{attributes.get('transform', '')} translate({x} {y})"
            if tag == "use":
                children = self._used(element, viewport)
            elif "viewBox" in viewport:
                attributes["transform"] += f" {self._viewport_transform(viewport)}"

        copy = Element(tag if tag in SHAPES else "g", attributes)
        if tag == "path":
            copy.attrib.setdefault("d", "")
        copy.extend([self._expanded(child, depth + 1) for child in children])
        return copy

    def _origin(self, element: Element) -> tuple[float, float]:
        """The point about which it is transformed."""
        left = top = 0
        right, bottom = self._extent
        if element.get("transform-box") == "fill-box":
            unturned = Element(element.tag, {key: value for key, value in element.items() if "transform" not in key})
            unturned.extend(element)
            left, top, right, bottom = self.parse(unturned, "").bbox() or (0, 0, 0, 0)
        across, down, *_ = *element.get("transform-origin", "0 0").split(), "center", "center"
        if across in ("top", "bottom") or down in ("left", "right"):
            across, down = down, across
        x = left + _pixels(PLACES.get(across, across), right - left)
        return x, top + _pixels(PLACES.get(down, down), bottom - top)

    def _count(self, element: Element, depth: int) -> None:
        self._elements += 1
        self._points += _count_points(element)
        if depth > DEEPEST:
            raise TeeterError(f"the drawing nests over {DEEPEST} deep, or uses itself. Ungroup it.")
        if self._elements > MOST_ELEMENTS:
            raise _too_many_shapes()
        if self._points > MOST_POINTS:
            raise too_many_points()

    def _used(self, use: Element, viewport: dict[str, str]) -> list[Element]:
        """What a `use` stands for, if anything."""
        target = self.target(link_of(use))
        if target is None:
            return []
        if tag_of(target) not in ("symbol", "svg"):
            return [target] if tag_of(target) in SHAPES | GROUPS else []
        instance = Element("svg", target.attrib | viewport)
        instance.extend(target)
        return [instance]

    def _viewport_transform(self, viewport: dict[str, str]) -> str:
        page_width, page_height = self._extent
        width = _pixels(viewport.get("width", "100%"), page_width)
        height = _pixels(viewport.get("height", "100%"), page_height)
        nested = svgelements.SVG({"width": width, "height": height, "viewBox": viewport["viewBox"]})
        return str(nested.viewbox_transform)


def _pixels(length: str, whole: float) -> Any:
    """A percentage is one of `whole`."""
    return svgelements.Length(length).value(ppi=PIXELS_PER_INCH, relative_length=whole)


def _count_points(element: Element) -> int:
    """Counting stops just past the limit."""
    numbers = re.finditer(r"\d*\.\d+|\d+", element.get("d", "") + element.get("points", ""))
    counted = sum(1 for _ in islice(numbers, 2 * (MOST_POINTS + 1)))
    return counted // 2


def _is_understood(element: Element) -> bool:
    return not element.get("requiredExtensions") and "en" in element.get("systemLanguage", "en")


def _too_many_shapes() -> TeeterError:
    return TeeterError(f"the drawing has over {MOST_ELEMENTS:,} shapes. Save a copy with only the animal.")
