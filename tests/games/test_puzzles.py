"""The puzzle game with no window, played by a scripted hand."""

import tomllib
from pathlib import Path

import pytest

import sim
from sim.errors import TeeterError
from sim.games.free_play import FreePlay
from sim.games.puzzles import collection
from sim.games.puzzles.collection import puzzle_of
from sim.games.puzzles.game import Phase, PuzzleGame, next_step, steady_enough
from sim.games.puzzles.puzzle import Kind, open_puzzle
from sim.physics.moves import finish
from sim.play.hints import Press
from sim.play.table import Command
from sim.scenario import write
from sim.scenario.format import Expect
from sim.scenario.runner import simulate
from sim.scenario.scenario import load
from sim.stack.pose import Pose

SAMPLE = Path(__file__).parents[1] / "data/formats/puzzle-1.toml"

PIECES = {"b": {"box": [40, 20, 10]}, "post": {"box": [10, 20, 40]}}
TWO_HIGH = {
    "pieces": PIECES,
    "rules": ["standing"],
    "step": [{"place": "b", "id": "low"}, {"place": "b", "id": "high"}],
    "puzzle": {},
    "expect": {"height": {"min": 19}},
}


def game_of(**changes):
    return PuzzleGame(finish(open_puzzle(TWO_HIGH | changes)))


def wait(game, seconds=1.5):
    for _ in range(round(60 * seconds)):
        game.tick(Command())


def move(game, id, x, angle=0, seconds=1.5):
    """Up, across, and gently down."""
    for to in (game.world.placed(id).pose._replace(z=90), Pose(x, 0, 90, angle)):
        for _ in range(60):
            game.tick(Command(id, to))
    while game.hand.holding and not game.hand.touching:
        game.tick(Command(id, to, lower=True))
    wait(game, seconds)


def place(game, name, x, **how):
    id = game.give(next(placed.piece for placed in game.tray if placed.piece.name == name))
    move(game, id, x, **how)
    return id


def test_format_1_is_still_solved():
    assert sim.run(SAMPLE).misses == ()
    game = PuzzleGame(finish(open_puzzle(SAMPLE)))
    place(game, "brick", -55)
    move(game, "cargo", game.basket[0])
    assert "cargo" not in game.world
    place(game, "tiger", 20, seconds=5)
    assert (game.phase, game.stars) == (Phase.WON, 2)


def test_any_solution_counts_but_every_piece_must_be_used():
    game = game_of()
    place(game, "b", -100, angle=90)
    assert (game.phase, game.verdict.missed) == (Phase.BUILDING, {"use.high"})
    place(game, "b", 100)
    assert game.phase is Phase.WON


def test_a_miss_can_be_mended_and_is_not_judged_while_in_hand():
    game = game_of()
    place(game, "b", 0)
    id = place(game, "b", 60)
    assert (game.has_failed, game.verdict.missed) == (True, {"height"})
    for _ in range(180):
        game.tick(Command(id, Pose(60, 0, 50)))
    assert game.phase is Phase.BUILDING
    move(game, id, 5)
    assert (game.phase, game.stars) == (Phase.WON, 2)


def test_what_topples_slowly_does_not_win():
    game = game_of(expect={"legal": True})
    place(game, "b", 0)
    place(game, "b", 20.3, seconds=4)
    assert (game.phase, game.has_failed) == (Phase.BUILDING, True)


def test_alike_pieces_may_swap_their_parts():
    game = game_of(expect={"order": ["low", "high"]})
    low = place(game, "b", -60)
    place(game, "b", 0)
    assert game.verdict.missed == {"order"}
    move(game, low, 0)
    assert game.phase is Phase.WON


def test_a_build_that_fails_its_trial_is_put_back():
    steps = [{"place": "b"}, {"place": "post", "angle": 90}, {"tilt": 20}]  # Upright, a post tips at 14°.
    game = game_of(step=steps, expect={"legal": True})
    place(game, "b", 0)
    place(game, "post", 0)
    assert game.phase is Phase.TRIAL
    wait(game, 12)
    assert (game.phase, game.has_failed, game.world.table.tilt) == (Phase.BUILDING, True, (0, 0))
    assert game.verdict.missed == {"legal"}
    assert game.world.placed("post").top == pytest.approx(50, abs=0.1)
    move(game, "post", 0, angle=90, seconds=6)
    assert game.phase is Phase.WON


def test_undo_costs_no_star_and_a_lost_piece_comes_back():
    game = game_of()
    game.undo()
    assert game.stars == 2
    place(game, "b", 0)
    game.give(game.tray[0].piece)
    for _ in range(120):
        game.tick(Command("high", Pose(420, 0, 30)))
    wait(game)
    assert [placed.id for placed in game.tray] == ["high"]
    game.undo()
    game.undo()
    assert (len(game.tray), game.stars) == (2, 2)


def test_a_start_piece_cannot_be_taken_and_its_loss_counts():
    game = game_of(start=[{"piece": "post", "x": 350, "z": 20}], expect={"moved": {"post": {"max": 1}}})
    for _ in range(30):
        game.tick(Command("post", Pose(0, 0, 90)))
    assert game.world.placed("post").pose.x == pytest.approx(350, abs=0.1)
    game.world.nudge("post", (900, 0, 0))
    wait(game)
    assert next_step(game) is Press.AGAIN
    place(game, "b", 0)
    place(game, "b", 0)
    assert game.verdict.missed == {"moved.post"}
    assert "fell off the table" in game.verdict.ruling.violations[0].message


def test_a_piece_under_another_is_drawn_out_forwards():
    posts = [{"piece": "post", "id": id, "x": x, "z": 20} for id, x in (("left", -15), ("middle", 0), ("right", 15))]
    start = [*posts, {"piece": "b", "z": 45}]
    game = game_of(start=start, step=[{"remove": "middle"}], expect={"legal": True, "moved": {"b": {"max": 2}}})
    x, y, _ = game.basket
    for _ in range(120):
        game.tick(Command("middle", Pose(x, y, 22)))
    wait(game)
    assert game.phase is Phase.WON


def test_hints_go_on_from_where_the_player_is():
    steps = [{"place": "b"}, {"place": "post", "x": 10}, {"place": "b", "id": "other", "x": -80}]
    game = game_of(step=steps, expect={"height": {"min": 49}})
    stray = place(game, "b", 100)
    hint = next_step(game).target
    assert (hint.id, hint.pose.position) == (stray, pytest.approx((0, 0, 5), abs=0.1))
    move(game, stray, -80)  # Where the solution has its twin.
    assert (next_step(game).target.id, next_step(game).target.pose.x) == ("other", pytest.approx(0, abs=0.1))
    place(game, "post", 5)  # In the way.
    assert next_step(game) is Press.UNDO
    game.undo()
    place(game, "b", 0, angle=180)
    assert next_step(game).target.pose.position == pytest.approx((10, 0, 30), abs=0.1)


def test_every_expectation_has_a_part():
    expect = {
        "legal": True,
        "at_rest": True,
        "violations": [],
        "order": ["low", "high"],
        "contacts": [["table", "low"], ["low", "high"]],
        "height": {"max": 30},
        "moved": {"low": {"max": 1}},
        "reaches": [{"x": 0, "z": 20}],
        "off_table": False,
    }
    parts = game_of(expect=expect).parts
    assert {key.partition(".")[0] for part in parts for key in part.keys} == {"use", *Expect.model_fields} - {
        "tilt_margin"
    }
    assert Kind.UNDER in [part.kind for part in parts]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"puzzle": None}, "Add a [puzzle] table"),
        ({"puzzle": {"abut": "x"}}, "Did you mean 'about'?"),
        ({"puzzle": {"about": "x" * 201}}, "about: write 1 to 200 characters"),
        ({"step": []}, "has 0 moves"),
        ({"expect": {}}, "expect: a puzzle needs a goal"),
        ({"expect": {"at_rest": False}}, "Leave out at_rest = false"),
        ({"expect": {"height": {"min": 21}}}, "do not solve it (height: expected at least 21 mm"),
        ({"step": [{"tilt": 5}, {"place": "b"}]}, "step 1: a tilt is part of the trial"),
        ({"step": [{"place": "b", "drop": 5}]}, "step 1: the player's hand puts pieces down gently"),
        ({"step": [{"place": "b"}, {"remove": "b"}]}, "step 2: the player cannot take out 'b'"),
        ({"step": [{"place": "b"}, {"wait": 61}]}, "takes too long"),
        ({"step": [{"place": "b", "x": 500}], "expect": {"legal": False}}, "'b' falls off the table"),
        ({"start": [{"piece": "b", "z": 5}], "step": [{"remove": "b"}, {"place": "b"}]}, "step 2: a start piece has"),
    ],
)
def test_what_cannot_be_played_is_refused(changes, reason):
    with pytest.raises(TeeterError) as error:
        game_of(**changes)
    assert reason in str(error.value)


@pytest.mark.parametrize(("source", "most"), [("first-tower", 40), ("nested-cups", 40), ("first-tower", 2)])
def test_a_tower_becomes_a_puzzle_that_runs(source, most, tmp_path, monkeypatch):
    monkeypatch.setattr("sim.games.puzzles.collection.MOST_MOVES", most)
    ending = simulate(load(source))
    path = tmp_path / "made.toml"
    write.save(puzzle_of(FreePlay(ending.scene.layout), "Made"), path)
    result = sim.run(path)
    assert (result.passed, result.height) == (True, pytest.approx(ending.height, abs=1))
    assert len(finish(open_puzzle(path)).given) == min(most, len(ending.scene.layout))
    assert tomllib.loads(path.read_text())["expect"]["height"]["min"] > ending.height - 5


def test_a_tower_that_stands_only_as_a_whole_is_no_puzzle():
    plank = {"piece": "b", "x": 9, "z": 45}
    start = [{"piece": "post", "z": 20}, plank, {"piece": "post", "id": "weight", "x": -5, "z": 70}]
    ending = simulate(load({"pieces": PIECES, "start": start, "rules": ["standing"]}))
    assert ending.ruling.legal
    with pytest.raises(TeeterError, match="falls when it is built again"):
        puzzle_of(FreePlay(ending.scene.layout), "Made")


def test_each_solved_puzzle_opens_one_more():
    ours = collection.ours()
    assert len({entry.name for entry in ours}) == len(ours)
    assert collection.locked(ours, {}) == ours[3:]
    best = {ours[2].name: 1}
    assert collection.locked(ours, best) == ours[4:]
    assert collection.following(ours[2], ours, best) == ours[3]
    assert collection.following(ours[0], ours, {entry.name: 3 for entry in ours}) is None


@pytest.mark.parametrize(("overhang", "is_steady"), [(3, True), (19, False)])
def test_the_third_star_is_for_a_steady_build(overhang, is_steady):
    """The top one slides at 24°, and tips at atan((20 - overhang) / 5)."""
    game = game_of()
    place(game, "b", 0)
    place(game, "b", overhang)
    assert (game.phase, steady_enough(game.world.layout(), game.puzzle)) == (Phase.WON, is_steady)


def over_water():
    start = [{"piece": "b", "id": "stone", "z": 5, "fixed": True}, {"piece": "post", "x": -12, "z": 30}]
    return game_of(start=start, step=[{"place": "b", "x": 14, "angle": 90}], expect={"off_table": True})


def test_a_piece_that_touches_the_water_goes_back_to_the_tray():
    game = over_water()
    place(game, "b", 80)
    assert [placed.id for placed in game.vanished] == [placed.id for placed in game.tray] == ["b"]
    assert not game.has_failed


def test_a_start_piece_that_is_knocked_in_comes_back_to_its_place():
    game = over_water()
    game.world.nudge("post", (-500, 0, 0))
    wait(game)
    assert [placed.id for placed in game.vanished] == ["post"]
    assert game.world.placed("post").pose.position == pytest.approx((-12, 0, 30), abs=0.1)
