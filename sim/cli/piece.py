"""teeter piece import, info and export"""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from sim.cli.output import Json, Pieces, note, say_json
from sim.cli.piece_story import say_cutout, say_measures, say_solid
from sim.errors import TeeterError, at, spelling
from sim.pieces.meshes.recipe import AXES, Recipe

if TYPE_CHECKING:
    from sim.pieces.notes import Note
    from sim.pieces.piece import Piece
    from sim.workshop.check import Facts
    from sim.workshop.options import ImportOptions
    from sim.workshop.solid_check import SolidFacts

piece = typer.Typer(
    rich_markup_mode=None,
    help="Import, check and export your own animals.\n\n\b\nExample:\n  teeter piece import whale.svg --out zoo.toml",
)

Which = Annotated[
    list[str] | None, typer.Argument(metavar="[SET.toml] [NAME]...", help="By default, all of the set, or our four.")
]
Picture = Annotated[Path | None, typer.Option(metavar="F.png", help="Draw it, as PNG, SVG or PDF.")]
BEECH_DENSITY = 710

Density = Annotated[float, typer.Option(metavar="KG/M3", help="For the mass; that of beech by default.")]


class Imported(NamedTuple):
    facts: "Facts | SolidFacts"
    entry: dict[str, Any]
    """For the set's file."""
    notes: list["Note"]


def _check_length(value: float | None) -> float | None:
    if value is not None and not (math.isfinite(value) and 0 < value <= 1000):
        raise typer.BadParameter("give millimetres, above 0 and up to 1000.")
    return value


def _millimetres(help: str) -> Any:
    return typer.Option(metavar="MM", help=help, callback=_check_length)


@piece.command("import")
def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="SVG, DXF, STL, OBJ, PLY, GLB, glTF or 3MF.")],
    out: Annotated[Path, typer.Option(metavar="SET.toml", help="The piece set to add it to, or to begin.")],
    name: Annotated[str | None, typer.Option(metavar="N", help="By default, the file's.")] = None,
    height: Annotated[float | None, _millimetres("Scale it to this height.")] = None,
    thickness: Annotated[float | None, _millimetres("By default, that of a flat mesh, or else 14.")] = None,
    unit: Annotated[str | None, typer.Option(metavar="mm|cm|m|in|px|pt", help="What the file's numbers are.")] = None,
    up: Annotated[str | None, typer.Option(metavar="AXIS", help="Of a mesh: x, y, z, -x, -y or -z.")] = None,
    body: Annotated[int, typer.Option(metavar="N", help="Of several separate bodies; 1 is the largest.")] = 1,
    tolerance: Annotated[float | None, _millimetres("How far the outline may stray; about 0.1 by default.")] = None,
    keep_background: Annotated[bool, typer.Option("--keep-background", help="A box behind it all is wood.")] = False,
    fill_holes: Annotated[bool, typer.Option("--fill-holes", help="Paint holes rather than cut them.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Take the place of a piece of the same name.")] = False,
    density: Density = BEECH_DENSITY,
    picture: Picture = None,
    as_json: Json = False,
    solid: Annotated[bool, typer.Option("--solid", help="Keep a mesh in 3D, rather than flatten it.")] = False,
    fit: Annotated[float | None, _millimetres("How far what collides may stray; 2% of a solid by default.")] = None,
) -> None:
    """Make a piece from a drawing or a mesh, and add it to a set.

    \b
    Examples:
      teeter piece import whale.svg --out zoo.toml --height 40 --picture whale.png
      teeter piece import camel.stl --out zoo.toml --unit in
      teeter piece import mug.stl --out kitchen.toml --solid
    """
    from sim.pieces.units import MILLIMETRES
    from sim.workshop.options import ImportOptions
    from sim.workshop.set_file import add_to_set, namesakes_in

    name = _piece_name(file.stem if name is None else name)
    _check_outputs(file, out, picture)
    options = ImportOptions(
        name=name,
        height=height,
        thickness=thickness,
        unit=spelling(unit, MILLIMETRES, "--unit") if unit else None,
        up=spelling(up.removeprefix("+"), AXES, "axis for --up called") if up else None,
        body=body,
        tolerance=tolerance,
        keep_background=keep_background,
        fill_holes=fill_holes,
    )
    if solid:
        namesakes_in(out, name, replace=replace)  # Before the long work.
        facts, entry, notes = _import_solid(file, options, fit, out, _density(density))
    elif fit is not None:
        raise TeeterError("--fit is for a solid. Add --solid, or give a cut-out's --tolerance.")
    else:
        facts, entry, notes = _import_cutout(file, options, _density(density))
    if picture:
        _draw([facts], picture)
    replaced = add_to_set(name, entry, out, replace=replace)

    for text, routine in notes:
        note(f"note: {text}" if routine else f"warning: {text}")
    if density != BEECH_DENSITY:
        note(f"note: --density is only for the mass shown here. To keep it, add `density = {density:g}` to the piece.")
    if as_json:
        say_json(facts.measures() | {"notes": [each.text for each in notes]})
    else:
        say_measures(facts.measures(), "green")
    done = f"Replaced it in {out}" if replaced else f"Added it to {out}"
    note(f"{done}, and saved {picture}" if picture else done)


def _import_cutout(file: Path, options: "ImportOptions", density: float) -> Imported:
    from sim.pieces.notes import Note
    from sim.workshop.check import Facts
    from sim.workshop.importer import import_piece
    from sim.workshop.set_file import entry_of

    imported, notes = import_piece(file, options)
    facts = Facts(imported, density)
    if facts.thin_parts:
        where = "`teeter piece info --picture` shows them."
        notes.append(Note(f"Parts of it are thinner than {facts.thinnest:g} mm. {where}"))
    return Imported(facts, entry_of(imported), notes)


def _import_solid(file: Path, options: "ImportOptions", fit: float | None, out: Path, density: float) -> Imported:
    from sim.workshop.solid_check import SolidFacts
    from sim.workshop.solid_importer import import_solid

    if flags := options.flat_flags():
        raise TeeterError(f"{flags[0]} is for a cut-out, and means nothing with --solid. Leave one of them out.")
    recipe = Recipe(options.unit, options.height, options.up, fit)
    imported, entry, notes = import_solid(file, options.name, recipe, out)
    return Imported(SolidFacts(imported, density), entry, notes)


@piece.command()
def info(
    which: Which = None,
    pieces: Pieces = None,
    thinnest: Annotated[float, _millimetres("Narrower wood is too thin to cut.")] = 3,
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

    density = _density(density)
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
        _draw(chosen, picture)
        note(f"Saved {picture}")


@piece.command()
def export(
    out: Annotated[Path, typer.Option(metavar="F.stl|F.glb|F.svg", help="To print, to show, or to cut.")],
    which: Which = None,
    pieces: Pieces = None,
) -> None:
    """Write pieces as a watertight STL, a coloured GLB, or a true-size SVG cutting sheet.

    \b
    Examples:
      teeter piece export zoo.toml --out sheet.svg
      teeter piece export tiger --out tiger.stl
    """
    from sim.workshop import export

    export.export(_chosen(which, pieces), out)
    note(f"Saved {out}")


def _piece_name(name: str) -> str:
    from sim.files.tables import tidy_name

    try:
        return tidy_name(name)
    except ValueError as error:
        raise TeeterError(f"--name: {error}") from None


def _check_outputs(file: Path, out: Path, picture: Path | None) -> None:
    from sim.workshop.formats import can_import

    if can_import(out):
        raise TeeterError(f"{out}: --out is a piece set. End it in .toml; `teeter piece export` writes other files.")
    if picture and picture.resolve() in (file.resolve(), out.resolve()):
        raise TeeterError(f"{picture}: the picture would overwrite it. Give --picture another file.")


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


def _density(density: float) -> float:
    from sim.stack.material import Material

    with at("--density"):
        return Material.read({"density": density}).density


def _draw(pieces: list["Facts | SolidFacts"], path: Path) -> None:
    from sim.workshop.picture import draw_pieces

    draw_pieces(pieces, path)
