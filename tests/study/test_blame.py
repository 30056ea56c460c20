"""Falls go to the joint that gave way, and to the piece whose shape is at fault."""

import csv
import json
import statistics
from collections import Counter
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

import sim
from benchmarks.fixtures.flaws import ODD, SETS
from benchmarks.fixtures.shapes import block
from sim.scenario import write
from sim.study.analysis.blame import Cause, Role, blame, fit, sides
from sim.study.analysis.failures import ways_to_fail
from sim.study.analysis.orders import OUR_FOUR
from sim.study.analysis.rolls import Fall, Sample
from sim.study.design import Changes, design
from sim.study.results import read_results
from tests.study.blocks import one_on_another

SLABS = {"a": block(40, 6), "b": block(40, 7)}
NOISE = {"x": 2.5}
SPIRE = {"outline": [[-20, 0], [20, 0], [2, 12], [-2, 12]], "thickness": 20}
"""Its top is 4 mm wide, and 7.6 mm above its centre."""


def drawn_samples(risks, rng):
    """Each side of each new joint fails by its own risk."""

    def fall(order):
        for joint in range(len(order)):
            if any(rng.random() < risks.get(cause, 0.01) for cause in sides(order, joint)):
                return Fall(joint, joint)
        return None

    def sample(order):
        return Sample(20, Counter(filter(None, (fall(order) for _ in range(20)))))

    return {order: [sample(order) for _ in range(3)] for order in permutations("abcd")}


@pytest.mark.parametrize("role", Role)
def test_a_planted_risk_is_found_in_its_role(role):
    samples = drawn_samples({Cause("c", role): 0.4}, np.random.default_rng(1))
    risks = fit(samples)
    worst, *others = blame(samples, risks)
    assert (worst.piece, worst.role, worst.is_clear) == ("c", role, True)
    assert risks[Cause("c", role)] == pytest.approx(0.4, abs=0.05)
    fallen = np.mean([1 - sample.rate.share for each in samples.values() for sample in each])
    assert sum(each.cost.share for each in (worst, *others)) == pytest.approx(fallen)


@pytest.mark.parametrize("seed", range(5))
def test_among_equals_no_one_is_blamed(seed):
    risks = {Cause(piece, role): 0.08 for piece in "abcd" for role in Role}
    samples = drawn_samples(risks, np.random.default_rng(seed))
    assert not any(each.is_clear for each in blame(samples, fit(samples)))


def test_the_joint_is_that_which_gives_way_and_not_the_newest(tmp_path):
    """The weight lands safely on the plank, which then turns over the post's right edge."""
    pieces = {"post": block(10, 20), "plank": block(80, 4), "weight": block(20, 20)}
    steps = [{"place": "post"}, {"place": "plank", "on": "post"}, {"place": "weight", "on": "plank", "x": 25}]
    sim.run_study({"scenario": {"pieces": pieces, "step": steps}, "trials": 1}, tmp_path, workers=1)
    results = read_results(tmp_path)
    [trial] = results.trials()
    assert (trial.animal, trial.joint.lower, trial.joint.upper) == ("weight", "post", "plank")
    assert trial.joint.lower_spot[::2] == pytest.approx((5, 10), abs=0.3)
    assert trial.joint.upper_spot[::2] == pytest.approx((5, -2), abs=0.3)
    assert [way.joint for way in ways_to_fail(results)] == ["the plank on the post"]


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """Two slabs, with a spire or with a third slab."""
    root = tmp_path_factory.mktemp("sets")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sim.study.trial.plans", one_on_another)
        for name, third in (("spire", SPIRE), ("slab", block(40, 8))):
            study = {"pieces": SLABS | {"c": third}, "orders": "all", "trials": 20, "noise": NOISE}
            sim.run_study(study, root / name, workers=2)
    return root


def summary(folder):
    return json.loads((folder / "summary.json").read_text("utf-8"))


def test_what_cannot_be_stood_on_is_blamed_and_not_what_is_put_on_it(folders):
    figures = summary(folders / "spire")
    worst = figures["blame"][0]
    assert (worst["piece"], worst["role"], worst["clear"]) == ("c", "stand_on", True)
    assert (abs(worst["spot"][0]), worst["spot"][1]) == pytest.approx((2, 7.6), abs=1)
    assert figures["easiest_roll"]["top"] == "c"
    buildable, even, change = figures["verdict"]
    assert (buildable, "uneven" in even) == ("Every roll can be built.", True)
    assert change.startswith("Change the c first: it fails most as something to stand on, at its top.")
    page = (folders / "spire/report.html").read_text("utf-8")
    assert page.index(change) < page.index("<img")


def test_a_sound_set_is_left_alone(folders):
    figures = summary(folders / "slab")
    assert figures["verdict"][-1] == "Nothing needs to change."
    assert not any(each["clear"] for each in figures["blame"])


def test_compare_tells_change_from_chance(folders, teeter):
    status, out, _ = teeter("compare", folders / "spire", folders / "slab", "--json")
    lines = list(map(json.loads, out.splitlines()))
    cells = {line["name"]: line for line in lines if line["kind"] == "cell"}
    assert (status, lines[0]["kind"], lines[0]["clear"], len(cells)) == (0, "mean", True, 6)
    assert lines[0]["difference"] == pytest.approx(1 - summary(folders / "spire")["mean"]["rate"])
    assert [name for name, line in cells.items() if line["difference"] == 0] == ["a, b, c", "b, a, c"]

    _, out, _ = teeter("compare", folders / "slab", folders / "spire")
    assert "Settings that differ: the c." in out
    assert "The mean stands less often in the second" in out
    _, out, _ = teeter("compare", folders / "spire", folders / "spire")
    assert "yes" not in out
    status, _, err = teeter("compare", folders / "spire", "nowhere")
    assert (status, "nowhere" in err) == (2, True)


def test_a_roll_that_cannot_be_built_is_named(tmp_path, monkeypatch):
    def none_on_b(study, order):
        return [] if order[0] == "b" else one_on_another(study, order)

    monkeypatch.setattr("sim.study.trial.plans", none_on_b)
    sim.run_study({"pieces": SLABS, "orders": "all", "trials": 5, "noise": NOISE}, tmp_path, workers=1)
    figures = summary(tmp_path)
    assert figures["unplanned"] == [["b", "a"]]
    assert figures["verdict"][0].endswith("no tower stood with the b at the bottom and the a on top.")


def test_our_four_were_measured_as_the_bundled_study_measures():
    ours = json.loads(OUR_FOUR.read_text("utf-8"))
    study = design("orders", Changes())
    assert (ours["noise"], ours["material"]) == (study.noise.model_dump(), study.material.model_dump())
    assert {each["piece"] for each in ours["blame"]} == set(study.pieces)


@pytest.mark.slow
def test_our_four_were_measured_with_the_present_planner_physics_and_referee(tmp_path):
    """A sample was built along with them. One crash may end otherwise on another installation, but no more."""
    sim.run_study("orders", tmp_path, trials=3, plans=1)
    paths = (Path(__file__).parents[1] / "data/our-four-sample.csv", tmp_path / "trials.csv")
    then, now = (list(csv.DictReader(path.read_text("utf-8-sig").splitlines())) for path in paths)
    pairs = list(zip(then, now, strict=True))
    assert sum(old["outcome"] != new["outcome"] for old, new in pairs) <= 1, "Run `make our-four`."
    changes = [
        abs(float(old["height"]) - float(new["height"])) for old, new in pairs if old["height"] and new["height"]
    ]
    assert statistics.median(changes) < 0.002, "Run `make our-four`."


@pytest.mark.slow
def test_a_round_stone_is_blamed_among_our_animals(tmp_path):
    write.save({"pieces": SETS["round, among our animals"]}, tmp_path / "set.toml")
    sim.run_study("orders", tmp_path / "out", pieces=tmp_path / "set.toml", trials=12, plans=2)
    figures = summary(tmp_path / "out")
    assert (figures["blame"][0]["piece"], figures["blame"][0]["clear"]) == (ODD, True)
    assert "harder than our four" in figures["verdict"][2]
