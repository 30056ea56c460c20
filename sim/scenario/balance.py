"""The statics of a scenario."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from sim.errors import TeeterError, at
from sim.scenario.result import tidy
from sim.scenario.runner import simulate
from sim.scenario.scenario import Scenario, Source, load
from sim.stack.layout import Layout
from sim.statics.balance import Joint, Statics, weigh


@dataclass(frozen=True)
class Balance:
    """What `sim.balance` returns. Angles are in degrees."""

    name: str
    _layout: Layout = field(repr=False)
    _statics: Statics = field(repr=False)

    @property
    def balanced(self) -> bool:
        return self._statics.balanced

    @property
    def tilt_margin(self) -> float:
        return self._statics.tilt_margin

    @property
    def margins(self) -> dict[str, float]:
        """How far each side of the table can go down."""
        return dict(self._statics.margins)

    @property
    def weakest(self) -> Joint | None:
        return self._statics.weakest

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
            "weakest": self.weakest and self.weakest._asdict(),
            "contacts": [list(pair) for pair in self._statics.contacts],
        }

    def save_picture(self, path: str | PathLike[str]) -> None:
        """Draw the forces and the weakest joint, as PNG, SVG or PDF."""
        from sim.diagram.forces import draw_forces

        draw_forces(self.name, self._layout, self._statics, Path(path))


def balance(scenario: Source) -> Balance:
    """The statics of a scenario's start layout, or of the layout that its steps leave."""
    loaded = load(scenario)
    layout = _end(loaded) if loaded.steps else loaded.start
    with at(loaded.origin):
        return Balance(loaded.name, layout, weigh(layout, loaded.material))


def _end(scenario: Scenario) -> Layout:
    scene = simulate(scenario)._scene
    if scene.lost:
        raise TeeterError(f"{scenario.origin}: '{min(scene.lost)}' has left the table. Use `teeter run` to see why.")
    return scene.layout
