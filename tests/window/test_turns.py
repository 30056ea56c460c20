"""Taking turns, as people play it."""

import time
from datetime import date, timedelta
from pathlib import Path

import pytest

from sim.cli.play import _app
from sim.games.registry import load_record
from sim.games.turns.challenges import best_name_of, pile_of, streak
from sim.games.turns.game import Phase
from sim.stack.layout import height
from sim.window.album import title_of
from sim.window.games.turns.screen import TurnsScreen
from tests.window.gamepad import Manager
from tests.window.stage import Stage
from tests.window.xvfb import RealStage

SIZE = (800, 600)
PLAIN = {"ghost": False}
"""Its forecasts would only take time."""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """As `teeter play` does, with preferences that last."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TEETER_HOME", str(tmp_path / "home"))
    return lambda kind=Stage, pieces=None: kind(SIZE, app=_app(pieces, 1))


def begin(stage, *plays, team=False):
    players = [{"name": f"Seat {seat}", "plays": each, "assists": PLAIN} for seat, each in enumerate(plays)]
    stage.app.memory.change(turns={"players": players, "team": team})
    stage.clicks("Take turns", "Start")
    stage.wait(1)
    return stage.app.screen.game


def wait_until(stage, is_done):
    for _ in range(3000):
        if is_done():
            return
        stage.wait(0.03)
        if any(computer.mood.name == "THINKING" for computer in stage.app.screen.computers):
            time.sleep(0.02)
    raise AssertionError(f"It never came about: {stage.words}")


def put_down(stage, x, z=None):
    """Drag this turn's animal over there, and let go."""
    game = stage.app.screen.game
    before = game.report
    stage.grab(game.animal)
    stage.drag_to(x, z or stage.pose(game.animal).z)
    stage.mouse("left", False)
    wait_until(stage, lambda: game.report is not before or game.phase is Phase.WAITING)
    stage.wait(0.5)


def waits_for_a_person(screen):
    return screen.game.phase is Phase.WAITING and bool(screen.controls.people)


def play_to_the_end(stage):
    """People put every animal over the same place, which cannot last."""
    screen = stage.app.screen
    while screen.game.phase is not Phase.OVER:
        if waits_for_a_person(screen):
            put_down(stage, 0)
        wait_until(stage, lambda: screen.game.phase is Phase.OVER or waits_for_a_person(screen))
        stage.wait(0.5)


@pytest.mark.slow
def test_a_game_is_played_to_its_end_with_real_events(screen, start):
    stage = start(RealStage)
    game = begin(stage, "person", "person")
    play_to_the_end(stage)
    stage.shell.window.close()
    moves = game.report.moves
    assert [move.result for move in moves[-2:]] == ["stays", "falls"]
    assert moves[-1].seat != moves[-2].seat
    assert f"Seat {moves[-2].seat} wins!" in stage.words


def test_a_game_with_a_bot_is_saved_and_watched_and_its_height_is_the_next_ones_line(start):
    stage = start()
    game = begin(stage, "person", "hard", team=True)
    play_to_the_end(stage)
    report = game.report
    assert {move.seat for move in report.moves} == {0, 1}
    assert "wins" not in stage.words
    (saved,) = stage.app.album.entries()

    stage = start()
    begin(stage, "person")
    assert f"Best: {round(report.height) / 10} cm" in stage.words
    stage = start()
    stage.click("Best")
    assert f"{round(report.height) / 10} cm" in stage.words
    stage = start()
    stage.click("Album")
    stage.click(title_of(saved))
    stage.wait(1)
    assert "Seat" in stage.words


def test_an_animal_let_go_over_the_bare_table_comes_back(start):
    stage = start()
    game = begin(stage, "person", "person")
    put_down(stage, -115)
    assert game.report.moves == ()
    assert game.phase is Phase.WAITING
    assert "Put it on the pile" in stage.words


def test_the_pile_is_not_for_taking(start):
    stage = start()
    game = begin(stage, "person")
    stage.grab(game.base)
    assert stage.person.holding is None
    assert game.phase is Phase.WAITING


def test_the_camera_climbs_with_the_pile(start):
    stage = start()
    game = begin(stage, "hard")
    wait_until(stage, lambda: height(game.pile) > 110 and game.phase is Phase.WAITING)
    stage.wait(0.6)
    _, top = stage.app.camera.on_screen((0, 0, height(game.pile)))
    assert 0.15 < top / stage.app.camera.size[1] < 0.6
    assert stage.app.preferences.best == {}, "Bots by themselves set no records."


def test_a_hint_shows_a_place_where_the_animal_stays(start):
    stage = start()
    game = begin(stage, "person")
    stage.clicks("Hint", "Hint")
    target = stage.hint(stage.person.assistant).target
    put_down(stage, target.pose.x)
    assert [move.result for move in game.report.moves] == ["stays"]
    assert game.world.placed(target.id).pose.position == pytest.approx(target.pose.position, abs=2)


def test_a_gamepad_alone_puts_an_animal_on_the_pile(start):
    stage = start()
    game = begin(stage, "person")
    pad = Manager(stage).plug()
    pad.tap("a")
    while stage.pose(game.animal).x < -10:
        pad.tap("right", seconds=0.1)
    pad.tap("a")
    wait_until(stage, lambda: game.report.moves)
    assert game.report.placed == 1


def test_players_are_added_changed_and_removed_and_remembered(start):
    stage = start()
    for label in ("Take turns", "Add", "Add", "Remove", "Person", "Build together"):
        stage.click(label)
    stage = start()
    stage.click("Take turns")
    stage.click("Start")
    report = stage.app.screen.game.report
    assert report.players == ("Easy", "Player 3", "Player 4")
    assert report.team


def test_people_and_bots_play_with_solids(start):
    stage = start(pieces=Path("toys"))
    stage.app.memory.change(turns={"players": [{"name": "A", "plays": "easy"}]})
    stage.click("Take turns")
    stage.click("Start")
    assert isinstance(stage.app.screen, TurnsScreen)
    stage = start(pieces=Path("toys"))
    game = begin(stage, "person")
    put_down(stage, 0)
    assert game.report.moves


def follow_a_hint(stage):
    assistant = stage.person.assistant
    assistant.wants_hints = True
    target = stage.hint(assistant).target.pose
    put_down(stage, target.x, target.z + 30)


def test_a_days_pile_is_the_same_for_everyone_and_another_the_next_day(start):
    piles = []
    for stage in (start(), Stage(seed=9, pieces=Path("toys"))):
        stage.click("Today's pile")
        piles.append(list(stage.app.screen.game.report.animals))
    assert piles[0] == piles[1]
    week = {tuple(piece.name for piece in pile_of(date(2027, 1, day))) for day in range(1, 8)}
    assert (len(week), {pile[0] for pile in week}, {len(set(pile)) for pile in week}) == (7, {"crocodile"}, {11})


@pytest.mark.parametrize(("days_ago", "days"), [([], 0), ([0], 1), ([1, 2], 2), ([0, 1, 3], 2), ([2, 3], 0)])
def test_a_streak_counts_days_in_a_row_up_to_yesterday_or_today(days_ago, days):
    today = date(2027, 3, 1)
    assert streak({best_name_of(today - timedelta(ago)): 50 for ago in days_ago}, today) == days


def test_a_days_best_and_its_streak_are_kept(start):
    stage = start()
    stage.app.memory.beats_best(best_name_of(date.today() - timedelta(1)), 50)
    stage.click("Today's pile")
    follow_a_hint(stage)
    stage = start()
    assert "2 days" in stage.words
    stage.clicks("Continue", "Pause the game", "Main menu", "Best")
    assert stage.words.count(" cm") == 1


@pytest.mark.slow
def test_a_climb_goes_from_cloud_to_cloud_until_three_piles_have_fallen(start):
    stage = start()
    stage.app.memory.change(left={"assists": PLAIN})
    stage.click("Climb")
    while stage.app.screen.has_hands:
        follow_a_hint(stage)
    first = stage.app.screen.game
    assert "Cloud 1!" in stage.words
    stage.app.quit()

    stage = start()
    stage.click("Continue")
    screen = stage.app.screen
    assert (screen.climb.height, screen.game.report.moves) == (first.report.height, ())
    assert screen.game.base != first.base
    while "Play again" not in stage.labels:
        play_to_the_end(stage)
        stage.clicks(*{"Try again", "Climb on"} & set(stage.labels))
    (kept,) = stage.app.album.entries()
    assert sum(game.fell for game in load_record(kept).games) == 3
    assert stage.app.preferences.best[screen.best_name] >= round(first.report.height)
    assert "Continue" not in start().labels
