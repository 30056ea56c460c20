"""100 duels for each pair of bots: the first's share of wins, voids, seconds to the call, and speed on one core."""

import statistics
import time

import numpy as np

from sim.duel.bot import LEVELS, Bot
from sim.duel.duel import Duel, Terms
from sim.duel.side import four_pieces

DUELS = 100
PAIRS = [("hard", "medium"), ("medium", "easy"), ("hard", "hard"), ("medium", "medium"), ("easy", "easy")]


def measure(pairs=PAIRS, count=DUELS):
    terms, figures = Terms(four_pieces(None)), {}
    for pair in pairs:
        reports, played, start = [], 0, time.process_time()
        for number in range(count):
            rng = np.random.default_rng([PAIRS.index(pair), number])
            duel = Duel([Bot(LEVELS[level]) for level in pair], (0, 1), terms, rng)
            reports.append(duel.finish())
            played += duel.seconds
            duel.close()
        decided = [report for report in reports if not report.void]
        figures["_".join(pair)] = {
            "first_wins": round(statistics.mean(report.coin_to == 0 for report in decided), 2),
            "void": round(1 - len(decided) / count, 2),
            "wrong_calls": round(statistics.mean(not report.legal for report in decided), 2),
            "collapses": round(statistics.mean(len(report.collapses) for report in reports), 2),
            "median_s": round(statistics.median(report.seconds for report in reports), 1),
            "times_real_time": round(played / (time.process_time() - start), 1),
        }
    return figures
