"""A table with pieces on it, advancing in ticks. Scenarios, studies, games and scripts all use this one world."""

import math
import weakref
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple, Self

from sim.errors import TeeterError
from sim.physics import impacts, release, solver
from sim.physics.body import Body
from sim.physics.engine import Engine
from sim.physics.grip import Grip
from sim.physics.lowering import headway
from sim.physics.settings import ABYSS, FALL, RELEASE, TICK
from sim.physics.table import Table
from sim.pieces.piece import Piece
from sim.stack.events import Contact, Event
from sim.stack.layout import TABLE, TABLE_WIDTH, TOUCH_GAP, Layout, Placed, Scene, Touch
from sim.stack.material import GRAVITY, Material
from sim.stack.motion import Motion, Transform
from sim.stack.pose import Pose, Vector


class _Snapshot(NamedTuple):
    material: Material
    time: float
    table: Table
    bodies: list[Body]
    lost: set[str]
    pile: solver.Pile | None


class World:
    """`id in world` tells whether a piece is there, and not lost. A copy or a pickle gets an engine of its own."""

    def __init__(self, material: Material, *, dozing: bool = False) -> None:
        """`dozing` allows `let_doze`. It takes a fresh engine: how a piece wakes depends on all that one has done."""
        self._open(material, afresh=dozing)

    def _open(self, material: Material, *, afresh: bool) -> None:
        self._material = material
        self._time = 0.0
        self._table = Table()
        self._bodies: dict[str, Body] = {}
        """Those that are simulated."""
        self._everything: dict[str, Body] = {}
        """With the lost ones, in the order in which they were put down."""
        self._pile: solver.Pile | None = None
        self._borrowed = Engine.borrow(material, afresh=afresh)
        self._give_back = weakref.finalize(self, self._borrowed.give_back)

    def close(self) -> None:
        """Give the engine back. Only the last layout can still be read."""
        self._give_back()

    def require_open(self) -> None:
        if not self._give_back.alive:
            raise TeeterError("this world is closed. Make a new one, or copy it before it closes.")

    @property
    def _engine(self) -> Engine:
        self.require_open()
        return self._borrowed

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> _Snapshot:
        self.require_open()
        bodies = [replace(body) for body in self._everything.values()]
        return _Snapshot(self._material, self._time, self._table, bodies, set(self.lost), self._pile)

    def __setstate__(self, state: _Snapshot) -> None:
        self._open(state.material, afresh=False)
        self._time = state.time
        self._table = state.table
        self._pile = state.pile
        self._everything = {body.id: body for body in state.bodies}
        self._bodies = {body.id: body for body in state.bodies if body.id not in state.lost}
        for body in self._bodies.values():
            body.may_doze = False
            self._engine.add(body.id, body.piece, body.transform, fixed=body.fixed)
        release.feel(self._engine, self._loose(), self._known_pile().precision)
        for body in self._loose():
            self._engine.set_motion(body.id, body.motion)

    # What is there

    def __contains__(self, id: object) -> bool:
        return id in self._bodies

    @property
    def material(self) -> Material:
        return self._material

    @property
    def time(self) -> float:
        """In simulated seconds."""
        return self._time

    @property
    def table(self) -> Table:
        return self._table

    @property
    def ids(self) -> list[str]:
        """Of the pieces that are not lost."""
        return list(self._bodies)

    @property
    def lost(self) -> list[str]:
        return [id for id in self._everything if id not in self._bodies]

    @property
    def too_soft(self) -> bool:
        """Whether the pile would need shorter steps than the solver takes."""
        return self._pile is not None and self._pile.steps > solver.MOST_STEPS

    @property
    def fastest(self) -> float:
        """The most speed that any point of any piece can have (mm/s)."""
        return max((body.speed for body in self._bodies.values()), default=0)

    def piece(self, id: str) -> Piece:
        return self._everything[id].piece

    def placed(self, id: str) -> Placed:
        return self._everything[id].placed

    def layout(self) -> Layout:
        """Every piece, in the order in which they were put down. A lost one stays where it was last seen."""
        return tuple(body.placed for body in self._everything.values())

    def transforms(self) -> dict[str, Transform]:
        """Of the pieces that are not lost. Quicker than their poses."""
        return {id: body.transform for id, body in self._bodies.items()}

    def motion(self, id: str) -> Motion:
        return self._everything[id].motion

    def contacts(self) -> list[Contact]:
        """With the forces of the last step."""
        return self._engine.contacts()

    def scene(self, *, at_rest: bool = True) -> Scene:
        touches = tuple(touch for touch, gap in self.gaps(TOUCH_GAP) if gap < TOUCH_GAP)
        stacked = frozenset(id for id, body in self._everything.items() if body.stacked)
        return Scene(self.layout(), touches, at_rest, stacked, frozenset(self.lost))

    def gaps(self, within: float) -> Iterator[tuple[Touch, float]]:
        """Where things come nearest each other, and how near (mm; negative inside one another)."""
        loose = self._loose()
        table = [TABLE, *(id for id, body in self._bodies.items() if body.fixed)]
        for part, body in product(table, loose):
            for gap in self._engine.gaps(part, body.id, within):
                yield Touch(TABLE, body.id, gap.point), gap.width
        for first, second in combinations(loose, 2):
            if first.is_near(second.transform.position, second.piece.reach + within):
                for gap in self._engine.gaps(first.id, second.id, within):
                    yield Touch(first.id, second.id, gap.point), gap.width

    def overlaps(self, placed: Placed) -> dict[str, float]:
        """How deep a piece that is not here yet would be inside the table and inside others (mm), by their ids."""
        transform = Transform.of(placed.pose)
        near = [id for id, body in self._bodies.items() if body.is_near(transform.position, placed.piece.reach)]
        gaps = {id: self._engine.gaps_if_at(placed.piece, transform, [id], 0) for id in (TABLE, *near)}
        return {id: -min(gap.width for gap in found) for id, found in gaps.items() if found}

    def from_above(self, piece: Piece, pose: Pose) -> Pose:
        """Where a piece first touches as it comes straight down from above all else. Its own z is ignored."""
        bodies = self._bodies.values()
        ceiling = max([0.0, *(body.pose.z + body.piece.reach for body in bodies)])
        on_table = -Placed("", piece, pose._replace(z=0)).bottom
        start = pose._replace(z=ceiling + on_table)
        way = headway(self._engine, piece, Transform.of(start), bodies, ceiling, table=True)
        return pose._replace(z=on_table if way is None else start.z - way)

    def clearance(self, id: str) -> float:
        """How far a piece could go straight down before it touches (mm). Beside the table, down to its level."""
        to_table = self.placed(id).bottom
        way = self._headway(self._bodies[id], self._bodies.values(), to_table)
        return to_table if way is None else way

    # Changing it

    def add(self, placed: Placed) -> None:
        """Its id must be new. Follow it with `let_go`, unless a hand takes it."""
        mass = placed.piece.mass(self._material.density)
        body = Body(placed.id, placed.piece, mass, Transform.of(placed.pose), placed.fixed)
        self._engine.add(body.id, body.piece, body.transform, fixed=body.fixed)
        self._bodies[body.id] = body
        self._everything[body.id] = body
        self._pile = None

    def remove(self, id: str) -> None:
        if id in self._bodies:
            self._engine.remove(id)
            del self._bodies[id]
        del self._everything[id]
        self._pile = None

    def let_go(self, ids: Sequence[str], *, gently: bool = True) -> None:
        """Release pieces from standstill, together."""
        bodies = [self._bodies[id] for id in ids if not self._bodies[id].fixed]
        for body in bodies:
            body.released = self._time
            body.gently = gently
            body.motion = Motion()
            self._note_support(body)
        self._pile = None
        release.feel(self._engine, bodies, self._known_pile().precision)

    def forget_falls(self) -> None:
        """From now on, every piece counts as let go where it is."""
        for body in self._loose():
            self._note_support(body)

    def let_doze(self, id: str) -> None:
        """Until it is first held, it is skipped while it lies still and no piece that may not doze is near."""
        self._bodies[id].may_doze = True
        self._engine.allow_sleep(id, True)

    def nudge(self, id: str, velocity: Vector) -> None:
        """Flick a piece at its centre of mass (mm/s). One that is lost or fixed takes no notice."""
        body = self._bodies.get(id)
        if body and not body.fixed:
            x, y, z = body.motion.velocity
            self.throw(id, body.motion._replace(velocity=(x + velocity[0], y + velocity[1], z + velocity[2])))

    def throw(self, id: str, motion: Motion) -> None:
        """Give a loose piece this motion, in place of its own."""
        self._bodies[id].motion = motion
        self._engine.set_motion(id, motion)

    def tilt_table(self, tilt: tuple[float, float]) -> None:
        self._table = self._table._replace(tilt=tilt)

    def sway_table(self, sway: tuple[float, float] = (0.0, 0.0), shift: tuple[float, float] = (0.0, 0.0)) -> None:
        self._table = self._table._replace(sway=sway, shift=shift)

    # Time

    def step(self, seconds: float = TICK, grip: Grip | None = None) -> list[Event]:
        """Let a tick pass, or less, and tell what happened in it."""
        engine = self._engine
        bodies = self._loose()
        if grip:
            self._hold(self._bodies[grip.id])
        pile = self._known_pile()
        count, step = solver.divide(seconds, pile, self._fastest_pace(pile, grip))
        gravity = self._table.gravity
        engine.set_gravity(gravity)
        just_let_go = [body for body in bodies if self._time < body.released + RELEASE]
        easing = [body for body in just_let_go if body.gently]
        moving = [body for body in bodies if body.speed > impacts.SOFTEST or (body in just_let_go and not body.gently)]
        watch = impacts.Impacts(engine, moving)
        for _ in range(count):
            self._time += step.seconds
            if easing:
                release.ease(engine, easing, gravity, self._time, everything=len(easing) == len(bodies))
            if grip:
                pulled = grip.pull(engine.transform(grip.id), engine.motion(grip.id), gravity, step.seconds)
                engine.set_motion(grip.id, pulled)
            engine.step(step)
            if moving:
                watch.look()
        events = watch.events()
        for body in bodies:
            body.transform = engine.transform(body.id)
            body.motion = engine.motion(body.id)
            events += self._note_mishaps(body, events)
        if any(event.kind == "impact" for event in events):
            # Something heavy may have landed on something light.
            self._pile = max(pile, self._weigh_pile(), key=lambda each: each.steps)
        return events

    def _loose(self) -> list[Body]:
        return [body for body in self._bodies.values() if not body.fixed]

    def _known_pile(self) -> solver.Pile:
        self._pile = self._pile or self._weigh_pile()
        return self._pile

    def _weigh_pile(self) -> solver.Pile:
        return solver.Pile.of(list(self._bodies.values()), self._material.friction)

    def _hold(self, body: Body) -> None:
        body.released = -math.inf
        body.stacked = False
        body.falls_below = None
        if body.may_doze:
            body.may_doze = False
            self._engine.allow_sleep(body.id, False)

    def _fastest_pace(self, pile: solver.Pile, grip: Grip | None) -> float:
        """A piece that is carried through clear air needs no short steps."""
        held = grip.id if grip else None
        paces = {id: solver.pace(body, pile, held=id == held) for id, body in self._bodies.items()}
        if grip and paces[grip.id] > solver.FEWEST_STEPS and self._is_in_clear_air(self._bodies[grip.id]):
            del paces[grip.id]
        return max(paces.values(), default=0)

    def _is_in_clear_air(self, body: Body) -> bool:
        """For the whole of the next tick. Where it cannot look so far, it is not."""
        way = (body.speed + GRAVITY * TICK) * TICK
        if way > self._engine.sight(body.piece):
            return False
        others = [TABLE, *(id for id in self._bodies if id != body.id)]
        return not any(self._engine.gaps(body.id, other, way) for other in others)

    def _note_mishaps(self, body: Body, so_far: Sequence[Event]) -> list[Event]:
        events = []
        bounced = any(event.pieces == (TABLE, body.id) for event in so_far)
        if body.falls_below is not None and (bounced or body.is_below(body.falls_below)):
            body.falls_below = None
            events.append(Event("fall", (body.id,)))
        x, y, z = body.transform.position
        reach = body.piece.reach
        if z + reach < -ABYSS or math.hypot(x, y) - reach > 2 * TABLE_WIDTH:
            self._engine.remove(body.id)
            del self._bodies[body.id]
            body.motion = Motion()
            events.append(Event("loss", (body.id,)))
        return events

    def _note_support(self, body: Body) -> None:
        """Whether it is off the table, and would meet another piece first on its way down."""
        fixed = [other for other in self._bodies.values() if other.fixed]
        to_table = body.placed.bottom
        to_fixed = self._headway(body, fixed, to_table)
        way = self._headway(body, self._loose(), (to_table if to_fixed is None else to_fixed) - TOUCH_GAP)
        body.stacked = way is not None
        body.falls_below = None if way is None else body.pose.z - way - FALL * body.piece.reach

    def _headway(self, body: Body, bodies: Iterable[Body], furthest: float) -> float | None:
        others = (other for other in bodies if other is not body)
        return headway(self._engine, body.piece, body.transform, others, furthest)
