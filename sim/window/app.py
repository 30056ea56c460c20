"""The window without its glass: it takes events, keeps time, and gives pictures and sounds."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sim.errors import TeeterError
from sim.pieces.piece import Piece
from sim.window.render.art import FAINT, GREEN, RED
from sim.window.render.camera import Camera
from sim.window.render.picture import Button, Picture, scale_for

LONGEST_FRAME = 0.06
"""After a hitch, the game falls behind the clock rather than leap ahead by more than this (s)."""

NOTICE_TIME = 6.0

DIRECTIONS = {"left": -1, "right": 1, "up": -1j, "down": 1j}


@dataclass(frozen=True)
class Options:
    pieces: tuple[Piece, ...]
    seed: int


class Screen:
    """What all screens do unless they know better. Pointer positions are in points from the top left."""

    has_hands = False
    """While it has, the arrows, Enter and Space steer animals rather than buttons."""

    def __init__(self, app: "App") -> None:
        self.app = app

    def update(self, seconds: float) -> None: ...

    def draw(self, picture: Picture) -> None: ...

    def press(self, button: str) -> bool:
        """Whether the screen used it. If not, dragging orbits the camera."""
        return False

    def release(self, button: str) -> None: ...

    def scroll(self, notches: float) -> bool:
        """Whether the screen used it. If not, it zooms."""
        return False

    def key(self, name: str) -> bool:
        """Whether the screen used it."""
        return False

    def type(self, text: str) -> None: ...

    def escape(self) -> None:
        self.app.paused = True


class App:
    def __init__(self, options: Options, home: Callable[["App"], Screen]) -> None:
        self.options, self._home = options, home
        self.camera, self.scale = Camera(), 1.0
        self.pointer, self.pointing = (0.0, 0.0), False
        """Where the pointer is, and whether it was used more lately than the keys."""
        self.keys: set[str] = set()
        self.sounds: list[tuple[str, float]] = []
        """Names and volumes, for whoever plays them to take."""
        self.muted = self.overlay = self.closed = False
        self._notice, self._notice_left = ("", FAINT), 0.0
        self.go_home()

    def show(self, screen: Screen) -> None:
        self.screen, self.paused, self._orbiting = screen, False, False
        self.focus: int | None = None
        self._buttons: list[Button] = []
        self.camera.reset()
        screen.update(0)

    def go_home(self) -> None:
        self.show(self._home(self))

    def quit(self) -> None:
        self.closed = True

    def tell(self, words: str, colour: str = GREEN) -> None:
        self._notice, self._notice_left = (words, colour), NOTICE_TIME

    def sound(self, name: str, volume: float = 1) -> None:
        if not self.muted:
            self.sounds.append((name, volume))

    def attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except TeeterError as error:
            self.tell(str(error), RED)

    def resize(self, width: int, height: int) -> None:
        self.scale = scale_for(width, height)
        self.camera.size = (width / self.scale, height / self.scale)

    def update(self, seconds: float) -> None:
        self._notice_left -= seconds
        if not self.paused:
            self.attempt(lambda: self.screen.update(min(seconds, LONGEST_FRAME)))

    def picture(self) -> Picture:
        if self.pointing:
            self.focus = self._under_pointer()
        steering = self.screen.has_hands and not self.pointing
        picture = Picture(self.camera, self.scale, None if self.paused or steering else self.focus)
        self.screen.draw(picture)
        if self.paused:
            self._draw_pause(picture)
        if self._notice_left > 0 and self._notice[0]:
            picture.notice(self._notice[0], picture.width / 2, 150, 18, self._notice[1], bold=True)
        self._buttons = picture.buttons
        return picture

    def _draw_pause(self, picture: Picture) -> None:
        picture.buttons, picture.focus = [], self.focus
        x, y = picture.width / 2, picture.height / 2
        picture.card(x, y, 380, 410, radius=28, shadow=10)
        picture.text("Paused", x, y - 160, 34, bold=True)
        picture.button("Go on", x, y - 85, lambda: self.key_down("escape"), colour=GREEN)
        picture.button(f"Sound: {'off' if self.muted else 'on'}", x, y - 15, lambda: self.key_down("m"))
        picture.button("Main menu", x, y + 55, self.go_home)
        picture.button("Quit", x, y + 125, self.quit)
        picture.text("Drag the table to look round. C looks straight again.", x, y + 178, 13, FAINT)

    def _under_pointer(self) -> int | None:
        return next((index for index, button in enumerate(self._buttons) if button.covers(*self.pointer)), None)

    def _push(self, button: Button) -> None:
        self.sound("tick", 0.4)
        self.attempt(button.action)

    def move(self, x: float, y: float) -> None:
        """In pixels from the top left."""
        before, self.pointer = self.pointer, (x / self.scale, y / self.scale)
        self.pointing = True
        if self._orbiting:
            self.camera.orbit(self.pointer[0] - before[0], self.pointer[1] - before[1])

    def press(self, button: str) -> None:
        self.pointing = True
        if button == "left" and (index := self._under_pointer()) is not None:
            self._push(self._buttons[index])
        elif not self.paused:
            self._orbiting = not self.screen.press(button)

    def release(self, button: str) -> None:
        self._orbiting = False
        self.screen.release(button)

    def scroll(self, notches: float) -> None:
        if not (self.paused or self.screen.scroll(notches)):
            self.camera.zoom_by(notches)

    def key_down(self, name: str) -> None:
        self.pointing = False
        if not self.paused and self.screen.key(name):
            self.keys.add(name)
        elif hot := next((button for button in self._buttons if button.key == name), None):
            self._push(hot)
        elif name == "escape":
            self.focus = None
            if self.paused:
                self.paused = False
            else:
                self.screen.escape()
        elif name == "m":
            self.muted = not self.muted
            self.tell(f"Sound is {'off' if self.muted else 'on'}.")
        elif name == "o":
            self.overlay = not self.overlay
        elif name == "c":
            self.camera.reset()
        elif self._buttons and (self.paused or not self.screen.has_hands):
            self._navigate(name)

    def key_up(self, name: str) -> None:
        self.keys.discard(name)

    def lose_focus(self) -> None:
        """No key or button will be reported as it comes up, so all are up now."""
        self.keys.clear()
        self.release("left")
        self.paused |= self.screen.has_hands

    def _navigate(self, name: str) -> None:
        focus = self.focus if self.focus is not None and self.focus < len(self._buttons) else None
        if name in ("enter", "space"):
            self._push(self._buttons[focus or 0])
        elif name == "tab" or (name in DIRECTIONS and focus is None):
            self.focus = 0 if focus is None else (focus + 1) % len(self._buttons)
        elif name in DIRECTIONS and focus is not None:
            here = complex(*self._buttons[focus][1:3])
            ahead = [(complex(button.x, button.y) - here) / DIRECTIONS[name] for button in self._buttons]
            costs = [step.real + 2 * abs(step.imag) if step.real > 1 else math.inf for step in ahead]
            self.focus = costs.index(min(costs)) if min(costs) < math.inf else focus


def unused(stem: str, suffix: str) -> Path:
    """A file name in the working folder that overwrites nothing."""
    number = 1
    while (path := Path(f"{stem}-{number}{suffix}")).exists():
        number += 1
    return path
