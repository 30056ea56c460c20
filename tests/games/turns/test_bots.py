""""""

import numpy as np
import pytest
import shapely

from sim.games.turns.bot import LEVELS, TurnsBot, choose_place, play
from sim.games.turns.game import Phase, TurnsGame, whole_herd
from sim.pieces.cutout import Cutout
from sim.play.table import Command
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from tests.games.turns.scripted import BRICK, PLANK, brick, game_of, put
from tests.processes import kill_every_worker


def take_turn(game, bot):
    """Gives where the animal was in each tick."""
    way = []
    before = game.report
    while game.report is before:
        way.append(game.world.placed(game.animal).pose.position)
        game.tick(Command() if game.phase is Phase.SETTLING else bot.command(game))
    return np.array(way)


def hard_place(pile, piece):
    return choose_place(tuple(pile), Placed("new", piece, Pose()), LEVELS["hard"].effort)


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_carries_its_animal_with_the_hand(level):
    game = game_of()
    way = take_turn(game, TurnsBot(LEVELS[level], np.random.default_rng(0)))
    assert game.report.moves[-1].result == "stays"
    assert 60 * np.linalg.norm(np.diff(way, axis=0), axis=1).max() <= 360


def test_a_bot_bridges_two_animals():
    """Neither post alone is broad enough for a shaky hand."""
    post = brick("post", 3, 40)
    posts = [Placed(f"post {x}", post, Pose(x, z=40)) for x in (-25, 25)]
    pose = hard_place([Placed("plank", brick("plank", 56, 20), Pose(z=10)), *posts], brick("beam", 90, 60))
    assert abs(pose.x) < 20
    assert pose.z > 80


def test_a_bot_minds_the_balance_of_the_whole_pile():
    """The beam's ends would bear the block, but the beam would tip off its post."""
    pile = [
        Placed("post", brick("post", 24, 30), Pose(z=15)),
        Placed("beam", brick("beam", 200, 4), Pose(z=32)),
    ]
    assert abs(hard_place(pile, brick("block", 40, 40)).x) < 12


def test_a_bot_builds_on_after_a_person_has_put_an_animal_crosswise():
    game = TurnsGame("ab", [brick("plank", 40, 20), BRICK, BRICK])
    put(game, 0, yaw=90)
    take_turn(game, TurnsBot(LEVELS["hard"], np.random.default_rng(0)))
    assert game.report.placed == 2


def test_with_nowhere_to_rest_a_bot_still_takes_its_turn():
    spike = Cutout.cut("spike", shapely.Polygon([(0, 0), (60, 0), (30, 100)]))
    disc = Cutout.cut("disc", shapely.Point(0, 0).buffer(15))
    game = TurnsGame("ab", [spike, disc])
    take_turn(game, TurnsBot(LEVELS["hard"], np.random.default_rng(0)))
    assert game.report.loser == 0


def test_a_bot_chooses_alike_wherever_it_thinks(monkeypatch):
    def end(**where):
        game = TurnsGame("ab", [PLANK, BRICK])
        return take_turn(game, TurnsBot(LEVELS["easy"], np.random.default_rng(0), **where))[-1]

    ends = [end(), end(in_background=True)]
    kill_every_worker(monkeypatch)
    assert np.ptp([*ends, end(in_background=True)], axis=0).max() < 0.1


@pytest.mark.slow
def test_hard_outlasts_easy_on_piles_of_animals():
    """The benchmark `turns` has the figures. This only notices bots that have gone badly wrong."""
    games = [list(play(["easy", "hard"], whole_herd(), (0, number)))[-1] for number in range(6)]
    assert sum(game.loser == 0 for game in games) >= 4
    assert np.median([game.placed for game in games]) >= 4
