"""A scenario that is ready to run: read, checked, and with every name spelt one way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sim.catalogue import Source, read
from sim.errors import TeeterError, at, spelling
from sim.physics.moves import PATIENCE
from sim.pieces.animals import ANIMALS
from sim.pieces.piece import Piece
from sim.pieces.sets import by_name, find, used
from sim.referee.roll import ANY, Roll
from sim.scenario.format import (
    LONGEST,
    MOST_PIECES,
    Dice,
    Expect,
    Nudge,
    Place,
    Remove,
    ScenarioFile,
    Shake,
    Step,
    Wait,
)
from sim.stack.layout import TABLE, Layout, Placed
from sim.stack.material import Material


@dataclass(frozen=True)
class Scenario:
    name: str
    pieces: Mapping[str, Piece] = field(default_factory=dict)
    """Those that the steps place, or the dice show."""
    start: Layout = ()
    steps: tuple[Step, ...] = ()
    material: Material = field(default_factory=Material)
    roll: Roll | None = None
    expect: Expect = field(default_factory=Expect)
    gentle: bool = True
    patience: float = PATIENCE
    origin: str = "scenario"
    """Where it came from, for errors."""


def load(source: Source, instead: Sequence[Piece] = ()) -> Scenario:
    """Pieces given `instead` take the place of those of the same names."""
    with read(source) as (table, path):
        if "race" in table:
            raise TeeterError("this is a jungle race, with no tower. Use `teeter run`, or `sim.race.run`.")
        return _resolve(ScenarioFile.read(table), path, instead)


def _resolve(file: ScenarioFile, path: Path, instead: Sequence[Piece]) -> Scenario:
    sets = [*used(file.use, path), file.cut()]
    replaced = {piece.name.casefold() for piece in instead}
    own = by_name([*instead, *(piece for pieces in sets for piece in pieces if piece.name.casefold() not in replaced)])
    ids: list[str] = []
    start, steps, pieces = [], [], {}
    for number, entry in enumerate(file.start, 1):
        with at(f"start {number}"):
            piece = find(entry.piece, own)
            start.append(Placed(_claim(entry.id or piece.name, ids), piece, entry.pose(entry.z)))
    for number, step in enumerate(file.step, 1):
        with at(f"step {number}"):
            match step:
                case Place():
                    piece = find(step.place, own)
                    pieces[piece.name] = piece
                    on = step.on and spelling(step.on, [*ids, TABLE], "piece on the table called")
                    step = step.model_copy(
                        update={"place": piece.name, "on": on, "id": _claim(step.id or piece.name, ids)}
                    )
                case Nudge():
                    step = step.model_copy(update={"nudge": spelling(step.nudge, ids, "piece on the table called")})
                case Remove():
                    step = Remove(remove=spelling(step.remove, ids, "piece on the table called"))
                    ids.remove(step.remove)
            steps.append(step)
    seconds = sum(s.wait if isinstance(s, Wait) else s.seconds if isinstance(s, Shake) else 0 for s in steps)
    if seconds > LONGEST:
        raise TeeterError(f"the steps wait and shake for {seconds:g} s in all. Shorten them to {LONGEST:g} s.")
    with at("roll"):
        roll = _roll(file.roll, [instead, *sets], own) if file.roll else None
        pieces |= {name: own[name] for name in (roll.animals if roll else ()) if name in own}
    with at("expect"):
        expect = _expect(file.expect, ids)
    return Scenario(
        file.name or path.stem,
        pieces,
        tuple(start),
        tuple(steps),
        file.material,
        roll,
        expect,
        file.gentle,
        file.patience,
        str(path),
    )


def _claim(id: str, ids: list[str]) -> str:
    """Add a new piece's id to those on the table."""
    if id.casefold() in (taken.casefold() for taken in (TABLE, *ids)):
        raise TeeterError(
            f"the id '{id}' is taken. Give this piece one of its own, such as id = \"{id} {len(ids) + 1}\"."
        )
    if len(ids) == MOST_PIECES:
        raise TeeterError(f"the table holds at most {MOST_PIECES} pieces. Remove some first.")
    ids.append(id)
    return id


def _roll(dice: Dice, sets: Sequence[Sequence[Piece]], own: Mapping[str, Piece]) -> Roll:
    """The animals are those listed, or else the first four that the dice could have come from."""
    faces = {face.casefold() for face in (dice.bottom, dice.top)} - {ANY}
    groups = [[piece.name for piece in pieces] for pieces in sets]
    *used, inline = groups
    everyone = [name for group in used for name in group]
    fours = [group for group in (*used, everyone, ANIMALS, inline) if len(group) == len(ANIMALS)]
    fitting = (group for group in fours if faces <= {name.casefold() for name in group})
    animals = tuple(find(name, own).name for name in dice.animals or next(fitting, fours[0]))
    if len(set(animals)) < len(animals):
        raise TeeterError("the animals must be four different pieces. Name each once.")
    bottom, top = (spelling(face, [*animals, ANY], "face on the dice called") for face in (dice.bottom, dice.top))
    return Roll(bottom, top, animals)


def _expect(expect: Expect, ids: list[str]) -> Expect:
    def spell(id: str, *others: str) -> str:
        return spelling(id, [*ids, *others], "piece left at the end called")

    return expect.model_copy(
        update={
            "order": expect.order and tuple(map(spell, expect.order)),
            "contacts": expect.contacts and tuple((spell(a, TABLE), spell(b, TABLE)) for a, b in expect.contacts),
            "moved": {spell(id): bounds for id, bounds in expect.moved.items()},
        }
    )
