"""The real window, in pyglet's own loop, and the command that opens it."""

import subprocess
import sys

import pytest

from sim.games.registry import Mode
from sim.window.menus.main import GAMES
from sim.window.shell import Shell
from tests.window.stage import Stage
from tests.window.xvfb import RealStage

COMPUTER_HINT_QUIT = """
from sim.window.games.duel.table import READY
from sim.window.shell import Shell
from tests.window.stage import Stage

stage = Stage()
stage.click("Play the computer")
stage.click(stage.app.buttons[0].label)
stage.wait(READY + 1)
stage.app.go_home()
stage.click("Free play")
stage.click("Hint")
stage.wait(1)
Shell(stage.app, (640, 480)).run(stage.app.quit)
"""


@pytest.fixture
def opened(teeter, monkeypatch):
    """The apps that the command would have shown."""
    apps = []
    monkeypatch.setattr(Shell, "__init__", lambda _, app, size: apps.append(app))
    monkeypatch.setattr(Shell, "run", lambda _: None)
    return apps


def test_each_mode_opens_by_its_name(teeter, opened):
    for name in ("turns", "versus", "two-players", "puzzles", "daily", "climb", "Free_Play", "race", "tournament"):
        assert teeter("play", "--mode", name)[0] == 0
    assert [type(app.screen) for app in opened] == [GAMES[mode].first_screen for mode in Mode]
    status, _, err = teeter("play", "--mode", "chess")
    assert status == 2
    assert "--mode chess is not allowed. Write one of: turns, versus, two-players," in err


def test_preferences_last_and_trouble_is_told_once(teeter, opened, tmp_path, monkeypatch):
    monkeypatch.setenv("TEETER_HOME", str(tmp_path / "new" / "home"))
    teeter()
    opened[0].toggle_sound()
    teeter("play")
    assert opened[1].muted
    (tmp_path / "new/home/preferences.toml").write_text("sound = ")
    assert teeter("play")[0] == 0
    told = []
    for _ in range(600):
        opened[2].update(0.05)
        told.append("could not be read" in " ".join(opened[2].picture().words))
    assert told[0]
    assert not told[-1]
    assert told == sorted(told, reverse=True)


def test_full_screen_and_back(screen):
    stage = RealStage((800, 600))
    for size in ((1400, 900), (800, 600)):
        stage.tap("f11")
        stage.wait(0.1)
        stage.window_id = stage.shell.window._window
        stage.xdotool("windowfocus", "--sync", stage.window_id)
        assert stage.shell.window.get_framebuffer_size() == size
        assert stage.app.preferences.full_screen == (size == (1400, 900))
        stage.click("Settings")
        assert "Full screen" in stage.words
        stage.click("Back")
    stage.shell.window.close()


@pytest.mark.parametrize(
    ("dpi", "room", "size"), [(96, 4000, (1280, 720)), (192, 4000, (2560, 1440)), (192, 1000, (920, 518))]
)
def test_the_window_suits_the_screen(screen, monkeypatch, dpi, room, size):
    first = Shell(Stage().app, (640, 480))
    monitor = type(first.window.screen)
    first.window.close()
    monkeypatch.setattr(monitor, "get_dpi", lambda _: dpi)
    monkeypatch.setattr(monitor, "width", property(lambda _: room, lambda *_: None), raising=False)
    monkeypatch.setattr(monitor, "height", property(lambda _: room, lambda *_: None), raising=False)
    shell = Shell(Stage().app)
    assert shell.window.get_framebuffer_size() == size
    shell.window.close()


@pytest.mark.slow
def test_quitting_after_the_computer_and_a_hint_says_nothing(screen, request):
    command = [sys.executable, "-c", COMPUTER_HINT_QUIT]
    done = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True, timeout=200)
    assert (done.returncode, done.stderr) == (0, "")
