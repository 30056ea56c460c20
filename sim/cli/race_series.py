"""The games that one `teeter race` plays."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sim.cli.output import note, progress_bar, say, say_json
from sim.cli.race_person import Person
from sim.cli.race_story import Narrator, tell_total
from sim.race.bots import HUMAN, Racer
from sim.race.driver import Driver
from sim.race.game import summary
from sim.race.record import save_record
from sim.race.rules import State

FEWEST_ACTIONS = 3
"""A roll, a touch and a move. A game that is left sooner is not worth saving."""


@dataclass
class Series:
    start: State
    players: Sequence[str]
    seed: int
    easy: bool
    record: Path | None
    as_json: bool
    games: list[Driver] = field(default_factory=list)
    """Those that have been begun."""

    def play(self, count: int) -> None:
        """It raises EOFError if a person leaves."""
        narrated = HUMAN in self.players or (count == 1 and not self.as_json)
        with progress_bar(shown=not narrated and not self.as_json) as progress:
            for number in range(count):
                game = Driver(self.start, self.players, seed=(self.seed, number))
                self.games.append(game)
                self._play_one(game, narrated)
                if self.as_json:
                    say_json(summary(game))
                if not self.record:
                    game.actions.clear()  # Or many games would fill the memory.
                progress("Racing", number + 1, count)
        if not self.as_json:
            tell_total(self.games)

    def _play_one(self, game: Driver, narrated: bool) -> None:
        narrator = Narrator(game, note if self.as_json else say)
        racers = [self._racer(name, game, narrator) for name in self.players]
        while not game.state.over:
            game.advance(racers)
            if narrated:
                narrator.catch_up()
        if narrated:
            narrator.finish()

    def _racer(self, name: str, game: Driver, narrator: Narrator) -> Racer:
        if name == HUMAN:
            return Person(narrator, easy=self.easy, in_company=self.players.count(HUMAN) > 1)
        return game.new_bot(name)

    def save(self) -> None:
        """If a record was asked for. An unfinished game is saved as far as it went."""
        games = [game for game in self.games if len(game.actions) >= FEWEST_ACTIONS]
        if self.record and games:
            save_record(self.record, games)
            note(f"Saved {self.record}")
