"""A small file of each kind that real programs write. The figures in expected.json are model-labelled."""

import json
import shutil
import tomllib
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import pytest
import shapely
import trimesh
from PIL import Image, ImageColor
from scipy.spatial import Delaunay

from sim.pieces.meshes import shaping, store
from sim.pieces.sets import read_set, table
from tests.meshes import box, colour_at, cup, ell, load, solid_of, soup

CASES = Path(__file__).parents[1] / "data/files"
EXPECTED = {name: case for name, case in json.loads((CASES / "expected.json").read_text()).items() if name != "_about"}
REFUSED = {"ply-points.ply": "point cloud", "scan-floor.obj": "patch of floor"}


@pytest.fixture
def bring(teeter, tmp_path):
    """Import a file from among copies of the cases; gives the piece and what was said."""
    shutil.copytree(CASES, tmp_path, dirs_exist_ok=True)

    def call(name, *flags):
        status, _, said = teeter("piece", "import", name, "--out", "new.toml", "--name", "it", "--replace", *flags)
        return read_set(tmp_path / "new.toml")[0] if status == 0 else None, said

    return call


pytestmark = pytest.mark.filterwarnings("ignore::sim.errors.TeeterWarning")


@pytest.mark.parametrize("name", EXPECTED)
def test_each_case_gives_its_figures(name, bring):
    case = EXPECTED[name]
    piece, said = bring(name, *case["flags"])
    if name in REFUSED:
        assert (piece, REFUSED[name] in said) == (None, True)
        return
    assert piece, said
    assert np.ptp(piece.surface.vertices, axis=0) == pytest.approx(case["size_mm"], rel=0.01)
    assert piece.volume == pytest.approx(case.get("volume_mm3") or 14 * case["area_mm2"], rel=0.01)
    assert ("was not found" in said) == ("says" in case)
    for colour, x in zip(case.get("colour", {}).values(), (-10, 10), strict=False):
        assert colour_at(piece, (x, -10, 0)) == pytest.approx(ImageColor.getrgb(colour), abs=8)


def edited_glb(path, edit):
    data = path.read_bytes()
    length = int.from_bytes(data[12:16], "little")
    file = json.loads(data[20 : 20 + length])
    edit(file)
    text = json.dumps(file).encode()
    rest = len(text).to_bytes(4, "little") + b"JSON" + text + data[20 + length :]
    path.write_bytes(data[:8] + (12 + len(rest)).to_bytes(4, "little") + rest)


def test_an_unknown_required_extension_is_named(bring, tmp_path):
    edited_glb(tmp_path / "gltf-skin.glb", lambda file: file.update(extensionsRequired=["ACME_wobble"]))
    piece, said = bring("gltf-skin.glb", "--solid")
    assert (piece, "ACME_wobble" in said) == (None, True)


def test_a_mirrored_node_still_faces_outwards(bring, tmp_path):
    edited_glb(tmp_path / "gltf-sparse.glb", lambda file: file["nodes"][0].update(scale=[-1, 1, 1]))
    assert "inside out" not in bring("gltf-sparse.glb", "--solid")[1]


@pytest.mark.parametrize(
    ("line", "left"),
    [
        (r"map_Kd C:\Users\me\My pictures\TEXTURE-OPTIONS.png", "#c81e1e"),
        ("map_Kd -bm 0.5 -clamp on -o 0.5 0 0 texture-options.png", "#1e3cc8"),
        ("map_Kd -s 0.4 1 -o 0.55 texture-path%20a.png", "#1e3cc8"),
    ],
)
def test_options_and_paths_of_a_texture(line, left, bring, tmp_path):
    (tmp_path / "texture-options.mtl").write_text(f"newmtl skin\nKd 0 0 0\n{line}\n")
    piece, _ = bring("texture-options.obj", "--solid", "--unit", "mm")
    assert colour_at(piece, (-10, -10, 0)) == pytest.approx(ImageColor.getrgb(left), abs=8)


def test_the_swatches_of_a_palette_stay_apart(bring, tmp_path):
    palette = Image.new("P", (2, 1))
    palette.putpalette([200, 30, 30, 30, 60, 200])
    palette.putpixel((1, 0), 1)
    palette.save(tmp_path / "texture-options.png", transparency=b"\xff\xfe")
    piece, _ = bring("texture-options.obj", "--solid", "--unit", "mm")
    assert colour_at(piece, (-2, -10, 0)) == pytest.approx((200, 30, 30), abs=5)


def test_a_missing_texture_leaves_wood(bring, tmp_path):
    (tmp_path / "texture-missing.mtl").write_text("newmtl skin\nKd 0 0 0.1\nmap_Kd gone.png\n")
    piece, said = bring("texture-missing.obj", "--solid", "--unit", "mm")
    assert (piece.surface.colours, "texture gone.png was not found" in said) == (None, True)


@pytest.mark.parametrize("line_end", [b"\n", b"\r", b"\r\n"])
@pytest.mark.parametrize("order", ["<", ">"])
def test_a_binary_ply_with_faces_of_every_size_and_colour(line_end, order, tmp_path):
    """Its faces have four corners on average, as the first has."""
    points = [(x, y, z) for z in (0, 10) for x, y in ((0, 0), (20, 0), (20, 10), (10, 20), (0, 10))]
    sides = [(n, (n + 1) % 5, (n + 1) % 5 + 5, n + 5) for n in range(5)]
    faces = [*sides[:4], (4, 0, 5), (4, 5, 9), (4, 3, 2, 1, 0), (5, 6, 7, 8, 9)]
    header = [f"ply|format binary_{'big' if order == '>' else 'little'}_endian 1.0|element vertex 10"]
    header += [f"property double {axis}" for axis in "xyz"] + ["element face 8|property list uchar int vertex_indices"]
    header += [f"property uchar {part}" for part in ("red", "green", "blue")] + ["end_header|"]
    rows = [
        bytes([len(face)]) + np.array(face, f"{order}i4").tobytes() + bytes([50 * len(face), 0, 0]) for face in faces
    ]
    data = "|".join(header).encode().replace(b"|", line_end) + np.array(points, f"{order}f8").tobytes()
    (tmp_path / "it.ply").write_bytes(data + b"".join(rows) + line_end)
    solid = load(tmp_path / "it.ply")
    assert (solid.volume, colour_at(solid, (0, 0, 5))) == (pytest.approx(3000), pytest.approx((250, 0, 0), abs=1))


@pytest.mark.parametrize("seed", range(4))
def test_t_junctions_on_any_shape(seed, tmp_path):
    random = np.random.default_rng(seed)
    whole = (ell(), cup(8))[seed % 2]
    divided = [soup(face).subdivide_to_size(random.uniform(4, 40)).triangles for face in whole.triangles]
    solid = solid_of(soup(*divided), tmp_path, fit=3)
    assert (solid.volume, solid.form.notes) == (pytest.approx(whole.volume, rel=1e-4), ())


def dome():
    return trimesh.creation.revolve([(30, 0), (25, 15), (12, 26), (0, 30)], sections=24)


@pytest.mark.parametrize("noise", [0, 0.15])
def test_a_floor_is_named_however_rough(noise, bring, tmp_path):
    scan = trimesh.creation.revolve([(60, 0), (45, 0), (30, 0), (25, 15), (0, 30)], sections=24)
    scan.vertices += np.random.default_rng(0).normal(0, noise, scan.vertices.shape)
    scan.export(tmp_path / "scan.ply")
    assert "patch of floor" in bring("scan.ply", "--solid", "--unit", "mm")[1]


Y_UP = trimesh.transformations.rotation_matrix(-np.pi / 2, (1, 0, 0))
CONE = trimesh.creation.cone(15, 50, 24)


@pytest.mark.parametrize(
    ("name", "mesh", "up", "warned"),
    [
        ("it.stl", CONE, "z", False),
        ("it.obj", CONE, "z", False),
        ("it.stl", CONE.copy().apply_transform(Y_UP), "y", True),
        ("it.ply", dome().apply_transform(Y_UP).apply_translation((3, 50, 7)), "y", True),
        ("it.stl", box(), "z", False),
        ("it.obj", box(), "z", True),
    ],
)
def test_up_goes_by_the_evidence(name, mesh, up, warned, bring, tmp_path):
    mesh.export(tmp_path / name)
    _, said = bring(name, "--solid", "--unit", "mm")
    assert f"{'warning' if warned else 'note'}: Took {up} as up" in said


def test_a_set_with_no_up_goes_by_the_format_as_ever():
    assert np.ptp(load(CASES / "blender-z-up.obj", unit="m").corners, axis=0) == pytest.approx((44, 70, 44))


def test_up_is_said_before_the_split(bring, monkeypatch, tmp_path, capfd):
    told = []
    monkeypatch.setenv("TEETER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(
        shaping, "split", lambda *given, split=shaping.split: told.append(capfd.readouterr().err) or split(*given)
    )
    bring("brick.stl", "--solid", "--unit", "mm")
    assert "Took z as up" in told[0]


def test_a_turn_is_anticlockwise_from_above(bring, tmp_path):
    ell().export(tmp_path / "ell.stl")
    piece, _ = bring("ell.stl", "--solid", "--unit", "mm", "--turn", 90)
    assert -piece.surface.vertices.min(axis=0) == pytest.approx((5, 17, 7))


@pytest.mark.parametrize("radius", [0.3, 0.6, 1.2, 2.5])
def test_the_fit_that_is_reported_is_true_of_a_small_hole(radius, tmp_path):
    drill = trimesh.creation.cylinder(radius, 16, 32).apply_translation((7.3, -4.1, 10))
    form = solid_of(box().difference(drill), tmp_path).form
    in_the_mouth = np.array([7.3, -4.1, 9.9]) - box().difference(drill).center_mass
    is_covered = any(Delaunay(part).find_simplex(in_the_mouth) >= 0 for part in form.parts)
    assert form.strays <= form.fit
    assert not is_covered or form.strays >= 0.97 * radius


def test_a_thin_wall_is_shown(teeter, tmp_path):
    box((30, 30, 10)).union(box((2, 20, 20), at=(8, 0, 14))).export(tmp_path / "fin.stl")
    (tmp_path / "set.toml").write_text('[pieces]\nfin = { mesh = "fin.stl", unit = "mm" }\nblock.box = [9, 9, 3]')
    fin, block = (
        json.loads(line)["thin_parts"] for line in teeter("piece", "info", "set.toml", "--json")[1].splitlines()
    )
    assert (fin, block) == ([{"at": pytest.approx([23, 15, 19.5], abs=1.5), "area": pytest.approx(760, rel=0.05)}], [])
    assert "nowhere thinner than 1.5 mm" in teeter("piece", "info", "set.toml", "fin", "--thinnest", 1.5)[1]


def test_an_export_has_every_triangle_or_says_why_not(teeter, tmp_path, monkeypatch):
    monkeypatch.setattr(shaping, "MOST_FACES", 1500)
    monkeypatch.setattr(store, "METHOD", "few faces")
    ball = trimesh.creation.icosphere(4, 20)
    solid = solid_of(ball, tmp_path)
    assert len(solid.surface.faces) < len(ball.faces)
    for entry, faces in (
        ('"it.stl"\nunit = "mm"', len(ball.faces)),
        (f'"{table(solid)["mesh"]}"', len(solid.surface.faces)),
    ):
        (tmp_path / "set.toml").write_text(f"[pieces.ball]\nmesh = {entry}")
        _, _, said = teeter("piece", "export", "set.toml", "--out", "out.stl")
        assert (len(trimesh.load_mesh("out.stl").faces), "simplified" in said) == (faces, faces < len(ball.faces))
    assert "simplified" not in teeter("piece", "export", "toys", "--out", "toys.stl")[2]


def engraving(teeter):
    assert teeter("piece", "export", "new.toml", "--out", "sheet.svg", "--engrave")[0] == 0
    return [path.get("fill") for path in ElementTree.parse("sheet.svg").iterfind("*[@id='engrave']/*")]


def test_only_what_can_be_seen_is_engraved_and_never_in_red(bring, teeter, tmp_path):
    bring("pig.svg")
    assert engraving(teeter) == ["#222222"]
    spots = "".join(f'<circle cx="{x}" cy="16" r="4" fill="red"/>' for x in (15, 20))
    (tmp_path / "pig.svg").write_text((CASES / "pig.svg").read_text().replace("</svg>", f"{spots}</svg>"))
    bring("pig.svg")
    assert sorted(engraving(teeter)) == ["#222222", "#a00000"]


@pytest.mark.parametrize(("code", "millimetres"), [(21, 304.8006), (22, 25.40005), (23, 914.4018), (24, 1_609_347.2)])
def test_us_survey_units(code, millimetres, bring):
    from ezdxf import filemanagement

    drawing = filemanagement.new(units=code)
    drawing.modelspace().add_lwpolyline(np.array(shapely.box(0, 0, 50, 30).exterior.coords) / millimetres, close=True)
    drawing.saveas("plate.dxf")
    assert bring("plate.dxf")[0].outline.area == pytest.approx(1500, rel=1e-4)


def test_a_name_that_xml_cannot_hold(bring, teeter, tmp_path):
    [name] = tomllib.loads((CASES / "name-ufffe.toml").read_text("utf-8"))["pieces"]
    (tmp_path / "run.toml").write_text(
        f'name = "{name}"\nuse = ["name-ufffe.toml"]\nstep = [{{ place = "{name}" }}]', "utf-8"
    )
    for command in (
        "piece export name-ufffe.toml --out sheet.svg",
        "piece export name-ufffe.toml --out it.3mf",
        "piece info name-ufffe.toml --picture info.svg",
        "export run.toml --out model.xml",
        "run run.toml --picture run.svg",
    ):
        assert teeter(*command.split())[0] == 0
        out = command.split()[-1]
        xml = ZipFile(out).read("3D/3dmodel.model") if out.endswith("3mf") else Path(out).read_bytes()
        assert len(ElementTree.fromstring(xml))
