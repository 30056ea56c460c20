"""What can be taken away, how much it bears, and how likely it is to fall: against closed forms."""

import json
import math
from statistics import NormalDist

import numpy as np
import pytest
from PIL import Image
from scipy.optimize import minimize

import sim
from benchmarks.fixtures.structures import KINDS, random_structure
from sim.rates import Rate
from sim.statics.loads import Strength

FRICTION = 0.45


def pile(*boxes, **keys):
    """Each is an id, its sides and its centre. A cubic centimetre weighs a gram."""
    return {
        "rules": ["standing"],
        "material": {"density": 1000},
        "pieces": {id: {"box": list(sides)} for id, sides, *_ in boxes},
        "start": [{"piece": id, "x": x, "y": y, "z": z} | dict(*more) for id, _, (x, y, z), *more in boxes],
    } | keys


SEE_SAW = pile(("post", (20, 40, 20), (0, 0, 10), {"fixed": True}), ("deck", (120, 30, 6), (0, 0, 23)))
CANTILEVER = pile(
    ("wall", (60, 40, 20), (-30, 0, 10)),
    ("beam", (120, 30, 6), (5, 0, 23)),
    ("weight", (20, 20, 50), (-40, 0, 51)),
)
BLOCK = pile(("block", (40, 40, 10), (0, 0, 5)))
CUT_OUT = {"pieces": {"bar": {"outline": [[0, 0], [40, 0], [40, 10], [0, 10]], "thickness": 40}}}
CUT_OUT |= {"material": {"density": 1000}, "start": [{"piece": "bar", "z": 5}]}

LOADS = {
    "see-saw": (SEE_SAW, "deck", (55, 0, 26), (0, 0, -1), 21.6 * 10 / 45),
    "cantilever": (CANTILEVER, "beam", (60, 0, 26), (0, 0, -9), (20 * 40 - 21.6 * 5) / 60),
    "sliding": (BLOCK, "block", None, (1, 0, 0), FRICTION * 16),
    "sliding askew": (BLOCK, "block", None, (3, 1, 0), FRICTION * 16),
    "a cut-out sliding askew": (CUT_OUT, "bar", None, (5, 1, 0), FRICTION * 16),
    "pressed as it slides": (BLOCK, "block", None, (1, 0, -1), math.sqrt(2) * FRICTION * 16 / (1 - FRICTION)),
    "lifted": (BLOCK, "block", None, (0, 0, 1), 16),
}


@pytest.mark.parametrize("name", LOADS)
def test_a_load_by_closed_form_and_in_the_simulation(name):
    scenario, id, at, direction, grams = LOADS[name]
    assert sim.balance(scenario).bears(id, at, direction) == pytest.approx(grams, rel=0.01)
    for share in (0.9, 1.1):
        with sim.World(scenario) as world:
            world.settle()
            before = world.poses[id].position
            world.push(id, share * grams * np.array(direction) / np.linalg.norm(direction), at)
            world.step(0.5)
            assert (math.dist(before, world.poses[id].position) > 0.5) == (share > 1)


def holds(scenario, id, force, at):
    with sim.World(scenario) as world:
        world.settle()
        before = np.array(world.poses[id].position)
        world.push(id, force, at)
        world.step(0.3)
        return math.dist(before, world.poses[id].position) < 0.1


@pytest.mark.parametrize("seed", range(6))
def test_a_twisted_plate_presses_its_corners_alike(seed):
    """Pushed at the table's level, it turns about the point that takes the least force. The program alone would put
    the weight on the two corners that resist best."""
    rng = np.random.default_rng(seed)
    width, depth = rng.uniform(20, 80, 2)
    at = complex(width / 2, rng.uniform(-0.5, 0.5) * depth)
    way = np.exp(1j * rng.uniform(0.5, 2.5))
    corners = np.array([complex(x * width, y * depth) for x in (-0.5, 0.5) for y in (-0.5, 0.5)])

    def force(centre):
        pivot = complex(*centre)
        return FRICTION * width * depth / 100 * abs(corners - pivot).mean() / abs(((at - pivot) / way).imag)

    least = min(minimize(force, (each.real, each.imag), method="Nelder-Mead").fun for each in corners)
    plate = sim.balance(pile(("plate", (width, depth, 10), (0, 0, 5))))
    assert plate.bears("plate", (at.real, at.imag, 0), (way.real, way.imag, 0)) == pytest.approx(least, rel=0.01)


@pytest.mark.parametrize("order", [1, -1])
def test_a_bar_twists_on_a_block_at_its_corners_and_not_on_a_pivot(order):
    loose = [("bar", (60, 20, 10), (0, 0, 15)), ("bystander", (20,) * 3, (150, 0, 10))]
    crossed = pile(("low", (20, 60, 10), (0, 0, 5), {"fixed": True}), *loose[::order])
    grams = sim.balance(crossed).bears("bar", (30, 0, 10), (0, 1, 0))
    # At most, it turns about the middle of the far side of the square on which it lies.
    assert 0.9 < grams / (FRICTION * 12 * (10 + math.hypot(20, 10)) / 2 / 40) < 1
    assert [holds(crossed, "bar", (0, share * grams, 0), (30, 0, 10)) for share in (0.9, 1.1)] == [True, False]


def test_walls_that_fit_exactly_bear_no_load():
    walls = [(f"wall {y}", (50, 10, 30), (-30, y, 35), {"fixed": True}) for y in (-17.5, 17.5)]
    ledge = pile(("ledge", (80, 70, 20), (-40, 0, 10), {"fixed": True}), *walls, ("plank", (100, 25, 8), (-15, 0, 24)))
    grams = 20 * 15 / 30
    assert sim.balance(ledge).bears("plank", (30, 5, 28)) == pytest.approx(grams, rel=0.01)
    assert [holds(ledge, "plank", (0, 0, -share * grams), (30, 5, 28)) for share in (0.9, 1.1)] == [True, False]


def test_the_map_has_no_huge_load_where_nothing_gives_way():
    turned = pile(
        ("low", (20, 30, 20), (0, 0, 10), {"yaw": 10}),
        ("top", (60, 40, 6), (3, 2, 23), {"yaw": -40}),
        ("cap", (10, 10, 10), (0, 0, 31)),
    )
    assert [each["most"]["grams"] for each in sim.balance(turned).to_dict(strength=True)["strength"]] == [None] * 3


def test_a_push_stops_nothing_that_moves():
    with sim.World(pile(("block", (40, 40, 10), (0, 0, 5)), ("far", (20,) * 3, (90, 0, 500)))) as world:
        world.step(0.1)
        falling = world.velocities["far"][2]
        world.push("block", (1, 0, 0))
        world.step(0.1)
        assert world.velocities["far"][2] == pytest.approx(falling - 981, rel=0.01)


def test_what_never_gives_and_what_has_already():
    assert [sim.balance(SEE_SAW).bears(id) for id in ("deck", "post")] == [math.inf, math.inf]
    assert sim.balance(pile(("low", (20,) * 3, (0, 0, 10)), ("top", (20,) * 3, (15, 0, 30)))).bears("top") == 0


@pytest.mark.parametrize(
    ("given", "words"),
    [(("dek",), "Did you mean 'deck'"), (("deck", (500, 0, 0)), "not on"), (("deck", None, (0, 0, 0)), "no length")],
)
def test_a_slip_in_the_question(given, words):
    with pytest.raises(sim.TeeterError, match=words):
        sim.balance(SEE_SAW).bears(*given)


def test_a_push_is_steady_stays_on_its_point_and_ends():
    with sim.World(pile(("bar", (40, 10, 10), (0, 0, 500)))) as world:
        world.push("bar", (0.4, 0, 4))
        world.step(0.1)
        assert world.velocities["bar"] == pytest.approx((98.1, 0, 0), abs=0.5)
        world.push("bar", (0, 0.004, 4), at=np.add(world.poses["bar"].position, (0, 0, 0.01)))
        with world.copy() as twin:
            twin.step(0.1)
            assert twin.velocities["bar"] == pytest.approx((98.1, 0.981, 0), abs=0.5)
        world.push("bar", (0, 0, 0))
        world.step(0.1)
        assert world.velocities["bar"][2] == pytest.approx(-981, rel=0.01)


def test_what_can_be_taken_away():
    assert sim.balance(CANTILEVER).removable == ()
    assert sim.balance(SEE_SAW).removable == ("deck",)
    posts = [(f"post {x}", (10, 20, 20), (x, 0, 10)) for x in (-30, 0, 30)]
    assert sim.balance(pile(*posts, ("deck", (70, 20, 4), (10, 0, 22)))).removable == ("post -30", "post 0", "deck")


@pytest.mark.parametrize("kind", KINDS)
def test_both_answers_are_those_of_asking_one_by_one(kind):
    scenario = random_structure(np.random.default_rng(3), kind, balanced=True)
    answer = sim.balance(scenario)
    start = scenario["start"]
    rests = {
        each.get("id", each["piece"]): [o for o in start if o is not each] for each in start if not each.get("fixed")
    }
    assert list(answer.removable) == [id for id in rests if sim.balance(scenario | {"start": rests[id]}).balanced]

    strength = Strength(answer._statics)
    for id, points in strength._exposed.items():
        chosen = np.random.default_rng(0).choice(points, 3)
        exact = [1 / answer.bears(id, point) for point in chosen]
        assert 1 / strength.at(id, chosen) == pytest.approx(exact, rel=0.05, abs=1e-3)


def test_the_flags_add_to_the_text_the_json_and_the_picture(teeter, tmp_path):
    sim.World(SEE_SAW).save(tmp_path / "it.toml")
    plain = json.loads(teeter("balance", "it.toml", "--json")[1])
    told = json.loads(teeter("balance", "it.toml", "--json", "--removable", "--strength", "--picture", "it.png")[1])
    [deck] = told.pop("strength")
    assert (told.pop("removable"), told) == (["deck"], plain)
    assert (deck["least"]["grams"], deck["most"]["grams"]) == (pytest.approx(21.6 * 10 / 50, rel=0.02), None)
    assert "The deck bears from 4.3 g" in teeter("balance", "it.toml", "--strength")[1].replace("4.4", "4.3")
    red, green, blue = np.array(Image.open("it.png").convert("RGB"), int)[:600, :850].T
    assert min((red > green + 90).sum(), (blue > red + 90).sum(), (green > red + 40).sum()) > 1000


def cubes(offset):
    return pile(("low", (20,) * 3, (0, 0, 10)), ("top", (20,) * 3, (offset, 0, 30)))


def chance(offset, error):
    """That one cube's centre is past the other's edge."""
    apart = NormalDist(offset, error * math.sqrt(2))
    return 1 - apart.cdf(10) + apart.cdf(-10)


@pytest.mark.slow
def test_the_risk_of_two_offset_cubes():
    risk = sim.risk(cubes(8), x=2, workers=1)
    low, high = risk.interval
    assert low < chance(8, 2) < high
    assert risk.pieces == {"low": 0, "top": risk.rate}


@pytest.mark.slow
def test_its_interval_holds_as_often_as_it_claims():
    """The trials are independent, so a long run's rate and the formula for the interval settle that."""
    risk = sim.risk(cubes(7), x=3, trials=2000, seed=1)
    assert risk.rate == pytest.approx(chance(7, 3), abs=2.5 * math.sqrt(0.24 * 0.76 / 2000))
    intervals = [Rate(falls, 200).interval for falls in np.random.default_rng(0).binomial(200, risk.rate, 2000)]
    assert np.mean([low < chance(7, 3) < high for low, high in intervals]) == pytest.approx(0.95, abs=0.025)


@pytest.mark.slow
def test_closing_overlaps_throws_nothing_and_workers_change_nothing():
    blocks = [(f"{level}{x}", (20, 60, 12), (x, 0, 6 + 24 * level)) for level in range(2) for x in (-20, 0, 20)]
    blocks += [(f"across {y}", (60, 20, 12), (0, y, 18)) for y in (-20, 0, 20)]
    assert sim.risk(pile(*blocks), x=1, y=1, angle=2, yaw=2, trials=30).rate == 0
    one, two = (sim.risk(cubes(8), x=2, angle=2, trials=30, workers=workers) for workers in (1, 2))
    assert one.to_dict() == two.to_dict()


def test_a_rough_start_is_seated_and_a_wild_one_refused():
    rough = pile(("low", (20,) * 3, (0, 0, 9)), ("top", (20,) * 3, (3, 0, 31), {"angle": 2}))
    seated = sim.risk(rough, x=0.1, trials=1).scenario
    assert [each["z"] for each in seated["start"]] == pytest.approx([10, 30], abs=0.05)
    assert sim.balance(seated).balanced
    with pytest.raises(sim.TeeterError, match="mid-air"):
        sim.risk(pile(("it", (20,) * 3, (0, 0, 90))), x=1)


def test_noise_that_can_touch_nothing_points_to_risk(tmp_path):
    with pytest.raises(sim.TeeterError, match="teeter risk"):
        sim.run_study({"scenario": cubes(5), "noise": {"x": 20}}, tmp_path / "out")


def test_a_tilt_margin_can_be_expected():
    results = [sim.run(cubes(8) | {"expect": {"tilt_margin": {"min": least}}}) for least in (11.2, 11.4)]
    assert [tuple(miss) for result in results for miss in result.misses] == [
        ("tilt_margin", "at least 11.4°", "11.31°")
    ]
