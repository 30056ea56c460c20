"""Reading a 3MF file as a slicer would print it. trimesh drops its colours, and takes every helper for a solid."""

import io
import zipfile
from collections.abc import Iterator
from functools import cache
from itertools import islice
from xml.etree.ElementTree import Element, fromstring

import numpy as np
import trimesh
from numpy.typing import NDArray
from PIL import ImageColor

from sim.errors import TeeterError
from sim.pieces.meshes.bodies import Nearest
from sim.pieces.meshes.looks import Look, Part
from sim.pieces.piece import BEECH, Floats
from sim.pieces.recipe import LARGEST_MESH, MOST_PARTS
from sim.pieces.units import Unit

UNITS = {"micron": 0.001, "millimeter": 1, "centimeter": 10, "inch": 25.4, "foot": 304.8, "meter": 1000}

UNREADABLE = {
    ".//{*}beam": "a beam lattice",
    ".//{*}booleanshape": "Boolean operations",
    ".//{*}displacementmesh": "displacement",
    ".//*[@{http://schemas.microsoft.com/3dmanufacturing/slice/2015/07}meshresolution='lowres']": "slices",
}

PATH = "{http://schemas.microsoft.com/3dmanufacturing/production/2015/06}path"

SOLID = ("model", "surface", "ModelPart", "normal_part")
NEGATIVE = ("NegativeVolume", "negative_part")
"""What 3MF, PrusaSlicer and Bambu Studio call them. Any other part is a support or a modifier."""


def read_3mf(data: bytes) -> tuple[Iterator[Part], Unit]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(entry.file_size for entry in archive.infolist()) > LARGEST_MESH:
        raise TeeterError(f"it unpacks to over {LARGEST_MESH // 10**6} MB. Decimate it.")
    package = _Package(archive)
    links = package.xml("_rels/.rels").iterfind("{*}Relationship")
    targets = [link.attrib["Target"] for link in links if link.attrib["Type"].endswith("/3dmodel")]
    path = targets[0] if targets else "3D/3dmodel.model"
    root = package.xml(path)
    items = root.findall("{*}build/{*}item")
    if not items and any(name.endswith(".gcode") for name in archive.namelist()):
        raise TeeterError("it is sliced, and holds only G-code. Save the project, or export it as STL.")
    printable = [item for item in items if item.get("printable") != "0"]
    copies = (copy for item in printable or items for copy in package.printed(item, path))
    return copies, Unit(UNITS[root.get("unit", "millimeter").removesuffix("s")])


class _Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._names = {name.lower(): name for name in archive.namelist()}
        self.xml = cache(self._read_xml)
        self._volumes = cache(self._read_volumes)

    def printed(self, item: Element, path: str) -> Iterator[Part]:
        parts = list(islice(self._parts(item, path, np.eye(4), "model", item.attrib["objectid"]), MOST_PARTS + 1))
        negative = {
            number: mesh.copy().apply_transform(to) for number, (kind, mesh, to) in enumerate(parts) if kind in NEGATIVE
        }
        has_solid = False
        for number, (kind, mesh, transform) in enumerate(parts):
            is_solid = kind in SOLID and len(mesh.faces) > 0
            has_solid |= is_solid
            if kind in NEGATIVE and has_solid:
                del negative[number]  # It does not cut the parts that follow it.
            if is_solid and negative:
                yield _without(mesh.copy().apply_transform(transform), list(negative.values()))
            else:
                yield _part(mesh, transform) if is_solid else Part(np.empty((0, 3, 3)), None)  # It counts to the limit.

    def _read_xml(self, path: str) -> Element:
        name = self._names.get(path.lstrip("/").lower())
        root = fromstring(self._archive.read(name)) if name else Element("missing")
        for pattern, what in UNREADABLE.items():
            if root.find(pattern) is not None:
                raise TeeterError(f"its shape is held as {what}, which cannot be read. Export it as a plain mesh.")
        return root

    def _parts(
        self, link: Element, path: str, outer: Floats, kind: str, top: str
    ) -> Iterator[tuple[str, trimesh.Trimesh, Floats]]:
        """Of an item or a component. Each object gives at least one, so that counting them bounds the work."""
        path = link.get(PATH, path)
        id = link.attrib["objectid"]
        transform = np.eye(4)
        transform[:3] = np.array(link.get("transform", "1 0 0 0 1 0 0 0 1 0 0 0").split(), float).reshape(4, 3).T
        for part in self.xml("Metadata/model_settings.config").iterfind(f"object[@id='{top}']/part[@id='{id}']"):
            kind = part.get("subtype", kind)
        [thing] = self.xml(path).findall(f"{{*}}resources/{{*}}object[@id='{id}']")
        for own_kind, mesh in self._volumes(thing, path):
            yield own_kind if kind in SOLID else kind, mesh, outer @ transform
        for component in thing.iterfind("{*}components/{*}component"):
            yield from self._parts(component, path, outer @ transform, kind, top)

    def _read_volumes(self, thing: Element, path: str) -> list[tuple[str, trimesh.Trimesh]]:
        """PrusaSlicer keeps several in one mesh, as ranges of its triangles."""
        triangles = thing.findall("{*}mesh/{*}triangles/{*}triangle")
        vertices = [[float(each.attrib[key]) for key in "xyz"] for each in thing.iterfind("{*}mesh/{*}vertices/*")]
        faces = np.array([[int(each.attrib[key]) for key in ("v1", "v2", "v3")] for each in triangles], int)
        colours = _colours(thing, triangles, self.xml(path))
        ranges = []
        for volume in self.xml("Metadata/Slic3r_PE_model.config").iterfind(f"object[@id='{thing.get('id')}']/volume"):
            keys = {each.get("key"): each.attrib["value"] for each in volume.iterfind("metadata")}
            kind = keys.get("volume_type", "modifier" if keys.get("modifier") == "1" else "model")
            ranges.append((kind, slice(int(volume.attrib["firstid"]), int(volume.attrib["lastid"]) + 1)))
        return [
            (kind, trimesh.Trimesh(vertices, faces[span], metadata={"colours": colours[span]}, process=False))
            for kind, span in ranges or [(thing.get("type", "model"), slice(None))]
        ]


def _colours(thing: Element, triangles: list[Element], model: Element) -> NDArray[np.uint8]:
    """Of each corner, by its triangle's material or else its object's. Empty if none has any."""
    palette: dict[object, str | None] = {
        (group.get("id"), str(index)): entry.get("displaycolor") or entry.get("color")
        for group in model.iterfind("{*}resources/*")
        for index, entry in enumerate(group)
    }
    names = [
        palette.get((each.get("pid", thing.get("pid")), each.get(corner, each.get("p1", thing.get("pindex")))))
        for each in triangles
        for corner in ("p1", "p2", "p3")
    ]
    colours = [ImageColor.getrgb(name or BEECH)[:3] for name in names] if any(names) else []
    return np.array(colours, np.uint8).reshape(-1, 3, 3)


def _part(mesh: trimesh.Trimesh, transform: Floats) -> Part:
    colours = mesh.metadata["colours"]
    return Part(trimesh.transform_points(mesh.vertices, transform)[mesh.faces], Look(colours) if len(colours) else None)


def _without(mesh: trimesh.Trimesh, negative: list[trimesh.Trimesh]) -> Part:
    try:
        cut: trimesh.Trimesh = trimesh.boolean.difference(
            [each.copy().process() for each in (mesh, *negative)], "manifold"
        )
    except ValueError:
        raise TeeterError("its negative part cannot be cut out, for a mesh is open. Export it as STL.") from None
    colours = mesh.metadata["colours"]
    look = Look(colours[Nearest(mesh).faces(cut.triangles_center)]) if len(colours) else None
    return Part(np.array(cut.triangles), look)
