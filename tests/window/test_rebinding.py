"""The Keys screen, and what is kept of it."""

from hypothesis import given
from hypothesis import strategies as st

from sim.window.games.duel.table import READY
from sim.window.input.actions import DEFAULT_KEYS, WINDOW_KEYS, KeyMap
from tests.window.stage import Stage

KEYS = st.sampled_from([*DEFAULT_KEYS.values(), "u", "z", "num_4"])


@given(st.lists(st.tuples(st.sampled_from(list(DEFAULT_KEYS)), KEYS)))
def test_every_action_keeps_a_key_of_its_own_and_all_is_read_back(changes):
    key_map = KeyMap({})
    for intent, key in changes:
        key_map.bind(intent, key)
        assert key_map.keys[intent] == key
    assert len(set(key_map.keys.values())) == len(DEFAULT_KEYS)
    assert KeyMap(key_map.rebound()).keys == key_map.keys


def test_a_file_edited_by_hand_cannot_double_a_key_or_take_the_windows():
    key_map = KeyMap({"left": {"up": "z", "down": "z", "take": "escape", "dance": "p"}, "middle": {"up": "p"}})
    assert len(set(key_map.keys.values()) - {*WINDOW_KEYS, "p"}) == len(DEFAULT_KEYS)


def on_keys_screen():
    stage = Stage()
    stage.click("Settings")
    stage.click("Keys")
    return stage


def test_new_keys_play_and_are_shown():
    stage = on_keys_screen()
    stage.click("Space")
    stage.tap("u")
    stage.click("B")
    stage.tap("backspace")
    assert "the right player's Stop is now B" in stage.words
    stage.app.go_home()
    stage.click("Two players")
    stage.click("Start")
    stage.wait(READY)
    stage.tap("space")
    assert not stage.person.busy
    stage.tap("u")
    assert stage.person.holding
    assert "U take" in stage.words
    stage.tap("b", "b")
    assert stage.app.screen.duel.caller == 1


def test_the_windows_keys_are_refused_escape_cancels_and_reset_forgets():
    stage = on_keys_screen()
    stage.click("W")
    stage.tap("m")
    assert "The window needs M" in stage.words
    stage.tap("escape", "z")
    assert (stage.app.preferences.rebound, stage.app.muted) == ({}, False)
    stage.click("W")
    stage.tap("z")
    assert stage.app.preferences.rebound == {"left": {"up": "z"}}
    stage.click("Reset")
    assert stage.app.preferences.rebound == {}


def test_a_button_loses_a_key_that_a_hand_is_given():
    stage = Stage()
    stage.app.memory.change(rebound={"left": {"flip": "n"}})
    stage.click("Free play")
    stage.tap("1", "n", "space")
    stage.wait(1.5)
    assert abs(stage.pose("tiger").yaw) > 170
    assert "N" not in stage.app.picture().words
    stage.tap("u")
    stage.tap("1", "space")
    assert stage.person.world.ids == ["tiger"]
