"""A layout as a model for MuJoCo, in metres and kilograms."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations, product
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from PIL import ImageColor

from sim.files.writing import well_formed
from sim.pieces.piece import Piece
from sim.pieces.solid import Box, Cylinder, Sphere
from sim.stack.layout import TABLE, TABLE_DEPTH, TABLE_WIDTH, Layout, Placed
from sim.stack.material import GRAVITY, Material
from sim.stack.pose import Quaternion, quaternion_of

MM = 0.001
GRAM = 0.001

TIMESTEP = 0.001
SOLVER = {"timestep": str(TIMESTEP), "cone": "elliptic", "impratio": "100"}
CONTACT = {"solref": f"{2 * TIMESTEP} 1", "solimp": "0.99 0.999 0.0001"}
"""With MuJoCo's own settings, pieces of a few grams sink and creep. These are as stiff as the time step allows."""

TABLE_COLOUR = "#c99560"


def model(name: str, layout: Layout, material: Material) -> bytes:
    root = Element("mujoco", model=name)
    option = SubElement(root, "option", SOLVER, gravity=_numbers(0, 0, -GRAVITY * MM))
    SubElement(option, "flag", multiccd="enable")  # Or two faces would touch at one point.
    defaults = SubElement(root, "default")
    SubElement(defaults, "geom", CONTACT, friction=_numbers(material.friction))
    SubElement(defaults, "pair", CONTACT)
    assets = SubElement(root, "asset")
    world = SubElement(root, "worldbody")
    SubElement(world, "light", directional="true", dir="0.42 0.55 -0.72")
    size = _numbers(TABLE_WIDTH / 2 * MM, TABLE_DEPTH / 2 * MM, 0.1)
    SubElement(world, "geom", name=TABLE, type="plane", size=size, rgba=_rgba(TABLE_COLOUR))

    shapes: dict[Piece, list[dict[str, str]]] = {}
    geoms = {}
    for placed in layout:
        if placed.piece not in shapes:
            shapes[placed.piece] = list(_shapes(placed.piece, assets))
        geoms[placed.id] = _add_body(world, placed, shapes[placed.piece], material)
    contact = SubElement(root, "contact")
    for first, second, friction in _unlike_neighbours(layout, material):
        for one, other in product(geoms.get(first, [TABLE]), geoms[second]):
            SubElement(contact, "pair", geom1=one, geom2=other, friction=_numbers(friction, friction))
    indent(root)
    return well_formed(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _shapes(piece: Piece, assets: Element) -> Iterator[dict[str, str]]:
    """The attributes of its geoms. It adds the meshes that they name."""
    middle = {"pos": _numbers(*piece.middle * MM)} if piece.centre else {}
    match piece:
        case Box():
            yield middle | {"type": "box", "size": _numbers(*np.multiply(piece.sides, MM / 2))}
        case Cylinder():
            yield middle | {"type": "cylinder", "size": _numbers(piece.radius * MM, piece.height / 2 * MM)}
        case Sphere():
            yield middle | {"type": "sphere", "size": _numbers(piece.radius * MM)}
        case _:
            for corners in piece.parts():
                name = f"part {len(assets) + 1}"
                SubElement(assets, "mesh", name=name, vertex=_numbers(*corners.ravel() * MM))
                yield {"type": "mesh", "mesh": name}


def _add_body(world: Element, placed: Placed, shapes: Iterable[dict[str, str]], material: Material) -> list[str]:
    """Gives the names of its geoms."""
    piece = placed.piece
    position = _numbers(*np.multiply(placed.pose.position, MM))
    name = "world piece" if placed.id == "world" else placed.id  # MuJoCo keeps that name for itself.
    body = SubElement(world, "body", name=name, pos=position, quat=_turn(placed.pose.quaternion))
    if not placed.fixed:
        SubElement(body, "freejoint")
    mass = piece.mass(material.density) * GRAM
    axes, moments = piece.inertia_for(mass / GRAM)
    inertia = {"quat": _turn(quaternion_of(axes)), "diaginertia": _numbers(*mass * moments * MM**2)}
    SubElement(body, "inertial", inertia, pos="0 0 0", mass=_numbers(mass))
    looks = {"rgba": _rgba(piece.colour), "friction": _numbers(piece.friction_or(material.friction))}
    geoms = [SubElement(body, "geom", shape | looks, name=f"{placed.id}/{n}") for n, shape in enumerate(shapes, 1)]
    return [geom.attrib["name"] for geom in geoms]


def _unlike_neighbours(layout: Layout, material: Material) -> Iterator[tuple[str, str, float]]:
    """Those that may touch and differ in friction, with the geometric mean. MuJoCo would take the greater."""
    for placed in layout:
        friction = placed.piece.friction_or(material.friction)
        if friction != material.friction and not placed.fixed:
            yield TABLE, placed.id, math.sqrt(friction * material.friction)
    for first, second in combinations(layout, 2):
        is_near = math.dist(first.pose.position, second.pose.position) <= first.piece.reach + second.piece.reach + 1
        differ = first.piece.friction_or(material.friction) != second.piece.friction_or(material.friction)
        if is_near and differ and not (first.fixed and second.fixed):
            yield first.id, second.id, material.friction_between(first.piece, second.piece)


def _turn(quaternion: Quaternion) -> str:
    x, y, z, w = quaternion
    return _numbers(w, x, y, z)


def _rgba(colour: str) -> str:
    return _numbers(*(round(part / 255, 3) for part in ImageColor.getrgb(colour)), 1)


def _numbers(*numbers: float) -> str:
    return " ".join(f"{number + 0:.9g}" for number in numbers)
