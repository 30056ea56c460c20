"""Taking turns on one pile, and setting that up."""

from collections.abc import Sequence
from functools import partial

from sim.draw.camera import ANGLED, STRAIGHT, Camera
from sim.draw.colours import BLUE, GOLD, ORANGE, PAPER
from sim.games.registry import Mode
from sim.games.turns.bot import LEVELS, TurnsBot, luck
from sim.games.turns.game import Phase, TurnsGame, require_playable
from sim.games.turns.report import MOST_PLAYERS, save_record
from sim.pieces.piece import all_flat
from sim.play.bots import told_apart
from sim.play.table import Command
from sim.stack.layout import TOUCH_GAP
from sim.window.app import App
from sim.window.dialogs import WIDTH, PlayersMenu, columns
from sim.window.games import turns_cards
from sim.window.input.person import Person
from sim.window.play import PlayScreen
from sim.window.preferences import PERSON, Competitor, Options
from sim.window.ui.advice import draw_advice, draw_arrow, draw_hint_button
from sim.window.ui.canvas import Canvas
from sim.window.ui.cheering import HeightRecord, best_pile_name, draw_crash
from sim.window.ui.legend import draw_legend
from sim.window.ui.marks import above
from sim.window.ui.players import SEATS, Computer, Mood, draw_player
from sim.window.ui.widgets import ASSISTS, draw_switch, draw_tick

SMALL_PILE = 7
LARGE_PILE = 11
"""With more on the base, a frame takes at most two ticks, and then one. A slow machine then slows the hand, not the
picture: there is no clock to keep up with."""

BREATH = 0.7
"""A bot waits this long (s) before it begins, so that all can see whose turn it is."""

REMARK = 3.0
"""Why an animal has come back is shown this long (s)."""


class TurnsScreen(PlayScreen):
    has_camera = True

    def __init__(self, app: App, options: Options, players: Sequence[Competitor], *, team: bool = False) -> None:
        self._options = options
        self._players = players
        self._levels = [player.level for player in players]
        self._herd = options.whole_set
        require_playable(self._herd, options.set_name)
        self._pieces = {piece.name: piece for piece in self._herd}
        seed = app.new_seed()
        names = [player.name if player.plays == PERSON else player.plays.capitalize() for player in players]
        self.game = TurnsGame.shuffled(told_apart(names), self._herd, seed, team=team, tracked=True)
        super().__init__(app, self.game)
        self._reach = turns_cards.middling_reach(self.game.report, self._pieces)
        self._bots = {
            seat: TurnsBot(LEVELS[level], luck(seed, seat), in_background=True)
            for seat, level in enumerate(self._levels)
            if level
        }
        self._best_name = best_pile_name(self._herd)
        self._record = HeightRecord(app.memory, self._best_name)
        self._had_record = self._best is not None
        self._is_record = False
        """Whether this pile is the highest so far."""
        self._remark = ""
        self._remark_left = 0.0
        self._begin_turn()

    @property
    def _best(self) -> float | None:
        return self.app.preferences.best.get(self._best_name)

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
        self.seat_person(self._players[seat].assists)
        self.person.last_held = game.animal  # So that the legend's buttons lift it.

    def update(self, seconds: float) -> None:
        super().update(seconds)
        if self.game.report.placed > SMALL_PILE:
            self.most_ticks = 1 if self.game.report.placed > LARGE_PILE else 2
        self._record.update(seconds)
        self._remark_left -= seconds

    def play(self) -> None:
        game = self.game
        command = self._command()
        if command.lower and self.controls.people and self._is_over_bare_table:
            game.hand_back()  # That is no move, and no way to lose.
            self._say("Put it on the pile")
            self._begin_turn()
            return
        before = game.report
        game.tick(command)
        if game.report is not before:
            self._after_move()
        if not game.is_in_hand and self.controls.people:
            self.clear_seats()
        if not self.has_hands:
            self.since = 0
            self.app.focus = None
            self.app.sound("fanfare")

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
        elif result == "stays":
            self.app.sound("tick")
            self._measure()
        else:
            self._say("Stand it on its edge" if result == "again" else "Try this one instead")
        if self.game.phase is Phase.WAITING:
            self._begin_turn()

    def _measure(self) -> None:
        """Passing the line is cheered once. Bots by themselves set no records."""
        height = self.game.report.height
        if all(self._levels):
            return
        if self._is_record or not self._had_record:
            self._is_record |= self.app.memory.beats_best(self._best_name, round(height))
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
            turns_cards.aim_at_pile(camera, game.world.layout()[:1] + game.pile, self._reach, seconds, held)

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        self.draw_table(canvas)
        if self.game.phase is Phase.OVER:
            self._draw_end(canvas)
        else:
            self._draw_game(canvas)

    def draw_assists(self, canvas: Canvas, person: Person) -> None:
        if person.assistant.hint or (person.holding and not self._is_over_bare_table):
            draw_advice(canvas, person)
        elif not (person.busy or person.chosen):
            draw_arrow(canvas, *above(canvas, person.world.placed(self.game.animal)), person.world.time)
        draw_legend(canvas, self.controls, person, canvas.width / 2)
        draw_hint_button(canvas, person, canvas.width - 60, canvas.height - 50)

    def _draw_game(self, canvas: Canvas) -> None:
        game = self.game
        report = game.report
        half_line = game.world.placed(game.base).piece.reach + 2 * self._reach
        self._record.draw(canvas, half_line, -half_line)
        mood = Mood.CONTENT
        for computer in self.computers:
            computer.draw_hand(canvas)
            mood = Mood.STARTLED if report.fell else computer.mood
        turns_cards.draw_turn(canvas, report, self._levels, mood)
        turns_cards.draw_next(canvas, report, self._levels, self._pieces)
        turns_cards.draw_score(canvas, report, canvas.height, self._best)
        if report.fell:
            draw_crash(canvas)
        elif self._remark_left > 0:
            canvas.notice(self._remark, canvas.width / 2, 130 if self._record.is_cheering else 56, 24, BLUE, bold=True)

    def _draw_end(self, canvas: Canvas) -> None:
        y = canvas.height - 52
        remark = ""
        if self._best is not None:
            remark = "★ A record!" if self._is_record else f"★ Best: {self._best:.0f} mm"
        report = self.game.report
        turns_cards.draw_end(canvas, report, self._levels, self._pieces, since=self.since, bottom=y - 48, remark=remark)
        again = partial(TurnsScreen, self.app, self._options, self._players, team=report.team)
        self.draw_end_buttons(canvas, y, again, lambda path: save_record(path, self._herd, [self.game.full_report()]))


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
        self.app.show(TurnsScreen(self.app, self.app.options, self.players, team=self.app.preferences.turns.team))

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        self.draw_go_button(canvas, "Start", self._start)
        places = columns(x, WIDTH + 6, MOST_PLAYERS)
        seats = len(self.players)
        for seat in range(seats):
            self._draw_seat(canvas, seat, places[seat], top + 176)
        if seats < MOST_PLAYERS:
            canvas.tile("Add", places[seats], top + 176, self.add, width=130, height=130, icon="plus")
        if seats > 1:
            self._draw_way(canvas, "Don't drop it", "cup", x - 222, top + 424, team=False)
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
            canvas.text("★" * (list(LEVELS).index(level) + 1), x, y + 88, 52, GOLD)
        else:
            canvas.button(player.name, x, y + 42, partial(self.rename, seat), width=180, size=18, icon="pencil")
            for name, switch_x in zip(("ghost", "hints"), columns(x, 180, 2), strict=True):
                is_on = getattr(player.assists, name)
                toggle = partial(self.change, seat, "assists", player.assists.replace(**{name: not is_on}))
                draw_switch(canvas, *ASSISTS[name], switch_x, y + 122, toggle, is_on=is_on, size=76)
        if len(self.players) > 1:
            canvas.button("Remove", x + 72, y - 156, partial(self.remove, seat), width=44, height=40, icon="cross")
