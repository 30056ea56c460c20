"""What Watch and `teeter view` ask of anything that they show."""

from typing import Protocol

from sim.draw.camera import Camera
from sim.window.ui.canvas import Canvas

VERDICT_TIME = 2.5
"""How a recorded game ended is shown this long (s) before the next begins."""


class Reel(Protocol):
    """A moment is a time from its start, in seconds."""

    @property
    def seconds(self) -> float:
        """Its length."""

    def aim_camera(self, camera: Camera, moment: float, seconds: float) -> None:
        """Let the camera glide for so many seconds towards what there is to see at that moment."""

    def draw(self, canvas: Canvas, moment: float, bottom: float) -> None:
        """With no card lower on the page than `bottom`."""

    def clack_volume(self, start: float, end: float) -> float:
        """Of the loudest clack after one moment and up to another, or 0 if there is none."""
