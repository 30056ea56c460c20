"""An order's trials are spread over several plans, and its interval covers their luck."""

import csv
import json
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.rates import Rate
from sim.study.results import difference, pooled, z_for
from tests.study.blocks import STUDY

FORMATS = Path(__file__).parents[1] / "data/formats"
PAIR = {"orders": [["octopus", "goose"]], "trials": 9, "plans": 3, "noise": {"x": 1, "angle": 3}}


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def holds(interval, truth):
    low, high = interval
    return low <= truth <= high


def drawn_plans(rng, mean, likeness, plans, builds):
    """Beta-binomial: two builds of one plan have this correlation."""
    weight = 1 / likeness - 1
    chances = rng.beta(mean * weight, (1 - mean) * weight, plans)
    return [Rate(int(stood), builds) for stood in rng.binomial(builds, chances)]


@pytest.mark.parametrize(("mean", "likeness"), [(0.5, 0.02), (0.6, 0.15), (0.85, 0.1)])
@pytest.mark.parametrize(("orders", "plans"), [(1, 5), (2, 2), (24, 3)])
def test_intervals_hold_the_truth_as_often_as_they_claim(mean, likeness, orders, plans):
    rng = np.random.default_rng(1)
    rates = [pooled(drawn_plans(rng, mean, likeness, plans, 20) for _ in range(orders)) for _ in range(400)]
    assert np.mean([holds(rate.interval, mean) for rate in rates]) >= 0.92
    # They must not buy that with width: 95% of a normal distribution is 3.9 standard deviations wide.
    widths = [np.ptp(rate.interval) for rate in rates]
    assert np.mean(widths) < 6.5 * np.std([rate.share for rate in rates])


def test_one_plan_keeps_wilsons_interval():
    assert pooled([[Rate(7, 20)]]) == pytest.approx(Rate(7, 20))


def test_differences_are_newcombes():
    """Example (a) of Newcombe, Statistics in Medicine 17 (1998), table II, method 10."""
    assert difference(Rate(48, 80), Rate(56, 70)) == pytest.approx((0.0524, 0.3339), abs=0.0001)
    assert (z_for(1), z_for(5)) == pytest.approx((1.960, 2.576), abs=0.001)


@pytest.mark.slow
def test_trials_take_turns_among_different_plans_on_any_workers(tmp_path):
    findings = sim.run_study(PAIR, tmp_path / "one", workers=1)
    trials = rows(tmp_path / "one/trials.csv")
    assert Counter(row["plan"] for row in trials) == {"1": 3, "2": 3, "3": 3}
    aims = set()
    for trial in findings.trials():
        scenario = findings.scenario(trial.number)
        assert sim.run(scenario).legal == (trial.outcome == "stood")
        pairs = zip(scenario["step"], trial.slips, strict=False)
        aims.add(tuple(round(step.get(key, 0) - slips[key], 3) for step, slips in pairs for key in ("x", "angle")))
    assert len(aims) == findings.cells[0].plans == 3

    assert all(len(json.loads(row["slips"])) == 2 for row in trials)
    [cell] = rows(tmp_path / "one/cells.csv")
    assert (cell["crashes"], cell["plans"]) == ("0", "3")
    sim.run_study(PAIR | {"plans": 1}, tmp_path / "two", plans=3, workers=2)
    assert rows(tmp_path / "two/trials.csv") == trials


@pytest.mark.parametrize(
    ("study", "words"),
    [(STUDY | {"plans": 2}, "plans"), (PAIR | {"plans": 0}, "plans"), (PAIR | {"plans": 101}, "100")],
)
def test_bad_plans_are_refused(study, words, tmp_path):
    with pytest.raises(sim.TeeterError, match=words):
        sim.run_study(study, tmp_path)


def test_a_folder_from_before_plans_goes_on_with_one(tmp_path, teeter):
    """The sample is the bundled `orders`, cut short after its first ten trials."""
    folder = shutil.copytree(FORMATS / "study-folder-1-orders", tmp_path / "folder")
    before = list(sim.read_findings(folder).trials())
    status, _, err = teeter("study", "orders", "--order", "octopus,goose", "--trials", 20, "--out", folder)
    assert (status, "one plan for each order" in err) == (0, True)
    findings = sim.read_findings(folder)
    assert (len(before), findings.cells[0].trials, findings.cells[0].plans) == (10, 20, 1)
    assert list(findings.trials())[:10] == before


def test_a_folder_with_plans_still_opens_and_goes_on(tmp_path):
    """The sample was cut short after its first ten trials."""
    folder = shutil.copytree(FORMATS / "study-folder-1-plans", tmp_path / "folder")
    before = list(sim.read_findings(folder).trials())
    findings = sim.run_study(folder, folder, workers=1)
    assert (len(before), findings.cells[0].trials, findings.cells[0].plans) == (10, 20, 3)
    assert list(findings.trials())[:10] == before
    assert all(sim.run(findings.scenario(each.number)).passed for each in before)


@pytest.mark.slow
def test_orders_get_several_plans_unless_told_otherwise(tmp_path):
    unsaid = {key: value for key, value in PAIR.items() if key != "plans"}
    assert sim.run_study(unsaid, tmp_path / "usual", workers=1).cells[0].plans == 5
    sim.run_study(unsaid, tmp_path / "one", plans=1, workers=1)
    assert sim.run_study(unsaid, tmp_path / "one", workers=1).cells[0].plans == 1
