"""Sounds, made from sine waves, and how loud an impact is."""

import io
import math
import wave
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from sim.stack.layout import Event

RATE = 22_050
"""Samples a second. No sound is longer than a second."""

PEAK = 26_000
"""The largest sample: four fifths of what 16 bits hold."""

LOUDEST = 900.0
"""An impact at this speed (mm/s), as after a fall of 4 cm, clacks at full volume."""


class Tone(NamedTuple):
    """A sine wave that dies away. Times are in seconds."""

    start: float
    hertz: float
    decay: float


SOUNDS = {
    "clack": [Tone(0, 1180, 0.012), Tone(0, 1930, 0.008), Tone(0, 3150, 0.005), Tone(0, 420, 0.015)],
    "tick": [Tone(0, 880, 0.015), Tone(0, 1760, 0.008)],
    "stop": [Tone(0, 660, 0.12), Tone(0, 990, 0.1), Tone(0.12, 660, 0.18), Tone(0.12, 990, 0.12)],
    "coin": [Tone(0, 1047, 0.1), Tone(0.09, 1319, 0.1), Tone(0.18, 1568, 0.12), Tone(0.27, 2093, 0.25)],
    "rattle": [Tone(click / 22, 1900 if click % 2 else 1500, 0.008) for click in range(9)],
    "fanfare": [
        *(Tone(0.09 * beat, hertz, 0.07) for beat, hertz in enumerate((523, 659, 784, 659))),
        *(Tone(0.4, hertz, 0.18) for hertz in (523, 784, 1047, 1319)),
    ],
    "sigh": [Tone(0, 392, 0.09), Tone(0.16, 349, 0.09), Tone(0.32, 294, 0.2)],
    "crash": [
        Tone(start, hertz, 0.04) for start in (0, 0.13, 0.34, 0.45, 0.6) for hertz in (140, 390 - 90 * start, 640)
    ],
    "splash": [Tone(0.035 * drop, 380 + 170 * (7 * drop % 9), 0.03) for drop in range(11)],
    "oops": [Tone(0, 392, 0.14), Tone(0.18, 311, 0.25)],
}


@cache
def wav(name: str) -> bytes:
    time = np.arange(RATE) / RATE
    signal = np.zeros(RATE)
    for tone in SOUNDS[name]:
        since = np.maximum(0, time - tone.start)
        signal += np.sin(2 * np.pi * tone.hertz * since) * np.exp(-since / tone.decay)
    samples = (PEAK * signal / abs(signal).max()).astype("<i2")
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(samples.itemsize)
        file.setframerate(RATE)
        file.writeframes(np.trim_zeros(samples, "b").tobytes())
    return data.getvalue()


def impact_volume(events: Iterable[Event]) -> float:
    """Of the clack for the hardest impact among these, from 0 for none to 1."""
    speed = max((event.speed for event in events if event.kind == "impact"), default=0)
    return min(1, math.sqrt(speed / LOUDEST))
