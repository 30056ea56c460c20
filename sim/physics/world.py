"""A table with pieces on it, advancing in ticks. Scenarios, studies, games and scripts all use this one world."""

import math
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Self

import numpy as np

from sim.errors import TeeterError
from sim.physics import energy, friction, impacts, placing, solver
from sim.physics.body import TABLE_TOP, Body, Posed
from sim.physics.engine import Engine
from sim.physics.falls import Seat
from sim.physics.grip import Grip
from sim.physics.placing import headway
from sim.physics.settings import ABYSS, LANDING, RELEASE, TICK
from sim.pieces.piece import Piece
from sim.stack.layout import TABLE, TABLE_WIDTH, TOUCH_GAP, Contact, Event, Fall, Layout, Placed, Scene, Touch
from sim.stack.material import GRAVITY, Material
from sim.stack.motion import Motion, TableState, Transform
from sim.stack.pose import Pose, Vector, rotated

UNDER = 0.3
"""One piece is under another if the normal between them rises by this (a sine)."""

MOST_RELAXING = 150
SEATED = 0.05
"""Relaxing ends after so many steps, or once no piece gains this share of the speed of free fall in one."""


class World:
    """`id in world` tells whether a piece is there, and not lost. A copy or a pickle gets an engine of its own."""

    def __init__(self, material: Material, *, sleeping: bool = False) -> None:
        """`sleeping` allows `let_sleep`. It takes a fresh engine, whose history would change how a piece wakes."""
        self.material = material
        self.time = 0.0
        """In simulated seconds."""
        self.table = TableState()
        self.fallen_strides = 1.0
        """A piece that has fallen may go this many times as far in a step as `solver.pace` allows."""
        self._bodies: dict[str, Body] = {}
        """Those that are simulated."""
        self._everything: dict[str, Body] = {}
        """With the lost ones, in the order in which they were put down."""
        self._seats: dict[str, Seat] = {}
        """Of those that could fall: all that have been let go."""
        self._pile: solver.Pile | None = None
        self._open(afresh=sleeping)

    def _open(self, *, afresh: bool) -> None:
        self._was_pushed = False
        """In this engine's last step."""
        self._borrowed = Engine.borrow(self.material, afresh=afresh)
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

    def __getstate__(self) -> dict[str, object]:
        self.require_open()
        state = vars(self).copy()
        del state["_borrowed"], state["_give_back"]
        # Even a shallow copy must share nothing that changes.
        state["_everything"] = {id: replace(body) for id, body in self._everything.items()}
        state["_bodies"] = {id: state["_everything"][id] for id in self._bodies}
        state["_seats"] = {id: replace(seat) for id, seat in self._seats.items()}
        return state

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._open(afresh=False)
        for body in self._bodies.values():
            body.may_sleep = False
            body.is_carried = False
            self._engine.add(body.posed, fixed=body.fixed)
        if placing.is_delicate(self._loose(), self._known_pile().precision):
            placing.probe_contacts(self._engine, self._loose(), self._known_pile().precision)
        for body in self._loose():
            self._engine.set_motion(body.id, body.motion)

    # What is there

    def __contains__(self, id: object) -> bool:
        return id in self._bodies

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
        return self._pile is not None and self._pile.effort.steps > solver.MOST_STEPS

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
        return Scene(self.layout(), touches, at_rest, self.falls(), frozenset(self.lost))

    def falls(self) -> tuple[Fall, ...]:
        """Of the pieces that are not lost."""
        everything = self._posed()
        falls = (seat.fall(self._engine, everything) for seat in self._seats.values())
        return tuple(fall for fall in falls if fall)

    def gaps(self, within: float) -> Iterator[tuple[Touch, float]]:
        """Where things come nearest each other, and how near (mm; negative inside one another)."""
        table = [TABLE_TOP, *(body.posed for body in self._bodies.values() if body.fixed)]
        loose = [body.posed for body in self._loose()]
        pairs = [(TABLE, part, posed) for part in table for posed in loose]
        pairs += [(first.id, first, second) for first, second in combinations(loose, 2)]
        for name, first, second in pairs:
            for gap in self._engine.gaps(first, second, within):
                yield Touch(name, second.id, gap.point), gap.width

    def overlaps(self, placed: Placed) -> dict[str, float]:
        """How deep a piece that is not here yet would be inside the table and inside others (mm), by their ids."""
        posed = Posed.of(placed)
        gaps = {id: self._engine.gaps(posed, other, 0) for id, other in self._posed().items()}
        return {id: -min(gap.width for gap in found) for id, found in gaps.items() if found}

    def bearers(self, placed: Placed, within: float) -> list[str]:
        """The ids that would be under a piece that is not here yet, and not only beside it, where they are nearest."""
        gaps = {id: self._engine.gaps(Posed.of(placed), other, within) for id, other in self._posed().items()}
        return [id for id, found in gaps.items() if found and min(found, key=lambda gap: gap.width).normal[2] > UNDER]

    def lowered_onto(self, placed: Placed, ids: Sequence[str], play: float) -> Placed:
        """From `play` above its pose to as far below (mm), until it touches one of those. Otherwise as it is."""
        posed = self._posed()
        start = Posed.of(placed).lowered(-play)
        way = headway(self._engine, start, [posed[id] for id in ids], 2 * play)
        return placed if way is None or way > 2 * play else placed.moved(z=start.z - way)

    def from_above(self, piece: Piece, pose: Pose) -> Pose:
        """Where a piece first touches as it comes straight down from above all else. Its own z is ignored."""
        ceiling = max([0.0, *(body.pose.z + body.piece.reach for body in self._bodies.values())])
        on_table = -Placed("", piece, pose._replace(z=0)).bottom
        start = Posed.of(Placed("", piece, pose._replace(z=ceiling + on_table)))
        way = headway(self._engine, start, self._posed().values(), ceiling)
        return pose._replace(z=on_table if way is None else start.z - way)

    def clearance(self, id: str) -> float:
        """How far a piece could go straight down before it touches (mm). Beside the table, down to its level."""
        posed = self._bodies[id].posed
        to_table = posed.bottom
        way = headway(self._engine, posed, (body.posed for body in self._bodies.values()), to_table)
        return to_table if way is None else way

    # Changing it

    def add(self, placed: Placed) -> None:
        """Its id must be new. Follow it with `let_go` or `put_down`, unless a hand takes it."""
        mass = placed.piece.mass(self.material.density)
        body = Body(placed.id, placed.piece, mass, Transform.of(placed.pose), placed.fixed)
        self._engine.add(body.posed, fixed=body.fixed)
        self._bodies[body.id] = body
        self._everything[body.id] = body
        self._pile = None

    def remove(self, id: str) -> None:
        if id in self._bodies:
            self._engine.remove(id)
            del self._bodies[id]
        del self._everything[id]
        self._seats.pop(id, None)
        self._pile = None

    def let_go(self, ids: Sequence[str], *, gently: bool = True) -> None:
        """Release pieces from standstill, together. Those that touch something count as resting there."""
        everything = self._posed()
        bodies = [self._bodies[id] for id in ids if not self._bodies[id].fixed]
        for body in bodies:
            body.released = self.time
            body.gently = gently
            self.throw(body.id, Motion())
            self._seats[body.id] = Seat.taken(body.id, everything)
        self._pile = None
        precision = self._known_pile().precision
        if placing.is_delicate(bodies, precision):
            placing.probe_contacts(self._engine, bodies, precision)

    def put_down(self, id: str, *, gently: bool = True) -> None:
        """Release a piece that may yet rock into its place."""
        self.let_go([id], gently=gently)
        bodies = [self._bodies[id]]
        precision = self._known_pile().precision
        if placing.is_slender(bodies[0]) and not placing.is_delicate(bodies, precision):
            placing.probe_contacts(self._engine, bodies, precision)
        self._seats[id] = Seat.taken(id, self._posed(), put_down=self.time)

    def forget_falls(self) -> None:
        """From now on, only a fall from where each piece now is counts."""
        everything = self._posed()
        for id, seat in self._seats.items():
            self._seats[id] = Seat.taken(id, everything, put_down=None if seat.has_rested else self.time)

    def count_falls_from(self, layout: Layout, ids: Sequence[str]) -> None:
        """These pieces count as having rested as they do in that layout."""
        everything = {TABLE: TABLE_TOP} | {placed.id: Posed.of(placed) for placed in layout}
        self._seats |= {id: Seat.taken(id, everything) for id in ids if id in self._seats}

    def let_sleep(self, id: str) -> None:
        """Until it is first held, it is skipped while it lies still and no piece that may not sleep is near."""
        self._bodies[id].may_sleep = True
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

    def push(self, id: str, grams: Vector, point: Vector) -> None:
        """Steadily, on that point of a loose piece, in place of any push before."""
        body = self._bodies[id]
        x, y, z = (np.subtract(point, body.transform.position) @ body.pose.rotation).tolist()
        body.push = (grams, (x, y, z)) if any(grams) else None
        for each in self._bodies.values():
            each.gently = False  # Or the push would meet only a part of their weight.
        self._pile = None

    def tilt_table(self, tilt: tuple[float, float]) -> None:
        self.table = self.table._replace(tilt=tilt)

    def sway_table(self, sway: tuple[float, float] = (0.0, 0.0), shift: tuple[float, float] = (0.0, 0.0)) -> None:
        self.table = self.table._replace(sway=sway, shift=shift)

    # Time

    def step(self, seconds: float = TICK, grip: Grip | None = None) -> list[Event]:
        """Let a tick pass, or less, and tell what happened in it."""
        engine = self._engine
        bodies = self._loose()
        if grip:
            self._hold(self._bodies[grip.id])
        pile = self._known_pile()
        count, step = solver.divide(seconds, pile, self._fastest_pace(grip))
        gravity = self.table.gravity
        engine.set_gravity(gravity)
        just_let_go = [body for body in bodies if self.time < body.released + RELEASE]
        easing = [body for body in just_let_go if body.gently]
        moving = [body for body in bodies if body.speed > impacts.SOFTEST or (body in just_let_go and not body.gently)]
        # One that kept an old contact would balance on that as on a corner, and roll off by itself.
        rollers = [body for body in bodies if body.can_roll]
        pushed = [body for body in bodies if body.push]
        if pushed and not self._was_pushed:
            placing.find_corners(engine, bodies, pile.precision)
        self._was_pushed = bool(pushed)
        watch = impacts.Impacts(engine, moving)
        ledger = energy.Ledger(
            bodies, gravity, bouncy=self.material.restitution > solver.BOUNCY and not (grip or pushed)
        )
        for _ in range(count):
            self.time += step.seconds
            if easing:
                placing.ease(engine, easing, gravity, self.time, everything=len(easing) == len(bodies))
            if grip:
                pulled = grip.pull(engine.transform(grip.id), engine.motion(grip.id), gravity, step.seconds)
                engine.set_motion(grip.id, pulled)
            for body in rollers:
                engine.forget_contacts(body.id)
            for body in pushed:
                self._apply_push(body)
            friction.steer(engine, bodies)
            engine.step(step)
            if moving:
                watch.look()
        for body in bodies:
            body.transform = engine.transform(body.id)
            body.motion = engine.motion(body.id)
        events = watch.events()
        hit = {id for event in events for id in event.pieces}
        friction.update(engine, bodies)
        for id, motion in ledger.without_gains(seconds, hit).items():
            self.throw(id, motion)
        if any(event.speed > LANDING for event in events):
            # Something heavy may have landed on something light.
            weighed = self._weigh_pile()
            self._pile = weighed._replace(effort=max(pile.effort, weighed.effort))
        return events + self._falls_and_losses(bodies, hit)

    def relax(self) -> None:
        """Let overlaps and gaps close, and stop every piece after each step, so that nothing is thrown or dropped.

        This is not part of any simulation. It finds poses in which one can begin.
        """
        seconds = TICK / min(self._known_pile().effort.steps, solver.MOST_STEPS)
        for _ in range(MOST_RELAXING):
            self.step(seconds)
            is_seated = self.fastest < SEATED * GRAVITY * seconds
            for body in self._loose():
                self.throw(body.id, Motion())
            if is_seated:
                return

    def _apply_push(self, body: Body) -> None:
        assert body.push
        grams, point = body.push
        force = np.multiply(grams, GRAVITY)
        arm = rotated(point, self._engine.transform(body.id).quaternion)
        self._engine.push(body.id, tuple(force))
        self._engine.twist(body.id, tuple(np.cross(arm, force)))

    def _loose(self) -> list[Body]:
        return [body for body in self._bodies.values() if not body.fixed]

    def _posed(self) -> dict[str, Posed]:
        """All that is there, the table too."""
        return {TABLE: TABLE_TOP} | {id: body.posed for id, body in self._bodies.items()}

    def _known_pile(self) -> solver.Pile:
        self._pile = self._pile or self._weigh_pile()
        return self._pile

    def _weigh_pile(self) -> solver.Pile:
        return solver.Pile.of(list(self._bodies.values()), self.material)

    def _hold(self, body: Body) -> None:
        body.released = -math.inf
        self._seats.pop(body.id, None)
        if body.may_sleep:
            body.may_sleep = False
            self._engine.allow_sleep(body.id, False)

    def _fastest_pace(self, grip: Grip | None) -> float:
        """A piece that is carried through clear air needs no short steps."""
        paces = {id: solver.pace(body, self._known_pile()) for id, body in self._bodies.items()}
        paces |= {id: paces[id] / self.fallen_strides for id, seat in self._seats.items() if seat.has_fallen}
        if grip and paces[grip.id] > solver.LIGHT.steps and self._is_in_clear_air(self._bodies[grip.id]):
            del paces[grip.id]
        return max(paces.values(), default=0)

    def _is_in_clear_air(self, body: Body) -> bool:
        """For the whole of the next tick. Where it cannot look so far, it is not."""
        way = (body.speed + GRAVITY * TICK) * TICK
        if way > self._engine.sight(body.piece):
            return False
        return not any(self._engine.gaps(body.posed, other, way) for other in self._posed().values())

    def _falls_and_losses(self, bodies: Sequence[Body], hit: set[str]) -> list[Event]:
        events = []
        everything = self._posed()
        for body in bodies:
            x, y, z = body.transform.position
            reach = body.piece.reach
            is_lost = z + reach < -ABYSS or math.hypot(x, y) - reach > 2 * TABLE_WIDTH
            seat = self._seats.get(body.id)
            if seat and not seat.has_fallen:
                seat.follow(self._engine, everything, self.time, was_hit=body.id in hit)
                if seat.has_fallen or is_lost:
                    events.append(Event("fall", (body.id,)))
            if is_lost:
                self._engine.remove(body.id)
                del self._bodies[body.id]
                self._seats.pop(body.id, None)
                body.motion = Motion()
                events.append(Event("loss", (body.id,)))
        return events
