"""Whether a layout balances, how far its table may tilt, and where it gives way."""

import math
from dataclasses import dataclass

from sim.stack.layout import SIDES, Layout
from sim.stack.material import Material
from sim.stack.pose import Vector
from sim.statics.plane import require_apart, require_plane
from sim.statics.program import UNHELD, Force, Program
from sim.statics.program import Joint as Joint


@dataclass(frozen=True)
class Statics:
    balanced: bool
    margins: dict[str, float]
    """For each side of the table, how far it can go down (degrees)."""
    weakest: Joint | None = None
    weak_points: tuple[Vector, ...] = ()
    contacts: tuple[tuple[str, str], ...] = ()
    forces: tuple[Force, ...] = ()

    @property
    def tilt_margin(self) -> float:
        return min(self.margins.values())

    @property
    def towards(self) -> str | None:
        """The side whose tilt breaks the balance first."""
        return _first_side(self.margins) if self.balanced and self.weakest else None

    def __str__(self) -> str:
        if not self.weakest:
            return "There is nothing on the table."
        lower, upper, fails = self.weakest
        what = f"{upper} {fails} on the {lower}." if lower else f"{upper} rests on nothing."
        return (
            f"At a tilt of {self.tilt_margin:.1f}° to the {self.towards}, the {what}"
            if self.balanced
            else f"The {what}"
        )


def balanced(layout: Layout, friction: float) -> bool:
    require_plane(layout)
    if not layout:
        return True
    program = Program(layout, friction)
    return bool(program.unheld().fun < UNHELD) and not _loose(layout, program, friction)


def weigh(layout: Layout, material: Material) -> Statics:
    if not layout:
        return Statics(True, dict.fromkeys(SIDES, 90.0))
    require_plane(layout)
    require_apart(layout)
    program = Program(layout, material.friction)
    contacts = tuple(dict.fromkeys((program.ids[a], program.ids[b]) for a, b in program.bodies.T))
    failure = program.unheld()
    margins, holds = dict.fromkeys(SIDES, 0.0), bool(failure.fun < UNHELD)
    if loose := _loose(layout, program, material.friction if holds else None):
        return Statics(False, margins, Joint(None, loose, "falls"), (), contacts)
    if holds:
        tilts = {side: result for side in SIDES if (result := program.steepest(side)).success}
        margins |= {side: math.degrees(math.atan(max(0, result.x[-1]))) for side, result in tilts.items()}
        failure = tilts.get(_first_side(margins), failure)
    return Statics(
        holds, margins, *program.weakest(failure), contacts, program.forces(material.density) if holds else ()
    )


def _loose(layout: Layout, program: Program, friction: float | None) -> str | None:
    """The lowest piece with nothing under it, unless others squeeze it. Without a friction, none can.

    The program would hold a piece between two walls by a squeeze out of nowhere. Only walls that lean on it do that.
    """
    borne = program.borne()
    loose = [placed for body, placed in enumerate(layout, 1) if body not in borne]
    if loose and (friction is None or balanced(tuple(placed for placed in layout if placed not in loose), friction)):
        return min(loose, key=lambda placed: placed.pose.z).id
    return None


def _first_side(margins: dict[str, float]) -> str:
    """Of sides that tie but for the solver's rounding, always the same one."""
    return min(margins, key=lambda side: round(margins[side], 3))
