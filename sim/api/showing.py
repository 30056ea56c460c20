"""Answers that can draw themselves."""

from abc import ABC, abstractmethod
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Shown(ABC):
    @abstractmethod
    def _figure(self) -> "Figure": ...

    def save_picture(self, path: str | PathLike[str]) -> None:
        """As PNG, SVG or PDF."""
        from sim.draw.figures import save_figure

        save_figure(self._figure(), Path(path))

    def _repr_png_(self) -> bytes:
        """For notebooks."""
        from sim.draw.figures import rendered

        return rendered(self._figure(), "png")
