"""What the window plays with, and what it remembers from one day to the next."""

import os
import zlib
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

import tomlkit
from pydantic import Field, StrictBool

from sim.errors import TeeterError
from sim.files.locking import turn_at
from sim.files.reading import read_toml
from sim.files.tables import Name, Number, Table, one_of, version
from sim.files.writing import free_path, write_atomically
from sim.games.duel.bot import LEVELS
from sim.games.turns.report import MOST_PLAYERS
from sim.pieces.animals import ANIMALS
from sim.pieces.piece import Piece
from sim.pieces.sets import read_set
from sim.play.assistant import Assists
from sim.race.bots import BOTS, HUMAN
from sim.race.rules import COLOURS

FORMAT = 2

PERSON = "person"
BUDDY = "buddy"
"""The computer for small children, which keeps pace with them in a duel."""

RECENT = 5
"""It goes by so many duels."""

LONGEST_NAME = 14
"""That a player can type."""

FEWEST_COMPETITORS = 3
MOST_COMPETITORS = 7
FEWEST_RACERS = 2

LONGEST_HEAD_START = 300
"""In seconds: half of the longest duel."""

HeadStart = Annotated[Number, Field(ge=-LONGEST_HEAD_START, le=LONGEST_HEAD_START)]


class Profile(Table):
    """Of whoever plays on one side of the table."""

    name: Name | None = None
    assists: Assists = Field(default_factory=Assists)


class HeadStarts(Table):
    """In seconds, for the left player. A negative one is for the right."""

    against_computer: HeadStart = 0
    against_person: HeadStart = 0


class Competitor(Table):
    """In a tournament, or in taking turns."""

    name: Name
    plays: Annotated[str, one_of((PERSON, BUDDY, *LEVELS), "player")] = PERSON
    assists: Assists = Field(default_factory=Assists)

    @property
    def level(self) -> str | None:
        """Of a bot."""
        return None if self.plays == PERSON else self.plays


def _first_competitors() -> tuple[Competitor, ...]:
    return Competitor(name="Player 1"), Competitor(name="Player 2"), Competitor(name="Player 3", plays="easy")


class RaceSetUp(Table):
    players: Annotated[
        tuple[Annotated[str, one_of((HUMAN, *BOTS), "player")], ...],
        Field(min_length=FEWEST_RACERS, max_length=len(COLOURS)),
    ] = (HUMAN, "greedy")
    easy: StrictBool = False


def _first_two() -> tuple[Competitor, ...]:
    return Competitor(name="Player 1"), Competitor(name="Player 2")


class TurnsSetUp(Table):
    players: tuple[Competitor, ...] = Field(default_factory=_first_two, min_length=1, max_length=MOST_PLAYERS)
    team: StrictBool = False


class Animals(Table):
    set: str = "herd"
    """A bundled name, or a whole path."""
    four: tuple[Name, ...] = ()
    """That are chosen for a duel."""


class Preferences(Table):
    format: Annotated[int, version(FORMAT)] = FORMAT
    sound: StrictBool = True
    full_screen: StrictBool = False
    calm: StrictBool = False
    """Whether motion is turned down."""
    lesson_seen: StrictBool = False
    animals: Animals = Field(default_factory=Animals)
    left: Profile = Field(default_factory=Profile)
    right: Profile = Field(default_factory=Profile)
    head_start: HeadStarts = Field(default_factory=HeadStarts)
    tournament: tuple[Competitor, ...] = Field(
        default_factory=_first_competitors, min_length=FEWEST_COMPETITORS, max_length=MOST_COMPETITORS
    )
    turns: TurnsSetUp = Field(default_factory=TurnsSetUp)
    race: RaceSetUp = Field(default_factory=RaceSetUp)
    rebound: dict[Name, dict[Name, Name]] = Field(default_factory=dict)
    """For each set of keys, the actions that the player has given another key."""
    best: dict[Name, Number] = Field(default_factory=dict)
    """Best results, by what they are of."""
    recent_times: tuple[Annotated[Number, Field(ge=0, le=10_000)], ...] = Field(default=(), max_length=RECENT)
    """How long a tower has lately taken whoever plays the computer (s)."""


def best_name(what: str, pieces: Iterable[Piece]) -> str:
    """Each set of pieces has best results of its own. Their names may be too long to spell out."""
    # The carved animals have the names of the flat ones.
    each = (f"carved {piece.name}" if piece.name in ANIMALS and not piece.is_flat else piece.name for piece in pieces)
    names = "\n".join(sorted(each))
    return f"{what} {zlib.crc32(names.encode()):08x}"


class Memory:
    """Preferences, and the folder in which they are kept. Without one, they last until the window closes.

    Another window may have the same file. So each writes only what it has changed, into the file as it then is.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.path = folder / "preferences.toml" if folder else None
        self.trouble = ""
        """Why they cannot be read or kept, for the app to tell."""
        self.preferences = Preferences()
        if self.path:
            found = _read(self.path)
            self.preferences = found.preferences
            self.trouble = found.trouble
        self._saved = self.preferences
        """As they were when this window last read or wrote them."""

    def change(self, **keys: object) -> None:
        self.preferences = self.preferences.replace(**keys)
        if self.path is None or self.preferences == self._saved:
            return
        try:
            with turn_at(self.path):
                self._save(self.path)
        except TeeterError:
            self.trouble = f"Settings are not being kept. Check the room and the permissions for {self.path}"

    def beats_best(self, what: str, result: float, *, less_is_better: bool = False) -> bool:
        """If so, it is the new best. So is a first result."""
        with ExitStack() as turn:
            known = [self.preferences.best]
            if self.path:
                with suppress(TeeterError):  # Saving will tell.
                    turn.enter_context(turn_at(self.path))
                known.append(_read(self.path).preferences.best)
            earlier = [results[what] for results in known if what in results]
            if any(result >= best if less_is_better else result <= best for best in earlier):
                return False
            self.change(best=self.preferences.best | {what: result})
            return True

    def _save(self, path: Path) -> None:
        found = _read(path)
        if found.is_newer:
            self.trouble = found.trouble
            return
        if path.exists() and not os.access(path, os.W_OK):
            raise TeeterError(f"{path}: it is read-only.")
        table = _table(self.preferences)
        if found.is_whole:
            table = _with_changes(_table(found.preferences), before=_table(self._saved), after=table)
        copy = _set_aside(path) if found.trouble else None
        write_atomically(path, tomlkit.dumps(table).encode(), is_update=True)
        self._saved = self.preferences
        self.trouble = f"Settings are kept again. The damaged file is now {copy}" if copy else ""


class _Found(NamedTuple):
    """What a file holds."""

    preferences: Preferences
    """With the default for whatever cannot be read."""
    trouble: str = ""
    is_whole: bool = False
    """Whether it is there, and all of it was read."""
    is_newer: bool = False


def _read(path: Path) -> _Found:
    if not os.path.exists(path):  # noqa: PTH110, for Path.exists raises in a folder that may not be searched
        return _Found(Preferences())
    table: dict[str, Any] = {}
    try:
        table = read_toml(path)
        return _Found(Preferences.read(table), is_whole=True)
    except TeeterError as error:
        if Preferences.is_newer(table):
            trouble = f"Settings are not being kept. Upgrade Teeter, for a newer one wrote {path}"
            return _Found(Preferences(), trouble, is_newer=True)
        return _Found(_salvaged(table), f"Some settings could not be read from {path}: {error}")


def _salvaged(table: dict[str, Any]) -> Preferences:
    """One slip must not cost the names and the best results too."""
    readable = {}
    for key in table.keys() & Preferences.model_fields.keys():
        with suppress(TeeterError):
            Preferences.read({key: table[key]})
            readable[key] = table[key]
    return Preferences.read(readable)


def _set_aside(path: Path) -> Path:
    try:
        return path.rename(free_path(path.with_stem(f"{path.stem}-damaged")))
    except OSError as error:
        raise TeeterError(f"{path}: cannot rename it ({error.strerror}).") from None


def _table(preferences: Preferences) -> dict[str, Any]:
    return preferences.model_dump(mode="json", exclude_none=True) | {"format": FORMAT}


def _with_changes(table: dict[str, Any], before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    """A table, changed wherever `after` differs from `before`."""
    changed = dict(table)
    for key in before | after:
        old = before.get(key)
        new = after.get(key)
        if new == old:
            continue
        if new is None:
            changed.pop(key, None)
        elif isinstance(new, dict):
            changed[key] = _with_changes(table.get(key, {}), old or {}, new)
        else:
            changed[key] = new
    return changed


# What it plays with


@dataclass(frozen=True)
class Options:
    pieces: tuple[Piece, ...]
    """Those that are chosen for a duel."""
    seed: int
    set_name: str = "the set"
    """Of the file that the pieces are from, for errors."""
    spare: tuple[Piece, ...] = ()
    """The rest of their set."""
    set_path: Path = Path("herd")

    @classmethod
    def of_set(cls, path: Path, seed: int, names: Sequence[str] = ()) -> Self:
        """With these chosen, as far as the set has them, and then its first pieces."""
        return cls(tuple(read_set(path)), seed, path.name, set_path=path).choosing(names)

    @property
    def whole_set(self) -> tuple[Piece, ...]:
        return self.pieces + self.spare

    def choosing(self, names: Sequence[str]) -> Self:
        """The first four of these names, made up with those that were chosen before."""
        by_name = {piece.name: piece for piece in self.whole_set}
        in_order = tuple(by_name[name] for name in dict.fromkeys([*names, *by_name]) if name in by_name)
        return replace(self, pieces=in_order[: len(ANIMALS)], spare=in_order[len(ANIMALS) :])
