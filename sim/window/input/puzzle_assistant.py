"""The ghost as anywhere, and hints from a puzzle's stored solution."""

from sim.games.assists.hint import Goal, Hint
from sim.games.puzzles.game import Game
from sim.games.puzzles.hint import GoBack, next_step
from sim.stack.layout import Placed
from sim.window.input.assistant import CALM, Assistant
from sim.window.input.person import Person
from sim.window.preferences import Assists


class PuzzleAssistant(Assistant):
    def __init__(self, person: Person, game: Game, *, ghost: bool) -> None:
        super().__init__(person, Goal(()), Assists(ghost=ghost))
        self._game = game
        self.go_back: GoBack | None = None
        """Instead of a hint."""

    def _seek_hint(self) -> None:
        is_settled = self._game.at_rest or (self.person.holding and self._calm_for >= CALM)
        if self.hint or self.go_back or not is_settled:
            return
        step = next_step(self._game)
        self._game.used_hint |= step is not None
        if isinstance(step, Placed):
            self.hint = Hint(step)
        else:
            self.go_back = step

    def _forget_hint(self) -> None:
        super()._forget_hint()
        self.go_back = None
