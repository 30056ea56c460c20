"""The CSS of an SVG file. svgelements knows only its simplest selectors, and not its newer colours."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2
from tinycss2.color4 import parse_color

from sim.numbers import clamp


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
