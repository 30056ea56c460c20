"""A beam search over towers, and the choice of one that has stood in the simulation.

A choice that leaves the next animal nowhere to go drops out a level later.
"""

import logging
import math
from collections.abc import Container, Generator, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count, islice, pairwise
from operator import itemgetter
from typing import NamedTuple, Self

import numpy as np

from sim.physics.moves import finish
from sim.pieces.cutout import Cutout, cutout
from sim.pieces.piece import Floats, Piece, all_flat
from sim.planner.perches import SHAKY, chance_of_holding, perches
from sim.planner.rests import ANGLE, YAW, X, Z, centres_of
from sim.planner.seats import Seat, seats
from sim.planner.trial import Pile, build, stands_shakily
from sim.referee.rules import ALL_RULES, Rule
from sim.stack.layout import TOUCH_GAP, Layout, Order, Placed, Scene, height, loose
from sim.stack.material import Material
from sim.stack.pose import Pose
from sim.statics.chain import limits, safety
from sim.statics.contacts import Outlines
from sim.statics.plane import TABLE_TOP, Ints, Points, core, is_planar, placements_of, poses_of

# A tower, and the ways in which it can grow by one piece

ALIKE_ANGLE = 15.0
ALIKE_X = 0.25
"""Perches this close (degrees; share of the piece's reach) are one idea, and only the best is followed."""

WOBBLE_TILT = 0.1
"""A piece that lands tries the joints further down like a tilt with this tangent. Tuned on simulated builds."""

HEIGHT_WORTH = 1.0
"""When aiming for the tallest, each millimetre outweighs this much in the logarithm of the chance."""

_known_perches = lru_cache(maxsize=256)(perches)
"""Other plans and other orders begin with the same towers."""


@dataclass(frozen=True)
class Tower:
    """A chain from the table up."""

    layout: Layout = ()
    joints: tuple[Floats, ...] = ()
    """The limits of the joint under each piece."""
    holds: Floats = field(default_factory=lambda: np.empty(0))
    """The chance that each joint holds, at its worst stage so far."""
    forgiveness: float = 1.0
    """The chance that each piece comes to rest as planned, all multiplied."""

    @classmethod
    def standing(cls, layout: Layout, material: Material) -> Self:
        """One that has been built already."""
        if not layout:
            return cls()
        chain = (TABLE_TOP, *layout)
        pieces, placements = placements_of(chain)
        levels = np.arange(len(layout))
        contacts = Outlines(pieces, TOUCH_GAP).contacts(placements.take(levels), placements.take(levels + 1))
        frictions = np.array([material.friction_between(lower.piece, upper.piece) for lower, upper in pairwise(chain)])
        owners, joint_limits = limits(contacts, frictions[contacts.pair])
        joints = tuple(joint_limits[owners == level] for level in levels)
        return cls(layout, joints, holds=np.ones(len(layout)))

    def worth(self, *, tallest: bool) -> float:
        """For ranking only: from a rough guess at the chance that a shaky hand builds it, and perhaps its height."""
        chance = self.forgiveness * float(self.holds.prod())
        worth = math.log(chance)
        if tallest:
            worth += HEIGHT_WORTH * height(self.layout)
        return worth

    def with_next(
        self, id: str, piece: Cutout, material: Material, spot: tuple[float, float] = (0, 0), *, tallest: bool = False
    ) -> Iterator["Tower"]:
        """Towers with one more piece, best first, each unlike those before it. A first piece goes at `spot` (x, y)."""
        x, y = spot
        table = replace(TABLE_TOP, pose=TABLE_TOP.pose._replace(y=y))
        *others, base = (table, *self.layout)
        if self.layout:
            x = sum(placed.pose.x for placed in self.layout) / len(self.layout)
        found = _known_perches(piece, base, tuple(others), x, material.friction_between(base.piece, piece))

        holds = self._holds_with(piece, centres_of(found.poses), material.density)
        chances = found.forgiveness * holds.prod(axis=1)
        if not self.layout:
            is_moved = ~np.isclose(found.poses[:, X], x)
            is_mirrored = found.poses[:, YAW] != 0
            chances[is_moved | is_mirrored] = 0  # That is no new idea.

        best_first = _ranked(found.poses, chances, piece, tallest=tallest)
        ideas = (Placed(id, piece, Pose._make(found.poses[perch].tolist())) for perch in best_first)
        for rank, placed in different_ideas(ideas, ALIKE_X, clear_of=self.layout):
            perch = best_first[rank]
            yield Tower(
                layout=(*self.layout, placed.moved(angle=math.remainder(placed.pose.angle, 360))),
                joints=(*self.joints, found.joint(perch)),
                holds=holds[perch],
                forgiveness=self.forgiveness * found.forgiveness[perch],
            )

    def with_seats(
        self, id: str, piece: Piece, found: Sequence[Seat], spot: tuple[float, float], *, tallest: bool
    ) -> Iterator["Tower"]:
        """The same in 3D, where a seat's chance already counts the joints below it."""
        x, y = spot
        towers = []
        for pose, chance in found:
            placed = Placed(id, piece, pose if self.layout else pose._replace(x=x, y=y))
            towers.append(Tower((*self.layout, placed), forgiveness=self.forgiveness * chance))
        return iter(sorted(towers, key=lambda tower: tower.worth(tallest=tallest), reverse=True))

    def _holds_with(self, piece: Cutout, centres: Points, usual_density: float) -> Floats:
        """What `holds` becomes with the piece at each of these centres, as [perch, joint].

        The new joint gets 1, for its chance is part of the perch's forgiveness.
        """
        holds = np.ones((len(centres), len(self.layout) + 1))
        for level, joint in enumerate(self.joints):
            carried = self.layout[level:]
            loads = _common_centres(carried, piece, centres, usual_density)
            slip = SHAKY.x * math.sqrt(len(carried))  # Each piece is aimed from the one below, so slips add up.
            safeties = safety(joint, loads[:, None], WOBBLE_TILT, slip)  # [perch, limit]
            least = safeties.min(axis=1, initial=np.inf)
            holds[:, level] = np.minimum(self.holds[level], chance_of_holding(least))
        return holds


def _common_centres(carried: Layout, piece: Cutout, centres: Points, usual_density: float) -> Points:
    """The centre of mass of those pieces and one more, for each centre that it may have."""
    masses = np.array([placed.piece.mass(usual_density) for placed in carried])
    moment = masses @ centres_of(poses_of(carried))
    added = piece.mass(usual_density)
    return np.asarray((moment + added * centres) / (masses.sum() + added))


def _ranked(poses: Floats, chances: Floats, piece: Cutout, *, tallest: bool) -> Ints:
    """The perches that have any chance, by the worth that they would give the tower."""
    usable = np.flatnonzero(chances > 0)
    worth = np.log(chances[usable])
    if tallest:
        worth += HEIGHT_WORTH * _tops(piece, poses[usable])
    return usable[np.argsort(-worth, kind="stable")]


def _tops(piece: Cutout, poses: Floats) -> Floats:
    """The z of the piece's highest point, in each pose."""
    turns = np.exp(1j * np.radians(poses[:, ANGLE]))
    corners = (piece.hull @ (1, 1j)) * turns[:, None]  # [pose, corner]
    return np.asarray(poses[:, Z] + corners.imag.max(axis=1))


def different_ideas(ranked: Iterable[Placed], apart: float, clear_of: Layout = ()) -> Iterator[tuple[int, Placed]]:
    """Perches with their ranks, but for those that are like an earlier one, or inside a piece of `clear_of`.

    `apart` is a share of the piece's reach.
    """
    cores = [core(placed) for placed in clear_of]
    taken: list[Pose] = []
    for rank, placed in enumerate(ranked):
        if any(_are_one_idea(placed.pose, other, apart * placed.piece.reach) for other in taken):
            continue
        if cores and core(placed).intersects(cores).any():
            continue  # Contacts show only shallow overlaps.
        taken.append(placed.pose)
        yield rank, placed


def _are_one_idea(first: Pose, second: Pose, within: float) -> bool:
    """Whether two perches are turned alike, and are nearer than this along x (mm)."""
    turn = math.remainder(first.angle - second.angle, 360)
    return first.yaw == second.yaw and abs(turn) < ALIKE_ANGLE and abs(first.x - second.x) < within


# The search

SAMENESS = 0.1
"""Each further idea on one tower loses this much of its worth, to keep the beam varied."""

TRIED = 3
"""In 3D, up to this many ideas are simulated for each that the beam holds."""

LUCK = 0.2
"""A search with luck blurs each idea's worth by this standard deviation. The worth itself is a rougher guess."""


def search(
    orders: Sequence[Order],
    material: Material,
    beam: int,
    *,
    standing: Layout = (),
    spot: tuple[float, float] = (0, 0),
    tallest: bool = False,
    luck: np.random.Generator | None = None,
    rules: Set[Rule] = ALL_RULES,
) -> Generator[None, None, list[Tower]]:
    """Whole towers in any of the orders, best first. It yields after each piece that it tries on a tower.

    It keeps `beam` towers at each level, and goes on from what is `standing`, or else begins at `spot` (x, y).
    With `luck`, each search finds other towers among those that are about as good.
    """
    in_plane = is_for_the_plane(orders, standing, rules)
    towers = [Tower.standing(standing, material) if in_plane else Tower(standing)]
    levels_left = len(orders[0]) - len(standing)
    for _ in range(levels_left):
        scored = []
        for tower in towers:
            for id, piece in _next_pieces(tower, orders).items():
                if in_plane:
                    best_first = tower.with_next(id, cutout(piece), material, spot, tallest=tallest)
                else:
                    is_heap = tower.layout is standing and not (loose(standing) and Rule.ONE_BY_ONE in rules)
                    looks = max(1, beam // len(towers))
                    found = seats(tower.layout, piece, material, rules, heap=is_heap, looks=looks, tallest=tallest)
                    best_first = tower.with_seats(id, piece, found, spot, tallest=tallest)
                for rank, taller in enumerate(islice(best_first, beam)):
                    score = taller.worth(tallest=tallest) - SAMENESS * rank
                    if luck:
                        score += luck.normal(scale=LUCK)
                    scored.append((score, taller))
                yield
        ranked = (tower for _, tower in sorted(scored, key=itemgetter(0), reverse=True))
        towers = list(islice(ranked if in_plane else _tried(islice(ranked, TRIED * beam), material, rules), beam))
    if luck:
        return towers
    return sorted(towers, key=lambda tower: tower.worth(tallest=tallest), reverse=True)


def _tried(towers: Iterable[Tower], material: Material, rules: Set[Rule]) -> Iterator[Tower]:
    """Those whose newest piece stays, with it where it came to rest. In 3D the paper is too rough to build on."""
    for tower in towers:
        below = tower.layout[:-1]
        if scene := build(Pile(below, material, rules=rules), tower.layout):
            yield replace(tower, layout=(*below, scene.layout[-1]))


def is_for_the_plane(orders: Sequence[Order], standing: Layout, rules: Set[Rule]) -> bool:
    """Whether the quick search will do: cut-outs, on one upright chain that begins on the bare table."""
    can_go_on = not standing or (standing == loose(standing) and Rule.ONE_BY_ONE in rules and is_planar(standing))
    return can_go_on and all_flat(piece for order in orders for _, piece in order)


def _next_pieces(tower: Tower, orders: Sequence[Order]) -> dict[str, Piece]:
    """By id: what comes next in each order that begins as this tower does."""
    built = [placed.id for placed in tower.layout]
    level = len(built)
    return dict(order[level] for order in orders if [id for id, _ in order[:level]] == built)


# From ideas to one plan

BEAMS = (6, 60)
"""The budget: how many towers are kept at each level, at the first try and if that finds nothing."""

SOLID_BEAMS = (5, 16, 40)
"""Likewise in 3D, where each tower takes many times as long."""

TALL_BEAMS = (12, 60)
"""Likewise, when aiming for the tallest: more of those fall in the simulation."""

FINALISTS = 3
"""So many towers at a time are tried with a shaky hand."""

SHAKY_BUILDS = 4
"""The first finalist that stands so often in a row is chosen; otherwise the one with the longest run."""

HOLD = 1.5
"""One that has not proved itself so is left this long (s), to show up whether it creeps."""


log = logging.getLogger(__name__)


class Built(NamedTuple):
    layout: Layout
    """As planned."""
    scene: Scene
    """As it stood."""


class _Finalist(NamedTuple):
    layout: Layout
    run: int = 0
    """How many shaky builds stood before the first that fell."""


def plan(
    orders: Sequence[Order],
    material: Material,
    rng: np.random.Generator,
    *,
    standing: Layout = (),
    tallest: bool = False,
    known: Container[Layout] = (),
    rules: Set[Rule] = ALL_RULES,
) -> Built | None:
    """A tower in one of the orders that goes on from what is `standing`, and is none of those `known`; or None."""
    pile = Pile(standing, material, rules=rules)
    tried = count(1)

    def tell() -> None:
        log.info("Planning: tried %d towers so far", next(tried))

    flat_beams = TALL_BEAMS if tallest else BEAMS
    for beam in flat_beams if is_for_the_plane(orders, standing, rules) else SOLID_BEAMS:
        luck = None if tallest else rng
        towers = finish(
            search(orders, material, beam, standing=standing, tallest=tallest, luck=luck, rules=rules), tell
        )
        layouts = [tower.layout for tower in towers if tower.layout not in known]
        # The tallest need not forgive a shaky hand.
        finalists = map(_Finalist, layouts) if tallest else _steadiest_first(layouts, pile, rng)
        for layout, run in finalists:
            tell()
            hold = 0 if run == SHAKY_BUILDS else HOLD
            if scene := build(pile, layout, hold=hold):
                return Built(layout, scene)
    return None


def _steadiest_first(layouts: Iterable[Layout], pile: Pile, rng: np.random.Generator) -> Iterator[_Finalist]:
    """Roughly, for each is tried only when it is asked for."""
    waiting: list[_Finalist] = []
    for layout in layouts:
        run = 0
        while run < SHAKY_BUILDS and stands_shakily(pile, layout, rng):
            run += 1
        waiting.append(_Finalist(layout, run))
        waiting.sort(key=lambda finalist: finalist.run, reverse=True)
        if run == SHAKY_BUILDS or len(waiting) >= FINALISTS:
            yield waiting.pop(0)
    yield from waiting
