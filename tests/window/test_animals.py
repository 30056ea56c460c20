"""Choosing animals and sets in the menu."""

from pathlib import Path

import pytest

from sim.cli.play import _app
from sim.games.duel.side import LEFT, Side
from sim.pieces.animals import ANIMALS, HERD, animal
from sim.referee.roll import Roll
from sim.referee.rules import contact_graph
from tests.window.stage import Stage

BRICKS = "\n".join(
    f"pieces.brick{size} = {{ outline = [[0, 0], [{size}, 0], [{size}, 9], [0, 9]] }}" for size in range(20, 34)
)


@pytest.fixture
def start(tmp_path, monkeypatch):
    """As `teeter play` does, with preferences that last."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TEETER_HOME", str(tmp_path / "home"))
    return lambda pieces=None: Stage(app=_app(pieces, 1))


def in_a_duel(stage):
    stage.clicks("Two players", "Start")
    return set(stage.app.screen.duel.sides[0].world.ids)


def test_a_duel_has_the_four_until_others_are_chosen_and_those_are_remembered(start):
    assert in_a_duel(start()) == set(ANIMALS)
    stage = start()
    stage.clicks("Animals", "owl", "tiger", "snake", "Back")
    assert in_a_duel(stage) == {"owl", "snake", "tiger", "goose"}
    assert in_a_duel(start()) == {"owl", "snake", "tiger", "goose"}


def test_free_play_offers_the_whole_herd_a_few_at_a_time(start):
    stage = start()
    stage.click("Free play")
    assert len(stage.labels) <= 9
    offered = set()
    for _ in range(3):
        offered |= set(stage.labels)
        stage.click("More…")
    assert offered >= set(HERD)


def test_to_look_at_a_set_changes_nothing(start):
    stage = start()
    stage.clicks("Animals", "owl", "carved", "toys", "Back")
    assert in_a_duel(stage) == in_a_duel(start()) == {"owl", "tiger", "goose", "octopus"}


def test_a_set_in_the_working_folder_is_played_and_found_again_from_elsewhere(start, monkeypatch):
    Path("bricks.toml").write_text(BRICKS)
    start().clicks("Animals", "bricks.toml", "More pieces", "brick33")
    monkeypatch.chdir("home")
    assert in_a_duel(start()) == {"brick33", "brick20", "brick21", "brick22"}


def test_a_set_that_is_bad_or_gone_is_told_of_and_changes_nothing(start):
    Path("bricks.toml").write_text(BRICKS)
    Path("bad.toml").write_text("pieces.stick = { outline = [[0, 0], [1, 1]] }")
    stage = start()
    stage.clicks("Animals", "bricks.toml", "Play with these", "bad.toml")
    assert "bad.toml: pieces, stick" in stage.words
    assert stage.app.options.set_name == "bricks.toml"
    Path("bricks.toml").rename("away")
    stage = start()
    assert "bricks.toml" in stage.words
    assert in_a_duel(stage) == set(ANIMALS)
    Path("away").rename("bricks.toml")
    assert "brick20" in in_a_duel(start())


def test_the_flag_wins_and_is_not_remembered(start):
    Path("bricks.toml").write_text(BRICKS)
    assert "brick20" in in_a_duel(start(Path("bricks.toml")))
    assert in_a_duel(start()) == set(ANIMALS)


@pytest.mark.parametrize("first", range(len(HERD)))
def test_any_of_the_herd_waits_clear_of_the_others_and_of_the_middle(first):
    four = [animal(name) for name in (HERD * 2)[first : first + 4]]
    scene = Side(LEFT, four, Roll("?", "?"), close=True).world.scene()
    graph = contact_graph(scene)
    for placed in scene.layout:
        assert graph.group(placed.id) == [placed.id]
        assert abs(placed.pose.y) < 88, "On the mat."
        assert placed.corners[:, 0].max() < 0.1
