import io
import json
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from sim import race

FORMATS = Path(__file__).parents[1] / "data/formats"


@pytest.fixture
def typing(teeter, monkeypatch):
    def call(lines, *arguments):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines)))
        return teeter("race", *arguments)

    return call


def test_a_whole_game_through_the_terminal_with_typos(tmp_path, teeter):
    command = [sys.executable, "-m", "sim", "race", "--players", "human,random", "--easy", "--record", "game.teeter"]
    said, typo = [], True
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as game:
        for line in game.stdout:
            said.append(line)
            if line.startswith("You can play"):
                move = line.split(", ")[-1].strip().removeprefix("You can play: ")
            elif "?" in line:
                typo = not typo
                print("9 banana" if typo else "y" if "rattle" in line else move, file=game.stdin)
    assert game.returncode == 0
    assert re.fullmatch(r"\w+ \(\w+\) wins, after \d+ turns!\n", said[-1])
    assert {"Type y or n, or q to leave.\n", "  Red (human) rattles, and keeps the roll!\n"} <= set(said)
    status, out, _ = teeter("replay", "game.teeter")
    assert (status, out.splitlines()[-1]) == (0, said[-1].strip())


def test_a_named_figure_is_touched_and_the_end_of_input_leaves(typing):
    status, out, err = typing(b"n\nn\n\xff\n1\nt 2\n", "--players", "human,human")
    assert (status, err) == (0, "Left the game.\n")
    assert "|0 Red" in out
    assert (out.count("Move monkey 1 by which die"), "You have touched monkey 1" in out) == (2, True)


def test_q_leaves_from_a_secret_question_too(teeter, monkeypatch):
    answers = iter(["", "q"])
    monkeypatch.setattr("sys.stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr("sim.cli.race_terminal.getpass", lambda _: next(answers))
    status, out, err = teeter("race", "--players", "human,human")
    assert (status, out.count("rattle your crocodile"), err) == (0, 2, "Left the game.\n")


def test_bots_are_seeded_counted_and_replayed(teeter):
    for flags in (("--games", 1), ("--games", 6), ("--games", 6, "--json")):
        command = ("race", "--players", "greedy,Random,random", "--seed", 4, "--coconuts-to-win", 2, *flags)
        status, out, _ = teeter(*command, "--record", "r")
        assert (status, out) == teeter(*command)[:2] == teeter("replay", "r", *flags[2:])[:2]
    games = list(map(json.loads, out.splitlines()))
    assert [game["coconuts"][game["winner"]] for game in games] == [2] * 6
    assert games[0] == race.play(["greedy", "random", "random"], seed=4, coconuts_to_win=2).to_dict()
    wins = sum(game["winner"] == 0 for game in games)
    assert re.search(rf"Red \(greedy\) +{wins} +\d+% \(", teeter(*command[:-1])[1])


@pytest.mark.parametrize(
    "flags", [("--players", "strong"), ("--players", "strog,human"), ("--monkeys", 0), ("--record", ".")]
)
def test_bad_flags(flags, teeter):
    status, out, err = teeter("race", *flags)
    assert (status, out, err.startswith("error")) == (2, "", True)


def test_format_1_still_opens(teeter):
    status, out, _ = teeter("replay", FORMATS / "race-record-1.teeter", "--json")
    assert (status, json.loads(out)) == (
        0,
        {"players": ["greedy", "random", "strong"], "winner": 2, "turns": 6, "coconuts": [0, 0, 1]},
    )
    status, out, _ = teeter("run", FORMATS / "race-1.toml", "--json")
    assert (status, json.loads(out)["tiger"]) == (0, 3)
