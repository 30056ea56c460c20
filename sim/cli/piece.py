"""teeter piece import, info and export"""

import dataclasses
import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from sim.cli.output import BAD_INPUT, Json, Pieces, complain, note, say, say_json, say_table
from sim.errors import TeeterError, at, spelling
from sim.files.reading import count_as_input
from sim.pieces.recipe import AXES, Recipe

if TYPE_CHECKING:
    from sim.pieces.piece import Piece
    from sim.pieces.units import Note
    from sim.workshop.facts import Facts, SolidFacts
    from sim.workshop.sketch import ImportOptions

# What these commands share

Picture = Annotated[Path | None, typer.Option(metavar="F.png", help="Draw it, as PNG, SVG or PDF.")]
BEECH_DENSITY = 710

Density = Annotated[float, typer.Option(metavar="KG/M3", help="For the mass; that of beech by default.")]


def _check_length(value: float | None) -> float | None:
    if value is not None and not 0 < value <= 1000:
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
    note(f"Saved {path}")


# What they say of a piece

MOST_STANCES = 12
"""In a table."""

MOST_SPOTS = 12


def say_measures(measures: dict[str, Any], colour: str) -> None:
    is_solid = "parts" in measures
    thickness = f"{measures['thickness']:.1f}" if is_solid else f"{measures['thickness']:g}"
    words = "{name}: {width:.1f} mm wide, {height:.1f} mm high and {} mm thick; {mass:.1f} g."
    holes = {0: "", 1: " It has 1 hole."}.get(measures.get("holes", 0), " It has {holes} holes.")
    say((words + holes).format(thickness, **measures), colour)
    if is_solid and measures["fit"]:
        parts = "one convex part" if measures["parts"] == 1 else f"{measures['parts']} convex parts"
        say("It collides as {}, within {strays:.2f} mm of the mesh. The fit is {fit:g} mm.".format(parts, **measures))


def say_cutout(facts: "Facts") -> None:
    figures = facts.to_dict()
    say_measures(figures, "cyan")
    x, z = figures["centre_of_mass"]
    say(f"Its centre of mass is {x:.1f} mm from the left and {z:.1f} mm up.")
    _say_thin(figures, facts.thinnest, "lower left")
    headings = {"angle": "Stands at angle", "sideways": "Tips sideways at", "forwards": "Tips forwards at"}
    rows = [[f"{stance[key]:z.1f}°" for key in headings] for stance in figures["stances"]]
    _say_stances(list(headings.values()), rows)


def say_solid(facts: "SolidFacts") -> None:
    figures = facts.to_dict()
    say_measures(figures, "cyan")
    x, y, z = figures["centre_of_mass"]
    say(f"Its centre of mass is {x:.1f} mm from the left, {y:.1f} mm from the front and {z:.1f} mm up.")
    if normal := figures["flat_side"]:
        _, sides = max(zip(map(abs, normal), ("left and right", "near and far", "upper and lower"), strict=True))
        say(f"As it is modelled, its {sides} sides count as flat, so it may not lie on them.")
    else:
        say("It has no flat sides, so it may lie any way up.")
    _say_thin(figures, facts.thinnest, "lower left front")
    rows = []
    for pose, margin, rolls in facts.rests:
        tips = f"{margin:.1f}°, and rolls" if rolls else f"{margin:.1f}°"
        rows.append([f"{pose.angle:z.1f}°", f"{pose.lean:z.1f}°", tips])
    _say_stances(["Rests at angle", "and lean", "Tips at"], rows)


def _say_thin(figures: dict[str, Any], thinnest: float, corner: str) -> None:
    spots = [f"({', '.join(f'{length:.0f}' for length in part['at'])})" for part in figures["thin_parts"]]
    more = f" and {len(spots) - MOST_SPOTS} more places" if len(spots) > MOST_SPOTS else ""
    if spots:
        say(
            f"It is thinner than {thinnest:g} mm at {', '.join(spots[:MOST_SPOTS])}{more}, from the {corner}.", "yellow"
        )
    else:
        say(f"It is nowhere thinner than {thinnest:g} mm.")


def _say_stances(headings: list[str], rows: list[list[str]]) -> None:
    say_table(headings, rows[:MOST_STANCES] or [["none", "", ""]])
    if len(rows) > MOST_STANCES:
        say(f"… and in {len(rows) - MOST_STANCES} shakier ways.")
    say()


# Importing


class Imported(NamedTuple):
    facts: "Facts | SolidFacts"
    entry: dict[str, Any]
    """For the set's file."""
    notes: list["Note"]


def import_(
    file: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="SVG, DXF, STL, OBJ, PLY, GLB, glTF, 3MF or URDF.")
    ],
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
    turn: Annotated[float | None, typer.Option(metavar="DEGREES", help="Turn a solid about the upright.")] = None,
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
    from sim.files.writing import require_writable
    from sim.pieces.sets import OWN_KEYS
    from sim.pieces.units import MILLIMETRES
    from sim.workshop.set_file import add_to_set, namesakes_in
    from sim.workshop.sketch import ImportOptions

    _check_outputs(file, out, picture)
    if name is not None and len(file) > 1:
        raise TeeterError("--name is for one file. Leave it out, and each piece takes its file's name.")
    if fit is not None and not solid:
        raise TeeterError("--fit is for a solid. Add --solid, or give a cut-out's --tolerance.")
    if turn is not None and not solid:
        raise TeeterError("--turn is for a solid. Add --solid, or give --up.")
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
    if solid and (flags := options.flat_flags()):
        raise TeeterError(f"{flags[0]} is for a cut-out, and means nothing with --solid. Leave one of them out.")
    recipe = Recipe(options.unit, height, options.up, fit, turn)

    added = []
    for path in file:
        try:
            named = dataclasses.replace(options, name=_piece_name(path.stem if name is None else name))
            place = f"{path}: " if len(file) > 1 else ""
            if solid:
                namesakes_in(out, named.name, replace=replace)  # Before the long work.
                imported = _import_solid(path, named.name, recipe, out, density, place)
            else:
                imported = _import_cutout(path, named, density, place)
            if picture:
                require_writable(picture)  # It may be a texture that has just been read.
            kept = add_to_set(named.name, imported.entry, out, replace=replace)
        except TeeterError as error:
            complain(error)
            if as_json and len(file) > 1:
                say_json({"file": str(path), "error": str(error)})
            continue
        own = {OWN_KEYS[key]: value for key, value in (kept or {}).items() if key in ("colour", "density", "mass")}
        facts = dataclasses.replace(imported.facts, piece=dataclasses.replace(imported.facts.piece, **own))  # type: ignore[arg-type]
        _tell(imported._replace(facts=facts), kept, out, as_json=as_json)
        added.append(facts)

    if added and density != BEECH_DENSITY:
        note(f"note: --density is only for the mass shown here. To keep it, add `density = {density:g}` to the piece.")
    if added and picture:
        draw(added, picture)
    if len(added) < len(file):
        raise typer.Exit(BAD_INPUT)


def _tell_notes(notes: list["Note"], place: str) -> None:
    for text, routine in notes:
        note(f"{'note' if routine else 'warning'}: {place}{text}")


def _tell(imported: Imported, kept: dict[str, Any] | None, out: Path, *, as_json: bool) -> None:
    """`kept` is of the piece whose place it took."""
    from sim.pieces.piece import BEECH

    if as_json:
        say_json(imported.facts.measures() | {"notes": [each.text for each in imported.notes]})
    else:
        say_measures(imported.facts.measures(), "green")
    keeping = f", and kept its {', '.join(kept)}" if kept else ""
    note(f"Added it to {out}" if kept is None else f"Replaced it in {out}{keeping}")
    colour = imported.entry.get("colour", BEECH)
    if kept and colour not in (BEECH, kept.get("colour", colour)):
        note(f'warning: the drawing has another colour. To use that, write colour = "{colour}" in the set.')


def _import_cutout(file: Path, options: "ImportOptions", density: float, place: str) -> Imported:
    from sim.pieces.units import Note
    from sim.workshop.facts import Facts
    from sim.workshop.importer import import_piece
    from sim.workshop.set_file import entry_of

    imported, notes = import_piece(file, options)
    facts = Facts(imported, density)
    if facts.thin_parts:
        where = "`teeter piece info --picture` shows them."
        notes.append(Note(f"Parts of it are thinner than {facts.thinnest:g} mm. {where}"))
    _tell_notes(notes, place)
    return Imported(facts, entry_of(imported), notes)


def _import_solid(file: Path, name: str, given: Recipe, out: Path, density: float, place: str) -> Imported:
    from sim.pieces.meshes.cache import packed_form
    from sim.workshop.facts import THINNEST, facts_of
    from sim.workshop.solid_importer import entry_for, read_model, settled, solid_of, with_urdf_mass

    notes: list[Note] = []
    with at(file):
        model = read_model(file)
        recipe = settled(given, model, notes)
        entry = entry_for(file, recipe, out)
    notes += model.notes
    _tell_notes(notes, place)  # Before the long work, so that a wrong guess can be stopped.
    told = len(notes)
    packed_form(file, recipe, model)
    if model.file.kind == "urdf":
        entry = with_urdf_mass(entry, file, model, recipe, notes)
    _tell_notes(notes[told:], place)
    return Imported(facts_of(solid_of(name, entry, file), density, THINNEST), entry, notes)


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
    for file in (*files, out):
        count_as_input(file)
    if picture:
        from sim.draw.figures import picture_format

        picture_format(picture)
        require_writable(picture)


# The commands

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
    thinnest: Annotated[float, millimetres("Anything narrower is too thin to cut or to print.")] = 3,
    density: Density = BEECH_DENSITY,
    picture: Picture = None,
    as_json: Json = False,
) -> None:
    """Give each piece's size, mass and ways to stand, where it is too thin, and how well a solid's parts fit.

    \b
    Example:
      teeter piece info zoo.toml --picture zoo.png
    """
    from sim.workshop.facts import SolidFacts, facts_of

    density = checked_density(density)
    chosen = [facts_of(each, density, thinnest) for each in _chosen(which, pieces)]
    for facts in chosen:
        if as_json:
            say_json(facts.to_dict())
        elif isinstance(facts, SolidFacts):
            say_solid(facts)
        else:
            say_cutout(facts)
    if picture:
        draw(chosen, picture)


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
