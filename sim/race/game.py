"""`sim.race.play`, and the game that it returns."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from sim.errors import spelling
from sim.race.actions import write_action
from sim.race.bots import BOTS, Racer
from sim.race.driver import Driver
from sim.race.rules import COCONUTS, SQUARES, State


class Game:
    """A game that has been played. `state` is its end, and `actions` are how that came from `start`, as text."""

    def __init__(self, driver: Driver, as_written: Sequence[str] = ()) -> None:
        """A scenario's actions keep the spelling that they were written in."""
        self._driver = driver
        self._as_written = as_written
        self.players = driver.players
        self.start = driver.start
        self.state = driver.state

    @cached_property
    def actions(self) -> list[str]:
        return list(self._as_written) or [write_action(action) for action in self._driver.actions]

    def history(self) -> Iterator[tuple[State, str, State]]:
        """Each action, between the state before it and the state after."""
        for text, (before, _, after) in zip(self.actions, self._driver.history(), strict=False):
            yield before, text, after

    def to_dict(self) -> dict[str, Any]:
        """What `teeter race --json` prints."""
        return summary(self._driver)


def summary(driver: Driver) -> dict[str, Any]:
    end = driver.state
    return {"players": list(driver.players), "winner": end.winner, "turns": end.turns, "coconuts": list(end.coconuts)}


def play(
    players: Sequence[str | Racer],
    *,
    seed: int = 0,
    squares: int = SQUARES,
    monkeys: int | None = None,
    coconuts_to_win: int = COCONUTS,
) -> Game:
    """Play one game to its end. Each player is the name of a bot, or your own."""
    start = State.new(len(players), squares=squares, monkeys=monkeys, coconuts_to_win=coconuts_to_win)
    names = [_name_of(player) for player in players]
    # The same game as the first that `teeter race --seed` plays.
    driver = Driver(start, names, seed=(int(seed), 0))
    seated = zip(players, names, strict=True)
    racers = [driver.new_bot(name) if isinstance(player, str) else player for player, name in seated]
    while not driver.state.over:
        driver.advance(racers)
    return Game(driver)


def _name_of(player: str | Racer) -> str:
    return spelling(player, BOTS, "player") if isinstance(player, str) else type(player).__name__
