"""Race scenarios: a position, what is done from there, and how that should end."""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field, StrictBool, StrictInt

from sim.errors import Miss, TeeterError, at, spelling
from sim.files.catalogue import Source, read
from sim.files.tables import Name, Table, version
from sim.race.actions import Action, MoveBy, Rattle, TouchFigure, state_after
from sim.race.driver import Driver
from sim.race.game import Game
from sim.race.rules import COCONUTS, MOST_TURNS, SQUARES, TIGER, IllegalMoveError, Roll, State

# Actions as scenarios and records spell them

VERBS = ("roll", "rattle", "touch", "move")

MOST_DIGITS = 8
"""More are no number of this game, and `int` refuses a great many."""


def is_number(word: str) -> bool:
    return word.isdecimal() and len(word) <= MOST_DIGITS


def read_action(text: str) -> Action:
    """Such as "roll 3 5 1 2" (the red die last), "rattle 1" (a seat), "touch 2", "touch tiger" or "move 5"."""
    verb, *words = text.casefold().split() or [""]
    verb = spelling(verb, VERBS, "action")
    if verb == "touch" and words == ["tiger"]:
        return TouchFigure(TIGER)
    if all(is_number(word) for word in words):
        numbers = [int(word) for word in words]
        match verb, numbers:
            case "roll", [first, second, third, red]:
                return Roll((first, second, third), red)
            case "rattle", [seat]:
                return Rattle(seat)
            case "touch", [figure]:
                return TouchFigure(figure)
            case "move", [die]:
                return MoveBy(die)
    raise TeeterError(f'cannot read {text!r:.40}. Write "roll 3 5 1 2", "rattle 1", "touch tiger" or "move 5".')


# The file format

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
            _check_position(state, team_size=len(new.monkeys[0]))
        return state


def _check_position(state: State, team_size: int) -> None:
    players = len(state.homes)
    if len(state.monkeys) != players or any(len(team) != team_size for team in state.monkeys):
        raise TeeterError(f"monkeys: give {players} lists of {team_size} squares.")
    if len(state.coconuts) != players or len(state.crocodiles) != players:
        raise TeeterError(f"give coconuts and crocodiles for {players} seats.")

    away_from_home: list[int] = []
    for home, team in zip(state.homes, state.monkeys, strict=True):
        away_from_home += [square for square in team if square != home]
    if max([*away_from_home, state.tiger or 0]) >= state.squares:
        raise TeeterError(f"squares run from 0 to {state.squares - 1}. Use those.")
    if len(set(away_from_home)) < len(away_from_home):
        raise TeeterError("monkeys: two are on one square, away from home. Move one.")
    if state.tiger in away_from_home:
        raise TeeterError("a monkey cannot share a square with the tiger, except at home. Move one.")

    if state.pond < 0:
        raise TeeterError(f"crocodiles: there are only {players}. Give fewer.")
    if max(state.coconuts) >= state.coconuts_to_win:
        raise TeeterError("coconuts: somebody has won already. Give fewer.")
    if state.roller >= players:
        raise TeeterError(f"roller: seats run from 0 to {players - 1}. Use one of those.")


# Playing one, and comparing its end with what it expects

REFUSED = "refused:"
"""Before an action that the rules should forbid."""


@dataclass(frozen=True)
class RaceResult:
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
        misses = [miss._asdict() for miss in self.misses]
        return {"name": self.name, "passed": self.passed, **end, "misses": misses}


def run(scenario: Source) -> RaceResult:
    """Play a race scenario: a file's path, a bundled name, or a dictionary with a file's keys."""
    played = play_scenario(scenario)
    return RaceResult(played.name, Game(played.game, played.as_written), tuple(played.misses))


class Played(NamedTuple):
    name: str
    game: Driver
    as_written: list[str]
    """The game's actions, as the file spells them."""
    misses: list[Miss]


def play_scenario(scenario: Source) -> Played:
    """It stops at the first action that is allowed, or refused, against the scenario's word."""
    with read(scenario) as (table, path):
        file = RaceFile.read(table)
        name = file.name or path.stem
        game = Driver(file.start(), players=[""] * file.race.players)
        as_written: list[str] = []
        for number, line in enumerate(file.race.actions, 1):
            text, must_be_refused = _split_mark(line)
            with at(f"race, actions {number}"):
                action = read_action(text)
            refusal = _refusal(game.state, action)
            key = f"action {number} ({text})"
            if must_be_refused and not refusal:
                return Played(name, game, as_written, [Miss(key, "refused", "allowed")])
            if refusal and not must_be_refused:
                return Played(name, game, as_written, [Miss(key, "allowed", f"refused. {refusal}")])
            if not refusal:
                game.do(action)
                as_written.append(text)
    return Played(name, game, as_written, _misses(file.expect, game.state))


def _split_mark(line: str) -> tuple[str, bool]:
    """The action in a line, and whether it is marked as one that must be refused."""
    line = line.strip()
    if line.casefold().startswith(REFUSED):
        return line[len(REFUSED) :].strip(), True
    return line, False


def _refusal(state: State, action: Action) -> IllegalMoveError | None:
    try:
        state_after(state, action)
    except IllegalMoveError as error:
        return error
    return None


def _misses(expect: Expect, end: State) -> list[Miss]:
    misses = []
    for key, expected in expect:
        found = getattr(end, key)
        if key in expect.model_fields_set and found != expected:
            misses.append(Miss(key, _as_in_a_file(expected), _as_in_a_file(found)))
    return misses


def _as_in_a_file(value: object) -> str:
    if isinstance(value, tuple):
        items = ", ".join(_as_in_a_file(item) for item in value)
        return f"[{items}]"
    return str(value).lower()
