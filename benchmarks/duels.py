"""sim.play_match, for 100 duels of each pair: the first's share of wins, voids, seconds to the call, and speed."""

import statistics
import time

import sim

DUELS = 100
PAIRS = [("hard", "medium"), ("medium", "easy"), ("hard", "hard"), ("medium", "medium"), ("easy", "easy")]


def figures(pair):
    """Whole matches are played, so there may be a few more duels."""
    duels = []
    start = time.process_time()
    while len(duels) < DUELS:
        duels += sim.play_match(pair, seed=1000 * PAIRS.index(pair) + len(duels)).duels
    seconds = time.process_time() - start
    decided = [duel for duel in duels if not duel.void]
    return {
        "duels": len(duels),
        "first_wins": round(statistics.mean(duel.coin_to == 0 for duel in decided), 2),
        "void": round(1 - len(decided) / len(duels), 2),
        "wrong_calls": round(statistics.mean(not duel.legal for duel in decided), 2),
        "collapses": round(statistics.mean(len(duel.collapses) for duel in duels), 2),
        "median_s": round(statistics.median(duel.seconds for duel in duels), 1),
        "times_real_time": round(sum(duel.seconds for duel in duels) / seconds, 1),
    }


def measure():
    return {"_".join(pair): figures(pair) for pair in PAIRS}
