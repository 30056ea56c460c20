"""As another project would use it: a pytest of its own, in a folder of its own."""

import shutil
import subprocess
import sys

import pytest

from sim.files.catalogue import bundled

FALLS = """
name = "Too far out"
pieces.b.box = [20, 20, 20]
step = [{ place = "b" }, { place = "b", id = "top", x = 15 }]
expect.legal = true
"""

NOTHING_LOADED = """
import sys

def test_nothing_is_loaded():
    assert not {"numpy", "pybullet", "pydantic", "typer"} & sys.modules.keys()
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[project]\nname = "theirs"\n')
    (tmp_path / "set.toml").write_text("pieces.b.box = [20, 20, 20]")
    (tmp_path / "falls.toml").write_text(FALLS)
    (tmp_path / "broken.toml").write_text("[[step]\n")
    (tmp_path / "plural.toml").write_text("[[steps]]\n")
    shutil.copy(bundled()["race-rattle"], tmp_path / "race.toml")
    shutil.copy(bundled("study")["orders"], tmp_path)

    def run(*arguments):
        command = [sys.executable, "-m", "pytest", "-rA", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return run


def test_a_failure_reads_like_teeter_run(project, teeter):
    process = project("--teeter")
    assert (process.returncode, "3 failed, 1 passed" in process.stdout) == (1, True)
    _, story, _ = teeter("run", "falls.toml")
    assert "The top fell off the b." in story
    assert story in process.stdout
    for words in ("FAILED legal: expected true; got false", "PASSED race.toml::race", "broken.toml: "):
        assert words in process.stdout
    assert ".py:" not in process.stdout


def test_without_the_flag_nothing_is_collected_or_loaded(project, tmp_path):
    (tmp_path / "test_theirs.py").write_text(NOTHING_LOADED)
    process = project()
    assert (process.returncode, "1 passed" in process.stdout, "collected 1 item" in process.stdout) == (0, True, True)


@pytest.mark.parametrize("module", ["sim.py", "sim/__init__.py"])
def test_a_project_with_a_sim_of_its_own_is_left_alone(module, project, tmp_path):
    (tmp_path / module).parent.mkdir(exist_ok=True)
    (tmp_path / module).write_text("ANSWER = 42")
    (tmp_path / "test_theirs.py").write_text("import sim\ndef test_theirs(): assert sim.ANSWER == 42")
    process = project()
    assert (process.returncode, "1 passed" in process.stdout) == (0, True)
    process = project("--teeter")
    assert (process.returncode, "another hides" in process.stderr, "Traceback" in process.stderr) == (4, True, False)
