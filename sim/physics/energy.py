"""Taking back the energy that Bullet makes out of nothing, which it does in two ways.

It reverses a share of the speed at a contact, whatever friction does there. When a very bouncy piece lands on a corner,
that gives back more than it took. And a long piece that tumbles through the air spins a little faster at every step.
"""

import math
from collections.abc import Container, Sequence
from operator import mul

from sim.physics.body import Body
from sim.stack.motion import Motion
from sim.stack.pose import Vector, inverse, rotated

TUMBLING = 5.0
"""A piece that turns more slowly (radians a second) gains under a thousandth in a second."""

UNTOUCHED = 1e-3
"""One whose velocity is within this (mm/s) of what gravity alone gives has touched nothing."""


class Ledger:
    """What some bodies had at the start of a tick."""

    def __init__(self, bodies: Sequence[Body], gravity: Vector, *, bouncy: bool) -> None:
        self._bodies = bodies
        self._gravity = gravity
        self._total = self._energy() if bouncy else math.inf
        self._tumbling = {
            body: (body.motion.velocity, _spinning(body)) for body in bodies if math.hypot(*body.motion.spin) > TUMBLING
        }

    def without_gains(self, seconds: float, hit: Container[str]) -> dict[str, Motion]:
        """At its end: by id, the motions of those that must be slower. `hit` are those that had an impact."""
        motions = {}
        for body, (velocity, spinning) in self._tumbling.items():
            falling = [speed + pull * seconds for speed, pull in zip(velocity, self._gravity, strict=True)]
            if math.dist(falling, body.motion.velocity) < UNTOUCHED and _spinning(body) > spinning:
                spin = body.motion.scaled(math.sqrt(spinning / _spinning(body))).spin
                motions[body.id] = body.motion._replace(spin=spin)
        if self._total < math.inf and (gain := self._energy() - self._total) > 0:
            bounced: Sequence[Body] = [body for body in self._bodies if body.id in hit]
            if sum(map(_kinetic, bounced)) < gain:  # Another has bounced too softly to be noticed.
                bounced = self._bodies
            share = math.sqrt(1 - gain / max(gain, sum(map(_kinetic, bounced))))
            motions |= {body.id: body.motion.scaled(share) for body in bounced}
        return motions

    def _energy(self) -> float:
        """In g mm²/s²."""
        fallen = sum(body.mass * sum(map(mul, self._gravity, body.transform.position)) for body in self._bodies)
        return float(sum(map(_kinetic, self._bodies)) - fallen)


def _kinetic(body: Body) -> float:
    return body.mass * math.hypot(*body.motion.velocity) ** 2 / 2 + _spinning(body)


def _spinning(body: Body) -> float:
    own_spin = rotated(body.motion.spin, inverse(body.transform.quaternion))
    axes, moments = body.piece.inertia_for(body.mass)
    return float(body.mass * moments @ (own_spin @ axes) ** 2 / 2)
