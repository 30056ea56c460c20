"""Playing with gamepads that are faked, for no real one is here."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.games.registry import Mode
from sim.window import shell
from sim.window.games.duel.table import READY
from sim.window.input.actions import Action, Held
from sim.window.input.devices import Gamepad
from tests.window.gamepad import Manager, Pad
from tests.window.stage import Stage
from tests.window.xvfb import RealStage


@pytest.fixture
def manager(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Manager(Stage((800, 600)))


@pytest.fixture
def duel(manager):
    left = manager.plug()
    right = manager.plug("PS4 Controller")
    right.choose("Two players")
    left.choose("Start")
    manager.stage.wait(READY)
    return manager.stage, left, right


def moved_by(x, y):
    gamepad = Gamepad()
    gamepad.tilt("leftstick", x, y)
    held = Held(gamepad.held())
    return complex(held.axis(Action.LEFT, Action.RIGHT), held.axis(Action.DOWN, Action.UP))


@given(st.floats(0, 2 * math.pi), st.floats(0.21, 0.98))
def test_a_stick_keeps_its_direction_and_goes_faster_the_further_it_is_pushed(heading, travel):
    def pushed(travel):
        return moved_by(travel * math.cos(heading), travel * math.sin(heading))

    assert pushed(0.19) == 0
    assert 0 < abs(pushed(travel)) < abs(pushed(travel + 0.01))
    assert pushed(travel) / abs(pushed(travel)) == pytest.approx(complex(math.cos(heading), math.sin(heading)))
    assert abs(pushed(1.41)) == pytest.approx(1)


def test_a_trembling_stick_is_one_press_and_a_held_one_repeats():
    gamepad = Gamepad()
    for x in (0.3, 0.62, 0.55, 0.65, 0.5, 0.7):
        gamepad.tilt("leftstick", x, 0.2)
    assert gamepad.take_presses(0.01) == ["right"]
    repeats = [press for _ in range(30) for press in gamepad.take_presses(1 / 30)]
    assert repeats == ["right"] * 4
    gamepad.tilt("leftstick", 0.1, 0)
    assert gamepad.take_presses(1) == []


@pytest.mark.parametrize(
    "path",
    [
        [],
        ["Settings"],
        ["Settings", "Keys"],
        ["Album"],
        *([mode.value] for mode in list(Mode)[:-1]),
        ["Two players", "Tournament"],
    ],
)
def test_the_cross_reaches_every_button_and_b_goes_back(manager, path):
    pad = manager.plug()
    app = manager.stage.app
    home = type(app.screen)
    for label in path:
        pad.choose(label)
    if app.screen.has_hands:
        pad.tap("start")
    assert set(pad.routes()) == set(range(len(app.buttons)))
    pad.tap(*"b" * len(path))
    assert not app.paused
    assert app.screen.has_hands or isinstance(app.screen, home)


def test_two_gamepads_each_steer_their_own_animal_at_their_own_speed(duel):
    stage, *pads = duel
    people = stage.app.screen.controls.people
    for pad in pads:
        pad.tap("a")
    stage.wait(0.4)
    before = [stage.pose(person.holding, person) for person in people]
    pads[0].tilt(0, 1)
    pads[1].tilt(0, 0.55)
    pads[1].tilt(-1, 0, "rightstick")
    stage.wait(0.5)
    left, right = [stage.pose(person.holding, person) for person in people]
    assert left.z - before[0].z > 35
    assert 4 < right.z - before[1].z < 25
    assert left.angle == pytest.approx(before[0].angle, abs=1)
    assert abs(right.angle - before[1].angle) > 30
    assert "LB RB turn" in stage.words
    assert "L1 R1 turn" in stage.words


@pytest.mark.parametrize("caller", [0, 1])
def test_each_gamepad_calls_stop_for_its_own_player(duel, caller):
    stage, *pads = duel
    pads[1 - caller].tap("back")
    pads[caller].tap("a")
    assert stage.app.screen.controls.people[caller].holding, "The other cannot send this hand to the buttons."
    pads[caller].tap("y", "y")
    assert stage.app.screen.duel.caller == caller


def test_free_play_from_the_tray_to_the_tools(manager):
    stage = manager.stage
    pad = manager.plug()
    pad.choose("Free play")
    pad.tap("down")  # The table is empty, so this goes to the tray.
    pad.choose("octopus")
    pad.tap("a")
    stage.wait(1.5)
    pad.tap("y")
    pad.choose("goose")
    pad.tap("a")
    stage.wait(1.5)
    assert stage.pose("goose").z > stage.pose("octopus").z + 15
    pad.tap("y")
    pad.choose("Undo")
    assert stage.person.world.ids == ["octopus"]
    pad.tap("b", "a")
    assert stage.person.holding == "octopus"


def test_unplugging_pauses_and_the_next_gamepad_takes_the_empty_place(manager, duel):
    stage, left, right = duel
    spare = manager.plug()
    assert "Two gamepads can play" in stage.words
    left.tap("a")
    left.tilt(0, 1)
    stage.wait(0.2)
    manager.unplug(left)
    assert stage.app.paused
    assert "left player's gamepad has gone" in stage.words
    right.tap("a")
    stage.wait(0.4)
    height = stage.pose(stage.person.holding).z
    stage.wait(0.4)
    assert stage.pose(stage.person.holding).z == pytest.approx(height, abs=0.1), "Its stick is held no longer."
    spare.tap("a", "y", "y")
    assert stage.app.screen.duel.caller == 0


def test_a_gamepad_that_cannot_be_opened_stops_nothing():
    def refuse():
        raise PermissionError("Permission denied")

    stage = Stage()
    pad = Pad(stage)
    pad.open = refuse
    Manager(stage, [pad]).unplug(pad)
    assert "cannot be used: Permission denied" in stage.words


def test_there_is_no_manager_without_input_devices(tmp_path, monkeypatch):
    monkeypatch.setattr(shell, "LINUX_NEEDS", [tmp_path / "input"])
    monkeypatch.setattr("sys.platform", "linux")
    assert shell.find_manager() is None


def test_pyglets_own_controller_is_understood(screen):
    """Only the device is faked here. Like a real one, it counts its stick and its hat downwards."""
    stage = RealStage((800, 600))
    from pyglet.input import base, controller

    a = base.Button("a")
    stick = base.AbsoluteAxis("y", 0, 255)
    hat = base.AbsoluteAxis("hat_y", -1, 1, inverted=True)
    device = base.Device(None, "Fake")
    device.get_controls = lambda: [a, stick, hat]
    mapping = controller._parse_mapping("0,Fake,a:b0,lefty:a0,dpup:h0.1,dpdown:h0.4")
    stage.manager = Manager(stage, [base.Controller(device, mapping)])  # pyglet holds its handlers weakly.

    def press(control, value, rest):
        for control.value in (value, rest):
            stage.wait(0.06)
        return stage.app.buttons[stage.app.focus]

    first = press(a, 1, 0)
    assert press(stick, 255, 128).y > first.y
    assert press(hat, -1, 0).y == first.y
    press(a, 1, 0)
    assert "Back" in [button.label for button in stage.app.buttons]
    stage.shell.window.close()
