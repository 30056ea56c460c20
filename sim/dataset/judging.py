"""What the simulation says of a tower that is let go."""

from sim.physics import moves
from sim.planner.trial import Pile, stands
from sim.referee.rules import Rule
from sim.stack.layout import Layout, are_alike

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
