"""teeter race"""

import sys
from collections.abc import Callable, Sequence
from getpass import getpass
from statistics import mean, median
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.output import Json, Record, Seed, note, progress_bar, say, say_json, say_table
from sim.errors import TeeterError, spelling
from sim.rates import Rate

if TYPE_CHECKING:
    from sim.race import Game, State


def race(
    players: Annotated[
        str, typer.Option(metavar="A,B,...", help="Two to four of human, random, greedy and strong.")
    ] = "human,strong",
    games: Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="How many games to play.")] = 1,
    easy: Annotated[
        bool, typer.Option("--easy", help="Show people their moves, and never send a monkey back.")
    ] = False,
    squares: Annotated[int, typer.Option(metavar="N", help="The length of the track.")] = 20,
    monkeys: Annotated[int | None, typer.Option(metavar="N", help="Each; by default 3, or 2 for four players.")] = None,
    coconuts_to_win: Annotated[int, typer.Option(metavar="N", help="How many coconuts win.")] = 3,
    record: Record = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Play the jungle race in the terminal, or let bots play it many times.

    \b
    Examples:
      teeter race --players human,strong
      teeter race --players strong,greedy --games 200
    """
    from sim.files.writing import require_writable
    from sim.race import Game, State
    from sim.race.bots import BOTS
    from sim.race.game import HUMAN
    from sim.race.script import save_record

    kinds = [spelling(kind, [HUMAN, *BOTS], "player") for kind in players.split(",")]
    start = State.new(len(kinds), squares=squares, monkeys=monkeys, coconuts_to_win=coconuts_to_win)
    if record:
        require_writable(record)
    speak, played = note if as_json else say, []
    told = HUMAN in kinds or (games == 1 and not as_json)
    try:
        with progress_bar(shown=games > 1 and not told and not as_json) as progress:
            for number in range(games):
                played.append(game := Game(start, kinds, (seed, number)))
                narrator = Narrator(game, speak)
                seats = [
                    Person(narrator, easy, kinds.count(HUMAN) > 1) if kind == HUMAN else game._bot(kind)
                    for kind in kinds
                ]
                game._play(seats, narrator.catch_up if told else lambda: None)
                if told:
                    narrator.end()
                if as_json:
                    say_json(game.to_dict())
                if not record:
                    game.actions.clear()  # Or many games would fill the memory.
                progress("Racing", number + 1, games)
        tell_total(played, as_json)
    except EOFError:
        note("Left the game.")
    finally:
        if record and (played := [game for game in played if len(game.actions) > 2]):
            save_record(record, played)
            note(f"Saved {record}")


class Narrator:
    def __init__(self, game: "Game", speak: Callable[[str], None]) -> None:
        self.game, self.speak, self._state, self._told = game, speak, game.start, 0
        self._drawn = ""

    def catch_up(self) -> None:
        from sim.race.game import act
        from sim.race.story import tell

        for action in self.game.actions[self._told :]:
            before, self._state = self._state, act(self._state, action)
            if words := tell(before, action, self._state, self.game._names):
                self.speak(words if action.casefold().startswith("roll") else f"  {words}")
        self._told = len(self.game.actions)

    def show(self) -> None:
        from sim.race.story import board

        if (drawn := board(self.game.state, self.game._names)) != self._drawn:
            self.speak(drawn)
        self._drawn = drawn

    def end(self) -> None:
        from sim.race.story import ending

        self.catch_up()
        self.show()
        self.speak(ending(self.game.state, self.game._names))


class Person:
    def __init__(self, narrator: Narrator, easy: bool, in_company: bool) -> None:
        self._narrator, self._easy, self._in_company = narrator, easy, in_company

    def _ask(self, question: str, *, secret: bool = False) -> str:
        self._narrator.speak(question)
        if secret and sys.stdin and sys.stdin.isatty():
            line = getpass("(Your answer is not shown.) ") + "\n"
        else:
            line = sys.stdin.buffer.readline().decode(errors="replace") if sys.stdin else ""
        if not line or line.strip().casefold() in ("q", "quit"):
            raise EOFError
        return line.casefold().replace(",", " ").strip()

    def rattles(self, state: "State", seat: int) -> bool:
        if state.rattlers() == [seat] and seat == state.roller:
            return False  # Nobody could take it.
        self._narrator.show()
        what = "keep your" if seat == state.roller else "take this"
        question = f"{self._narrator.game._names[seat]}: rattle your crocodile to {what} roll? (y, or n or Enter)"
        while (answer := self._ask(question, secret=self._in_company)) not in ("y", "yes", "n", "no", ""):
            self._narrator.speak("Type y or n, or q to leave.")
        return answer.startswith("y")

    def choose(self, state: "State") -> tuple[int, int]:
        """It asks until it has a figure and a die that the rules allow. A figure that is named has been touched."""
        self._narrator.show()
        name, dice = self._narrator.game._names[state.mover], ", ".join(map(str, state.dice))
        if self._easy:
            moves = (f"{figure or 't'} {die}" for figure, die in state.moves())
            self._narrator.speak(f"You can play: {', '.join(moves)}")
        touched, figures = state, ", ".join(str(figure or "t") for figure in state.figures())
        words: list[str] = []
        while True:
            try:
                if touched.touched is None:
                    ask = f"{name}: use {state.to_use} of {dice}. Which figure ({figures}), and which die?"
                    figure, *words = self._ask(ask).split() or [""]
                    touched = self._touch(state, figure, words)
                if not words and len(choices := touched.usable_dice()) > 1:
                    words = self._ask_die(touched, choices)
                die, words = _number(words[0]) if words else choices[0], []
                touched.move(die)
                return touched.touched or 0, die
            except TeeterError as error:
                self._narrator.speak(str(error))
                touched, words = state if self._easy else touched, []

    def _ask_die(self, state: "State", choices: Sequence[int]) -> list[str]:
        figure, dice = f"monkey {state.touched}" if state.touched else "the tiger", ", ".join(map(str, choices))
        must = f"Move {figure} by" if state.moves() else f"As {figure} cannot go on, it must go back. Spend"
        *named, die = self._ask(f"{must} which die ({dice})?").split() or [""]
        if named not in ([], [str(state.touched or "t")]) or not die.isdecimal():
            raise TeeterError(f"You have touched {figure}. Type one die for it, or q to leave.")
        return [die]

    def _touch(self, state: "State", figure: str, more: Sequence[str]) -> "State":
        """A typo touches nothing."""
        if len(more) > 1 or (more and _number(more[0]) not in state.dice):
            raise TeeterError("Type a figure and then one of the unused dice, or q to leave.")
        touched = state.touch(0 if figure in ("t", "tiger") else _number(figure))
        if self._easy and not touched.moves():
            raise TeeterError("That monkey cannot go on. Choose another figure.")
        return touched


def _number(word: str) -> int:
    if not (word.isdecimal() and len(word) < 9 and int(word)):
        raise TeeterError("Type a figure and a die, such as 1 5 or t 3, or q to leave.")
    return int(word)


def tell_total(games: Sequence["Game"], as_json: bool) -> None:
    if len(games := [game for game in games if game.state.over]) < 2 or as_json:
        return
    wins = [sum(game.state.winner == seat for game in games) for seat in range(len(games[0].players))]
    rows = [(seat, games[0]._names[seat], won, Rate(won, len(games))) for seat, won in enumerate(wins)]
    say_table(("Seat", "Player", "Wins", "Share (95% interval)"), rows)
    turns = [game.state.turns for game in games]
    say(f"Games took {min(turns)} to {max(turns)} turns: median {median(turns):g}, mean {mean(turns):.1f}.")
    if undecided := len(games) - sum(wins):
        say(f"{undecided} had no winner.")


def retell(games: Sequence["Game"], as_json: bool) -> None:
    """As the command did that recorded them."""
    from sim.race.game import HUMAN

    for game in games:
        if as_json and game.state.over:
            say_json(game.to_dict())
        elif not as_json and (len(games) == 1 or HUMAN in game.players):
            Narrator(game, say).end()
    tell_total(games, as_json)
