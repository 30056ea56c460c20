"""The one screen on which every stacking game is played. A game subclasses it, and adds its camera and its cards."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from sim.draw.camera import Camera
from sim.draw.colours import GREEN
from sim.draw.faces import Feeling
from sim.draw.picture import table_matrix
from sim.play.assistant import Assists
from sim.play.table import Tabletop
from sim.referee.rules import Violation
from sim.stack.layout import Placed
from sim.window.app import App, Screen
from sim.window.input.actions import Intent
from sim.window.input.person import Person
from sim.window.preferences import PERSON, Competitor
from sim.window.sound import impact_volume
from sim.window.ui.advice import draw_advice
from sim.window.ui.canvas import Canvas
from sim.window.ui.cheering import SPLASH, draw_vanishing
from sim.window.ui.handle import draw_handle
from sim.window.ui.legend import draw_legend
from sim.window.ui.marks import Overlay, draw_world
from sim.window.ui.players import Computer

SMALL_PILE = 8
LARGE_PILE = 12
"""With more pieces, a frame takes at most two ticks, and then one. A slow machine then slows the pile, not the
picture: there is no clock to keep up with."""

WOBBLING = 14.0
"""An animal that moves faster (mm/s), and is in no hand, is startled."""

FEELING_TIMES: dict[Feeling, float] = {"startled": 0.5, "dizzy": 2.5, "glad": 1.2}
"""How long each lasts (s)."""


class PlayScreen(Screen):
    """It seats people and bots at the tables, passes input to their hands, and plays the sounds and the assists."""

    is_shared = True
    backdrop = "room"

    def __init__(self, app: App, *tables: Tabletop) -> None:
        super().__init__(app)
        self.tables: Sequence[Tabletop] = tables
        self.people: list[Person] = []
        self.computers: list[Computer] = []
        self.since = 0.0
        """Real seconds since the screen opened, or the game last set it to nought."""
        self._overlays: dict[int, Overlay] = defaultdict(Overlay)
        self._feelings: dict[tuple[int, str], tuple[Feeling, float]] = {}
        """By table and id, with when it will pass."""
        self._vanished: list[tuple[Placed, float]] = []
        """With when that was."""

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

    @property
    def seats(self) -> int:
        return 1

    @property
    def offered(self) -> str | None:
        """An animal that has its handle even before it is taken."""
        return None

    def play(self) -> None:
        """One tick of the game."""
        self.person.table.tick(self.person.steer())

    def frame(self, camera: Camera, seconds: float) -> None:
        """Let the camera glide for so long towards what there is to see."""
        camera.glide_to_fit(self.tables[0].shown.layout(), seconds)

    def draw(self, canvas: Canvas) -> None:
        self.draw_table(canvas)
        for person in self.controls.people:
            draw_legend(canvas, self.controls, person, canvas.width / 2)

    # Seats

    @property
    def person(self) -> Person:
        """In a game with one hand, whichever viewer has it."""
        return self.people[0]

    def clear_seats(self) -> None:
        self.people = []
        self.computers = []
        self.share_out_seats()

    def seat_person(self, assists: Assists | None = None, seat: int = 0) -> None:
        """Alone at the table. Do it again whenever that starts anew."""
        self.clear_seats()
        self.people = [Person(seat)]
        self.person.sit_at(self.tables[0], assists or Assists(ghost=self.app.preferences.left.assists.ghost))
        self.share_out_seats()

    def share_out_seats(self) -> None:
        app = self.app

        def seat_own() -> None:
            self.controls.seat([each for each in self.people if app.viewer_of(each.seat, self.seats) is app.viewer])

        app.for_each_viewer(seat_own)

    def undo(self) -> None:
        self.person.table.undo()
        self.sit_down_again()

    def sit_down_again(self) -> None:
        before = self.person.assistant
        self.seat_person(before.assists)
        self.person.assistant.wants_hints = before.wants_hints
        self.person.assistant.only_shows = before.only_shows

    # Time

    def update(self, seconds: float) -> None:
        self.since += seconds
        self.share_out_seats()
        for computer in self.computers:
            computer.update(seconds, self.app.host.camera, playing=self.is_playing)

    def tick(self) -> None:
        if not self.pace:
            return  # An earlier tick of this frame ended the game.
        self.play()
        for number, table in enumerate(self.tables):
            self._watch(number, table)
        for computer in self.computers:
            computer.notice_falls()
        for person in self.people if self.is_playing else ():
            with self.app.through(self.app.viewer_of(person.seat, self.seats)):
                self.app.attempt(person.consult)

    @property
    def most_ticks(self) -> int:
        pieces = len(self.tables[0].world.ids)
        return super().most_ticks if pieces <= SMALL_PILE else 2 if pieces <= LARGE_PILE else 1

    def _watch(self, number: int, table: Tabletop) -> None:
        now = self.app.clock
        self.app.sound("clack", impact_volume(table.events))
        world = table.shown
        for id in world.ids:
            wobbles = id != table.hand.holding and world.motion(id).fastest(world.piece(id).reach) > WOBBLING
            if wobbles and self._feeling(number, id) != "dizzy":
                self.feel("startled", [id], number)
        self.feel("dizzy", [event.pieces[0] for event in table.events if event.kind == "fall"], number)
        self._vanished = [(placed, when) for placed, when in self._vanished if now < when + SPLASH]
        while table.vanished:
            self._vanished.append((table.vanished.pop(), now))
            self.app.sound("splash" if self.backdrop == "river" else "oops", 0.7)

    def feel(self, feeling: Feeling, ids: Iterable[str], number: int = 0, seconds: float = 0) -> None:
        """On that table, for so long or else as long as usual."""
        for id in ids:
            self._feelings[number, id] = feeling, self.app.clock + (seconds or FEELING_TIMES[feeling])

    def _feeling(self, number: int, id: str) -> Feeling | None:
        feeling, until = self._feelings.get((number, id), (None, 0))
        return feeling if self.app.clock < until else None

    def aim_camera(self, seconds: float) -> None:
        self.controls.picker.table_matrix = table_matrix(self.tables[0].shown.table)
        if not (self.is_playing and self.controls.is_dragging):  # A camera that moved now would move the animal.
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
        canvas.backdrop = self.backdrop
        draw_world(canvas, table.shown, self.controls if person else None, violations, partial(self._feeling, number))
        for placed, when in self._vanished if number == 0 else ():
            if self.app.clock < when + SPLASH:
                draw_vanishing(canvas, placed, self.app.clock - when)
        if person:
            with canvas.for_players():
                self.draw_assists(canvas, person)
        if self.app.shows_overlay and table.world.time and self.has_hands:
            self._overlays[number].draw(canvas, table.shown, table.hand.holding)

    def draw_assists(self, canvas: Canvas, person: Person) -> None:
        draw_advice(canvas, person)

    def draw_handle(self, canvas: Canvas) -> None:
        """Last of all, for it may lie over any card or button."""
        controls = self.controls
        person = controls.hovering or next((each for each in controls.people if not each.busy), None)
        id = person and (person.holding or self.offered)
        if person and id and id in person.world and self.is_playing:
            with canvas.for_players():
                draw_handle(canvas, controls, person, person.world.placed(id), in_3d=self.app.in_3d)


def draw_end_buttons(canvas: Canvas, app: App, y: float, again: Callable[[], Screen]) -> None:
    """Of a game that has gone into the album. A guest who has played may play again."""
    x = canvas.width / 2
    button = partial(canvas.button, width=270, height=76, size=26)
    if app.is_host or app.has_seat(app.viewer):
        with canvas.for_players():
            button("Play again", x + 145 * app.is_host, y, lambda: app.show(again()), colour=GREEN, icon="again")
    button("Main menu", x - 145, y, app.go_home, icon="home")


def names_of(app: App, players: Sequence[Competitor]) -> list[str]:
    """A guest goes by their own."""
    people = [number for number, player in enumerate(players) if player.plays == PERSON]
    return [
        app.name_of(people.index(number), len(people), player.name) if number in people else player.name
        for number, player in enumerate(players)
    ]
