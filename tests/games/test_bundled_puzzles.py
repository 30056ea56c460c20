"""The bundled puzzles: each can be solved as a player may, and few without thought."""

import json

import pytest

import sim
from benchmarks.fixtures.solutions import FOLDER, PUZZLES, in_the_middle
from sim.files.catalogue import bundled
from sim.pieces.animals import HERD

NOTCH = 7.5
"""A player's hand turns by this much at a time (degrees)."""

STILL = 1
"""A piece of the set-up may settle by this much (mm), as its pose is written in round numbers."""


def places(puzzle):
    return [step for step in puzzle["step"] if "place" in step]


def test_they_are_numbered_in_order_and_bundled_under_their_names():
    assert len(PUZZLES) >= 24
    known = bundled()
    for number, name in enumerate(PUZZLES, 1):
        assert name.startswith(f"{number:02}-")
        assert known[name].parent == FOLDER


def test_the_player_gets_every_animal():
    placed = {step["place"] for puzzle in PUZZLES.values() for step in places(puzzle)}
    assert placed >= set(HERD)


@pytest.mark.parametrize("name", PUZZLES)
def test_the_solution_keeps_to_the_plane_and_the_notches_of_a_hand(name):
    assert "puzzle" in PUZZLES[name]
    for step in places(PUZZLES[name]):
        assert not step.keys() & {"y", "lean", "drop"}
        assert step.get("angle", 0) % NOTCH == 0
        assert step.get("yaw", 0) in (0, 180)


@pytest.mark.parametrize("name", [name for name, puzzle in PUZZLES.items() if "start" in puzzle])
def test_the_set_up_stands_still(name):
    result = sim.run(PUZZLES[name] | {"step": [], "expect": {}})
    assert result.at_rest
    assert max(result.moved.values()) < STILL


@pytest.mark.slow
def test_teeter_run_solves_them_all(teeter):
    status, out, _ = teeter("run", FOLDER, "--json")
    results = [json.loads(line) for line in out.splitlines()]
    assert status == 0
    assert [result["name"] for result in results] == [puzzle["name"] for puzzle in PUZZLES.values()]
    assert not any(result["warnings"] for result in results)


@pytest.mark.slow
def test_three_quarters_fail_if_every_piece_is_dropped_upright_in_the_middle():
    solved = [name for name, puzzle in PUZZLES.items() if sim.run(in_the_middle(puzzle)).passed]
    assert len(solved) <= len(PUZZLES) / 4
