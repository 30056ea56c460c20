"""A scenario that is ready to run: read, checked, and with every name spelt one way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from sim.errors import TeeterError, at, folded, spelling
from sim.files.catalogue import Source, read
from sim.physics.moves import PATIENCE
from sim.pieces.animals import ANIMALS
from sim.pieces.piece import Piece
from sim.pieces.sets import by_name, find, used
from sim.referee.roll import ANY, Roll
from sim.referee.rules import ALL_RULES, Rule
from sim.scenario.format import (
    LONGEST,
    Dice,
    Expect,
    Nudge,
    Place,
    PuzzleTable,
    Remove,
    ScenarioFile,
    Start,
    Step,
    seconds_of,
)
from sim.stack.layout import MOST_PIECES, TABLE, Layout, Placed
from sim.stack.material import Material


@dataclass(frozen=True)
class Scenario:
    name: str
    own: Mapping[str, Piece] = field(default_factory=dict)
    """The user's pieces, by name. Our animals are known besides."""
    start: Layout = ()
    steps: tuple[Step, ...] = ()
    material: Material = field(default_factory=Material)
    roll: Roll | None = None
    rules: frozenset[Rule] = ALL_RULES
    expect: Expect = field(default_factory=Expect)
    gentle: bool = True
    patience: float = PATIENCE
    origin: str = "scenario"
    """Where it came from, for errors."""
    puzzle: PuzzleTable | None = None

    @property
    def pieces(self) -> dict[str, Piece]:
        """Those that the steps place, and the user's own that the dice show."""
        placed = [step.place for step in self.steps if isinstance(step, Place)]
        shown = [name for name in self.roll.animals if name in self.own] if self.roll else []
        return {name: find(name, self.own) for name in (*placed, *shown)}


def load(source: Source, instead: Sequence[Piece] = ()) -> Scenario:
    """Pieces given `instead` take the place of those of the same names."""
    with read(source) as (table, path):
        if "race" in table:
            raise TeeterError("this is a jungle race, with no tower. Use `teeter run`, or `sim.race.run`.")
        return _resolve(ScenarioFile.read(table), path, instead)


def start_piece(entry: Start, own: Mapping[str, Piece], ids: list[str]) -> Placed:
    """`ids` are those on the table. The new one is added to them."""
    piece = find(entry.piece, own)
    id = _claim(entry.id or piece.name, ids)
    return Placed(id, piece, entry.pose(entry.z), entry.fixed)


def spelt(step: Step, own: Mapping[str, Piece], ids: list[str]) -> Step:
    """The step with every name spelt as it is known. `ids` are those on the table, and are brought up to date."""
    kind = "piece on the table called"
    match step:
        case Place():
            name = find(step.place, own).name
            on = step.on and spelling(step.on, [*ids, TABLE], kind)
            id = _claim(step.id or name, ids)
            return step.model_copy(update={"place": name, "on": on, "id": id})
        case Nudge():
            return step.model_copy(update={"nudge": spelling(step.nudge, ids, kind)})
        case Remove():
            id = spelling(step.remove, ids, kind)
            ids.remove(id)
            return Remove(remove=id)
    return step


def _resolve(file: ScenarioFile, path: Path, instead: Sequence[Piece]) -> Scenario:
    in_files = used(file.use, path)
    inline = file.cut(path.parent)
    replaced = {folded(piece.name) for piece in instead}
    kept = [piece for piece in chain(*in_files, inline) if folded(piece.name) not in replaced]
    own = by_name([*instead, *kept])
    ids: list[str] = []
    start = []
    for number, entry in enumerate(file.start, 1):
        with at(f"start {number}"):
            start.append(start_piece(entry, own, ids))
    steps = []
    for number, step in enumerate(file.step, 1):
        with at(f"step {number}"):
            steps.append(spelt(step, own, ids))
    seconds = seconds_of(steps)
    if seconds > LONGEST:
        raise TeeterError(f"the steps wait and shake for {seconds:g} s in all. Shorten them to {LONGEST:g} s.")
    with at("roll"):
        roll = _roll(file.roll, [instead, *in_files], inline, own) if file.roll else None
    with at("expect"):
        expect = _expect(file.expect, ids)
    return Scenario(
        name=file.name or path.stem,
        own=own,
        start=tuple(start),
        steps=tuple(steps),
        material=file.material,
        roll=roll,
        rules=frozenset(file.rules),
        expect=expect,
        gentle=file.gentle,
        patience=file.patience,
        origin=str(path),
        puzzle=file.puzzle,
    )


def _claim(id: str, ids: list[str]) -> str:
    """Add a new piece's id to those on the table."""
    taken = {folded(other) for other in (TABLE, *ids)}
    if folded(id) in taken:
        example = f'id = "{id} {len(ids) + 1}"'
        raise TeeterError(f"the id '{id}' is taken. Give this piece one of its own, such as {example}.")
    if len(ids) == MOST_PIECES:
        raise TeeterError(f"the table holds at most {MOST_PIECES} pieces. Remove some first.")
    ids.append(id)
    return id


def _roll(dice: Dice, sets: Sequence[Sequence[Piece]], inline: Sequence[Piece], own: Mapping[str, Piece]) -> Roll:
    names = dice.animals or _likely_animals(dice, sets, inline)
    animals = tuple(find(name, own).name for name in names)
    if len(set(animals)) < len(animals):
        raise TeeterError("the animals must be four different pieces. Name each once.")
    bottom = spelling(dice.bottom, [*animals, ANY], "face on the dice called")
    top = spelling(dice.top, [*animals, ANY], "face on the dice called")
    return Roll(bottom, top, animals)


def _likely_animals(dice: Dice, sets: Sequence[Sequence[Piece]], inline: Sequence[Piece]) -> Sequence[str]:
    """The first four that the dice could have come from: a set, all sets together, ours, or the file's own."""
    groups = [[piece.name for piece in pieces] for pieces in (*sets, chain(*sets))]
    groups += [list(ANIMALS), [piece.name for piece in inline]]
    fours = [group for group in groups if len(group) == len(ANIMALS)]

    faces = {folded(dice.bottom), folded(dice.top)} - {ANY}
    for four in fours:
        if faces.issubset(folded(name) for name in four):
            return four
    return fours[0]  # The error will then name these.


def _expect(expect: Expect, ids: list[str]) -> Expect:
    """With every id spelt as it is known."""
    kind = "piece left at the end called"
    spots = [spot.replace(piece=spot.piece and spelling(spot.piece, ids, kind)) for spot in expect.reaches]
    changes: dict[str, object] = {"reaches": tuple(spots)}
    if expect.order:
        changes["order"] = tuple(spelling(id, ids, kind) for id in expect.order)
    if expect.contacts:
        changes["contacts"] = tuple(tuple(spelling(id, [*ids, TABLE], kind) for id in pair) for pair in expect.contacts)
    changes["moved"] = {spelling(id, ids, kind): bounds for id, bounds in expect.moved.items()}
    return expect.model_copy(update=changes)
