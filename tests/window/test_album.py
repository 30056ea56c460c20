"""Nothing that a player makes is lost."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import sim
from sim.cli.play import _app
from sim.draw.colours import RED
from sim.files.writing import write_atomically
from sim.games.puzzles.collection import ours
from sim.games.registry import Mode
from sim.window.album import Album, title_of
from sim.window.games.duel.table import READY
from sim.window.games.puzzles.screen import PuzzleScreen
from tests.window import duels, puzzles
from tests.window.stage import Stage
from tests.window.test_turns import begin, play_to_the_end, put_down
from tests.window.xvfb import RealStage

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests/data/formats"

BUILDER = """
import time
from sim.cli.play import _app
from tests.window.xvfb import RealStage

stage = RealStage((800, 600), app=_app(None, 1))
stage.click("Free play")
for name in ("octopus", "goose"):
    stage.clicks(name, "Put down")
    stage.wait(2.5)
stage.click("tiger")
print(stage.pose("goose").z, flush=True)
while True:
    stage.run_frame()
    time.sleep(0.01)
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """As `teeter play` does. Each start is in another folder, once the last window has written all it had."""
    monkeypatch.setenv("TEETER_HOME", str(tmp_path / "home"))
    stages = []

    def started(kind=Stage, pieces=None):
        for stage in stages:
            stage.app.album.wait()
        (folder := tmp_path / str(len(stages))).mkdir()
        monkeypatch.chdir(folder)
        stages.append(kind((800, 600), app=_app(pieces, len(stages))))
        return stages[-1]

    return started


def build(stage, *names):
    for name in names:
        stage.clicks(name, "Put down")
        stage.wait(2.5)


@pytest.mark.slow
def test_a_game_that_is_killed_in_the_middle_of_a_build_is_found_again_from_another_folder(screen, start, tmp_path):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(
        [sys.executable, "-c", BUILDER], cwd=tmp_path, env=environment, stdout=subprocess.PIPE
    ) as game:
        goose = float(game.stdout.readline())
        game.send_signal(signal.SIGKILL)

    stage = start(RealStage)
    stage.clicks("Album", "Tower of 2", "Back", "Back", "Continue")
    stage.wait(1)
    stage.shell.window.close()
    assert stage.person.world.ids == ["octopus", "goose"]
    assert stage.pose("goose").z == pytest.approx(goose, abs=0.1)
    assert len(stage.app.preferences.best) == 1


def test_a_build_is_in_the_album_once_at_its_highest_and_the_tile_asks_before_it_wipes_it(start):
    stage = start()
    stage.click("Free play")
    build(stage, "octopus", "goose")
    stage.person.world.nudge("goose", (600, 0, 0))
    stage.wait(3)
    (kept,) = stage.app.album.entries()
    assert sim.run(kept).order == ("octopus", "goose")

    stage = start()
    stage.clicks("Free play", "Go on with it")
    assert len(stage.person.world.ids) == 2
    stage.clicks("Pause the game", "Main menu", "Free play", "Start anew")
    assert (stage.person.world.ids, stage.app.album.entries()) == ([], [kept])


def test_a_kept_build_is_shown_as_it_was_and_can_be_shared_and_deleted(start):
    stage = start()
    Path("tower-1.toml").write_text("start = [{ piece = 'tiger', z = 7, lean = 90 }]")
    stage.clicks("Album", "tower-1.toml")
    stage.wait(2)
    assert not any(RED in sprite.arguments for sprite in stage.app.picture().sprites)
    assert "Delete" not in stage.labels, "It is not the album's."

    stage.clicks("Back", "Back", "Free play")
    build(stage, "octopus", "goose")
    stage.clicks("Pause the game", "Main menu", "Album", "Tower of 2", "Share", "Delete", "No, keep it")
    shared = Path(os.environ["TEETER_HOME"], "exported")
    assert sorted(path.name for path in shared.iterdir()) == ["Tower of 2-1.toml", "Tower of 2-1.toml.png"]
    stage.clicks("Delete", "Delete")
    assert stage.labels == ["tower-1.toml", "Back"]
    assert sim.run(shared / "Tower of 2-1.toml").legal


@pytest.mark.slow
def test_taking_turns_goes_on_after_a_restart_and_its_record_is_whole(start):
    stage = start()
    game = begin(stage, "person", "person")
    put_down(stage, 0)

    stage = start(pieces=Path("toys"))
    stage.click("Continue")
    stage.wait(1)
    again = stage.app.screen.game
    assert (again.report.moves, again.animal) == (game.report.moves, game.animal)
    play_to_the_end(stage)
    stage.clicks("Main menu", "Album", title_of(stage.saved()))
    (report,) = stage.app.screen.playback._games
    assert report.moves[0] == game.report.moves[0]
    assert all(list(track) == sorted(track, key=lambda keyframe: keyframe[0]) for track in report.tracks.values())
    assert "Continue" not in start().labels


def test_a_match_keeps_its_coins_and_its_dice(start):
    stage = start()
    stage.clicks("Two players", "Start")
    stage.wait(READY + 0.1)
    duels.call(stage)
    stage.click("Next")
    roll = stage.app.screen.duel.roll

    stage = start()
    stage.click("Continue")
    assert (stage.app.screen.outcome.wins, stage.app.screen.duel.roll) == ([0, 1], roll)
    for _ in range(2):
        stage.wait(READY + 0.1)
        duels.call(stage)
        stage.click("Next")
    assert title_of(stage.saved()) == "Green wins! Match"


def test_a_puzzle_keeps_its_build_and_that_a_hint_was_used(start):
    stage = start()
    game = puzzles.show(stage, ours()[3].path).game
    first = next(iter(game.puzzle.given.values()))
    game.used_hint = True
    puzzles.place(stage, first.piece.name, 0, 60)

    stage = start()
    stage.click("Continue")
    puzzles.wait_until(stage, lambda: isinstance(stage.app.screen, PuzzleScreen))
    assert (stage.person.world.ids, stage.app.screen.game.used_hint) == ([first.id], True)


def test_a_race_goes_on_with_the_dice_as_they_lay(start):
    stage = start()
    stage.clicks("Jungle race", "Start", "Roll")
    state = stage.app.screen.game.state
    stage = start()
    stage.click("Continue")
    assert stage.app.screen.game.state == state
    assert "die 3" in stage.labels


@pytest.mark.parametrize("mode", [Mode.FREE_PLAY, Mode.PUZZLES, Mode.CLIMB, Mode.TWO_PLAYERS, Mode.RACE])
def test_format_1_still_goes_on(start, mode):
    name = f"{mode.name.lower()}.unfinished"
    (folder := Path(os.environ["TEETER_HOME"], "unfinished")).mkdir(parents=True)
    shutil.copy(SAMPLES / "unfinished-1" / name, folder)
    stage = start()
    stage.click("Continue")
    puzzles.wait_until(stage, lambda: stage.app.screen.mode is mode)
    assert stage.app.screen.progress is not None


def test_a_damaged_game_is_told_of_and_stops_nothing(start):
    (folder := Path(os.environ["TEETER_HOME"], "unfinished")).mkdir(parents=True)
    (folder / "race.unfinished").write_bytes((SAMPLES / "unfinished-1/race.unfinished").read_bytes()[:40])
    stage = start()
    stage.click("Continue")
    assert "cut short or damaged" in stage.words
    stage.clicks("Jungle race", "Start anew", "Start")


@pytest.mark.parametrize("title", ["../../up", "a/b:c*?", ".hidden", "x" * 500, "Zoë [1] wins"])
def test_any_name_stays_in_the_album(title):
    album = Album()
    album.keep(title, ".toml", lambda path: path.parent.mkdir(exist_ok=True) or path.touch())
    (kept,) = album.entries()
    assert kept.parent == album.folder


def test_building_on_a_kept_tower_asks_before_it_clears_another(start):
    stage = start()
    stage.click("Free play")
    build(stage, "tiger", "squirrel")
    stage.clicks("Tools", "Clear", "Tools")
    build(stage, "octopus")
    stage.clicks("Pause the game", "Main menu", "Album", "Tower of 2")
    stage.wait(2)
    stage.clicks("Build on", "No, keep it", "Build on", "Yes, build on")
    assert set(stage.app.screen.game.world.ids) == {"tiger", "squirrel"}


def test_a_damaged_file_can_be_taken_out_of_the_album_and_its_error_goes_with_it(start):
    stage = start()
    stage.app.album.keep("Broken", ".teeter", lambda path: write_atomically(path, b"?"))
    stage.clicks("Album", "Broken")
    assert "not a Teeter record" in stage.words
    stage.click("Delete")
    assert (stage.app.album.entries(), "not a Teeter record" in stage.words) == ([], False)
