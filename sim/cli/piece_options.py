"""What the piece commands share."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.errors import at

if TYPE_CHECKING:
    from sim.workshop.check import Facts
    from sim.workshop.solid_check import SolidFacts

Picture = Annotated[Path | None, typer.Option(metavar="F.png", help="Draw it, as PNG, SVG or PDF.")]
BEECH_DENSITY = 710

Density = Annotated[float, typer.Option(metavar="KG/M3", help="For the mass; that of beech by default.")]


def _check_length(value: float | None) -> float | None:
    if value is not None and not (math.isfinite(value) and 0 < value <= 1000):
        raise typer.BadParameter("give millimetres, above 0 and up to 1000.")
    return value


def millimetres(help: str) -> Any:
    return typer.Option(metavar="MM", help=help, callback=_check_length)


def checked_density(density: float) -> float:
    from sim.stack.material import Material

    with at("--density"):
        return Material.read({"density": density}).density


def draw(pieces: list["Facts | SolidFacts"], path: Path) -> None:
    from sim.workshop.picture import draw_pieces

    draw_pieces(pieces, path)
