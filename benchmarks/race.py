"""sim.race.play: strong's wins in 1,000 games with seats swapped, how long it keeps a rival waiting, and speed."""

import time

from sim import race

GAMES = 1000
TIMED_GAMES = 200


class Stopwatch:
    """A player who notes how long it waits for each of its turns. It never rattles, and takes the last move."""

    def __init__(self):
        self.waits = []
        self._since = time.process_time()

    def rattles(self, state, seat):
        return False

    def choose(self, state):
        if not state.moved:
            self.waits.append(time.process_time() - self._since)
        move = state.moves()[-1]
        self._since = time.process_time()
        return move


def strongs_share_of_wins(rival):
    wins = 0
    for seed in range(GAMES):
        players = ["strong", rival] if seed % 2 == 0 else [rival, "strong"]
        game = race.play(players, seed=seed)
        wins += game.state.winner == players.index("strong")
    return wins / GAMES


def waits_for_strong():
    """In seconds. Each covers all of strong's thinking between two of its rival's turns."""
    waits = []
    for seed in range(TIMED_GAMES):
        stopwatch = Stopwatch()
        race.play(["strong", stopwatch], seed=seed)
        waits += stopwatch.waits
    return waits


def random_games_a_second():
    start = time.process_time()
    for seed in range(GAMES):
        race.play(["random", "random"], seed=seed)
    return GAMES / (time.process_time() - start)


def measure():
    waits = waits_for_strong()
    return {
        "strong_beats_random": strongs_share_of_wins("random"),
        "strong_beats_greedy": strongs_share_of_wins("greedy"),
        "random_games_per_s": round(random_games_a_second()),
        "strong_turn_mean_ms": round(1000 * sum(waits) / len(waits), 2),
        "strong_turn_longest_ms": round(1000 * max(waits), 1),
    }
