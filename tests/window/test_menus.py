"""The menus: what is chosen is played and remembered, and no game is lost unasked."""

import os
import shutil
import time
from io import BytesIO
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
import pytest
from PIL import Image

from sim.cli import play
from sim.files.catalogue import bundled
from sim.window.dialogs import Menu
from sim.window.games.duel.table import READY
from sim.window.games.lesson import LessonScreen
from sim.window.menus.album import thumbnail
from sim.window.menus.main import MainMenu
from sim.window.preferences import Memory
from sim.window.shell import Shell
from tests.window.stage import Stage
from tests.window.xvfb import RealStage

SAMPLES = Path(__file__).parents[1] / "data/formats"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TEETER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def click_right_one(stage, label):
    button = max((each for each in stage.app.picture().buttons if each.label == label), key=lambda each: each.x)
    stage.point(button.x, button.y)
    stage.click()


def started():
    """With the memory that `teeter play` has."""
    return Stage(app=play._app(None, 1))


def test_choices_are_played_and_are_there_after_a_restart(folder):
    stage = started()
    stage.clicks("Settings", "Sound", "Calm", "Back", "Two players", "Blue", "A", "L", "Space", "B", "X", "Rub out")
    stage.click("Done")
    click_right_one(stage, "Hints")
    click_right_one(stage, "10 s")
    stage.clicks("Back", "Jungle race", "Add", "Show the moves")

    stage = started()
    kept = stage.app.preferences
    assert (kept.sound, kept.calm, kept.race.players, kept.race.easy) == (
        False,
        True,
        ("human", "greedy", "human"),
        True,
    )
    assert (kept.left.assists.hints, kept.right.assists.hints) == (True, False)
    stage.clicks("Two players", "Start")
    screen = stage.app.screen
    assert (screen.outcome.players, list(screen.duel.waits)) == (("Al B", "Green"), [10, 0])
    assert [each.assistant.assists.hints for each in screen.controls.people] == [True, False]
    assert [path.name for path in folder.glob("[!.]*")] == ["preferences.toml"]


@pytest.mark.parametrize(("choose", "waits"), [(Stage.click, [0, 20]), (click_right_one, [20, 0])])
def test_either_a_person_or_the_computer_may_have_the_head_start(choose, waits):
    stage = Stage()
    stage.click("Play the computer")
    choose(stage, "20 s")
    stage.click("Medium")
    assert list(stage.app.screen.duel.waits) == waits


def test_in_a_tournament_assists_follow_a_player_from_side_to_side():
    stage = Stage()
    stage.clicks("Two players", "Tournament", "Easy", "Medium", "Hard", "Hints", "Start")
    screen = stage.app.screen
    sides = set()
    for _ in range(2):
        hints = {screen.duel.seats[each.side]: each.assistant.assists.hints for each in screen.controls.people}
        assert hints == {seat: seat != 0 for seat in screen.duel.seats}
        sides.add(screen.duel.seats.index(0))
        stage.click("Roll the dice")
        stage.wait(READY)
        stage.tap("b", "b")
        stage.wait(2.2)
        stage.click("Next")
    assert sides == {0, 1}


def test_a_name_is_typed_with_real_keys_that_mean_nothing_else(screen):
    stage = RealStage((800, 600))
    stage.clicks("Play the computer", "Player")
    stage.tap("m", "o", "space", "x", "backspace", "d", "enter")
    stage.shell.window.close()
    assert (stage.app.preferences.left.name, stage.app.muted) == ("mo d", False)


@pytest.mark.parametrize("seed", range(3))
def test_wherever_clicks_lead_the_buttons_are_big_apart_and_on_the_page(seed, folder):
    stage, rng = Stage((800, 600)), Random(seed)
    stage.app.memory = Memory(folder)
    for _ in range(250):
        buttons = stage.app.picture().buttons
        for button in buttons:
            assert min(button.width, button.height) >= 40
            assert abs(button.x - 480) + button.width / 2 <= 480
            assert abs(button.y - 360) + button.height / 2 <= 360
        for a, b in combinations(buttons, 2):
            assert abs(a.x - b.x) >= (a.width + b.width) / 2 or abs(a.y - b.y) >= (a.height + b.height) / 2
        avoided = ("Quit", "Start", "Album", "Keys", "Let them join", "Buddy", "Easy", "Medium", "Hard")
        rng.choice([button for button in buttons if not button.label.startswith(avoided)]).on_press()
        if not isinstance(stage.app.screen, Menu | MainMenu):
            stage.app.go_home()
    assert Memory(folder).preferences == stage.app.preferences


def test_the_lesson_opens_by_itself_only_until_it_has_been_seen(teeter, monkeypatch):
    first_screens = []

    def skip(_, app, size):
        first_screens.append(type(app.screen))
        app.back()

    monkeypatch.setattr(Shell, "__init__", skip)
    monkeypatch.setattr(Shell, "run", lambda _: None)
    assert [teeter()[0], teeter()[0]] == [0, 0]
    assert first_screens == [LessonScreen, MainMenu]


def test_a_game_that_is_left_can_be_continued(stage):
    stage.clicks("Two players", "Start")
    stage.wait(READY + 0.3)
    game = stage.app.screen
    stage.tap("escape")
    seconds = game.duel.seconds
    stage.clicks("Main menu", "Settings", "Back")
    assert game.duel.seconds == seconds
    stage.click("Continue")
    stage.wait(0.2)
    assert (stage.app.screen, stage.app.waiting) == (game, {})
    assert game.duel.seconds > seconds


def test_neither_an_empty_table_nor_the_lesson_takes_the_place_of_a_waiting_game():
    stage = Stage()
    stage.clicks("Jungle race", "Start", "Roll")
    race = stage.app.screen
    stage.clicks("Pause the game", "Main menu", "Free play", "Pause the game", "Main menu", "Learn")
    stage.tap("escape")
    stage.click("Continue")
    assert stage.app.screen is race


def test_a_game_of_each_mode_can_wait_behind_one_continue():
    stage = Stage()
    stage.clicks("Jungle race", "Start", "Roll")
    race = stage.app.screen
    stage.clicks("Pause the game", "Main menu", "Two players", "Start")
    stage.wait(READY + 0.1)
    duel = stage.app.screen
    stage.clicks("Pause the game", "Main menu")
    assert stage.labels.count("Continue") == 1
    stage.clicks("Jungle race", "Go on with it")
    assert stage.app.screen is race
    stage.clicks("Pause the game", "Main menu", "Two players", "Go on with it")
    assert stage.app.screen is duel


def test_quitting_asks_only_if_a_game_would_be_lost(folder):
    stage = Stage()
    stage.clicks("Jungle race", "Start", "Roll", "Pause the game", "Quit")
    assert stage.app.closed

    folder.mkdir()
    (folder / "unfinished").write_text("A file is in the way.")
    stage = started()
    stage.clicks("Jungle race", "Start", "Roll", "Pause the game", "Quit", "No, stay")
    assert (stage.app.closed, "not being kept" in stage.words) == (False, True)
    stage.clicks("Pause the game", "Quit", "Yes, quit")
    assert stage.app.closed


def test_closing_the_window_on_a_game_that_cannot_be_kept_asks_once(screen, folder):
    folder.write_text("A file is in the way.")
    stage = RealStage((800, 600), app=play._app(None, 1))
    stage.clicks("Jungle race", "Start", "Roll")
    stage.shell.window.dispatch_event("on_close")
    stage.wait(0.1)
    assert ("lose your game?" in stage.words, stage.app.closed) == (True, False)
    stage.shell.window.dispatch_event("on_close")
    stage.wait(0.1)
    stage.shell.window.close()
    assert stage.app.closed


def test_damaged_preferences_are_told_of_in_full_and_stop_nothing(folder):
    folder.mkdir(parents=True)
    (folder / "preferences.toml").write_text("sound = maybe")
    stage = started()
    stage.wait(0.1)
    assert "Some settings could not be read" in stage.words
    assert "line 1" in stage.words
    stage.clicks("Settings", "Calm")
    assert (folder / "preferences-damaged-1.toml").read_text() == "sound = maybe"


def test_the_album_lists_the_working_folder_with_thumbnails_and_explains_a_bad_one():
    shutil.copy(SAMPLES / "record-1.teeter", "old.teeter")
    shutil.copy(SAMPLES / "race-record-1.teeter", "new.TEETER")
    Path("cut.teeter").write_bytes(Path("old.teeter").read_bytes()[:500])
    for age, name in enumerate(("new.TEETER", "cut.teeter", "old.teeter")):
        os.utime(name, (0, 1000 - age))
    Path("folder.toml").mkdir()
    Path("link.toml").symlink_to("nowhere")
    Path("set.toml").write_text("[pieces.cube]\nbox = [9, 9, 9]")
    stage = Stage()
    stage.click("Album")
    labels = [button.label for button in stage.app.picture().buttons]
    assert labels == ["new.TEETER", "cut.teeter", "old.teeter", "Back"]
    while len(stage.app.screen.thumbnails) < 3:
        time.sleep(0.02)
        stage.run_frame()
    assert all(words in stage.words for words in ("Yellow wins", "Will not open", "hard 3:0"))
    stage.click("cut.teeter")
    assert "cut.teeter: this file is cut short or damaged." in stage.words
    stage.clicks("old.teeter", "Back")
    assert "hard 3:0" in stage.words


def test_a_thumbnail_shows_the_tower_as_it_ends():
    pixels = np.asarray(Image.open(BytesIO(thumbnail(bundled()["first-tower"]).png)), int)
    red, green, blue, _ = np.moveaxis(pixels, -1, 0)
    octopus_rows, _ = np.nonzero((blue > red) & (red > green + 20))
    goose_rows, _ = np.nonzero(pixels.min(axis=-1) > 235)
    assert np.median(goose_rows) < np.median(octopus_rows) < len(pixels) / 2
