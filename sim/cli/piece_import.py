"""teeter piece import"""

import dataclasses
import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from sim.cli.output import BAD_INPUT, Json, complain, note, say_json
from sim.cli.piece_options import BEECH_DENSITY, Density, Picture, checked_density, draw, millimetres
from sim.cli.piece_story import say_measures
from sim.errors import TeeterError, spelling
from sim.pieces.meshes.recipe import AXES, Recipe

if TYPE_CHECKING:
    from sim.pieces.notes import Note
    from sim.workshop.check import Facts
    from sim.workshop.options import ImportOptions
    from sim.workshop.solid_check import SolidFacts


class Imported(NamedTuple):
    facts: "Facts | SolidFacts"
    entry: dict[str, Any]
    """For the set's file."""
    notes: list["Note"]


def import_(
    file: Annotated[list[Path], typer.Argument(metavar="FILE...", help="SVG, DXF, STL, OBJ, PLY, GLB, glTF or 3MF.")],
    out: Annotated[Path, typer.Option(metavar="SET.toml", help="The piece set to add it to, or to begin.")],
    name: Annotated[str | None, typer.Option(metavar="N", help="By default, the file's.")] = None,
    height: Annotated[float | None, millimetres("Scale it to this height.")] = None,
    thickness: Annotated[float | None, millimetres("By default, that of a flat mesh, or else 14.")] = None,
    unit: Annotated[str | None, typer.Option(metavar="mm|cm|m|in|px|pt", help="What the file's numbers are.")] = None,
    up: Annotated[str | None, typer.Option(metavar="AXIS", help="Of a mesh: x, y, z, -x, -y or -z.")] = None,
    body: Annotated[int, typer.Option(metavar="N", help="Of several separate bodies; 1 is the largest.")] = 1,
    tolerance: Annotated[float | None, millimetres("How far the outline may stray; about 0.1 by default.")] = None,
    keep_background: Annotated[
        bool | None, typer.Option("--keep-background/--drop-background", help="A box round it all is wood, or is not.")
    ] = None,
    cut: Annotated[
        list[str] | None, typer.Option(metavar="LAYER|COLOUR", help="Cut only these lines; or all, or none. Repeat it.")
    ] = None,
    touching: Annotated[str | None, typer.Option(metavar="join|cut", help="For closed shapes that meet.")] = None,
    fill_holes: Annotated[bool, typer.Option("--fill-holes", help="Paint holes rather than cut them.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Take the place of a piece of the same name.")] = False,
    density: Density = BEECH_DENSITY,
    picture: Picture = None,
    as_json: Json = False,
    solid: Annotated[bool, typer.Option("--solid", help="Keep a mesh in 3D, rather than flatten it.")] = False,
    fit: Annotated[float | None, millimetres("How far what collides may stray; 2% of a solid by default.")] = None,
) -> None:
    """Make a piece from each drawing or mesh, and add it to a set.

    A file that is refused does not stop the others.

    \b
    Examples:
      teeter piece import whale.svg --out zoo.toml --height 40 --picture whale.png
      teeter piece import plate.dxf camel.svg --out zoo.toml --cut red
      teeter piece import camel.stl --out zoo.toml --unit in
      teeter piece import mug.stl --out kitchen.toml --solid
    """
    from sim.pieces.units import MILLIMETRES
    from sim.workshop.options import ImportOptions
    from sim.workshop.set_file import add_to_set, namesakes_in

    _check_outputs(file, out, picture)
    if name is not None and len(file) > 1:
        raise TeeterError("--name is for one file. Leave it out, and each piece takes its file's name.")
    if fit is not None and not solid:
        raise TeeterError("--fit is for a solid. Add --solid, or give a cut-out's --tolerance.")
    density = checked_density(density)
    options = ImportOptions(
        name="",
        height=height,
        thickness=thickness,
        unit=spelling(unit, MILLIMETRES, "--unit") if unit else None,
        up=spelling(up.removeprefix("+"), AXES, "axis for --up called") if up else None,
        body=body,
        tolerance=tolerance,
        keep_background=keep_background,
        cut=tuple(cut or ()),
        touching=spelling(touching, ("join", "cut"), "--touching") if touching else None,
        fill_holes=fill_holes,
    )
    added = []
    for path in file:
        try:
            named = dataclasses.replace(options, name=_piece_name(path.stem if name is None else name))
            if solid:
                namesakes_in(out, named.name, replace=replace)  # Before the long work.
            imported = _import_solid(path, named, fit, out, density) if solid else _import_cutout(path, named, density)
            replaced = add_to_set(named.name, imported.entry, out, replace=replace)
        except TeeterError as error:
            complain(error)
            if as_json and len(file) > 1:
                say_json({"file": str(path), "error": str(error)})
            continue
        _tell(imported, f"{path}: " if len(file) > 1 else "", as_json=as_json)
        note(f"Replaced it in {out}" if replaced else f"Added it to {out}")
        added.append(imported.facts)
    if added and density != BEECH_DENSITY:
        note(f"note: --density is only for the mass shown here. To keep it, add `density = {density:g}` to the piece.")
    if added and picture:
        draw(added, picture)
        note(f"Saved {picture}")
    if len(added) < len(file):
        raise typer.Exit(BAD_INPUT)


def _tell(imported: Imported, place: str, *, as_json: bool) -> None:
    facts, _, notes = imported
    for text, routine in notes:
        note(f"{'note' if routine else 'warning'}: {place}{text}")
    if as_json:
        say_json(facts.measures() | {"notes": [each.text for each in notes]})
    else:
        say_measures(facts.measures(), "green")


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


def _piece_name(name: str) -> str:
    from sim.files.tables import tidy_name

    try:
        return tidy_name(unicodedata.normalize("NFC", name))  # macOS keeps a letter and its accent apart.
    except ValueError as error:
        raise TeeterError(f"--name: {error}") from None


def _check_outputs(files: list[Path], out: Path, picture: Path | None) -> None:
    from sim.files.writing import require_writable
    from sim.workshop.formats import can_import

    if can_import(out):
        raise TeeterError(f"{out}: --out is a piece set. End it in .toml; `teeter piece export` writes other files.")
    if picture:
        from sim.draw.figures import picture_format

        if picture.resolve() in map(Path.resolve, (*files, out)):
            raise TeeterError(f"{picture}: the picture would overwrite it. Give --picture another file.")
        picture_format(picture)
        require_writable(picture)
