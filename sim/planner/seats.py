"""The ways in which any piece can rest on any pile, in 3D, and how well each forgives a shaky hand.

Thousands of random poses are landed roughly, and the most promising are rocked into exact rests. The chances here are
guesses that only rank poses; the simulation has the last word.
"""

import math
from collections.abc import Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from sim.pieces.piece import Floats, Piece
from sim.planner.perches import SAFE_SWING, chance_of_holding
from sim.planner.relief import Landings, Relief, cloud
from sim.referee.rules import MOST_LEAN, Rule
from sim.stack.layout import Layout, Placed, height
from sim.stack.material import Material
from sim.stack.pose import Pose, quaternion_of
from sim.stack.stances import at_ease, stances
from sim.statics.plane import Bools, Ints

ROUGH_POINTS = 350
FINE_POINTS = 1600
"""Of a piece's cloud, in the first look and afterwards."""

DRAWN = 3000
PROMISING = 120
KEPT = 24
"""Poses that get a first look; those of them that are rocked to rest; and those that are then tried with slips."""

ROUGH_DOUBT = 0.05
ROUGH_ROCKING = 0.3
"""A first look may be wrong, so it grants any joint this chance. It prefers poses that rock less (radians)."""

VARIED_TURN = 0.12
VARIED_PLACE = 0.06
"""The best rests are tried again, changed by about so much (radians; share of the piece's reach)."""

ROUNDS = 3
SETTLED = math.radians(2)
"""A promising pose is rocked so many times. One that still rocks this far in the last is not at rest."""

SLIP = 0.025
ROOM = 0.04
"""As shares of the piece's reach: the hand's usual error, and how far the piece keeps from what it must not touch."""

SLIPS = np.exp(2j * np.pi * np.arange(4) / 4)
"""The directions in which the hand's error is tried."""

LANDING_TILT = 0.2
WOBBLE_TILT = 0.08
"""A piece that lands tries its own joint, and those further down, like a tilt with this tangent."""

SPARE_FRICTION = 0.2
"""A joint with this much more friction than it needs has a safety of 1."""

SPARE_LEAN = 6.0
"""Plans keep this far within the lean that the referee allows (degrees)."""

ALIKE_TURN = 25.0
ALIKE_PLACE = 0.25
"""Seats this close (degrees; share of the piece's reach) are one idea."""

HEIGHT_WORTH = 4.0
"""When aiming for the tallest, a reach of height outweighs this much in the logarithm of the chance."""

HOPELESS = 1e-6
"""No pose with a smaller chance is followed."""

UPSIDE_DOWN = 0.6
"""An animal on its head is worth this much beside one on its feet, which looks better and is easier to copy."""


class Seat(NamedTuple):
    pose: Pose
    chance: float


class _Rests(NamedTuple):
    turns: Floats
    centres: Floats
    chances: Floats


class _Joint(NamedTuple):
    """Under a piece of the pile."""

    edges: Floats
    carried: list[int]
    """That piece, and all that rest on nothing else."""


@lru_cache(maxsize=256)
def seats(
    layout: Layout,
    piece: Piece,
    material: Material,
    rules: Set[Rule],
    *,
    heap: bool = False,
    looks: int = 1,
    tallest: bool = False,
) -> list[Seat]:
    """Best first, and each unlike those before it. The layout goes from the table up. More `looks` find more.

    They are on its last piece alone, or anywhere on a `heap`. With no layout, they are at the table's middle.
    """
    if not layout:
        return _on_the_table(piece, rules)
    site = _Site(layout, piece, material, rules, heap=heap, tallest=tallest)
    rng = np.random.default_rng(len(layout))
    rests = [found for _ in range(looks) for found in site.look(rng)]
    turns, centres, chances = map(np.concatenate, zip(*rests, strict=True))
    kept = _different(turns, centres, _best(chances)[:PROMISING], piece.reach)
    if not kept:
        return []
    chances = site.forgiveness(turns[kept], centres[kept]) * _charm(turns[kept])
    poses = [Pose.of(centres[each].tolist(), quaternion_of(turns[each])) for each in kept]
    return [Seat(poses[index], float(chances[index])) for index in _best(chances)]


def _on_the_table(piece: Piece, rules: Set[Rule]) -> list[Seat]:
    poses, margins = zip(*stances(piece), (at_ease(piece), 0.1), strict=True)  # A ball has no stance.
    turns = np.array([pose.rotation for pose in poses])
    safeties = np.tan(np.radians(margins)) / LANDING_TILT
    chances = chance_of_holding(safeties) * _is_upright(piece, rules, turns) * _charm(turns)
    kept = _different(turns, np.zeros((len(poses), 3)), _best(chances), piece.reach)
    return [Seat(poses[index], float(chances[index])) for index in kept]


class _Site:
    """A pile, ready for one piece to be tried on it."""

    def __init__(
        self, layout: Layout, piece: Piece, material: Material, rules: Set[Rule], *, heap: bool, tallest: bool
    ) -> None:
        self._usual_top = height(layout) + piece.reach
        self._height_worth = HEIGHT_WORTH / piece.reach if tallest else 0
        self._layout = layout
        self._piece = piece
        self._rules = rules
        self._lowest_base = 0 if heap else len(layout) - 1
        self._frictions = np.array([material.friction_between(placed.piece, piece) for placed in layout])
        self._mass = piece.mass(material.density)
        self._masses = np.array([placed.piece.mass(material.density) for placed in layout])
        self._centres = np.array([placed.pose.position for placed in layout])
        self._relief = Relief(layout, piece)
        self._joints: list[_Joint] = []
        for number, placed in enumerate(layout):
            if not placed.fixed:
                self._note_joint(number, placed)
            self._relief.add(placed, number)

    def _note_joint(self, number: int, placed: Placed) -> None:
        points = cloud(placed.piece, FINE_POINTS)
        landed = Landings(self._relief, points, placed.pose.rotation[None], self._centres[[number], :2])
        (lowest,), (highest,) = landed.owners(points.near)
        for joint in self._joints:
            if {lowest, highest} <= set(joint.carried):
                joint.carried.append(number)
        (edges,) = landed.supports()
        # A piece that is wedged or hooked stands although the map cannot show why. The simulation must judge that.
        if _safety(edges, self._centres[number], WOBBLE_TILT, 1) > 0:
            self._joints.append(_Joint(edges, [number]))

    def look(self, rng: np.random.Generator) -> tuple[_Rests, _Rests]:
        """Rests from random poses, and more from near the better of those."""
        rough = self._land(ROUGH_POINTS, _random_turns(self._piece, self._rules, rng), self._random_places(rng))
        promise = self._chances(rough, doubt=ROUGH_DOUBT) * np.exp(-((rough.rocked / ROUGH_ROCKING) ** 2))
        promising = np.argsort(-promise, kind="stable")[:PROMISING]
        first = self._settle(rough.turns[promising], rough.centres[promising])
        return first, self._settle(*_varied(first, self._piece.reach, rng))

    def _land(self, points: int, turns: Floats, places: Floats) -> Landings:
        return Landings(self._relief, cloud(self._piece, points), turns, places)

    def _settle(self, turns: Floats, centres: Floats) -> _Rests:
        for _ in range(ROUNDS):
            landed = self._land(FINE_POINTS, turns, centres[:, :2])
            turns = landed.turns
            centres = landed.centres
        return _Rests(turns, centres, self._chances(landed) * np.exp(-((landed.rocked / SETTLED) ** 2)))

    def _random_places(self, rng: np.random.Generator) -> Floats:
        """Over what it may rest on, and mostly where the joints below would bear it."""
        corners = np.vstack([placed.corners for placed in self._layout[self._lowest_base :]])
        centres = rng.uniform(corners.min(axis=0), corners.max(axis=0), (4 * DRAWN, 3))
        centres[:, 2] = corners[:, 2].max()
        (owners,) = self._relief.owners[self._relief.cells(centres[:, :2], np.zeros((1, 2, 1)))].T
        owners = np.where(owners < self._lowest_base, len(self._layout) - 1, owners)
        weights = self._pile_holds(centres, owners, owners) + 1e-9
        return rng.choice(centres[:, :2], DRAWN, p=weights / weights.sum())

    def _chances(self, landed: Landings, doubt: float = 0) -> Floats:
        """That each pose is allowed, and that its own joint and those below hold. `doubt` is added for the first."""
        reach = self._piece.reach
        lowest, highest = landed.owners(ROOM * reach)
        is_allowed = (lowest >= self._lowest_base) & _is_upright(self._piece, self._rules, landed.turns)
        tipping = _safety(landed.supports(), landed.centres, LANDING_TILT, SLIP * reach)
        sliding = (self._frictions[highest] - landed.friction_needed()) / SPARE_FRICTION
        own = (chance_of_holding(tipping) + doubt) * (chance_of_holding(sliding) + doubt)
        bonus = np.exp(self._height_worth * (landed.tops - self._usual_top))
        return np.asarray(is_allowed * own * bonus * self._pile_holds(landed.centres, lowest, highest))

    def _pile_holds(self, centres: Floats, lowest: Ints, highest: Ints) -> Floats:
        """With the piece at each of these centres, resting on those two pieces of the pile."""
        holds = np.ones(len(centres))
        for edges, carried in self._joints:
            masses = self._masses[carried]
            loads = (masses @ self._centres[carried] + self._mass * centres) / (masses.sum() + self._mass)
            slip = SLIP * self._piece.reach * math.sqrt(len(carried))
            is_loaded = np.isin(lowest, carried) & np.isin(highest, carried)
            holds *= np.where(is_loaded, chance_of_holding(_safety(edges, loads, WOBBLE_TILT, slip)), 1)
        return holds

    def forgiveness(self, turns: Floats, centres: Floats) -> Floats:
        """The mean chance over the hand's slips, if the piece then rocks only a little."""
        slips = SLIP * self._piece.reach * np.column_stack([SLIPS.real, SLIPS.imag])
        places = (centres[:, None, :2] + slips).reshape(-1, 2)
        slipped = self._land(FINE_POINTS, turns.repeat(len(slips), axis=0), places)
        chances = self._chances(slipped) * np.exp(-((np.degrees(slipped.rocked) / SAFE_SWING) ** 2))
        return np.asarray(chances.reshape(len(turns), -1).mean(axis=1))


def _safety(edges: Floats, loads: Floats, tilt: float, shift: float) -> Floats:
    """How far each load is inside its support, as `statics.chain.safety` measures that in the plane."""
    inside = edges[..., 2] - np.vecdot(edges[..., :2], loads[..., None, :2])
    return np.asarray((inside / np.hypot(tilt * (loads[..., None, 2] - edges[..., 3]), shift)).min(axis=-1))


def _random_turns(piece: Piece, rules: Set[Rule], rng: np.random.Generator) -> Floats:
    """As many in its stances as in any turn at all, for flat faces must meet nearly level."""
    steady = np.array([seat.pose.rotation for seat in _on_the_table(piece, rules)]).reshape(-1, 3, 3)
    anyhow = Rotation.from_quat(rng.normal(size=(4 * DRAWN, 4))).as_matrix()
    anyhow = anyhow[_is_upright(piece, rules, anyhow)]
    turns = np.concatenate([rng.choice(steady, DRAWN // 2 if len(steady) else 0), anyhow])[:DRAWN]
    yaws = Rotation.from_rotvec(rng.uniform(-np.pi, np.pi, (DRAWN, 1)) * [0, 0, 1]).as_matrix()
    return np.asarray(yaws @ turns)


def _varied(rests: _Rests, reach: float, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Turns and centres near those of the better rests."""
    weights = np.sqrt(rests.chances) + HOPELESS
    chosen = rng.choice(len(weights), PROMISING, p=weights / weights.sum())
    turns = Rotation.from_rotvec(rng.normal(scale=VARIED_TURN, size=(PROMISING, 3))).as_matrix()
    return turns @ rests.turns[chosen], rng.normal(rests.centres[chosen], VARIED_PLACE * reach)


def _is_upright(piece: Piece, rules: Set[Rule], turns: Floats) -> Bools:
    if piece.flat_side is None or Rule.NARROW_SIDE not in rules:
        return np.ones(len(turns), bool)
    return np.asarray(abs(turns[:, 2] @ piece.flat_side) < math.sin(math.radians(MOST_LEAN - SPARE_LEAN)))


def _charm(turns: Floats) -> Floats:
    return np.interp(turns[:, 2, 2], (0, 1), (UPSIDE_DOWN, 1))


def _best(chances: Floats) -> Ints:
    order = np.argsort(-chances, kind="stable")
    return order[chances[order] > HOPELESS]


def _different(turns: Floats, centres: Floats, order: Ints, reach: float) -> list[int]:
    """The first few in that order that are unlike all before them."""
    kept: list[int] = []
    for index in order.tolist():
        cosines = (np.einsum("kij,ij->k", turns[kept], turns[index]) - 1) / 2
        distances = np.linalg.norm(centres[kept] - centres[index], axis=1)
        if not ((cosines > math.cos(math.radians(ALIKE_TURN))) & (distances < ALIKE_PLACE * reach)).any():
            kept.append(index)
    return kept[:KEPT]
