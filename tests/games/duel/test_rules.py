"""The thirteen rules of the Duel, numbered as in docs/rules.md."""

from collections import Counter

import numpy as np
import pytest

import sim
from sim import Command, Pose
from sim.games.duel.duel import MOST_VOIDS, Contest, Terms
from sim.games.duel.report import COINS, COINS_TO_WIN
from sim.games.duel.side import four_pieces
from sim.referee.roll import Roll
from tests.games.duel.scripted import BRICKS, broken, build, builds, calls, duel_of, hold, idle, put, scripted, waits


def contest(kind, *scripts, **terms):
    return Contest(kind, list(map(scripted, scripts)), Terms(BRICKS, **terms), [1]).finish()


def stacks(order):
    def script(view):
        yield from build(view, order)
        yield Command(stop=True)

    return script


def test_1_each_has_four_animals_and_five_coins_are_enough():
    duel = next(iter(Contest("match", ["easy", "easy"], Terms(four_pieces(None)), [0])))
    for view in duel.views:
        assert sorted(view.poses) == ["goose", "octopus", "squirrel", "tiger"]
        assert [violation.rule for violation in view.ruling().violations] == ["complete"]
    assert COINS == 2 * COINS_TO_WIN - 1 == 5


def test_2_the_dice_are_fair_and_bind_both():
    rng = np.random.default_rng(0)
    rolls = Counter((roll.bottom, roll.top) for roll in (Roll.thrown(tuple("abcd"), rng) for _ in range(18_000)))
    for (big, small), count in rolls.items():
        assert count == pytest.approx(500 * (1 + (big == "?")) * (1 + (small == "?")), rel=0.15)
    left, right = duel_of(waits).views
    assert (len(rolls), left.roll) == (25, right.roll)


@pytest.mark.parametrize(
    ("roll", "order", "legal"),
    [
        pytest.param("ad", "abcd", True, id="3"),
        pytest.param("ad", "acbd", True, id="3 either way between"),
        pytest.param("ad", "dbca", False, id="3 upside down"),
        pytest.param("?d", "cbad", True, id="4"),
        pytest.param("?d", "cbda", False, id="4 only one end is free"),
        pytest.param("bb", "bacd", True, id="5 bottom"),
        pytest.param("bb", "acdb", True, id="5 top"),
        pytest.param("bb", "abcd", False, id="5 not between"),
    ],
)
def test_3_4_5_the_dice_name_the_ends(roll, order, legal):
    assert broken(duel_of(stacks(order), roll=roll).finish()) == (set() if legal else {"dice_order"})


def test_6_both_build_at_once():
    duel = duel_of(builds, build)
    assert sum(all(view.holding for view in duel.views) for _ in duel) > 200


def test_7_the_call_stops_the_other_player():
    def slow(view):
        yield from idle(1)
        yield from builds(view)

    duel = duel_of(slow, builds)
    during = [duel.views[0].poses for _ in duel if duel.caller is not None]
    assert (duel.report.caller, duel.report.legal) == (1, True)
    assert max(during[-1][id].z - during[10][id].z for id in "abcd") < 0.5
    assert not duel.views[0].ruling().legal


def test_8_a_wrong_call_pays_the_opponent_who_built_nothing():
    assert duel_of(builds).finish().coin_to == 0
    report = duel_of(stacks("abc")).finish()
    assert (report.caller, report.legal, report.coin_to) == (0, False, 1)
    assert [(violation.rule, violation.pieces) for violation in report.violations] == [("complete", ("d",))]


def test_9_three_coins_win():
    duels = iter([True, False, True, False, True])

    def moody(view):
        yield from builds(view) if next(duels) else calls(view)

    outcome = contest("match", moody, waits)
    assert (outcome.wins, outcome.winners, len(outcome.duels)) == ([3, 2], [0], 5)


def test_10_each_pair_plays_twice_and_ties_all_win():
    def late(view):
        yield from idle(0.1)
        yield Command(stop=True)

    def only_on_the_left(view):
        yield from calls(view) if view.spot < 0 else waits(view)

    outcome = contest("tournament", calls, late, waits)
    assert [duel.seats for duel in outcome.duels] == [(0, 1), (1, 0), (0, 2), (2, 0), (1, 2), (2, 1)]
    assert (outcome.wins, outcome.winners) == ([0, 2, 4], [2])
    tied = contest("tournament", only_on_the_left, only_on_the_left, calls, time_limit=1)
    assert (tied.wins[0], tied.winners) == (tied.wins[1], [0, 1])


def test_11_a_collapse_costs_only_time():
    def clumsy(view):
        yield from put(view, "a")
        yield from put(view, "b", x=22)
        yield from idle(1)
        yield from put(view, "b", x=-70)
        yield from build(view, "acdb")
        yield Command(stop=True)

    report = duel_of(clumsy).finish()
    assert ([seat for _, seat in report.collapses], report.legal) == ([0], True)


def test_11_an_animal_that_fell_may_become_the_base():
    def makes_do(view):
        yield from put(view, "a", x=-20)
        yield from put(view, "b", x=2)
        yield from idle(1)
        yield from put(view, "a", x=-70)
        x = view.poses["b"].x - view.spot
        for id in "acd":
            yield from put(view, id, x=x)
        yield Command(stop=True)

    report = duel_of(makes_do).finish()
    assert (len(report.collapses), report.legal) == (1, True)


@pytest.mark.parametrize(("x", "rules"), [(0, set()), (19, {"standing"})])
def test_12_calling_lets_go_and_the_tower_must_stand_for_two_seconds(x, rules):
    def calls_while_holding(view):
        yield from build(view, "abc")
        yield from put(view, "d", x=x, let_go=False)
        assert view.ruling().legal
        yield Command("d", stop=True)

    duel = duel_of(calls_while_holding)
    report = duel.finish()
    assert broken(report) >= rules
    assert (report.legal, duel.seconds - report.seconds) == (not rules, pytest.approx(2, abs=0.002))


def test_13_calls_in_one_tick_or_none_at_all_are_void():
    both = duel_of(builds, builds).finish()
    assert (both.void, both.caller, both.legal, both.coin_to) == ("both", None, None, None)
    outcome = contest("match", waits, waits, time_limit=1)
    assert [(duel.void, duel.seconds) for duel in outcome.duels] == [("time", 1)] * MOST_VOIDS
    assert outcome.to_dict()["winner"] is None
    assert len({duel.roll for duel in outcome.duels}) > 1


@pytest.mark.parametrize(("head_start", "caller"), [(0.5, 0), (-0.5, 1)])
def test_a_head_start(head_start, caller):
    assert duel_of(builds, builds, head_start=head_start).finish().caller == caller


def test_a_hand_keeps_to_its_side_and_lost_animals_come_back():
    def roams(view):
        yield from hold("a", Pose(x=-300, z=200), 0.7)
        yield from hold("a", Pose(x=300, z=200), 1.5)
        assert view.poses["a"].x < -15
        yield from hold("a", Pose(x=-999, z=60), 1.5)
        assert view.poses["a"].x < -390
        yield from idle(1)
        assert -360 < view.poses["a"].x < 0
        yield from builds(view)

    assert duel_of(roams).finish().legal


def test_bad_commands_are_explained():
    with pytest.raises(sim.TeeterError, match="finite"):
        Command("a", Pose(x=float("nan")))
    with pytest.raises(sim.TeeterError, match="no animal 'zebra'"):
        duel_of(lambda view: iter([Command("zebra")])).finish()
    with pytest.raises(sim.TeeterError, match=r"Return a sim\.Command"):
        duel_of(lambda view: iter([None])).finish()


def test_an_animal_that_has_long_waited_is_pushed_like_any_other():
    def shoves(view):
        yield from idle(3)
        start = view.poses["b"]
        for step in range(90):
            yield Command("b", start._replace(x=start.x - min(step / 2, 12)))

    duel = duel_of(shoves, time_limit=4.5)
    before = duel.views[0].poses
    duel.finish()
    after = duel.views[0].poses
    assert after["b"].x == pytest.approx(before["b"].x - 12, abs=1)
    assert after["b"].x - after["a"].x == pytest.approx(30, abs=0.5)
