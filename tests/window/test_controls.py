"""Input handling, with no OpenGL."""

import numpy as np
import pytest

from sim.draw.camera import STRAIGHT
from sim.window.games.duel.table import READY
from sim.window.menus.album import WatchScreen, open_playback
from tests.cli.test_duel import SAMPLE
from tests.window.stage import Stage


@pytest.fixture
def free():
    stage = Stage()
    stage.click("Free play")
    stage.tap("1", "space")
    stage.wait(1.5)
    return stage


def test_a_click_keeps_the_animal_in_hand_and_a_trackpad_turns_it_smoothly(free):
    free.grab("tiger")
    free.mouse("left", False)
    free.drag_to(30, 80)
    for _ in range(40):
        free.wheel(0.1)
    free.wait(0.4)
    assert free.pose("tiger") == pytest.approx((30, 0, 80, 30, 0, 0), abs=0.5)
    free.click(button="right")
    free.wheel(4)
    free.wait(0.8)
    assert free.pose("tiger").rotation[:, 0] == pytest.approx([-1, 0, 0], abs=0.01)
    free.click()
    free.wait(1.2)
    assert (free.person.holding, free.pose("tiger").x) == (None, pytest.approx(30, abs=0.5))


def test_the_ghost_shows_where_it_will_touch(free):
    free.tap("2")
    free.wait(0.4)
    (ghost,) = (prop for prop in free.app.picture().props if prop.opacity < 1)
    free.tap("space")
    while not free.app.screen.game.hand.touching:
        free.app.update(1 / 60)
    assert free.pose("goose").position == pytest.approx(ghost.matrix[:3, 3], abs=0.2)


def test_a_lying_animal_rights_itself(free):
    free.person.world.nudge("tiger", (0, -500, 0))
    free.wait(1.5)
    assert abs(free.pose("tiger").lean) > 80
    assert "clack" in dict(free.app.sounds)
    free.grab("tiger")
    free.drag_to(0, 80)
    free.wait(1)
    assert (free.pose("tiger").y, free.pose("tiger").lean) == pytest.approx((0, 0), abs=0.1)


def test_undo_takes_back_one_change(free):
    before = free.pose("tiger")
    free.tap("2", "space")
    free.wait(2)
    free.tap("u")
    assert [(placed.id, placed.pose) for placed in free.person.world.layout()] == [
        ("tiger", pytest.approx(before, abs=0.05))
    ]


def test_pause_slow_motion_tilt_and_shake(free):
    world = free.person.world
    for key, share in (("p", 0), ("i", 0.2), ("i", 1)):
        free.tap(key)
        start = world.time
        free.wait(1)
        assert world.time - start == pytest.approx(share, abs=0.04)
    free.tap("b")
    free.wait(0.4)
    assert any(world.table.shift)
    free.wait(2)
    free.tap(*"t" * 15)
    free.wait(4)
    assert world.ids == []


def test_losing_focus_pauses_and_leaves_no_key_down(free):
    free.tap("space")
    free.key("w", True)
    free.wait(0.3)
    free.events.deactivate()
    time = free.person.world.time
    free.wait(1)
    assert free.person.world.time == time
    free.tap("enter")
    free.wait(0.2)
    z = free.pose("tiger").z
    free.wait(0.5)
    assert free.pose("tiger").z == pytest.approx(z, abs=0.05)
    assert free.person.world.time > time


def test_orbit_zoom_mute_and_overlay(free):
    free.point(200, 150)
    free.mouse("left", True)
    free.point(300, 170)
    free.mouse("left", False)
    free.wheel(2)
    camera = free.app.camera
    assert (camera.yaw, camera.zoom) == (STRAIGHT[0] - 25, pytest.approx(1.21))
    assert camera.in_plane(*camera.on_screen((40, 5, 60)), 5) == pytest.approx([40, 5, 60])
    free.tap("o", "m")
    free.app.sounds.clear()
    free.clicks("Tools", "Shake")
    assert free.app.sounds == []
    assert "takes a tilt of 20.5°" in free.words  # atan(7 / 18.7), forwards


@pytest.mark.parametrize("size", [(1280, 720), (800, 600), (640, 480), (2560, 1440)])
def test_every_menu_fits_and_can_be_reached_by_keys(size):
    stage = Stage(size)
    for mode in range(6):
        stage.app.go_home()
        stage.wait(0.03)
        stage.tap(*["down"] * (mode + 1), "enter")
        picture = stage.app.picture()
        assert "Stack the animals" not in stage.words
        for button in picture.buttons:
            assert 0 < button.x - button.width / 2 < button.x + button.width / 2 < picture.width
            assert 0 < button.y - button.height / 2 < button.y + button.height / 2 < picture.height
            assert sum(other.covers(button.x, button.y) for other in picture.buttons) == 1


def test_nobody_builds_before_the_start_or_reaches_the_computers_animals():
    stage = Stage()
    stage.clicks("Play the computer", "Easy")
    stage.tap("space")
    stage.wait(READY)
    stage.point(*stage.app.camera.on_screen(stage.app.screen.duel.views[1].poses["goose"].position))
    stage.click()
    assert stage.person.holding is None


def test_scrubbing_a_record():
    stage = Stage()
    stage.app.show(watch := WatchScreen(stage.app, open_playback(str(SAMPLE))))
    stage.wait(1)
    stage.tap("space")
    paused_at = watch.moment
    stage.wait(1)
    assert watch.moment == paused_at == pytest.approx(1, abs=0.1)
    stage.point(1015, 720 - 46)
    stage.mouse("left", True)
    stage.wait(0.1)
    assert watch.moment == pytest.approx(watch.playback.seconds)
    assert "hard gets the coin!" in stage.words


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_toddler_at_the_keyboard_breaks_nothing(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stage, rng = Stage(), np.random.default_rng(seed)
    stage.click(["Free play", "Two players", "Album"][seed])
    keys = [*"wasdqefklj1234upirtbhnvocm", "space", "enter", "left", "right", "up", "down", "lshift", "backspace"]
    for _ in range(400):
        stage.point(*rng.uniform(-50, (1330, 770)))
        stage.mouse(rng.choice(["left", "left", "right"]), rng.random() < 0.5)
        stage.key(str(rng.choice(keys)), rng.random() < 0.6)
        stage.wheel(rng.normal())
        stage.wait(0.06)
        assert all(np.isfinite(prop.matrix).all() for prop in stage.app.picture().props)
