"""The end of a match or a tournament."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from sim.games.duel.record import save_record
from sim.games.duel.report import Outcome
from sim.pieces.cutout import Cutout
from sim.window.app import App, Screen
from sim.window.render.colours import GREEN
from sim.window.render.robots import Mood
from sim.window.screens.duel_aftermath import Aftermath, best_time_name
from sim.window.screens.saving import free_path
from sim.window.ui import duel_score
from sim.window.ui.canvas import Canvas
from sim.window.ui.duel_verdict import REACTION, reacting_layout
from sim.window.ui.flourish import draw_flourish

DANCE = 3 * REACTION
"""The winner's animals hop for this long (s)."""


@dataclass
class End:
    app: App
    pieces: tuple[Cutout, ...]
    outcome: Outcome
    people: Collection[int]
    """The seats that no bot played."""
    aftermaths: Sequence[Aftermath]
    """One for each duel."""
    rematch: Callable[[], Screen]

    @property
    def cheered(self) -> bool:
        """Unless the computer has beaten the people, or nobody has won."""
        return any(seat in self.people or not self.people for seat in self.outcome.winners)

    def mood(self, seat: int) -> Mood:
        return Mood.GLAD if seat in self.outcome.winners else Mood.SAD

    def draw_animals(self, canvas: Canvas, since: float) -> None:
        last = self.aftermaths[-1]
        for seat, layout in zip(self.outcome.duels[-1].seats, last.layouts, strict=True):
            dances = seat in self.outcome.winners and since < DANCE and not canvas.calm
            for placed in reacting_layout(layout, since, glad=True) if dances else layout:
                canvas.piece(placed)

    def draw_cards(self, canvas: Canvas, since: float) -> None:
        x = canvas.width / 2
        title = duel_score.who_wins(self.outcome)
        if self.cheered:
            draw_flourish(canvas, title, since, y=64)
        else:
            canvas.notice(title, x, 64, 30, bold=True, room=canvas.width - 330)
        if self.outcome.kind == "match":
            duel_score.draw_match(canvas, self.outcome, [each.seconds for each in self.aftermaths], self._best())
        else:
            duel_score.draw_standings(canvas, self.outcome, self._best() or "Standings", duel_score.TOP)
        y = canvas.height - 70
        canvas.button("Play again", x, y, self._play_again, height=76, colour=GREEN, size=26, icon="again")
        canvas.button("Save this game", x + 305, y, self._save, width=270, icon="save")
        canvas.button("Main menu", x - 305, y, self.app.go_home, width=270, icon="home")

    def _best(self) -> str:
        best = self.app.preferences.best.get(best_time_name(self.pieces))
        if best is None or not self.people:
            return ""
        is_new = any(each.is_best for each in self.aftermaths)
        return f"★ New best time: {best:.1f} s" if is_new else f"Best time: {best:.1f} s"

    def _play_again(self) -> None:
        self.app.show(self.rematch())

    def _save(self) -> None:
        path = free_path("game", ".teeter")
        save_record(path, self.pieces, [self.outcome])
        self.app.tell(f"Saved as {path}. Find it under Watch.")
