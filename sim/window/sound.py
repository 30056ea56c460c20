"""Sounds, made from sine waves, and the ears that hear impacts in how pieces move."""

import io
import math
import wave
from collections.abc import Iterable

import numpy as np

from sim.physics.settings import TICK
from sim.stack.layout import Placed
from sim.stack.pose import Vector

RATE = 22_050

SOUNDS: dict[str, list[tuple[float, float, float]]] = {
    # Partials, each as (start in s, pitch in Hz, decay in s).
    "clack": [(0, 1180, 0.012), (0, 1930, 0.008), (0, 3150, 0.005), (0, 420, 0.015)],
    "tick": [(0, 880, 0.015), (0, 1760, 0.008)],
    "stop": [(0, 660, 0.12), (0, 990, 0.1), (0.12, 660, 0.18), (0.12, 990, 0.12)],
    "coin": [(0, 1047, 0.1), (0.09, 1319, 0.1), (0.18, 1568, 0.12), (0.27, 2093, 0.25)],
    "rattle": [(click / 22, 1500 + 400 * (click % 2), 0.008) for click in range(9)],
    "oops": [(0, 392, 0.14), (0.18, 311, 0.25)],
}

FAINTEST, LOUDEST = 15.0, 900.0
"""Sudden losses of falling speed (mm/s) that give the softest and the loudest clack."""


def wav(name: str) -> bytes:
    time = np.arange(RATE) / RATE
    samples = np.zeros(RATE)
    for start, pitch, decay in SOUNDS[name]:
        since = np.maximum(0, time - start)
        samples += np.sin(2 * np.pi * pitch * since) * np.exp(-since / decay)
    samples = np.trim_zeros((26_000 * samples / abs(samples).max()).astype("<i2"), "b")
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    return data.getvalue()


class Ears:
    """They need only poses, so a record sounds like the game."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[Vector, float]] = {}

    def listen(self, layout: Iterable[Placed], airborne: str | None = None) -> float:
        """Call after every tick. Gives the volume of the hardest landing, or 0. A hand in the air makes no sound."""
        hardest, before, self._seen = 0.0, self._seen, {}
        for placed in layout:
            position, falling = before.get(placed.id, (placed.pose.position, 0.0))
            now = max(0, position[2] - placed.pose.z) / TICK * (math.dist(position, placed.pose.position) < 60)
            self._seen[placed.id] = (placed.pose.position, now)
            if placed.id != airborne and now < 0.6 * falling:
                hardest = max(hardest, falling - now)
        return min(1, math.sqrt(hardest / LOUDEST)) if hardest > FAINTEST else 0
