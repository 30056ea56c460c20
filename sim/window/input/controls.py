"""The people at one screen, and the one mouse that they share."""

import math
from typing import NamedTuple

import numpy as np

from sim.physics.world import World
from sim.stack.layout import Placed
from sim.window.input.actions import Bindings
from sim.window.input.devices import Devices
from sim.window.input.person import Person
from sim.window.input.picking import NEAR_ENOUGH, Picker, miss_distance
from sim.window.render.camera import Camera

CLICK = 6.0
"""If the pointer moves less between press and release (points), the animal stays in hand until the next click."""


class Pick(NamedTuple):
    """An animal, and the person whose it is."""

    person: Person
    placed: Placed


class Controls:
    def __init__(self, devices: Devices, camera: Camera) -> None:
        self._devices = devices
        self.picker = Picker(devices, camera)
        self.people: list[Person] = []
        self._pressed_at: tuple[float, float] | None = None

    def join(self, *bindings: Bindings) -> Person:
        person = Person(self._devices, self.picker, bindings)
        self.people.append(person)
        return person

    def person_in(self, world: World) -> Person | None:
        return next((person for person in self.people if person.world is world), None)

    @property
    def with_mouse(self) -> Person | None:
        """Whoever is carrying an animal with it."""
        return next((person for person in self.people if person.pointer_offset is not None), None)

    def under_pointer(self) -> Pick | None:
        """The nearest animal of anyone who has a hand free."""
        ray = self.picker.ray()
        nearest = None
        least_miss = NEAR_ENOUGH
        for person in self.people:
            if person.carrying:
                continue
            for placed in person.world.layout():
                miss = miss_distance(ray, placed)
                if miss < least_miss:
                    nearest = Pick(person, placed)
                    least_miss = miss
        return nearest

    def hand_over(self, person: Person, id: str) -> None:
        """Put a new animal in someone's hand: at the pointer, if that is what asked for it."""
        if self._devices.pointing:
            person.take(id, pointer_offset=np.zeros(3))
            self._pressed_at = self._devices.pointer
        else:
            person.take(id)
            self._pressed_at = None

    # Events, which are answered as a Screen answers them

    def press(self, button: str) -> bool:
        if person := self.with_mouse:
            if button == "left":
                person.put_down()
            else:
                person.flip()
            return True
        pick = self.under_pointer() if button == "left" else None
        if pick is None:
            return False
        pose = pick.placed.pose
        pick.person.take(pick.placed.id, pointer_offset=pose.position - self.picker.point(pose.y))
        pick.person.chosen = None
        self._pressed_at = self._devices.pointer
        return True

    def release(self, button: str) -> None:
        if button != "left" or self._pressed_at is None:
            return
        dragged = math.dist(self._pressed_at, self._devices.pointer) > CLICK
        self._pressed_at = None
        person = self.with_mouse
        if person and dragged:
            person.put_down()

    def scroll(self, notches: float) -> bool:
        person = self.with_mouse
        if person:
            person.turn_by_wheel(notches)
        return person is not None

    def key(self, name: str) -> bool:
        return any(person.key(name) for person in self.people)
