"""Noticing impacts, which come and go between one tick and the next."""

from collections.abc import Iterable

from sim.physics.body import Body
from sim.physics.engine import Engine, Press
from sim.stack.layout import Event

SOFTEST = 20.0
"""Pieces that meet more slowly (mm/s) only touch. It is the speed of a drop of 0.02 mm."""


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
                for press in self._engine.presses(body.id):
                    self._note(body.id, press)
        self._motions = motions

    def events(self) -> list[Event]:
        """For each pair that met, its first impact."""
        return [Event("impact", pair, speed) for pair, speed in self._speeds.items()]

    def _note(self, id: str, press: Press) -> None:
        closing = self._speed_along(press, press.other) - self._speed_along(press, id)
        if closing > SOFTEST:
            self._speeds.setdefault(self._engine.in_order(id, press.other), closing)

    def _speed_along(self, press: Press, id: str) -> float:
        """Of one of the two at the contact and along its normal, before the last step."""
        if id not in self._motions:
            return 0.0
        velocity = self._motions[id].at(press.point, self._engine.transform(id).position)
        return sum(part * along for part, along in zip(velocity, press.normal, strict=True))
