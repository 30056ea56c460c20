"""Telling races in the terminal: as they go, from a record, or from a scenario."""

from collections.abc import Callable, Sequence
from statistics import mean, median

from sim.cli.output import say, say_json, say_table
from sim.race.actions import Action, state_after
from sim.race.board import board_text
from sim.race.bots import HUMAN
from sim.race.driver import Driver
from sim.race.game import Game, summary
from sim.race.notation import read_action
from sim.race.rules import COLOURS, Roll, State
from sim.race.story import ending, seat_names, tell
from sim.rates import Rate


class Narrator:
    """It follows one game, and says nothing twice."""

    def __init__(self, game: Driver, speak: Callable[[str], None]) -> None:
        self.speak = speak
        self.names = seat_names(game.players)
        self._game = game
        self._actions_told = 0
        self._state_told = game.start
        self._board_shown = ""

    def catch_up(self) -> None:
        for action in self._game.actions[self._actions_told :]:
            before = self._state_told
            self._state_told = state_after(before, action)
            self._actions_told += 1
            if line := _line(before, action, self._state_told, self.names):
                self.speak(line)

    def show_board(self) -> None:
        board = board_text(self._game.state, self.names)
        if board != self._board_shown:
            self.speak(board)
        self._board_shown = board

    def finish(self) -> None:
        self.catch_up()
        self.show_board()
        self.speak(ending(self._game.state, self.names))


def _line(before: State, action: Action, after: State, names: Sequence[str]) -> str:
    """What is done with a roll is set in under it."""
    words = tell(before, action, after, names)
    if words and not isinstance(action, Roll):
        return f"  {words}"
    return words


def tell_scenario(game: Game) -> None:
    for before, text, after in game.history():
        if line := _line(before, read_action(text), after, COLOURS):
            say(f"  {line}")


def tell_total(games: Sequence[Driver]) -> None:
    """Who won how many, if several games were finished."""
    ends = [game.state for game in games if game.state.over]
    if len(ends) < 2:
        return
    players = next(game.players for game in games if game.state.over)
    winners = [end.winner for end in ends]
    rows = []
    for seat, name in enumerate(seat_names(players)):
        wins = winners.count(seat)
        rows.append((seat, name, wins, Rate(wins, len(ends))))
    say_table(("Seat", "Player", "Wins", "Share (95% interval)"), rows)
    turns = [end.turns for end in ends]
    say(f"Games took {min(turns)} to {max(turns)} turns: median {median(turns):g}, mean {mean(turns):.1f}.")
    if None in winners:
        say(f"{winners.count(None)} had no winner.")


def retell(games: Sequence[Driver], as_json: bool) -> None:
    """As the command did that recorded them."""
    if as_json:
        for game in games:
            if game.state.over:
                say_json(summary(game))
        return
    for game in games:
        if len(games) == 1 or HUMAN in game.players:
            Narrator(game, say).finish()
    tell_total(games)
