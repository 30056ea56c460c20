"""Reading a URDF of one rigid body: a link, or several with fixed joints. It is in metres and kilograms."""

from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

import numpy as np
import trimesh
from trimesh.transformations import compose_matrix, transform_points

from sim.errors import TeeterError
from sim.pieces.meshes.beside import Beside
from sim.pieces.meshes.looks import Look, Part
from sim.pieces.piece import Floats
from sim.pieces.solid import SIDES


class Inertial(NamedTuple):
    mass: float
    centre: Floats
    tensor: Floats
    """About the centre."""


class Urdf:
    def __init__(self, data: bytes) -> None:
        self._robot = fromstring(data.lstrip())
        links = self._robot.findall("link")
        self._joints = {joint.findall("child")[0].get("link"): joint for joint in self._robot.findall("joint")}
        for joint in self._joints.values():
            if joint.get("type") != "fixed" and joint.findall("parent")[0].get("link") != "world":
                problem = f"its joint '{joint.get('name')!s:.60}' moves, and a piece is one rigid body"
                raise TeeterError(f"{problem}. Make the joint fixed, or import each link's mesh.")
        if sum(link.get("name") not in self._joints for link in links) != 1:
            raise TeeterError("it must have one link, or several that fixed joints connect. Check its <link> elements.")
        self._links = [(link, self._frame(link.get("name"))) for link in links]
        kind = "collision" if self._robot.find("link/collision") is not None else "visual"
        self._shapes = [
            (each, link, frame @ _origin(each)) for link, frame in self._links for each in link.findall(kind)
        ]

    def parts(self, beside: Beside, read: Callable[[Path], list[Part]]) -> Iterator[Part]:
        """What collides, in the colours of what is seen."""
        for shape, link, frame in self._shapes:
            [geometry] = shape.findall("geometry/*")
            matrix = frame @ np.diag([*_numbers(geometry, "scale", "1") * np.ones(3), 1])
            found = read(_mesh_path(geometry, beside)) if geometry.tag == "mesh" else [Part(_primitive(geometry), None)]
            colour = self._colour(link)
            for triangles, look in found:
                placed = transform_points(triangles.reshape(-1, 3), matrix).reshape(-1, 3, 3)
                yield Part(placed, look or (Look.even(colour, len(placed)) if colour else None))

    @property
    def exact_shape(self) -> Element | None:
        """Its geometry, if that is one box, cylinder or sphere, and is not turned."""
        (shape, _, frame), *others = self._shapes
        [geometry] = shape.findall("geometry/*")
        return geometry if not others and geometry.tag != "mesh" and np.allclose(frame[:3, :3], np.eye(3)) else None

    @property
    def inertial(self) -> Inertial | None:
        """Of all links together. None if they have no mass."""
        bodies = []
        for link, frame in self._links:
            for each in link.iterfind("inertial[mass]"):
                keys = each.findall("inertia") or [Element("inertia")]
                tensor = [[float(keys[0].get("i" + "".join(sorted(a + b)), 0)) for a in "xyz"] for b in "xyz"]
                placed = frame @ _origin(each)
                [mass] = _numbers(each.findall("mass")[0], "value", "0")
                bodies.append(Inertial(mass, placed[:3, 3], placed[:3, :3] @ tensor @ placed[:3, :3].T))
        mass = sum(body.mass for body in bodies)
        if not mass > 0:
            return None
        centre = np.average([body.centre for body in bodies], axis=0, weights=[body.mass for body in bodies])
        total = np.zeros((3, 3))
        for body in bodies:
            arm = body.centre - centre
            total += body.tensor + body.mass * (arm @ arm * np.eye(3) - np.outer(arm, arm))
        return Inertial(float(mass), centre, total)

    def _frame(self, link: str | None) -> Floats:
        joint = self._joints.get(link)
        return np.eye(4) if joint is None else self._frame(joint.findall("parent")[0].get("link")) @ _origin(joint)

    def _colour(self, link: Element) -> list[int]:
        """Empty if it has none. A material may be defined anywhere."""
        names = [material.get("name") for material in link.iterfind("visual/material")]
        named = [each for each in self._robot.iterfind(".//material") if each.get("name") in names]
        for material in (*link.iterfind("visual/material"), *named):
            if (colour := material.find("color")) is not None:
                return [round(255 * part) for part in _numbers(colour, "rgba", "1 1 1")[:3].clip(0, 1)]
        return []


def _numbers(element: Element, key: str, default: str = "") -> Floats:
    return np.array(element.get(key, default).replace(",", " ").split(), float)


def _origin(owner: Element) -> Floats:
    origin = next(owner.iterfind("origin"), Element("origin"))
    return np.asarray(
        compose_matrix(angles=_numbers(origin, "rpy", "0 0 0"), translate=_numbers(origin, "xyz", "0 0 0"))
    )


def _primitive(geometry: Element) -> Floats:
    match geometry.tag:
        case "box":
            mesh = trimesh.creation.box(_numbers(geometry, "size"))
        case "cylinder":
            mesh = trimesh.creation.cylinder(float(geometry.attrib["radius"]), float(geometry.attrib["length"]), SIDES)
        case "sphere":
            mesh = trimesh.creation.icosphere(4, float(geometry.attrib["radius"]))
        case _:
            raise TeeterError(f"its <{geometry.tag:.30}> cannot be read. Give a box, a cylinder, a sphere or a mesh.")
    return np.array(mesh.triangles)


def _mesh_path(geometry: Element, beside: Beside) -> Path:
    """A package's folder is not known, so ever shorter ends of the path are tried, here and one folder up."""
    name = geometry.attrib["filename"]
    steps = PurePosixPath(name.rpartition("://")[2].replace("\\", "/")).parts
    for first in range(len(steps)):
        for within in ("", ".."):
            if path := beside.find("/".join(steps[first:]), within):
                return path
    raise TeeterError(f"its mesh {name:.100} was not found. Put that file in the same folder.")
