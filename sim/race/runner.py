"""Playing a race scenario, and comparing its end with what it expects."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from sim.errors import Miss, at
from sim.files.catalogue import Source, read
from sim.race.actions import Action, state_after
from sim.race.driver import Driver
from sim.race.game import Game
from sim.race.notation import read_action
from sim.race.rules import IllegalMoveError, State
from sim.race.scenario import Expect, RaceFile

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
