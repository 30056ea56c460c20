"""The state of the keyboard and the mouse."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from sim.window.input.actions import Bindings, Held


@dataclass
class Devices:
    keys: set[str] = field(default_factory=set)
    """Those that are down, of the ones that the screen uses."""
    pointer: tuple[float, float] = (0.0, 0.0)
    """In points from the top left."""
    pointing: bool = False
    """Whether the pointer was used more lately than the keys."""

    def held(self, bindings: Iterable[Bindings]) -> Held:
        return Held([each.actions[key] for each in bindings for key in self.keys if key in each.actions])
