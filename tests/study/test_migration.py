"""Study folders of format 1 become format 2 when a run goes on in them, and lose nothing."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import sim
from sim.study import migration

FORMATS = Path(__file__).parents[1] / "data/formats"
OLD = ["study-folder-1", "study-folder-1-orders", "study-folder-1-plans"]


def query(folder, statement):
    with closing(sqlite3.connect(folder / "study.sqlite")) as database:
        return database.execute(statement).fetchall()


@pytest.fixture(params=OLD)
def folder(request, tmp_path):
    return shutil.copytree(FORMATS / request.param, tmp_path / "folder")


def test_reading_gives_every_trial_and_changes_no_byte(folder):
    before = (folder / "study.sqlite").read_bytes()
    stored = query(folder, "SELECT trial, errors, outcome FROM trials ORDER BY trial")
    read = [(each.number, each.slips, each.outcome) for each in sim.read_findings(folder).trials()]
    assert read == [(number, json.loads(slips), outcome) for number, slips, outcome in stored]
    assert (folder / "study.sqlite").read_bytes() == before


@pytest.mark.slow
def test_going_on_keeps_every_trial_and_every_plan(folder):
    findings = sim.read_findings(folder)
    trials = list(findings.trials())
    scenarios = [findings.scenario(each.number) for each in trials]
    findings = sim.run_study(folder, folder, workers=1)
    assert query(folder, "PRAGMA user_version") == [(2,)]
    assert list(findings.trials())[: len(trials)] == trials
    assert [findings.scenario(each.number) for each in trials] == scenarios
    assert len(list(findings.trials())) > len(trials)


def test_a_migration_that_is_cut_short_leaves_the_old_folder_whole(folder, monkeypatch):
    rewrite = migration.rewrite_as_format_2

    def interrupted(*arguments):
        rewrite(*arguments)
        raise KeyboardInterrupt

    trials = list(sim.read_findings(folder).trials())
    monkeypatch.setattr(migration, "rewrite_as_format_2", interrupted)
    with pytest.raises(KeyboardInterrupt):
        sim.run_study(folder, folder, workers=1)
    assert query(folder, "PRAGMA user_version") == [(1,)]
    assert list(sim.read_findings(folder).trials()) == trials


def test_format_2_opens_and_goes_on(tmp_path):
    """The sample was cut short after its first ten trials."""
    folder = shutil.copytree(FORMATS / "study-folder-2", tmp_path / "folder")
    before = list(sim.read_findings(folder).trials())
    findings = sim.run_study(folder, folder, workers=1)
    assert (len(before), findings.cells[0].trials, findings.cells[0].plans) == (10, 20, 3)
    assert list(findings.trials())[:10] == before
