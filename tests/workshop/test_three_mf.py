"""3MF as CAD programs and slicers write it."""

import io
import zipfile
from pathlib import Path

import pytest
import shapely
import trimesh

from sim.pieces.extrusion import lying
from sim.pieces.sets import read_set
from tests.workshop.boot import BOOT, alike

CORE = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
PRODUCTION = "http://schemas.microsoft.com/3dmanufacturing/production/2015/06"
MATERIALS = "http://schemas.microsoft.com/3dmanufacturing/material/2015/02"

WOOD = lying(BOOT, 8)
PEG = lying(shapely.box(4, 4, 10, 12), 20).apply_translation((0, 0, -5))
BOX = trimesh.creation.box((90, 90, 4))


def thing(id, mesh, attributes="", of_triangles=""):
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in mesh.vertices)
    triangles = "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}" {of_triangles}/>' for a, b, c in mesh.faces)
    lists = f"<vertices>{vertices}</vertices><triangles>{triangles}</triangles>"
    return f'<object id="{id}" {attributes}><mesh>{lists}</mesh></object>'


def group(id, ids, attributes=""):
    parts = "".join(f'<component objectid="{each}" {attributes}/>' for each in ids)
    return f'<object id="{id}"><components>{parts}</components></object>'


def model(resources, *items, unit="millimeter"):
    build = "".join(f'<item objectid="{id}"/>' for id in items)
    spaces = f'xmlns="{CORE}" xmlns:p="{PRODUCTION}" xmlns:m="{MATERIALS}"'
    return f'<model {spaces} unit="{unit}"><resources>{resources}</resources><build>{build}</build></model>'


def package(main, **others):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in {"3D/3dmodel.model": main, **others}.items():
            archive.writestr(name, text)
    return data.getvalue()


def bambu(peg):
    kinds = enumerate(["normal_part", "negative_part", "support_blocker"], 1)
    parts = "".join(f'<part id="{id}" subtype="{kind}"/>' for id, kind in kinds)
    others = {
        "3D/Objects/one.model": model(thing(1, WOOD) + thing(2, peg, 'type="other"') + thing(3, BOX)),
        "Metadata/model_settings.config": f'<config><object id="9">{parts}</object></config>',
    }
    return package(model(group(9, [1, 2, 3], 'p:path="/3D/Objects/one.model"'), 9), **others)


def test_parts_as_bambu_studio_keeps_them(imported, refused, teeter):
    assert alike(imported("boot.3mf", bambu(PEG))[1], BOOT - shapely.box(4, 4, 10, 12))
    assert teeter("piece", "import", "boot.3mf", "--solid", "--out", "solid.toml")[0] == 0
    assert read_set(Path("solid.toml"))[0].volume == pytest.approx(8 * (700 - 48), rel=0.001)
    assert "negative part" in refused("open.3mf", bambu(trimesh.Trimesh(PEG.vertices, PEG.faces[1:])))


def test_supports_units_and_transforms(imported):
    small = WOOD.copy().apply_scale(1 / 20)
    twice = group(3, [1, 2], 'transform="2 0 0 0 2 0 0 0 2 5 6 7"')
    data = package(model(thing(1, small) + thing(2, BOX, 'type="support"') + twice, 3, unit="centimeter"))
    assert alike(imported("boot.3mf", data)[1])


def test_colours_of_objects_and_of_triangles(imported):
    colours = '<basematerials id="7"><base displaycolor="#000000"/><base displaycolor="#CC3333FF"/></basematerials>'
    colours += '<m:colorgroup id="8"><m:color color="#0000ff"/></m:colorgroup>'
    eye = lying(shapely.box(4, 20, 8, 24), 8.2)
    objects = thing(1, WOOD, 'pid="7" pindex="1"') + thing(2, eye, of_triangles='pid="8" p1="0"')
    piece, outline, _ = imported("boot.3mf", package(model(colours + objects, 1, 2)))
    assert (alike(outline), piece.colour) == (True, "#cc3333")
    assert [(patch.colour, round(patch.shape.area)) for patch in piece.paint] == [("#0000ff", 16)]


def test_what_cannot_be_read(refused):
    assert "G-code" in refused("plate.3mf", package(model(""), **{"Metadata/plate_1.gcode": "G28"}))
    doubling = thing(0, WOOD) + "".join(group(n + 1, [n, n]) for n in range(40))
    assert "5,000 parts" in refused("many.3mf", package(model(doubling, 40)))
    assert "Export it again" in refused("self.3mf", package(model(group(1, [1]), 1)))
    packed = '{"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_draco_mesh_compression"]}'
    assert "compressed with Draco" in refused("small.gltf", packed)


def test_a_negative_part_spares_later_parts_although_another_comes_first(imported):
    other_peg = PEG.copy().apply_translation((0, 12, 0))
    parts = {1: (PEG, "negative"), 2: (WOOD, "normal"), 3: (other_peg, "negative"), 4: (WOOD, "normal")}
    objects = "".join(thing(id, mesh) for id, (mesh, _) in parts.items())
    kinds = "".join(f'<part id="{id}" subtype="{kind}_part"/>' for id, (_, kind) in parts.items())
    settings = {"Metadata/model_settings.config": f'<config><object id="9">{kinds}</object></config>'}
    data = package(model(objects + group(9, parts), 9), **settings)
    assert alike(imported("boot.3mf", data)[1], BOOT - shapely.box(4, 4, 10, 12))
