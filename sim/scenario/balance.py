"""The statics of a scenario."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from sim.catalogue import Source
from sim.errors import TeeterError, at
from sim.scenario.format import Tilt
from sim.scenario.result import tidy
from sim.scenario.runner import simulate
from sim.scenario.scenario import load
from sim.stack.layout import Layout, Scene
from sim.statics.balance import Joint, Statics, analyse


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
    scene = simulate(loaded)._scene if loaded.steps else Scene(loaded.start, (), at_rest=False)
    tilts = [0, *(step.tilt for step in loaded.steps if isinstance(step, Tilt))]
    with at(loaded.origin):
        if scene.lost:
            raise TeeterError(f"'{min(scene.lost)}' has left the table. Use `teeter run` to see why.")
        statics = analyse(scene.layout, loaded.material)
        # A twist of half a degree already makes contacts that the outlines do not show.
        if scene.at_rest and not tilts[-1] and not statics.balanced:
            raise TeeterError(
                "the pieces came to rest on a slight twist or a sharp corner, which statics in one plane cannot follow."
                " Use `teeter run` with a tilt step to test them."
            )
    return Balance(loaded.name, scene.layout, statics)
