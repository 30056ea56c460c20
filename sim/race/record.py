"""The file format of recorded races: how each was set up, and every action."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, StrictInt

from sim.errors import at
from sim.files.records import write_record
from sim.files.tables import Name, Table, version
from sim.race.actions import write_action
from sim.race.driver import Driver
from sim.race.rules import State
from sim.race.scenario import ActionTexts, read_action

FORMAT = 1


class RecordedGame(Table):
    players: tuple[Name, ...]
    squares: StrictInt
    monkeys: StrictInt
    coconuts_to_win: StrictInt
    actions: ActionTexts

    def replay(self) -> Driver:
        start = State.new(
            len(self.players), squares=self.squares, monkeys=self.monkeys, coconuts_to_win=self.coconuts_to_win
        )
        game = Driver(start, self.players)
        for number, text in enumerate(self.actions, 1):
            with at(f"actions {number}"):
                game.do(read_action(text))
        return game


class RaceRecord(Table):
    teeter: Literal["race record"]
    format: Annotated[int, version(FORMAT)] = FORMAT
    games: Annotated[tuple[RecordedGame, ...], Field(min_length=1)]

    def replay(self) -> list[Driver]:
        games = []
        for number, recorded in enumerate(self.games, 1):
            with at(f"games {number}"):
                games.append(recorded.replay())
        return games


def save_record(path: Path, games: Sequence[Driver]) -> None:
    write_record(path, {"teeter": "race record", "format": FORMAT, "games": [table_of(game) for game in games]})


def table_of(game: Driver) -> dict[str, Any]:
    return {
        "players": game.players,
        "squares": game.start.squares,
        "monkeys": len(game.start.monkeys[0]),
        "coconuts_to_win": game.start.coconuts_to_win,
        "actions": [write_action(action) for action in game.actions],
    }
