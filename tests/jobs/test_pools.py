"""Other processes, and stand-ins for what Windows does differently."""

import os
import signal
import subprocess
import sys
import tempfile

import psutil
import pytest

import sim
from sim.physics import engine
from tests.processes import started, until


@pytest.mark.parametrize("children", [1, 3, 4])
@pytest.mark.slow
def test_ctrl_c_while_workers_start_prints_no_traceback(children, tmp_path):
    with started("sim", "study", "orders", "--out", tmp_path, "--workers", 2, stderr=subprocess.PIPE) as process:
        until(lambda: len(psutil.Process(process.pid).children()) >= children)
        os.killpg(process.pid, signal.SIGINT)
        _, err = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in err, "KeyboardInterrupt" in err) == (130, False, False), err


def test_a_worker_ends_with_an_owner_that_is_not_its_parent():
    """As on Windows, its own parent does not change."""
    script = "import sys, time; from sim.jobs import pools; pools._prepare_worker(int(sys.argv[1])); print(flush=True)"
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as owner:
        command = [sys.executable, "-c", f"{script}; time.sleep(100)", str(owner.pid)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as worker:
            worker.stdout.readline()
            assert worker.poll() is None
            owner.kill()
            assert worker.wait(timeout=60) == 1


def test_physics_works_for_a_user_whose_name_is_not_ascii(tmp_path, monkeypatch):
    create = engine.bullet.createCollisionShape
    paths = []

    def as_on_windows(*arguments, **keys):
        paths.append(keys.get("fileName", ""))
        assert paths[-1].isascii()
        return create(*arguments, **keys)

    for name in ("Jörg", "Public"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "Jörg"))
    monkeypatch.setenv("PUBLIC", str(tmp_path / "Public"))
    monkeypatch.setattr(engine.bullet, "createCollisionShape", as_on_windows)
    assert sim.run({"pieces": {"new": {"box": [21.7, 22.7, 23.7]}}, "step": [{"place": "new"}]}).legal
    assert any("Public" in path for path in paths)
