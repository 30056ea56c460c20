"""Keeping bouncy pieces from gaining energy.

Bullet reverses a share of the speed at a contact, whatever friction does there. When a very bouncy piece lands on a
corner, that gives back more energy than it took, which no real bounce can.
"""

import math
from collections.abc import Sequence
from operator import mul

from sim.physics.body import Body
from sim.stack.motion import Motion
from sim.stack.pose import Vector, inverse, multiply


def energy(bodies: Sequence[Body], gravity: Vector) -> float:
    """In g mm²/s²."""
    potential = -sum(body.mass * sum(map(mul, gravity, body.transform.position)) for body in bodies)
    return float(potential + sum(map(_kinetic, bodies)))


def without_gain(bodies: Sequence[Body], gain: float) -> dict[str, Motion]:
    """Their motions by id, all slowed alike to give up that much energy."""
    kinetic = sum(map(_kinetic, bodies))
    if gain <= 0 or not kinetic:
        return {}
    share = math.sqrt(max(0, 1 - gain / kinetic))
    return {body.id: body.motion.scaled(share) for body in bodies}


def _kinetic(body: Body) -> float:
    turn = body.transform.quaternion
    own_spin = multiply(inverse(turn), multiply((*body.motion.spin, 0), turn))[:3]
    axes, moments = body.piece.inertia
    return float(body.mass * (math.hypot(*body.motion.velocity) ** 2 + moments @ (own_spin @ axes) ** 2) / 2)
