import gzip
import json
from pathlib import Path

import pytest

from sim.games.registry import load_record
from sim.games.turns.report import last_pile, layout_at, save_record
from sim.stack.layout import height
from tests.games.turns.scripted import BRICK, PLANK, game_of, put

SAMPLE = Path(__file__).parents[1] / "data/formats/turns-record-1.teeter"
WEDGES = """
[pieces.wedge]
outline = [[0, 0], [40, 0], [20, 30]]
[pieces.raft]
outline = [[0, 0], [60, 0], [60, 10], [0, 10]]
"""


@pytest.mark.slow
def test_games_are_seeded_and_replay_word_for_word(teeter):
    Path("set.toml").write_text(WEDGES)
    command = ["turns", "--players", "Easy,easy", "--games", 2, "--pieces", "set.toml", "--seed", 3]
    status, story, err = teeter(*command, "--record", "game.teeter")
    assert (status, story.count("The raft is the base"), "Game 2 of 2" in err) == (0, 2, True)
    assert "Games lost: easy 1: " in story
    assert teeter("replay", "game.teeter")[:2] == (0, story)
    lines = teeter(*command, "--json")[1]
    assert teeter("replay", "game.teeter", "--json")[1] == lines
    games = [json.loads(line) for line in lines.splitlines()]
    assert {game["first"] for game in games} == {0, 1}
    for game in games:
        assert game["loser"] == (game["first"] + game["placed"]) % 2
        assert game["height"] >= 30


def test_a_team_has_no_loser(teeter):
    Path("set.toml").write_text(WEDGES)
    game = json.loads(teeter("turns", "--players", "easy,easy", "--team", "--pieces", "set.toml", "--json")[1])
    assert (game["fell"], game["loser"]) == (True, None)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--players", "easy,hrad"], "hard"),
        (["--players", "easy,easy,easy,easy,easy"], "Name 1 to 4"),
        (["--pieces", "huge.toml"], "huge.toml: 'raft' is too large"),
        (["--record", "huge.toml/game.teeter"], "game.teeter"),
    ],
)
def test_bad_input_is_explained(teeter, arguments, words):
    Path("huge.toml").write_text(WEDGES.replace("60", "600"))
    status, out, err = teeter("turns", *arguments)
    assert (status, out, words in err) == (2, "", True)


def test_a_record_shows_the_game_as_it_was(tmp_path):
    game = game_of(tracked=True)
    seen = []
    for x, lean in [(0, 0), (0, 90), (0, 90), (0, 90), (10, 0), (68, 0)]:
        put(game, x, lean=lean)
        seen.append((game.world.time, game.world.layout()))
    save_record(tmp_path / "r", [PLANK, BRICK], [game.full_report()])
    record = load_record(tmp_path / "r")
    for seconds, layout in seen:
        shown = layout_at(record.games[0], record.by_name(), seconds + 0.001)
        assert [placed.id for placed in shown] == [placed.id for placed in layout]
        for recorded, real in zip(shown, layout, strict=True):
            assert recorded.pose.position == pytest.approx(real.pose.position, abs=0.15)
    assert height(last_pile(record.games[0], record.by_name())) == pytest.approx(60, abs=0.2)


def test_the_first_format_still_replays(teeter):
    game = json.loads(teeter("replay", SAMPLE, "--json")[1])
    assert (game["loser"], game["placed"], game["height"]) == (1, 7, 212.9)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda record: record.update(format=2), "Upgrade Teeter"),
        (lambda record: record.update(games=[]), "games: there are 0 entries"),
        (lambda record: record["pieces"].pop("crocodile"), "not those of the record"),
        (lambda record: record["pieces"].update(owl={"mesh": "owl.stl"}), "names a file"),
        (lambda record: record["games"][0]["tracks"].pop("crocodile"), "has no track"),
        (lambda record: record["games"][0]["moves"][0].update(seat=3), "seat with no player"),
        (lambda record: record["games"][0]["moves"][0].update(animal="yeti"), "not dealt"),
    ],
)
def test_a_damaged_record_is_explained(teeter, damage, words):
    record = json.loads(gzip.decompress(SAMPLE.read_bytes()))
    damage(record)
    Path("bad.teeter").write_text(json.dumps(record))
    status, _, err = teeter("replay", "bad.teeter")
    assert (status, "bad.teeter" in err, words in err) == (2, True, True)


@pytest.mark.parametrize("command", ["turns", "duel", "tournament"])
def test_a_record_never_replaces_the_set(teeter, command):
    four = "".join(f"pieces.b{size}.box = [{size}, 14, 20]\n" for size in range(30, 34))
    Path("set.toml").write_text(four)
    status, _, err = teeter(command, "--players", "easy,easy", "--pieces", "set.toml", "--record", "./set.toml")
    assert (status, "would be lost" in " ".join(err.split())) == (2, True)
    assert Path("set.toml").read_text() == four
