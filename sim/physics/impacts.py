"""Noticing impacts, which come and go between one tick and the next."""

from collections.abc import Iterable

from sim.physics.body import Body
from sim.physics.engine import Engine
from sim.stack.events import Contact, Event

SOFTEST = 20.0
"""Pieces that meet more slowly (mm/s) only touch. It is about what gravity gives in one step."""


class Impacts:
    """Watches some bodies through the steps of one tick. Whatever else they hit is taken to be still."""

    def __init__(self, engine: Engine, bodies: Iterable[Body]) -> None:
        self._engine = engine
        self._bodies = list(bodies)
        self._motions = {body.id: body.motion for body in self._bodies}
        self._speeds: dict[tuple[str, str], float] = {}

    def look(self) -> None:
        """Call after every step. Contacts are slow to read, so that is left until a body has been jolted."""
        motions = {body.id: self._engine.motion(body.id) for body in self._bodies}
        for body in self._bodies:
            if motions[body.id].change(self._motions[body.id], body.piece.reach) > SOFTEST:
                for contact in self._engine.contacts(body.id):
                    self._note(contact)
        self._motions = motions

    def events(self) -> list[Event]:
        """For each pair that met, its first impact."""
        return [Event("impact", pair, speed) for pair, speed in self._speeds.items()]

    def _note(self, contact: Contact) -> None:
        if not any(contact.grams):
            return
        closing = self._speed_along(contact, contact.first) - self._speed_along(contact, contact.second)
        pair = (contact.first, contact.second)
        if closing > SOFTEST:
            self._speeds.setdefault(pair, closing)

    def _speed_along(self, contact: Contact, id: str) -> float:
        """Of one of the two at the contact and along its normal, before the last step."""
        if id not in self._motions:
            return 0.0
        motion = self._motions[id]
        x, y, z = self._engine.transform(id).position
        velocity = motion.at((contact.point[0] - x, contact.point[1] - y, contact.point[2] - z))
        return sum(part * along for part, along in zip(velocity, contact.normal, strict=True))
