import gzip
import json
from pathlib import Path

import pytest

from sim import Outcome
from sim.files.records import read_record
from sim.games.duel.report import DuelRecord, save_record
from sim.play.record import pose_at
from tests.games.duel.scripted import BRICKS, builds, duel_of

SAMPLE = Path(__file__).parents[1] / "data/formats/record-1.teeter"
BOTS = """
import sim
class Shouter:
    def command(self, view):
        return sim.Command(stop=view.rng.random() < 0.2)
"""


@pytest.mark.slow
def test_a_match_is_seeded_and_replays_word_for_word(teeter):
    status, story, _ = teeter("duel", "--players", "Hard,easy", "--seed", 3, "--record", "game.teeter")
    assert status == 0
    assert 'hard calls "Stop!"' in story
    assert story.endswith("hard wins the match.\n\n")
    assert teeter("replay", "game.teeter")[:2] == (0, story)
    again = teeter("duel", "--players", "hard,easy", "--seed", 3, "--json")[1]
    assert teeter("replay", "game.teeter", "--json")[1] == again
    match = json.loads(again)
    assert (match["winner"], match["coins"][0]) == (0, 3)
    assert set(match["duels"][0]) >= {"roll", "seconds", "caller", "legal", "coin_to"}
    assert Path("game.teeter").stat().st_size < 100_000


@pytest.mark.parametrize(("command", "players", "lines"), [(["duel", "--matches", 3], 2, 3), (["tournament"], 3, 1)])
@pytest.mark.slow
def test_own_bots_and_long_runs(teeter, command, players, lines):
    Path("bots.py").write_text(BOTS)
    status, out, err = teeter(*command, "--players", ",".join(["bots.py:Shouter"] * players), "--json", "--record", "r")
    assert (status, len(set(out.splitlines()))) == (0, lines)
    assert " of " in err
    assert teeter("replay", "r", "--json")[1] == out


def test_a_record_shows_every_tick_as_it_was(tmp_path):
    duel = duel_of(builds, tracked=True)
    seen = [(duel.seconds, duel.views[0].poses) for _ in duel]
    save_record(tmp_path / "r", BRICKS, [Outcome(kind="match", players=("a", "b"), duels=(duel.report,))])
    record = DuelRecord.read(read_record(tmp_path / "r"))
    assert tuple(record.cut()) == BRICKS
    for seconds, poses in seen:
        for id, track in record.outcomes[0].duels[0].tracks[0].items():
            assert pose_at(track, seconds) == pytest.approx(poses[id], abs=0.101)


def test_format_1_still_opens(teeter):
    match = json.loads(teeter("replay", SAMPLE, "--json")[1])
    assert (match["players"], match["winner"]) == (["hard", "easy"], 0)
    record = DuelRecord.read(read_record(SAMPLE))
    assert [piece.name for piece in record.cut()] == ["tiger", "goose", "octopus", "squirrel"]


def changed(old, new):
    return lambda data: gzip.compress(gzip.decompress(data).replace(old, new, 1))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: data[:-3], "cut short"),
        (lambda data: b"", "not a Teeter record"),
        (lambda data: b"\x89PNG\r\n", "not a Teeter record"),
        (lambda data: gzip.compress(b"[1, 2]"), "not a Teeter record"),
        (changed(b'"format":1', b'"format":2'), "Upgrade"),
        (changed(b'"caller":0', b'"caller":7'), "seats"),
    ],
)
def test_a_bad_record(teeter, spoil, words):
    Path("bad.teeter").write_bytes(spoil(SAMPLE.read_bytes()))
    status, out, err = teeter("replay", "bad.teeter")
    assert (status, out) == (2, "")
    assert "bad.teeter" in err
    assert words in err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["duel", "--players", "easy,hrad"], "Did you mean 'hard'"),
        (["duel", "--players", "easy"], "two players"),
        (["duel", "--players", "gone.py:Bot,easy"], "gone.py"),
        (["duel", "--head-start", "nan"], "head start"),
        (["tournament", "--players", "easy,hard"], "3 to"),
    ],
)
def test_bad_arguments(teeter, arguments, words):
    status, _, err = teeter(*arguments)
    assert status == 2
    assert words in err
