"""From mouse and keys to the commands of a hand."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from sim.games.duel.player import Command, View
from sim.physics.settings import TICK
from sim.physics.world import World
from sim.pieces.piece import Floats
from sim.referee.rules import MOST_LEAN
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH, Placed
from sim.stack.pose import Pose
from sim.window.app import App

NOTCH = 7.5
"""One notch of the wheel turns an animal this far (degrees)."""

KEY_SPEED, KEY_SPIN, KEY_RAMP = 170.0, 170.0, 0.4
"""A held key moves (mm/s) and turns (degrees a second) this fast after KEY_RAMP seconds. A tap is far finer."""

LEASH = 15.0
"""Keys never aim further from the animal (mm), so it does not leap once it is free of an obstacle."""

LIFT = 12.0
"""Taking an animal with the keys lifts it this far (mm)."""

INTO_PLANE = 2.5
"""An animal that lay in front or behind comes back to the towers' plane by this much a tick (mm)."""

CLICK = 6.0
"""If the pointer moves less between press and release (points), the animal stays in hand until the next click."""

NEAR_ENOUGH = 7.0
"""Small hands may miss an animal by this much (mm)."""

LOWERING = 2.0
"""An animal that has touched nothing after this long (s) is let go anyway."""


class Keys(NamedTuple):
    left: str
    right: str
    up: str
    down: str
    anticlockwise: str
    clockwise: str
    flip: str
    take: str
    shift: str
    stop: str
    legend: str


LETTERS = Keys._make(
    [*"adwsqef", "space", "lshift", "b", "Space take, put down · WASD move · Q E turn · F flip"],
)
ARROWS = Keys._make(
    [
        "left",
        "right",
        "up",
        "down",
        *"klj",
        "enter",
        "rshift",
        "backspace",
        "Enter take, put down · arrows move · K L turn · J flip",
    ],
)


class Person:
    """A player at the computer. The screen says which world is theirs."""

    world: World

    def __init__(self, controls: "Controls", keys: Sequence[Keys]) -> None:
        self._controls, self.keys = controls, keys
        self.holding: str | None = None
        self.chosen: str | None = None
        """The animal that the take key would take, once the keys have been used."""
        self.grip: Floats | None = None
        """From the pointer to the animal's centre, while the mouse has it."""
        self._aim, self._depth = Pose(), 0.0
        self._lowering: float | None = None
        self._next: str | None = None
        self._keys_held, self._calling = 0.0, False

    @property
    def carrying(self) -> bool:
        return self.holding is not None and self._lowering is None

    @property
    def busy(self) -> bool:
        return bool(self.holding or self._next)

    def take(self, id: str, grip: Floats | None = None) -> None:
        """Once whatever is in hand has been put down."""
        self.put_down()
        self._next, self.grip = id, grip

    def put_down(self) -> None:
        self._next = self.grip = None
        if self.carrying:
            self._lowering = LOWERING

    def call(self) -> None:
        self._calling = True

    def turn(self, degrees: float, *, lean: bool = False) -> None:
        """Anticlockwise as the player sees it, whichever way the animal faces."""
        aim, degrees = self._aim, math.copysign(1, math.cos(math.radians(self._aim.yaw))) * degrees
        self._aim = aim._replace(lean=aim.lean + degrees) if lean else aim._replace(angle=aim.angle + degrees)

    def flip(self) -> None:
        self._aim = self._aim._replace(yaw=self._aim.yaw + 180)

    def key(self, name: str) -> bool:
        if not (keys := next((keys for keys in self.keys if name in keys[:9]), None)):
            return False
        ids = [placed.id for placed in sorted(self.world.layout(), key=lambda p: (round(p.pose.x / 40), p.pose.z))]
        if self.carrying or self._next:
            if name == keys.take:
                self.put_down()
            elif name == keys.flip:
                self.flip()
        elif ids and name in (*keys[:4], keys.take):
            step = (name in (keys.right, keys.up)) - (name in (keys.left, keys.down))
            self.chosen = ids[(ids.index(self.chosen) + step) % len(ids)] if self.chosen in ids else ids[0]
            if name == keys.take:
                self.take(self.chosen)
        return True

    def command(self, view: View) -> Command:
        return self.steer(view.touching)

    def steer(self, touching: bool) -> Command:
        """The command for this tick."""
        if self._calling:
            self._calling, self.holding = False, None
            return Command(stop=True)
        if self._lowering is not None:
            self._lowering -= TICK
            if self._lowering > 0 and not touching and self.holding in self.world:
                return Command(self.holding, self._aim, lower=True)
            self.holding = self._lowering = None
        if self._next and self._next in self.world:
            self._pick_up(self._next)
        self._next = None
        if not self.holding or self.holding not in self.world:
            self.holding = self.grip = None
            return Command()
        self._follow(self.world.placed(self.holding))
        return Command(self.holding, self._aim)

    def _pick_up(self, id: str) -> None:
        """It rights itself, and comes to the towers' plane."""
        pose = self.world.placed(id).pose
        angle = NOTCH * round(pose.angle / NOTCH) * (abs(pose.lean) < MOST_LEAN)
        self.holding, self._depth = id, 0.0
        self._aim = Pose(pose.x, pose.y, pose.z + LIFT, angle, 0, 180.0 * (abs(pose.yaw) > 90))

    def _follow(self, placed: Placed) -> None:
        down = self._controls.app.keys
        across, up, turn = (
            sum((keys[plus] in down) - (keys[minus] in down) for keys in self.keys)
            for minus, plus in ((0, 1), (3, 2), (5, 4))
        )
        self._keys_held = self._keys_held + TICK if across or up or turn else 0
        pace, shifted = TICK * min(1, 0.15 + self._keys_held / KEY_RAMP), any(keys.shift in down for keys in self.keys)
        self.turn(turn * KEY_SPIN * pace, lean=shifted)
        x, y, z = self._aim.position
        if shifted:
            self._depth = min(max(self._depth + up * KEY_SPEED * pace, -TABLE_DEPTH / 2), TABLE_DEPTH / 2)
            self._aim = self._aim._replace(yaw=self._aim.yaw + across * KEY_SPIN * pace)
        if self.grip is not None:
            x, _, z = (self._controls.pointer_at(y) + self.grip).tolist()
        elif not shifted:
            x, z = (
                min(max(aim + way * KEY_SPEED * pace, now - LEASH), now + LEASH)
                for aim, way, now in ((x, across, placed.pose.x), (z, up, placed.pose.z))
            )
        y += min(max(self._depth - y, -INTO_PLANE), INTO_PLANE)
        lowest = 1 - Placed("", placed.piece, self._aim._replace(z=0)).bottom
        self._aim = self._aim._replace(x=min(max(x, -0.6 * TABLE_WIDTH), 0.6 * TABLE_WIDTH), y=y, z=max(z, lowest))


class Controls:
    """The people at one screen, and the one mouse that they share."""

    def __init__(self, app: App) -> None:
        self.app = app
        self.people: list[Person] = []
        self.table = np.eye(4)
        self._pressed_at: tuple[float, float] | None = None

    def join(self, *keys: Keys) -> Person:
        self.people.append(Person(self, keys))
        return self.people[-1]

    @property
    def with_mouse(self) -> Person | None:
        return next((person for person in self.people if person.grip is not None), None)

    def pointer_at(self, depth: float) -> Floats:
        return np.asarray(np.linalg.solve(self.table, (*self.app.camera.in_plane(*self.app.pointer, depth), 1))[:3])

    def under_pointer(self) -> tuple[Person, Placed] | None:
        eye, direction = self.app.camera.ray(*self.app.pointer)
        ray = np.array([np.linalg.solve(self.table, (*vector, w))[:3] for vector, w in ((eye, 1), (direction, 0))])
        near = [
            (_miss(placed, *ray), person, placed)
            for person in self.people
            if not person.carrying
            for placed in person.world.layout()
        ]
        miss, person, placed = min(near, key=lambda entry: entry[0], default=(math.inf, None, None))
        return (person, placed) if person and placed and miss < NEAR_ENOUGH else None

    def press(self, button: str) -> bool:
        if person := self.with_mouse:
            person.put_down() if button == "left" else person.flip()
        elif button == "left" and (found := self.under_pointer()):
            person, placed = found
            person.take(placed.id, placed.pose.position - self.pointer_at(placed.pose.y))
            person.chosen, self._pressed_at = None, self.app.pointer
        return person is not None

    def release(self, button: str) -> None:
        if button == "left" and self._pressed_at:
            if (person := self.with_mouse) and math.dist(self._pressed_at, self.app.pointer) > CLICK:
                person.put_down()
            self._pressed_at = None

    def hand_over(self, person: Person, id: str) -> None:
        """Put a new animal in someone's hand: at the pointer, if that is what asked for it."""
        by_mouse = self.app.pointing
        person.take(id, np.zeros(3) if by_mouse else None)
        self._pressed_at = self.app.pointer if by_mouse else None

    def scroll(self, notches: float) -> bool:
        if person := self.with_mouse:
            person.turn(NOTCH * notches, lean=any(keys.shift in self.app.keys for keys in person.keys))
        return person is not None

    def key(self, name: str) -> bool:
        return any(person.key(name) for person in self.people)


def _miss(placed: Placed, eye: Floats, direction: Floats) -> float:
    """By how much a ray misses a piece (mm)."""
    rotation, piece = placed.pose.rotation, placed.piece
    eye, direction = (eye - placed.pose.position) @ rotation, direction @ rotation / np.linalg.norm(direction)
    points = eye + direction * (np.linspace(-piece.reach, piece.reach, 25)[:, None] - eye @ direction)
    if np.linalg.norm(points[12]) > piece.reach + NEAR_ENOUGH:
        return math.inf
    across = shapely.distance(piece.outline, shapely.points(points[:, ::2]))
    return float(np.hypot(across, np.maximum(0, abs(points[:, 1]) - piece.thickness / 2)).min())
