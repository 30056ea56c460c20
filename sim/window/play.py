"""The one screen on which every stacking game is played. A game subclasses it, and adds its camera and its cards."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from sim.draw.camera import Camera
from sim.draw.colours import GREEN
from sim.draw.picture import table_matrix
from sim.files.writing import free_path
from sim.play.assistant import Assists
from sim.play.table import Tabletop
from sim.referee.rules import Violation
from sim.window.app import App, Screen
from sim.window.input.actions import ARROWS, LETTERS, Intent
from sim.window.input.controls import Controls
from sim.window.input.person import Person
from sim.window.sound import impact_volume
from sim.window.ui.advice import draw_advice
from sim.window.ui.canvas import Canvas
from sim.window.ui.legend import draw_legend
from sim.window.ui.marks import Overlay, draw_world
from sim.window.ui.players import Computer


class PlayScreen(Screen):
    """It seats people and bots at the tables, passes input to their hands, and plays the sounds and the assists."""

    def __init__(self, app: App, *tables: Tabletop) -> None:
        super().__init__(app)
        self.tables: Sequence[Tabletop] = tables
        self.computers: list[Computer] = []
        self.since = 0.0
        """Real seconds since the screen opened, or the game last set it to nought."""
        self._overlays: dict[int, Overlay] = defaultdict(Overlay)

    # For a game to fill in

    @property
    def has_hands(self) -> bool:
        return True

    @property
    def is_playing(self) -> bool:
        """Whether the players may use their hands just now."""
        return self.has_hands

    @property
    def pace(self) -> float:
        return 1 if self.has_hands else 0

    def play(self) -> None:
        """One tick of the game."""
        self.person.table.tick(self.person.steer())

    def frame(self, camera: Camera, seconds: float) -> None:
        """Let the camera glide for so long towards what there is to see."""
        camera.glide_to_fit(self.tables[0].shown.layout(), seconds)

    def draw(self, canvas: Canvas) -> None:
        self.draw_table(canvas)
        draw_legend(canvas, self.controls, self.person, canvas.width / 2)

    # Seats

    @property
    def person(self) -> Person:
        """In a game for one."""
        return self.controls.people[0]

    def clear_seats(self) -> None:
        self.controls = Controls(self.app.devices, self.app.camera)
        self.computers = []

    def seat_person(self, assists: Assists | None = None) -> None:
        """Alone, with the mouse, both sets of keys and every gamepad. Do it again whenever the table starts anew."""
        self.clear_seats()
        assists = assists or Assists(ghost=self.app.preferences.left.assists.ghost)
        self.controls.join(LETTERS, ARROWS).sit_at(self.tables[0], assists)

    def undo(self) -> None:
        assistant = self.person.assistant
        self.person.table.undo()
        self.seat_person(assistant.assists)
        self.person.assistant.wants_hints = assistant.wants_hints

    # Time

    def update(self, seconds: float) -> None:
        self.since += seconds
        for computer in self.computers:
            computer.update(seconds, self.app.camera, playing=self.is_playing)

    def tick(self) -> None:
        if not self.pace:
            return  # An earlier tick of this frame ended the game.
        self.play()
        for table in self.tables:
            self.app.sound("clack", impact_volume(table.events))
        for computer in self.computers:
            computer.notice_falls()
        for person in self.controls.people if self.is_playing else ():
            self.app.attempt(person.consult)

    def aim_camera(self, seconds: float) -> None:
        self.controls.picker.table_matrix = table_matrix(self.tables[0].shown.table)
        if not (self.is_playing and self.controls.with_mouse):  # A camera that moved now would move the animal.
            self.frame(self.app.camera, seconds)

    # Input

    def press(self, button: str) -> bool:
        return self.is_playing and self.controls.press(button)

    def release(self, button: str) -> None:
        self.controls.release(button)

    def scroll(self, notches: float) -> bool:
        return self.is_playing and self.controls.scroll(notches)

    def act(self, intent: Intent) -> bool:
        return self.is_playing and self.controls.act(intent)

    # Drawing

    def draw_table(self, canvas: Canvas, number: int = 0, violations: Sequence[Violation] = ()) -> None:
        """Its pieces, with what the assists and the overlay show of them."""
        table = self.tables[number]
        person = self.controls.person_in(table.shown) if self.is_playing else None
        canvas.table_matrix = self.controls.picker.table_matrix
        draw_world(canvas, table.shown, self.controls if person else None, violations)
        if person:
            self.draw_assists(canvas, person)
        if self.app.shows_overlay and table.world.time and self.has_hands:
            self._overlays[number].draw(canvas, table.shown, table.hand.holding)

    def draw_assists(self, canvas: Canvas, person: Person) -> None:
        draw_advice(canvas, person)

    def draw_end_buttons(
        self, canvas: Canvas, y: float, again: Callable[[], Screen], save: Callable[[Path], None]
    ) -> None:
        """Of a game that has a record."""

        def save_record() -> None:
            path = free_path(Path("game.teeter"))
            save(path)
            self.app.tell(f"Saved as {path}. Find it under Watch.")

        x = canvas.width / 2
        canvas.button(
            "Play again", x, y, lambda: self.app.show(again()), height=76, colour=GREEN, size=26, icon="again"
        )
        canvas.button("Save this game", x + 305, y, save_record, width=270, icon="save")
        canvas.button("Main menu", x - 305, y, self.app.go_home, width=270, icon="home")
