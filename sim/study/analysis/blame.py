"""Which piece is at fault, in which role, and where on its outline."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

import numpy as np
import shapely

from sim.numbers import tidy
from sim.pieces.piece import Piece
from sim.rates import Rate
from sim.stack.silhouette import front_outline
from sim.study.analysis.answer import Answer, Listing, Marked, Outlines, clearly_above
from sim.study.analysis.rolls import Fall, Order, Sample, Samples, fall_of
from sim.study.results import Results, pooled
from sim.study.trial import FAILED

# Sharing out the falls among the pieces, by the role that each had at the joint that gave way

ROUNDS = 200
"""Of expectation and maximisation. The shares then move by far less than their intervals."""

WORTH_BLAMING = 0.05
"""A piece that costs a smaller share of all builds is no trouble, even if it is the worst."""


class Role(StrEnum):
    BASE = "base"
    STAND_ON = "stand_on"
    PUT_DOWN = "put_down"

    @property
    def words(self) -> str:
        words = {"base": "as a base", "stand_on": "as something to stand on", "put_down": "as something to put down"}
        return words[self]


class Cause(NamedTuple):
    piece: str
    role: Role


Risks = Mapping[Cause, float]
"""The share of builds that fall by a cause, of those in which it gets its chance."""


class Blame(NamedTuple):
    piece: str
    cost: Rate
    """The share of all builds that fall because of it."""
    roles: dict[Role, Rate]
    """Likewise, in each role."""
    is_clear: bool = False
    """Whether it is the worst, by more than chance, and bad enough to matter."""

    @property
    def role(self) -> Role:
        return max(self.roles, key=lambda role: self.roles[role].share)


def sides(order: Order, joint: int) -> list[Cause]:
    """Of the joint under one piece, the lower first."""
    if joint == 0:
        return [Cause(order[0], Role.BASE)]
    return [Cause(order[joint - 1], Role.STAND_ON), Cause(order[joint], Role.PUT_DOWN)]


def shares(risks: Risks, order: Order, fall: Fall) -> dict[Cause, float]:
    """Of one fall. They add up to 1."""
    suspects = _up_to(order, fall.placing) if fall.joint is None else sides(order, fall.joint)
    whole = sum(risks[cause] for cause in suspects)
    found: dict[Cause, float] = dict.fromkeys(suspects, 0)
    for cause in suspects:
        found[cause] += risks[cause] / whole
    return found


def fit(samples: Samples) -> Risks:
    falls = Counter[tuple[Order, Fall]]()
    chances = Counter[Cause]()
    for order, of_each_plan in samples.items():
        for sample in of_each_plan:
            for cause in _up_to(order, len(order) - 1):
                chances[cause] += int(sample.rate.successes)
            for fall, count in sample.falls.items():
                falls[order, fall] += count
                for cause in _up_to(order, fall.placing):
                    chances[cause] += count
    risks = dict.fromkeys(+chances, 1.0)
    for _ in range(ROUNDS):
        blamed = dict.fromkeys(risks, 0.0)
        for (order, fall), count in falls.items():
            for cause, share in shares(risks, order, fall).items():
                blamed[cause] += count * share
        risks = {cause: blamed[cause] / chances[cause] for cause in risks}
    return risks


def blame(samples: Samples, risks: Risks) -> list[Blame]:
    """Of every piece, worst first."""

    def cost(causes: list[Cause]) -> Rate:
        return pooled([_cost(risks, order, sample, causes) for sample in samples[order]] for order in samples)

    blames = []
    for piece in dict.fromkeys(name for order in samples for name in order):
        roles = {role: cost([Cause(piece, role)]) for role in Role}
        blames.append(Blame(piece, cost([Cause(piece, role) for role in Role]), roles))
    blames.sort(key=lambda each: each.cost.share, reverse=True)
    if len(samples) > 1:  # One order cannot tell the two sides of a joint apart.
        worst, *others = blames
        stands_out = all(clearly_above(worst.cost, other.cost) for other in others)
        blames[0] = worst._replace(is_clear=stands_out and worst.cost.share >= WORTH_BLAMING)
    return blames


def _up_to(order: Order, top: int) -> list[Cause]:
    """The sides of all joints of a tower that has got as far as that piece."""
    return [cause for joint in range(top + 1) for cause in sides(order, joint)]


def _cost(risks: Risks, order: Order, sample: Sample, causes: list[Cause]) -> Rate:
    fallen = 0.0
    for fall, count in sample.falls.items():
        by_cause = shares(risks, order, fall)
        fallen += count * sum(by_cause.get(cause, 0) for cause in causes)
    return Rate(fallen, sample.builds)


# The blame

MOST_FALLS = 20_000
"""The spots of no more are looked at."""

STATIONS = 120
"""Points round an outline, among which its spots are shared out."""

SPREAD = 0.15
"""The worst spot is where most falls lie within this share of the piece's reach."""

MOST_SHOWN = 8
"""Pieces in the picture."""

SIDES = (
    ("lower left", "underside", "lower right"),
    ("left side", "middle", "right side"),
    ("upper left", "top", "upper right"),
)
"""The ninths of a piece as it is drawn, from below."""

Point = tuple[float, float]
"""On a piece as it is drawn: x and z from its centre of mass (mm)."""


class Fault(NamedTuple):
    blame: Blame
    piece: Piece
    marks: dict[Role, dict[Point, float]]
    """How many falls turned over each point of its outline, as far as they are its own fault."""

    @property
    def spot(self) -> Point | None:
        """The worst, in its worst role. None if no joint of that is known."""
        marks = self.marks.get(self.blame.role)
        if not marks:
            return None
        points = np.array(list(marks)) @ (1, 1j)
        is_near = abs(points[:, None] - points) < SPREAD * self.piece.reach
        counts = np.array(list(marks.values()))
        return list(marks)[np.argmax(is_near @ counts + counts)]

    @property
    def words(self) -> str:
        """Such as "as a base, at its lower left"."""
        if self.spot is None:
            return self.blame.role.words
        left, bottom, right, top = front_outline(self.piece).bounds
        x, z = self.spot
        column = int(np.clip(3 * (x - left) / (right - left), 0, 2))
        row = int(np.clip(3 * (z - bottom) / (top - bottom), 0, 2))
        return f"{self.blame.role.words}, at its {SIDES[row][column]}"


def faults(results: Results, samples: Samples) -> list[Fault]:
    """Of every piece, worst first."""
    risks = fit(samples)
    spots = _spots(results, risks)
    pieces = {piece.name: piece for piece in results.study.cut()}
    found = []
    for each in blame(samples, risks):
        piece = pieces[each.piece]
        marks = {role: _on_outline(piece, spots[Cause(each.piece, role)]) for role in Role}
        found.append(Fault(each, piece, marks))
    return found


def _spots(results: Results, risks: Risks) -> dict[Cause, list[tuple[Point, float]]]:
    """Where each fall turned, and the share of it that goes to this cause."""
    spots = defaultdict(list)
    counted = sum(failures.trials for failures in results.failures)
    stride = counted // MOST_FALLS + 1
    with_joints = (trial for trial in results.trials(FAILED) if trial.joint)
    for trial in islice(with_joints, 0, None, stride):
        order = results.cell(trial.cell).order
        if trial.joint and trial.step:
            fall = fall_of(order, trial.step, trial.joint.upper)
            by_cause = shares(risks, order, fall)
            # A base has no lower side.
            upper_first = reversed(sides(order, fall.joint or 0))
            for cause, spot in zip(upper_first, (trial.joint.upper_spot, trial.joint.lower_spot), strict=False):
                if spot:
                    x, _, z = spot
                    spots[cause].append(((x, z), stride * by_cause[cause]))
    return spots


def _on_outline(piece: Piece, spots: Sequence[tuple[Point, float]]) -> dict[Point, float]:
    edge = front_outline(piece).exterior
    marks: dict[Point, float] = defaultdict(float)
    for point, count in spots:
        station = round(STATIONS * edge.project(shapely.Point(point), normalized=True)) % STATIONS
        x, z = edge.interpolate(station / STATIONS, normalized=True).coords[0]
        marks[tidy(x, 1), tidy(z, 1)] += count
    return dict(marks)


def about_blame(found: Sequence[Fault]) -> Answer:
    """Of a study in which something fell."""
    worst = found[0]
    cost = f"it costs {worst.blame.cost} of all builds"
    if worst.blame.is_clear:
        sentence = f"The {worst.piece.name} causes the most falls: {cost}, mostly {worst.words}."
    else:
        sentence = f"No animal stands out, though the {worst.piece.name} causes the most falls: {cost}."
    shown = [
        Marked(fault.piece, fault.blame.cost, {role.words: marks for role, marks in fault.marks.items()}, fault.spot)
        for fault in found[:MOST_SHOWN]
    ]
    rows = [(fault.piece.name, *fault.blame.roles.values(), fault.blame.cost) for fault in found]
    return Answer(
        "Which animal is the troublemaker?",
        [sentence],
        Outlines(shown),
        Listing(("Animal", *(role.words.capitalize() for role in Role), "In all"), rows),
        note="As shares of all builds. A fall is shared between the two sides of the joint that gave way first, by how"
        " each fares with other partners. Dots show where the joint turned, and a ring the worst spot.",
    )
