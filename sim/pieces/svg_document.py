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

MOST_ELEMENTS = 10_000
"""With every `use` counted as a copy. An animal has some 50."""

DEEPEST = 100
"""An animal's elements nest some 3 deep."""

SHAPES = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}
GROUPS = {"svg", "g", "a", "switch", "use"}

VIEWPORT = ["width", "height", "viewBox"]
"""The attributes that size a nested drawing."""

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
        self._styles = [_plain_css(element.text or "") for element in root.iter() if tag_of(element) == "style"]
        self._elements = 0
        self._points = 0

    def unread(self) -> list[str]:
        """The kinds of thing in it that are left out."""
        tags = {tag_of(element) for element in self._root.iter()}
        return sorted({UNREAD[tag] for tag in tags if tag in UNREAD})

    def target(self, link: str) -> Element | None:
        """The element that "#name" or "url(#name)" means."""
        is_local = re.match(r"\s*(#|url\(\s*['\"]?#)", link)
        match = re.search(r"#(?P<id>[^\s'\")]+)", link)
        return self._by_id.get(match["id"]) if is_local and match else None

    def parse_all(self) -> Any:
        """The whole drawing as a tree of svgelements, in its own units."""
        attributes = {key: value for key, value in self._root.attrib.items() if key not in ATTRIBUTES}
        group = Element("g", attributes)
        group.extend(self._root)
        return self.parse(group, f"scale({self.page.stretch} 1)")

    def parse(self, element: Element, transform: str) -> Any:
        """One element as a tree of svgelements, with the file's style sheets applied."""
        root = Element("svg")
        if self.page.extent:
            width, height = self.page.extent
            root.set("width", str(width))
            root.set("height", str(height))
        for text in self._styles:
            ElementTree.SubElement(root, "style").text = text
        group = ElementTree.SubElement(root, "g", transform=transform)
        group.append(self._expanded(element, depth=0))
        return svgelements.SVG.parse(io.BytesIO(ElementTree.tostring(root)), reify=False, on_error="raise")

    def _expanded(self, element: Element, depth: int) -> Element:
        """A copy with only what draws, and every `use` written out. So the limits hold before the slow work begins."""
        self._count(element, depth)
        tag = tag_of(element)
        attributes = dict(element.attrib)
        children = list(element)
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

        copy = Element(tag if tag in SHAPES else "g", _plain_attributes(attributes))
        if tag == "path":
            copy.attrib.setdefault("d", "")
        for child in children:
            if tag_of(child) in SHAPES or tag_of(child) in GROUPS:
                copy.append(self._expanded(child, depth + 1))
        return copy

    def _count(self, element: Element, depth: int) -> None:
        self._elements += 1
        self._points += _count_points(element)
        mend = "Save a copy with only the animal, ungrouped."
        if depth > DEEPEST:
            raise TeeterError(f"the drawing nests over {DEEPEST} deep, or uses itself. {mend}")
        if self._elements > MOST_ELEMENTS:
            raise TeeterError(f"the drawing has over {MOST_ELEMENTS:,} shapes. {mend}")
        if self._points > MOST_POINTS:
            raise too_many_points()

    def _used(self, use: Element, viewport: dict[str, str]) -> list[Element]:
        """What a `use` stands for, if anything."""
        target = self.target(link_of(use))
        if target is None:
            return []
        if tag_of(target) not in ("symbol", "svg"):
            return [target]
        instance = Element("svg", target.attrib | viewport)
        instance.extend(target)
        return [instance]

    def _viewport_transform(self, viewport: dict[str, str]) -> str:
        page_width, page_height = self.page.extent or (FALLBACK_EXTENT, FALLBACK_EXTENT)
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


def _plain_attributes(attributes: dict[str, str]) -> dict[str, str]:
    """Without those of other namespaces, and those that only ask to inherit."""
    plain = {}
    for key, value in attributes.items():
        if "{" in key or value == "inherit":
            continue
        plain[key] = _plain_css(value) if key in ("style", "fill", "stroke") else value
    return plain


def _plain_css(style: str) -> str:
    """Without the CSS that svgelements would take for black. A variable counts as its fallback."""
    style = re.sub(r"\s*!important|[\w-]{1,30}: ?inherit\b", "", style)
    return re.sub(r"var\([\w-]+,\s*([^()]+)\)", r"\1", style)
