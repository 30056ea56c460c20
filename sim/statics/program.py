"""The contact forces of any layout of upright pieces, as a linear program."""

from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse

from sim.errors import TeeterError
from sim.pieces.piece import Floats
from sim.stack.layout import SIDES, TOUCH_GAP, Layout
from sim.stack.pose import Vector
from sim.statics.contacts import WALL, Outlines
from sim.statics.plane import TABLE_TOP, frames_of

FACETS = 16
"""A friction cone is a pyramid of this many sides. That is exact along and across the plane, and 2% shy at worst."""

UNHELD = 1e-7
"""Balanced means that no more than this share of any piece's weight is left unheld: the solver's own precision."""

STILL = 1e-4
"""In the motion with which a tower fails, a point slower than this share of its joint's fastest is a pivot."""

LEVER = 1.0
"""A joint that turns opens as if it were this much wider (mm): little beside any joint that has a width."""


class Joint(NamedTuple):
    """Where and how a tower gives way."""

    lower: str | None
    """None if the upper piece rests on nothing."""
    upper: str
    fails: str
    """"slides", "tips" or "falls"."""


class Force(NamedTuple):
    """What the lower piece does to the upper at one contact, on a level table."""

    lower: str
    upper: str
    point: Vector
    grams: Vector


class Program:
    """Unknown: each contact's push along each edge of its cone. Each piece's forces and moments must cancel."""

    def __init__(self, layout: Layout, friction: float) -> None:
        everything = (TABLE_TOP, *layout)
        self.ids = [placed.id for placed in everything]
        pieces, frames = frames_of(everything)
        pairs = np.array(np.triu_indices(len(everything), 1))
        contacts = Outlines(pieces, TOUCH_GAP).contacts(frames.take(pairs[0]), frames.take(pairs[1]))

        # Whatever the order of the layout, the lower of two pieces is the one that pushes the other up.
        lifts = np.bincount(contacts.pair, contacts.normal.imag, minlength=pairs.shape[1]) > -WALL
        pairs = np.where(lifts, pairs, pairs[::-1])
        contacts = contacts._replace(normal=np.where(lifts[contacts.pair], contacts.normal, -contacts.normal))

        # A contact in the plane is a line across the depth that both pieces share. Its two ends bear the load.
        self.centres = np.array([placed.pose.position for placed in everything])
        bodies = pairs[:, contacts.pair]
        face = np.array([placed.pose.rotation[:, 1] for placed in everything])[bodies]
        offset = contacts.point - frames.centre[bodies]
        middle = self.centres[bodies, 1] - (face[..., 0] * offset.real + face[..., 2] * offset.imag) / face[..., 1]
        half = np.array([placed.piece.thickness / 2 for placed in everything])[bodies]
        ends = np.stack([(middle - half).max(axis=0), (middle + half).min(axis=0)], axis=1)
        shared = ends[:, 0] <= ends[:, 1]
        self.bodies = bodies[:, shared].repeat(2, axis=1)
        point, normal = contacts.point[shared].repeat(2), contacts.normal[shared].repeat(2)
        self.points = np.stack([point.real, ends[shared].ravel(), point.imag], axis=1)

        # The cone's axis comes first, so that the forces shown can prefer to do without friction.
        ring = np.append(0, friction * np.exp(2j * np.pi * np.arange(FACETS) / FACETS))
        push = normal[:, None] * (1 + 1j * ring.real)
        self.pushes = np.stack([push.real, np.broadcast_to(ring.imag, push.shape), push.imag], axis=-1)
        self.effort = np.tile(1 + abs(ring), len(point))

        # Each piece's equations are in units of its own weight and reach, so that all count alike.
        volumes = np.array([placed.piece.volume for placed in everything])
        self.unit = volumes[1:].mean()
        self.scale = self.unit / volumes[:, None] / [[1, 1, 1, *[placed.piece.reach] * 3] for placed in everything]
        arms = (self.points - self.centres[self.bodies])[:, :, None]
        wrenches = np.concatenate(np.broadcast_arrays(self.pushes, np.cross(arms, self.pushes)), axis=-1)
        wrenches = wrenches * self.scale[self.bodies][:, :, None] * np.reshape([-1, 1], (2, 1, 1, 1))
        rows = 6 * self.bodies[:, :, None, None] + np.arange(6)
        columns = np.arange(push.size).reshape(*push.shape, 1)
        values, rows, columns = (array.ravel() for array in np.broadcast_arrays(wrenches, rows, columns))
        self.matrix = sparse.csr_array((values, (rows, columns)), shape=(6 * len(everything), push.size))[6:]
        self.weight = self.each_piece(0, 0, 1)

    def borne(self) -> set[int]:
        """The table, and the pieces that something from the table up keeps from dropping straight down."""
        rise = self.pushes[:, 0, 2]
        under, over = np.hstack([self.bodies[:, rise > WALL], self.bodies[::-1, rise < -WALL]])
        borne = {0}
        while more := set(over[np.isin(under, list(borne))].tolist()) - borne:
            borne |= more
        return borne

    def each_piece(self, x: float, y: float, z: float) -> Floats:
        return np.tile([x, y, z, 0.0, 0.0, 0.0], len(self.ids) - 1)

    def solve(self, costs: Floats, extra: Any, extra_costs: Floats) -> Any:
        """With some more unknowns, none of them negative."""
        matrix = sparse.hstack([self.matrix, sparse.csr_array(extra)])
        result = optimize.linprog(np.append(costs, extra_costs), A_eq=matrix, b_eq=self.weight)
        if result.status not in (0, 2):
            raise TeeterError("statics cannot settle this layout. Use `teeter run` to simulate it.")
        return result

    def unheld(self) -> Any:
        """The least help from outside with which everything balances."""
        help = sparse.eye_array(len(self.weight))
        return self.solve(0 * self.effort, sparse.hstack([help, -help]), np.ones(2 * len(self.weight)))

    def steepest(self, side: str) -> Any:
        """The greatest sideways pull that can be held, as a share of the weight."""
        return self.solve(0 * self.effort, self.each_piece(*SIDES[side], 0)[:, None], np.array([-1]))

    def forces(self, density: float) -> tuple[Force, ...]:
        amounts = self.solve(self.effort, np.zeros((len(self.weight), 1)), np.zeros(1)).x
        if amounts is None:
            return ()
        grams = (amounts[:-1].reshape(*self.pushes.shape[:2], 1) * self.pushes).sum(axis=1) * self.unit * density * 1e-6
        both_ends = zip(
            self.bodies.T[::2], (self.points[::2] + self.points[1::2]) / 2, grams[::2] + grams[1::2], strict=True
        )
        return tuple(
            Force(self.ids[a], self.ids[b], tuple(point.tolist()), tuple(force.tolist()))
            for (a, b), point, force in both_ends
            if np.linalg.norm(force) > UNHELD
        )

    def weakest(self, result: Any) -> tuple[Joint, tuple[Vector, ...]]:
        """The program's dual solution is a motion in which the tower fails. Find the joint that opens most in it."""
        motion = np.append(np.zeros(6), result.eqlin.marginals).reshape(-1, 6) * self.scale
        arms = self.points - self.centres[self.bodies]
        velocities = motion[self.bodies, :3] + np.cross(motion[self.bodies, 3:], arms)
        slip = np.linalg.norm(velocities[1] - velocities[0], axis=1)
        # A piece that pivots on a single corner slips nowhere, so its turning must count as well.
        opening = slip + LEVER * np.linalg.norm(motion[self.bodies[1], 3:] - motion[self.bodies[0], 3:], axis=1)
        lower, upper = pair = self.bodies[:, opening.argmax()]
        in_joint = (pair == self.bodies.T).all(axis=1)
        tips = slip[in_joint].min() < STILL * opening.max()
        return Joint(self.ids[lower], self.ids[upper], "tips" if tips else "slides"), tuple(
            map(tuple, self.points[in_joint].tolist())
        )
