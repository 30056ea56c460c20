"""The manual's examples run, and print what they say."""

import json
import re
import shutil
from pathlib import Path

import pytest

import sim
from sim import race
from sim.files.catalogue import kind_of
from sim.study.design import Changes, conditions, design

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    return [
        pytest.param(code, id=f"{page.name}-{number}", marks=[pytest.mark.slow] * ("sim.risk(" in code))
        for page in PAGES
        for number, code in enumerate(re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    ]


@pytest.mark.parametrize("code", examples("python"))
def test_python(code, tmp_path, monkeypatch, capsys, request):
    if ".render(" in code:
        request.getfixturevalue("screen")
    shutil.copytree(ROOT / "docs/drawings/cairn", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)


@pytest.mark.parametrize("text", examples("toml"))
def test_scenarios(text, tmp_path):
    (tmp_path / "example.toml").write_text(text, "utf-8")
    if kind_of(path := tmp_path / "example.toml") == "study":
        assert len(conditions(design(path, Changes()))) > 1
    else:
        assert (race if kind_of(path) == "race" else sim).run(path).misses == ()


def test_the_scanned_cairn_can_be_seated_and_then_judged_by_commands(teeter):
    cairn = ROOT / "docs/drawings/cairn/cairn.toml"
    assert teeter("risk", cairn, "--trials", 1, "--workers", 1, "--out", "seated.toml")[0] == 0
    status, out, _ = teeter("balance", "seated.toml", "--removable", "--json")
    assert (status, json.loads(out)["removable"]) == (0, ["weight", "pebble"])
