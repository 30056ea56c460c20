from random import Random

import pytest

from sim.race import TIGER, Roll, State
from sim.race.actions import TouchFigure
from sim.window.render.jungle.animation import FLIGHT, HANDOVER, HOP, TUMBLE
from sim.window.render.jungle.places import figure_place, square_centre
from sim.window.screens.race import RaceScreen
from tests.window.stage import Stage


def click_on(stage, figure):
    state = stage.app.screen.game.state
    at = figure_place(state, state.mover, figure)
    stage.point(*stage.app.camera.on_screen((at.real, at.imag, 18)))
    stage.click()


def until(stage, condition, seconds=10):
    for _ in range(30 * seconds):
        if condition(stage.app.screen.game.state):
            return
        stage.run_frame()
    pytest.fail("It never happened.")


def test_roll_steal_with_the_rattle_key_and_move(stage):
    stage.click("Jungle race")
    stage.click("Greedy")
    stage.click("Strong")
    stage.click("Start")
    game = stage.app.screen.game
    assert game.players == ("human", "human")
    stage.click("Roll")
    stage.wait(TUMBLE)
    stage.tap("p", "1")  # Red reaches for a monkey a moment too late.
    assert game.state.touched is None
    stage.wait(HANDOVER)
    assert (game.state.roller, game.state.mover, "takes the roll" in stage.words) == (0, 1, True)
    die = game.state.dice[1]
    stage.click("die 2")
    click_on(stage, 3)
    assert game.state.monkeys == ((0, 0, 0), (10, 10, 10 + die))


def begun(monkeypatch, players, roll, easy=False, **position):
    stage, start = Stage(), State.new(len(players))._replace(**position)
    monkeypatch.setattr(State, "new", lambda _: start)
    monkeypatch.setattr(Roll, "thrown", lambda _: Roll(roll[:3], roll[3]))
    stage.app.show(RaceScreen(stage.app, players, easy))
    stage.wait(0.1)
    stage.tap("space")
    stage.wait(TUMBLE)
    return stage, stage.app.screen.game


@pytest.mark.parametrize("easy", [False, True])
def test_only_the_full_rules_send_a_touched_monkey_back(easy, monkeypatch):
    stage, game = begun(monkeypatch, ["human"] * 2, (4, 5, 6, 1), easy, monkeys=((18, 0, 0), (10, 10, 10)))
    click_on(stage, 1)
    assert ("cannot go there" if easy else "It must go back") in stage.words
    click_on(stage, TIGER)
    stage.click("die 1")
    assert (game.state.monkeys[0][0], game.state.tiger) == ((18, 16) if easy else (17, None))


def test_a_click_on_a_figure_moves_it_and_one_on_a_free_target_moves_what_would_land_there(monkeypatch):
    stage, game = begun(monkeypatch, ["human"] * 2, (3, 3, 6, 2), True, monkeys=((4, 0, 0), (10, 10, 10)), tiger=7)
    stage.click("die 1")
    click_on(stage, TIGER)
    stage.wait(1.2)
    assert (game.actions[1], stage.app.screen.race.tray.unused(game.state)) == (TouchFigure(TIGER), {1: 3, 2: 6})
    stage.click("die 3")
    stage.point(*stage.app.camera.on_screen(((at := square_centre(6, 20)).real, at.imag, 0)))
    stage.click()
    assert game.state.monkeys[0] == (6, 0, 0)


@pytest.mark.parametrize("quick", [False, True])
def test_a_bot_rattles_after_a_while_unless_the_roller_touches_first(quick, monkeypatch):
    position = {"monkeys": ((0, 0, 0), (7, 10, 10))}
    stage, game = begun(monkeypatch, ["human", "greedy"], (3, 1, 1, 1), **position)
    stage.wait(0.8)
    assert not game.state.rattled
    if quick:
        stage.tap("1")
    stage.wait(3.2)
    assert (game.state.coconuts, game.state.touched) == (((0, 0), 1) if quick else ((0, 1), None))


def test_a_person_has_time_to_steal_from_a_bot_but_not_after_its_touch(monkeypatch):
    stage, game = begun(monkeypatch, ["greedy", "human"], (3, 2, 1, 2))
    until(stage, lambda state: state.to_use)
    stage.wait(TUMBLE + 0.3)
    assert "or press P" in stage.words
    until(stage, lambda state: state.moved)
    stage.wait(0.2 + FLIGHT + 3 * HOP)
    stage.tap("p")
    assert ("Too late" in stage.words, game.state.rattled) == (True, False)


def test_a_toddler_finishes_a_game_which_is_saved_and_watched(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stage, rng = Stage((800, 600)), Random(1)
    stage.app.show(screen := RaceScreen(stage.app, ["human", "strong", "human"]))
    for _ in range(20_000):
        if screen.game.state.over:
            break
        stage.events.key_down(rng.choice(["space", "left", "right", "enter", *"123tzp"]))
        for _ in range(5):
            stage.app.update(0.06)
        stage.app.picture()
    stage.wait(2)
    assert "wins, after" in stage.words
    stage.click("Save this game")
    for label in ("Main menu", "Watch", "race-1.teeter"):
        stage.click(label)
    stage.wait(1.2)
    assert "Red rolls" in stage.words
    stage.app.screen.moment = stage.app.screen.reel.seconds
    assert "wins, after" in stage.words
