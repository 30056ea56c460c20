import re
from pathlib import Path

import pytest

import sim
from benchmarks.fixtures.shapes import block
from sim.files.catalogue import bundled, kind_of
from sim.pieces.animals import ANIMALS
from sim.scenario.format import Expect
from sim.scenario.scenario import load

FORMATS = Path(__file__).parents[1] / "data/formats"
NUMBER = re.compile(r"[\d.]+")


def numbers_in(words):
    return [float(number) for number in NUMBER.findall(words)]


@pytest.mark.parametrize("name", [name for name, path in bundled().items() if kind_of(path) == "scenario"])
def test_bundled_scenarios_expect_something(name):
    """`pytest --teeter` runs them."""
    assert load(name).expect != Expect()


def test_format_1_still_runs():
    result = sim.run(FORMATS / "scenario-1.toml")
    assert result.misses == ()
    assert result.poses["Window"].position == pytest.approx((12, 6, 25), abs=0.3)


@pytest.mark.parametrize(
    ("expect", "miss"),
    [
        ({"legal": False}, ("legal", "false", "true")),
        ({"at_rest": False}, ("at_rest", "false", "true")),
        ({"violations": ["standing"]}, ("violations", "standing", "none")),
        ({"order": ["c", "b"]}, ("order", "c, b", "b, c")),
        ({"contacts": [["b", "table"]]}, ("contacts", "b + table", "table + b, b + c")),
        ({"height": {"max": 19}}, ("height", "at most 19 mm", "20 mm")),
        ({"moved": {"B": {"min": 1, "max": 2}}}, ("moved.b", "at least 1 mm and at most 2 mm", "0 mm")),
        ({"reaches": [{"x": 26, "z": 28}]}, ("reaches.1", "a piece within 6 mm of x = 26, z = 28", "a gap of 10 mm")),
        (
            {"reaches": [{"x": 0, "z": 18, "piece": "B"}]},
            ("reaches.1", "b within 6 mm of x = 0, z = 18", "a gap of 8 mm"),
        ),
        ({"off_table": True}, ("off_table", "true", "false")),
    ],
)
def test_each_expectation_can_miss(expect, miss):
    result = sim.run(
        {"pieces": {"b": block(40, 10)}, "step": [{"place": "b"}, {"place": "b", "id": "c"}], "expect": expect}
    )
    (key, expected, got), *others = result.misses
    assert (result.passed, others) == (False, [])
    assert (key, expected) == miss[:2]
    assert NUMBER.sub("#", got) == NUMBER.sub("#", miss[2])
    assert numbers_in(got) == pytest.approx(numbers_in(miss[2]), abs=0.01)


def test_a_fixed_piece_is_dry_land_but_reaches_nothing():
    file = {
        "pieces": {"b": block(40, 10)},
        "start": [{"piece": "b", "id": "land", "z": 5, "fixed": True}],
        "step": [{"place": "b", "y": 2}],
        "expect": {"off_table": True, "reaches": [{"x": 25, "z": 15}, {"x": 0, "z": 2}]},
        "puzzle": {},
    }
    assert [miss.key for miss in sim.run(file).misses] == ["reaches.2"]


def test_a_roll_is_judged_against_the_four_of_a_set(tmp_path):
    tables = (f"[pieces.{name}]\noutline = {block(40, 10)['outline']}\n" for name in "abcd")
    (tmp_path / "set.toml").write_text("".join(tables))
    use = {"use": [str(tmp_path / "set.toml")]}
    assert sim.run(use | {"roll": {"bottom": "B"}, "step": [{"place": name} for name in "bacd"]}).legal
    assert sim.run(use | {"roll": {}, "step": [{"place": "a"}]}).violations[0].pieces == ("b", "c", "d")
    assert load(use | {"roll": {"top": "goose"}}).roll.animals == ANIMALS
