"""Refusing what no trial could run, before a study begins and not hours into it."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.errors import TeeterError, at
from sim.physics.world import World
from sim.scenario.runner import set_out
from sim.scenario.scenario import Scenario, load
from sim.stack.noise import Noise
from sim.study import settings
from sim.study.format import Sweep

SAMPLE_MARGIN = 1
"""Stands in for a tower's tilt margin (degrees), which is not known yet."""


def require_room_at_start(scenario: Scenario) -> None:
    """Refuse start pieces that are inside something."""
    with World(scenario.material) as world:
        set_out(scenario, world)


def checked_sweep(sweep: Sweep, samples: Sequence[Mapping[str, Any]], noise: Noise) -> Sweep:
    """With its keys in their own spelling. The samples are scenarios like those that it will change."""
    sample_with = {key: sample for sample in samples for key in settings.keys(sample)}
    keys = [settings.spelt(key, list(sample_with)) for key in sweep]
    _require_compatible(keys)
    for key in keys:
        _require_effect(key, samples)
    checked = dict(zip(keys, sweep.values(), strict=True))
    for key, values in checked.items():
        _try_value(key, min(values), sample_with[key], noise)
        _try_value(key, max(values), sample_with[key], noise)
    return checked


def _require_compatible(keys: Sequence[str]) -> None:
    if len(set(keys)) < len(keys):
        raise TeeterError("a setting is there twice. Give each once.")
    for move in settings.TABLE_MOVES:
        if move in keys and f"{move}_share" in keys:
            raise TeeterError("a tilt or shake is there both as a size and as a share. Give one of the two.")
    shakes = "shake" in keys or "shake_share" in keys
    if "frequency" in keys and not shakes:
        raise TeeterError("frequency is that of a swept shake. Add shake = 2, say, or sweep step.N.frequency.")


def _require_effect(key: str, samples: Sequence[Mapping[str, Any]]) -> None:
    if key.startswith("step.") and not all(key in settings.keys(sample) for sample in samples):
        raise TeeterError(f"some orders are too short for {key}. Study those by themselves.")
    needs_places = key == "drop" or key in settings.OF_THE_HAND
    if needs_places and not any("place" in step for step in samples[0]["step"]):
        raise TeeterError(f"{key} acts only on place steps, and the scenario has none. Add one.")


def _try_value(key: str, value: float, sample: Mapping[str, Any], noise: Noise) -> None:
    chosen = {"shake": 0, key: value}  # A frequency needs a shake to act on.
    with at(f"{key} = {value:g}"):
        settings.noise_at(chosen, noise)
        require_room_at_start(load(settings.apply(chosen, sample, SAMPLE_MARGIN)))
