"""The numbers that a sweep can set, and what each does to a scenario."""

import math
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from sim.errors import TeeterError, at, spelling, suggest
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


def label(key: str, scenario: object) -> str:
    if key in GENERAL:
        return GENERAL[key]
    part, *which, number = key.split(".")
    owner = f"the {'.'.join(which)}" if part == "pieces" else f"{part} {which[0]}"
    if part != "pieces" and isinstance(scenario, Mapping):
        entry = scenario[part][int(which[0]) - 1]
        owner = f"the {name}" if (name := entry.get("id") or entry.get("place") or entry.get("piece")) else owner
    return f"{number} of {owner} ({UNITS.get(number, 'mm')})"


def allowed(kind: str, margin: float, settings: Mapping[str, float]) -> float:
    """The "tilt" that statics allows, or the "shake" whose peak acceleration pulls sideways as hard."""
    frequency = settings.get("frequency", Shake(shake=0).frequency)
    return margin if kind == "tilt" else GRAVITY * math.tan(math.radians(margin)) / (2 * math.pi * frequency) ** 2


def names_in(scenario: Mapping[str, Any]) -> list[str]:
    """Of the pieces that it puts down."""
    entries = (*scenario.get("start", ()), *scenario.get("step", ()))
    return list(dict.fromkeys(name for entry in entries if (name := entry.get("piece") or entry.get("place"))))


def keys(scenario: Mapping[str, Any]) -> list[str]:
    found = [*GENERAL, *(f"pieces.{name}.thickness" for name in names_in(scenario))]
    for part in ("start", "step"):
        for number, entry in enumerate(scenario.get(part, ()), 1):
            kind = next((STEPS[key] for key in entry if key in STEPS), Start)
            found += [f"{part}.{number}.{key}" for key, field in kind.model_fields.items() if field.annotation is float]
    return found


def known(key: str, choices: list[str]) -> str:
    try:
        return spelling(f"material.{key}" if f"material.{key.casefold()}" in GENERAL else key, choices, "setting")
    except TeeterError:
        mend = suggest(key, choices)
        mend = mend if mend.endswith("?") else f"Choose from: {', '.join(GENERAL)}, or one such as step.2.x."
        raise TeeterError(f"there is no setting '{key}'. {mend}") from None


def steady(settings: Mapping[str, float]) -> dict[str, float]:
    """Those that decide which tower a steady hand builds."""
    return {key: value for key, value in settings.items() if key not in OF_THE_HAND | OF_THE_TABLE}


def apply(
    settings: Mapping[str, float], scenario: Mapping[str, Any], noise: Noise, margin: float = 0, towards: str = "right"
) -> tuple[dict[str, Any], Noise]:
    """Both, as a cell has them. The table is tilted and shaken last, `towards` the tower's weakest side."""
    changed, errors = deepcopy(dict(scenario)), noise.model_dump()
    steps, names = changed.setdefault("step", []), names_in(scenario)
    # A setting for one piece or step overrides that for all.
    for key, value in sorted(settings.items(), key=lambda setting: setting[0] not in GENERAL):
        match key.split("."):
            case ["material", name]:
                changed.setdefault("material", {})[name] = value
            case ["noise", name]:
                errors[name] = value
            case ["patience"]:
                changed["patience"] = value
            case ["drop"]:
                for step in (step for step in steps if "place" in step):
                    step["drop"] = value
            case ["start" | "step" as part, number, name]:
                changed[part][int(number) - 1][name] = value
            case [*_, "thickness"]:
                own = changed.setdefault("pieces", {})
                for name in (name for name in names if key in ("thickness", f"pieces.{name}.thickness")):
                    own[name] = (own.get(name) or table(animal(name))) | {"thickness": value}
    for kind, most in (("shake", 100), ("tilt", 90)):
        size = settings.get(kind)
        if (share := settings.get(f"{kind}_share")) is not None:
            size = min(most, round(share * allowed(kind, margin, settings), 3))
        if size is not None:
            more = {"frequency": settings["frequency"]} if kind == "shake" and "frequency" in settings else {}
            steps.append({kind: size, "towards": towards, **more})
    with at("noise"):
        return changed, Noise.read({key: error * settings.get("shakiness", 1) for key, error in errors.items()})
