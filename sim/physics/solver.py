"""How finely a tick is stepped, and with which settings. With Bullet's own, no tower of such small pieces stands.

The solver passes forces from contact to contact, and never quite finishes. What it leaves undone acts like a soft
layer between the pieces, which is softer under a heavy load on a light piece, and stiffens with the square of the
number of steps. So each pile gets as many steps as it needs for that layer not to matter.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.physics.body import Body
from sim.physics.settings import TICK
from sim.pieces.piece import Floats
from sim.pieces.solid import Sphere
from sim.stack.layout import TOUCH_GAP
from sim.stack.material import GRAVITY

FEWEST_STEPS = 8
"""In a tick. With fewer, wedged animals sag."""

MOST_STEPS = 512
"""They keep to the stride up to 12 m/s, well past the highest drop."""

ITERATIONS = 48
"""Of the solver, in one step. They then cost about as much as finding the contacts; beyond, more steps do more."""

MOST_ITERATIONS = 1000
"""Pieces without friction need the solver to finish, and so does a heavy piece that crashes on a light one."""

EVEN = 8.0
"""With masses further apart than this ratio, the iterations grow with the ratio."""

SOFTEST = 6.0
"""The softness (1/mm) that the fewest steps can bear. Four animals have about 4."""

NARROWEST = 0.01
"""A joint counts as no narrower than this share of its piece, to bound the cost."""

BROAD = 14.0
"""A broader joint (mm) is in little danger of tipping from softness, but must not sway visibly either."""

STRIDE = 0.4
"""Nothing moves further in one step (mm), for that is how deep a falling piece can sink in."""

SMALL_STRIDE = 0.014
"""A piece smaller than an animal strides at most this share of its reach, or it sinks in as it tumbles."""

SLIDE = 0.5
"""Along the table, a loose piece takes this share of a stride. With more, Bullet forgets its contacts faster than it
finds new ones, and it sinks in as it slides."""

FINEST_SLIDE = 0.05
"""In a slippery pile that share shrinks down to this, at which a stack without friction glides as one."""

WARM_START = 0.6
"""The share of the last step's forces that a step starts from. With Bullet's tenth, stacks creep. With a half, an
animal that a hand has put down can stick on a slope, some degrees past its friction."""

PUSH_OUT = 0.35
"""The share of an overlap that one step undoes. It must stay under 1 - WARM_START: otherwise the push that is
remembered overshoots the overlap that is left, and a tower trembles more and more until it shakes itself down."""

PULL_BACK = 0.5
"""The share by which one step brings back a contact that has strayed from where friction holds it."""

GIVE = 2e-4
"""In the longest steps, contacts yield under the whole pile by this share of its thinnest piece: 0.003 mm for animals.
So points share a load. Without it, those that the solver has just unloaded keep their friction, and slide late."""

TOLERANCE = 0.2
"""The solver stops early once no contact's speed changes by more (mm/s). At 1 mm/s, verdicts go wrong."""

SLIPPERY = 0.1
"""With less friction, the errors that are allowed shrink in proportion: the slightest slope would start a slide."""

FINEST = 1e-3
"""But to no less than this share, which rounding still lets the solver reach."""

ROLLING = 0.005
"""With a ball in the pile, the errors shrink to this share, for the slightest slope would set it rolling."""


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
    steps: int = FEWEST_STEPS
    """In a tick, while it rests. It may be more than MOST_STEPS."""
    slide: float = SLIDE
    """The share of a stride that its pieces take along the table."""

    @classmethod
    def of(cls, bodies: Sequence[Body], usual_friction: float) -> "Pile":
        frictions = [usual_friction, *(body.piece.friction_or(usual_friction) for body in bodies)]
        precision = max(FINEST, min(1, min(frictions) / SLIPPERY))
        slide = max(FINEST_SLIDE, SLIDE * precision)
        bodies = [body for body in bodies if not body.fixed]
        if any(isinstance(body.piece, Sphere) for body in bodies):
            precision = min(precision, ROLLING)
        if not bodies:
            return cls()
        masses = [body.mass for body in bodies]
        thinnest = min(body.piece.thinnest for body in bodies)
        effort = max(1, _softness(bodies) / SOFTEST)
        steps = math.ceil(FEWEST_STEPS * math.sqrt(effort))
        return cls(sum(masses), thinnest, max(masses) / min(masses), precision, steps, slide)


class StepSettings(NamedTuple):
    """The settings of one step."""

    seconds: float
    iterations: int
    push_out: float
    compliance: float
    """How fast a contact yields, for each unit of force (s/g)."""
    tolerance: float


def pace(body: Body, pile: Pile, *, held: bool) -> float:
    """The steps in a tick that keep it to its stride."""
    stride = min(STRIDE, SMALL_STRIDE * body.piece.reach)
    sliding = 0 if held else math.hypot(*body.motion.velocity[:2]) / pile.slide
    return max(body.speed, sliding) * TICK / stride


def divide(seconds: float, pile: Pile, fastest_pace: float) -> tuple[int, StepSettings]:
    """How many steps to take in this time, and their settings."""
    at_rest = min(pile.steps, MOST_STEPS)
    in_a_tick = min(max(at_rest, math.ceil(fastest_pace)), MOST_STEPS)
    count = max(1, math.ceil(round(in_a_tick * seconds / TICK, 6)))
    length = seconds / count
    # Steps that are short for the sake of speed push out no faster than others, or every landing would bounce.
    haste = length * at_rest / TICK
    shortness = length * FEWEST_STEPS / TICK
    give = GIVE * pile.thinnest * pile.precision * shortness**2
    compliance = give * PUSH_OUT * haste / (length * pile.mass * GRAVITY)
    tolerance = TOLERANCE * pile.precision * shortness
    effort = max(1, pile.unevenness / EVEN) / pile.precision
    iterations = min(round(ITERATIONS * effort), MOST_ITERATIONS)
    return count, StepSettings(length, iterations, PUSH_OUT * haste, compliance, tolerance)


def _softness(bodies: Sequence[Body]) -> float:
    """How far the pile would sway, added up along its softest way down to the table. Pieces count as their boxes."""
    bodies = sorted(bodies, key=lambda body: -body.pose.z)
    corners = [body.pose.carry(body.piece.corners) for body in bodies]
    lows = np.array([each.min(axis=0) for each in corners])  # [piece, (x, y, z)]
    highs = np.array([each.max(axis=0) for each in corners])
    masses = np.array([body.mass for body in bodies])
    # Of each piece, with all that it bears.
    loads = masses.copy()
    moments = masses * [body.pose.z for body in bodies]
    softness = np.zeros(len(bodies))
    for upper, piece in enumerate(body.piece for body in bodies):
        bearers = _bearers(upper, lows, highs)
        footprint = highs[upper, :2] - lows[upper, :2]
        lightest = masses[upper]
        if len(bearers):
            footprint = np.minimum(footprint, highs[bearers, :2].max(axis=0) - lows[bearers, :2].min(axis=0))
            lightest = np.minimum(lightest, masses[bearers]).sum()
        width = max(NARROWEST * piece.thinnest, min(*footprint, piece.footing))
        lever = max(width, moments[upper] / loads[upper] - lows[upper, 2])
        softness[upper] += loads[upper] / lightest * lever / (width * min(width, BROAD))
        for lower in bearers:
            loads[lower] += loads[upper] / len(bearers)
            moments[lower] += moments[upper] / len(bearers)
            softness[lower] = max(softness[lower], softness[upper])
    return float(softness.max())


def _bearers(upper: int, lows: Floats, highs: Floats) -> NDArray[np.intp]:
    """Of the boxes after this one, those that it rests on or will land on. None if that is the table."""
    if lows[upper, 2] < TOUCH_GAP:
        return np.empty(0, np.intp)
    overlaps = (lows[:, :2] < highs[upper, :2]) & (highs[:, :2] > lows[upper, :2])
    below = np.flatnonzero(overlaps.all(axis=1))
    below = below[below > upper]
    tops = highs[below, 2]
    level = min(lows[upper, 2], tops.max(initial=0))
    return np.compress(tops > level - TOUCH_GAP, below)
