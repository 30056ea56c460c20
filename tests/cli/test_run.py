import json
import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread

from sim.draw.colours import GREEN, RED
from sim.pieces.animals import animal

GOOSE = '[[step]]\nplace = "goose"\n'
BRICK = "[pieces.brick]\noutline = [[0, 0], [40, 0], [40, 10], [0, 10]]\n"
START = '[[start]]\npiece = "brick"\n'


def fresh_process(*arguments):
    return subprocess.run([sys.executable, "-m", "sim", *arguments], capture_output=True, text=True, check=True)


@pytest.mark.slow
def test_output_is_the_same_alone_twice_and_after_others_with_no_banner(tmp_path):
    crash = tmp_path / "crash.toml"
    crash.write_text(GOOSE + '[[step]]\nplace = "octopus"\nangle = 50\nyaw = 30\ndrop = 120\n')
    alone = fresh_process("run", crash, "--json")
    many = fresh_process("run", "standing-illegal", "slide-slips", crash, crash, "first-tower", crash, "--json")
    lines = many.stdout.splitlines(keepends=True)
    assert lines[2] == lines[3] == lines[5] == alone.stdout
    assert alone.stderr == many.stderr == ""


def test_help_loads_no_physics():
    code = "import sys, sim.cli.app; print({'numpy', 'pybullet', 'pydantic', 'pyglet'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_ruling_in_words(teeter):
    status, out, _ = teeter("run", "first-tower", "narrow-side-illegal")
    assert status == 0
    assert "table > tiger > squirrel > octopus > goose" in out
    assert "The tiger lies on its flat side." in out


def test_a_folder_goes_on_past_bad_files_and_the_highest_status_wins(teeter):
    Path("a.toml").write_text(GOOSE + "[expect]\nlegal = false\n")
    assert teeter("run", ".")[0] == 1
    assert "expected false; got true" in teeter("run", ".")[1]
    for name, text in (("b", "nonsense"), ("c", GOOSE), ("set", BRICK)):
        Path(f"{name}.toml").write_text(text)
    status, out, err = teeter("run", ".", "--json")
    a, b, c = map(json.loads, out.splitlines())
    assert (status, a["passed"], b["file"], c["passed"]) == (2, False, "b.toml", True)
    assert b["error"] in err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_people_save_them(teeter, encoding):
    Path("clean.toml").write_text('name = "Gänse"\n' + GOOSE, encoding="utf-8")
    Path("saved.toml").write_text('name = "Gänse"\n' + GOOSE.replace("goose", "Goose "), encoding, newline="\r\n")
    assert teeter("run", "saved.toml", "--json") == teeter("run", "clean.toml", "--json")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[[step]]\nplace = "tigre"', ["step 1", "Did you mean 'tiger'"]),
        ('[[step]]\nplaec = "tiger"', ["step 1", "Did you mean 'place'"]),
        (GOOSE + "angel = 3", ["step 1", "Did you mean 'angle'"]),
        (GOOSE + "wait = 3", ["step 1", "another [[step]]"]),
        (GOOSE + "x = nan", ["step 1, x", "finite"]),
        (GOOSE + "x = true", ["step 1, x", "not a number"]),
        (GOOSE + 'x = "3 mm"', ["step 1, x", "without quotes or units"]),
        (GOOSE + "x = 1" + "0" * 400, ["step 1, x"]),
        (GOOSE + "drop = -1", ["step 1, drop", "0"]),
        (GOOSE + 'on = "tiger"', ["step 1", "'tiger'"]),
        (GOOSE + 'id = "Table"', ["step 1", "is taken"]),
        (GOOSE + GOOSE, ["step 2", "is taken", "id ="]),
        (GOOSE + "x = 1,5", ["line 3"]),
        ('[step]\nplace = "goose"', ["step", "[[double brackets]]"]),
        ("step = [1]", ["step 1", "not a table"]),
        ("[[step]]\nwait = 1e9", ["step 1, wait", "600"]),
        ("[[step]]\nwait = 500\n" * 2, ["1000 s", "600"]),
        ("[material]\nfrction = 1", ["material", "Did you mean 'friction'"]),
        ("[material]\ndensity = 0", ["material, density"]),
        ('[roll]\ntop = "gose"', ["roll", "Did you mean 'goose'"]),
        ('[expect]\nviolations = ["narrowside"]', ["expect, violations 1", "narrow_side"]),
        (GOOSE + '[expect]\norder = ["gose"]', ["expect", "Did you mean 'goose'"]),
        ("[expect]\nheight = 40", ["expect, height", "min = "]),
        ("format = 2\nnovelty = 1", ["format 2", "Upgrade"]),
        ('use = ["gone.toml"]', ["gone.toml", "no such file"]),
        ("[pieces.bow]\noutline = [[0, 0], [9, 9], [9, 0], [0, 9]]", ["bow", "crosses itself near (4.5, 4.5)"]),
        ("[pieces.dot]\noutline = [[0, 0], [0.04, 0], [0, 0.04]]", ["dot", "millimetres"]),
        ("[pieces.line]\noutline = [[0, 0], [9, 9]]", ["line, outline", "at least 3"]),
        (BRICK + "holes = [[[50, 1], [60, 1], [60, 5]]]", ["brick", "hole"]),
        (BRICK + "thickness = 1e6", ["brick", "1 to 1000"]),
        (BRICK + START, ["start 1, z", "missing"]),
        (BRICK + START + "z = 0", ["start 1", "table", "5.00"]),
        (BRICK + START + "z = 5\n" + START + 'z = 12\nid = "two"', ["start 2", "'two' starts inside 'brick'"]),
        (BRICK + START + "z = 5\n" + START + 'z = 5\nid = "two"', ["start 2", "'two' starts inside 'brick'"]),
        ("a = " + "[" * 5000, ["TOML"]),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_input_names_the_file_the_place_and_the_mend(teeter, text, words):
    Path("bad.toml").write_text(text)
    status, out, err = teeter("run", "bad.toml")
    assert (status, out) == (2, "")
    assert all(word in err for word in ["bad.toml", *words]), err


def test_a_misspelt_bundled_name(teeter):
    assert "Did you mean 'first-tower'" in teeter("run", "frist-tower")[2]
    assert "first-tower" in teeter("run", "--list")[1]


def test_pictures_show_paint_and_mark_only_violations(teeter):
    def shows(number, colour):
        return (abs(imread(f"t-{number}.png")[:, :840, :3] - to_rgb(colour)).max(axis=2) < 0.01).any()

    assert teeter("run", "first-tower", "one-by-one-illegal", "--picture", "t.png")[0] == 0
    assert all(shows(1, colour) for colour in (GREEN, animal("octopus").colour, animal("tiger").colour))
    assert (shows(1, RED), shows(2, RED)) == (False, True)


def test_pictures_take_any_name_and_refuse_bad_places(teeter):
    Path("odd.toml").write_text("name = '$\\frac{ 虎 $'", encoding="utf-8")
    assert teeter("run", "odd.toml", "--picture", "new/odd.svg")[0] == 0
    assert teeter("run", "odd.toml", "--picture", "odd.toml")[0] == 2
    assert teeter("run", "odd.toml", "--picture", "odd.toml/x.png")[0] == 2
    assert sorted(path.name for path in Path().rglob("*")) == ["new", "odd.svg", "odd.toml"]


def test_a_warning_goes_beside_the_answer(teeter, tmp_path):
    (tmp_path / "big.toml").write_text('pieces.b.outline = [[0, 0], [500, 0], [0, 50]]\n[[step]]\nplace = "b"')
    status, out, err = teeter("run", "big.toml", "--json")
    assert (status, json.loads(out)["legal"]) == (0, True)
    assert err == f"warning: big.toml: {json.loads(out)['warnings'][0]}\n"


@pytest.mark.parametrize("command", ["run", "balance"])
def test_only_a_long_run_shows_progress(command, teeter, monkeypatch):
    assert teeter(command, "first-tower", "--json")[2] == ""
    monkeypatch.setattr("sim.cli.output.QUICK", 0)
    _, out, err = teeter(command, "first-tower", "--json")
    assert "step 4 of 4" in err.splitlines()[-1]
    assert json.loads(out)["name"] in err


def test_a_pile_that_need_only_stand_is_not_called_legal(teeter, tmp_path):
    pile = 'rules = ["standing"]\nstep = [{ place = "tiger", lean = 90 }, { place = "goose", x = %d, lean = 90 }]'
    (tmp_path / "apart.toml").write_text(pile % 100)
    (tmp_path / "falls.toml").write_text(pile % 40)
    assert teeter("run", "apart.toml")[1].splitlines() == ["apart", "  It stands, 14.0 mm high."]
    assert teeter("run", "falls.toml")[1].splitlines()[1] == "  It does not stand."


@pytest.mark.parametrize(("rules", "told"), [("", True), ('rules = ["narrow_side"]', False)])
def test_solids_that_break_the_duels_rules_are_told_of_rules(rules, told, teeter, tmp_path):
    (tmp_path / "tile.toml").write_text(rules + '\npieces.tile.box = [40, 40, 5]\nstep = [{ place = "tile" }]')
    _, out, err = teeter("run", "tile.toml")
    assert "lies on its flat side" in out
    assert ('rules = ["standing"]' in err) == told
