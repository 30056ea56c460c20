"""Keys go by their places, whatever the layout, and the legend shows what is printed on them."""

import subprocess

import pyglet
import pytest

from sim.window.keyboard import WindowsKeyboard
from tests.window.xvfb import RealStage

X11_CODES = {"1": 10, "w": 25, "a": 38, "e": 26, "m": 58, "space": 65, "lshift": 50}


@pytest.fixture
def window(screen):
    stage = RealStage((800, 600))
    stage.key = lambda name, down: stage.xdotool("keydown" if down else "keyup", X11_CODES[name])
    yield stage
    stage.shell.window.close()
    subprocess.run(["setxkbmap", "us"], check=True)


@pytest.mark.parametrize(("layout", "moves", "turns"), [("fr", "Z Q S D", "A E"), ("ru", "Ц Ф Ы В", "Й У")])
def test_the_same_places_play_on_any_layout(window, layout, moves, turns):
    window.click("Free play")
    subprocess.run(["setxkbmap", layout], check=True)  # With the window open.
    window.tap("1")
    window.wait(0.4)
    before = window.pose("tiger")
    for name in "wae":
        window.tap(name, seconds=0.25)
    window.wait(0.2)
    after = window.pose("tiger")
    assert after.z > before.z + 10
    assert after.x < before.x - 10
    assert after.angle < before.angle - 10
    devices = window.app.devices
    assert " ".join(map(devices.key_label, "wasd")) == moves
    assert " ".join(map(devices.key_label, "qe")) == turns
    assert devices.key_label("1") == "1"

    window.key("m", True)  # On AZERTY, Shift makes it another symbol before it comes up.
    window.key("lshift", True)
    window.key("m", False)
    window.key("lshift", False)
    window.wait(0.06)
    assert window.app.muted
    assert not devices.keys


def test_the_labels_follow_a_switch_between_two_layouts(window):
    subprocess.run(["setxkbmap", "us,ru"], check=True)
    keyboard = window.shell._keyboard
    window.wait(0.1)
    for group, label in ((1, "Ц"), (0, "W")):
        keyboard._library.XkbLockGroup(keyboard._display, 0x100, group)
        assert keyboard.printed()["w"] == label


def test_windows_keys_on_azerty(screen):
    """Windows is not here. These are its French layout's answers for the places of Q, W, ; and M."""
    virtual_keys = {0x10: ord("A"), 0x11: ord("Z"), 0x27: ord("M"), 0x32: 0xBC, 0x28: 0xC0}
    characters = {0xBC: ord(","), 0xC0: ord("ù")} | {ord(letter): ord(letter) for letter in "AZM"}
    keyboard = WindowsKeyboard(lambda code, kind: (virtual_keys if kind == 1 else characters).get(code, 0))
    key = pyglet.window.key
    symbols = (key.A, key.Z, key.M, key.COMMA, key.user_key(0xC0), key.RETURN)
    assert [keyboard.name(symbol) for symbol in symbols] == ["q", "w", "semicolon", "m", "apostrophe", "enter"]
    assert keyboard.printed() == {"q": "A", "w": "Z", "semicolon": "M", "m": ",", "apostrophe": "Ù"}
