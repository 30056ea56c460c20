"""What the simulation says of a tower that is let go."""

from sim.physics import moves
from sim.physics.world import World
from sim.referee.rules import Rule
from sim.scenario.runner import play
from sim.scenario.scenario import Scenario
from sim.stack.layout import Layout
from sim.stack.material import Material
from sim.stack.motion import Transform

RULES = frozenset([Rule.STANDING])

STILL = 0.5
"""In a tower that stands, no point moves this far (mm): five times the gap at which pieces touch."""

WATCHED = 1.0
"""It is watched so long after it seems to be at rest (s), for a near case may creep."""


def simulated_verdict(layout: Layout) -> bool | None:
    """True if it stands still, False if a piece falls down, and None if it only shifts."""
    with World(Material()) as world:
        ending = moves.finish(play(Scenario("", start=layout, rules=RULES), world))
        if not ending.ruling.legal:
            return False if max(ending.moved.values()) > STILL else None
        for _ in moves.wait(world, WATCHED):
            pass
        now = [(placed, Transform.of(world.placed(placed.id).pose)) for placed in layout]
    moved = max(Transform.of(placed.pose).distance(there, placed.piece.reach) for placed, there in now)
    return True if moved < STILL else None
