import json
import math
import re
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
import shapely
import trimesh
from PIL import Image

from benchmarks.fixtures.shapes import block, random_table
from sim.pieces.animals import ANIMALS, animal
from sim.pieces.cutout import Cutout
from sim.pieces.sets import read_set
from sim.scenario import write
from sim.workshop.facts import thin_parts
from tests.workshop.boot import alike

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("kind", ["stl", "3mf", "glb", "svg", "dxf"])
@pytest.mark.parametrize("name", ANIMALS)
def test_our_animals_come_back(name, kind, teeter, imported):
    assert teeter("piece", "export", name, "--out", f"out.{kind}")[0] == 0
    piece, _, _ = imported(f"out.{kind}")
    assert piece.outline.hausdorff_distance(animal(name).outline) < 0.2
    assert piece.mass(710) == pytest.approx(animal(name).mass(710), rel=0.01)


def test_exports_are_watertight_painted_and_apart(teeter, imported, tmp_path):
    tables = {f"<odd & {seed}>": random_table(seed) for seed in range(6)}
    write.save({"pieces": tables}, tmp_path / "odd.toml")
    volume = sum(piece.volume for piece in read_set(tmp_path / "odd.toml"))
    for kind in ("stl", "svg"):
        teeter("piece", "export", "odd.toml", "--out", f"odd.{kind}")
    mesh = trimesh.load_mesh("odd.stl")
    assert (mesh.is_volume, mesh.body_count, mesh.volume) == (True, 6, pytest.approx(volume, rel=1e-4))
    assert "<odd & 0>" in "".join(ElementTree.parse("odd.svg").getroot().itertext())
    assert "Of 6 separate bodies" in imported("odd.svg")[2]
    teeter("piece", "export", "tiger", "--out", "tiger.glb")
    [tiger] = trimesh.load_scene("tiger.glb").geometry.values()
    assert "#" + bytes(tiger.visual.material.baseColorTexture.getpixel((0, 0))[:3]).hex() == animal("tiger").colour


def test_a_set_is_never_damaged(teeter, tmp_path):
    mine = (
        "# My zoo\r\n[pieces.Whale] # the first\r\noutline = [[0, 0], [9, 0], [0, 9]]\r\n\r\n[pieces.b] # keep me\r\n"
    )
    (zoo := tmp_path / "zoo.toml").write_bytes(before := f"{mine}outline = [[0, 0], [8, 0], [0, 8]]".encode())
    whale = DOCS / "drawings/whale.svg"
    status, _, err = teeter("piece", "import", whale, "--out", zoo)
    assert (status, "--replace" in err, zoo.read_bytes()) == (2, True, before)
    assert teeter("piece", "import", whale, "--out", zoo, "--name", 'Bär "2"')[0] == 0
    assert zoo.read_bytes().startswith(before + b"\r\n\r\n[pieces.")
    assert ".toml" in teeter("piece", "import", whale, "--out", "whale.stl")[2]
    assert teeter("piece", "import", whale, "--out", zoo, "--replace")[0] == 0
    assert [piece.name for piece in read_set(zoo)] == ["Whale", "b", 'Bär "2"']
    assert all(comment in zoo.read_text("utf-8") for comment in ("# My zoo", "# keep me"))
    for text in ('[[step]]\nplace = "tiger"', "not toml", "pieces = { a = { outline = [[0, 0], [9, 0], [0, 9]] } }"):
        zoo.write_text(text)
        assert (teeter("piece", "import", whale, "--out", zoo)[0], zoo.read_text()) == (2, text)


def test_info_on_a_brick(teeter, tmp_path):
    write.save({"pieces": {"brick": block(40, 10, 20)}}, tmp_path / "set.toml")
    facts = json.loads(teeter("piece", "info", "--pieces", "set.toml", "--json", "--picture", "p.png")[1])
    assert (facts["mass"], facts["centre_of_mass"], facts["thin_parts"]) == (5.68, [20, 5], [])
    margins = sorted(stance["tilt_margin"] for stance in facts["stances"])
    assert margins == pytest.approx([math.degrees(math.atan(n)) for n in (1 / 4, 1 / 4, 2, 2)], abs=0.001)
    assert Image.open("p.png").width > 1000


@pytest.mark.parametrize(
    ("extra", "thin"),
    [
        ([(20, 5, 30, 8)], 0),
        ([(20, 5, 30, 7)], 1),
        ([(20, 5, 26, 7), (26, 0, 40, 20)], 1),
        ([(20, 5, 20.5, 7.6), (20.5, 0, 40, 20)], 1),
        ([(20, 0, 40, 1), (20, 10, 30, 12)], 2),
    ],
)
def test_thin_tails_and_necks_are_found(extra, thin):
    piece = Cutout.cut("it", shapely.union_all([shapely.box(*box) for box in ((0, 0, 20, 20), *extra)]))
    assert len(thin_parts(piece)) == thin


def test_ours_are_nowhere_too_thin():
    assert [thin_parts(animal(name)) for name in ANIMALS] == [[]] * 4


@pytest.mark.slow
def test_the_manual_from_four_drawings_to_a_cutting_sheet(teeter, tmp_path):
    shutil.copytree(DOCS / "drawings", tmp_path, dirs_exist_ok=True)
    commands = re.findall(r"^teeter (.*)", (DOCS / "own-animals.md").read_text("utf-8"), re.MULTILINE)
    said = ""
    for command in commands:
        status, out, err = teeter(*shlex.split(command))
        assert status == 0, err
        said += out
    assert "Change the puffer first" in said
    assert "Give the puffer " in said
    assert "hard wins the match" in said
    assert (tmp_path / "sheet.svg").read_text().count("<title") == 8


def test_the_drawings_in_the_manual_give_what_it_says(imported):
    plate, boot = re.findall(r"```xml\n(.*?)```", (DOCS / "importing.md").read_text("utf-8"), re.DOTALL)
    _, outline, _ = imported("plate.svg", plate)
    assert outline.area == pytest.approx(40 * 30 - 16 * math.pi, rel=0.005)
    piece, outline, _ = imported("boot.svg", boot)
    assert alike(outline)
    assert piece.colour == "#ffa500"
    assert [patch.colour for patch in piece.paint] == ["#0000ff"]
