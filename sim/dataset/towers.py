"""Pairs of random towers with the same pieces, of which one stands and one falls. So no piece tells the label."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from sim.errors import TeeterError
from sim.numbers import tidy
from sim.physics import moves
from sim.pieces.piece import Floats, Piece, all_flat
from sim.pieces.solid import Box
from sim.planner.places import Effort, find_places
from sim.planner.trial import Pile, stands
from sim.referee.rules import Rule
from sim.stack.layout import Layout, Placed, are_alike, free_id, with_ids
from sim.stack.material import Material
from sim.stack.pose import Pose, quaternion_of
from sim.stack.stances import STEADY, at_ease, stances
from sim.statics.balance import Statics, analyse
from sim.statics.plane import is_planar
from sim.statics.structure import planar_structure, spatial_structure

# How near a tower is to tipping, from either side of that limit

NARROW = 0.5
"""A support that is nowhere broader (mm) is a point or an edge, on which a piece rocks."""


def support(tower: Layout, placed: Placed) -> Floats | None:
    """The points on which a piece rests. None unless it touches the top of the tower, and nothing else."""
    try:
        points = _touches(tower[-1:], placed)
        touches_more = bool(tower) and len(_touches(tower[:-1], placed)) > 0
    except TeeterError:
        return None  # It is inside another.
    return points if len(points) and not touches_more else None


def _touches(others: Layout, placed: Placed) -> Floats:
    """With those and the table. They are taken as fixed, so that their own joints are not sought again."""
    layout = (*(replace(other, fixed=True) for other in others), placed)
    structure_of = planar_structure if is_planar(layout) else spatial_structure
    return structure_of(layout, Material()).contacts.points


def is_broad(points: Floats) -> bool:
    return not _from_above(points).buffer(-NARROW / 2).is_empty


def tipping_margin(layout: Layout, supports: Sequence[Floats]) -> float:
    """The least tilt at which the weight above a joint passes its edge (degrees). Negative if it has already."""
    centres = np.array([placed.pose.position for placed in layout])
    masses = [placed.piece.mass(Material().density) for placed in layout]
    loads = (np.average(centres[level:], axis=0, weights=masses[level:]) for level in range(len(layout)))
    return min(map(_of_joint, loads, supports))


def _of_joint(load: Floats, points: Floats) -> float:
    area = _from_above(points)
    plumb = shapely.Point(load[:2])
    is_over_it = isinstance(area, shapely.Polygon) and area.contains(plumb)
    line = shapely.shortest_line(area.boundary if is_over_it else area, plumb)
    pivot = points[np.linalg.norm(points[:, :2] - line.coords[0], axis=1).argmin()]
    angle = math.degrees(math.atan2(line.length, load[2] - pivot[2]))
    return angle if is_over_it else -angle


def _from_above(points: Floats) -> shapely.Geometry:
    return shapely.multipoints(points[:, :2]).convex_hull


# Proposing towers in exact contact

TRIES = 8
"""For each piece of a tower that is to stand as steadily as is wanted."""

MORE_TRIES = 16
"""If none of those stands at all."""

CAREFUL = 0.45
CARELESS = 1.25
"""A piece's centre goes at most so far from that of the one below, as a share of half that one's width."""

HASTY = Effort(breadth=1, trials=0)
"""Drawing other pieces is quicker than searching hard for these."""

DIGITS = 4
"""Poses are rounded as they will be written (mm, degrees)."""


@dataclass(frozen=True)
class Proposal:
    layout: Layout = ()
    supports: tuple[Floats, ...] = ()
    """The points on which each piece rests."""

    @cached_property
    def margin(self) -> float:
        """Of tipping."""
        return tipping_margin(self.layout, self.supports) if self.layout else math.inf

    def below(self, level: int) -> "Proposal":
        return Proposal(self.layout[:level], self.supports[:level])

    def topped(self, placed: Placed) -> "Proposal | None":
        points = support(self.layout, placed)
        return None if points is None else Proposal((*self.layout, placed), (*self.supports, points))


def standing_tower(pieces: Sequence[Piece], wanted_margin: float, rng: np.random.Generator) -> Proposal | None:
    """Piece by piece, with that margin if it can be had. None if it comes to a dead end."""
    tower = Proposal()
    for piece in pieces:
        id = free_id(piece.name, [placed.id for placed in tower.layout])
        best = None
        for tried in range(TRIES + MORE_TRIES):
            if best and (best.margin >= min(wanted_margin, tower.margin) or tried >= TRIES):
                break
            taller = _put_on(tower, Placed(id, piece, _stance(piece, rng)), CAREFUL, rng)
            if taller and taller.margin > (best.margin if best else 0):
                best = taller
        if best is None:
            return None
        tower = best
    return tower


def planned_tower(pieces: Sequence[Piece], rng: np.random.Generator) -> Proposal | None:
    """For solids, which seldom stay where chance puts them. Each level takes the first piece that has a place."""
    (id, base), *waiting = with_ids(pieces)
    tower = _put_on(Proposal(), Placed(id, base, _stance(base, rng)), CAREFUL, rng)
    while tower and waiting:
        pile = Pile(tower.layout, rules=RULES | {Rule.ONE_BY_ONE})
        places = (place for each in waiting for place in find_places(pile, [[each]], HASTY, tower_at=0))
        tower = next(filter(None, map(tower.topped, (_rounded(place.plan[0]) for place in places))), None)
        waiting = [(id, piece) for id, piece in waiting if tower and id != tower.layout[-1].id]
    return tower


def variants(tower: Proposal, count: int, rng: np.random.Generator) -> Iterator[Proposal]:
    """At most so many. In each, one piece is put down anew, and those above it go with it."""
    for level in rng.integers(1, len(tower.layout), count):
        old, *above = tower.layout[level:]
        variant = _put_on(tower.below(level), old, CARELESS, rng)
        for placed in above:
            variant = variant and variant.topped(_carried(placed, old.pose, variant.layout[level].pose))
        if variant:
            yield variant


@lru_cache(maxsize=64)
def _steady_poses(piece: Piece) -> list[Pose]:
    return [stance.pose for stance in stances(piece) if stance.margin > STEADY] or [at_ease(piece)]


def _stance(piece: Piece, rng: np.random.Generator) -> Pose:
    """Cut-outs face one way or the other. Solids face anywhere."""
    poses = _steady_poses(piece)
    yaw = 180.0 * rng.integers(2) if piece.is_flat else rng.uniform(-180, 180)
    return poses[rng.integers(len(poses))]._replace(yaw=yaw)


def _put_on(tower: Proposal, placed: Placed, spread: float, rng: np.random.Generator) -> Proposal | None:
    """On a point or an edge, it may rock into a seat. Otherwise it is left where it first touches."""
    x, y = _aim(tower.layout[-1], spread, rng) if tower.layout else (0.0, 0.0)
    # Only the shape of a joint is sought here. Nothing is fixed when a tower is judged.
    top = Pile(tuple(replace(lower, fixed=True) for lower in tower.layout[-1:]))
    touching = _rounded(top.landing(placed.moved(x=x, y=y)))
    taller = tower.topped(touching)
    if taller and not is_broad(taller.supports[-1]) and (seated := top.rest(touching)):
        return tower.topped(_rounded(seated))
    return taller


def _aim(lower: Placed, spread: float, rng: np.random.Generator) -> tuple[float, float]:
    heading = math.pi * rng.integers(2) if lower.piece.is_flat else rng.uniform(0, 2 * math.pi)
    direction = np.array([math.cos(heading), math.sin(heading), 0])
    half_width = lower.piece.furthest(direction @ lower.pose.rotation)
    x, y, _ = lower.pose.position + direction * half_width * rng.uniform(0, spread)
    return x, y


def _carried(placed: Placed, old: Pose, new: Pose) -> Placed:
    """As if it were one with a piece that goes from the old pose to the new."""
    turn = new.rotation @ old.rotation.T
    position = new.position + turn @ np.subtract(placed.pose.position, old.position)
    return _rounded(replace(placed, pose=Pose.of(position.tolist(), quaternion_of(turn @ placed.pose.rotation))))


def _rounded(placed: Placed) -> Placed:
    return replace(placed, pose=Pose._make(tidy(float(number), DIGITS) for number in placed.pose))


# What the simulation says of one

RULES = frozenset([Rule.STANDING])

STILL = 0.5
"""In a tower that stands, no point moves this far (mm): five times the gap at which pieces touch."""

WATCHED = 1.0
"""It is watched so long after it seems to be at rest (s), for a near case may creep."""


def simulated_verdict(layout: Layout) -> bool | None:
    """True if it stands still, False if a piece falls down, and None if it only shifts."""
    with Pile(layout).set_out() as world:
        verdict = stands(world)
        if not verdict:
            return verdict
        for _ in moves.wait(world, WATCHED):
            pass
        return True if are_alike(layout, world.layout(), STILL) else None


# Pairs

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
        pieces = _draw(piece_set, count, rng)
        first = standing_tower(pieces, wanted, rng) if all_flat(piece_set) else planned_tower(pieces, rng)
        if first is None:
            continue
        proposals = [first, *variants(first, VARIANTS, rng)]
        standing, doubted_standing = _agreed(proposals, wanted)
        falling, doubted_falling = _agreed(proposals, -wanted) if standing else (None, 0)
        left_out += doubted_standing + doubted_falling
        if standing and falling:
            return Pair([standing, falling] if rng.integers(2) else [falling, standing], left_out)
    advice = "Give pieces with a flat side or a hollow to stand on" + (", or a lower --tallest." if count > 2 else ".")
    raise TeeterError(f"in {MOST_DRAWS} tries, no {count} of these pieces made a tower that stands. {advice}")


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
