"""The jungle race in the terminal."""

import sys
from collections.abc import Iterable, Sequence
from getpass import getpass
from pathlib import Path

from sim.cli.output import note, progress_bar, recording, say, say_json
from sim.cli.stories import Narrator, tell_races_won
from sim.errors import TeeterError
from sim.race.bots import HUMAN, Racer
from sim.race.driver import Driver
from sim.race.game import summary
from sim.race.record import save_record
from sim.race.rules import TIGER, State
from sim.race.scenario import is_number

# A person who plays

YES = ("y", "yes")
NO = ("n", "no", "")
QUIT = ("q", "quit")


class Person:
    """Any question raises EOFError if they leave."""

    def __init__(self, narrator: Narrator, *, easy: bool, in_company: bool) -> None:
        self._narrator = narrator
        self._easy = easy
        self._in_company = in_company

    def rattles(self, state: State, seat: int) -> bool:
        if state.rattlers() == [seat] and seat == state.roller:
            return False  # Nobody could take it.
        self._narrator.show_board()
        what = "keep your" if seat == state.roller else "take this"
        question = f"{self._narrator.names[seat]}: rattle your crocodile to {what} roll? (y, or n or Enter)"
        while True:
            answer = self._ask(question, secret=self._in_company)
            if answer in YES + NO:
                return answer in YES
            self._narrator.speak("Type y or n, or q to leave.")

    def choose(self, state: State) -> tuple[int, int]:
        """It asks until it has a figure and a die that the rules allow. A figure that is named has been touched."""
        self._narrator.show_board()
        if self._easy:
            moves = [f"{_key(figure)} {die}" for figure, die in state.moves()]
            self._narrator.speak(f"You can play: {_listed(moves)}")
        figure = None
        while True:
            try:
                die = None
                if figure is None:
                    figure, die = self._ask_figure(state)
                touched = state.touch(figure)
                if die is None:
                    die = self._ask_die(touched, figure)
                touched.move(die)  # Or it says why not.
                return figure, die
            except TeeterError as error:
                self._narrator.speak(str(error))
                if self._easy:
                    figure = None

    def _ask_figure(self, state: State) -> tuple[int, int | None]:
        """One that may be touched, and its die if that was typed too. A typo raises, and so touches nothing."""
        name = self._narrator.names[state.mover]
        figures = _listed(_key(figure) for figure in state.figures())
        question = f"{name}: use {state.to_use} of {_listed(state.dice)}. Which figure ({figures}), and which die?"
        word, *more = self._ask_words(question)
        die = _read_number(more[0]) if len(more) == 1 else None
        if more and die not in state.dice:
            raise TeeterError("Type a figure and then one of the unused dice, or q to leave.")
        figure = TIGER if word in ("t", "tiger") else _read_number(word)
        touched = state.touch(figure)
        if self._easy and not touched.moves():
            raise TeeterError("That monkey cannot go on. Choose another figure.")
        return figure, die

    def _ask_die(self, touched: State, figure: int) -> int:
        """There is no question if only one will do."""
        dice = touched.usable_dice()
        if len(dice) == 1:
            return dice[0]
        called = "the tiger" if figure == TIGER else f"monkey {figure}"
        demand = f"Move {called} by" if touched.moves() else f"As {called} cannot go on, it must go back. Spend"
        *named, word = self._ask_words(f"{demand} which die ({_listed(dice)})?")
        names_another = bool(named) and named != [_key(figure)]
        if names_another or not word.isdecimal():
            raise TeeterError(f"You have touched {called}. Type one die for it, or q to leave.")
        return _read_number(word)

    def _ask_words(self, question: str) -> list[str]:
        """There is at least one, which may be empty."""
        return self._ask(question).split() or [""]

    def _ask(self, question: str, *, secret: bool = False) -> str:
        self._narrator.speak(question)
        answer = _read_line(secret).casefold()
        if answer.strip() in QUIT:
            raise EOFError
        return answer.replace(",", " ").strip()


def _read_line(secret: bool) -> str:
    if not sys.stdin:
        raise EOFError
    if secret and sys.stdin.isatty():
        return getpass("(Your answer is not shown.) ")
    line = sys.stdin.buffer.readline()
    if not line:
        raise EOFError
    return line.decode(errors="replace")


def _read_number(word: str) -> int:
    if not is_number(word) or int(word) == 0:
        raise TeeterError("Type a figure and a die, such as 1 5 or t 3, or q to leave.")
    return int(word)


def _key(figure: int) -> str:
    """What is typed for it."""
    return "t" if figure == TIGER else str(figure)


def _listed(items: Iterable[object]) -> str:
    return ", ".join(str(item) for item in items)


# The games that one `teeter race` plays

FEWEST_ACTIONS = 3
"""A roll, a touch and a move. A game that is left sooner is not worth saving."""


def play_races(
    start: State, players: Sequence[str], count: int, *, seed: int, easy: bool, record: Path | None, as_json: bool
) -> None:
    """An unfinished game is recorded as far as it went."""
    narrated = HUMAN in players or (count == 1 and not as_json)
    with recording(record, save_record) as games:
        with progress_bar(shown=not narrated and not as_json) as progress:
            for number in range(count):
                game = Driver(start, players, seed=(seed, number))
                try:
                    _play(game, Narrator(game, note if as_json else say), easy=easy, narrated=narrated)
                except EOFError:
                    note("Left the game.")
                    return
                finally:
                    if len(game.actions) >= FEWEST_ACTIONS:
                        games.append(game)
                if as_json:
                    say_json(summary(game))
                if not record:
                    game.actions.clear()  # Or many games would fill the memory.
                progress("Racing", number + 1, count)
        if not as_json:
            tell_races_won(games)


def _play(game: Driver, narrator: Narrator, *, easy: bool, narrated: bool) -> None:
    person = Person(narrator, easy=easy, in_company=game.players.count(HUMAN) > 1)
    racers: list[Racer] = [person if name == HUMAN else game.new_bot(name) for name in game.players]
    while not game.state.over:
        game.advance(racers)
        if narrated:
            narrator.catch_up()
    if narrated:
        narrator.finish()
