"""How finely a tick is stepped, and with which settings. With Bullet's own, no tower of such small pieces stands.

The solver passes forces from contact to contact, and never quite finishes. What it leaves undone acts like a soft
layer between the pieces, which is softer under a heavy load on a light piece, and stiffens with the square of the
number of steps. So each pile gets as many steps as it needs for that layer not to matter.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sim.numbers import clamp
from sim.physics.body import Body
from sim.physics.hulls import is_faceted
from sim.physics.settings import TICK
from sim.pieces.solid import Cylinder, Sphere
from sim.stack.layout import TOUCH_GAP
from sim.stack.material import GRAVITY, Material


class Effort(NamedTuple):
    """What a pile at rest gets."""

    steps: int
    """In a tick."""
    iterations: int
    """Of the solver, in one step."""
    push_out: float
    """The share of an overlap that one step undoes. It adds up to that share of an impact's speed to the bounce."""


USUAL = Effort(steps=8, iterations=48, push_out=0.5)
"""With fewer iterations or a harder push, a tall tower trembles more and more until it shakes itself down.
With more iterations, more steps would have done more."""

LIGHT = Effort(steps=5, iterations=48, push_out=0.6)
"""For a few sturdy pieces, on which the solver nearly finishes. It is two thirds of the work."""

FIRM = 5.2
STURDY = 5.0
HANDY = 60.0
"""That is a pile of four levels and no more softness (1/mm), whose pieces are no thinner and reach no further (mm).
Four animals have a softness of 4."""

MOST_STEPS = 512
"""They keep to the stride up to 15 m/s, well past the highest drop."""

ITERATIONS_A_LEVEL = 10
"""Forces take so many iterations to pass each level of a tower. They may grow to twice the usual."""

MOST_ITERATIONS = 1000
"""Pieces without friction need the solver to finish, and so does a heavy piece that crashes on a light one."""

EVEN = 3.0
MOST_CARE = 3.0
"""With masses further apart than that ratio, a heavy top would tremble on a light foot. So the iterations grow with
the ratio, up to this many times, and the push softens."""

UNEVEN = 8.0
"""The iterations also grow with the ratio over this, which a crash needs."""

SOFTEST = 6.0
"""The softness (1/mm) that the usual steps can bear."""

SMALL = 15.0
"""A piece with less reach (mm) needs shorter steps, so that what it falls in one is no greater a share of its size."""

NARROWEST = 0.01
"""A joint counts as no narrower than this share of its piece, to bound the cost."""

BROAD = 14.0
"""A broader joint (mm) is in little danger of tipping from softness, but must not sway visibly either."""

STRIDE = 0.5
"""Nothing moves further in one step (mm), for that is how deep a falling piece can sink in."""

SMALL_STRIDE = 0.017
"""A piece smaller than an animal strides at most this share of its reach, or it sinks in as it tumbles."""

WHEEL = 0.1
WHEEL_STRIDE = 0.004
"""A faceted log, or one whose best base is under that share of its reach, takes this share: each step brakes it."""

PULL_BACK = 0.9
"""The share by which one step brings back a contact that has strayed from where friction holds it."""

SOFTEST_BOUNCE = 50.0
"""Slower impacts (mm/s) do not bounce. One step's gravity alone gives 33 mm/s, and a pile at rest would hop."""

BOUNCY = 0.2
"""Each bounce gains a step's gravity and a push out. With more restitution than this, both shrink with what a bounce
loses, or it would lose nothing."""

BOUNCIEST = 0.98
"""The most restitution for which the shortest steps can do that."""

GIVE = 2e-4
"""In the longest steps, contacts yield under the whole pile by this share of its thinnest piece: 0.003 mm for animals.
So points share a load, and a swaying tower comes to rest."""

TOLERANCE = 0.05
"""The solver stops early once no contact's speed changes by more (mm/s). At 0.2, a block creeps on a slope."""

SLIPPERY = 0.1
"""With less friction, the errors that are allowed shrink in proportion: the slightest slope would start a slide."""

GLIDE = 0.2
"""So do the strides, down to this share. An edge that slides on an edge has one contact at a time, and each is a jolt
to one side, which no friction then stops."""

FINEST = 1e-3
"""The errors shrink to no less than this share, which rounding still lets the solver reach."""

ROLLING = 0.005
"""With a ball in the pile, the errors shrink to this share, for the slightest slope would set it off."""

ON_A_RIM = 0.25
"""With a cylinder, to this share. On its end, its load must find its way round many points."""

PUSHED = 3
"""A push comes all at once, and may bring a pile near its limit. With so many times the steps, it sways too little to
go over early."""

SLOP = 4e-5
"""Pieces press on each other only once they overlap by this (mm). It is Bullet's own."""

PUSHED_SLOP = 0.003
"""While any piece is pushed, all have this (mm). Otherwise the solver's errors would squeeze one that fits exactly
between two others, and its friction there would bear the load."""


class Pile(NamedTuple):
    """What the solver's settings depend on."""

    mass: float = 1.0
    """Of all pieces (g)."""
    thinnest: float = 1.0
    """Of all pieces (mm)."""
    unevenness: float = 1.0
    """The heaviest piece's mass over the lightest's."""
    precision: float = 1.0
    """The share of the usual errors that its most slippery piece can take."""
    effort: Effort = LIGHT
    """Its steps may be more than MOST_STEPS."""
    glide: float = 1.0
    """The share of a stride that its pieces take."""
    softest_bounce: float = SOFTEST_BOUNCE
    """A push adds to the speed that one step gives, and the pile would hop unless this grew too."""
    slop: float = SLOP

    @classmethod
    def of(cls, bodies: Sequence[Body], material: Material) -> "Pile":
        frictions = [material.friction, *(body.piece.friction_or(material.friction) for body in bodies)]
        precision = clamp(min(frictions) / SLIPPERY, FINEST, 1)
        glide = max(GLIDE, precision)
        bodies = [body for body in bodies if not body.fixed]
        if any(isinstance(body.piece, Sphere) for body in bodies):
            precision = min(precision, ROLLING)
        if any(isinstance(body.piece, Cylinder) for body in bodies):
            precision = min(precision, ON_A_RIM)
        if not bodies:
            return cls()
        masses = [body.mass for body in bodies]
        thinnest = min(body.piece.thinnest for body in bodies)
        effort = _effort(bodies, bounce_loss(material))
        # A push is like more gravity, under which all happens faster.
        tempo = math.sqrt(max(body.load / body.mass for body in bodies))
        steps = math.ceil(effort.steps * tempo)
        is_pushed = any(body.push for body in bodies)
        if is_pushed and steps < MOST_STEPS:
            steps = min(PUSHED * steps, MOST_STEPS)
        effort = effort._replace(steps=steps)
        slop = PUSHED_SLOP if is_pushed else SLOP
        softest_bounce = SOFTEST_BOUNCE * max(body.urge for body in bodies) / tempo
        load = sum(body.load for body in bodies)
        return cls(load, thinnest, max(masses) / min(masses), precision, effort, glide, softest_bounce, slop)


class StepSettings(NamedTuple):
    """The settings of one step."""

    seconds: float
    iterations: int
    push_out: float
    compliance: float
    """How fast a contact yields, for each unit of force (s/g)."""
    tolerance: float
    softest_bounce: float
    slop: float


def bounciness(material: Material) -> float:
    return min(material.restitution, BOUNCIEST)


def bounce_loss(material: Material) -> float:
    """What a bounce loses, as a share of the usual."""
    return min(1, (1 - bounciness(material)) / (1 - BOUNCY))


def pace(body: Body, pile: Pile) -> float:
    """The steps in a tick that keep it to its stride."""
    piece = body.piece
    is_wheel = piece.footing < WHEEL * piece.reach or is_faceted(piece)
    share = WHEEL_STRIDE if is_wheel else SMALL_STRIDE
    stride = min(STRIDE, share * piece.reach)
    return body.speed * TICK / (stride * pile.glide)


def divide(seconds: float, pile: Pile, fastest_pace: float) -> tuple[int, StepSettings]:
    """How many steps to take in this time, and their settings."""
    at_rest = min(pile.effort.steps, MOST_STEPS)
    in_a_tick = min(max(at_rest, math.ceil(fastest_pace)), MOST_STEPS)
    count = max(1, math.ceil(round(in_a_tick * seconds / TICK, 6)))
    length = seconds / count
    # Steps that are short for the sake of speed push out no faster than others, or every landing would bounce.
    haste = length * at_rest / TICK
    care = clamp(pile.unevenness / EVEN, 1, MOST_CARE)
    push_out = pile.effort.push_out * haste / math.sqrt(care)
    shortness = min(1, length * USUAL.steps / TICK)
    give = GIVE * pile.thinnest * pile.precision * shortness**2
    compliance = give * push_out / (length * pile.mass * GRAVITY)
    tolerance = TOLERANCE * pile.precision * shortness
    hardness = max(care, pile.unevenness / UNEVEN) / pile.precision
    iterations = min(round(pile.effort.iterations * hardness), MOST_ITERATIONS)
    return count, StepSettings(length, iterations, push_out, compliance, tolerance, pile.softest_bounce, pile.slop)


def _effort(bodies: Sequence[Body], loss: float) -> Effort:
    boxes = _stacked(bodies)
    softness = max(box.softness for box in boxes)
    levels = max(box.levels for box in boxes)
    are_toys = all(body.piece.thinnest >= STURDY and SMALL <= body.piece.reach <= HANDY for body in bodies)
    if are_toys and softness <= FIRM and levels * ITERATIONS_A_LEVEL <= LIGHT.iterations and loss == 1:
        return LIGHT
    iterations = round(clamp(levels * ITERATIONS_A_LEVEL, USUAL.iterations, 2 * USUAL.iterations))
    too_soft = softness / SOFTEST * USUAL.iterations / iterations
    too_small = SMALL / min(body.piece.reach for body in bodies)
    more_steps = math.sqrt(max(1, too_soft, too_small)) / loss
    return Effort(math.ceil(USUAL.steps * more_steps), iterations, USUAL.push_out * loss**2)


@dataclass
class _Box:
    """Round a piece, square to the table."""

    body: Body
    low: list[float]
    high: list[float]
    load: float
    """Its mass, with all that it bears."""
    moment: float
    """That load times its height."""
    softness: float = 0.0
    """How far it would sway with what it bears, added up along the softest way down to it."""
    levels: int = 1
    """From it up to the top of what it bears."""

    @classmethod
    def round(cls, body: Body) -> "_Box":
        corners = body.pose.carry(body.piece.corners)
        return cls(body, corners.min(axis=0).tolist(), corners.max(axis=0).tolist(), body.mass, body.mass * body.pose.z)

    def is_over(self, other: "_Box") -> bool:
        return all(other.low[axis] < self.high[axis] and other.high[axis] > self.low[axis] for axis in (0, 1))


def _stacked(bodies: Sequence[Body]) -> list[_Box]:
    """Their boxes, each with what it bears."""
    boxes = [_Box.round(body) for body in sorted(bodies, key=lambda body: -body.pose.z)]
    for level, upper in enumerate(boxes):
        piece = upper.body.piece
        bearers = _bearers(upper, boxes[level + 1 :])
        footprint = min(_breadth([upper]), _breadth(bearers or [upper]), piece.footing)
        width = max(NARROWEST * piece.thinnest, footprint)
        lightest = sum(min(upper.body.mass, lower.body.mass) for lower in bearers or [upper])
        lever = max(width, upper.moment / upper.load - upper.low[2])
        upper.softness += upper.load / lightest * lever / (width * min(width, BROAD))
        for lower in bearers:
            lower.load += upper.load / len(bearers)
            lower.moment += upper.moment / len(bearers)
            lower.softness = max(lower.softness, upper.softness)
            lower.levels = max(lower.levels, upper.levels + 1)
    return boxes


def _breadth(boxes: Sequence[_Box]) -> float:
    """Of all together, along x or y, whichever is less."""
    return min(max(box.high[axis] for box in boxes) - min(box.low[axis] for box in boxes) for axis in (0, 1))


def _bearers(upper: _Box, lower: Sequence[_Box]) -> list[_Box]:
    """Those that it rests on or will land on. None if that is the table."""
    if upper.low[2] < TOUCH_GAP:
        return []
    below = [box for box in lower if upper.is_over(box)]
    level = min(upper.low[2], max((box.high[2] for box in below), default=0))
    return [box for box in below if box.high[2] > level - TOUCH_GAP]
