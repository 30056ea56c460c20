"""The file format of a race scenario: a position, what is done from there, and how that should end."""

from typing import Annotated

from pydantic import BeforeValidator, Field, StrictBool, StrictInt

from sim.errors import TeeterError, at
from sim.files.tables import Name, Table, version
from sim.race.rules import COCONUTS, MOST_TURNS, SQUARES, State

FORMAT = 1

MOST_ACTIONS = 10 * MOST_TURNS
"""A turn takes eight at most: a roll, a rattle, and three touches and moves."""


def _read_none(value: object) -> object:
    """TOML has no null."""
    return None if value == "none" else value


Count = Annotated[StrictInt, Field(ge=0)]
CountOrNone = Annotated[Count | None, BeforeValidator(_read_none)]
ActionTexts = Annotated[tuple[str, ...], Field(max_length=MOST_ACTIONS)]


class Race(Table):
    players: StrictInt = 2
    squares: StrictInt = SQUARES
    monkeys: StrictInt | None = None
    coconuts_to_win: StrictInt = COCONUTS
    actions: ActionTexts = ()


class Position(Table):
    """Only the keys that are written count."""

    monkeys: tuple[tuple[Count, ...], ...] = ()
    tiger: CountOrNone = None
    coconuts: tuple[Count, ...] = ()
    crocodiles: tuple[Count, ...] = ()
    roller: Count = 0
    turns: Count = 0


class Expect(Position):
    pond: Count = 0
    mover: Count = 0
    to_use: Count = 0
    winner: CountOrNone = None
    over: StrictBool = False


class RaceFile(Table):
    format: Annotated[int, version(FORMAT)] = FORMAT
    name: Name | None = None
    race: Race
    position: Position = Field(default_factory=Position)
    expect: Expect = Field(default_factory=Expect)

    def start(self) -> State:
        """The state before the first action."""
        race = self.race
        with at("race"):
            new = State.new(
                race.players, squares=race.squares, monkeys=race.monkeys, coconuts_to_win=race.coconuts_to_win
            )
        written = self.position.model_dump(exclude_unset=True)
        state = new._replace(**written, mover=self.position.roller)
        with at("position"):
            _check_counts(state, team_size=len(new.monkeys[0]))
            _check_squares(state)
            _check_players(state)
        return state


def _check_counts(state: State, team_size: int) -> None:
    players = len(state.homes)
    if len(state.monkeys) != players or any(len(team) != team_size for team in state.monkeys):
        raise TeeterError(f"monkeys: give {players} lists of {team_size} squares.")
    if len(state.coconuts) != players or len(state.crocodiles) != players:
        raise TeeterError(f"give coconuts and crocodiles for {players} seats.")


def _check_squares(state: State) -> None:
    away_from_home: list[int] = []
    for home, team in zip(state.homes, state.monkeys, strict=True):
        away_from_home += [square for square in team if square != home]
    if max([*away_from_home, state.tiger or 0]) >= state.squares:
        raise TeeterError(f"squares run from 0 to {state.squares - 1}. Use those.")
    if len(set(away_from_home)) < len(away_from_home):
        raise TeeterError("monkeys: two are on one square, away from home. Move one.")
    if state.tiger in away_from_home:
        raise TeeterError("a monkey cannot share a square with the tiger, but at home. Move one.")


def _check_players(state: State) -> None:
    players = len(state.homes)
    if state.pond < 0:
        raise TeeterError(f"crocodiles: there are only {players}. Give fewer.")
    if max(state.coconuts) >= state.coconuts_to_win:
        raise TeeterError("coconuts: somebody has won already. Give fewer.")
    if state.roller >= players:
        raise TeeterError(f"roller: seats run from 0 to {players - 1}. Use one of those.")
