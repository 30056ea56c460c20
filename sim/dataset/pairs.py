"""Two towers of the same pieces, of which one stands and one falls. So no choice of pieces tells the label."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.dataset.judging import simulated_verdict
from sim.dataset.proposing import Proposal, standing_tower, variants
from sim.errors import TeeterError
from sim.pieces.piece import Piece
from sim.pieces.solid import Box
from sim.stack.layout import Layout
from sim.stack.material import Material
from sim.statics.balance import Statics, analyse

BLOCK_SIDES = (16, 48)
"""In mm."""

MARGINS = (0.5, 12.0)
"""Each pair aims at a margin between these, on either side of tipping (degrees)."""

TOO_NEAR = 0.2
"""A smaller margin (degrees) is within the simulation's own error, and is never proposed."""

VARIANTS = 12
MOST_SIMULATED = 4
"""Of those, for one label."""

MOST_DRAWS = 200
"""Of pieces, for one pair."""


class Labelled(NamedTuple):
    layout: Layout
    tipping_margin: float
    statics: Statics


class Pair(NamedTuple):
    towers: list[Labelled]
    """In either order."""
    left_out: int
    """Towers on which statics and the simulation differed, on the way to these."""


def make_pair(piece_set: Sequence[Piece], count: int, rng: np.random.Generator) -> Pair:
    """With no set, of random blocks."""
    wanted = rng.uniform(*MARGINS)
    left_out = 0
    for _ in range(MOST_DRAWS):
        first = standing_tower(_draw(piece_set, count, rng), wanted, rng)
        if first is None:
            continue
        proposals = [first, *variants(first, VARIANTS, rng)]
        standing, doubted_standing = _agreed(proposals, wanted)
        falling, doubted_falling = _agreed(proposals, -wanted) if standing else (None, 0)
        left_out += doubted_standing + doubted_falling
        if standing and falling:
            return Pair([standing, falling] if rng.integers(2) else [falling, standing], left_out)
    mend = "Give pieces with a flat side or a hollow to stand on" + (", or a lower --tallest." if count > 2 else ".")
    raise TeeterError(f"in {MOST_DRAWS} tries, no {count} of these pieces made a tower that stands. {mend}")


def _draw(piece_set: Sequence[Piece], count: int, rng: np.random.Generator) -> list[Piece]:
    if piece_set:
        return [piece_set[index] for index in rng.choice(len(piece_set), count, replace=len(piece_set) < count)]
    sizes = rng.uniform(*BLOCK_SIDES, (count, 3)).round(1).tolist()
    return [Box(f"block {number}", (x, y, z)) for number, (x, y, z) in enumerate(sizes, 1)]


def _agreed(proposals: Sequence[Proposal], margin: float) -> tuple[Labelled | None, int]:
    """The nearest to that margin on which both judges agree, and on how many they differed first."""
    stands = margin > 0
    likely = [each for each in proposals if (each.margin > 0) == stands and abs(each.margin) > TOO_NEAR]
    likely.sort(key=lambda each: abs(each.margin - margin))
    doubted = 0
    for proposal in likely[:MOST_SIMULATED]:
        statics = analyse(proposal.layout, Material())
        if statics.balanced != stands:
            continue  # It slides, or it is wedged.
        if simulated_verdict(proposal.layout) is stands:
            return Labelled(proposal.layout, proposal.margin, statics), doubted
        doubted += 1
    return None, doubted
