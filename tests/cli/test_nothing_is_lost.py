"""No command replaces a file that it reads, however it came to read it."""

import gzip
import json
import shutil
import tomllib
from pathlib import Path

import pytest
import typer.main

from sim.cli.app import app

CASES = Path(__file__).parents[1] / "data/files"
FORMATS = Path(__file__).parents[1] / "data/formats"

SOLIDS = '[pieces]\ncrate = { mesh = "crate.obj", unit = "mm" }\ninch = { mesh = "inch.stl", unit = "in" }\n'
SOLIDS += "one.box = [30, 20, 10]\ntwo.box = [30, 20, 10]\n"
FILES = {
    "s.toml": SOLIDS,
    "flat.toml": "".join(f"[pieces.{name}]\noutline = [[0, 0], [30, 0], [30, 20], [0, 20]]\n" for name in "ab"),
    "run.toml": 'use = ["s.toml"]\nrules = ["standing"]\nstep = [{ place = "crate" }]\n',
    "study.toml": 'scenario = "run.toml"\ntrials = 1\nnoise.x = 1\n',
    "bot.py": "class Idle:\n    def command(self, view): ...\n",
}
CRATE = ["crate.obj", "crate.mtl", "crate.png"]
SET = ["s.toml", "inch.stl", *CRATE]
SCENARIO = ["run.toml", *SET]

COMMANDS = {
    "piece import crate.obj --solid --unit mm --out new.toml --picture OUT.png": CRATE,
    "piece import crate.obj --unit mm --out new.toml --picture OUT.png": CRATE,
    "piece import pig.svg --out s.toml --replace --picture OUT.svg": ["pig.svg", "inch.stl", *CRATE],
    "piece import pig.svg --out OUT.toml": ["pig.svg"],
    "piece info s.toml one --picture OUT.png": SET,
    "piece export s.toml one --out OUT.stl": SET,
    "run run.toml --picture OUT.png": SCENARIO,
    "run first-tower run.toml --picture OUT-1.png": ["crate.png"],
    "balance run.toml --picture OUT.png": SCENARIO,
    "risk run.toml --x 1 --trials 1 --picture OUT.png": SCENARIO,
    "risk run.toml --x 1 --trials 1 --out OUT.toml": SCENARIO,
    "export run.toml --out OUT.glb": SCENARIO,
    "view run.toml --size 100x100 --out OUT.png": SCENARIO,
    "view game.teeter --size 100x100 --at 0 --out OUT.png": ["game.teeter"],
    "solve --pieces flat.toml --out OUT.toml": ["flat.toml"],
    "solve --tower run.toml --pieces s.toml --order crate,one --out OUT.toml": SCENARIO,
    "duel --pieces s.toml --players bot.py:Idle,easy --record OUT.teeter": ["bot.py", *SET],
    "tournament --pieces s.toml --record OUT.teeter": SET,
    "turns --pieces s.toml --record OUT.teeter": SET,
    "mend flat.toml --out OUT.toml": ["flat.toml"],
    "mend flat.toml --out new.toml --picture OUT.png": ["flat.toml"],
    "study study.toml --workers 1 --out OUT/report.html": ["study.toml", "crate.png"],
    "dataset --pieces s.toml --towers 2 --workers 1 --out OUT/pieces.toml": SET,
}
"""And what each reads. OUT is a link to one of those; a folder or a numbered picture is named without its ending."""

OTHERS = {"play", "race", "replay", "compare", "trial"}
"""The first writes only new names, the next three read or write nothing, and the last has a test of its own."""


@pytest.fixture
def files(tmp_path, teeter):
    shutil.copytree(CASES, tmp_path, dirs_exist_ok=True)
    shutil.copy(FORMATS / "record-1.teeter", tmp_path / "game.teeter")
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


def test_every_command_is_tried():
    assert {command.split()[0] for command in COMMANDS} | OTHERS == set(typer.main.get_command(app).commands)


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_no_output_replaces_an_input(command, files, teeter, screen):
    *words, out = command.split()
    link = Path(out)
    link.parent.mkdir(exist_ok=True)
    for name in COMMANDS[command]:
        before = Path(name).read_bytes()
        link.unlink(missing_ok=True)
        link.symlink_to(Path(name).absolute())
        status, _, said = teeter(*words, link.parts[0].replace("-1", ""))
        assert (status, Path(name).read_bytes()) == (2, before), name
        assert any(words in said for words in ("would be lost", "would be overwritten", "not valid TOML")), said


def test_by_its_own_name_or_a_hard_link(files, teeter):
    Path("twin.stl").hardlink_to("inch.stl")
    for out in ("inch.stl", "twin.stl", "none/../inch.stl"):
        status, _, said = teeter("piece", "export", "s.toml", "--out", out)
        assert (status, "would be lost" in said) == (2, True)
    assert Path("inch.stl").read_bytes() == (CASES / "inch.stl").read_bytes()


def test_a_map_that_is_named_but_not_used_is_spared_too(files, teeter):
    Path("crate.mtl").write_text("newmtl m\nmap_Bump -bm 2 crate.png")
    for _ in ("as the mesh is read", "and from the cache"):
        assert teeter("piece", "info", "s.toml", "one", "--picture", "crate.png")[0] == 2


def test_replacing_keeps_the_material_and_the_comments(files, teeter):
    path = Path("replace-drops.toml")
    path.write_text(path.read_text().replace("7800", "7800 # steel\n# measured\nfit = 3"))
    status, _, _ = teeter("piece", "import", "brick.stl", "--out", path, "--solid", "--unit", "mm", "--replace")
    own = {"density": 7800, "friction": 0.2, "colour": "#ff0000"}
    brick = {"mesh": "brick.stl", "unit": "mm", "up": "z"}
    assert (status, tomllib.loads(path.read_text())["pieces"]["brick"]) == (0, brick | own)
    assert "7800 # steel\n# measured\n" in path.read_text()
    assert path.read_text().endswith("\n\n# about the ball\n[pieces.ball]\nsphere=10\n")

    for _ in ("by paint", "and again"):
        _, _, said = teeter("piece", "import", "pig.svg", "--name", "Brick", "--out", path, "--replace")
        [pig, _] = tomllib.loads(path.read_text())["pieces"].values()
        assert (own.items() <= pig.items(), "mesh" in pig, 'colour = "#f2a0b0"' in said) == (True, False, True)
        assert path.read_text().endswith("\n\n# about the ball\n[pieces.ball]\nsphere=10\n")
        assert path.read_text().count("#") == 4 + len(pig["paint"]) + 1


@pytest.mark.parametrize("entry", ["brick = { sphere = 9, density = 900 }", "brick.sphere = 9\nbrick.density = 900"])
def test_replacing_a_piece_with_no_heading(entry, files, teeter):
    Path("set.toml").write_text(f"[pieces]\n{entry}\n# about the ball\nball.sphere = 10\n")
    assert teeter("piece", "import", "brick.stl", "--out", "set.toml", "--solid", "--replace")[0] == 0
    text = Path("set.toml").read_text()
    assert (tomllib.loads(text)["pieces"]["brick"]["density"], "# about the ball\nball" in text) == (900, True)


@pytest.mark.parametrize("kind", ["record", "turns-record"])
def test_a_record_names_no_file(kind, files, teeter):
    record = json.loads(gzip.decompress((FORMATS / f"{kind}-1.teeter").read_bytes()))
    record["pieces"][next(iter(record["pieces"]))] = {"mesh": "brick.stl", "unit": "mm"}
    Path("odd.teeter").write_bytes(gzip.compress(json.dumps(record).encode()))
    status, _, said = teeter("replay", "odd.teeter")
    assert (status, "names a file" in said) == (2, True)
