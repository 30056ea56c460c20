"""teeter turns, for 50 games of hard against easy: who wins, how many animals stay, and how long a bot thinks."""

import statistics
import time
from unittest.mock import patch

from sim.games.turns import bot
from sim.games.turns.bot import choose_place, play
from sim.games.turns.game import whole_herd

GAMES = 50
SEED = 2026
"""The bots were tuned on others."""


def last_report(number):
    *_, last = play(("hard", "easy"), whole_herd(), (SEED, number))
    return last


def measure():
    thoughts = []

    def timed(*arguments):
        start = time.process_time()
        place = choose_place(*arguments)
        thoughts.append(time.process_time() - start)
        return place

    with patch.object(bot, "choose_place", timed):
        games = [last_report(number) for number in range(GAMES)]
    return {
        "games": GAMES,
        "hard_wins": sum(game.loser == 1 for game in games),
        "easy_wins": sum(game.loser == 0 for game in games),
        "median_placed": statistics.median(game.placed for game in games),
        "most_placed": max(game.placed for game in games),
        "median_thought_s": round(statistics.median(thoughts), 2),
        "longest_thought_s": round(max(thoughts), 2),
    }
