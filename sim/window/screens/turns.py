"""Taking turns on one pile."""

from collections.abc import Sequence

from sim.errors import TeeterError
from sim.games.duel.player import Command
from sim.games.turns.bot import LEVELS, Bot
from sim.games.turns.game import Game, Phase
from sim.games.turns.herd import require_playable
from sim.games.turns.record import save_record
from sim.games.turns.series import luck, told_apart
from sim.pieces.solid import any_solid
from sim.window.app import App, Screen
from sim.window.input.actions import Intent
from sim.window.input.controls import Controls
from sim.window.options import Options
from sim.window.preferences import PERSON, Competitor
from sim.window.render.camera import ANGLED, STRAIGHT
from sim.window.render.colours import BLUE, GREEN
from sim.window.render.robots import Mood
from sim.window.screens.saving import free_path
from sim.window.screens.turns_players import BotsTurn, PersonsTurn, thinking_pool
from sim.window.sound import impact_volume
from sim.window.ui import turns_cards
from sim.window.ui.canvas import Canvas
from sim.window.ui.height_record import HeightRecord, best_pile_name
from sim.window.ui.marks import Overlay

SMALL_PILE = 7
LARGE_PILE = 11
"""With more on the base, a frame takes at most two ticks, and then one. A slow machine then slows the hand, not the
picture: there is no clock to keep up with."""

REMARK = 3.0
"""Why an animal has come back is shown this long (s)."""


class TurnsScreen(Screen):
    has_camera = True

    def __init__(self, app: App, options: Options, players: Sequence[Competitor], *, team: bool = False) -> None:
        super().__init__(app)
        self._options = options
        self._players = players
        self._levels = [None if player.plays == PERSON else player.plays for player in players]
        self._herd = options.whole_set
        self._has_solids = any_solid(self._herd)
        if self._has_solids and any(self._levels):
            raise TeeterError("Robots cannot stack solids. Choose other animals, or let people play.")
        require_playable(self._herd, options.set_name, by_bots=any(self._levels))
        self._pieces = {piece.name: piece for piece in self._herd}
        seed = app.new_seed()
        names = [player.name if player.plays == PERSON else player.plays.capitalize() for player in players]
        self.game = Game.shuffled(told_apart(names), self._herd, seed, team=team, tracked=True)
        self._reach = turns_cards.middling_reach(self.game.report, self._pieces)
        pool = thinking_pool()
        self._bots = {
            seat: Bot(LEVELS[level], luck(seed, seat), pool) for seat, level in enumerate(self._levels) if level
        }
        self._best_name = best_pile_name(self._herd)
        self._record = HeightRecord(app.memory, self._best_name)
        self._had_record = self._best is not None
        self._is_record = False
        """Whether this pile is the highest so far."""
        self._overlay = Overlay()
        self._remark = ""
        self._remark_left = 0.0
        self._over_for = 0.0
        self._begin_turn()

    @property
    def _best(self) -> float | None:
        return self.app.preferences.best.get(self._best_name)

    @property
    def _has_animal(self) -> bool:
        return self.game.phase in (Phase.WAITING, Phase.CARRYING)

    @property
    def _persons_turn(self) -> PersonsTurn | None:
        """Until they have let go."""
        return self.turn if isinstance(self.turn, PersonsTurn) and self._has_animal else None

    @property
    def has_hands(self) -> bool:
        return self.game.phase is not Phase.OVER

    @property
    def pace(self) -> float:
        return 1 if self.has_hands else 0

    # From turn to turn

    def _begin_turn(self) -> None:
        game = self.game
        seat = game.report.seat
        level = self._levels[seat]
        assists = self._players[seat].assists
        if self._has_solids:
            assists = assists.but(hints=False)
        self.turn: BotsTurn | PersonsTurn = (
            BotsTurn(self.app, game, self._bots[seat], level) if level else PersonsTurn(self.app, game, assists)
        )
        self.controls = self.turn.controls

    def update(self, seconds: float) -> None:
        if self.game.report.placed > SMALL_PILE:
            self.most_ticks = 1 if self.game.report.placed > LARGE_PILE else 2
        self._record.update(seconds)
        self._remark_left -= seconds
        if self.game.phase is Phase.OVER:
            self._over_for += seconds
        elif isinstance(self.turn, BotsTurn):
            self.turn.update(seconds)

    def tick(self) -> None:
        game = self.game
        if game.phase is Phase.OVER:
            return  # An earlier tick of this frame ended the game.
        command = self.turn.command() if self._has_animal else Command()
        if command is None:
            game.hand_back()
            self._say("Put it on the pile")
            self._begin_turn()
            return
        before = game.report
        game.tick(command)
        self.app.sound("clack", impact_volume(game.events))
        if game.report is not before:
            self._after_move()
        if not self._has_animal and self.controls.people:
            self.controls = Controls(self.app.devices, self.app.camera)
        if not self.has_hands:
            self.app.focus = None
            self.app.sound("fanfare")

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

    def aim_camera(self, seconds: float) -> None:
        game = self.game
        camera = self.app.camera
        camera.stand(ANGLED if self._has_solids else STRAIGHT)
        if game.phase is Phase.OVER:
            turns_cards.aim_at_end(camera, game.pile, self._reach, seconds)
        elif not self.controls.with_mouse:  # A camera that moved now would move the animal.
            held = game.world.placed(game.animal) if self._has_animal else None
            turns_cards.aim_at_pile(camera, game.world.layout()[:1] + game.pile, self._reach, seconds, held)

    # Input

    def press(self, button: str) -> bool:
        return self._persons_turn is not None and self._persons_turn.press(button)

    def release(self, button: str) -> None:
        self.controls.release(button)

    def scroll(self, notches: float) -> bool:
        return self.controls.scroll(notches)

    def act(self, intent: Intent) -> bool:
        return self._persons_turn is not None and self._persons_turn.act(intent)

    def _play_again(self) -> None:
        self.app.show(TurnsScreen(self.app, self._options, self._players, team=self.game.report.team))

    def _save(self) -> None:
        path = free_path("game", ".teeter")
        save_record(path, self._herd, [self.game.full_report()])
        self.app.tell(f"Saved as {path}. Find it under Watch.")

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        world = self.game.world
        for id in world.ids:
            canvas.piece(world.placed(id))
        if self.game.phase is Phase.OVER:
            self._draw_end(canvas)
        else:
            self._draw_game(canvas)

    def _draw_game(self, canvas: Canvas) -> None:
        game = self.game
        report = game.report
        if self.app.shows_overlay:
            self._overlay.draw(canvas, game.world, game.hand.holding)
        half_line = game.world.placed(game.base).piece.reach + 2 * self._reach
        self._record.draw(canvas, half_line, -half_line)
        mood = Mood.CONTENT
        if isinstance(self.turn, BotsTurn):
            self.turn.computer.draw_hand(canvas)
            mood = Mood.STARTLED if report.fell else self.turn.computer.mood
        elif self._has_animal:
            self.turn.draw(canvas)
        turns_cards.draw_turn(canvas, report, self._levels, mood)
        turns_cards.draw_next(canvas, report, self._levels, self._pieces)
        turns_cards.draw_score(canvas, report, canvas.height, self._best)
        if report.fell:
            turns_cards.draw_crash(canvas)
        elif self._remark_left > 0:
            canvas.notice(self._remark, canvas.width / 2, 130 if self._record.is_cheering else 56, 24, BLUE, bold=True)

    def _draw_end(self, canvas: Canvas) -> None:
        x = canvas.width / 2
        y = canvas.height - 52
        remark = ""
        if self._best is not None:
            remark = "★ A record!" if self._is_record else f"★ Best: {self._best:.0f} mm"
        report = self.game.report
        turns_cards.draw_end(
            canvas, report, self._levels, self._pieces, since=self._over_for, bottom=y - 48, remark=remark
        )
        canvas.button("Play again", x, y, self._play_again, height=76, colour=GREEN, size=26, icon="again")
        canvas.button("Save this game", x + 305, y, self._save, width=270, icon="save")
        canvas.button("Main menu", x - 305, y, self.app.go_home, width=270, icon="home")
