""""""

import numpy as np
import pytest

import sim
from benchmarks.fixtures.shapes import LABELLED, block
from sim.games.duel.bot import LEVELS, DuelBot
from sim.games.duel.duel import Duel, Terms
from sim.games.duel.side import four_pieces
from sim.scenario import write
from tests.games.duel.scripted import scripted, waits
from tests.processes import kill_every_worker


def alone(level, seed, pieces=None, in_background=False):
    players = [DuelBot(LEVELS[level], four_pieces(pieces), in_background=in_background), scripted(waits)()]
    return Duel(players, (0, 1), Terms(four_pieces(pieces), time_limit=90), np.random.default_rng(seed))


@pytest.mark.slow
def test_each_level_finishes_and_the_better_is_quicker():
    easy, medium, hard = (alone(level, 2).finish() for level in ("easy", "medium", "hard"))
    assert (easy.caller, medium.legal, hard.legal) == (0, True, True)
    assert not hard.collapses  # Or its time would say nothing.
    assert easy.seconds > medium.seconds > hard.seconds


@pytest.mark.slow
def test_a_bot_plays_the_same_wherever_it_thinks(monkeypatch):
    elsewhere = alone("hard", 2, in_background=True).finish()
    kill_every_worker(monkeypatch)
    assert alone("hard", 2).finish() == elsewhere == alone("hard", 2, in_background=True).finish()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_bot_rebuilds_after_its_tower_is_knocked_over(seed):
    duel = alone("hard", seed)
    view, world = duel.views[0], duel.sides[0].world
    for _ in duel:
        if not view.holding and max(pose.z for pose in view.poses.values()) > 80:
            break
    for id, pose in view.poses.items():
        world.nudge(id, (150, -300, 0) if pose.z > 40 else (0, 0, 0))
    report = duel.finish()
    assert report.collapses
    assert report.legal


@pytest.mark.parametrize("tables", [LABELLED["pieces"], {name: block(110, 25, 30) for name in "abcd"}])
def test_any_four_pieces_can_be_played(tables, tmp_path):
    write.save({"pieces": tables}, tmp_path / "set.toml")
    assert alone("hard", 0, tmp_path / "set.toml").finish().legal


def test_a_set_must_be_four_pieces_that_fit(tmp_path):
    for tables, words in (({"a": block(9, 9)}, "four"), ({name: block(300, 9) for name in "abcd"}, "too large")):
        write.save({"pieces": tables}, tmp_path / "set.toml")
        with pytest.raises(sim.TeeterError, match=words):
            sim.play_match(["hard", "hard"], pieces=tmp_path / "set.toml")
