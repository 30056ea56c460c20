"""The set `carved`: plans for all 24 orders and how often they stand, and games of hard against easy."""

import statistics
import time
from itertools import permutations
from pathlib import Path

import numpy as np

import sim
from sim.games.turns.bot import play
from sim.pieces.animals import ANIMALS
from sim.pieces.sets import read_set
from sim.planner.seats import seats

BUILDS = 20
DUELS = 20
GAMES = 25
SEED = 2026

ERRORS = {"x": 0.5, "y": 0.5, "angle": 1.5, "lean": 1.5, "yaw": 1.5}


def shaky(scenario, rng):
    steps = [
        step | {key: rng.normal(step.get(key, 0), size) for key, size in ERRORS.items()} for step in scenario["step"]
    ]
    return scenario | {"step": steps}


def timed_plan(order, pieces, **options):
    """With nothing remembered from other orders, as in a new `teeter solve`."""
    seats.cache_clear()
    start = time.process_time()
    plan = sim.solve(order, pieces=pieces, **options)
    return plan, time.process_time() - start


def planning():
    rng = np.random.default_rng(SEED)
    plans, seconds = zip(*(timed_plan(order, "carved") for order in permutations(ANIMALS)), strict=True)
    found = list(filter(None, plans))
    rates = [statistics.mean(sim.run(shaky(plan.scenario, rng)).legal for _ in range(BUILDS)) for plan in found]
    return {
        "planned": len(found),
        "mean_solve_s": round(statistics.mean(seconds), 1),
        "worst_rate": min(rates),
        "median_rate": statistics.median(rates),
    }


def dueling():
    duels = []
    while len(duels) < DUELS:
        duels += sim.play_match(["hard", "easy"], pieces="carved", seed=SEED + len(duels)).duels
    return {"duels": len(duels), "hard_wins": sum(duel.coin_to == 0 for duel in duels)}


def taking_turns():
    games = [list(play(("hard", "easy"), read_set(Path("carved")), (SEED, number)))[-1] for number in range(GAMES)]
    return {
        "games": GAMES,
        "hard_wins": sum(game.loser == 1 for game in games),
        "median_placed": statistics.median(game.placed for game in games),
    }


def measure():
    return {"planning": planning(), "duels": dueling(), "turns": taking_turns()}
