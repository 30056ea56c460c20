"""teeter piece import, info and export"""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli.output import Json, Pieces, note, say, say_json, say_table
from sim.errors import TeeterError, at, spelling

if TYPE_CHECKING:
    from sim.pieces.piece import Piece

piece = typer.Typer(
    rich_markup_mode=None,
    help="Import, check and export your own animals.\n\n\b\nExample:\n  teeter piece import whale.svg --out zoo.toml",
)

Which = Annotated[
    list[str] | None, typer.Argument(metavar="[SET.toml] [NAME]...", help="By default, all of the set, or our four.")
]
Picture = Annotated[Path | None, typer.Option(metavar="F.png", help="Draw it, as PNG, SVG or PDF.")]
Density = Annotated[float, typer.Option(metavar="KG/M3", help="For the mass; that of beech by default.")]


def _length(value: float | None) -> float | None:
    if value is not None and not (math.isfinite(value) and 0 < value <= 1000):
        raise typer.BadParameter("give millimetres, above 0 and up to 1000.")
    return value


def _millimetres(help: str) -> Any:
    return typer.Option(metavar="MM", help=help, callback=_length)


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
    from sim.files.tables import tidy_name
    from sim.workshop.carve import DRAWINGS, MESHES, Wishes, carve
    from sim.workshop.check import Facts
    from sim.workshop.shelf import shelve
    from sim.workshop.sketch import MILLIMETRES, Aside

    try:
        name = tidy_name(file.stem if name is None else name)
    except ValueError as error:
        raise TeeterError(f"--name: {error}") from None
    if out.suffix.lower()[1:] in (*DRAWINGS, *MESHES):
        raise TeeterError(f"{out}: --out is a piece set. End it in .toml; `teeter piece export` writes other files.")
    if picture and picture.resolve() in (file.resolve(), out.resolve()):
        raise TeeterError(f"{picture}: the picture would overwrite it. Give --picture another file.")
    unit = unit and spelling(unit, MILLIMETRES, "--unit")
    up = up and spelling(up.removeprefix("+"), ["x", "y", "z", "-x", "-y", "-z"], "axis for --up called")
    made, notes = carve(file, Wishes(name, height, thickness, unit, up, body, tolerance, keep_background, fill_holes))
    facts = Facts(made, _density(density))
    if facts.thin_parts():
        notes.append(f"Parts of it are thinner than {facts.thinnest:g} mm. `teeter piece info --picture` shows them.")
    if picture:
        from sim.workshop.picture import draw_pieces

        draw_pieces([facts], picture)
    replaced = shelve(made, out, replace=replace)
    for words in notes:
        note(f"{'note' if isinstance(words, Aside) else 'warning'}: {words}")
    if as_json:
        say_json(facts.measures() | {"notes": notes})
    else:
        say(_measures(facts.measures()), "green")
    note(f"{'Replaced it in' if replaced else 'Added it to'} {out}" + f", and saved {picture}" * bool(picture))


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
    for facts in (each.to_dict() for each in chosen):
        if as_json:
            say_json(facts)
            continue
        say(_measures(facts), "cyan")
        say("Its centre of mass is {:.1f} mm from the left and {:.1f} mm up.".format(*facts["centre_of_mass"]))
        if spots := [f"({x:.0f}, {z:.0f})" for x, z in (part["at"] for part in facts["thin_parts"])]:
            say(f"It is thinner than {thinnest:g} mm at {', '.join(spots)}, from the lower left.", "yellow")
        else:
            say(f"It is nowhere thinner than {thinnest:g} mm.")
        rows = [[f"{way[key]:z.1f}°" for key in ("angle", "sideways", "forwards")] for way in facts["stances"][:12]]
        say_table(("Stands at angle", "Tips sideways at", "Tips forwards at"), rows or [["none", "", ""]])
        say(f"… and in {len(facts['stances']) - 12} shakier ways.\n" if len(facts["stances"]) > 12 else "")
    if picture:
        from sim.workshop.picture import draw_pieces

        draw_pieces(chosen, picture)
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


def _chosen(which: list[str] | None, path: Path | None) -> list["Piece"]:
    from sim.pieces.animals import ANIMALS
    from sim.pieces.sets import find, read_set

    names = list(which or ())
    if not path and names and (names[0].lower().endswith(".toml") or Path(names[0]).is_file()):
        path = Path(names.pop(0))
    own = {each.name: each for each in read_set(path)} if path else {}
    return [find(name, own) for name in names or own or ANIMALS]


def _density(density: float) -> float:
    from sim.stack.material import Material

    with at("--density"):
        return Material.read({"density": density}).density


def _measures(facts: dict[str, Any]) -> str:
    return "{name}: {width:.1f} mm wide, {height:.1f} mm high and {thickness:g} mm thick; {mass:.1f} g.".format(**facts)
