"""Taking turns on one pile."""

import math
from collections.abc import Sequence
from datetime import date
from functools import cached_property, partial

from sim.draw.camera import ANGLED, STRAIGHT, Camera
from sim.draw.colours import BLUE
from sim.files.tables import Table
from sim.games.registry import Mode
from sim.games.turns.bot import LEVELS, TurnsBot, luck
from sim.games.turns.challenges import Climb
from sim.games.turns.game import Phase, TurnsGame, require_playable
from sim.games.turns.report import Report, save_record
from sim.pieces.piece import Piece, all_flat
from sim.play.bots import told_apart
from sim.play.table import Command
from sim.stack.layout import TOUCH_GAP
from sim.window.album import Unfinished, new_key
from sim.window.app import App, Screen
from sim.window.games.turns import cards
from sim.window.input.person import Person
from sim.window.play import PlayScreen, draw_end_buttons, names_of
from sim.window.preferences import PERSON, Competitor
from sim.window.ui.advice import draw_advice, draw_arrow, draw_hint_button
from sim.window.ui.canvas import Canvas
from sim.window.ui.cheering import (
    HeightRecord,
    best_pile_name,
    draw_crash,
    height_in_words,
)
from sim.window.ui.legend import draw_legend
from sim.window.ui.marks import above
from sim.window.ui.players import Computer, Mood

BREATH = 0.7
"""A bot waits this long (s) before it begins, so that all can see whose turn it is."""

REMARK = 3.0
"""Why an animal has come back is shown this long (s)."""


class SavedGame(Table):
    players: tuple[Competitor, ...]
    report: Report
    day: date | None = None
    climb: Climb | None = None


class TurnsScreen(PlayScreen):
    mode = Mode.TURNS
    backdrop = "jungle"

    def __init__(self, app: App, herd: tuple[Piece, ...], players: Sequence[Competitor], game: TurnsGame) -> None:
        super().__init__(app)
        self._herd = herd
        self._pieces = {piece.name: piece for piece in herd}
        self._players = players
        self._levels = [player.level for player in players]
        seed = app.new_seed()
        self._bots = {
            seat: TurnsBot(LEVELS.get(level, LEVELS["easy"]), luck(seed, seat), in_background=True)
            for seat, level in enumerate(self._levels)
            if level
        }
        self._record = HeightRecord(app.memory, self.best_name)
        self._had_record = self._best is not None
        self._is_record = False
        """Whether this pile is the highest so far."""
        self._remark = ""
        self._remark_left = 0.0
        self._begin(game)

    @classmethod
    def dealt(cls, app: App, players: Sequence[Competitor], *, team: bool = False) -> "TurnsScreen":
        herd = app.options.whole_set
        require_playable(herd, app.options.set_name)
        names = names_of(
            app, [each if each.plays == PERSON else each.replace(name=each.plays.capitalize()) for each in players]
        )
        return cls(
            app, herd, players, TurnsGame.shuffled(told_apart(names), herd, app.new_seed(), team=team, tracked=True)
        )

    def _begin(self, game: TurnsGame) -> None:
        self.game = game
        self.tables = [game]
        self._reach = cards.middling_reach(game.report, self._pieces)
        self._begin_turn()

    # What the pile of the day and the climb change

    @property
    def best_name(self) -> str:
        return best_pile_name(self._herd)

    @property
    def _height(self) -> float:
        return self.game.report.height

    def _again(self) -> Screen:
        return TurnsScreen.dealt(self.app, self._players, team=self.game.report.team)

    def _saved(self) -> SavedGame:
        return SavedGame.model_construct(players=tuple(self._players), report=self.game.full_report())

    def _keep(self) -> None:
        """In the album, as soon as it is decided."""
        report = self.game.report
        title = f"{report.who_wins} " if report.fell and not report.team else ""
        self._keep_as(f"{title}Pile of {report.placed + 1}", [self.game.full_report()])

    def _keep_as(self, title: str, piles: Sequence[Report]) -> None:
        self.app.album.keep(title, ".teeter", partial(save_record, pieces=self._herd, games=piles), self._key)

    @cached_property
    def _key(self) -> str:
        return new_key()

    # Setting it aside

    @property
    def progress(self) -> object:
        report = self.game.report
        return len(report.moves) if report.moves and report.to_come else None

    def set_aside(self) -> Unfinished:
        stayed = {self.game.base, *(move.animal for move in self.game.report.moves if move.result == "stays")}
        return Unfinished(self._saved(), self._herd, tuple(placed for placed in self.game.pile if placed.id in stayed))

    @property
    def seats(self) -> int:
        return self._levels.count(None)

    @property
    def offered(self) -> str:
        return self.game.animal

    @property
    def _best(self) -> float | None:
        return self.app.preferences.best.get(self.best_name)

    @property
    def has_hands(self) -> bool:
        return self.game.phase is not Phase.OVER

    @property
    def is_playing(self) -> bool:
        return self.game.is_in_hand

    # From turn to turn

    def _begin_turn(self) -> None:
        game = self.game
        seat = game.report.seat
        self._begun_at = game.world.time
        if level := self._levels[seat]:
            self.clear_seats()
            self.computers = [Computer(self._bots[seat], level, game)]
            return
        self.seat_person(self._players[seat].assists, seat=self._levels[:seat].count(None))
        self.person.last_held = game.animal  # So that one key stands it on its feet.

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self._record.update(seconds)
        self._remark_left -= seconds

    def play(self) -> None:
        game = self.game
        command = self._command()
        if command.lower and self.people and self._is_over_bare_table:
            game.hand_back()  # That is no move, and no way to lose.
            self._say("Put it on the pile")
            self._begin_turn()
            return
        before = game.report
        game.tick(command)
        if game.report is not before:
            self._after_move()
        if not game.is_in_hand and self.people:
            self.clear_seats()
        if not self.has_hands:
            self._end()

    def _end(self) -> None:
        self.since = 0
        self.app.focus = None
        self.app.sound("fanfare")
        self.feel("dizzy" if self.game.report.fell else "glad", self.game.world.ids, seconds=math.inf)
        self._keep()

    def _command(self) -> Command:
        game = self.game
        bot = self._bots.get(game.report.seat)
        if not game.is_in_hand or (bot and game.world.time < self._begun_at + BREATH):
            return Command()
        return bot.command(game) if bot else self.person.steer()

    @property
    def _is_over_bare_table(self) -> bool:
        return self.game.landing(self.game.animal).bottom < TOUCH_GAP

    def _after_move(self) -> None:
        result = self.game.report.moves[-1].result
        if result == "falls":
            self.app.sound("crash")
            self._keep()
        elif result == "stays":
            self.app.sound("tick")
            self.feel("glad", [self.game.report.moves[-1].animal])
            self._measure()
        else:
            self._say("Stand it on its edge" if result == "again" else "Try this one instead")
        if self.game.phase is Phase.WAITING:
            self._begin_turn()

    def _measure(self) -> None:
        """Passing the line is cheered once. Bots by themselves set no records."""
        height = self._height
        if all(self._levels):
            return
        if self._is_record or not self._had_record:
            self._is_record |= self.app.memory.beats_best(self.best_name, round(height))
        elif self._record.is_beaten_by(height):
            self._is_record = True
            self.app.sound("fanfare")

    def _say(self, remark: str) -> None:
        self._remark = remark
        self._remark_left = REMARK

    def frame(self, camera: Camera, seconds: float) -> None:
        game = self.game
        camera.stand(STRAIGHT if all_flat(self._herd) else ANGLED)
        if game.phase is Phase.OVER:
            cards.aim_at_end(camera, game.pile, self._reach, seconds)
        else:
            held = game.world.placed(game.animal) if game.is_in_hand else None
            camera.glide_to_pile(game.pile, self._reach, seconds, held)

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        self.draw_table(canvas)
        if self.game.phase is Phase.OVER:
            self._draw_end(canvas)
        else:
            self._draw_game(canvas)
            self.draw_handle(canvas)

    def draw_assists(self, canvas: Canvas, person: Person) -> None:
        if person.assistant.hint or (person.holding and not self._is_over_bare_table):
            draw_advice(canvas, person)
        elif not (person.busy or person.chosen):
            draw_arrow(canvas, *above(canvas, person.world.placed(self.game.animal)))
        draw_legend(canvas, self.controls, person, canvas.width / 2)
        draw_hint_button(canvas, person, canvas.width - 60, canvas.height - 50)

    def _draw_game(self, canvas: Canvas) -> None:
        game = self.game
        report = game.report
        self._draw_aim(canvas, game.world.piece(game.base).reach + self._reach)
        mood = Mood.CONTENT
        for computer in self.computers:
            computer.draw_hand(canvas)
            mood = Mood.STARTLED if report.fell else computer.mood
        cards.draw_turn(canvas, report, self._levels, mood)
        cards.draw_next(canvas, report, self._levels, self._pieces)
        cards.draw_score(canvas, report.placed, self._height, canvas.height)
        if report.fell:
            draw_crash(canvas)
        elif self._remark_left > 0:
            canvas.notice(self._remark, canvas.width / 2, 150, 24, BLUE, bold=True)

    def _draw_aim(self, canvas: Canvas, half_line: float) -> None:
        self._record.draw(canvas, half_line, -half_line)

    @property
    def _last_words(self) -> str:
        if self._best is None:
            return ""
        return "A record!" if self._is_record else f"Best: {height_in_words(self._best)}"

    def _draw_end(self, canvas: Canvas) -> None:
        y = canvas.height - 52
        report = self.game.report
        cards.draw_end(
            canvas, report, self._levels, self._pieces, since=self.since, bottom=y - 48, remark=self._last_words
        )
        draw_end_buttons(canvas, self.app, y, self._again)
