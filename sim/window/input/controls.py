"""The people at one screen, and the one mouse that they share."""

import math
from dataclasses import dataclass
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

CLICK = 6.0
"""If the pointer moves less between press and release (points), the animal stays in hand until the next click."""

SHORTEST_HOLD = 0.13
"""A click on a button of the legend counts as holding its key for at least this long (s): about a notch's turn."""


class Pick(NamedTuple):
    """An animal, and the person whose it is."""

    person: Person
    placed: Placed


@dataclass
class _Hold:
    """Of a button of the legend, by the mouse."""

    person: Person
    actions: tuple[Action, ...]
    seconds: float = 0
    is_released: bool = False


class Controls:
    """Of two people, the mouse belongs to the one whose animal it took last.

    It cannot go over to one who has taken an animal by keys or gamepad, so nobody can play or call for the other.
    """

    def __init__(self, devices: Devices, camera: Camera) -> None:
        self.devices = devices
        self.picker = Picker(devices, camera)
        self.people: list[Person] = []
        self.shows_depth_tools = False
        """Which of its two rows of buttons the mouse's legend shows."""
        self._mouse_owner: Person | None = None
        self._without_mouse: set[Person] = set()
        self._pressed_at: tuple[float, float] | None = None
        self._hovering: Person | None = None
        """Whose animal a button of the legend has lifted. It waits there for the mouse."""
        self._hold: _Hold | None = None

    def join(self, *bindings: Bindings) -> Person:
        person = Person(self.devices, self.picker, bindings)
        self.people.append(person)
        return person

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
        """Put a new animal in someone's hand: at the pointer, if that is what asked for it."""
        if self.devices.pointing:
            person.take(id, pointer_offset=np.zeros(3))
            self._pressed_at = self.devices.pointer
        else:
            person.take(id)
            self._pressed_at = None

    def hold(self, person: Person, *actions: Action) -> None:
        """As if their keys were down, until the mouse's button comes up. An empty hand first lifts its last animal."""
        last = person.last_held
        if not person.carrying and last and last in person.world:
            person.take(last)
            self._hovering = person
        self._hold = _Hold(person, actions)

    def update(self, seconds: float) -> None:
        if self._hovering and not self._hovering.busy:
            self._hovering = None
        self._go_on_holding(seconds)

    def _go_on_holding(self, seconds: float) -> None:
        hold = self._hold
        self.devices.clicked = []
        if hold is None:
            return
        if not hold.person.busy or (hold.is_released and hold.seconds >= SHORTEST_HOLD):
            self._hold = None
        elif hold.person.carrying:
            if not hold.seconds:
                hold.person.act(hold.actions[-1])
            hold.seconds += seconds
            self.devices.clicked = [Intent(hold.person.bindings[0], action) for action in hold.actions]

    # Events, which are answered as a Screen answers them

    def press(self, button: str) -> bool:
        if person := self.with_mouse or self._hovering:
            if button != "left":
                person.flip()
            elif person is self._hovering and person.holding:
                person.pointer_offset = self._offset_of(person.world.placed(person.holding))
            else:
                person.put_down()
            return True
        pick = self.under_pointer() if button == "left" else None
        if pick is None:
            return False
        pick.person.take(pick.placed.id, pointer_offset=self._offset_of(pick.placed))
        pick.person.chosen = None
        self._mouse_owner = pick.person
        self._pressed_at = self.devices.pointer
        return True

    def _offset_of(self, placed: Placed) -> Floats:
        return placed.pose.position - self.picker.point(placed.pose.y)

    def release(self, button: str) -> None:
        if button != "left":
            return
        if self._hold:
            self._hold.is_released = True
        dragged = self._pressed_at is not None and math.dist(self._pressed_at, self.devices.pointer) > CLICK
        self._pressed_at = None
        person = self.with_mouse
        if person and (dragged or person is self._hovering):
            person.put_down()
            self._hovering = None

    def scroll(self, notches: float) -> bool:
        person = self.with_mouse or self._hovering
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
