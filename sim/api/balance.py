"""`sim.balance`, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from sim.errors import TeeterError, at
from sim.files.catalogue import Source
from sim.numbers import tidy
from sim.scenario.runner import Ending, simulate
from sim.scenario.scenario import Scenario, load
from sim.stack.layout import Scene
from sim.statics.balance import Force, Joint, Statics, analyse, analyse_at_rest


@dataclass(frozen=True)
class Balance:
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

    def __str__(self) -> str:
        return str(self._statics)

    def to_dict(self) -> dict[str, Any]:
        """What `teeter balance --json` prints."""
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
        }

    def save_picture(self, path: str | PathLike[str]) -> None:
        """Draw the forces and the weakest joint, as PNG, SVG or PDF."""
        from sim.draw.diagrams import draw_forces

        draw_forces(self.name, self._statics, Path(path))


def balance(scenario: Source) -> Balance:
    """The statics of a scenario's start layout, or of the layout that its steps leave."""
    return balance_after(load(scenario), simulate)


def balance_after(scenario: Scenario, simulate: Callable[[Scenario], Ending]) -> Balance:
    """After its steps, if it has any."""
    if scenario.steps:
        return balance_of(scenario, simulate(scenario).scene)
    with at(scenario.origin):
        return Balance(scenario.name, analyse(scenario.start, scenario.material))


def balance_of(scenario: Scenario, scene: Scene) -> Balance:
    """Of a scene of the simulation."""
    with at(scenario.origin):
        if scene.lost:
            raise TeeterError(f"'{min(scene.lost)}' has left the table. Use `teeter run` to see why.")
        judge = analyse_at_rest if scene.at_rest else analyse
        return Balance(scenario.name, judge(scene.layout, scenario.material))
