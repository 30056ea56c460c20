"""Making a puzzle of a tower: build as high, with the same pieces."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sim.errors import TeeterError
from sim.games.free_play import FreePlay
from sim.games.puzzles.puzzle import MOST_MOVES, open_puzzle
from sim.numbers import tidy
from sim.physics.moves import finish
from sim.referee.rules import Rule, contact_graph, judge, tower
from sim.scenario import write
from sim.stack.layout import Layout, Placed, height, loose

SLACK = 3.0
"""The line to reach is at least this far below the tower's top (mm), for no hand builds it quite the same."""


def puzzle_of(game: FreePlay, name: str) -> dict[str, Any]:
    """The file for its largest group of pieces. That has been played through, so `teeter run` passes it."""
    if game.tilt_wanted:
        raise TeeterError("A puzzle needs a level table.")
    scene = game.scene()
    built = loose(tower(scene, contact_graph(scene)))
    if len(built) < 2:
        raise TeeterError("Stack one piece on another first.")
    fixed = tuple(placed for placed in scene.layout if placed.fixed)
    is_tower = not game.is_pile and judge(scene, largest_group=True).legal
    goal = {
        "puzzle": {"about": "Build up to the line."},
        "expect": {"legal": True, "height": {"min": math.floor(height(built) - SLACK)}},
    }
    for standing, given in _ways_to_build(built):
        file = write.scenario(name, (*fixed, *standing, *given), game.material, len(fixed) + len(standing))
        if not is_tower:
            file["rules"] = [str(Rule.STANDING)]
        file |= {"step": [_place_step(placed) for placed in given], **goal}
        with suppress(TeeterError):
            finish(open_puzzle(file))
            return file
    raise TeeterError("This tower falls when it is built again, piece by piece. Make it steadier.")


def _ways_to_build(built: Layout) -> Iterator[tuple[Layout, Layout]]:
    """What is set out, and what the player gets. If the whole cannot be built from the table up, its top may."""
    upwards = tuple(sorted(built, key=lambda placed: placed.pose.z))
    if len(built) <= MOST_MOVES:
        for order in dict.fromkeys((upwards, built)):
            yield (), order
    for count in sorted({min(MOST_MOVES, len(built) // 2), 1}, reverse=True):
        yield upwards[:-count], upwards[-count:]


def _place_step(placed: Placed) -> dict[str, Any]:
    step = write.posed("place", placed)
    step.pop("z", None)
    rounded = {key: tidy(value, 2) if isinstance(value, float) else value for key, value in step.items()}
    return {key: value for key, value in rounded.items() if value}
