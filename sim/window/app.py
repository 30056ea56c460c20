"""The window's logic, with no pyglet: it shows one screen at a time, keeps time, and gives pictures and sounds."""

from collections.abc import Callable

from sim.draw.camera import STRAIGHT, Camera
from sim.draw.colours import FAINT, GREEN, RED
from sim.errors import TeeterError
from sim.games.registry import Mode
from sim.physics.settings import TICK
from sim.window.input.actions import Intent
from sim.window.input.controls import Controls
from sim.window.input.devices import Devices, Kind
from sim.window.preferences import Memory, Options, Preferences
from sim.window.ui.canvas import Button, Canvas, draw_focus, fit_page, following, index_at
from sim.window.ui.widgets import ViewButtons, draw_contacts_button, draw_pause, draw_pause_button, draw_quit_question

LONGEST_FRAME = 0.06
"""After a hitch, the game falls behind the clock rather than leap ahead by more than this (s)."""

NOTICE_TIME = 6.0
READING_RATE = 15
"""A notice stays this long (s), or for as long as it takes to read at so many letters a second."""


class Screen:
    """What all screens do unless they know better. Each frame calls `update`, any `tick`s, `aim_camera` and `draw`."""

    most_ticks = 4
    """In one frame. This many keep up with the longest."""

    has_camera = False
    """Whether the player may zoom, even though nobody has joined its controls."""

    came_from: "Screen | None" = None
    """Where `App.go_back` leads, if not to the main menu."""

    def __init__(self, app: "App") -> None:
        self.app = app
        self.controls = Controls(app.devices, app.camera)
        """People join it, if the screen has hands to steer."""

    @property
    def has_hands(self) -> bool:
        """While it has, the arrows, Enter and Space play the game rather than press buttons."""
        return False

    @property
    def unfinished(self) -> bool:
        """Whether it is a game that is still going on."""
        return self.has_hands

    @property
    def worth_keeping(self) -> bool:
        """Whether the player may want to come back to it."""
        return self.unfinished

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
    def __init__(self, options: Options, home: Callable[["App"], Screen], memory: Memory | None = None) -> None:
        self.options = options
        self.memory = memory or Memory()
        self._games = 0
        self._home = home
        self.devices = Devices(self.memory)
        self.camera = Camera()
        self.scale = 1.0
        """Pixels for each point."""
        self.sounds: list[tuple[str, float]] = []
        """Names and volumes, for whoever plays them to take."""
        self.shows_overlay = False
        self.closed = False
        self.mode = Mode.FREE_PLAY
        """That the player has gone into. Building on what was watched is free play."""
        self.waiting: dict[Mode, Screen] = {}
        """Of each mode, the unfinished game that was left last, for the main menu to continue. The latest is last."""
        self._view_buttons = ViewButtons()
        self._told_trouble = ""
        self._notice = ""
        self._notice_colour = FAINT
        self._notice_left = 0.0
        self.go_home()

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
        self.paused = False
        self._asking_to_quit = False
        self.focus: int | None = None
        self.buttons: list[Button] = []
        """Those of the last picture."""
        self.browsing = False
        """Whether the keys and gamepads have gone from the hand to the game's buttons."""
        self._unticked = 0.0
        """Simulated time that is due, but is less than a tick (s)."""
        self.camera.stand(STRAIGHT)
        self.camera.reset()
        self._advance(0)

    def go_back(self) -> None:
        self.show(self.screen.came_from or self._home(self))

    def go_home(self) -> None:
        self.show(self._home(self))

    def pause(self) -> None:
        self.paused = True
        self.browsing = False
        self.focus = None
        self.buttons = []

    def back(self) -> None:
        if self.browsing:
            self.browsing = False
            return
        self.focus = None
        if self.paused:
            self.paused = False
            self._asking_to_quit = False
        else:
            self.screen.back()

    def toggle_sound(self) -> None:
        self.memory.change(sound=self.muted)
        self.tell("Sound is off." if self.muted else "Sound is on.")

    def toggle_overlay(self) -> None:
        self.shows_overlay = not self.shows_overlay

    def leave(self) -> None:
        """For the main menu."""
        if self.screen.worth_keeping:
            self.waiting.pop(self.mode, None)
            self.waiting[self.mode] = self.screen
        self.go_home()

    def quit(self) -> None:
        self.closed = True

    def quit_or_ask(self) -> None:
        """It asks only if a game would be lost, and only once: closing the window again closes it."""
        games = (self.screen, self.screen.came_from, *self.waiting.values())
        if any(game and game.worth_keeping for game in games) and not self._asking_to_quit:
            self.pause()
            self._asking_to_quit = True
        else:
            self.quit()

    def tell(self, words: str, colour: str = GREEN) -> None:
        self._notice = words
        self._notice_colour = colour
        self._notice_left = max(NOTICE_TIME, len(words) / READING_RATE)

    def sound(self, name: str, volume: float = 1) -> None:
        if volume > 0 and not self.muted:
            self.sounds.append((name, volume))

    def attempt(self, task: Callable[[], object]) -> None:
        """Do it, or tell the player why not."""
        try:
            task()
        except TeeterError as error:
            self.tell(str(error), RED)

    # Time and pictures

    def update(self, seconds: float) -> None:
        self._notice_left -= min(seconds, LONGEST_FRAME)
        if self.memory.trouble not in ("", self._told_trouble):
            self._told_trouble = self.memory.trouble
            self.tell(self.memory.trouble, RED)
        if not self.paused:
            self.attempt(lambda: self._advance(min(seconds, LONGEST_FRAME)))

    def _advance(self, seconds: float) -> None:
        """If more ticks are due than the screen allows, time slows down rather than the picture."""
        screen = self.screen
        due, self._unticked = divmod(self._unticked + seconds * screen.pace, TICK)
        screen.controls.update(seconds)
        screen.update(seconds)
        for _ in range(min(int(due), screen.most_ticks)):
            screen.tick()
        screen.aim_camera(seconds)

    def resize(self, width: int, height: int) -> None:
        self.scale = fit_page(self.camera, width, height)

    def picture(self) -> Canvas:
        self._place_focus()
        shows_focus = self.devices.pointing or self.in_buttons
        focus = self.focus if shows_focus else None
        canvas = Canvas(self.camera, self.scale, focus=None if self.paused else focus)
        canvas.calm = self.preferences.calm
        canvas.key_label = self.screen.controls.label
        self.screen.draw(canvas)
        if self.paused:
            self._draw_pause(canvas)
        else:
            self._draw_corner(canvas)
        if focus is not None and focus < len(canvas.buttons) and not self.devices.pointing:
            draw_focus(canvas, canvas.buttons[focus])
        if self._notice and self._notice_left > 0:
            canvas.message(self._notice, canvas.width / 2, 150, 18, self._notice_colour, room=840)
        self.buttons = canvas.buttons
        return canvas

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

    def _draw_corner(self, canvas: Canvas) -> None:
        screen = self.screen
        if screen.unfinished:
            draw_pause_button(canvas, self.pause)
        if screen.has_camera or (screen.unfinished and screen.controls.people):
            self._view_buttons.draw(canvas)
        if self._view_buttons.is_open and screen.has_hands and screen.controls.people:
            draw_contacts_button(canvas, self.toggle_overlay, is_on=self.shows_overlay)

    def _draw_pause(self, canvas: Canvas) -> None:
        canvas.focus = self.focus
        if self._asking_to_quit:
            draw_quit_question(canvas, stay=self.back, quit=self.quit)
        else:
            draw_pause(
                canvas,
                muted=self.muted,
                go_on=self.back,
                toggle_sound=self.toggle_sound,
                leave=self.leave,
                quit=self.quit_or_ask,
            )
