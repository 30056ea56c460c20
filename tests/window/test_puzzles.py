""""""

import shutil
import time
from pathlib import Path

import pytest

import sim
from sim.games.puzzles.collection import ours
from sim.games.puzzles.game import Phase
from sim.scenario.runner import simulate
from sim.scenario.scenario import load
from sim.window.games.free_play import FreePlayScreen
from sim.window.games.puzzles.gallery import PuzzleGallery
from sim.window.games.puzzles.screen import PuzzleScreen
from sim.window.preferences import Memory
from sim.window.shell import Shell
from tests.window.gamepad import Manager
from tests.window.puzzles import carry_to, follow_hints, place, show, wait_until
from tests.window.stage import Stage
from tests.window.xvfb import RealStage

SAMPLE = Path(__file__).parents[1] / "data/formats/puzzle-1.toml"


@pytest.fixture
def plain(tmp_path, monkeypatch):
    """With no ghost, whose forecasts would only take time."""
    monkeypatch.chdir(tmp_path)
    stage = Stage((800, 600))
    stage.app.memory.change(left={"assists": {"ghost": False}})
    return stage


def await_stars(stage):
    while stage.app.screen._steadiness:
        stage.run_frame()
        time.sleep(0.01)


def choose(stage, label):
    stage.click(label)
    wait_until(stage, lambda: isinstance(stage.app.screen, PuzzleScreen | PuzzleGallery))
    stage.wait(0.3)
    return stage.app.screen


@pytest.mark.slow
def test_a_puzzle_is_solved_with_real_events_and_its_stars_outlast_a_restart(screen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, *_, fourth, fifth = ours()[:5]
    stage = RealStage((800, 600))
    stage.app.memory = Memory(tmp_path / "home")
    stage.click("Puzzles")
    assert " 0 /" in stage.words
    assert isinstance(choose(stage, fourth.path.stem), PuzzleGallery)
    game = choose(stage, first.path.stem).game
    for placed in game.puzzle.given.values():
        place(stage, placed.piece.name, placed.pose.x, placed.pose.z + 15)
    wait_until(stage, lambda: game.phase is Phase.WON)
    await_stars(stage)
    stage.shell.window.close()

    stage = RealStage((800, 600))
    stage.app.memory = Memory(tmp_path / "home")
    stage.click("Puzzles")
    assert " 3 /" in stage.words
    assert [sprite.arguments[0] for sprite in stage.app.picture().sprites].count("star") == 1 + 3
    assert isinstance(choose(stage, fifth.path.stem), PuzzleGallery)
    assert isinstance(choose(stage, fourth.path.stem), PuzzleScreen)
    stage.shell.window.close()


@pytest.mark.slow
@pytest.mark.parametrize("entry", ours(), ids=lambda entry: entry.path.stem)
def test_the_hand_solves_every_puzzle_by_the_hints(plain, entry):
    puzzle = show(plain, entry.path).game.puzzle
    assert len(follow_hints(plain, most=len(puzzle.moves), error=8)) == len(puzzle.moves)
    await_stars(plain)
    assert plain.app.preferences.best == {entry.name: 2}, "The stored solution is steady enough, but it took hints."


def test_hints_lead_back_from_a_wrong_start(plain):
    game = show(plain, SAMPLE).game
    place(plain, "tiger", 0, 70)
    place(plain, "brick", 60, 40)
    followed = follow_hints(plain)
    assert followed[-1] == "brick"
    assert "cargo" in followed
    assert game.used_hint


def test_only_the_marked_start_piece_can_be_taken(plain):
    show(plain, SAMPLE)
    plain.grab("sleeper")
    assert not plain.person.busy
    plain.mouse("left", False)
    plain.tap("a", "a", "space")
    assert plain.person.holding == "cargo"


def test_the_tray_swaps_what_is_in_hand(plain):
    game = show(plain, SAMPLE).game
    plain.click("tiger")
    plain.click("brick")
    assert (plain.person.holding, [placed.id for placed in game.tray]) == ("brick", ["tiger"])
    carry_to(plain, -55, 60)
    plain.click("Again")
    assert len(plain.app.screen.game.tray) == 2


def test_keys_alone_solve_one_and_go_on_to_the_next(plain):
    first, second, *_ = ours()
    game = show(plain, first.path).game
    plain.tap("h", "h")
    plain.wait(0.5)
    plain.tap("space")
    plain.tap("s", seconds=0.3)
    plain.wait(0.5)
    plain.tap("space")
    wait_until(plain, lambda: game.phase is Phase.WON, seconds=10)
    plain.wait(0.1)
    plain.tap("enter")
    wait_until(plain, lambda: isinstance(plain.app.screen, PuzzleScreen))
    assert plain.app.screen.game.puzzle.scenario.origin == str(second.path)


def test_a_gamepad_alone_takes_out_undoes_and_takes_from_the_tray(plain):
    pad = Manager(plain).plug()
    game = show(plain, SAMPLE).game
    pad.tap("righttrigger", "righttrigger")
    plain.wait(0.5)
    pad.tap("a")
    while plain.pose("cargo").x < game.basket[0] - 10:
        pad.tap("right", seconds=0.1)
    pad.tap("a")
    plain.wait(1.5)
    assert game.to_take_out == []
    pad.tap("y")
    pad.choose("Undo")
    assert game.to_take_out == ["cargo"]
    pad.choose("brick")
    assert plain.person.holding == "brick"


def test_a_tower_is_saved_as_a_puzzle_that_is_in_the_gallery_and_can_be_given_away(plain):
    plain.app.show(FreePlayScreen(plain.app, simulate(load("first-tower")).scene.layout))
    plain.wait(1)
    plain.clicks("Tools", "Make a puzzle")
    assert sim.run(plain.saved()).passed
    plain.app.go_home()
    plain.click("Album")
    assert plain.labels == ["My puzzle of 4", "Back"]
    plain.clicks("Back", "Puzzles", "From friends")
    choose(plain, "My puzzle of 4")
    assert len(follow_hints(plain)) == 4


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("min = 49", "min = 69", "its own steps do not solve it (height"),
        ('place = "tiger"', 'place = "tigr"', "Did you mean 'tiger'?"),
        ("legal = true", "legal = ", "this is not valid TOML"),
    ],
)
def test_a_bad_file_is_explained_in_the_window_and_the_terminal(plain, teeter, old, new, reason):
    Path("bad.toml").write_text(SAMPLE.read_text().replace(old, new))
    plain.click("Puzzles")
    plain.click("From friends")
    assert isinstance(choose(plain, "bad"), PuzzleGallery)
    assert "bad.toml: " in plain.words
    assert reason in plain.words
    status, _, err = teeter("play", "--puzzle", "bad.toml")
    assert status == 2
    assert reason in " ".join(err.split())


def test_a_friends_file_opens_from_the_command_line_and_has_a_picture(plain, teeter, monkeypatch):
    apps = []
    monkeypatch.setattr(Shell, "__init__", lambda _, app, size: apps.append(app))
    monkeypatch.setattr(Shell, "run", lambda _: None)
    shutil.copy(SAMPLE, "gift.toml")
    assert teeter("play", "--puzzle", "gift.toml")[0] == 0
    assert "Make room for the tiger." in apps[0].picture().words
    plain.click("Puzzles")
    plain.click("From friends")
    while Path("gift.toml") not in plain.app.screen.thumbnails:
        plain.run_frame()
        time.sleep(0.01)
    assert "Clear the raft" in plain.words


def test_teeter_run_warns_of_a_puzzle_that_would_not_open(plain, teeter):
    assert "warning" not in teeter("run", SAMPLE)[2]
    Path("drop.toml").write_text(SAMPLE.read_text().replace('place = "tiger"', 'place = "tiger", drop = 0.1'))
    assert "Leave out the drop" in " ".join(teeter("run", "drop.toml")[2].split())
