"""What a fall is. The test is an onlooker who sees the table before and after: docs/rules.md has it in words."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.numbers import clamp
from sim.physics.body import Posed
from sim.physics.engine import Engine, Gap
from sim.physics.placing import UPRIGHT, headway
from sim.pieces.solid import Cylinder
from sim.stack.layout import TABLE, TABLE_THICKNESS, TOUCH_GAP, Fall
from sim.stack.motion import Transform
from sim.stack.stances import TOPPLES, has_toppled

PAUSE = 0.1
"""A piece has come to rest once it has stayed within TOUCH_GAP for this long (s). One that rocks never does."""

LOWER = 0.5
"""A piece that has left its base has come off it if it is lower by this much (mm): five times the touching gap."""

SINKS = 0.2
LEAST_SINK = 1.0
MOST_SINK = 5.0
"""A piece has clearly sunk by this share of its reach, within these bounds (mm). A tower that settles sinks less."""

RUNS_DOWN = 0.5
"""One that rolls may run down a slope by this share of its reach, as a barrel does until something stops it."""

SEAT_TURN = 50.0
SEAT_SINK = 0.4
"""A piece that was just put down may turn this far (degrees) to find its seat. Beyond that it has toppled, if it has
also sunk by this share of its thickness. A cube that tumbles never has."""

SEAT_DEPTH = 1.0
"""However it turns, a seat is no further down than this share of its reach."""

LEAST_TIP = 2.0
"""An end that comes down less far (mm) has only found its seat, as on a coin."""

EVEN = 0.015
"""A piece rolls while its centre stays as high over its lowest point, within this share of its reach: a cone does."""

ROUND = 1.2
"""It also rolls if, round the axis on which it turns, its radius varies by less than this ratio: a hexagon does."""

ON_ITS_SIDE = 0.5
"""A cylinder rolls while its axis is within 30° of level (a sine)."""

LOOKS_ROUND = 24
"""Another piece's radius is measured in so many directions."""

Everything = Mapping[str, Posed]
"""All that is there at one moment, the table too, by id."""


class _Base(NamedTuple):
    """What a piece is on."""

    ids: tuple[str, ...]
    """The highest first. None of them if it is only held at its sides."""
    top: float
    """The z at which the lowest of them bears it."""
    foot: float
    """The z of that one's own lowest point."""


@dataclass
class Seat:
    """Where one piece was put, or has since come to rest. It falls from there."""

    there: Posed
    around: Everything
    """As it was then."""
    has_rested: bool
    last_look: Transform
    """Where it was when it was last judged. It is judged again when it has moved, or has paused."""
    moved: float | None
    """When that was (s), unless it has paused since."""
    base: _Base | None = None
    """None until it is needed, for it is slow to find; and while the piece drops to its first touch."""
    is_dropping: bool = False
    is_even: bool = True
    """Whether its centre has stayed as high over its lowest point."""
    has_rolled: bool = False
    has_fallen: bool = False
    """At any time since. It may yet come back, and then `fall` gives none."""

    @classmethod
    def taken(cls, id: str, everything: Everything, *, put_down: float | None = None) -> "Seat":
        """Where the piece is. It rests there, unless it is being put down at the given time."""
        there = everything[id]
        return cls(there, everything, put_down is None, there.transform, put_down)

    def follow(self, engine: Engine, everything: Everything, time: float, *, was_hit: bool) -> None:
        """Call after every tick, until it has fallen."""
        now = everything[self.there.id]
        if now.transform.distance(self.last_look, now.piece.reach) > TOUCH_GAP:
            self.last_look = now.transform
            self.moved = time
        elif self.moved is not None and time - self.moved > PAUSE:
            self.moved = None
        else:
            return
        self._find_base(engine)
        if self.is_dropping:
            self._drop(engine, now, everything, was_hit=was_hit)
        self.has_fallen = self.fall(engine, everything) is not None
        if self.moved is None and not (self.has_rested or self.has_fallen or self.is_dropping):
            self._move_to(now, everything)
            self.has_rested = True

    def fall(self, engine: Engine, everything: Everything) -> Fall | None:
        now = everything[self.there.id]
        if now.transform.distance(self.there.transform, now.piece.reach) < TOUCH_GAP:
            return None
        base = self._find_base(engine)
        if base is None:
            return None
        name = base.ids[0] if base.ids else TABLE
        sunk = self.there.z - now.z
        clearly = clamp(SINKS * now.piece.reach, LEAST_SINK, MOST_SINK)
        if base.ids and sunk > LOWER and _has_left(engine, now, base, everything):
            return Fall(now.id, "off", name)
        if self._has_tipped_off(engine, now, base, everything, clearly):
            return Fall(now.id, "off", name)
        if self._has_toppled(now):
            return Fall(now.id, "toppled", name)
        if not self.has_rested:
            clearly = SEAT_DEPTH * now.piece.reach
        elif self.has_rolled:
            clearly = RUNS_DOWN * now.piece.reach
        if sunk > max(clearly, LEAST_SINK):
            return Fall(now.id, "sank", name)
        return None

    def _move_to(self, there: Posed, around: Everything) -> None:
        self.there = there
        self.around = around
        self.base = None

    def _find_base(self, engine: Engine) -> _Base | None:
        """None while it drops."""
        if self.base is None and not self.is_dropping:
            self.base = _base_of(engine, self.there, self.around.values())
            if self.base is None:
                self.is_dropping = True
                self.has_rested = False
        return self.base

    def _drop(self, engine: Engine, now: Posed, everything: Everything, *, was_hit: bool) -> None:
        if was_hit:
            # It may have bounced off again, so look where it was bound for a tick ago.
            way = headway(engine, self.there, everything.values(), self.there.z + TABLE_THICKNESS)
            now = now if way is None else self.there.lowered(way)
        self._move_to(now, everything)
        self.is_dropping = False
        self._find_base(engine)

    def _has_tipped_off(self, engine: Engine, now: Posed, base: _Base, everything: Everything, clearly: float) -> bool:
        """Whether an end of it has come down on something beside the lower half of its base, which it may lean on."""
        if TABLE in base.ids or not base.ids:
            return False
        half = (base.top - base.foot) / 2
        bottom = now.bottom
        if bottom > base.foot + half or self.there.bottom - bottom < clamp(half, LEAST_TIP, clearly):
            return False
        others = [other for id, other in everything.items() if id not in base.ids]
        return any(gap.point[2] < base.foot + half for _, gap in _touches(engine, now, others) if _bears(gap))

    def _has_toppled(self, now: Posed) -> bool:
        turn = math.degrees(2 * math.asin(min(1, math.dist(self.there.transform.down, now.transform.down) / 2)))
        if not self.has_rested:
            return turn > SEAT_TURN and self.there.depth - now.depth > SEAT_SINK * now.piece.thinnest
        if turn > TOPPLES / 3:
            self.is_even &= abs(now.depth - self.there.depth) < EVEN * now.piece.reach
        if turn < TOPPLES:
            return False
        if self.is_even:
            self.has_rolled = True
            return False
        if _rolls(self.there, now):
            # Count on from here, for half a turn would show no axis.
            self.there = now._replace(transform=now.transform._replace(position=self.there.transform.position))
            self.has_rolled = True
            return False
        return has_toppled(turn, now.z - self.there.z)


def _touches(engine: Engine, posed: Posed, others: Iterable[Posed]) -> list[tuple[Posed, Gap]]:
    return [(other, gap) for other in others for gap in engine.gaps(posed, other, TOUCH_GAP)]


def _bears(gap: Gap) -> bool:
    return gap.normal[2] > UPRIGHT


def _base_of(engine: Engine, posed: Posed, others: Iterable[Posed]) -> _Base | None:
    """None if it touches nothing."""
    touches = _touches(engine, posed, others)
    if not touches:
        return None
    bearing = sorted(((gap.point[2], other) for other, gap in touches if _bears(gap)), key=lambda each: -each[0])
    if not bearing:
        return _Base((), 0, 0)
    top, lowest = bearing[-1]
    return _Base(tuple(dict.fromkeys(other.id for _, other in bearing)), top, max(0, lowest.bottom))


def _has_left(engine: Engine, now: Posed, base: _Base, everything: Everything) -> bool:
    """Whether none of its base is under it any more."""
    still_there = [everything[id] for id in base.ids if id in everything]
    return headway(engine, now, still_there, now.z + TABLE_THICKNESS) is None


def _rolls(before: Posed, after: Posed) -> bool:
    """Whether the piece is round about the axis on which it has turned."""
    if isinstance(before.piece, Cylinder):
        # On a slope, it may roll with its axis out of the level.
        return max(abs(each.transform.down[2]) for each in (before, after)) < ON_ITS_SIDE
    down = np.array(before.transform.down)
    onward = after.transform.down - down * (down @ after.transform.down)
    onward /= np.linalg.norm(onward) or 1
    turns = np.linspace(0, 2 * np.pi, LOOKS_ROUND, endpoint=False)
    radii = [before.piece.furthest(down * math.cos(turn) + onward * math.sin(turn)) for turn in turns]
    return max(radii) < ROUND * min(radii)
