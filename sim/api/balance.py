"""`sim.balance`, and what it returns."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from sim.api.showing import Shown
from sim.errors import TeeterError, spelling
from sim.errors import at as error_at
from sim.files.catalogue import Source
from sim.numbers import tidy
from sim.pieces.piece import Floats
from sim.scenario.runner import Ending, simulate, statics_of
from sim.scenario.scenario import Scenario, load
from sim.stack.layout import Placed, Scene
from sim.statics.balance import Force, Joint, Statics, analyse
from sim.statics.loads import Spot, Strength, greatest_load

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NEAR_ENOUGH = 1.5
"""A point counts as on a piece within this share of its reach, so that it can be given roughly."""


@dataclass(frozen=True, repr=False)
class Balance(Shown):
    """The statics of a layout. Angles are in degrees."""

    name: str
    _statics: Statics = field(repr=False)

    @property
    def balanced(self) -> bool:
        return self._statics.balanced

    @property
    def tilt_margin(self) -> float:
        return self._statics.tilt_margin

    @property
    def least_tilt(self) -> float:
        """The least margin over every heading."""
        return self._statics.least.tilt

    @property
    def least_heading(self) -> float | None:
        """Where the table then goes down: anticlockwise from above, with 0 to the right and 90 to the back."""
        return self._statics.least.heading

    @property
    def margins(self) -> dict[str, float]:
        """How far each side of the table can go down."""
        return dict(self._statics.margins)

    @property
    def weakest(self) -> Joint | None:
        return self._statics.weakest

    @property
    def forces(self) -> tuple[Force, ...]:
        """One set of forces that holds the layout on a level table. Empty if there is none."""
        return self._statics.forces

    @property
    def removable(self) -> tuple[str, ...]:
        """The ids that can each be taken away alone, and leave the rest balanced."""
        return self._statics.removable

    def bears(self, id: str, at: ArrayLike | None = None, direction: ArrayLike = (0, 0, -1)) -> float:
        """The greatest force (grams) on a point of a piece, by default its centre of mass; in the table's axes."""
        with error_at("bears"):
            by_id = {placed.id: placed for placed in self._statics.layout}
            placed = by_id[spelling(str(id), by_id, "piece on the table called")]
            point = point_of(placed, at)
            way = vector("direction", direction)
            if not way.any():
                raise TeeterError("the direction has no length. Give one such as (0, 0, -1).")
            return greatest_load(self._statics, placed.id, point, way / np.linalg.norm(way))

    def __str__(self) -> str:
        return str(self._statics)

    def __repr__(self) -> str:
        return f"<Balance of {self.name!r}: {'Balanced' if self.balanced else 'Not balanced'}. {self}>"

    def to_dict(self, *, removable: bool = False, strength: bool = False) -> dict[str, Any]:
        """What `teeter balance --json` prints, with those flags."""
        more: dict[str, Any] = {"removable": list(self.removable)} if removable else {}
        if strength:
            extremes = self._strength.extremes.items()
            more["strength"] = [
                {"id": id, "least": _load(least), "most": _load(most)} for id, (least, most) in extremes
            ]
        return {
            "name": self.name,
            "balanced": self.balanced,
            "tilt_margin": tidy(self.tilt_margin),
            "towards": self._statics.towards,
            "margins": {side: tidy(margin) for side, margin in self.margins.items()},
            "least_tilt": tidy(self.least_tilt),
            "least_heading": None if self.least_heading is None else tidy(self.least_heading) % 360,
            "weakest": self.weakest and self.weakest._asdict(),
            "contacts": [list(pair) for pair in self._statics.contacts],
            **more,
        }

    def save_picture(self, path: str | PathLike[str], *, removable: bool = False, strength: bool = False) -> None:
        """Draw the forces and the weakest joint, or what those flags ask for, as PNG, SVG or PDF."""
        from sim.draw.figures import save_figure

        save_figure(self._figure(removable=removable, strength=strength), Path(path))

    def _figure(self, *, removable: bool = False, strength: bool = False) -> "Figure":
        from sim.draw.diagrams import draw_forces

        return draw_forces(self.name, self._statics, removable=removable, strength=self._strength if strength else None)

    @cached_property
    def _strength(self) -> Strength:
        return Strength(self._statics)


def _load(spot: Spot) -> dict[str, Any]:
    return {"grams": tidy(spot.grams) if spot.grams < math.inf else None, "at": list(map(tidy, spot.point))}


def plain(**keys: object) -> dict[str, object]:
    """For a `Table` to read. NumPy's numbers and arrays are welcome too."""
    return {key: value.tolist() if isinstance(value, np.generic | np.ndarray) else value for key, value in keys.items()}


def vector(name: str, given: object) -> Floats:
    """Three finite numbers, in any container."""
    with suppress(TypeError, ValueError):
        numbers = np.array(given)
        if numbers.shape == (3,) and numbers.dtype.kind in "iuf" and np.isfinite(numbers).all():
            return numbers.astype(float)
    raise TeeterError(f"{name}: {given!r:.60} is not a vector. Give x, y and z, such as (100, 0, 0).")


def point_of(placed: Placed, given: ArrayLike | None) -> Floats:
    point = vector("at", placed.pose.position if given is None else given)
    if math.dist(point, placed.pose.position) > NEAR_ENOUGH * placed.piece.reach:
        centre = ", ".join(f"{length:z.0f}" for length in placed.pose.position)
        raise TeeterError(f"at: that is not on '{placed.id}', which is at ({centre}). Give it in the table's axes.")
    return point


def balance(scenario: Source) -> Balance:
    """The statics of a scenario's start layout, or of the layout that its steps leave."""
    return balance_after(load(scenario), simulate)


def balance_after(scenario: Scenario, simulate: Callable[[Scenario], Ending]) -> Balance:
    """After its steps, if it has any."""
    if scenario.steps:
        return balance_of(scenario, simulate(scenario).scene)
    with error_at(scenario.origin):
        return Balance(scenario.name, analyse(scenario.start, scenario.material))


def balance_of(scenario: Scenario, scene: Scene) -> Balance:
    """Of a scene of the simulation."""
    with error_at(scenario.origin):
        return Balance(scenario.name, statics_of(scene, scenario.material))
