import json
import os
from pathlib import Path

import pytest


def test_a_plan_runs_takes_more_steps_and_balances_as_promised(teeter):
    status, out, _ = teeter("solve", "--bottom", "Goose", "--top", "tiger", "--out", "t.toml", "--json")
    plan = json.loads(out)
    assert (status, plan["order"][::3]) == (0, ["goose", "tiger"])
    assert teeter("solve", "--bottom", "goose", "--top", "tiger", "--json")[1] == out
    status, out, _ = teeter("balance", "t.toml", "--json", "--picture", "t.png")
    assert json.loads(out)["tilt_margin"] == pytest.approx(plan["tilt_margin"], abs=0.1)
    assert Path("t.png").stat().st_size > 10_000
    Path("t.toml").write_text(Path("t.toml").read_text() + "[[step]]\ntilt = 20\n[expect]\nlegal = false\n")
    assert teeter("run", "t.toml")[0] == 0


def test_finding_nothing_is_status_1_and_writes_nothing(teeter):
    Path("set.toml").write_text("[pieces.spike]\noutline = [[0, 0], [40, 0], [20, 34.64]]\n")
    status, _, err = teeter(
        "solve", "--pieces", "set.toml", "--order", "spike,spike,spike", "--friction", 0.05, "--out", "t.toml"
    )
    assert (status, Path("t.toml").exists()) == (1, False)
    assert "no tower" in err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["solve", "--order", "tiger,gose"], "Did you mean 'goose'"),
        (["solve", "--top", "tigger"], "Did you mean 'tiger'"),
        (["solve", "--order", "tiger,goose", "--bottom", "goose"], "does not obey"),
        (["solve", "--pieces", "gone.toml"], "gone.toml"),
        (["solve", "--friction", "nan"], "finite"),
    ],
)
def test_bad_input(teeter, arguments, words):
    status, out, err = teeter(*arguments)
    assert (status, out) == (2, "")
    assert words in err


def test_an_unbalanced_tower_is_an_answer(teeter):
    Path("t.toml").write_text('[[start]]\npiece = "goose"\nz = 90\n')
    assert teeter("balance", "t.toml", "--picture", "t.svg")[:2] == (
        0,
        "t\n  Not balanced. The goose rests on nothing.\n",
    )


def test_a_turned_block_has_its_least_tilt_between_the_sides(teeter):
    Path("t.toml").write_text('pieces.post.box = [10, 30, 50]\n[[start]]\npiece = "post"\nz = 25\nyaw = 30\n')
    answer = json.loads(teeter("balance", "t.toml", "--json")[1])
    assert (answer["least_tilt"], answer["least_heading"] % 180) == (11.31, 30)
    status, out, _ = teeter("balance", "t.toml", "--picture", "t.png")
    assert (status, "any direction: 11.3°" in out) == (0, True)
    assert Path("t.png").stat().st_size > 10_000


def test_going_on_from_a_tower_keeps_its_roll(teeter):
    Path("begun.toml").write_text('[roll]\ntop = "goose"\n[[step]]\nplace = "tiger"\n')
    assert teeter("solve", "--tower", "begun.toml", "--out", "t.toml")[0] == 0
    assert 'top = "goose"' in Path("t.toml").read_text()
    status, _, err = teeter("solve", "--tower", "begun.toml", "--order", "goose,octopus")
    assert (status, "begin with tiger" in err) == (1, True)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no pipes among its files")
def test_saving_to_a_pipe_or_through_a_loop_of_links(teeter):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        assert teeter("solve", "--order", "tiger", "--out", "pipe")[0] == 0
        assert 'place = "tiger"' in pipe.read()
    Path("loop").symlink_to("loop")
    assert teeter("solve", "--order", "tiger", "--out", "loop/t.toml")[0] == 2
