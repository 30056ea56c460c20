""""""

import json
import math

import numpy as np
import pytest
import shapely
import trimesh
from shapely.affinity import translate
from trimesh.transformations import rotation_matrix

from sim.pieces.extrusion import upright
from sim.pieces.meshes.mesh_file import read_mesh
from sim.pieces.meshes.triangles import loose
from tests.workshop.boot import BOOT, alike


def boot(scale=1):
    return upright(BOOT, 8).apply_translation((300, -70, 55)).apply_scale(scale)


def y_up(mesh):
    return mesh.apply_transform(rotation_matrix(-math.pi / 2, (1, 0, 0)))


def is_boot(found):
    piece, outline, _ = found
    return alike(outline) and piece.thickness == pytest.approx(8, abs=0.02)


@pytest.mark.parametrize("kind", ["stl", "stl_ascii", "obj", "ply", "glb", "3mf"])
@pytest.mark.parametrize("scale", [1, 0.001])
def test_each_format_in_millimetres_and_metres(kind, scale, imported):
    assert is_boot(
        imported(f"boot.{kind[:3]}", (y_up(boot(scale)) if kind == "glb" else boot(scale)).export(file_type=kind))
    )


def test_gltf_with_its_buffers_beside_it_and_no_further(imported, refused, tmp_path):
    files = trimesh.Scene(y_up(boot(0.001))).export(file_type="gltf")
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    assert is_boot(imported("model.gltf"))
    far = json.loads(files["model.gltf"])
    far["buffers"][0]["uri"] = "../elsewhere.bin"
    assert "not beside it" in refused("far.gltf", json.dumps(far))


def test_inches_need_a_flag(imported, refused):
    data = boot(1 / 25.4).export(file_type="stl")
    assert all(words in refused("boot.stl", data) for words in ("no unit", "--height", "--unit"))
    assert is_boot(imported("boot.stl", data, "--unit", "in"))
    assert is_boot(imported("boot.stl", data, "--height", 30))


@pytest.mark.parametrize(
    ("turn", "flags"),
    [
        ((-math.pi / 2, (1, 0, 0)), ()),
        ((math.pi / 2, (0, 0, 1)), ()),
        ((0.4, (0, 0, 1)), ()),
        ((math.pi / 2, (0, 1, 0)), ("--up", "x")),
        ((math.pi, (0, 1, 0)), ("--up=-z",)),
    ],
)
def test_any_axis_up(turn, flags, imported):
    assert is_boot(imported("boot.stl", boot().apply_transform(rotation_matrix(*turn)).export(file_type="stl"), *flags))


def test_lying_flat_where_y_is_up(imported):
    assert is_boot(imported("boot.glb", y_up(y_up(boot(0.001))).export(file_type="glb").replace(b"mikedh", b"others")))
    assert is_boot(imported("boot.glb", boot(0.001).export(file_type="glb")))
    assert is_boot(imported("boot.obj", "# Blender 4.2\n" + y_up(y_up(boot())).export(file_type="obj")))


def prism(rings):
    """The corners and the many-sided faces of a boot, from each ring's inset and height."""
    corners, inwards = (
        np.array(BOOT.exterior.coords[1:]),
        np.array([(-1, 1), (-1, -1), (-1, -1), (-1, -1), (1, -1), (1, 1)]),
    )
    points = [(x, y, z) for inset, z in rings for x, y in corners + inset * inwards]
    top = len(points) - 6
    sides = [(n, m, m + 6, n + 6) for n in range(top) for m in [n - n % 6 + (n + 1) % 6]]
    return points, [range(5, -1, -1), range(top, top + 6), *sides]


def words(rows, start=""):
    return "".join(f"{start}{' '.join(map(str, row))}\n" for row in rows)


def obj(points, faces):
    return words(points, "v ") + words(([n + 1 for n in face] for face in faces), "f ")


def test_concave_faces_with_many_sides(imported, refused):
    points, faces = prism([(0, 0), (0, 8)])
    assert is_boot(imported("boot.obj", obj(points, faces)))
    head = "ply\nformat ascii 1.0\nelement vertex 12\n" + words("xyz", "property float ")
    head += "element face 8\nproperty list uchar int vertex_indices\nend_header\n"
    assert is_boot(imported("boot.ply", head + words(points) + words((len(face), *face) for face in faces)))
    assert "cut short" in refused("boot.ply", head + words(points) + words((4, *face) for face in faces[2:5]))


def test_broad_bevels(imported):
    assert is_boot(imported("boot.obj", obj(*prism([(2, 0), (0, 2), (0, 6), (2, 8)]))))


def test_blocks_that_were_never_united_on_a_floor(imported):
    blocks = upright(shapely.box(0, 0, 40, 10), 8) + upright(shapely.box(0.001, 0.01, 15, 30), 8)
    floor = trimesh.Trimesh([(-99, -99, 0), (99, -99, 0), (0, 99, 0)], [(0, 1, 2)])
    found = imported("boot.stl", (blocks + floor).export(file_type="stl"))
    assert (is_boot(found), "floor" in found[2]) == (True, True)


def test_colours_by_face_and_a_black_eye(imported, tmp_path):
    (tmp_path / "c.mtl").write_bytes(b"# B\xe4r\nnewmtl fur\nKd 1 0 0\nnewmtl edge\nKd 0 0 1\nnewmtl eye\nKd 0 0 0\n")
    points, faces = prism([(0, 0), (0, 8)])
    text = f"mtllib c.mtl\nusemtl fur\n{obj([*points, (5, 20, 8), (9, 20, 8), (5, 24, 8)], faces[:2])}"
    piece, _, _ = found = imported("b.obj", f"{text}usemtl edge\n{obj([], faces[2:])}usemtl eye\nf 13 14 15\n")
    assert (is_boot(found), piece.colour, [patch.colour for patch in piece.paint]) == (True, "#ff0000", ["#000000"])


def test_odd_headers_tails_and_spacing(imported):
    binary, text = (boot().export(file_type=kind) for kind in ("stl", "stl_ascii"))
    assert is_boot(imported("boot.stl", b"solid facet" + binary[11:] + b"\r\n"))
    assert is_boot(imported("boot.stl", text.replace("solid", "solid Bär").encode("cp1252")))
    assert is_boot(imported("boot.obj", b"# B\xe4r\n" + boot().export(file_type="obj").replace(" ", "\t").encode()))


@pytest.mark.parametrize("kind", ["stl_ascii", "obj", "ply"])
@pytest.mark.parametrize(("newline", "encoding"), [("\r", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")])
def test_text_as_other_systems_save_it(kind, newline, encoding, imported):
    text = boot().export(file_type=kind, **{"encoding": "ascii"} if kind == "ply" else {})
    text = text.decode() if kind == "ply" else text
    assert is_boot(imported(f"boot.{kind[:3]}", text.replace("\n", newline).encode(encoding)))


def test_unwelded_with_flipped_normals_gaps_and_no_material_file(imported):
    rng, triangles = np.random.default_rng(1), boot().subdivide().triangles.copy()
    triangles[::3] = triangles[::3, ::-1]
    triangles = np.delete(triangles, [5, 40], axis=0) + rng.normal(0, 0.001, (len(triangles) - 2, 3, 3))
    soup = trimesh.Trimesh(triangles.reshape(-1, 3), np.arange(3 * len(triangles)).reshape(-1, 3), process=False)
    found = imported("boot.obj", "mtllib gone.mtl\nusemtl wood\n" + soup.export(file_type="obj"))
    assert (is_boot(found), "has gaps" in found[2]) == (True, True)
    assert "gaps" not in imported("whole.stl", boot().export(file_type="stl"))[2]


@pytest.mark.parametrize("place", [(380, -70, 55), (310, -20, 60)])
def test_the_largest_of_several_bodies(place, imported):
    both = boot() + trimesh.creation.box((12, 12, 12)).apply_translation(place)
    found = imported("two.stl", both.export(file_type="stl"))
    assert (is_boot(found), "separate bodies" in found[2]) == (True, True)


@pytest.mark.parametrize("detail", [3, 6])
def test_a_sculpted_model_becomes_its_silhouette(detail, imported):
    egg = trimesh.creation.icosphere(detail).apply_scale((25, 9, 15))
    piece, outline, notes = imported("egg.ply", egg.export(file_type="ply"))
    ellipse = translate(shapely.affinity.scale(shapely.Point(0, 0).buffer(1, 64), 25, 15), 25, 15)
    assert (alike(outline, ellipse, 0.25), "silhouette" in notes, piece.thickness) == (True, True, 14)


@pytest.mark.parametrize("kind", ["stl", "stl_ascii", "obj", "ply", "glb", "3mf"])
def test_bad_files_are_refused(kind, refused):
    data = boot().export(file_type=kind)
    for content in (
        b"",
        data[: len(data) // 2],
        data[: 4 * len(data) // 5],
        "<svg/>",
        np.random.default_rng(0).bytes(999),
    ):
        assert "Export it again" in refused(f"bad.{kind[:3]}", content)


def test_too_many_copies_are_refused(refused):
    scene = trimesh.Scene({"ball": trimesh.creation.icosphere(5)})
    for number in range(100):
        scene.graph.update(f"copy {number}", geometry="ball", translation=(number, 0, 0))
    assert "2,000,000 triangles" in refused("many.glb", scene.export(file_type="glb"))
    assert "2,000,000 triangles" in refused("many.ply", "ply\nformat ascii 1.0\nelement face 2000001\n")
    assert "Save it as one of" in refused("boot.step", "ISO-10303-21;")


def test_a_mesh_is_read_whole_before_it_is_flattened(tmp_path):
    ball = trimesh.creation.icosphere(2, radius=0.02)
    (tmp_path / "ball.glb").write_bytes(ball.export(file_type="glb"))
    model = read_mesh(tmp_path / "ball.glb")
    assert model.unit.millimetres == 1000
    assert loose(model.triangles).volume == pytest.approx(ball.volume, rel=1e-5)
