"""The pile of the day and the climb, which one person plays alone."""

from datetime import date

from sim.draw.colours import BLANK, BLUE, GREEN, RED
from sim.games.registry import Mode
from sim.games.turns.challenges import HEARTS, Climb, best_name_of, pile_of, streak
from sim.games.turns.game import TurnsGame, require_playable, whole_herd
from sim.pieces.piece import Piece
from sim.window.album import Unfinished
from sim.window.app import App, Screen
from sim.window.games.turns.screen import SavedGame, TurnsScreen
from sim.window.play import draw_end_buttons
from sim.window.preferences import Competitor
from sim.window.ui.canvas import Canvas, columns
from sim.window.ui.cheering import (
    WINNER,
    best_climb_name,
    draw_flourish,
    draw_line,
    height_in_words,
)


def _alone(app: App) -> Competitor:
    profile = app.preferences.left
    return Competitor(name=app.name_of(0, 1, profile.name or "You"), assists=profile.assists)


class DailyScreen(TurnsScreen):
    mode = Mode.DAILY

    def __init__(self, app: App, day: date | None = None, game: TurnsGame | None = None) -> None:
        self._day = day or date.today()
        player = _alone(app)
        super().__init__(
            app, whole_herd(), [player], game or TurnsGame([player.name], pile_of(self._day), tracked=True)
        )

    @property
    def best_name(self) -> str:
        return best_name_of(self._day)

    def _again(self) -> Screen:
        return DailyScreen(self.app)

    def _saved(self) -> SavedGame:
        return super()._saved().model_copy(update={"day": self._day})

    def _keep(self) -> None:
        self._keep_as(f"Pile of {self._day.day} {self._day:%B}", [self.game.full_report()])

    @property
    def _last_words(self) -> str:
        days = streak(self.app.preferences.best, self._day)
        return f"{super()._last_words}  {days} days in a row!" if days > 1 else super()._last_words


class ClimbScreen(TurnsScreen):
    mode = Mode.CLIMB
    backdrop = "heights"

    def __init__(
        self, app: App, herd: tuple[Piece, ...] = (), climb: Climb | None = None, game: TurnsGame | None = None
    ) -> None:
        herd = herd or app.options.whole_set
        require_playable(herd, app.options.set_name)
        self.climb = climb or Climb(seed=app.new_seed())
        """Without the pile that is on the table."""
        player = _alone(app)
        super().__init__(app, herd, [player], game or self.climb.next_game(player.name, herd))

    def _begin(self, game: TurnsGame) -> None:
        super()._begin(game)
        game.summit = self.climb.summit(game.report, self._reach)

    @property
    def _with_this_pile(self) -> Climb:
        return self.climb.model_copy(update={"piles": (*self.climb.piles, self.game.full_report())})

    @property
    def _is_lost(self) -> bool:
        return self.game.report.fell and self.climb.hearts == 1

    @property
    def unfinished(self) -> bool:
        return not self._is_lost or self.has_hands

    @property
    def best_name(self) -> str:
        return best_climb_name(self._herd)

    @property
    def _height(self) -> float:
        return self.climb.height + self.game.report.height

    def _again(self) -> Screen:
        return ClimbScreen(self.app)

    @property
    def progress(self) -> object:
        so_far = (len(self.climb.piles), len(self.game.report.moves))
        return so_far if any(so_far) and not self._is_lost else None

    def set_aside(self) -> Unfinished:
        if self.has_hands and not self.game.report.fell:
            saved = super().set_aside()
            return saved._replace(game=self._saved().model_copy(update={"climb": self.climb}))
        climb = self._with_this_pile
        game = climb.next_game(self._players[0].name, self._herd)
        with game.world:
            return Unfinished(
                self._saved().model_copy(update={"climb": climb, "report": game.full_report()}), self._herd, game.pile
            )

    def _keep(self) -> None:
        if self._is_lost:
            self._keep_as(f"Climb of {self._height / 10:.0f} cm", self._with_this_pile.piles)

    def _end(self) -> None:
        super()._end()
        if self.game.report.fell:
            self.app.sounds.clear()
            self.app.sound("sigh")

    def _climb_on(self) -> None:
        self.climb = self._with_this_pile
        self.game.world.close()
        self._feelings.clear()
        self._begin(self.climb.next_game(self._players[0].name, self._herd))

    def _draw_aim(self, canvas: Canvas, half_line: float) -> None:
        draw_line(canvas, self.game.summit, BLUE, half_line, -half_line)
        x, y = canvas.on_screen((half_line, 0, self.game.summit))
        canvas.icon("cloud", x + 30, y, 130)
        canvas.text(str(self.climb.clouds + 1), x + 30, y + 6, 34, BLUE, bold=True)
        self._draw_hearts(canvas, 250 if canvas.is_narrow else 42)

    def _draw_hearts(self, canvas: Canvas, y: float) -> None:
        hearts = self.climb.hearts - self.game.report.fell
        canvas.card(canvas.width / 2, y, 168, 56, radius=27)
        for number, x in enumerate(columns(canvas.width / 2, 144, HEARTS)):
            canvas.icon("heart", x, y, 40, RED if number < hearts else BLANK)

    def _draw_end(self, canvas: Canvas) -> None:
        fell = self.game.report.fell
        x = canvas.width / 2
        y = canvas.height - 60
        clouds = self.climb.clouds + (not fell)
        words = "Whoops!" if fell else f"Cloud {clouds}!"
        if self._is_lost:
            words = f"{height_in_words(self._height)} high!"
            if remark := f"{'Cloud ' + str(clouds) if clouds else ''}  {self._last_words}".strip():
                canvas.notice(remark, x, y - 90, 26, BLUE, bold=True)
            draw_end_buttons(canvas, self.app, y, self._again)
        else:
            self._draw_hearts(canvas, y - 90)
        draw_flourish(canvas, words, self.since, WINNER, is_cheered=not fell or self._is_lost)
        if not self._is_lost and (self.app.is_host or self.app.has_seat(self.app.viewer)):
            with canvas.for_players():
                label, icon = ("Try again", "again") if fell else ("Climb on", "arrow-up")
                canvas.button(label, x, y, self._climb_on, height=88, colour=GREEN, size=30, icon=icon)


def taken_up(app: App, saved: Unfinished) -> TurnsScreen:
    """Either of these, or else an ordinary game of turns."""
    players, report, day, climb = dict(SavedGame.read(saved.game)).values()
    game = TurnsGame.taken_up(report, {piece.name: piece for piece in saved.pieces}, saved.layout)
    if day:
        return DailyScreen(app, day, game)
    return ClimbScreen(app, saved.pieces, climb, game) if climb else TurnsScreen(app, saved.pieces, players, game)
