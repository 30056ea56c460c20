"""The page of an SVG drawing: where it lies, and what its units measure."""

import re
from dataclasses import dataclass
from typing import NamedTuple
from xml.etree.ElementTree import Element

import shapely
import svgelements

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
