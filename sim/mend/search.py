"""Study the set, screen changes on paper, race the best in the simulation, and confirm the winner afresh."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice, permutations
from statistics import fmean

from sim.mend import bench
from sim.mend.bench import Bench, Job, Stage, Standing, Task, is_a_gain
from sim.mend.changes import Change, SetFile, changes_to
from sim.study.analysis.blame import blame, fit
from sim.study.analysis.rolls import Order, Sample

STUDYING = Stage("Studying the set", 0.15)
SCREENING = Stage("Screening changes on paper", 0.25)
SIFTING = Stage("Screening the better ones", 0.31)
RACING = (
    Stage("Building the best", 0.39),
    Stage("Building the better half", 0.45),
    Stage("Building the last two", 0.5),
)
CONFIRMING = Stage("Confirming with fresh plans", 0.7)
DEEPENING = (Stage("Confirming the hardest rolls", 0.8), Stage("Confirming them again", 0.9))
"""On two cores the work takes about half the time. Its amount follows the minutes, so that it can be repeated."""

MINUTES_A_PASS = 5
"""For so much time, every order gets one plan when the set is studied, and another when it is confirmed."""

RACE_PLANS = 5
HARD_PLANS = 2.4
"""For each minute: plans in one heat of the race; and for each set, in one look at its hardest rolls."""

FIRST_LOOK = 2
SECOND_LOOK = 6
"""Orders on paper: for every change, and for the better ones."""

MOST_RACING = 24
SIFTED = 3
"""So many times as many changes get a second look as go into the race."""

EASY = 0.95
"""If the hardest roll stands so often, no gain could be told from chance."""

HARD_ROLLS = 3
"""A gain is judged on the orders of so many."""


@dataclass
class Search:
    """It may be broken off at any time, and then holds the best so far."""

    file: SetFile
    bench: Bench
    minutes: float
    before: Standing | None = None
    best: Change | None = None
    after: Standing | None = None
    """Once this is there, `before` is of fresh plans too."""
    helps: bool = False

    def run(self, piece: str | None) -> None:
        [studied] = self._study(STUDYING, [None])
        self.before = studied
        if studied.hardest.share >= EASY:
            return
        suspects = [piece] if piece else _suspects(studied)
        changes = [change for name in suspects for change in changes_to(self.file.drawings[name])]
        if not changes:
            return
        self._choose(changes, _telling_first(studied))

        before, after = self._study(CONFIRMING, [None, self.best])
        hard = studied.orders_of_hardest(HARD_ROLLS)
        before, after = self._deepen(DEEPENING[0], before, after, hard, hard)
        looking_hardest = (each.orders_of_hardest(HARD_ROLLS) for each in (before, after))
        before, after = self._deepen(DEEPENING[1], before, after, *looking_hardest)
        self.helps = is_a_gain(before, after, hard)
        self.before = before
        self.after = after

    def _choose(self, changes: list[Change], orders: list[Order]) -> None:
        racing = min(MOST_RACING, round(self.minutes) + 2)
        changes = self._rank(SCREENING, bench.promise, changes, orders[:FIRST_LOOK], defaultdict(list))
        changes = self._rank(
            SIFTING, bench.promise, changes[: SIFTED * racing], orders[:SECOND_LOOK], defaultdict(list)
        )

        scores: dict[Change, list[float]] = defaultdict(list)
        coming = cycle(orders)
        for stage, count in zip(RACING, (racing, math.ceil(racing / 2.5), 2), strict=True):
            heat = list(islice(coming, math.ceil(RACE_PLANS * self.minutes / count)))
            changes = self._rank(stage, bench.share_that_stands, changes[:count], heat, scores)

    def _rank(
        self,
        stage: Stage,
        score: Callable[[Job], float],
        changes: Sequence[Change],
        orders: Sequence[Order],
        scores: dict[Change, list[float]],
    ) -> list[Change]:
        """Best first, by these orders and the `scores` so far. Those for which there is no time drop out."""
        tasks = [Task(change, order, luck) for change in changes for luck, order in enumerate(orders)]
        ranked: list[Change] = []
        for task, value in self.bench.run(stage, score, tasks, needed=len(orders)):
            if task.change:
                scores[task.change].append(value)
                if task.luck == len(orders) - 1:
                    ranked.append(task.change)
                    ranked.sort(key=lambda change: fmean(scores[change]), reverse=True)
                    self.best = ranked[0]
        return ranked

    def _study(self, stage: Stage, sets: Sequence[Change | None]) -> list[Standing]:
        """Every order of each, at least once."""
        orders = list(permutations(self.file.drawings))
        plans = orders * math.ceil(self.minutes / MINUTES_A_PASS)
        tasks = [Task(change, order, luck) for luck, order in enumerate(plans) for change in sets]
        samples: dict[Change | None, dict[Order, list[Sample]]] = {change: defaultdict(list) for change in sets}
        for task, sample in self.bench.run(stage, bench.sample, tasks, needed=len(orders) * len(sets)):
            samples[task.change][task.order].append(sample)
        return [Standing(samples[change]) for change in sets]

    def _deepen(
        self, stage: Stage, before: Standing, after: Standing, *orders: list[Order]
    ) -> tuple[Standing, Standing]:
        """More plans for some orders of each, at least one. One plan says nothing of how much plans differ."""
        standings = {None: before, self.best: after}
        lucks = range(max(len(orders[0]), math.ceil(HARD_PLANS * self.minutes)))
        tasks = [
            Task(change, own[luck % len(own)], luck)
            for luck in lucks
            for change, own in zip(standings, orders, strict=True)
        ]
        for task, sample in self.bench.run(stage, bench.sample, tasks, needed=sum(map(len, orders))):
            standings[task.change] = standings[task.change].with_more(task.order, sample)
        return standings[None], standings[self.best]


def _suspects(studied: Standing) -> list[str]:
    worst, second, *_ = blame(studied.samples, fit(studied.samples))
    return [worst.piece] if worst.is_clear else [worst.piece, second.piece]


def _telling_first(studied: Standing) -> list[Order]:
    """All orders, those of the harder half of the rolls first. Of those, one of each roll comes before its other."""
    orders = studied.orders_of_hardest(len(studied.samples))
    harder = orders[: len(orders) // 2]
    return [*harder[0::2], *harder[1::2], *orders[len(harder) :]]
