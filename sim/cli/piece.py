"""teeter piece import, info and export"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.output import Json, Pieces, note, say_json
from sim.cli.piece_import import import_
from sim.cli.piece_options import BEECH_DENSITY, Density, Picture, checked_density, draw, millimetres
from sim.cli.piece_story import say_cutout, say_solid
from sim.errors import TeeterError

if TYPE_CHECKING:
    from sim.pieces.piece import Piece

piece = typer.Typer(
    rich_markup_mode=None,
    help="Import, check and export your own animals.\n\n\b\nExample:\n  teeter piece import whale.svg --out zoo.toml",
)

Which = Annotated[
    list[str] | None, typer.Argument(metavar="[SET.toml] [NAME]...", help="By default, all of the set, or our four.")
]

MOST_COPIES = 100
WIDEST_KERF = 5

piece.command("import")(import_)


@piece.command()
def info(
    which: Which = None,
    pieces: Pieces = None,
    thinnest: Annotated[float, millimetres("Narrower wood is too thin to cut.")] = 3,
    density: Density = BEECH_DENSITY,
    picture: Picture = None,
    as_json: Json = False,
) -> None:
    """Give each piece's size, mass and ways to stand, and what is too thin to cut or how well a solid fits.

    \b
    Example:
      teeter piece info zoo.toml --picture zoo.png
    """
    from sim.pieces.cutout import cutout
    from sim.pieces.solid import Solid
    from sim.workshop.check import Facts
    from sim.workshop.solid_check import SolidFacts

    density = checked_density(density)
    chosen = [
        SolidFacts(each, density) if isinstance(each, Solid) else Facts(cutout(each), density, thinnest)
        for each in _chosen(which, pieces)
    ]
    for facts in chosen:
        if as_json:
            say_json(facts.to_dict())
        elif isinstance(facts, SolidFacts):
            say_solid(facts)
        else:
            say_cutout(facts)
    if picture:
        draw(chosen, picture)
        note(f"Saved {picture}")


@piece.command()
def export(
    out: Annotated[Path, typer.Option(metavar="FILE", help="STL or 3MF to print, GLB to show, SVG or DXF to cut.")],
    which: Which = None,
    pieces: Pieces = None,
    copies: Annotated[int, typer.Option(metavar="N", min=1, max=MOST_COPIES, help="Of each piece.")] = 1,
    kerf: Annotated[float, typer.Option(metavar="MM", help="Allow for a beam or a blade this wide.")] = 0,
    engrave: Annotated[bool, typer.Option("--engrave", help="Put the paint on the sheet, to be engraved.")] = False,
) -> None:
    """Write pieces as a watertight mesh, a coloured model, or a true-size cutting sheet.

    \b
    Examples:
      teeter piece export zoo.toml --out sheet.svg --copies 2 --kerf 0.15 --engrave
      teeter piece export tiger --out tiger.stl
    """
    from sim.workshop import export

    if not 0 <= kerf <= WIDEST_KERF:
        raise TeeterError(f"--kerf is {kerf:g}. Give 0 to {WIDEST_KERF} mm; a laser's is about 0.15.")
    export.export(_chosen(which, pieces) * copies, out, kerf, engrave=engrave)
    note(f"Saved {out}")


def _chosen(which: list[str] | None, path: Path | None) -> list["Piece"]:
    """The pieces that are named, or else all of the set, or else our four. The first word may be the set."""
    from sim.pieces.animals import ANIMALS
    from sim.pieces.sets import find, read_set

    names = list(which or ())
    if not path and names and _is_set(names[0]):
        path = Path(names.pop(0))
    own = {each.name: each for each in read_set(path)} if path else {}
    wanted = names or own or ANIMALS
    return [find(name, own) for name in wanted]


def _is_set(word: str) -> bool:
    from sim.pieces.sets import BUNDLED

    return word.lower().endswith(".toml") or word in BUNDLED or Path(word).is_file()
