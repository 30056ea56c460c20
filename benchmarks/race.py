"""The jungle race: strong's wins in 1,000 games with seats swapped, its time to move, and random play's speed."""

import time

from sim import race
from sim.race.bots import Strong

GAMES = 1000


class Timed(Strong):
    def __init__(self):
        self.seconds = []

    def rattles(self, state, seat):
        return self._time(Strong(None).rattles, state, seat)

    def choose(self, state):
        return self._time(super().choose, state)

    def _time(self, decide, *arguments):
        start, answer = time.process_time(), decide(*arguments)
        self.seconds.append(time.process_time() - start)
        return answer


def measure():
    strong, figures = Timed(), {}
    for rival in ("random", "greedy"):
        games = (race.play([strong, rival][:: (-1) ** seed], seed=seed) for seed in range(GAMES))
        figures[f"strong_beats_{rival}"] = sum(game.state.winner == n % 2 for n, game in enumerate(games)) / GAMES
    start = time.process_time()
    for seed in range(GAMES):
        race.play(["random", "random"], seed=seed)
    return figures | {
        "random_games_per_s": round(GAMES / (time.process_time() - start)),
        "strong_mean_ms": round(1000 * sum(strong.seconds) / len(strong.seconds), 2),
        "strong_longest_ms": round(1000 * max(strong.seconds), 1),
    }
