"""Race scenarios and records: a position, what is done from there, and how that should end."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StrictBool, StrictInt

from sim.errors import Miss, TeeterError, at
from sim.files.catalogue import Source, read
from sim.files.records import write_record
from sim.files.tables import Name, Table, version
from sim.race.game import Game, act
from sim.race.rules import COCONUTS, MOST_TURNS, SQUARES, IllegalMoveError, State

FORMAT = 1

REFUSED = "refused:"
"""Before an action that the rules should forbid."""

Count = Annotated[StrictInt, Field(ge=0)]
Actions = Annotated[tuple[str, ...], Field(max_length=10 * MOST_TURNS)]


def _or_none(value: object) -> object:
    return None if value == "none" else value


class Setup(Table):
    players: StrictInt = 2
    squares: StrictInt = SQUARES
    monkeys: StrictInt | None = None
    coconuts_to_win: StrictInt = COCONUTS

    def start(self) -> State:
        return State.new(self.players, squares=self.squares, monkeys=self.monkeys, coconuts_to_win=self.coconuts_to_win)


class Position(Table):
    """Only the keys that are written count."""

    monkeys: tuple[tuple[Count, ...], ...] = ()
    tiger: Annotated[Count | None, BeforeValidator(_or_none)] = None
    coconuts: tuple[Count, ...] = ()
    crocodiles: tuple[Count, ...] = ()
    roller: Count = 0
    turns: Count = 0


class Expect(Position):
    pond: Count = 0
    mover: Count = 0
    to_use: Count = 0
    winner: Annotated[Count | None, BeforeValidator(_or_none)] = None
    over: StrictBool = False


class Race(Setup):
    actions: Actions = ()


class RaceFile(Table):
    format: Annotated[int, version(FORMAT)] = FORMAT
    name: Name | None = None
    race: Race
    position: Position = Field(default_factory=Position)
    expect: Expect = Field(default_factory=Expect)


@dataclass(frozen=True)
class Result:
    """What `sim.race.run` returns."""

    name: str
    game: Game
    misses: tuple[Miss, ...]

    @property
    def passed(self) -> bool:
        return not self.misses

    def to_dict(self) -> dict[str, Any]:
        """What `teeter run --json` prints."""
        end = {key: getattr(self.game.state, key) for key in Expect.model_fields}
        return {"name": self.name, "passed": self.passed, **end, "misses": [miss._asdict() for miss in self.misses]}


def run(scenario: Source) -> Result:
    """Play a race scenario: a file's path, a bundled name, or a dictionary with a file's keys."""
    with read(scenario) as (table, path):
        file, misses = RaceFile.read(table), []
        with at("race"):
            start = file.race.start()
        with at("position"):
            game = Game(_placed(start, file.position), [""] * file.race.players)
        for number, action in enumerate(file.race.actions, 1):
            wanted = "refused" if action.strip().casefold().startswith(REFUSED) else "allowed"
            action = action.strip()[len(REFUSED) * (wanted == "refused") :].strip()
            with at(f"race, actions {number}"):
                try:
                    state, got = act(game.state, action), "allowed"
                except IllegalMoveError as error:
                    got = f"refused. {error}"
            if not got.startswith(wanted):
                return Result(file.name or path.stem, game, (Miss(f"action {number} ({action})", wanted, got),))
            if got == "allowed":
                game._did(action, state)
    for key, expected in file.expect:
        if key in file.expect.model_fields_set and expected != (found := getattr(game.state, key)):
            misses.append(Miss(key, _written(expected), _written(found)))
    return Result(file.name or path.stem, game, tuple(misses))


def _written(value: object) -> str:
    return f"[{', '.join(map(_written, value))}]" if isinstance(value, tuple) else str(value).lower()


def _placed(start: State, position: Position) -> State:
    state = start._replace(**position.model_dump(exclude_unset=True), mover=position.roller)
    players, each = len(start.homes), len(start.monkeys[0])
    away = [square for home, team in zip(state.homes, state.monkeys, strict=False) for square in team if square != home]
    for wrong, mend in (
        (list(map(len, state.monkeys)) != [each] * players, f"monkeys: give {players} lists of {each} squares."),
        (
            {len(state.coconuts), len(state.crocodiles)} != {players},
            f"give coconuts and crocodiles for {players} seats.",
        ),
        (max([*away, state.tiger or 0]) >= state.squares, f"squares run from 0 to {state.squares - 1}. Use those."),
        (len(set(away)) < len(away), "monkeys: two are on one square, away from home. Move one."),
        (state.tiger in away, "a monkey cannot share a square with the tiger, but at home. Move one."),
        (state.pond < 0, f"crocodiles: there are only {players}. Give fewer."),
        (max(state.coconuts, default=0) >= state.coconuts_to_win, "coconuts: somebody has won already. Give fewer."),
        (state.roller >= players, f"roller: seats run from 0 to {players - 1}. Use one of those."),
    ):
        if wrong:
            raise TeeterError(mend)
    return state


class Recorded(Table):
    players: tuple[Name, ...]
    squares: StrictInt
    monkeys: StrictInt
    coconuts_to_win: StrictInt
    actions: Actions


class Record(Table):
    teeter: Literal["race record"]
    format: Annotated[int, version(FORMAT)] = FORMAT
    games: Annotated[tuple[Recorded, ...], Field(min_length=1)]

    def replay(self) -> list[Game]:
        games = []
        for number, kept in enumerate(self.games, 1):
            with at(f"games {number}"):
                options = kept.model_dump(exclude={"players", "actions"})
                games.append(game := Game(State.new(len(kept.players), **options), kept.players))
                for count, action in enumerate(kept.actions, 1):
                    with at(f"actions {count}"):
                        game._did(action, act(game.state, action))
        return games


def save_record(path: Path, games: Sequence[Game]) -> None:
    kept = [
        {"players": game.players, "squares": game.start.squares, "monkeys": len(game.start.monkeys[0])}
        | {"coconuts_to_win": game.start.coconuts_to_win, "actions": game.actions}
        for game in games
    ]
    write_record(path, {"teeter": "race record", "format": FORMAT, "games": kept})
