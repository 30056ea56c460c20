"""teeter piece import, info and export"""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli.output import Json, Pieces, note, say, say_json, say_table
from sim.errors import TeeterError, at, spelling

if TYPE_CHECKING:
    from sim.pieces.piece import Piece
    from sim.workshop.check import Facts

MOST_STANCES = 12
"""In the table that `info` prints."""

AXES = ("x", "y", "z", "-x", "-y", "-z")

piece = typer.Typer(
    rich_markup_mode=None,
    help="Import, check and export your own animals.\n\n\b\nExample:\n  teeter piece import whale.svg --out zoo.toml",
)

Which = Annotated[
    list[str] | None, typer.Argument(metavar="[SET.toml] [NAME]...", help="By default, all of the set, or our four.")
]
Picture = Annotated[Path | None, typer.Option(metavar="F.png", help="Draw it, as PNG, SVG or PDF.")]
Density = Annotated[float, typer.Option(metavar="KG/M3", help="For the mass; that of beech by default.")]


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
    density: Density = 710,
    picture: Picture = None,
    as_json: Json = False,
) -> None:
    """Make a piece from a drawing or a mesh, and add it to a set.

    \b
    Examples:
      teeter piece import whale.svg --out zoo.toml --height 40 --picture whale.png
      teeter piece import camel.stl --out zoo.toml --unit in
    """
    from sim.pieces.notes import Note
    from sim.pieces.units import MILLIMETRES
    from sim.workshop.check import Facts
    from sim.workshop.importer import import_piece
    from sim.workshop.options import ImportOptions
    from sim.workshop.set_file import add_to_set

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
    imported, notes = import_piece(file, options)
    facts = Facts(imported, _density(density))
    if facts.thin_parts:
        where = "`teeter piece info --picture` shows them."
        notes.append(Note(f"Parts of it are thinner than {facts.thinnest:g} mm. {where}"))
    if picture:
        _draw([facts], picture)
    replaced = add_to_set(imported, out, replace=replace)

    for text, routine in notes:
        note(f"note: {text}" if routine else f"warning: {text}")
    if as_json:
        say_json(facts.measures() | {"notes": [each.text for each in notes]})
    else:
        say(_measures(facts), "green")
    done = f"Replaced it in {out}" if replaced else f"Added it to {out}"
    note(f"{done}, and saved {picture}" if picture else done)


@piece.command()
def info(
    which: Which = None,
    pieces: Pieces = None,
    thinnest: Annotated[float, _millimetres("Narrower wood is too thin to cut.")] = 3,
    density: Density = 710,
    picture: Picture = None,
    as_json: Json = False,
) -> None:
    """Give each piece's size, mass and ways to stand, and find parts that are too thin to cut.

    \b
    Example:
      teeter piece info zoo.toml --picture zoo.png
    """
    from sim.workshop.check import Facts

    chosen = [Facts(each, _density(density), thinnest) for each in _chosen(which, pieces)]
    for facts in chosen:
        if as_json:
            say_json(facts.to_dict())
        else:
            _say_facts(facts)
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
    return word.lower().endswith(".toml") or Path(word).is_file()


def _density(density: float) -> float:
    from sim.stack.material import Material

    with at("--density"):
        return Material.read({"density": density}).density


def _draw(pieces: list["Facts"], path: Path) -> None:
    from sim.workshop.picture import draw_pieces

    draw_pieces(pieces, path)


def _measures(facts: "Facts") -> str:
    words = "{name}: {width:.1f} mm wide, {height:.1f} mm high and {thickness:g} mm thick; {mass:.1f} g."
    return words.format(**facts.measures())


def _say_facts(facts: "Facts") -> None:
    figures = facts.to_dict()
    say(_measures(facts), "cyan")
    x, z = figures["centre_of_mass"]
    say(f"Its centre of mass is {x:.1f} mm from the left and {z:.1f} mm up.")
    spots = ["({:.0f}, {:.0f})".format(*part["at"]) for part in figures["thin_parts"]]
    if spots:
        say(f"It is thinner than {facts.thinnest:g} mm at {', '.join(spots)}, from the lower left.", "yellow")
    else:
        say(f"It is nowhere thinner than {facts.thinnest:g} mm.")
    _say_stances(figures["stances"])


def _say_stances(stances: list[dict[str, float]]) -> None:
    headings = {"angle": "Stands at angle", "sideways": "Tips sideways at", "forwards": "Tips forwards at"}
    rows = [[f"{stance[key]:z.1f}°" for key in headings] for stance in stances[:MOST_STANCES]]
    say_table(list(headings.values()), rows or [["none", "", ""]])
    if len(stances) > MOST_STANCES:
        say(f"… and in {len(stances) - MOST_STANCES} shakier ways.")
    say()
