"""A beam search over towers, on paper. A choice that leaves the next animal nowhere to go drops out a level later."""

from collections.abc import Generator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from sim.pieces.cutout import Cutout, cutout
from sim.pieces.piece import Piece
from sim.planner.tower import Tower
from sim.stack.layout import Layout, free_id
from sim.stack.material import Material

Order = Sequence[tuple[str, Cutout]]
"""Ids and their pieces, bottom first."""

SAMENESS = 0.1
"""Each further idea on one tower loses this much of its worth, to keep the beam varied."""

LUCK = 0.2
"""A search with luck blurs each idea's worth by this standard deviation. The worth itself is a rougher guess."""


class _Idea(NamedTuple):
    tower: Tower
    score: float


def search(
    orders: Sequence[Order],
    material: Material,
    beam: int,
    *,
    standing: Layout = (),
    spot: tuple[float, float] = (0, 0),
    tallest: bool = False,
    luck: np.random.Generator | None = None,
) -> Generator[None, None, list[Tower]]:
    """Whole towers in any of the orders, best first. It yields after each few milliseconds of work.

    It keeps `beam` towers at each level, and goes on from what is `standing`, or else begins at `spot` (x, y).
    With `luck`, each search finds other towers among those that are about as good.
    """
    towers = [Tower.standing(standing, material)]
    levels_left = len(orders[0]) - len(standing)
    for _ in range(levels_left):
        ideas = []
        for tower in towers:
            for id, piece in _next_pieces(tower, orders).items():
                best_first = tower.with_next(id, piece, material, spot, tallest=tallest)
                for rank, taller in enumerate(islice(best_first, beam)):
                    score = taller.worth(tallest=tallest) - SAMENESS * rank
                    if luck:
                        score += luck.normal(scale=LUCK)
                    ideas.append(_Idea(taller, score))
                yield
        ideas.sort(key=lambda idea: idea.score, reverse=True)
        towers = [idea.tower for idea in ideas[:beam]]
    if luck:
        return towers
    return sorted(towers, key=lambda tower: tower.worth(tallest=tallest), reverse=True)


def _next_pieces(tower: Tower, orders: Sequence[Order]) -> dict[str, Cutout]:
    """By id: what comes next in each order that begins as this tower does."""
    built = [placed.id for placed in tower.layout]
    level = len(built)
    following = {}
    for order in orders:
        beginning = [id for id, _ in order[:level]]
        if beginning == built:
            id, piece = order[level]
            following[id] = piece
    return following


def with_ids(pieces: Sequence[Piece], standing: Layout = ()) -> Order:
    """The first pieces are those that stand, and keep their ids."""
    ids = [placed.id for placed in standing]
    for piece in pieces[len(standing) :]:
        ids.append(free_id(piece.name, ids))
    return [(id, cutout(piece, "the planner")) for id, piece in zip(ids, pieces, strict=True)]
