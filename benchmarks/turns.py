"""teeter turns, for 50 games of hard against easy: who wins, how many animals stay, and the time for a move."""

import statistics
import time

from sim.games.turns.herd import whole_herd
from sim.games.turns.series import play

GAMES = 50
SEED = 2026


def timed_game(number):
    """Its last report, and the seconds for each move: the thought, and the simulation of the move too."""
    seconds = []
    before = time.process_time()
    reports = play(("hard", "easy"), whole_herd(), (SEED, number))
    last = next(reports)
    for last in reports:  # noqa: B007, for the last one is the game's
        now = time.process_time()
        seconds.append(now - before)
        before = now
    return last, seconds


def measure():
    games, times = zip(*map(timed_game, range(GAMES)), strict=True)
    moves = [seconds for game in times for seconds in game]
    return {
        "games": GAMES,
        "hard_wins": sum(game.loser == 1 for game in games),
        "easy_wins": sum(game.loser == 0 for game in games),
        "median_placed": statistics.median(game.placed for game in games),
        "most_placed": max(game.placed for game in games),
        "median_move_s": round(statistics.median(moves), 2),
        "longest_move_s": round(max(moves), 2),
    }
