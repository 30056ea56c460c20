import json
import os
import signal
import socket
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest

import sim
from sim.scenario import write
from sim.study import trial
from tests.processes import cluster, started, until
from tests.study.blocks import STUDY

LONG = STUDY | {"trials": 80, "sweep": {"material.friction": [0.3, 0.6]}}


@pytest.fixture(scope="module")
def truth(tmp_path_factory):
    """One worker, undisturbed."""
    folder = tmp_path_factory.mktemp("truth")
    write.save(LONG, folder / "study.toml")
    return sim.run_study(folder / "study.toml", folder, workers=1)


def same(folder, truth):
    assert list(sim.read_findings(folder).trials()) == list(truth.trials())
    assert (folder / "trials.csv").read_bytes() == (truth.folder / "trials.csv").read_bytes()


def study(truth, folder, **options):
    return started("sim", "study", truth.folder / "study.toml", "--out", folder, "--workers", 1, **options)


def done(folder):
    return sum(cell.trials for cell in sim.read_findings(folder).cells)


@pytest.mark.slow
def test_the_command_on_two_workers_one_of_which_dies(truth, tmp_path, teeter):
    killed = []

    def progress(_, count, __):
        if count >= 40 and not killed:
            killed.append(
                next(p for p in psutil.Process().children() if p not in before and "popen_loky" in str(p.cmdline()))
            )
            killed[0].kill()

    before = psutil.Process().children()
    sim.run_study(truth.folder / "study.toml", tmp_path, workers=2, progress=progress)
    assert killed
    same(tmp_path, truth)
    status, out, _ = teeter("study", tmp_path, "--json")
    assert (status, list(map(json.loads, out.splitlines()))) == (0, [cell.to_dict() for cell in truth.cells])
    assert json.loads(out.splitlines()[0])["cell"] == {"material.friction": 0.3}
    assert teeter("trial", tmp_path, 17)[0] == teeter("run", "trial-17.toml")[0] == 0
    assert "no trial 161" in teeter("trial", tmp_path, 161)[2]


@pytest.mark.slow
def test_it_goes_on_after_a_full_disk_ctrl_c_and_a_kill(truth, tmp_path, teeter):
    resource = pytest.importorskip("resource")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (56_000, 56_000))

    with study(truth, tmp_path, stderr=subprocess.PIPE, preexec_fn=small_disk) as process:
        assert "Nothing is lost" in process.communicate()[1].splitlines()[-1]
    assert (process.returncode, 0 < (count := done(tmp_path)) < 100) == (2, True)

    with study(truth, tmp_path, stderr=subprocess.PIPE) as process:
        until(lambda: done(tmp_path) > count)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate()[1].strip().endswith("The same command goes on from here.")
    assert process.returncode == 130

    count = done(tmp_path)
    with study(truth, tmp_path) as process:
        until(lambda: done(tmp_path) > count)
        workers = psutil.Process(process.pid).children()
        process.kill()
        until(lambda: all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in workers))
    assert done(tmp_path) < 160
    status, out, _ = teeter("study", truth.folder / "study.toml", "--out", tmp_path)
    assert (status, "material.friction = 0.6" in out) == (0, True)
    same(tmp_path, truth)


@pytest.mark.slow
def test_on_a_cluster_that_loses_a_worker(truth, tmp_path):
    with cluster(tmp_path, workers=2) as (address, workers):
        findings = sim.run_study(
            truth.folder / "study.toml",
            tmp_path / "out",
            scheduler=address,
            progress=lambda _, count, __: count >= 40 and workers[0].kill(),
        )
        assert (workers[0].poll(), workers[1].poll()) == (-signal.SIGKILL, None)
    same(findings.folder, truth)


def test_an_unreachable_scheduler(truth, teeter, monkeypatch):
    monkeypatch.setattr("sim.jobs.batches.CONNECTING", 1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        status, _, err = teeter("study", truth.folder / "study.toml", "--out", "out", "--scheduler", address)
    assert (status, f"cannot reach a scheduler at {address}" in err, list(Path().iterdir())) == (2, True, [])


def test_a_crash_is_an_error_and_no_fall(truth, tmp_path, monkeypatch):
    def attempt(scenario, unrun, planned):
        from sim.study.trial import attempt

        if unrun.number == 3:
            os._exit(1)
        return attempt(replace(scenario, patience="broken") if unrun.number == 5 else scenario, unrun, planned=planned)

    monkeypatch.setattr(trial, "attempt", attempt)
    findings = sim.run_study(LONG | {"trials": 6, "sweep": {"material.friction": [0.3]}}, tmp_path, workers=1)
    assert [each.number for each in findings.trials() if each.outcome == "error"] == [3, 5]
    others = [each for each in truth.trials() if each.number in (1, 2, 4, 6)]
    assert [each for each in findings.trials() if each.outcome != "error"] == others
    assert (findings.cells[0].trials, findings.cells[0].crashes) == (4, 2)
    assert "2 trials crashed" in (tmp_path / "report.html").read_text("utf-8")


def test_a_trial_is_found_by_any_kind_of_whole_number(truth):
    assert truth.scenario(np.int64(17)) == truth.scenario(17)
    for number in (0, 2.5, 161, 10**30, -(10**30)):
        with pytest.raises(sim.TeeterError, match="there is no trial"):
            truth.scenario(number)


def test_a_folder_that_is_not_free_is_left_alone(truth, tmp_path):
    def contents(folder):
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    before = contents(truth.folder)
    with pytest.raises(sim.TeeterError, match=r"different study.*seed"):
        sim.run_study(LONG, truth.folder, seed=2)
    assert contents(truth.folder) == before

    for name, words in (("report.html", "would be overwritten"), ("study.sqlite", "not Teeter's")):
        (tmp_path / name).mkdir()
        (tmp_path / name / name).write_text("Mine, and long enough not to pass for an empty database. " * 9)
        before = contents(tmp_path / name)
        with pytest.raises(sim.TeeterError, match=words):
            sim.run_study(LONG, tmp_path / name)
        assert contents(tmp_path / name) == before

    def second_run(*_):
        sim.run_study(LONG, tmp_path / "busy")

    with pytest.raises(sim.TeeterError, match="in use by another run"):
        sim.run_study(LONG, tmp_path / "busy", progress=second_run)
