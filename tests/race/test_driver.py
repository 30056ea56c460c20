"""Who acts when, and actions as text."""

from collections import Counter

import pytest
from scipy import stats

from sim.race import TIGER, IllegalMoveError, Roll, State
from sim.race.actions import MoveBy, Rattle, TouchFigure, write_action
from sim.race.driver import Driver, Phase
from sim.race.scenario import read_action


def rolled(players=3, seed=0, **position):
    game = Driver(State.new(players)._replace(**position), [""] * players, seed)
    game.do(Roll((3, 5, 1), red=1))
    return game


def test_a_stolen_turn_goes_through_every_phase():
    game = rolled(crocodiles=(1, 0, 1))
    assert (game.phase, game.seat) == (Phase.RATTLE, 0)
    game.decide(0, rattles=False)
    assert (game.phase, game.seat) == (Phase.RATTLE, 2)
    game.decide(2, rattles=True)
    assert (game.phase, game.state.rattled) == (Phase.LOT, False)
    game.play_chance()
    assert (game.phase, game.seat) == (Phase.TOUCH, 2)
    game.do(TouchFigure(1))
    assert (game.phase, game.seat) == (Phase.MOVE, 2)
    game.do(MoveBy(5))
    assert (game.phase, game.seat) == (Phase.ROLL, 1)
    assert game.actions[1:] == [Rattle(2), TouchFigure(1), MoveBy(5)]


def test_a_touch_ends_the_rattle_round_but_an_illegal_one_changes_nothing():
    game = rolled()
    with pytest.raises(IllegalMoveError):
        game.do(TouchFigure(9))
    assert (game.undecided, len(game.actions)) == ([0, 1, 2], 1)
    game.do(TouchFigure(TIGER))
    assert (game.undecided, game.phase) == ([], Phase.MOVE)


def test_the_lot_is_fair_among_those_who_rattle():
    winners = Counter()
    for seed in range(600):
        game = rolled(4, seed)
        for seat in range(4):
            game.decide(seat, rattles=seat != 1)
        game.draw_lot()
        winners[game.seat] += 1
    assert set(winners) == {0, 2, 3}
    assert stats.chisquare(list(winners.values())).pvalue > 0.01


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("roll 3 5 1 2", Roll((3, 5, 1), red=2)),
        ("rattle 1", Rattle(1)),
        ("touch 2", TouchFigure(2)),
        ("touch tiger", TouchFigure(TIGER)),
        ("move 5", MoveBy(5)),
    ],
)
def test_actions_as_text(text, action):
    assert (read_action(text), write_action(action)) == (action, text)
