"""One turn in the window: a person's, with their assists, or a bot's, with its face and hand."""

from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import replace
from functools import cache

from sim import workers
from sim.errors import TeeterError
from sim.games.assists.forecast import landing
from sim.games.assists.hint import Goal
from sim.games.duel.player import Command
from sim.games.duel.side import LEFT
from sim.games.turns.bot import LEVELS, Bot
from sim.games.turns.game import Game, Phase
from sim.games.turns.places import find_place
from sim.stack.layout import TOUCH_GAP, Placed
from sim.stack.pose import Pose
from sim.window.app import App
from sim.window.input.actions import ARROWS, LETTERS, Action, Intent
from sim.window.input.assistant import Assistant
from sim.window.input.controls import Controls
from sim.window.preferences import Assists
from sim.window.render.colours import BLUE, PAPER
from sim.window.ui.advice import draw_advice, draw_arrow, draw_target
from sim.window.ui.canvas import Canvas
from sim.window.ui.computer import Computer
from sim.window.ui.legend import draw_legend
from sim.window.ui.marks import above

BREATH = 0.7
"""A bot waits this long (s) before it begins, so that all can see whose turn it is."""


@cache
def thinking_pool() -> Executor:
    """Where bots and hints think, so that no thought holds up a frame."""
    pool = workers.pool(1)
    pool.submit(LEVELS["easy"]._replace)  # Unpickling it imports all that the first answer needs.
    return pool


class BotsTurn:
    def __init__(self, app: App, game: Game, bot: Bot, level: str) -> None:
        self._app = app
        self._game = game
        self._bot = bot
        self._begins = game.world.time + BREATH
        self.controls = Controls(app.devices, app.camera)
        self.computer = Computer(bot, level, LEFT)

    def command(self) -> Command:
        return self._bot.command(self._game.view()) if self._game.world.time >= self._begins else Command()

    def update(self, seconds: float) -> None:
        game = self._game
        holding = game.animal if game.phase is Phase.CARRYING else None
        self.computer.update(seconds, self._app.camera, game.world.layout(), holding, playing=True)


class PersonsTurn:
    """Whoever's turn it is has the mouse, both sets of keys, and every gamepad."""

    def __init__(self, app: App, game: Game, assists: Assists) -> None:
        self._app = app
        self._game = game
        self._offers_hint = assists.hints
        self.controls = Controls(app.devices, app.camera)
        self.person = self.controls.join(LETTERS, ARROWS)
        self.person.world = game.world
        self.person.last_held = game.animal  # So that the legend's buttons lift it.
        self.assistant = Assistant(self.person, Goal(()), Assists(ghost=assists.ghost, bottom=False, hints=False))
        self.hint: Future[Pose] | None = None
        """The hard bot's choice, once it is asked for."""
        self._is_over_pile = False

    @property
    def target(self) -> Placed | None:
        if self.hint and self.hint.done() and not self.hint.exception():
            return replace(self._game.world.placed(self._game.animal), pose=self.hint.result())
        return None

    def command(self) -> Command | None:
        """None if the animal is about to be put on the bare table. That is no move, and no way to lose."""
        self.assistant.tick()
        self.person.magnet.target = self.target
        command = self.person.steer(self._game.hand.touching)
        if command.lower and not self._is_over_pile:
            if _is_on_table(landing(self._game.world, self._game.animal)):
                return None
            self._is_over_pile = True
        return command

    # Input

    def press(self, button: str) -> bool:
        """The pile's animals are not for taking."""
        pick = self.controls.under_pointer()
        if self.person.carrying or (pick and pick.placed.id == self._game.animal and not self.person.busy):
            return self.controls.press(button)
        return False

    def act(self, intent: Intent) -> bool:
        if intent.action in (Action.HINT, Action.STOP):
            return False  # They are for the buttons.
        if self.person.carrying:
            return self.controls.act(intent)
        if intent.action is Action.TAKE and not self.person.busy:
            self.person.take(self._game.animal)
        return True

    def _toggle_hint(self) -> None:
        if self.hint:
            self.hint.cancel()
            self.hint = None
            return
        view = self._game.view()
        hard = LEVELS["hard"]
        try:
            self.hint = thinking_pool().submit(find_place, view.pile, view.animal, hard.care, hard.tremor, 0)
        except BrokenExecutor:
            thinking_pool.cache_clear()
            raise TeeterError("The hint got lost. Ask again.") from None

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        world = self._game.world
        animal = world.placed(self._game.animal)
        if target := self.target:
            draw_target(canvas, self.person, target, arrow=False)
        elif self.person.holding and not _is_on_table(landing(world, animal.id)):
            draw_advice(canvas, self.assistant)
        if not self.person.busy:
            draw_arrow(canvas, *above(canvas, animal, 0), world.time)
        draw_legend(canvas, self.controls, self.person, canvas.width / 2)
        if self._offers_hint:
            x = canvas.width - 60
            y = canvas.height - 50
            key = Intent(LETTERS, Action.HINT)
            colour = BLUE if self.hint else PAPER
            canvas.button("Hint", x, y, self._toggle_hint, width=76, height=76, colour=colour, key=key, icon="bulb")


def _is_on_table(placed: Placed) -> bool:
    return placed.bottom < TOUCH_GAP
