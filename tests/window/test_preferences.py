"""What is remembered, and what becomes of a file that is damaged, newer, unwritable or shared."""

import os
import shutil
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

from sim.window.preferences import Memory, Preferences

SAMPLE = Path(__file__).parents[1] / "data/formats/preferences-1.toml"


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(SAMPLE, tmp_path / "preferences.toml"))


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_the_sample_is_read_and_a_change_keeps_the_rest(path, encoding, newline):
    text = SAMPLE.read_text("utf-8")
    path.write_text(text, encoding, newline=newline)
    memory = Memory(path.parent)
    kept = memory.preferences
    assert (memory.trouble, kept.left.name, kept.head_start.against_computer) == ("", "Zoë", 20)
    memory.change(sound=True)
    wanted = tomllib.loads(text) | {"sound": True, "format": 2}
    saved = tomllib.loads(path.read_text("utf-8"))
    del saved["animals"], saved["turns"], saved["recent_times"]  # The sample has none, so they get their defaults.
    assert saved == wanted
    assert Memory(path.parent).preferences == kept.replace(sound=True, format=2)


def test_nothing_is_written_until_something_changes(tmp_path):
    folder = tmp_path / "new" / "teeter"
    memory = Memory(folder)
    memory.change(sound=True)
    assert not folder.exists()
    memory.change(left={"name": 'A "b" \\ Я'})
    assert Memory(folder).preferences.left.name == 'A "b" \\ Я'


@pytest.mark.parametrize("damage", [b"sound = fal", b"\xff\x00\xfe", b"\0" * 99, b"format = 0", b"left = 3"])
def test_a_damaged_file_is_told_of_and_then_set_aside(path, damage):
    for number in (1, 2):
        path.write_bytes(damage)
        memory = Memory(path.parent)
        assert (memory.preferences, path.read_bytes()) == (Preferences(), damage)
        assert f"could not be read from {path}" in memory.trouble
        memory.change(calm=True)
        copy = path.with_name(f"preferences-damaged-{number}.toml")
        assert copy.read_bytes() == damage
        assert str(copy) in memory.trouble
        next_day = Memory(path.parent)
        assert (next_day.trouble, next_day.preferences.calm) == ("", True)


def test_one_slip_costs_only_its_own_key(path):
    path.write_text(SAMPLE.read_text("utf-8").replace("calm =", "clam ="), "utf-8")
    memory = Memory(path.parent)
    assert "Did you mean 'calm'?" in memory.trouble
    memory.change(sound=True)
    kept = Memory(path.parent).preferences
    assert (kept.calm, kept.left.name, kept.best) == (False, "Zoë", {"height": 187.5})


def test_a_file_that_is_damaged_during_play_is_set_aside_too(path):
    memory = Memory(path.parent)
    path.write_text("[[[")
    memory.change(sound=True)
    assert path.with_name("preferences-damaged-1.toml").read_text() == "[[["
    assert Memory(path.parent).preferences.left.name == "Zoë"


@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_newer_file_is_left_alone(path, from_the_start):
    memory = Memory(path.parent)
    path.write_text("format = 3\nweather = 'fine'")
    if from_the_start:
        memory = Memory(path.parent)
    memory.change(left={"name": "Ann"})
    assert ("Upgrade Teeter" in memory.trouble, memory.preferences.left.name) == (True, "Ann")
    assert [each.read_text() for each in path.parent.glob("*.toml")] == ["format = 3\nweather = 'fine'"]


def test_a_read_only_file_is_left_alone_and_nothing_is_lost_once_it_is_writable(path, monkeypatch):
    memory = Memory(path.parent)
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_: False)  # No permission stops root.
        memory.change(sound=True)
    assert ("not being kept" in memory.trouble, memory.preferences.sound) == (True, True)
    assert path.read_bytes() == SAMPLE.read_bytes()
    memory.change(calm=False)
    kept = Memory(path.parent).preferences
    assert (memory.trouble, kept.sound, kept.calm) == ("", True, False)


def test_a_folder_that_cannot_be_made_does_not_stop_the_game(path):
    memory = Memory(path / "below a file")
    assert memory.beats_best("height", 10)
    assert not memory.beats_best("height", 9)
    assert "not being kept" in memory.trouble


def test_two_windows_keep_each_others_changes(path):
    first, second = Memory(path.parent), Memory(path.parent)
    first.change(left=first.preferences.left.replace(name="Ann"), rebound={"left": {"up": "i"}})
    second.change(left=second.preferences.left.replace(assists={"ghost": False}), full_screen=False)
    first.change(sound=True)
    kept = Memory(path.parent).preferences
    assert (kept.left.name, kept.left.assists.ghost, kept.sound, kept.full_screen) == ("Ann", False, True, False)
    assert first.preferences.full_screen, "The other window must not shrink."
    first.change(rebound={})
    assert Memory(path.parent).preferences.rebound == {}


@pytest.mark.parametrize("less_is_better", [False, True])
def test_the_best_result_of_any_window_is_kept(tmp_path, less_is_better):
    rng = Random(1)
    windows = [Memory(tmp_path) for _ in range(3)]
    best_of = min if less_is_better else max
    results = {"a": [], "b": []}
    for _ in range(60):
        what, result = rng.choice("ab"), rng.random()
        results[what].append(result)
        is_best = rng.choice(windows).beats_best(what, result, less_is_better=less_is_better)
        assert is_best == (result == best_of(results[what]))
    assert Memory(tmp_path).preferences.best == {what: best_of(each) for what, each in results.items()}


def test_windows_that_save_at_the_same_moment_lose_nothing(tmp_path):
    def play(who):
        memory = Memory(tmp_path)
        for result in range(15):
            memory.beats_best(f"{who} {result}", 1)
            memory.beats_best("shared", 4 * result + who)

    with ThreadPoolExecutor() as windows:
        list(windows.map(play, range(4)))
    best = Memory(tmp_path).preferences.best
    assert (len(best), best["shared"]) == (61, 59)


def test_format_2_is_read(tmp_path):
    shutil.copy(SAMPLE.with_name("preferences-2.toml"), tmp_path / "preferences.toml")
    memory = Memory(tmp_path)
    assert (memory.trouble, memory.preferences.recent_times) == ("", (71.5, 64.0))
