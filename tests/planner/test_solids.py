"""The planner in 3D, against shapes whose answers are known and against the simulation."""

import json
from pathlib import Path

import numpy as np
import pytest
import tomlkit

import sim
from benchmarks.fixtures.sculptures import stone_set
from meshes import carved
from sim.games.turns.bot import play
from sim.pieces.sets import read_set
from sim.pieces.solid import Box
from sim.planner.places import Effort, find_places
from sim.planner.seats import seats
from sim.planner.trial import Pile
from sim.referee.rules import ALL_RULES, Rule
from sim.stack.layout import Placed
from sim.stack.material import Material

LOOSE = ["standing", "one_by_one"]
ANY_SIDE = ALL_RULES - {Rule.NARROW_SIDE}


@pytest.fixture
def blocks(tmp_path):
    pieces = {"slab": {"box": [60, 40, 10]}, "post": {"box": [16, 16, 50]}, "cube": {"box": [20, 20, 20]}}
    (tmp_path / "blocks.toml").write_text(tomlkit.dumps({"pieces": pieces}))
    return tmp_path / "blocks.toml"


@pytest.mark.parametrize("scale", [0.2, 1, 8])
def test_a_cube_sits_level_on_the_middle_of_another_at_any_scale(scale):
    cube = Box("cube", (20 * scale,) * 3)
    below = Placed("below", cube, sim.Pose(x=50, y=-30, z=10 * scale, yaw=20))
    best = seats((below,), cube, Material(), ALL_RULES)[0].pose
    assert np.subtract(best.position, (50, -30, 0)) / scale == pytest.approx((0, 0, 30), abs=2.5)
    assert (best.z / scale, abs(best.rotation[2]).max()) == pytest.approx((30, 1), abs=0.01)


@pytest.mark.parametrize(("friction", "holds"), [(None, True), (0.1, False)])
def test_a_piece_of_its_own_friction_is_put_on_a_slope_only_if_it_would_not_slide(friction, holds):
    """tan 15° is 0.27, and the slippery pair has √(0.45 × 0.1) = 0.21."""
    ramp = Placed("ramp", Box("ramp", (120, 120, 4)), sim.Pose(z=40, angle=15), fixed=True)
    found = seats((ramp,), Box("cube", (20, 20, 20), friction=friction), Material(), ALL_RULES, heap=True)
    assert any(abs(seat.pose.x) < 40 for seat in found) == holds


def test_a_heavy_piece_is_kept_over_the_joint_below_it():
    """The deck weighs 18.2 g and a cube of lead 19.5 g. The post ends 5 mm from the middle."""
    post = Placed("post", Box("post", (10, 10, 30)), sim.Pose(z=15))
    deck = Placed("deck", Box("deck", (80, 80, 4)), sim.Pose(x=4, z=32))
    found = seats((post, deck), Box("cube", (12, 12, 12), density=11_300), Material(), ANY_SIDE)
    loads = [np.average([(4, 0), seat.pose[:2]], axis=0, weights=(18.2, 19.5)) for seat in found]
    assert abs(np.array(loads)).max() < 5
    assert found[0].pose.x == pytest.approx(-4 * 18.2 / 19.5, abs=2)


@pytest.mark.parametrize("seed", range(3))
def test_a_stone_rocks_less_than_a_shaky_hand_errs_from_its_best_seats(seed, tmp_path):
    lower, upper = read_set(stone_set(tmp_path, seed, count=2))
    pile = Pile((Placed("lower", lower, seats((), lower, Material(), ANY_SIDE)[0].pose),))
    for pose, _ in seats(pile.layout, upper, Material(), ANY_SIDE)[:3]:
        assert pile.rest(pile.landing(Placed("upper", upper, pose))).distance(pose) < np.radians(3) * upper.reach


def test_a_place_on_a_heap_may_span_two_pieces():
    piers = tuple(Placed(f"at {x}", Box("pier", (8, 30, 20)), sim.Pose(x=x, z=10)) for x in (-20, 20))
    place = next(find_places(Pile(piers, rules=ANY_SIDE), [[("plank", Box("plank", (70, 20, 8)))]], Effort(1, 1)))
    xs = place.plan[0].corners[:, 0]
    assert (place.stays, xs.min() < -16, xs.max() > 16) == (True, True, True)


def test_a_plan_obeys_the_rules_that_it_is_given_and_writes_them_down(blocks):
    strict = sim.solve(["slab", "cube"], pieces=blocks)
    loose = sim.solve(["slab", "cube"], pieces=blocks, rules=LOOSE)
    assert (loose.height, strict.height >= 59.9) == (pytest.approx(30, abs=0.2), True)
    assert (sorted(loose.scenario["rules"]), "rules" in strict.scenario) == (sorted(LOOSE), False)
    assert sim.run(strict.scenario).legal
    assert sim.run(loose.scenario).legal
    with pytest.raises(sim.TeeterError, match=r"rules: there is no rule 'stending'.*standing"):
        sim.solve(["slab"], pieces=blocks, rules=["stending"])


def test_the_tallest_stands_each_piece_on_end(blocks):
    assert sim.solve(["cube", "post"], pieces=blocks, tallest=True).height == pytest.approx(70, abs=0.2)


def test_it_builds_on_a_fixed_piece(blocks):
    start = [{"piece": "shelf", "x": 100, "y": 50, "z": 80, "fixed": True}]
    shelf = sim.run({"pieces": {"shelf": {"box": [70, 70, 6]}}, "start": start})
    result = sim.run(sim.solve(["cube", "goose"], pieces=blocks, tower=shelf).scenario)
    assert (result.legal, result.order, result.poses["cube"].z) == (True, ("cube", "goose"), pytest.approx(93, abs=0.1))


def test_it_goes_on_from_a_pile_that_is_no_chain_if_the_rules_allow(blocks):
    start = [{"piece": "pier", "id": f"at {x}", "x": x, "z": 10} for x in (-18, 18)]
    piers = sim.run({"pieces": {"pier": {"box": [14, 20, 20]}}, "start": start})
    with pytest.raises(sim.TeeterError, match="name fewer rules"):
        sim.solve(["slab"], pieces=blocks, tower=piers)
    result = sim.run(sim.solve(["slab"], pieces=blocks, tower=piers, rules=["standing"]).scenario)
    assert (result.legal, result.poses["slab"].z > 24) == (True, True)


def test_the_packed_carved_animals_are_fresh_and_whole():
    for packed, made in zip(read_set(Path("carved")), carved.animals(), strict=True):
        assert (packed.name, packed.volume) == (made.name, pytest.approx(made.volume)), "Run `make meshes`."
        assert packed.form.strays < packed.form.fit
        assert len(np.unique(packed.surface.colours.reshape(-1, 3), axis=0)) >= 5


@pytest.mark.slow
def test_the_same_seed_gives_the_same_plan_and_it_stands(teeter):
    status, out, _ = teeter("solve", "--pieces", "carved", "--bottom", "goose", "--top", "tiger", "--out", "t.toml")
    assert (status, "yaw" in out) == (0, True)
    seats.cache_clear()
    again = sim.solve(bottom="goose", top="tiger", pieces="carved")
    assert tomlkit.loads(Path("t.toml").read_text())["step"] == again.scenario["step"]
    assert sim.run(again.scenario | {"step": [*again.scenario["step"], {"wait": 5}]}).legal


@pytest.mark.slow
def test_six_stones_make_a_cairn(tmp_path):
    plan = sim.solve([f"stone{number}" for number in range(6)], pieces=stone_set(tmp_path, 7), rules=LOOSE)
    assert sim.run(plan.scenario).order == plan.order
    assert sim.run(plan.scenario).legal


@pytest.mark.slow
def test_bots_take_turns_with_solids():
    *_, report = play(("hard",), read_set(Path("carved")), (1, 0))
    assert report.placed >= 4


@pytest.mark.slow
def test_a_duel_with_solids_is_won_with_legal_towers_and_replays(teeter):
    arguments = ("--pieces", "carved", "--players", "hard,easy", "--head-start", 60, "--record", "g.teeter", "--json")
    status, out, _ = teeter("duel", *arguments)
    assert (status, json.loads(out)["coins"]) == (0, [3, 0])
    assert "hard wins the match" in teeter("replay", "g.teeter")[1]


@pytest.mark.slow
def test_a_study_of_solids_blames_the_ball(tmp_path, teeter):
    pieces = {"block": {"box": [24, 24, 20]}, "egg": {"sphere": 20}}
    study = {"pieces": pieces, "orders": "all", "trials": 6, "plans": 1, "noise": {"x": 1, "angle": 3}}
    sim.run_study(study, tmp_path / "out", workers=1)
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert (summary["blame"][0]["piece"], summary["unplanned"]) == ("egg", [["egg", "block"]])
    assert "mend" not in " ".join(summary["verdict"])
    status, _, err = teeter("mend", "carved", "--out", "mended.toml")
    assert (status, "changes only cut-outs" in err) == (2, True)
