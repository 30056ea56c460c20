"""Many imports into one set, and sheets to cut from it."""

import json
import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path

import ezdxf
import numpy as np
import pytest
import shapely
from PIL import ImageColor

import sim
from sim.pieces.animals import animal
from sim.pieces.paint import coat
from sim.pieces.sets import read_set
from sim.scenario import write
from tests.workshop.boot import HAIR, PATH, svg

PLATE = {
    "outline": [[0, 0], [60, 0], [60, 40], [0, 40]],
    "holes": [[[10, 10], [50, 10], [50, 18], [18, 18], [18, 30], [10, 30]]],
    "thickness": 9,
    "colour": "#cc3333",
    "paint": [{"outline": [[30, 25], [50, 25], [50, 35], [30, 35]], "colour": "#ffffff"}],
}


@pytest.mark.slow
def test_six_imports_at_once_all_arrive(tmp_path):
    (tmp_path / "boot.svg").write_text(svg(PATH))
    command = [sys.executable, "-m", "sim", "piece", "import", "boot.svg", "--out", "set.toml", "--name"]
    processes = [subprocess.Popen([*command, name], cwd=tmp_path) for name in "abcdef"]
    assert [process.wait() for process in processes] == [0] * 6
    assert sorted(piece.name for piece in read_set(tmp_path / "set.toml")) == list("abcdef")


def test_several_files_in_one_call(teeter):
    Path("boot.svg").write_text(svg(PATH))
    Path("bad.svg").write_text("<html/>")
    Path("holed.svg").write_text(svg(f'<g {HAIR}>{PATH}<circle cx="7" cy="7" r="3"/></g>'))
    files = ("boot.svg", "bad.svg", "holed.svg")
    status, out, err = teeter("piece", "import", *files, "--out", "set.toml", "--json", "--picture", "all.png")
    boot, bad, holed = map(json.loads, out.splitlines())
    assert (status, boot["holes"], bad["file"], holed["holes"], "note: holed.svg: " in err) == (
        2,
        0,
        "bad.svg",
        1,
        True,
    )
    assert ([piece.name for piece in read_set(Path("set.toml"))], Path("all.png").exists()) == (["boot", "holed"], True)
    assert "It has 1 hole." in teeter("piece", "info", "set.toml", "holed")[1]
    assert "--name is for one file" in teeter("piece", "import", *files, "--out", "set.toml", "--name", "x")[2]


def test_a_name_from_a_macos_file_can_be_typed(teeter):
    apart = unicodedata.normalize("NFD", "Bär")
    Path(f"{apart}.svg").write_text(svg(PATH))
    assert teeter("piece", "import", f"{apart}.svg", "--out", "set.toml")[0] == 0
    assert [piece.name for piece in read_set(Path("set.toml"))] == ["Bär"]
    assert teeter("piece", "info", "set.toml", apart)[0] == 0

    write.save({"pieces": {apart: PLATE}}, Path("old.toml"))
    shutil.copy(f"{apart}.svg", "other.svg")
    assert "already" in teeter("piece", "import", "other.svg", "--out", "old.toml", "--name", "bär")[2]
    assert sim.run({"use": ["old.toml"], "step": [{"place": "Bär"}], "expect": {"order": ["BÄR"]}}).passed


def test_control_characters_do_not_reach_the_terminal(teeter):
    Path("key.toml").write_text('"\\u001b[2J\\u0007\\u009b" = 1\n')
    Path("layer.dxf").write_text("0\nSECTION\n2\nENTITIES\n0\n\x1b]0;title\x07\n8\n0\n0\nENDSEC\n0\nEOF\n")
    for arguments in (("run", "key.toml"), ("piece", "import", "layer.dxf", "--out", "set.toml"), ("run", "\x1b[31m")):
        _, out, err = teeter(*arguments)
        assert all(letter.isprintable() for letter in (out + err).replace("\n", ""))
    assert "\\x1b[2J" in teeter("run", "key.toml")[2]


@pytest.mark.parametrize("kind", ["svg", "dxf", "3mf", "stl", "glb"])
def test_what_is_exported_comes_back_as_the_same_piece(kind, teeter, imported):
    write.save({"pieces": {"<plate> & Bär": PLATE}}, Path("own.toml"))
    [plate] = read_set(Path("own.toml"))
    engrave = ["--engrave"] if kind in ("svg", "dxf") else []
    assert teeter("piece", "export", "own.toml", "--out", f"out.{kind}", "--copies", 3, *engrave)[0] == 0
    piece, _, notes = imported(f"out.{kind}")
    assert ((piece.outline ^ plate.outline).area, piece.thickness) == pytest.approx((0, 9), abs=0.05)
    assert ("Of 3 separate bodies" in notes, bool(piece.paint)) == (True, bool(engrave))
    assert (piece.colour == plate.colour) == (kind == "3mf")


@pytest.mark.parametrize("kind", ["svg", "dxf"])
def test_a_kerf_moves_the_beam_out_of_the_wood(kind, teeter, imported):
    write.save({"pieces": {"plate": PLATE}}, Path("own.toml"))
    teeter("piece", "export", "own.toml", "--out", f"out.{kind}", "--kerf", 0.4)
    _, path, _ = imported(f"out.{kind}")
    assert path.bounds == pytest.approx((0, 0, 60.4, 40.4))
    assert shapely.Polygon(path.interiors[0]).bounds == pytest.approx((10.4, 10.4, 50, 30))
    assert "cutting sheet" in teeter("piece", "export", "own.toml", "--out", "out.stl", "--kerf", 0.4)[2]
    assert "--kerf is -1" in teeter("piece", "export", "own.toml", "--out", "out.svg", "--kerf", -1)[2]


def test_engraving_is_the_paint_that_shows(teeter, imported):
    teeter("piece", "export", "tiger", "--out", "tiger.svg", "--engrave")
    tiger = animal("tiger")
    pixels = np.array(coat(tiger.colour, tiger.paint, 4000, scale=50))
    shown = (pixels != ImageColor.getrgb(tiger.colour)).any(axis=2).sum() / 50**2
    piece, _, _ = imported("tiger.svg")
    assert sum(patch.shape.area for patch in piece.paint) == pytest.approx(shown, rel=0.02)
    teeter("piece", "export", "tiger", "--out", "tiger.dxf", "--engrave")
    document = ezdxf.readfile("tiger.dxf")
    assert not document.audit().has_errors
    assert [each.dxf.layer for each in document.modelspace()][-2:] == ["ENGRAVE", "CUT"]
