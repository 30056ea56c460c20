import json
import os
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image

import sim
from benchmarks.fixtures.flaws import FLAWED, ODD, SOUND
from benchmarks.fixtures.shapes import block
from sim.jobs.batches import Local
from sim.mend.bench import Bench, Stage, Standing, Task, is_a_gain
from sim.mend.changes import SetFile
from sim.pieces.sets import read_set
from sim.scenario import write
from sim.study.analysis.rolls import Fall, Sample

ROUND = {"bear": SOUND["bear"], ODD: FLAWED["round"], "hippo": SOUND["hippo"]}


def saved(pieces, path="set.toml"):
    write.save({"pieces": pieces}, Path(path))
    return Path(path)


def hardest_roll(piece_set, folder):
    sim.run_study("orders", folder, pieces=piece_set, trials=24, plans=3, seed=7)
    return json.loads(Path(folder, "summary.json").read_text("utf-8"))["hardest_roll"]["rate"]


@pytest.mark.slow
def test_a_round_stone_is_mended_and_a_study_agrees(teeter):
    written = saved(ROUND).read_bytes()
    status, out, err = teeter("mend", "set.toml", "--out", "new.toml", "--minutes", 3, "--json")
    told = json.loads(out)
    assert (status, told["piece"], told["confirmed"], "Confirming" in err) == (0, ODD, True, True)
    assert 0 < told["changed"] <= 0.1
    assert told["after"]["hardest"] > told["before"]["hardest"] + 0.2
    assert hardest_roll("new.toml", "after") > hardest_roll("set.toml", "before") + 0.2
    assert Path("set.toml").read_bytes() == written
    pairs = zip(read_set(Path("set.toml")), read_set(Path("new.toml")), strict=True)
    assert [old.name for old, new in pairs if old != new] == [ODD]
    assert len(Image.open("new-changes.png").getcolors(10**6)) > 100


def test_a_sound_set_is_left_alone(teeter):
    saved({"a": block(40, 10), "b": block(30, 12)})
    status, out, err = teeter("mend", "set.toml", "--out", "new.toml", "--minutes", 2)
    assert (status, "nothing to mend" in out, "Nothing is saved." in err) == (1, True, True)
    assert [path.name for path in Path().iterdir()] == ["set.toml"]


@pytest.mark.slow
def test_a_change_to_the_wrong_piece_is_no_gain(teeter):
    saved({"slab": block(40, 10), ODD: {"outline": [[0, 0], [40, 0], [20, 34.6]]}, "other": block(42, 10)})
    status, out, _ = teeter("mend", "set.toml", "--out", "new.toml", "--minutes", 2, "--piece", "Slab")
    assert (status, "Nothing helps by more than chance" in out, Path("new.toml").exists()) == (1, True, False)


@pytest.mark.slow
def test_ctrl_c_keeps_the_best_so_far_as_unconfirmed(tmp_path):
    piece_set = saved(ROUND, tmp_path / "set.toml")
    (tmp_path / "new.toml").write_text("# An earlier result")
    command = [sys.executable, "-m", "sim", "mend", piece_set, "--out", tmp_path / "new.toml", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes) as process:
        next(line for line in process.stderr if line.startswith("Screening the better ones"))
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate()
    told = json.loads(out)
    assert (process.returncode, told["confirmed"], told["after"], "Traceback" in err) == (130, False, None, False)
    assert (tmp_path / "new.toml").read_text("utf-8") == "# An earlier result"
    assert (tmp_path / "new-1.toml").read_text("utf-8").startswith("# Unconfirmed")
    assert read_set(tmp_path / "new-1.toml") != read_set(piece_set)


def test_no_stage_shares_a_seed_with_another(tmp_path):
    file = SetFile.read(saved(ROUND, tmp_path / "set.toml"))
    tasks = [Task(None, ("bear", "hippo"), luck) for luck in range(3)]
    workers = Local(1)
    bench = Bench(file, workers, seed=0, seconds=600, progress=lambda *_: None)
    seeds = [seed for _ in range(2) for _, seed in bench.run(Stage("", 0), lambda job: job.seed, tasks, needed=2)]
    workers.close()
    assert (len(set(seeds)), bench.was_rushed) == (4, True)


def test_a_search_that_runs_out_of_time_saves_nothing(teeter, monkeypatch):
    saved(ROUND)
    hours = count(step=3600)
    monkeypatch.setattr("sim.mend.bench.time", SimpleNamespace(monotonic=lambda: next(hours)))
    status, out, err = teeter("mend", "set.toml", "--out", "new.toml", "--workers", 1, "--json")
    assert (status, json.loads(out)["confirmed"], "time ran out" in err) == (1, False, True)
    assert not Path("new.toml").exists()


@pytest.mark.parametrize(
    ("hard", "easy", "helps"), [(17, 19, True), (9, 20, False), (17, 8, False)], ids=["gain", "chance", "swap"]
)
def test_a_gain_is_clear_and_at_no_cost_to_other_rolls(hard, easy, helps):
    def standing(stood):
        return Standing({order: [Sample(20, {Fall(1): 20 - times})] * 4 for order, times in stood.items()})

    before = standing({("a", "b"): 8, ("b", "a"): 19})
    assert is_a_gain(before, standing({("a", "b"): hard, ("b", "a"): easy}), [("a", "b")]) == helps


@pytest.mark.parametrize(
    ("pieces", "options", "words"),
    [
        (ROUND, ["--out", "set.toml"], "set.toml"),
        (ROUND, ["--out", "new.svg"], "End its name in .toml"),
        (ROUND, ["--out", "set.toml/new.toml"], "set.toml"),
        (ROUND, ["--out", "new.toml", "--piece", "baer"], "Did you mean 'bear'"),
        (ROUND, ["--out", "new.toml", "--minutes", "nan"], "--minutes"),
        (ROUND | {"ball": {"sphere": 12}}, ["--out", "new.toml"], "cut-out"),
        ({"a": block(9, 9)}, ["--out", "new.toml"], "2 to 4 pieces"),
    ],
)
def test_bad_input_is_refused_at_once(pieces, options, words, teeter):
    written = saved(pieces).read_bytes()
    status, _, err = teeter("mend", "set.toml", *options)
    assert (status, words in err, Path("set.toml").read_bytes()) == (2, True, written)
