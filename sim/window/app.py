"""The window's logic, with no pyglet: it shows one screen at a time, keeps time, and gives pictures and sounds."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from weakref import WeakKeyDictionary

from sim.draw.camera import STRAIGHT, Camera
from sim.draw.colours import BLUE, GREEN, RED
from sim.errors import TeeterError, at
from sim.games.registry import Mode
from sim.physics.settings import TICK
from sim.window.album import Album, Unfinished
from sim.window.input.actions import Intent
from sim.window.input.controls import Controls
from sim.window.input.devices import Devices, Kind
from sim.window.preferences import Memory, Options, Preferences
from sim.window.server import Server
from sim.window.ui.canvas import PAGE, SMALL_PAGE, Button, Canvas, draw_focus, fit_page, following, index_at
from sim.window.ui.widgets import (
    EDGE_BUTTON,
    EDGE_SPACING,
    EDGE_TOP,
    FROM_EDGE,
    Answer,
    Question,
    Tool,
    aim_at_waiting_room,
    draw_edge,
    draw_pause,
    draw_question,
    draw_veil,
    draw_waiting_room,
)
from sim.window.viewer import Notice, Viewer

LONGEST_FRAME = 0.06
"""After a hitch, the game falls behind the clock rather than leap ahead by more than this (s)."""

NOTICE_TIME = 6.0
READING_RATE = 15
"""A notice stays this long (s), or for as long as it takes to read at so many letters a second."""


ZOOM_NOTCHES = 2


class Screen:
    """What all screens do unless they know better. Each frame calls `update` and any `tick`s once, and `aim_camera` and
    `draw` for each viewer. Those two, and all input, are about the app's present `viewer`.
    """

    has_camera = False
    """Whether the player may zoom, even though nobody has joined its controls."""
    is_shared = False
    """Whether guests may see it."""
    came_from: "Screen | None" = None
    """Where `App.go_back` leads, if not to the main menu."""
    mode: Mode | None = None
    """Of a game that can be set aside."""
    kept: object = None
    """Its `progress` when it last was."""

    def __init__(self, app: "App") -> None:
        self.app = app
        self._controls = WeakKeyDictionary[Viewer, Controls]()

    @property
    def controls(self) -> Controls:
        """People join them, if the screen has hands to steer."""
        viewer = self.app.viewer
        if viewer not in self._controls:
            self._controls[viewer] = Controls(viewer.devices, viewer.camera)
        return self._controls[viewer]

    @property
    def most_ticks(self) -> int:
        """In one frame. This many keep up with the longest."""
        return 4

    @property
    def seats(self) -> int:
        """How many people play."""
        return 0

    @property
    def has_hands(self) -> bool:
        """While it has, the arrows, Enter and Space play the game rather than press buttons."""
        return False

    @property
    def unfinished(self) -> bool:
        """Whether it is a game that is still going on."""
        return self.has_hands

    @property
    def progress(self) -> object:
        """It changes whenever there is more to keep. None if there is nothing to come back to."""
        return None

    def set_aside(self) -> Unfinished:
        raise NotImplementedError

    @property
    def pace(self) -> float:
        """Simulated seconds for each real one. At 0 there are no ticks."""
        return 0

    def update(self, seconds: float) -> None:
        """Whatever goes by real time."""

    def tick(self) -> None:
        """One tick of the simulation."""

    def aim_camera(self, seconds: float) -> None: ...

    def draw(self, canvas: Canvas) -> None: ...

    def press(self, button: str) -> bool:
        """Whether the screen used that mouse button. If not, dragging orbits the camera."""
        return False

    def release(self, button: str) -> None: ...

    def scroll(self, notches: float) -> bool:
        """Whether the screen used it. If not, it zooms."""
        return False

    def act(self, intent: Intent) -> bool:
        """Whether the screen used a player's key or gamepad button. If not, it may work a button."""
        return False

    def key(self, name: str) -> bool:
        """Whether the screen used it before it could mean an action, as when a name is typed."""
        return False

    def type_text(self, text: str) -> None: ...

    def back(self) -> None:
        self.app.pause()


class App:
    def __init__(
        self,
        options: Options,
        home: Callable[["App"], Screen],
        memory: Memory | None = None,
        album: Album | None = None,
    ) -> None:
        self.options = options
        self.memory = memory or Memory()
        self.album = album or Album()
        self._games = 0
        self._home = home
        self.host = Viewer(self.memory)
        self.guests: list[Viewer] = []
        self.viewer = self.host
        """Whose input is being answered, or whose picture drawn."""
        self.server: Server | None = None
        """While browsers may join."""
        self.open_sharing: Callable[[], object]
        self.restore: Callable[[Mode, Unfinished], Screen]
        """The main menu, which knows every screen, fills these two in."""
        self.clock = 0.0
        """Real seconds."""
        self.sounds: list[tuple[str, float]] = []
        """Names and volumes, for whoever plays them to take."""
        self.shows_overlay = False
        self.shows_view_buttons = False
        self.in_3d = False
        """Whether a cut-out's handle has the knobs of a solid's."""
        self.closed = False
        self.waiting: dict[Mode, Screen] = {}
        """The unfinished games that have been left since the window opened. The album has only their gist."""
        self._told_troubles = {""}
        self.go_home()

    # Viewers

    @property
    def is_host(self) -> bool:
        return self.viewer is self.host

    @property
    def devices(self) -> Devices:
        return self.viewer.devices

    @property
    def camera(self) -> Camera:
        return self.viewer.camera

    @property
    def scale(self) -> float:
        return self.viewer.scale

    @property
    def buttons(self) -> list[Button]:
        return self.viewer.buttons

    @contextmanager
    def through(self, viewer: Viewer) -> Iterator[None]:
        before = self.viewer
        self.viewer = viewer
        try:
            yield
        finally:
            self.viewer = before

    def for_each_viewer(self, task: Callable[[], object]) -> None:
        for viewer in (self.host, *self.guests):
            with self.through(viewer):
                task()

    def viewer_of(self, seat: int, seats: int) -> Viewer:
        """Guests take the people's seats from the last one back, and the host has any that are left."""
        guests = [guest for guest in self.guests if guest.browser and guest.browser.plays]
        guest = dict(enumerate(guests)).get(seats - 1 - seat)
        return guest if guest and (guest.is_there or guest.is_awaited) else self.host

    def name_of(self, seat: int, seats: int, usual: str) -> str:
        """A guest's own, so that they can tell which seat is theirs."""
        viewer = self.viewer_of(seat, seats)
        return viewer.browser.name if viewer.browser and viewer is not self.host else usual

    def has_seat(self, viewer: Viewer) -> bool:
        seats = self.screen.seats
        return any(self.viewer_of(seat, seats) is viewer for seat in range(seats))

    @property
    def may_play(self) -> bool:
        """Whether this viewer's input goes to the screen."""
        return not self.paused and (self.is_host or self.screen.is_shared)

    # For screens

    @property
    def preferences(self) -> Preferences:
        return self.memory.preferences

    @property
    def muted(self) -> bool:
        return not self.preferences.sound

    @property
    def in_buttons(self) -> bool:
        """Whether the keys and gamepads work the buttons, rather than a hand."""
        return self.paused or self.browsing or not self.screen.has_hands

    def new_seed(self) -> tuple[int, int]:
        """For the dice and bots of one game. Each game gets another."""
        self._games += 1
        return self.options.seed, self._games - 1

    def show(self, screen: Screen) -> None:
        self.screen = screen
        self.go_on()
        self.browsing = False
        """Whether the keys and gamepads have gone from the hand to the game's buttons."""
        self._unticked = 0.0
        """Simulated time that is due, but is less than a tick (s)."""
        for viewer in (self.host, *self.guests):
            viewer.camera.stand(STRAIGHT)
            viewer.camera.reset()
            if viewer.notice.colour == RED:
                viewer.notice = Notice()  # It was about the screen before.
        self._advance(0)

    def go_back(self) -> None:
        self.show(self.screen.came_from or self._home(self))

    def go_home(self) -> None:
        self.show(self._home(self))

    def pause(self, question: Question | None = None) -> None:
        self.paused = True
        self.browsing = False
        self._lay_over(question)

    def go_on(self) -> None:
        """Without any guest who has dropped out."""
        self.paused = False
        self._lay_over(None)
        for viewer in (self.host, *self.guests):
            viewer.is_awaited = False

    def _lay_over(self, question: Question | None) -> None:
        self._question = question
        self.focus: int | None = None
        for viewer in (self.host, *self.guests):
            viewer.buttons = []

    def back(self) -> None:
        if self.browsing:
            self.browsing = False
        elif self.paused:
            self.go_on()
        else:
            self.focus = None
            self.screen.back()

    def toggle_sound(self) -> None:
        self.memory.change(sound=self.muted)
        self.tell("Sound is off." if self.muted else "Sound is on.")

    def toggle_overlay(self) -> None:
        self.shows_overlay = not self.shows_overlay

    def leave(self) -> None:
        """For the main menu."""
        game = self.screen
        if game.mode and game.progress is not None:
            self.waiting[game.mode] = game
            self.album.set_aside(game.mode, game.set_aside())  # It is the latest now.
        self.go_home()

    def begin(self, mode: Mode, first_screen: Callable[[], Screen]) -> None:
        """If that would take the place of an unfinished game, it asks first."""
        start = Answer("Start anew", "again", lambda: self.show(first_screen()))
        if mode in self.album.unfinished():
            self.pause(
                Question(
                    "You have not finished this one.",
                    Answer("Go on with it", "play", partial(self.take_up, mode)),
                    start,
                )
            )
        else:
            start.then()

    def take_up(self, mode: Mode) -> None:
        with at(f"To begin again, choose {mode.value} and then Start anew. Your unfinished game will not open"):
            screen = self.waiting.pop(mode, None) or self.restore(mode, self.album.take_up(mode))
        self.show(screen)

    def quit(self) -> None:
        self.album.wait()
        self.closed = True

    def quit_or_ask(self) -> None:
        """It asks only if a game would be lost, and only once: closing the window again closes it."""
        self.album.wait()
        if self.album.trouble and not self._question:
            self.pause(
                Question(
                    "Quit, and lose your game?", Answer("No, stay", "play"), Answer("Yes, quit", "door", self.quit)
                )
            )
        else:
            self.quit()

    def tell(self, words: str, colour: str = GREEN) -> None:
        """This viewer alone."""
        self.viewer.notice = Notice(words, colour, self.clock + max(NOTICE_TIME, len(words) / READING_RATE))

    def sound(self, name: str, volume: float = 1) -> None:
        if volume > 0 and not self.muted:
            self.sounds.append((name, volume))

    def take_sounds(self) -> dict[str, float]:
        """Each at most once, as loud as its loudest."""
        volumes = dict(sorted(self.sounds))
        self.sounds.clear()
        return volumes

    def attempt(self, task: Callable[[], object]) -> None:
        """Do it, or tell the player why not."""
        try:
            task()
        except TeeterError as error:
            self.tell(str(error), RED)

    # Time and pictures

    def update(self, seconds: float) -> None:
        seconds = min(seconds, LONGEST_FRAME)
        self.clock += seconds
        for trouble in {self.memory.trouble, self.album.trouble} - self._told_troubles:
            self._told_troubles.add(trouble)
            self.tell(trouble, RED)
        if not self.paused:
            self.attempt(lambda: self._advance(seconds))

    def _advance(self, seconds: float) -> None:
        """If more ticks are due than the screen allows, time slows down rather than the picture."""
        screen = self.screen
        due, self._unticked = divmod(self._unticked + seconds * screen.pace, TICK)
        screen.update(seconds)
        for _ in range(min(int(due), screen.most_ticks)):
            screen.tick()
        self.for_each_viewer(lambda: self._aim_camera(seconds))
        if screen.mode and screen.progress != screen.kept:
            screen.kept = screen.progress
            self.waiting.pop(screen.mode, None)
            self.album.set_aside(screen.mode, None if screen.kept is None else screen.set_aside())

    def _aim_camera(self, seconds: float) -> None:
        self.resize(*self.viewer.pixels)
        if self.is_host or self.screen.is_shared:
            self.screen.aim_camera(seconds)
        else:
            aim_at_waiting_room(self.camera)

    def resize(self, width: int, height: int) -> None:
        viewer = self.viewer
        viewer.pixels = (width, height)
        is_small = viewer.is_small and (self.screen.is_shared or not self.is_host)
        viewer.scale = fit_page(viewer.camera, width, height, SMALL_PAGE if is_small else PAGE)

    def picture(self) -> Canvas:
        canvas = Canvas(self.camera, self.scale)
        canvas.calm = self.preferences.calm
        canvas.time = self.clock
        canvas.key_label = self.screen.controls.label
        if self.is_host:
            self._draw_for_host(canvas)
        else:
            self._draw_for_guest(canvas)
        words, colour, until = self.viewer.notice
        if words and self.clock < until:
            canvas.message(words, canvas.width / 2, 150, 18, colour, room=min(840, canvas.width - 24))
        self.viewer.buttons = canvas.buttons
        return canvas

    def _draw_for_guest(self, canvas: Canvas) -> None:
        canvas.offers_buttons = False
        if not self.screen.is_shared:
            draw_waiting_room(canvas, self.viewer.browser.name if self.viewer.browser else "")
            return
        self.screen.draw(canvas)
        if self.paused:
            draw_veil(canvas, self._pause_title)

    def _draw_for_host(self, canvas: Canvas) -> None:
        self._place_focus()
        focus = self.focus if self.devices.pointing or self.in_buttons else None
        canvas.focus = None if self.paused else focus
        self.screen.draw(canvas)
        if self.paused:
            canvas.focus = self.focus
            self._draw_pause(canvas)
        else:
            draw_edge(canvas, self._edge_tools())
        if self.server:
            self._draw_sharing(canvas)
        if focus is not None and focus < len(canvas.buttons) and not self.devices.pointing:
            draw_focus(canvas, canvas.buttons[focus])

    def _place_focus(self) -> None:
        """On a button of the last picture. Whoever has no other way to press one always sees it."""
        if self.devices.pointing:
            self.focus = index_at(self.buttons, *self.devices.pointer)
            return
        if self.focus is not None and not (self.focus < len(self.buttons) and self.buttons[self.focus].takes_focus):
            self.focus = None
        if self.focus is None and (self.browsing or self.devices.latest().kind is Kind.GAMEPAD):
            self.focus = following(self.buttons, None)
        if self.focus is None:
            self.browsing = False  # The buttons have gone.

    def _draw_sharing(self, canvas: Canvas) -> None:
        y = EDGE_TOP - EDGE_SPACING if self.screen.is_shared or self.screen.has_camera else 36
        x = canvas.width - FROM_EDGE
        canvas.round_button("Who is here", x, y, self.open_sharing, "phone", size=EDGE_BUTTON, colour=GREEN)
        canvas.badge(str(sum(guest.is_there for guest in self.guests)), x - 22, y + 18, BLUE, size=26)

    def _edge_tools(self) -> list[Tool]:
        screen = self.screen
        tools = [Tool("Pause the game", "pause", self.pause)] if screen.unfinished else []
        is_open = self.shows_view_buttons
        if (is_open and screen.is_shared) or (screen.has_camera and not screen.is_shared):
            tools.append(Tool("View", "eye", partial(setattr, self, "shows_view_buttons", not is_open), is_on=is_open))
            tools += self._view_tools() if is_open else []
        return tools

    def _view_tools(self) -> list[Tool]:
        tools = [
            Tool("Zoom in", "plus", partial(self.camera.zoom_by, ZOOM_NOTCHES)),
            Tool("Zoom out", "minus", partial(self.camera.zoom_by, -ZOOM_NOTCHES)),
            Tool("First view", "again", self.camera.reset),
        ]
        if self.screen.is_shared:
            tools.append(Tool("In 3D", "cube", partial(setattr, self, "in_3d", not self.in_3d), is_on=self.in_3d))
            tools.append(Tool("Contacts", "contacts", self.toggle_overlay, is_on=self.shows_overlay))
        return tools

    @property
    def _pause_title(self) -> str:
        names = [each.browser.name for each in (self.host, *self.guests) if each.is_awaited and each.browser]
        return f"Waiting for {' and '.join(names)}" if names else "Paused"

    def _draw_pause(self, canvas: Canvas) -> None:
        if self._question:
            draw_question(canvas, self._question, self.go_on)
            return

        def open_view_buttons() -> None:
            self.shows_view_buttons = True
            self.go_on()

        tools = [
            Tool("Sound: off" if self.muted else "Sound: on", "mute" if self.muted else "sound", self.toggle_sound),
            Tool("View", "eye", open_view_buttons),
            Tool("Main menu", "home", self.leave),
            Tool("Quit", "door", self.quit_or_ask),
        ]
        draw_pause(canvas, self._pause_title, self.go_on, tools)
