"""Taking turns on one pile, and setting that up."""

import math
from collections.abc import Sequence
from datetime import date
from functools import cached_property, partial

from sim.draw.camera import ANGLED, STRAIGHT, Camera
from sim.draw.colours import BLANK, BLUE, GOLD, GREEN, ORANGE, PAPER, RED
from sim.files.tables import Table
from sim.games.registry import Mode
from sim.games.turns.bot import LEVELS, TurnsBot, luck
from sim.games.turns.challenges import HEARTS, Climb, best_name_of, pile_of, streak
from sim.games.turns.game import Phase, TurnsGame, require_playable, whole_herd
from sim.games.turns.report import MOST_PLAYERS, Report, save_record
from sim.pieces.piece import Piece, all_flat
from sim.play.bots import told_apart
from sim.play.table import Command
from sim.stack.layout import TOUCH_GAP
from sim.window.album import Unfinished, new_key
from sim.window.app import App, Screen
from sim.window.dialogs import WIDTH, PlayersMenu
from sim.window.games import turns_cards
from sim.window.input.person import Person
from sim.window.play import PlayScreen, draw_end_buttons, names_of
from sim.window.preferences import PERSON, Competitor
from sim.window.ui.advice import draw_advice, draw_arrow, draw_hint_button
from sim.window.ui.canvas import Canvas, columns
from sim.window.ui.cheering import (
    WINNER,
    HeightRecord,
    best_climb_name,
    best_pile_name,
    draw_crash,
    draw_flourish,
    draw_line,
    height_in_words,
)
from sim.window.ui.legend import draw_legend
from sim.window.ui.marks import above
from sim.window.ui.players import SEATS, Computer, Mood, draw_level, draw_player
from sim.window.ui.widgets import ASSISTS, draw_switch, draw_tick

BREATH = 0.7
"""A bot waits this long (s) before it begins, so that all can see whose turn it is."""

REMARK = 3.0
"""Why an animal has come back is shown this long (s)."""


class _Saved(Table):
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

    @classmethod
    def taken_up(cls, app: App, saved: Unfinished) -> "TurnsScreen":
        players, report, day, climb = dict(_Saved.read(saved.game)).values()
        game = TurnsGame.taken_up(report, {piece.name: piece for piece in saved.pieces}, saved.layout)
        if day:
            return DailyScreen(app, day, game)
        return ClimbScreen(app, saved.pieces, climb, game) if climb else cls(app, saved.pieces, players, game)

    def _begin(self, game: TurnsGame) -> None:
        self.game = game
        self.tables = [game]
        self._reach = turns_cards.middling_reach(game.report, self._pieces)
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

    def _saved(self) -> _Saved:
        return _Saved.model_construct(players=tuple(self._players), report=self.game.full_report())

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
            turns_cards.aim_at_end(camera, game.pile, self._reach, seconds)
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
        turns_cards.draw_turn(canvas, report, self._levels, mood)
        turns_cards.draw_next(canvas, report, self._levels, self._pieces)
        turns_cards.draw_score(canvas, report.placed, self._height, canvas.height)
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
        turns_cards.draw_end(
            canvas, report, self._levels, self._pieces, since=self.since, bottom=y - 48, remark=self._last_words
        )
        draw_end_buttons(canvas, self.app, y, self._again)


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

    def _saved(self) -> _Saved:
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


class TurnsMenu(PlayersMenu):
    title = Mode.TURNS.value
    colour = ORANGE

    @property
    def players(self) -> Sequence[Competitor]:
        return self.app.preferences.turns.players

    def remember(self, players: Sequence[Competitor]) -> None:
        self._set(players=players)

    def _set(self, **keys: object) -> None:
        self.app.memory.change(turns=self.app.preferences.turns.replace(**keys))

    def _start(self) -> None:
        self.app.show(TurnsScreen.dealt(self.app, self.players, team=self.app.preferences.turns.team))

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        self.draw_go_button(canvas, "Start", self._start)
        places = columns(x, WIDTH + 6, MOST_PLAYERS)
        seats = len(self.players)
        for seat in range(seats):
            self._draw_seat(canvas, seat, places[seat], top + 176)
        if seats < MOST_PLAYERS:
            canvas.tile("Add", places[seats], top + 176, self.add, width=130, height=130, icon="plus")
        if seats > 1:
            self._draw_way(canvas, "Don't drop it", "trophy", x - 222, top + 424, team=False)
            self._draw_way(canvas, "Build together", "arrow-up", x + 222, top + 424, team=True)
        else:
            canvas.notice("How high can you build?", x, top + 424, 26, bold=True)

    def _draw_way(self, canvas: Canvas, label: str, icon: str, x: float, y: float, *, team: bool) -> None:
        is_on = self.app.preferences.turns.team == team
        choose = partial(self._set, team=team)
        canvas.button(label, x, y, choose, width=428, height=108, colour=GOLD if is_on else PAPER, size=26, icon=icon)
        draw_tick(canvas, x + 190, y - 34, 38, is_on=is_on)

    def _draw_seat(self, canvas: Canvas, seat: int, x: float, y: float) -> None:
        player = self.players[seat]
        level = player.level
        _, shirt = SEATS[seat]
        canvas.card(x, y, 210, 348, radius=22, rim=shirt, shadow=0)
        change_player = partial(self.change_who_plays, seat)
        canvas.tile(player.plays.capitalize(), x, y - 60, change_player, width=180, height=140, size=19)
        draw_player(canvas, x, y - 76, 92, seat, level)
        if level:
            draw_level(canvas, level, x, y + 88)
        else:
            canvas.button(player.name, x, y + 42, partial(self.rename, seat), width=180, size=18, icon="pencil")
            for name, switch_x in zip(("ghost", "hints"), columns(x, 180, 2), strict=True):
                is_on = getattr(player.assists, name)
                toggle = partial(self.change, seat, "assists", player.assists.replace(**{name: not is_on}))
                draw_switch(canvas, *ASSISTS[name], switch_x, y + 122, toggle, is_on=is_on, size=76)
        if len(self.players) > 1:
            canvas.button("Remove", x + 72, y - 156, partial(self.remove, seat), width=44, height=40, icon="cross")
