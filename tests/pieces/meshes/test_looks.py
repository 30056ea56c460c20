"""Colours and textures come through repair."""

import numpy as np
import pytest
import trimesh
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from tests.meshes import box, colour_at, halves, load, solid_of, textured

RED = (255, 0, 0)
GREEN = (0, 255, 0)
BLUE = (0, 0, 255)
YELLOW = (255, 255, 0)
BEECH = (0xE3, 0xBF, 0x8F)


def near(colour):
    return pytest.approx(colour, abs=6)  # A texture is kept as a JPEG.


def two_boxes():
    return box(at=(-19, 0, 0)), box((40, 20, 16), at=(19, 0, 0))


@pytest.mark.parametrize("kind", ["obj", "ply", "glb"])
def test_vertex_colours(kind, tmp_path):
    mesh = box()
    mesh.visual.vertex_colors = np.where(mesh.vertices[:, :1] < 0, (200, 100, 0), (0, 100, 200)).astype(np.uint8)
    solid = solid_of(mesh, tmp_path, f"it.{kind}")
    seen = [colour_at(solid, (x, 0, 10)) for x in (-20, 0, 20)]
    assert seen == [near((200, 100, 0)), near((100, 100, 100)), near((0, 100, 200))]


def test_face_colours(tmp_path):
    mesh = box()
    mesh.visual.face_colors = np.where(mesh.face_normals[:, 2:] > 0.5, RED, BLUE).astype(np.uint8)
    solid = solid_of(mesh, tmp_path, "it.ply")
    assert [colour_at(solid, (0, 0, z)) for z in (10, -10)] == [near(RED), near(BLUE)]


def test_the_materials_of_an_obj(tmp_path):
    mesh = box()
    lines = ["mtllib it.mtl", *(f"v {x} {y} {z}" for x, y, z in mesh.vertices)]
    for (a, b, c), normal in zip(mesh.faces + 1, mesh.face_normals, strict=True):
        lines += ["usemtl lid" if normal[2] > 0.5 else "usemtl rest", f"f {a} {b} {c}"]
    (tmp_path / "it.obj").write_text("\n".join(lines))
    (tmp_path / "it.mtl").write_text("newmtl lid\nKd 1 0 0\nnewmtl rest\nKd 0 0.4 1\n")
    solid = load(tmp_path / "it.obj")
    assert [colour_at(solid, (0, 0, z)) for z in (10, -10)] == [near(RED), near((0, 102, 255))]
    assert (solid.volume, solid.form.notes) == (pytest.approx(24_000), ())


def test_gltf_counts_light_and_a_part_with_no_material_is_bare(tmp_path):
    left, right = two_boxes()
    left.visual = TextureVisuals(material=PBRMaterial(baseColorFactor=(1.0, 0.214, 0.0, 1.0)))
    solid = solid_of(trimesh.Scene([left, right]), tmp_path, "it.glb", fit=10)
    assert [colour_at(solid, (x, 0, 0)) for x in (-50, 50)] == [near((255, 128, 0)), near(BEECH)]


def test_vertex_colours_beside_a_material(tmp_path):
    mesh = box()
    mesh.visual = TextureVisuals(material=PBRMaterial(metallicFactor=0))
    mesh.visual.vertex_attributes["color"] = np.tile(np.uint8([*GREEN, 255]), (8, 1))
    assert colour_at(solid_of(mesh, tmp_path, "it.glb"), (0, 0, 10)) == near(GREEN)


@pytest.mark.parametrize("kind", ["obj", "glb"])
def test_a_texture(kind, tmp_path):
    solid = solid_of(textured(box(), halves(RED, BLUE)), tmp_path, f"it.{kind}")
    assert [colour_at(solid, (x, 0, 10)) for x in (-10, 10)] == [near(RED), near(BLUE)]


@pytest.mark.parametrize("kind", ["obj", "glb"])
def test_several_textures(kind, tmp_path):
    left, right = two_boxes()
    scene = trimesh.Scene([textured(left, halves(RED, BLUE)), textured(right, halves(GREEN, YELLOW))])
    solid = solid_of(scene, tmp_path, f"it.{kind}", fit=10)
    middle = solid.surface.vertices[:, 0].min() + 39
    seen = [colour_at(solid, (middle + x, 0, 10)) for x in (-30, -10, 10, 30)]
    assert seen == [near(RED), near(BLUE), near(GREEN), near(YELLOW)]


def test_a_texture_beside_a_plain_colour(tmp_path):
    left, right = two_boxes()
    right.visual = TextureVisuals(material=PBRMaterial(baseColorFactor=(0.0, 1.0, 0.0, 1.0)))
    solid = solid_of(trimesh.Scene([textured(left, halves(RED, BLUE)), right]), tmp_path, "it.glb", fit=10)
    assert [colour_at(solid, (x, 0, 10)) for x in (-25, 30)] == [near(RED), near(GREEN)]


@pytest.mark.parametrize("damage", [b"", b"no picture", 70, None], ids=["empty", "other", "cut short", "missing"])
def test_a_damaged_texture_costs_only_the_looks(damage, tmp_path):
    textured(box(), halves(RED, BLUE)).export(tmp_path / "it.obj")
    [texture] = tmp_path.glob("*.png")
    if damage is None:
        texture.unlink()
    else:
        texture.write_bytes(texture.read_bytes()[:damage] if isinstance(damage, int) else damage)
    solid = load(tmp_path / "it.obj")
    assert (solid.volume, solid.surface.texture) == (pytest.approx(24_000), None)


def test_a_plain_mesh_takes_the_colour_of_its_piece(tmp_path):
    solid = solid_of(box(), tmp_path, colour="#123456")
    assert (solid.surface.colours, solid.colour) == (None, "#123456")
