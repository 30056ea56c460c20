"""The people at one viewer, and the one mouse or finger that they share."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

import numpy as np

from sim.draw.camera import Camera
from sim.physics.world import World
from sim.pieces.piece import Floats
from sim.stack.layout import Placed
from sim.window.input.actions import Action, Bindings, Intent, Shortcut
from sim.window.input.devices import Device, Devices, Kind
from sim.window.input.person import Person
from sim.window.input.picking import NEAR_ENOUGH, Approach, Picker, approach

CLICK = 8.0
"""If the pointer moves less between press and release (points), the animal stays in hand, and gets its handle."""

TAP_TURN = 45.0
TAP_DEPTH = 12.0
"""A tap on a knob turns an animal this far (degrees), or moves it this far back (mm)."""

TUMBLING = 0.9
DEEPENING = 0.5
"""Dragging one does so much for each point."""


class Knob(Enum):
    """Of the handle."""

    TURN = auto()
    TUMBLE = auto()
    DEPTH = auto()


class Pick(NamedTuple):
    """An animal, and the person whose it is."""

    person: Person
    placed: Placed


@dataclass
class _Drag:
    """Of an animal, or of one of its knobs."""

    person: Person
    last: complex
    """Where the pointer was, as x + iy. At first, that is where it was pressed."""
    if_clicked: Callable[[], object]
    knob: Knob | None = None
    has_moved: bool = False


class Controls:
    """Of two people, the mouse belongs to the one whose animal it took last.

    It cannot go over to one who has taken an animal by keys or gamepad, so nobody can play or call for the other.
    """

    def __init__(self, devices: Devices, camera: Camera) -> None:
        self.devices = devices
        self.picker = Picker(devices, camera)
        self.people: list[Person] = []
        self._camera = camera
        self._mouse_owner: Person | None = None
        self._without_mouse: set[Person] = set()
        self._drag: _Drag | None = None

    def seat(self, people: list[Person]) -> None:
        """One has both sets of keys and every gamepad, and two share them."""
        if people == self.people:
            return
        self.let_go()
        self.people = people
        self._mouse_owner = None
        self._without_mouse = set()
        for person in people:
            person.picker = self.picker
            person.bindings = list(Bindings) if len(people) == 1 else [list(Bindings)[person.side]]

    def person_in(self, world: World) -> Person | None:
        return next((person for person in self.people if person.world is world), None)

    def person_with(self, bindings: Bindings) -> Person | None:
        return next((person for person in self.people if bindings in person.bindings), None)

    # Whose is what

    def has_mouse(self, person: Person) -> bool:
        return len(self.people) == 1 or person is self._mouse_owner

    def device_of(self, person: Person) -> Device:
        """The one of theirs that they used last."""
        return self.devices.latest(person.bindings, mouse=self.has_mouse(person))

    def may_click(self, shortcut: Shortcut) -> bool:
        """Whether the mouse may press a button that has it."""
        person = self.person_with(shortcut.bindings) if isinstance(shortcut, Intent) else None
        return person is None or self.has_mouse(person)

    def presses(self, intent: Intent, shortcut: Shortcut) -> bool:
        """Whether it is the same action, and of the same person."""
        if not isinstance(shortcut, Intent) or intent.action is not shortcut.action:
            return False
        return self.person_with(intent.bindings) is self.person_with(shortcut.bindings)

    def label(self, shortcut: Shortcut) -> str:
        """What to write on a button that has it. Nothing, if it is of no use to the player."""
        devices = self.devices
        if devices.latest().kind is Kind.MOUSE and len(self.people) < 2:
            return ""
        if isinstance(shortcut, Intent):
            person = self.person_with(shortcut.bindings)
            device = devices.latest(person.bindings if person else tuple(Bindings), mouse=False)
            return devices.label(device, shortcut.action)
        if devices.latest().kind is Kind.GAMEPAD or (self.people and devices.key_map.is_rebound(shortcut)):
            return ""
        return devices.key_label(shortcut)

    @property
    def have_nothing(self) -> bool:
        """Whether there are people, but no animal that one of them could take."""
        return bool(self.people) and not any(person.busy or person.may_take for person in self.people)

    @property
    def can_rest(self) -> bool:
        """Whether the keys may go to the screen's buttons: not with an animal in hand, or a rival who needs them."""
        return len(self.people) < 2 and not any(person.carrying for person in self.people)

    # The mouse

    @property
    def with_mouse(self) -> Person | None:
        """Whoever is carrying an animal with it."""
        return next((person for person in self.people if person.pointer_offset is not None), None)

    @property
    def hovering(self) -> Person | None:
        """Whoever has the mouse, and an animal that waits in the air."""
        holders = (person for person in self.people if person.carrying and person.pointer_offset is None)
        return next(filter(self.has_mouse, holders), None)

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None

    @property
    def knob(self) -> Knob | None:
        """The one that is being dragged."""
        return self._drag.knob if self._drag and self._drag.has_moved else None

    @property
    def _pointer(self) -> complex:
        return complex(*self.devices.pointer)

    def under_pointer(self) -> Pick | None:
        """The nearest animal of anyone who has a hand free, and may have the mouse."""
        ray = self.picker.ray()
        nearest = None
        closest = Approach(NEAR_ENOUGH, 0)
        for person in self.people:
            if person.carrying or (person in self._without_mouse and not self.has_mouse(person)):
                continue
            for placed in person.may_take:
                found = approach(ray, placed)
                if found < closest:
                    nearest = Pick(person, placed)
                    closest = found
        return nearest

    def hand_over(self, person: Person, id: str) -> None:
        """Put a new animal in someone's hand. The pointer may drag it out of the button that it has pressed."""
        person.take(id)
        if self.devices.pointing:
            self._drag = _Drag(person, self._pointer, if_clicked=lambda: None)

    def use(self, person: Person, id: str, move: Callable[[], object]) -> None:
        """A button of an animal's handle. It first takes the animal, if need be."""
        if not (person.carrying and person.holding == id):
            person.take(id)
        person.then(move)

    def grip(self, person: Person, id: str, knob: Knob) -> None:
        taps: dict[Knob, Callable[[], object]] = {
            Knob.TURN: partial(person.turn, TAP_TURN),
            Knob.TUMBLE: partial(person.turn, TAP_TURN, lean=True),
            Knob.DEPTH: partial(person.go_back, TAP_DEPTH),
        }
        self.use(person, id, lambda: None)
        self._drag = _Drag(person, self._pointer, taps[knob], knob)

    def let_go(self) -> None:
        """The pointer has gone. An animal that it had stays in the air."""
        self._drag = None
        for person in self.people:
            person.pointer_offset = None

    # Events, which are answered as a Screen answers them

    def press(self, button: str) -> bool:
        person = self.with_mouse or self.hovering
        if person and button != "left":
            person.then(person.flip)
        elif person and person.in_hand and not self._drag:
            self._press_while_holding(person, person.in_hand)
        elif not person and button == "left" and (pick := self.under_pointer()):
            person = self._mouse_owner = pick.person
            person.take(pick.placed.id, pointer_offset=self._offset_of(pick.placed))
            person.chosen = None
            self._drag = _Drag(person, self._pointer, partial(person.leave_the_pointer, lift=True))
        return person is not None

    def _press_while_holding(self, person: Person, held: Placed) -> None:
        """A click on the animal puts it down, and one anywhere else carries it there."""
        is_on_it = approach(self.picker.ray(), held).miss < NEAR_ENOUGH
        person.pointer_offset = self._offset_of(held) if is_on_it else np.zeros(3)
        self._drag = _Drag(person, self._pointer, person.put_down if is_on_it else person.leave_the_pointer)

    def _offset_of(self, placed: Placed) -> Floats:
        return placed.pose.position - self.picker.point(placed.pose.y)

    def move(self) -> None:
        drag = self._drag
        if drag is None or not (drag.has_moved or abs(self._pointer - drag.last) > CLICK):
            return
        drag.has_moved = True
        person = drag.person
        if drag.knob and person.in_hand:
            self._drag_knob(drag, person.in_hand)
        elif not drag.knob and person.busy and person.pointer_offset is None:
            person.pointer_offset = np.zeros(3)

    def _drag_knob(self, drag: _Drag, held: Placed) -> None:
        person = drag.person
        way = self._pointer - drag.last
        if drag.knob is Knob.TURN:
            centre = complex(*self._camera.on_screen((self.picker.table_matrix @ (*held.pose.position, 1))[:3]))
            person.turn(math.degrees(cmath.phase((drag.last - centre) * (self._pointer - centre).conjugate())))
        elif drag.knob is Knob.TUMBLE:
            person.spin(TUMBLING * way.real)
            person.turn(TUMBLING * way.imag, lean=True)
        else:
            person.go_back(DEEPENING * (way.real - way.imag))
        drag.last = self._pointer

    def release(self, button: str) -> None:
        drag = self._drag
        if button != "left" or drag is None:
            return
        self._drag = None
        person = drag.person
        if not drag.has_moved:
            person.then(drag.if_clicked)
        elif not drag.knob:
            person.then(person.leave_the_pointer)
            person.then(person.put_down)

    def scroll(self, notches: float) -> bool:
        person = self.with_mouse or self.hovering
        if person:
            person.turn_by_wheel(notches)
        return person is not None

    def act(self, intent: Intent) -> bool:
        """Stop is left to its button, and the arrows too while the table is empty."""
        person = self.person_with(intent.bindings)
        if person is None or intent.action is Action.STOP:
            return False
        if intent.action is not Action.HINT and self.have_nothing:
            return False
        person.act(intent.action)
        if intent.action is Action.TAKE:
            self._without_mouse.add(person)
        return True
