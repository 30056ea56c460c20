"""teeter piece import --solid, and info and export of solids."""

import json
import math
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image, ImageColor

import sim
from sim.pieces.meshes import shaping
from sim.pieces.meshes.bodies import stray_map
from sim.pieces.sets import read_set, table
from sim.pieces.solid import Box, Cylinder
from sim.workshop.facts import rests
from tests.meshes import box, colour_at, cup, ell, halves, solid_of, soup, textured

DOCS = Path(__file__).parents[2] / "docs"
EXACT = """
[pieces]
block = { box = [70, 20, 14], colour = "#3a7bd5", density = 1000 }
log = { cylinder = [20, 40] }
ball = { sphere = 12 }
"""


@pytest.fixture
def solid(teeter, tmp_path):
    """Import a file as a solid; gives what is printed, its entry in the set, and the piece."""

    def call(name, *flags):
        status, out, err = teeter(
            "piece", "import", name, "--solid", "--out", "set.toml", "--name", "it", "--replace", "--json", *flags
        )
        assert status == 0, err
        entry = tomllib.loads((tmp_path / "set.toml").read_text())["pieces"]["it"]
        return json.loads(out), entry, read_set(tmp_path / "set.toml")[0]

    return call


@pytest.mark.slow
def test_the_manual_from_a_mug_to_its_tilt_margin(teeter, tmp_path):
    page = (DOCS / "solids.md").read_text("utf-8")
    shutil.copytree(DOCS / "drawings", tmp_path / "docs/drawings")
    [(name, scenario)] = re.findall(r"```toml (\S+\.toml)\n(.*?)```", page, re.DOTALL)
    (tmp_path / name).write_text(scenario)
    sessions = re.findall(r"```console\n\$ teeter (.*?)\n(.*?)```", page, re.DOTALL)
    assert len(sessions) == 3
    for command, shown in sessions:
        status, out, err = teeter(*shlex.split(command))
        assert (status, out.strip()) == (0, shown.strip()), err


def test_what_was_assumed_is_said_once_and_written_down(teeter, tmp_path, monkeypatch):
    ell().apply_scale(0.001).export(tmp_path / "ell.stl")
    status, out, err = teeter("piece", "import", "ell.stl", "--solid", "--out", "new/set.toml", "--fit", 0.5)
    assert (status, err.count("Assumed metres"), err.count("Took z as up")) == (0, 1, 1)
    assert out.startswith("ell: 40.0 mm wide, 20.0 mm high and 10.0 mm thick; 3.")
    assert "2 convex parts, within 0.0" in out
    entry = {"mesh": "../ell.stl", "unit": "m", "up": "z", "fit": 0.5}
    assert tomllib.loads((tmp_path / "new/set.toml").read_text()) == {"format": 1, "pieces": {"ell": entry}}

    monkeypatch.setattr(shaping, "split", None)
    assert teeter("piece", "info", "new/set.toml")[::2] == (0, "")


def test_a_repair_is_told_once(teeter, tmp_path):
    soup(box().triangles[1:, ::-1]).export(tmp_path / "open.stl")
    _, out, err = teeter("piece", "import", "open.stl", "--solid", "--out", "set.toml", "--unit", "mm", "--json")
    assert (err.count("warning: Closed holes"), err.count("Closed"), err.count("note: It was inside out")) == (1, 1, 1)
    assert len(json.loads(out)["notes"]) == 3


def test_a_height_and_an_up_are_kept(solid, tmp_path):
    box().export(tmp_path / "it.obj")
    figures, entry, _ = solid("it.obj", "--height", 15, "--unit", "in", "--up=-y", "--density", 1000)
    assert entry == {"mesh": "it.obj", "height": 15, "up": "-y"}
    assert figures == {"name": "it", "width": 20, "height": 15, "thickness": 10, "volume": 3000, "mass": 3} | {
        "parts": 1,
        "fit": 0.4,
        "strays": 0,
        "notes": [],
    }


@pytest.mark.parametrize("flag", ["--thickness=3", "--body=2", "--tolerance=1", "--keep-background", "--fill-holes"])
def test_flags_for_cut_outs_are_refused(flag, teeter):
    status, _, err = teeter("piece", "import", "it.stl", "--out", "set.toml", "--solid", flag)
    assert (status, f"{flag.partition('=')[0]} is for a cut-out" in err) == (2, True)


def test_other_slips_are_refused(refused, teeter):
    stl = box().export(file_type="stl")
    assert "--solid takes a mesh" in refused("it.svg", "<svg/>", "--solid")
    assert "Give its --height" in refused("it.stl", box((1, 2, 3)).export(file_type="stl"), "--solid")
    assert "0.01" in refused("it.stl", stl, "--solid", "--fit", 0.001)
    assert "Add --solid" in teeter("piece", "import", "it.stl", "--out", "set.toml", "--fit", 1)[2]
    assert [teeter("piece", "import", "it.stl", "--out", "set.toml", "--solid")[0] for _ in range(2)] == [0, 2]


def test_a_flattened_sculpture_names_the_flag(imported):
    _, _, notes = imported("egg.stl", trimesh.creation.icosphere(3, 20).export(file_type="stl"))
    assert "--solid" in notes


def tips_at(base, height):
    return pytest.approx(math.degrees(math.atan2(base, height)), abs=0.01)


def test_info_of_exact_shapes(teeter, tmp_path):
    (tmp_path / "set.toml").write_text(EXACT)
    block, log, ball = map(json.loads, teeter("piece", "info", "set.toml", "--json")[1].splitlines())
    assert (block["mass"], block["centre_of_mass"], block["fit"]) == (19.6, [35, 10, 7], None)
    margins = [tips_at(20, 14)] * 2 + [tips_at(14, 20)] * 2 + [tips_at(14, 70)] * 2
    assert [stance["tilt_margin"] for stance in block["stances"]] == margins
    assert block["stances"][0] == {"angle": 0, "lean": 0, "yaw": 0, "tilt_margin": tips_at(20, 14), "rolls": False}
    ends = [(tips_at(20, 40), False)] * 2
    assert [(stance["tilt_margin"], stance["rolls"]) for stance in log["stances"]] == [*ends, (0, True)]
    assert [(ball[key]) for key in ("width", "height", "thickness")] == [12, 12, 12]
    assert [stance["rolls"] for stance in ball["stances"]] == [True]


@pytest.mark.parametrize(
    ("mesh", "rolls"),
    [
        (trimesh.creation.cone(20, 40, 64), [False, True]),
        (trimesh.creation.cylinder(10, 30, 200), [False, False, True]),
        (trimesh.creation.cylinder(10, 30, 6), [False] * 8),
        (trimesh.creation.icosphere(3, 20), [True]),
        (trimesh.creation.annulus(14, 20, 10, 48), [False, False, True]),
    ],
    ids=["cone", "log", "pencil", "ball", "ring"],
)
def test_the_facets_of_a_curve_are_one_pose(mesh, rolls, tmp_path):
    assert [rest.rolls for rest in rests(solid_of(mesh, tmp_path, fit=8))] == rolls


def turn_when_tilted(piece, pose, tilt, yaw):
    """How far its upright has turned (degrees)."""
    with sim.World({"pieces": {"it": table(piece) | {"friction": 5}}, "material": {"friction": 5}}) as world:
        world.place("it", angle=pose.angle, lean=pose.lean, yaw=yaw)
        world.settle()
        world.tilt(tilt)
        world.step(1)
        return math.degrees(math.acos(min(1, world.poses["it"].rotation[2] @ pose.rotation[2])))


@pytest.mark.slow
@pytest.mark.parametrize("shape", [ell(), cup(), Box("it", (30, 20, 40)), Cylinder("it", 20, 40)], ids=range(4))
def test_the_simulation_agrees_with_every_pose_and_margin(shape, tmp_path):
    piece = solid_of(shape, tmp_path, fit=2) if isinstance(shape, trimesh.Trimesh) else shape
    for pose, margin, rolls in rests(piece):
        assert turn_when_tilted(piece, pose, 0, 0) < 1
        if not rolls and margin < 55:
            corners = pose.carry(piece.corners)
            base = corners[corners[:, 2] < 0.05, :2]
            headings = np.radians(np.arange(360))
            weakest = int((base @ (np.cos(headings), np.sin(headings))).max(axis=0).argmin())
            assert turn_when_tilted(piece, pose, margin - 1, -weakest) < 1
            assert turn_when_tilted(piece, pose, margin + 1, -weakest) > 5


def dented():
    """A drum with a funnel in its top, 15 mm in radius and in depth. It has no flat face there to be cut along."""
    return trimesh.creation.revolve([(0, 0), (20, 0), (20, 20), (15, 20), (0, 5)], sections=96)


def test_the_map_of_strays_shows_a_dent_that_was_filled(tmp_path):
    form = solid_of(dented(), tmp_path, fit=20).form
    mesh, distances = stray_map(form)
    # The middle of the hull's lid is furthest from the funnel's wall, which slopes at 45°.
    assert (distances.max(), form.strays) == pytest.approx((15 / math.sqrt(2),) * 2, abs=0.3)
    assert mesh.vertices[distances.argmax()] == pytest.approx((0, 0, mesh.bounds[1, 2]), abs=1)


def test_a_picture_of_solids_and_a_cut_out(teeter, tmp_path):
    dented().export(tmp_path / "drum.stl")
    (tmp_path / "set.toml").write_text(EXACT + 'drum = { mesh = "drum.stl", unit = "mm", fit = 15 }')
    assert teeter("piece", "info", "set.toml", "drum", "block", "ball", "tiger", "--picture", "it.png")[0] == 0
    drum_row, block_row, _, _ = np.split(np.array(Image.open(tmp_path / "it.png").convert("RGB"), int), 4)
    strays = drum_row[:, 352:500]
    assert (strays[..., 0] - strays[..., 2] > 100).sum() > 200
    assert (block_row[..., 2] - block_row[..., 0] > 80).sum() > 5000


@pytest.mark.parametrize("kind", ["stl", "glb"])
def test_an_exported_solid_imports_as_the_same(kind, solid, teeter, tmp_path):
    ell().export(tmp_path / "ell.stl")
    _, _, before = solid("ell.stl")
    assert teeter("piece", "export", "set.toml", "--out", f"out.{kind}")[0] == 0
    figures, entry, after = solid(f"out.{kind}")
    assert (entry["unit"], entry["up"]) == {"stl": ("mm", "z"), "glb": ("m", "y")}[kind]
    assert (after.volume, figures["parts"]) == (pytest.approx(before.volume, rel=1e-5), 2)
    assert after.form.tensor == pytest.approx(before.form.tensor, abs=1e-3)


def test_an_stl_of_several_is_watertight_and_on_the_bed(teeter, tmp_path):
    soup(box().triangles, box(at=(10, 5, 5)).triangles).export(tmp_path / "two.stl")
    (tmp_path / "set.toml").write_text(EXACT + 'two = { mesh = "two.stl", unit = "mm", fit = 9 }')
    assert teeter("piece", "export", "set.toml", "block", "log", "ball", "two", "goose", "--out", "all.stl")[0] == 0
    bodies = sorted(trimesh.load_mesh(tmp_path / "all.stl").split(only_watertight=False), key=lambda body: body.volume)
    assert [(body.is_volume, body.bounds[0, 2]) for body in bodies] == [(True, 0)] * 5
    volumes = [bodies[number].volume for number in (0, -2, -1)]
    assert volumes == pytest.approx([math.pi * 12**3 / 6, 19_600, 36_750], rel=1e-3)


def test_a_glb_keeps_colours_and_texture(solid, teeter, tmp_path):
    def again(*which):
        assert teeter("piece", "export", *which, "--out", "out.glb")[0] == 0
        return solid("out.glb")[2]

    (tmp_path / "exact.toml").write_text(EXACT)
    assert colour_at(again("exact.toml", "block"), (0, 0, 7)) == pytest.approx(ImageColor.getrgb("#3a7bd5"), abs=3)

    painted = box()
    painted.visual.vertex_colors = np.where(painted.vertices[:, :1] < 0, (200, 90, 0), (0, 90, 200)).astype(np.uint8)
    painted.export(tmp_path / "it.ply")
    textured(box(), halves((200, 90, 0), (0, 90, 200))).export(tmp_path / "it.obj")
    for name in ("it.ply", "it.obj"):
        solid(name)
        twin = again("set.toml")
        seen = [colour_at(twin, (x, 0, 0)) for x in (-20, 20)]
        assert np.array(seen) == pytest.approx(np.array([(200, 90, 0), (0, 90, 200)]), abs=4)


def test_a_solid_cannot_be_cut_from_a_sheet(teeter, tmp_path):
    (tmp_path / "set.toml").write_text(EXACT)
    status, _, err = teeter("piece", "export", "set.toml", "tiger", "log", "--out", "sheet.svg")
    assert (status, "sheet.svg: 'log' is a solid" in err, (tmp_path / "sheet.svg").exists()) == (2, True, False)


def test_a_density_that_is_not_kept_says_so(teeter):
    box().export("it.stl")
    _, _, err = teeter("piece", "import", "it.stl", "--solid", "--out", "set.toml", "--density", 2400)
    assert "add `density = 2400`" in err


def test_a_study_in_which_nothing_is_legal_names_the_rule(teeter, tmp_path):
    tile = 'scenario = { pieces.tile.box = [40, 40, 5], step = [{ place = "tile" }] }'
    (tmp_path / "tile.toml").write_text(f"{tile}\ntrials = 2\nnoise.x = 1")
    _, _, err = teeter("study", "tile.toml", "--out", "out", "--workers", "1")
    assert "Most break the rule narrow_side" in err
