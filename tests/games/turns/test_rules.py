from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.errors import TeeterError
from sim.games.turns.game import Phase, TurnsGame, base_of, deal, whole_herd
from sim.pieces.animals import HERD
from sim.pieces.solid import Box
from sim.play.table import Command
from sim.referee.rules import contact_graph
from sim.stack.pose import Pose
from tests.games.turns.scripted import BRICK, PLANK, brick, carry, game_of, put, wait

OVER_THE_END = 68
"""A brick's centre is past the plank's end, and its edge is not."""


@pytest.mark.parametrize("count", [0, 5])
def test_one_to_four_play(count):
    with pytest.raises(TeeterError, match="Name 1 to 4"):
        TurnsGame.shuffled(["a"] * count, whole_herd(), (0, 0))


def test_the_base_is_the_longest_and_lowest():
    assert base_of(whole_herd()).name == "crocodile"
    assert base_of([brick("wall", 130, 130), brick("crumb", 10, 1), PLANK, brick("post", 20, 140)]) is PLANK


@given(st.integers(0, 10**6))
def test_each_animal_comes_once_before_any_comes_again(seed):
    base, *others = [piece.name for piece in deal(whole_herd(), np.random.default_rng(seed))]
    assert sorted([base, *others[:11]]) == sorted([base, *others[11:]]) == sorted(HERD)


def test_even_one_piece_makes_a_herd():
    assert deal([BRICK], np.random.default_rng(0)) == [BRICK] * 23


@pytest.mark.parametrize("count", [2, 3, 4])
def test_no_seat_is_favoured_by_who_begins(count):
    def first(seed, number):
        return TurnsGame.shuffled("abcd"[:count], [PLANK, BRICK], (seed, number)).report.first

    assert sorted(first(7, number) for number in range(count)) == list(range(count))
    lots = Counter(first(seed, 0) for seed in range(60 * count))
    assert all(35 < lots[seat] < 85 for seat in range(count))


def test_the_seed_shuffles_the_herd():
    def order(seed):
        return list(TurnsGame.shuffled(["a"], whole_herd(), seed).report.animals)

    assert order((1, 0)) == order((1, 0))
    assert len({tuple(order(seed)) for seed in [(1, 0), (1, 1), (2, 0)]}) == 3


def test_players_go_round_and_see_the_animal_after_theirs():
    names = ["one", "two", "three", "four"]
    game = TurnsGame("abc", [PLANK, *(brick(name, 30, 20) for name in names)], first=2)
    seen = []
    for _ in names:
        animal, following, *_ = (*game.report.to_come, None)
        seen.append((game.report.seat, animal, following, len(game.pile)))
        put(game, 0)
    assert seen == [(2, "one", "two", 1), (0, "two", "three", 2), (1, "three", "four", 3), (2, "four", None, 4)]


def test_any_number_of_neighbours_is_fine():
    game = game_of()
    assert [put(game, x).result for x in (-40, 0, 40, 20)] == ["stays"] * 4
    assert len(contact_graph(game.world.scene()).neighbours("plank")) == 3
    assert [move.height for move in game.report.moves] == [40, 40, 40, 60]


@pytest.mark.slow
def test_there_is_no_clock():
    game = game_of()
    wait(game, 60)
    carry(game, Pose(0, 0, 90), seconds=30)
    assert game.report.moves == ()
    assert put(game, 0).result == "stays"


def test_only_the_turns_animal_can_be_held_and_only_once():
    game = game_of()
    for _ in range(30):
        game.tick(Command("plank", Pose(z=100)))
    carry(game, Pose(0, 0, 34))
    game.tick(Command())
    for _ in range(10):
        game.tick(Command("brick", Pose(z=100)))
    assert [round(game.world.placed(id).pose.z) for id in ("plank", "brick")] == [10, 30]


@pytest.mark.parametrize("x", [OVER_THE_END, -150, 420], ids=["tumbles", "is put there", "leaves the table"])
def test_whoever_makes_an_animal_touch_the_table_loses(x):
    game = game_of(players=3)
    put(game, 0)
    if x > 400:
        carry(game, Pose(x, 0, 90), seconds=2)
    assert put(game, x).result == "falls"
    wait(game, 2.1)
    report = game.report
    assert (game.phase, report.loser, report.winners, report.placed, report.height) == (Phase.OVER, 1, [0, 2], 1, 40)


def test_knocking_another_animal_down_loses_too():
    game = game_of()
    put(game, 45)
    carry(game, Pose(0, 0, 70))
    carry(game, Pose(0, 0, 35))
    carry(game, Pose(60, 0, 35), seconds=2)
    assert (game.report.loser, game.report.moves[-1].animal) == (1, "brick 2")


def test_a_carried_animal_cannot_brush_the_table():
    game = game_of()
    carry(game, Pose(-150, 0, 60))
    carry(game, Pose(-150, 0, -50, angle=120))
    assert game.phase is Phase.CARRYING


@pytest.mark.parametrize(("taken", "loser", "placed"), [(False, 0, 0), (True, 1, 1)])
def test_a_late_fall_is_the_last_players_until_the_next_takes_an_animal(taken, loser, placed):
    game = game_of()
    put(game, 55)
    game.world.nudge("brick", (500, 0, 0))
    for _ in range(60):
        game.tick(Command("brick 2") if taken else Command())
    assert (game.report.loser, game.report.placed) == (loser, placed)


def test_a_flat_animal_comes_back_twice_and_then_its_player_gets_the_next():
    game = game_of()
    moves = [put(game, 0, lean=90) for _ in range(3)] + [put(game, 0)]
    assert [(move.seat, move.animal, move.result) for move in moves] == [
        (0, "brick", "again"),
        (0, "brick", "again"),
        (0, "brick", "out"),
        (0, "brick 2", "stays"),
    ]
    assert ([placed.id for placed in game.pile], game.report.placed, game.report.seat) == (["plank", "brick 2"], 1, 1)


@pytest.mark.parametrize("turns", [{"angle": 180}, {"yaw": 90}, {"yaw": 180}])
def test_upside_down_crosswise_and_mirrored_are_all_narrow_sides(turns):
    assert put(game_of(), 0, **turns).result == "stays"


def test_if_the_herd_runs_out_all_have_won():
    game = game_of(bricks=2)
    put(game, 0)
    put(game, 0)
    report = game.report
    assert (game.phase, report.loser, report.winners, report.height) == (Phase.OVER, None, [0, 1], 60)


@pytest.mark.parametrize("keys", [{"players": 1}, {"players": 3, "team": True}])
def test_alone_or_as_a_team_the_score_is_the_height_before_the_fall(keys):
    game = game_of(**keys)
    for x in (0, 0, OVER_THE_END):
        put(game, x)
    assert (game.report.fell, game.report.loser, game.report.height) == (True, None, 60)


def test_people_can_play_with_solids():
    game = TurnsGame(["a"], [Box("slab", (100, 60, 60)), Box("cube", (20, 20, 20))])
    assert put(game, 0).height == 80


@pytest.mark.parametrize("size", [(30, 24, 6), (30, 6, 24), (6, 30, 24)])
def test_a_solid_tile_is_dealt_on_its_edge(size):
    game = TurnsGame(["Left"], [PLANK, Box("tile", size)])
    _, _, tall = np.ptp(game.world.placed(game.animal).corners, axis=0)
    assert tall >= 23
