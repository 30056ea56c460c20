""""""

import math
from random import Random

import numpy as np
import pytest
from scipy import ndimage

from sim.pieces.animals import animal
from sim.race import TIGER, Roll, State
from sim.race.actions import TouchFigure
from sim.window.album import title_of
from sim.window.games.race.board import cut_out, figure_place, square_centre
from sim.window.games.race.cards import paint_die
from sim.window.games.race.pace import BEST_RACE
from sim.window.games.race.scene import FLIGHT, HANDOVER, HOP, TUMBLE
from sim.window.games.race.screen import RaceScreen
from sim.window.input.devices import Gamepad
from tests.window.stage import Stage

""""""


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
    stage.clicks("Main menu", "Album", title_of(stage.saved()))
    stage.wait(1.2)
    assert "Red rolls" in stage.words
    stage.app.screen.moment = stage.app.screen.playback.seconds
    assert "wins, after" in stage.words


@pytest.mark.parametrize("what", ["crocodile", "badge"])
def test_a_click_on_the_crocodile_or_its_badge_rattles(stage, what):
    stage.app.show(screen := RaceScreen(stage.app, ["human", "human"]))
    stage.wait(0.1)
    stage.click("Roll")
    stage.wait(TUMBLE)
    drawn = cut_out("crocodile") if what == "crocodile" else "P"
    blues = max((sprite for sprite in stage.app.picture().sprites if sprite.arguments[0] == drawn), key=lambda s: s.x)
    stage.point(blues.x / stage.app.scale, blues.y / stage.app.scale)
    stage.click()
    assert (screen.game.state.roller, screen.game.state.mover) == (0, 1)


def test_each_race_from_the_menu_has_new_dice_and_a_seed_repeats_them():
    def first_rolls(stage):
        rolls = []
        for _ in range(4):
            stage.clicks("Jungle race", *["Start anew"] * bool(rolls), "Start", "Roll")
            rolls.append(stage.app.screen.game.actions[0])
            stage.tap("escape")
            stage.click("Main menu")
        return rolls

    rolls = first_rolls(Stage())
    assert len(set(rolls)) == 4
    assert rolls == first_rolls(Stage()) != first_rolls(Stage(seed=2))


@pytest.mark.parametrize("roll", [(1, 2, 3, 3), (4, 5, 6, 1)])
def test_the_pips_that_can_be_seen_are_on_top_and_are_those_that_count(monkeypatch, roll):
    stage, _ = begun(monkeypatch, ["human"] * 2, roll)
    counted = []
    for die in sorted((each for each in stage.app.picture().sprites if each.paint is paint_die), key=lambda s: s.x):
        image = die.paint(*die.arguments)
        grey = np.asarray(image.convert("L"), int)
        is_pip = (np.asarray(image)[..., 3] == 255) & (abs(grey - np.median(grey)) > 120)
        assert not is_pip[image.width :].any(), "The front is bare."
        counted.append(ndimage.label(is_pip)[1])
    assert tuple(counted) == roll


def test_a_whole_turn_stays_in_view_and_a_roll_is_not_told_while_it_tumbles(monkeypatch):
    stage, _ = begun(monkeypatch, ["human"] * 2, (1, 2, 3, 3))
    for number in (1, 2, 3):
        stage.click(f"die {number}")
        click_on(stage, number)
        stage.wait(1.1)
    stage.click("Roll")
    moves = [f"Red moves monkey {number} by {number}." for number in (1, 2, 3)]

    def news():
        return [line for line in stage.app.picture().words if " rolls " in line or " moves " in line]

    assert news() == ["Red rolls 1, 2, 3, and uses all three.", *moves]
    stage.wait(TUMBLE)
    assert news() == [*moves, "Blue rolls 1, 2, 3, and uses all three."]


def test_the_race_waits_while_its_rules_are_read(monkeypatch):
    stage, game = begun(monkeypatch, ["human", "greedy"], (3, 1, 1, 1), monkeys=((0, 0, 0), (7, 10, 10)))
    stage.click("Rules")
    stage.wait(4)
    assert ("Three coconuts win." in stage.words, game.state.rattled) == (True, False)
    stage.click("Back")
    stage.wait(2.3)
    assert game.state.rattled


def test_a_gamepad_rattles_and_moves_for_its_own_player(monkeypatch):
    stage, game = begun(monkeypatch, ["human"] * 2, (4, 5, 6, 1))
    left, right = Gamepad(), Gamepad()

    def press(gamepad, *buttons):
        for button in buttons:
            if button in ("right", "down"):
                gamepad.tilt("cross", button == "right", -(button == "down"))
                gamepad.tilt("cross", 0, 0)
            else:
                gamepad.push(button, 1)
                gamepad.push(button, 0)
            stage.wait(0.1)

    for gamepad in (left, right):
        stage.events.plug(gamepad)
        press(gamepad, "a")
    press(right, "y")
    stage.wait(HANDOVER)
    press(right, "right", "right", "down", "down", "a")
    assert game.state.monkeys == ((0, 0, 0), (10, 15, 10))
    stage.wait(1.5)
    press(right, "a")
    assert game.state.turns == 2


@pytest.mark.parametrize(("winner", "cheered"), [("human", True), ("greedy", False)])
def test_only_a_persons_win_is_cheered_and_kept_as_a_best(monkeypatch, winner, cheered):
    position = {"monkeys": ((17, 0, 0), (10, 10, 10)), "coconuts": (2, 0), "turns": 12}
    stage, _ = begun(monkeypatch, [winner, "human"], (3, 3, 3, 1), **position)
    stage.tap("1")
    stage.wait(6)
    assert "wins, after 13 turns!" in stage.words
    heard = [name for name, _ in stage.app.sounds]
    assert ("Red wins!" in stage.words, heard.count("fanfare")) == (cheered, cheered)
    assert stage.app.preferences.best == ({BEST_RACE: 7} if cheered else {})
    stage.click("Main menu")
    stage.click("Best")
    assert ("7 rounds" in stage.words) == cheered


def drawn_on(stage, what):
    """The squares that show it."""
    marks = [(each.x, each.y) for each in stage.app.picture().sprites if each.arguments[0] == what]
    centres = [
        stage.app.camera.on_screen((at.real, at.imag, 0)) for at in (square_centre(each, 20) for each in range(20))
    ]
    return {square for square, centre in enumerate(centres) if any(math.dist(centre, mark) < 2 for mark in marks)}


def test_landing_squares_and_the_tigers_reach_show_before_a_move(monkeypatch):
    stage, _ = begun(monkeypatch, ["human"] * 2, (1, 2, 5, 1), monkeys=((4, 0, 0), (10, 10, 10)), tiger=17)
    assert drawn_on(stage, "paw") == {16, 15, 12}
    stage.click("die 3")
    assert (drawn_on(stage, cut_out("monkey", 0)), drawn_on(stage, animal("tiger"))) == ({9, 5}, {12})


def test_a_chased_monkey_is_seen_to_be(monkeypatch):
    stage, _ = begun(monkeypatch, ["human"] * 2, (2, 2, 2, 1), monkeys=((0, 0, 0), (15, 10, 10)), tiger=17)
    click_on(stage, TIGER)
    stage.wait(2 * HOP + 0.3)
    assert "Roar!" in stage.words
