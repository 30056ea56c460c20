"""What follows a call: the coin, the replay of a crash, and the end of a match."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from sim.draw import sprites
from sim.draw.colours import GOLD, RED, WHITE
from sim.games.duel.bot import DuelBot, keeping_pace
from sim.games.duel.duel import Duel, Terms
from sim.games.duel.side import four_pieces
from sim.pieces.models import model_of
from sim.play.table import Command
from sim.window.games.duel import verdict
from sim.window.games.duel.table import FLIGHT, READY
from sim.window.games.duel.verdict import REACTION, REPLAY_AFTER
from sim.window.ui.cheering import SCRAPS, paint_coin
from sim.window.ui.players import Mood
from tests.window.duels import call, moods, painted, sounds, start


def drawn(stage, id, side=0):
    """Where an animal is in the picture."""
    model = model_of(stage.app.screen.duel.sides[side].world.placed(id).piece)
    return [prop.matrix[:3, 3] for prop in stage.app.picture().props if prop.model is model][side]


def has_confetti(stage):
    return len(stage.app.picture().sprites) > SCRAPS


def box(sprite):
    width, height = sprite.paint(*sprite.arguments).size
    return np.array([sprite.x - width / 2, sprite.y - height / 2, sprite.x + width / 2, sprite.y + height / 2])


def overlap(first, second):
    return (box(first)[:2] < box(second)[2:]).all() and (box(second)[:2] < box(first)[2:]).all()


def written(stage, start):
    (sprite,) = [each for each in painted(stage, sprites.text) if each.arguments[0].startswith(start)]
    return sprite


def test_a_coin_that_is_won_flies_home_and_the_time_is_kept():
    stage = start("easy", head_start=30)
    stage.build()
    call(stage)
    report = stage.app.screen.duel.report
    stage.wait(0.25)
    assert "Left gets the coin!" in stage.words
    assert has_confetti(stage)
    assert moods(stage) == [Mood.SAD]
    assert sounds(stage) & {"coin", "sigh"} == {"coin"}
    top = stage.order[-1]
    assert drawn(stage, top)[2] > stage.pose(top).z + 10, "It hops."
    (flying,) = painted(stage, paint_coin)
    stage.wait(max(FLIGHT, REACTION))
    (landed,) = painted(stage, paint_coin)
    (name,) = [each for each in painted(stage, sprites.text) if each.arguments[0] == "Left"]
    assert math.dist((landed.x, landed.y), (name.x, name.y)) < 100 < math.dist((flying.x, flying.y), (name.x, name.y))
    assert drawn(stage, top) == pytest.approx(stage.pose(top).position, abs=0.2)
    assert list(stage.app.preferences.best.values()) == [pytest.approx(report.seconds, abs=0.051)]
    assert stage.app.preferences.recent_times == (pytest.approx(report.seconds, abs=0.051),)
    assert "a best time" in stage.words


def test_a_coin_that_is_lost_to_the_computer_is_not_cheered():
    stage = start("easy")
    call(stage)
    stage.wait(0.25)
    assert "Rival gets the coin." in stage.words
    assert not has_confetti(stage)
    assert moods(stage) == [Mood.GLAD]
    assert sounds(stage) & {"coin", "sigh"} == {"sigh"}
    assert stage.app.preferences.best == {}
    stage.wait(FLIGHT)
    (coin,) = painted(stage, paint_coin)
    assert coin.x > 640


def test_calm_stills_the_show_and_changes_nothing_in_the_game():
    reports = []
    for calm in (False, True):
        stage = start("medium", calm=calm)
        stage.wait(3)
        call(stage)
        reports.append(stage.app.screen.duel.report)
        stage.wait(0.25)
        (coin,) = painted(stage, paint_coin)
        assert (coin.y < 50) == calm, "It is home at once."
    assert reports[0] == reports[1]
    stage = start(calm=True)
    call(stage)
    stage.wait(0.25)
    assert not has_confetti(stage)
    assert drawn(stage, "goose", side=1)[2] == pytest.approx(stage.pose("goose").z, abs=0.2)


def test_the_goal_stays_through_the_verdict_and_no_dot_covers_a_cross():
    stage = start("easy")
    goal = [sprite for sprite in stage.app.picture().sprites if abs(sprite.x - 640) < 60 and sprite.y < 250]
    goal = [sprite for sprite in goal if sprite.paint is not sprites.posed]  # The examples take turns.
    assert len(goal) > 5
    stage.grab("tiger")
    stage.key("lshift", True)
    stage.drag_to(-100, 60)
    stage.wheel(12)
    stage.wait(0.5)
    stage.key("lshift", False)
    stage.mouse("left", False)
    stage.wait(0.8)
    stage.tap("b", "b")
    for _ in range(4):
        assert set(goal) <= set(stage.app.picture().sprites)
        stage.wait(1)
    discs = {RED: [], GOLD: []}
    for sprite in painted(stage, sprites.card):
        _, _, _, colour, rim, *_ = sprite.arguments
        if colour in discs and rim == WHITE:
            discs[colour].append(sprite)
    assert discs[RED]
    assert discs[GOLD]
    for cross in discs[RED]:
        for dot in discs[GOLD]:
            assert math.dist((cross.x, cross.y), (dot.x, dot.y)) > (cross.arguments[0] + dot.arguments[0]) / 2


def test_at_the_end_the_computers_animal_is_down_and_nothing_covers_the_score():
    stage = start("easy")
    for _ in range(2):
        call(stage)
        stage.click("Next")
        stage.wait(READY)
    side = stage.app.screen.duel.sides[1]
    while not (side.hand.holding and side.world.clearance(side.hand.holding) > 30):
        stage.run_frame()
    held = side.hand.holding
    standing = stage.pose(held).z
    call(stage)
    stage.click("Next")
    stage.wait(3 * REACTION)
    assert drawn(stage, held, side=1)[2] == pytest.approx(standing, abs=0.2), "As low as the left one."
    assert "Rival wins!" in stage.words
    assert "Left stopped too soon" in stage.words
    sizes = sorted((sprite.arguments[1], sprite.arguments[0]) for sprite in painted(stage, sprites.text))
    assert sizes[-1][1] == "Rival wins!"
    stage.app.tell("Saved")
    assert not any(overlap(written(stage, "Saved"), written(stage, words)) for words in ("0 : 3", "Rival wins!"))


def test_a_match_that_a_person_wins_ends_with_a_flourish_and_times_that_leave_out_the_wait():
    stage = start(head_start=1)
    for _ in range(3):
        assert "Wait 1" in stage.words
        stage.wait(1.5)
        call(stage, "backspace")
        stage.click("Next")
        stage.wait(READY if stage.app.screen.unfinished else 0.5)
    assert "Left wins!" in stage.words
    assert has_confetti(stage)
    assert "fanfare" in sounds(stage)
    first = stage.app.screen.outcome.duels[0]
    assert verdict.time_taken(first, stage.app.screen.contest.terms) == pytest.approx(first.seconds - 1, abs=0.051)


@pytest.mark.parametrize(("head_start", "waiting"), [(5, "backspace"), (-5, "b")])
def test_either_side_can_be_kept_waiting(head_start, waiting):
    stage = start(head_start=head_start)
    stage.tap(waiting, waiting)
    assert stage.app.screen.duel.caller is None
    stage.tap("b", "backspace", "b", "backspace")
    assert stage.app.screen.duel.caller == (head_start < 0)


def crashed(**preferences):
    stage = start(**preferences)
    stage.build()
    for id in stage.order[1:]:  # The lowest of them may only tumble, which is too slow to count as a fall.
        stage.person.world.nudge(id, (0, -300, 0))
    stage.wait(2)
    assert "slowly" not in stage.words, "Never while the clock runs."
    call(stage)
    stage.wait(REPLAY_AFTER + 0.1)
    return stage


def test_a_great_crash_is_shown_again_slowly_after_the_ruling():
    stage = crashed()
    top = stage.order[2]
    heights = []
    while "slowly" in stage.words:
        heights.append(drawn(stage, top)[2])
        stage.run_frame()
    assert len(heights) / 30 == pytest.approx(verdict.LENGTH, abs=0.2)
    assert heights[0] == pytest.approx(stage.plan.poses[top].z, abs=3)
    assert min(heights) < 40
    free_fall = math.sqrt(2 * 9810 * heights[0]) / 30
    assert -np.diff(heights).min() < free_fall / 3
    assert "crash" in sounds(stage)
    stage.click("Crash")
    assert "slowly" in stage.words
    stage.click("Skip")
    assert "gets the coin" in stage.words


def test_when_calm_a_crash_is_only_offered():
    stage = crashed(calm=True)
    assert "slowly" not in stage.words
    stage.click("Crash")
    assert "slowly" in stage.words


@pytest.mark.slow
@pytest.mark.parametrize("pace", [30, 65])
def test_the_buddy_takes_a_little_longer_than_the_player_usually_does(pace):
    level = keeping_pace([pace - 5, pace, 3 * pace])
    terms = Terms(four_pieces(None), time_limit=600)
    times = []
    for seed in range(5):
        idler = SimpleNamespace(command=lambda view: Command())
        duel = Duel([DuelBot(level, terms.pieces), idler], (0, 1), terms, np.random.default_rng(seed))
        times.append(duel.finish().seconds)
    assert pace < np.median(times) < 1.5 * pace
