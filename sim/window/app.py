"""The window's logic, with no pyglet: it takes events, keeps time, and gives pictures and sounds."""

from collections.abc import Callable
from dataclasses import dataclass

from sim.errors import TeeterError
from sim.physics.settings import TICK
from sim.pieces.piece import Piece
from sim.window.input.actions import WINDOW_KEYS, Action
from sim.window.input.devices import Devices
from sim.window.preferences import Memory, Preferences
from sim.window.render.camera import STRAIGHT, Camera
from sim.window.render.colours import FAINT, GREEN, RED
from sim.window.ui.buttons import DIRECTIONS, Button, index_at, neighbour
from sim.window.ui.canvas import Canvas, fit_page
from sim.window.ui.pause import draw_pause, draw_quit_question

LONGEST_FRAME = 0.06
"""After a hitch, the game falls behind the clock rather than leap ahead by more than this (s)."""

NOTICE_TIME = 6.0
"""In seconds."""


@dataclass(frozen=True)
class Options:
    pieces: tuple[Piece, ...]
    seed: int
    set_name: str = "the set"
    """Of the file that the pieces are from, for errors."""


class Screen:
    """What all screens do unless they know better. Each frame calls `update`, any `tick`s, `aim_camera` and `draw`."""

    most_ticks = 4
    """In one frame. This many keep up with the longest."""

    def __init__(self, app: "App") -> None:
        self.app = app

    @property
    def has_hands(self) -> bool:
        """While it has, the arrows, Enter and Space play the game rather than press buttons."""
        return False

    @property
    def unfinished(self) -> bool:
        """Whether it is a game that the player may want to come back to."""
        return self.has_hands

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

    def key(self, name: str) -> bool:
        """Whether the screen used it."""
        return False

    def type_text(self, text: str) -> None: ...

    def back(self) -> None:
        self.app.paused = True


class App:
    def __init__(self, options: Options, home: Callable[["App"], Screen], memory: Memory | None = None) -> None:
        self.options = options
        self.memory = memory or Memory()
        self._games = 0
        self._home = home
        self.devices = Devices()
        self.camera = Camera()
        self.scale = 1.0
        """Pixels for each point."""
        self.sounds: list[tuple[str, float]] = []
        """Names and volumes, for whoever plays them to take."""
        self.shows_overlay = False
        self.closed = False
        self.waiting: Screen | None = None
        """The unfinished game that was left last, for the main menu to continue."""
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

    def new_seed(self) -> tuple[int, int]:
        """For the dice and bots of one game. Each game gets another."""
        self._games += 1
        return self.options.seed, self._games - 1

    def show(self, screen: Screen) -> None:
        self.screen = screen
        self.paused = False
        self._asking_to_quit = False
        self.focus: int | None = None
        self._buttons: list[Button] = []
        """Those of the last picture."""
        self._orbiting = False
        self._unticked = 0.0
        """Simulated time that is due, but is less than a tick (s)."""
        self.camera.stand(STRAIGHT)
        self.camera.reset()
        self._advance(0)

    def go_home(self) -> None:
        self.show(self._home(self))

    def leave(self) -> None:
        """For the main menu."""
        if self.screen.unfinished:
            self.waiting = self.screen
        self.go_home()

    def quit(self) -> None:
        self.closed = True

    def quit_or_ask(self) -> None:
        if self.screen.unfinished or self.waiting:
            self.paused = True
            self._asking_to_quit = True
            self.focus = None
        else:
            self.quit()

    def tell(self, words: str, colour: str = GREEN) -> None:
        self._notice = words
        self._notice_colour = colour
        self._notice_left = NOTICE_TIME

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
        self._notice_left -= seconds
        if not self.paused:
            self.attempt(lambda: self._advance(min(seconds, LONGEST_FRAME)))

    def _advance(self, seconds: float) -> None:
        """If more ticks are due than the screen allows, time slows down rather than the picture."""
        screen = self.screen
        due, self._unticked = divmod(self._unticked + seconds * screen.pace, TICK)
        screen.update(seconds)
        for _ in range(min(int(due), screen.most_ticks)):
            screen.tick()
        screen.aim_camera(seconds)

    def resize(self, width: int, height: int) -> None:
        self.scale = fit_page(self.camera, width, height)

    def picture(self) -> Canvas:
        if self.devices.pointing:
            self.focus = index_at(self._buttons, *self.devices.pointer)
        steering = self.screen.has_hands and not self.devices.pointing
        canvas = Canvas(self.camera, self.scale, focus=None if self.paused or steering else self.focus)
        canvas.calm = self.preferences.calm
        self.screen.draw(canvas)
        if self.paused:
            self._draw_pause(canvas)
        if self._notice and self._notice_left > 0:
            canvas.notice(self._notice, canvas.width / 2, 150, 18, self._notice_colour, bold=True)
        self._buttons = canvas.buttons
        return canvas

    def _draw_pause(self, canvas: Canvas) -> None:
        canvas.focus = self.focus
        if self._asking_to_quit:
            draw_quit_question(canvas, stay=self._back, quit=self.quit)
        else:
            draw_pause(
                canvas,
                muted=self.muted,
                go_on=self._back,
                toggle_sound=self._toggle_sound,
                leave=self.leave,
                quit=self.quit_or_ask,
            )

    # The mouse

    def move(self, x: float, y: float) -> None:
        """In pixels from the top left."""
        old_x, old_y = self.devices.pointer
        new_x = x / self.scale
        new_y = y / self.scale
        self.devices.pointer = (new_x, new_y)
        self.devices.pointing = True
        if self._orbiting:
            self.camera.orbit(new_x - old_x, new_y - old_y)

    def press(self, button: str) -> None:
        self.devices.pointing = True
        index = index_at(self._buttons, *self.devices.pointer)
        if button == "left" and index is not None:
            self._push(self._buttons[index])
        elif not self.paused:
            self._orbiting = not self.screen.press(button)

    def release(self, button: str) -> None:
        self._orbiting = False
        self.screen.release(button)

    def scroll(self, notches: float) -> None:
        if not (self.paused or self.screen.scroll(notches)):
            self.camera.zoom_by(notches)

    # The keyboard

    def key_down(self, name: str) -> None:
        """It goes to the screen, or else to a button, or else to the window."""
        self.devices.pointing = False
        if not self.paused and self.screen.key(name):
            self.devices.keys.add(name)
            return
        for button in self._buttons:
            if button.key == name:
                self._push(button)
                return
        if name in WINDOW_KEYS:
            self.act(WINDOW_KEYS[name])

    def key_up(self, name: str) -> None:
        self.devices.keys.discard(name)

    def deactivate(self) -> None:
        """Another window has the keyboard. No key or button will be reported as it comes up, so all are up now."""
        self.devices.keys.clear()
        self.release("left")
        if self.screen.has_hands:
            self.paused = True

    # Actions

    def act(self, action: Action) -> None:
        if action is Action.BACK:
            self._back()
        elif action is Action.MUTE:
            self._toggle_sound()
        elif action is Action.OVERLAY:
            self.shows_overlay = not self.shows_overlay
        elif action is Action.RESET_CAMERA:
            self.camera.reset()
        elif self._buttons and (self.paused or not self.screen.has_hands):
            self._navigate(action)

    def _back(self) -> None:
        self.focus = None
        self._asking_to_quit = False
        if self.paused:
            self.paused = False
        else:
            self.screen.back()

    def _toggle_sound(self) -> None:
        self.memory.change(sound=self.muted)
        self.tell("Sound is off." if self.muted else "Sound is on.")

    def _navigate(self, action: Action) -> None:
        focus = self.focus
        if focus is not None and focus >= len(self._buttons):
            focus = None
        if action is Action.CONFIRM:
            self._push(self._buttons[focus or 0])
        elif focus is None:
            self.focus = 0
        elif action is Action.NEXT_BUTTON:
            self.focus = (focus + 1) % len(self._buttons)
        elif action in DIRECTIONS:
            self.focus = neighbour(self._buttons, focus, action)

    def _push(self, button: Button) -> None:
        self.sound("tick", 0.4)
        self.attempt(button.on_press)
