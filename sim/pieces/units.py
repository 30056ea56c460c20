"""How large the numbers in a file are, and the notes in which an import says what it assumed."""

from dataclasses import dataclass
from typing import NamedTuple

from sim.errors import TeeterError
from sim.pieces.piece import LARGEST, SMALLEST


class Note(NamedTuple):
    """Something that was assumed, dropped or repaired."""

    text: str
    routine: bool = False
    """It is usual, and no cause for a warning."""


MILLIMETRES = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "px": 25.4 / 96, "pt": 25.4 / 72, "pc": 25.4 / 6}
"""In each unit."""

SMALLEST_TOY = 10.0
LARGEST_TOY = 300.0
"""A size that rests on a guess is believed only between these (mm)."""


@dataclass(frozen=True)
class Unit:
    """What a file says of its unit."""

    millimetres: float | None
    doubt: str = ""
    """Why that is unknown, or only assumed, in words for the user."""
    for_screen: bool = False
    """It was drawn for a screen, so there is no reason to think that its numbers are millimetres or metres."""


def choose_scale(unit: Unit, across: float, notes: list[Note], dashes: str = "--") -> float:
    """The millimetres in each unit, for something that is so many units across. A file's keys have no `dashes`."""
    if not unit.millimetres or unit.doubt:
        return _guess(unit, across, notes, dashes)
    size = unit.millimetres * across
    rounded = float(f"{size:.4g}")
    doubt = f"the file's own unit makes it {rounded:,g} mm across"
    if not SMALLEST <= size <= LARGEST:
        return _guess(Unit(None, doubt), across, notes, dashes)
    if not _is_toy(size):
        notes.append(Note(f"{_sentence(doubt)} If that is wrong, give {dashes}height or {dashes}unit."))
    return unit.millimetres


def _guess(unit: Unit, across: float, notes: list[Note], dashes: str) -> float:
    """The first likely unit that makes a toy of it."""
    guesses = {}
    size = f"is {across:.4g} units"
    if not unit.for_screen:
        guesses = {"millimetres": MILLIMETRES["mm"], "metres": MILLIMETRES["m"]}
    elif unit.millimetres:
        guesses = {"that": unit.millimetres}
        size = f"would be {across * unit.millimetres:.4g} mm"
    for name, millimetres in guesses.items():
        if _is_toy(millimetres * across):
            text = f"{_sentence(unit.doubt)} Assumed {name}. If the size is wrong, give {dashes}height or {dashes}unit."
            notes.append(Note(text))
            return millimetres
    advice = f"Give its {dashes}height in mm, or the file's {dashes}unit."
    raise TeeterError(f"its size is unclear: {unit.doubt}, and it {size} across. {advice}")


def _is_toy(size: float) -> bool:
    return SMALLEST_TOY <= size <= LARGEST_TOY


def _sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."
