"""The XML of an SVG file, made safe and plain enough for svgelements. Only links within the file are followed."""

import io
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import cssselect2
import shapely
import svgelements
import tinycss2
from tinycss2.color4 import parse_color

from sim.errors import TeeterError
from sim.numbers import clamp
from sim.pieces.areas import MOST_POINTS, too_many_points

# Its CSS. svgelements knows only the simplest selectors, and not the newer colours.


def apply_styles(root: Element) -> None:
    """Give each element, as plain attributes, what the style sheets and its own style say."""
    matcher = cssselect2.Matcher()
    for sheet in root.iterfind(".//{*}style"):
        for rule in tinycss2.parse_stylesheet(sheet.text or ""):
            if rule.type == "qualified-rule":
                with suppress(cssselect2.SelectorError):  # As a browser does.
                    for selector in cssselect2.compile_selector_list(rule.prelude):
                        matcher.add_selector(selector, _declarations(rule.content))
    for node in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
        attributes = node.etree_element.attrib
        declarations = [each for *_, pseudo, matched in matcher.match(node) if not pseudo for each in matched]
        declarations += _declarations(attributes.pop("style", ""))
        for each in sorted(declarations, key=lambda each: each.important):
            attributes[each.lower_name.lstrip("-")] = tinycss2.serialize(each.value).strip()


@lru_cache(maxsize=256)
def read_colour(text: str) -> tuple[str, float] | None:
    """As "#rrggbb", and its opacity. A variable counts as its fallback, and a wider gamut as the usual one."""
    first_word = re.sub(r"var\([\w-]+,\s*(.+)\)", r"\1", text).partition(" icc-color")[0]
    colour: Any = parse_color(first_word)
    if colour in (None, "currentcolor"):
        return None
    parts = (0.5, 0.5, 0.5) if colour.space.endswith(("lab", "lch")) else colour.coordinates
    if colour.space in ("hsl", "hwb"):
        parts = colour.to("srgb").coordinates
    return "#" + bytes(round(255 * clamp(part or 0, 0, 1)) for part in parts).hex(), colour.alpha


def _declarations(content: Any) -> list[Any]:
    found = tinycss2.parse_blocks_contents(content)
    return [each for each in found if each.type == "declaration" and re.fullmatch(r"-?[a-z][a-z-]+", each.lower_name)]


# Its page: where that lies, and what its units measure

PIXELS_PER_INCH = 96

ATTRIBUTES = ("width", "height", "x", "y", "viewBox", "preserveAspectRatio")
"""Those of the outermost element that describe the page."""


class Length(NamedTuple):
    number: float
    unit: str

    @property
    def pixels(self) -> float:
        return float(svgelements.Length(f"{self.number:f}{self.unit}").value(ppi=PIXELS_PER_INCH))


@dataclass(frozen=True)
class Page:
    unit: Length | None = None
    """What one of the drawing's units measures, such as 0.5 in, if it says."""
    area: shapely.Geometry | None = None
    """With z up, as marks are."""
    extent: tuple[float, float] | None = None
    """Its width and height in the drawing's units, to which percentages refer."""
    stretch: float = 1.0
    """The drawing is shown this many times as wide as its numbers say."""


def read_page(root: Element) -> Page:
    view_box = [float(word) for word in re.split(r"[\s,]+", root.get("viewBox", "").strip()) if word]
    width = _length(root.get("width", ""))
    height = _length(root.get("height", ""))
    if view_box:
        return _fitted(view_box, width, height, may_stretch=root.get("preserveAspectRatio") == "none")
    pixel = Length(1.0, "px")
    if width and height:
        return Page(pixel, shapely.box(0, -height.pixels, width.pixels, 0), (width.pixels, height.pixels))
    return Page(pixel if width or height else None)


def _fitted(view_box: list[float], width: Length | None, height: Length | None, *, may_stretch: bool) -> Page:
    """The view box is shown as large as fits within the width and the height."""
    left, top, across, down = view_box
    unit_across = Length(width.number / across, width.unit) if width else None
    unit_down = Length(height.number / down, height.unit) if height else None
    unit = unit_across or unit_down
    stretch = 1.0
    if unit_across and unit_down:
        if may_stretch:
            unit = unit_down
            stretch = unit_across.pixels / unit_down.pixels
        elif unit_down.pixels < unit_across.pixels:
            unit = unit_down
    area = shapely.box(stretch * left, -top - down, stretch * (left + across), -top)
    return Page(unit, area, (across, down), stretch)


def _length(text: str) -> Length | None:
    """None for a percentage, and for whatever else gives no size."""
    match = re.fullmatch(r"\s*(?P<number>[\d.eE+-]+?)\s*(?P<unit>mm|cm|in|pt|pc|px|)\s*", text)
    if not match:
        return None
    number = float(match["number"])
    return Length(number, match["unit"] or "px") if number > 0 else None


# The document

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
        raise TeeterError(f"this is not a valid SVG file ({error}). Save it again, as plain SVG.") from None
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
