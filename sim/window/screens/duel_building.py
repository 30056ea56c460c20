"""One duel in the window, until its ruling: the animals, the players' controls and the computer."""

from collections.abc import Callable, Sequence

from sim.games.duel.bot import Bot
from sim.games.duel.duel import INSPECTION, Duel
from sim.window.app import App
from sim.window.input.assistant import duel_assistants
from sim.window.input.controls import Controls
from sim.window.input.person import Person
from sim.window.preferences import Assists
from sim.window.render.colours import BLUE, GREEN, RED
from sim.window.render.robots import Mood
from sim.window.sound import impact_volume
from sim.window.ui import legend
from sim.window.ui.advice import draw_advice, draw_finger, draw_hint_button
from sim.window.ui.canvas import Canvas
from sim.window.ui.computer import Computer
from sim.window.ui.contacts import draw_contacts
from sim.window.ui.duel_cards import from_edge
from sim.window.ui.duel_table import Framing, aim_at_both_sides
from sim.window.ui.marks import Overlay, draw_world

GO = 0.8
"""How long a player is told to go (s)."""

COLUMN = 98
"""A person's buttons are this far from their edge of the page (points)."""


class Building:
    def __init__(
        self, app: App, duel: Duel, controls: Controls, levels: Sequence[str], assists: Sequence[Assists]
    ) -> None:
        """The level of each side counts only where a bot plays, and its assists only where a person does."""
        self._app = app
        self._duel = duel
        self._controls = controls
        self.framings = [Framing.of(side.world.layout()) for side in duel.sides]
        self.computers = {
            side: Computer(player, levels[side], side)
            for side, player in enumerate(duel.players)
            if isinstance(player, Bot)
        }
        self.assistants = duel_assistants(duel, assists)
        self._overlays = [Overlay(), Overlay()]
        self._called_at = 0.0

    def update(self, seconds: float, *, playing: bool) -> None:
        for number, computer in self.computers.items():
            side = self._duel.sides[number]
            computer.update(seconds, self._app.camera, side.world.layout(), side.hand.holding, playing=playing)

    def tick(self) -> None:
        duel = self._duel
        if duel.caller is None:
            self._called_at = duel.seconds
        next(iter(duel), None)
        if duel.report:
            return  # No time has passed.
        for side, events in enumerate(duel.events):
            self._app.sound("clack", impact_volume(events))
            if side in self.computers and any(event.kind == "fall" for event in events):
                self.computers[side].startle()
        if duel.caller is None:
            for assistant in self.assistants.values():
                self._app.attempt(assistant.tick)

    def aim_camera(self, seconds: float) -> None:
        if self._duel.caller is None and self._controls.with_mouse:
            return  # A camera that moved now would move the animal.
        sides = self._duel.sides
        layouts = [side.world.layout() for side in sides]
        aim_at_both_sides(self._app.camera, self.framings, layouts, seconds, held=[side.hand.holding for side in sides])

    # Drawing

    def draw_animals(self, canvas: Canvas, *, playing: bool) -> None:
        for number, side in enumerate(self._duel.sides):
            draw_world(canvas, side.world, self._controls if playing else None)
            if playing and number in self.assistants:
                draw_advice(canvas, self.assistants[number])
            if self._duel.ticks and self._app.shows_overlay:
                self._overlays[number].draw(canvas, side.world, side.hand.holding)
            elif self._duel.caller == number:
                draw_contacts(canvas, side.world.scene().touches, side.world.layout())

    def draw_hands(self, canvas: Canvas) -> None:
        for computer in self.computers.values():
            computer.draw_hand(canvas)

    def draw_faces(self, canvas: Canvas, mood: Callable[[int], Mood] | None) -> None:
        """In the mood that is given for each seat, or else in their own."""
        for side, computer in self.computers.items():
            computer.draw_face(canvas, mood(self._duel.seats[side]) if mood else None)

    def draw_ready(self, canvas: Canvas) -> None:
        for side in range(len(self._duel.sides)):
            self._draw_call(canvas, side, "Ready…", BLUE)

    def draw_controls(self, canvas: Canvas) -> None:
        now = self._duel.seconds
        for side, (player, start) in enumerate(zip(self._duel.players, self._duel.waits, strict=True)):
            if now < start:
                self._draw_call(canvas, side, f"Wait {int(start - now) + 1}", BLUE)
                continue
            if now < start + GO:
                self._draw_call(canvas, side, "Go!", GREEN)
            if isinstance(player, Person):
                self._draw_persons_controls(canvas, player, side)

    def _draw_persons_controls(self, canvas: Canvas, person: Person, side: int) -> None:
        x = from_edge(canvas.width, side, COLUMN)
        key = person.bindings[0].stop_key
        canvas.button("STOP!", x, 124, person.call_stop, width=170, height=88, colour=RED, key=key, size=34)
        assistant = self.assistants[side]
        draw_hint_button(canvas, assistant, x, 216)
        if assistant.is_finished:
            draw_finger(canvas, x + 56, 140, pressing=canvas.calm or self._duel.seconds % 1 < 0.5)
        legend.draw_legend(canvas, self._controls, person, from_edge(canvas.width, side, legend.WIDEST / 2 + 8))

    def draw_inspection(self, canvas: Canvas, caller: str) -> None:
        assert self._duel.caller is not None
        left = INSPECTION + self._called_at - self._duel.seconds
        words = f"{caller}: Stop!  Does it stand?  {max(1, int(left) + 1)}"
        canvas.notice(words, canvas.width / 2, canvas.height - 42, 28, RED, bold=True)

    def _draw_call(self, canvas: Canvas, side: int, words: str, colour: str) -> None:
        canvas.notice(words, from_edge(canvas.width, side, 0.3 * canvas.width), 210, 34, colour, bold=True)
