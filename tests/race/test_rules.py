"""The rules that scenarios/race leaves, numbered as in docs/race.md; and what holds in any game."""

import re
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from scipy import stats

import sim
from sim import race
from sim.files.catalogue import bundled, kind_of
from sim.race import TIGER, IllegalMoveError, Roll, State
from sim.race.bots import Strong
from sim.race.scenario import Expect

SCENARIOS = {name: path for name, path in bundled().items() if kind_of(path) == "race"}


@pytest.mark.parametrize("name", SCENARIOS)
def test_bundled_scenarios_expect_something(name):
    """`pytest --teeter` runs them."""
    assert "[expect]" in SCENARIOS[name].read_text("utf-8")


@pytest.mark.parametrize(("players", "homes", "each"), [(2, (0, 10), 3), (3, (0, 5, 10), 3), (4, (0, 5, 10, 15), 2)])
def test_1_and_2_the_set_up(players, homes, each):
    state = State.new(players)
    assert (state.squares, state.homes, state.monkeys) == (20, homes, tuple((home,) * each for home in homes))
    assert (state.crocodiles, state.pond, state.tiger) == ((1,) * players, 0, None)


def test_4_the_dice_are_fair():
    rng = Random(1)
    counts = Counter(Roll.thrown(rng) for _ in range(20_000))
    assert ({die for roll in counts for die in roll.dice}, {roll.red for roll in counts}) == ({*range(1, 7)}, {1, 2, 3})
    assert (len(counts), stats.chisquare(list(counts.values())).pvalue > 0.01) == (648, True)
    with pytest.raises(IllegalMoveError, match="red one of 1 to 3"):
        State.new().roll(Roll((1, 2, 3), 4))


class Eager:
    def rattles(self, state, seat):
        return True

    def choose(self, state):
        return max(state.moves())


def test_17_the_lot_is_fair_and_only_its_winner_pays():
    firsts = Counter()
    for seed in range(150):
        game = race.play([Eager()] * 3, seed=seed, coconuts_to_win=1)
        firsts[seat := int(game.actions[1].removeprefix("rattle "))] += 1
        after = next(after for _, _, after in game.history() if not after.to_use)
        assert after.crocodiles == tuple(int(other != seat) for other in range(3))
    assert (len(firsts), stats.chisquare(list(firsts.values())).pvalue > 0.01) == (3, True)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("options", [{}, {"squares": 8, "monkeys": 4, "coconuts_to_win": 5}])
def test_wild_play_keeps_the_invariants_and_is_refused_exactly_when_illegal(players, options):
    rng = Random(players)
    for _ in range(6):
        state = State.new(players, **options)
        while not state.over:
            before, number = state, rng.randrange(7)
            kind = "roll" if not state.to_use else rng.choice(["rattle", "touch", "move"])
            legal = {
                "roll": True,
                "rattle": number in state.rattlers(),
                "touch": number in state.figures(),
                "move": state.touched is not None and number in ([die for _, die in state.moves()] or state.dice),
            }[kind]
            with suppress(IllegalMoveError):
                state = getattr(state, kind)(Roll.thrown(rng) if kind == "roll" else number)
            assert (state != before) == legal
            away = [at for home, team in zip(state.homes, state.monkeys, strict=True) for at in team if at != home]
            assert (len(set(away)), state.tiger in away) == (len(away), False)
            assert min(*state.crocodiles, state.pond) >= 0
            assert all(now >= then for now, then in zip(state.coconuts, before.coconuts, strict=True))
        assert state.winner is None or state.coconuts[state.winner] == state.coconuts_to_win


def at(monkeys, *roll, **more):
    return State.new()._replace(monkeys=monkeys, **more).roll(Roll(roll[:3], roll[3]))


def test_strong_looks_over_the_whole_roll_and_minds_the_tiger():
    strong = Strong(Random())
    state = at(((13, 0, 0), (10, 10, 10)), 6, 3, 4, 2)
    for _ in range(2):
        figure, die = strong.choose(state)
        state = state.touch(figure).move(die)
    assert state.coconuts == (1, 0)
    assert strong.choose(at(((0, 0, 0), (8, 10, 10)), 3, 5, 6, 1, tiger=11)) == (TIGER, 3)
    # A 1 would stop just in front of the tiger, and a 3 gets past it.
    assert strong.choose(at(((12, 0, 0), (10, 10, 10)), 1, 3, 3, 1, tiger=14)) == (1, 3)


def test_strong_pays_a_crocodile_only_for_a_roll_that_is_worth_it():
    strong = Strong(Random())
    assert not strong.rattles(at(((0, 0, 0), (10, 10, 10)), 1, 2, 1, 1), 1)
    assert strong.rattles(at(((0, 0, 0), (7, 10, 10)), 3, 1, 1, 1, coconuts=(0, 2)), 1)
    about_to_win = at(((17, 0, 0), (10, 10, 10)), 3, 1, 1, 1, coconuts=(2, 0))
    assert (strong.rattles(about_to_win, 1), strong.rattles(about_to_win, 0)) == (True, True)
    assert not strong.rattles(about_to_win._replace(crocodiles=(1, 0)), 0)


@pytest.mark.parametrize(("better", "worse", "least"), [("strong", "greedy", 26), ("greedy", "random", 34)])
def test_the_better_bot_wins_more(better, worse, least):
    games = (race.play([better, worse][:: (-1) ** seed], seed=seed) for seed in range(40))
    assert sum(game.state.winner == seed % 2 for seed, game in enumerate(games)) >= least


def test_a_scenario_can_fail():
    def misses(*actions, **expect):
        return [tuple(miss) for miss in race.run({"race": {"actions": actions}, "expect": expect}).misses]

    assert misses("touch 1") == [("action 1 (touch 1)", "allowed", "refused. Roll the dice first.")]
    assert misses("refused: roll 1 1 1 1") == [("action 1 (roll 1 1 1 1)", "refused", "allowed")]
    wrong = dict.fromkeys(Expect.model_fields, 1) | {"monkeys": [[1]], "coconuts": [1], "crocodiles": [], "over": True}
    assert len(misses(**wrong)) == len(wrong)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"race": {"players": 5}}, "2 to 4"),
        ({"race": {"squares": 21}}, "in fours"),
        ({"race": {"actions": ["rol 1 1 1 1"]}}, "actions 1: there is no action 'rol'. Did you mean 'roll'?"),
        ({"race": {"actions": ["refused: move"]}}, "cannot read"),
        ({"position": {"monkeys": [[0], [10]]}}, "2 lists of 3"),
        ({"position": {"monkeys": [[3, 0, 0], [3, 10, 10]]}}, "two are on one square"),
        ({"position": {"tiger": 20}}, "0 to 19"),
        ({"position": {"crocodiles": [2, 1]}}, "only 2"),
        ({"position": {"roller": 2}}, "seats run"),
        ({"format": 2}, "Upgrade"),
    ],
)
def test_bad_scenarios(keys, words):
    with pytest.raises(sim.TeeterError, match=re.escape(words)):
        race.run({"race": {}} | keys)


def test_it_loads_no_physics_and_no_graphics():
    code = "import sys, sim.race; print({'pybullet', 'pyglet', 'numpy', 'shapely'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
