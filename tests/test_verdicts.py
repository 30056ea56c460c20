"""Piles on which a judge can go wrong. Each file has the right answer on its first line."""

import math
from pathlib import Path

import numpy as np
import pytest

import sim
from benchmarks.fixtures.structures import KINDS, is_clear, random_structure
from sim.scenario.runner import simulate
from sim.scenario.scenario import load

CASES = Path(__file__).parent / "data/verdicts"


def case(name):
    return CASES / f"{name}.toml"


def by_stand(name):
    scenario = load(case(name))
    names = [placed.piece.name for placed in scenario.start]
    pieces = case(name).read_text().partition("[[start]]")[0].replace('rules = ["standing"]', "")
    Path("set.toml").write_text(pieces)
    (verdict,) = sim.stand(names, [[placed.pose for placed in scenario.start]], pieces="set.toml")
    return verdict


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("block-removed", "The c1 fell off the b0."),
        ("card-house-collapses", "The p0 toppled over."),
        ("chute-80", "The p3 fell off the p0."),
        ("exact-fit", "The block sank down."),
        ("falls-off-fixed", "The plank fell off the ledge."),
        ("hanging-cube-with-plank", "The cube sank down."),
        ("post-topples", "The post toppled over."),
        ("row-middle-overhangs", "The middle fell off the base."),
        ("tower-on-plate-falls", "The p3 fell off the p2."),
    ],
)
def test_the_ruling_says_what_fell_and_how(name, message):
    result = sim.run(case(name))
    assert message in [violation.message for violation in result.violations]
    assert result.at_rest


@pytest.mark.parametrize(
    "name", ["ball-between-blocks", "block-in-channel", "post-between-blocks", "stack-by-fixed-wall"]
)
def test_what_stands_stands_by_both_judges(name):
    result = sim.run(case(name))
    assert result.legal
    assert max(result.moved.values()) < 0.05
    assert sim.balance(case(name)).balanced is True


@pytest.mark.parametrize(
    "name",
    [
        "card-house-collapses",
        "chute-80",
        "exact-fit",
        "falls-off-fixed",
        "hanging-cube-with-plank",
        "row-middle-overhangs",
        "tower-on-plate-falls",
    ],
)
def test_what_falls_does_not_balance(name):
    answer = sim.balance(case(name))
    assert (answer.balanced, answer.tilt_margin, answer.forces) == (False, 0, ())


@pytest.mark.parametrize(("name", "stands"), [("row-middle-overhangs", False), ("post-between-blocks", True)])
def test_stand_agrees(name, stands, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert by_stand(name) == stands


@pytest.mark.parametrize(
    ("name", "tangent", "fails"),
    [("ball-between-blocks", 0, "tips"), ("block-in-channel", 0.45, "slides"), ("post-between-blocks", 1 / 8, "tips")],
)
def test_walls_add_nothing_to_a_margin(name, tangent, fails):
    answer = sim.balance(case(name))
    margin = pytest.approx(math.degrees(math.atan(tangent)), abs=0.01)
    assert (answer.margins["front"], answer.margins["back"], answer.least_tilt) == (margin, margin, margin)
    assert answer.weakest == ("table", "p2", fails)
    assert all(force.grams[:2] == pytest.approx((0, 0), abs=1e-6) for force in answer.forces)


def test_a_bouncy_ball_comes_to_rest_when_it_should():
    result = sim.run(case("ball-bounces-for-ever"))
    assert result.legal
    assert result.seconds - 0.2 == pytest.approx(1.2, abs=0.15)  # Seeing that it rests takes 0.2 s.


def test_a_mesh_that_fits_exactly_drops():
    assert sim.run(case("exact-fit")).moved["block"] == pytest.approx(60, abs=0.05)


def test_a_faceted_log_only_rocks_onto_a_side():
    result = sim.run(case("faceted-log"))
    assert result.legal
    assert result.moved["log"] < 2.9


def test_a_roller_keeps_its_speed():
    with sim.World(case("roller-speeds-up")) as world:
        world.place("log", x=-300, lean=90)
        world.step(0.5)
        world.nudge("log", 30)
        for _ in range(20):
            world.step(0.1)
            assert world.velocities["log"] == pytest.approx((20, 0, 0), abs=0.2)


def test_a_stack_slides_as_one():
    ending = simulate(load(case("sliding-stack")))
    x, y, z = np.array([placed.pose.position for placed in ending.scene.layout]).T
    assert x.min() > -200
    assert np.ptp(x) < 0.5
    assert (y, z) == (pytest.approx([0, 0, 0], abs=0.1), pytest.approx([6, 18, 30], abs=0.05))
    assert not ending.scene.falls


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))])
def test_the_ruling_agrees_with_statics_on_piles_that_are_no_chains(seed, kind):
    """The benchmark `structures` tries many more."""
    for balanced in (True, False):
        rng = np.random.default_rng([seed, KINDS.index(kind)])
        pile = random_structure(rng, kind, balanced=balanced)
        while not is_clear(pile):
            pile = random_structure(rng, kind, balanced=balanced)
        assert sim.run(pile).legal == balanced, pile
