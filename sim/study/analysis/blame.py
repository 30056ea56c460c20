"""Which piece is at fault, in which role, and where on its outline."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import shapely

from sim.numbers import tidy
from sim.pieces.cutout import Cutout, cutout
from sim.study.analysis.answer import Answer, Listing, Marked, Outlines
from sim.study.analysis.causes import Blame, Cause, Risks, Role, blame, fit, shares, sides
from sim.study.analysis.samples import Samples, fall_of
from sim.study.results import Results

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
    piece: Cutout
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
        left, bottom, right, top = self.piece.outline.bounds
        x, z = self.spot
        column = int(np.clip(3 * (x - left) / (right - left), 0, 2))
        row = int(np.clip(3 * (z - bottom) / (top - bottom), 0, 2))
        return f"{self.blame.role.words}, at its {SIDES[row][column]}"


def faults(results: Results, samples: Samples) -> list[Fault]:
    """Of every piece, worst first."""
    risks = fit(samples)
    spots = _spots(results, risks)
    pieces = {piece.name: cutout(piece) for piece in results.study.cut()}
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
    for trial in islice(results.trials_with_joints(), 0, None, stride):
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


def _on_outline(piece: Cutout, spots: Sequence[tuple[Point, float]]) -> dict[Point, float]:
    edge = piece.outline.exterior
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
        sentence = f"The {worst.piece.name} makes most trouble: {cost}, mostly {worst.words}."
    else:
        sentence = f"No animal stands out. The {worst.piece.name} comes first: {cost}."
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
