""""""

import csv
import math
import re
import shutil
import sqlite3
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import sim
from benchmarks.fixtures.shapes import block
from sim.errors import TeeterWarning
from sim.files.catalogue import bundled
from sim.rates import Rate
from sim.scenario import write
from sim.study.analysis.rolls import Fall, Sample, _about_hardest, roll_rates
from sim.study.analysis.summary import summarise
from sim.study.design import Changes, conditions, design
from sim.study.results import read_results
from tests.study.blocks import ON_A_POST, STUDY, one_on_another

FORMATS = Path(__file__).parents[1] / "data/formats"


def answers(findings):
    return summarise(read_results(findings.folder)).answers


@given(st.integers(1, 5000), st.floats(0, 1))
def test_intervals_are_wilsons(trials, share):
    successes = round(share * trials)
    wilson = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    assert Rate(successes, trials).interval == pytest.approx(wilson, abs=1e-6)


def test_a_mean_weighs_cells_alike():
    assert Rate.mean([Rate(10, 10), Rate(0, 1000), Rate(0, 0)]).share == pytest.approx(0.5)
    assert Rate.mean([Rate(3, 10), Rate(5, 10)]) == pytest.approx((8, 20))


@pytest.mark.slow
def test_a_block_stays_as_often_as_the_normal_distribution_says(tmp_path):
    # Both blocks err, but the top one is aimed from wherever the post is.
    study = STUDY | {"trials": 250, "noise": {"x": 1}, "sweep": {"noise.x": [3, 6]}}
    findings = sim.run_study(study, tmp_path, workers=1)
    for cell in findings.cells:
        expected = math.erf(5 / cell.settings["noise.x"] / math.sqrt(2))
        assert stats.binomtest(cell.successes, 250, expected).pvalue > 0.01
    for each in findings.trials():
        if abs((off := abs(each.slips[1]["x"])) - 5) > 0.1:
            assert each.outcome == ("stood" if off < 5 else "failed")
        if each.outcome == "failed":
            assert (each.step, each.animal, each.under) == (2, "top", "base")
            assert each.rule == "standing" or off > 13  # Or it missed the post altogether.


@pytest.mark.slow
def test_any_trial_is_a_scenario_that_goes_the_same_way(tmp_path):
    study = {"scenario": "first-tower", "trials": 4, "noise": {"x": 2, "y": 1, "angle": 5, "yaw": 4}}
    findings = sim.run_study(study | {"sweep": {"thickness": [14, 9]}}, tmp_path, workers=1)
    assert {each.outcome for each in findings.trials()} == {"stood", "failed"}
    for each in findings.trials():
        findings.save_scenario(each.number, tmp_path / "trial.toml")
        result = sim.run(tmp_path / "trial.toml")
        assert (result.passed, result.legal, round(result.height, 3)) == (True, each.outcome == "stood", each.height)


def test_blocks_survive_the_tilt_that_geometry_gives(tmp_path):
    scenario = {"pieces": {"b": block(10, 20)}, "step": [{"place": "b"}, {"place": "b", "id": "c"}]}
    sweeps = [{"tilt": [13, 15]}, {"tilt_share": [0.95, 1.05]}]
    findings = sim.run_study({"scenario": scenario, "trials": 1, "sweep": sweeps}, tmp_path, workers=1)
    assert [cell.rate for cell in findings.cells] == [1, 0, 1, 0]
    assert findings.cells[0].tilt_margin == pytest.approx(math.degrees(math.atan(10 / 40)), abs=0.01)
    assert answers(findings)[0].table.rows[0][2:] == ("14.0°", "between 13.0 and 15.0°")


def test_each_cell_has_the_margin_of_its_own_tower(tmp_path):
    scenario = {"pieces": {"b": block(10, 20)}, "step": [{"place": "b"}, {"place": "b", "id": "c", "on": "b"}]}
    sweeps = [{"thickness": [4, 40]}, {"step.2.x": [4, 9], "tilt_share": 0.9}]
    findings = sim.run_study({"scenario": scenario, "trials": 2, "sweep": sweeps}, tmp_path, workers=1)
    tangents = [cell.tilt_margin and math.tan(math.radians(cell.tilt_margin)) for cell in findings.cells]
    assert tangents == pytest.approx([2 / 20, 5 / 20, 1 / 10, None], abs=0.002)
    assert [cell.rate for cell in findings.cells] == [1, 1, 1, None]
    assert all(words in Page(tmp_path / "report.html").text for words in ("changes nothing", "intervals mean nothing"))
    with pytest.raises(sim.TeeterError, match="own files"):
        findings.save_scenario(1, tmp_path / "study.sqlite")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.sources, self.text = set(), [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for key, value in attributes if key in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.mark.slow
def test_orders_of_any_set_with_names_that_stay_text(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.study.trial.plans", one_on_another)
    names = ["=1+1", "<script>$x^$", "Bär", "post"]
    shapes = [block(16, 6), block(16, 7), block(16, 8), block(3, 12)]
    write.save({"pieces": dict(zip(names, shapes, strict=True))}, tmp_path / "set.toml")
    findings = sim.run_study("orders", tmp_path / "out", pieces=tmp_path / "set.toml", trials=4, workers=2)
    assert len({cell.order for cell in findings.cells}) == 24
    page = Page(tmp_path / "out/report.html")
    assert "script" not in page.tags
    assert len(page.sources) >= 4
    assert all(source.startswith("data:image/png") for source in page.sources)
    for words in (*names, "How hard is each roll?", "The post causes the most falls", "seed = 1", "pybullet"):
        assert words in page.text
    assert "post is the best base" not in page.text
    with (tmp_path / "out/trials.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["outcome"] for row in rows] == [each.outcome for each in findings.trials()]
    assert rows[0]["order"] == "'=1+1, <script>$x^$, Bär, post"
    rolls = next(answer for answer in answers(findings) if "roll" in answer.question).table.rows
    allowed = {count: sum(row[2] for row in rolls if row[3] == count) for count in (2, 6, 12, 24)}
    assert allowed == {2: 12, 6: 16, 12: 4, 24: 4}


@pytest.mark.slow
def test_a_planned_build_that_is_given_up_would_have_failed(tmp_path):
    findings = sim.run_study("orders", tmp_path, order=["tiger", "goose"], trials=1, workers=1)
    assert findings.cells[0].tilt_margin == pytest.approx(sim.solve(["tiger", "goose"], seed=1).tilt_margin, abs=0.2)
    study = {"orders": [["tiger", "octopus", "goose"]], "trials": 10, "noise": {"x": 8, "angle": 20}}
    findings = sim.run_study(study, tmp_path / "wild", workers=1)
    assert any(each.height is None for each in findings.trials())
    for each in findings.trials():
        assert sim.run(findings.scenario(each.number)).legal == (each.outcome == "stood")


def test_a_landing_map_shows_the_top_of_the_base(tmp_path):
    base = {"outline": [[-30, 0], [30, 0], [5, 40], [-5, 40]]}
    study = {"pieces": {"hill": base, "b": block(8, 4)}, "landing": {"positions": 5, "angles": 2}, "trials": 1}
    cells = sim.run_study(study, tmp_path, workers=1).cells
    assert len(cells) == 10
    assert [tuple(cell.settings.values()) for cell in cells if cell.successes] == [(0, -180), (0, 0)]


def test_a_study_warns_of_cells_past_the_checked_range(tmp_path, teeter):
    scenario = {"pieces": {"b": block(40, 10)}, "step": [{"place": "b"}]}
    sweep = {"thickness": [20, 320], "shakiness": [1, 2]}
    write.save({"scenario": scenario, "trials": 1, "noise": {"x": 1}, "sweep": sweep}, tmp_path / "study.toml")
    warning = "In cell 3 and 1 more, 'b' is 320 mm in size, and verdicts are checked only up to 300 mm."
    for source in ("study.toml", "out"):  # The second finds the study finished, and simulates no trial.
        status, _, err = teeter("study", tmp_path / source, "--out", tmp_path / "out", "--workers", 1)
        assert status == 0
        assert f"warning: {warning}" in err
        assert err.count("warning:") == 1
        assert warning in Page(tmp_path / "out/report.html").text


def test_settings_that_are_too_much_together_crash_only_their_cell(tmp_path):
    scenario = {"pieces": {"b": block(40, 10)}, "step": [{"place": "b"}, {"wait": 0}, {"wait": 0}]}
    sweeps = [{"step.2.wait": 0.1}, {"step.2.wait": 301, "step.3.wait": 301}]
    findings = sim.run_study({"scenario": scenario, "trials": 2, "sweep": sweeps}, tmp_path, workers=1)
    assert [(cell.successes, cell.crashes) for cell in findings.cells] == [(2, 0), (0, 2)]
    assert "602 s in all" in list(findings.trials())[-1].message


@pytest.mark.slow
def test_a_cell_stops_early_only_on_request(tmp_path):
    study = STUDY | {"trials": 60, "sweep": {"shakiness": [0, 2]}}
    sure, unsure = sim.run_study(study, tmp_path, precision=0.06, workers=2).cells
    assert (sure.trials, unsure.trials) == (30, 60)  # 20 of 20 is ± 0.08, and 30 of 30 is ± 0.057.


@pytest.mark.parametrize("name", bundled("study"))
@pytest.mark.parametrize("count", [1, 2, 5])
def test_bundled_studies_fit_any_set(name, count, tmp_path):
    write.save({"pieces": {f"b{n}": block(30 + n, 10) for n in range(count)}}, tmp_path / "set.toml")
    study = design(name, Changes(pieces=tmp_path / "set.toml"))
    assert "b0" in study.model_dump_json()
    assert "tiger" not in study.model_dump_json()
    assert conditions(study)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"orders": "all"}, "exactly one of"),
        ({"trails": 3}, "Did you mean 'trials'"),
        ({"trials": 0}, "trials"),
        ({"scenario": "nowhere.toml"}, "nowhere.toml: there is no such file"),
        ({"scenario": {}}, "no piece"),
        ({"scenario": None, "orders": [["tiger", "gose"]]}, "Did you mean 'goose'"),
        ({"scenario": None, "orders": "some"}, 'write "all"'),
        ({"noise": {"x": -1}}, "noise, x"),
        ({"sweep": {"material.fiction": [1]}}, "Did you mean 'material.friction'"),
        ({"sweep": {"step.3.x": [1]}}, "no setting 'step.3.x'"),
        ({"sweep": {"material.friction": [0.3, -1]}}, "sweep: material.friction = -1"),
        ({"sweep": {"thickness": []}}, "at least 1"),
        ({"sweep": {"drop": [1, 1]}}, "twice"),
        ({"sweep": {"drop": ["1 mm"]}}, "not a number"),
        ({"sweep": {"drop": {"min": 0, "max": 1, "step": 1e-9}}}, "at most 10,000"),
        ({"sweep": {"drop": list(range(200)), "tilt": list(range(80))}}, "16,000 cells"),
        ({"step": []}, "this is a scenario"),
        ({"scenario": None, "orders": ["tiger", "tiger,goose"], "sweep": {"step.2.x": 1}}, "too short"),
        ({"scenario": {"start": [{"piece": "tiger", "z": 50}]}, "sweep": {"drop": [1, 2]}}, "only on place steps"),
        ({"format": 2, "novelty": 1}, "Upgrade"),
    ],
)
def test_a_bad_study_is_refused_before_its_folder_is_made(keys, words, tmp_path):
    with pytest.raises(sim.TeeterError, match=re.escape(words)):
        sim.run_study(STUDY | keys, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_sweeps_can_be_written_in_several_ways():
    def swept(sweep):
        return [cell.settings for cell in conditions(design({"scenario": ON_A_POST, "sweep": sweep}, Changes()))]

    plain = swept({"material.friction": [0.1, 0.2, 0.3]})
    assert plain == swept({"material": {"friction": {"min": 0.1, "max": 0.3, "step": 0.1}}})
    assert plain == swept([{"Friction": 0.1}, {"material.friction": [0.2, 0.3]}])


def test_format_1_still_opens_and_goes_on(tmp_path):
    """The sample folder was cut short before its last cell."""
    folder = shutil.copytree(FORMATS / "study-folder-1", tmp_path / "folder")
    before = list(sim.read_findings(folder).trials())
    assert [(cell.trials, cell.successes) for cell in sim.read_findings(folder).cells] == [(10, 7), (10, 7), (0, 0)]
    findings = sim.run_study(FORMATS / "study-1.toml", folder, workers=1)
    assert [cell.trials for cell in findings.cells] == [10, 10, 10]
    assert list(findings.trials())[: len(before)] == before
    assert all(sim.run(findings.scenario(each.number)).passed for each in before)
    with sqlite3.connect(folder / "study.sqlite") as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(sim.TeeterError, match="Upgrade"):
        sim.read_findings(folder)


@pytest.mark.parametrize(
    ("falls", "words"),
    [(70, "hardest roll asks for the a at"), (24, "builds of each order would tell"), (20, "no number")],
)
def test_a_roll_is_named_hardest_only_beyond_chance(falls, words):
    samples = {("a", "b"): [Sample(100, {Fall(1): falls})], ("b", "a"): [Sample(100, {Fall(1): 20})]}
    assert words in _about_hardest(samples, roll_rates(samples))


def test_python_warns_of_what_the_report_warns_of(tmp_path):
    with pytest.warns(TeeterWarning, match="noise"):
        sim.run_study(STUDY | {"noise": {}, "trials": 2}, tmp_path)
