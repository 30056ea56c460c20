"""The numbers that a sweep can set, and what each does to a scenario."""

import math
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from sim.errors import TeeterError, at, closest, spelling
from sim.pieces.animals import animal
from sim.pieces.sets import table
from sim.scenario.format import STEPS, Shake, Start
from sim.stack.material import GRAVITY
from sim.stack.noise import Noise

GENERAL = {
    "material.friction": "friction",
    "material.density": "density (kg/m³)",
    "material.restitution": "restitution",
    "noise.x": "error in x (mm)",
    "noise.y": "error in y (mm)",
    "noise.angle": "error in angle (°)",
    "noise.yaw": "error in yaw (°)",
    "shakiness": "shakiness (× the noise)",
    "thickness": "thickness (mm)",
    "drop": "drop height (mm)",
    "patience": "patience (s)",
    "tilt": "tilt (°)",
    "shake": "shake to either side (mm)",
    "tilt_share": "tilt (× what statics allows)",
    "shake_share": "shake (× what statics allows)",
    "frequency": "frequency of shaking (Hz)",
}
"""Each with its name in a plot."""

SHARES = {"tilt_share", "shake_share"}
OF_THE_HAND = {"noise.x", "noise.y", "noise.angle", "noise.yaw", "shakiness"}
OF_THE_TABLE = {"tilt", "shake", "frequency", *SHARES}

TABLE_MOVES = {"shake": 100, "tilt": 90}
"""The steps that a sweep can add at the end, in this order, each with the most that a scenario takes (mm, degrees)."""

SIZE_DIGITS = 3
"""A share of what statics allows is rounded to this (mm, degrees), as the margin itself is."""

UNITS = {
    "angle": "°",
    "lean": "°",
    "yaw": "°",
    "tilt": "°",
    "wait": "s",
    "seconds": "s",
    "frequency": "Hz",
    "speed": "mm/s",
}
"""Of the numbers in a start or step entry. All others are in mm."""


def label(key: str, scenario: object = None) -> str:
    """A setting's name in a plot. The table of the study's scenario, if it has one, names the piece of an entry."""
    if key in GENERAL:
        return GENERAL[key]
    part, _, rest = key.partition(".")
    which, _, quantity = rest.rpartition(".")
    owner = f"{part} {which}"
    if part == "pieces":
        owner = f"the {which}"
    elif isinstance(scenario, Mapping):
        entry = scenario[part][int(which) - 1]
        name = entry.get("id") or _piece_of(entry)
        if name:
            owner = f"the {name}"
    return f"{quantity} of {owner} ({UNITS.get(quantity, 'mm')})"


def keys(scenario: Mapping[str, Any]) -> list[str]:
    """All that a sweep can set in it."""
    found = list(GENERAL)
    found += [f"pieces.{name}.thickness" for name in _pieces_in(scenario)]
    for part in ("start", "step"):
        for number, entry in enumerate(scenario.get(part, ()), 1):
            found += [f"{part}.{number}.{quantity}" for quantity in _quantities_of(entry)]
    return found


def spelt(key: str, choices: list[str]) -> str:
    """The choice that a user's key means. Those of the material need no prefix."""
    in_full = f"material.{key}" if f"material.{key.casefold()}" in GENERAL else key
    try:
        return spelling(in_full, choices, "setting")
    except TeeterError:
        meant = closest(key, choices)
        advice = f"Did you mean '{meant}'?" if meant else f"Choose from: {', '.join(GENERAL)}, or one such as step.2.x."
        raise TeeterError(f"there is no setting '{key}'. {advice}") from None


def steady(settings: Mapping[str, float]) -> dict[str, float]:
    """Those that decide which tower a steady hand builds."""
    return {key: value for key, value in settings.items() if key not in OF_THE_HAND | OF_THE_TABLE}


def allowed(move: str, margin: float, settings: Mapping[str, float]) -> float:
    """The "tilt" that statics allows (degrees), or the "shake" whose peak acceleration pulls sideways as hard (mm)."""
    if move == "tilt":
        return margin
    frequency = settings.get("frequency", Shake(shake=0).frequency)
    sideways = GRAVITY * math.tan(math.radians(margin))
    return sideways / (2 * math.pi * frequency) ** 2


def noise_at(settings: Mapping[str, float], noise: Noise) -> Noise:
    """The study's noise, as a cell has it."""
    shakiness = settings.get("shakiness", 1)
    sizes = {name: settings.get(f"noise.{name}", size) * shakiness for name, size in noise}
    with at("noise"):
        return Noise.read(sizes)


def apply(
    settings: Mapping[str, float], scenario: Mapping[str, Any], margin: float = 0, towards: str = "right"
) -> dict[str, Any]:
    """A copy of a scenario's table, as a cell has it. The table moves last, `towards` the tower's weakest side."""
    changed = deepcopy(dict(scenario))
    changed.setdefault("step", [])
    general = [key for key in settings if key in GENERAL]
    particular = [key for key in settings if key not in GENERAL]
    for key in general + particular:  # So a setting for one piece or step overrides that for all.
        _set(changed, key, settings[key])
    for move in TABLE_MOVES:
        size = _size_of(move, settings, margin)
        if size is None:
            continue
        step = {move: size, "towards": towards}
        if move == "shake" and "frequency" in settings:
            step["frequency"] = settings["frequency"]
        changed["step"].append(step)
    return changed


def _set(scenario: dict[str, Any], key: str, value: float) -> None:
    """Settings of the hand and of the table change nothing here."""
    match key.split("."):
        case ["material", name]:
            scenario.setdefault("material", {})[name] = value
        case ["patience"]:
            scenario["patience"] = value
        case ["drop"]:
            for step in scenario["step"]:
                if "place" in step:
                    step["drop"] = value
        case ["start" | "step" as part, number, name]:
            scenario[part][int(number) - 1][name] = value
        case ["thickness"]:
            for name in _pieces_in(scenario):
                _set_thickness(scenario, name, value)
        case ["pieces", *dotted_name, "thickness"]:
            name = ".".join(dotted_name)
            if name in _pieces_in(scenario):  # Not every order has every piece.
                _set_thickness(scenario, name, value)


def _set_thickness(scenario: dict[str, Any], name: str, thickness: float) -> None:
    own = scenario.setdefault("pieces", {})
    piece = own.get(name) or table(animal(name))
    own[name] = piece | {"thickness": thickness}


def _size_of(move: str, settings: Mapping[str, float], margin: float) -> float | None:
    """None if the settings ask for no such move."""
    share = settings.get(f"{move}_share")
    if share is None:
        return settings.get(move)
    size = round(share * allowed(move, margin, settings), SIZE_DIGITS)
    return min(TABLE_MOVES[move], size)


def _pieces_in(scenario: Mapping[str, Any]) -> list[str]:
    """The names of those that it puts down."""
    entries = (*scenario.get("start", ()), *scenario.get("step", ()))
    names = [_piece_of(entry) for entry in entries]
    return [name for name in dict.fromkeys(names) if name]


def _piece_of(entry: Mapping[str, Any]) -> str | None:
    return entry.get("piece") or entry.get("place")


def _quantities_of(entry: Mapping[str, Any]) -> list[str]:
    """The keys that take a number in a start or step entry of this kind."""
    step_kinds = [STEPS[key] for key in entry if key in STEPS]
    kind = step_kinds[0] if step_kinds else Start
    return [key for key, field in kind.model_fields.items() if field.annotation is float]
