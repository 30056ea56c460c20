"""One action of a race, drawn out over time."""

import math
from typing import NamedTuple

from sim.numbers import clamp
from sim.race.actions import Action, MoveBy, Rattle
from sim.race.rules import TIGER, Roll, State, square_ahead
from sim.window.render.jungle.places import figure_place, square_centre

HOP = 0.17
FLIGHT = 0.45
TUMBLE = 0.6
"""Seconds for each square, for being sent home, and for a roll."""

HANDOVER = 0.7
"""A stolen roll takes this long to change hands (s), so that the roller's late touch falls on nothing."""

HOP_HEIGHT = 22
HIGHEST_FLIGHT = 70
"""In millimetres."""


class Animation(NamedTuple):
    """An action, between the state before it and the state after."""

    before: State
    action: Action | None
    """None at the start of a game."""
    after: State

    @property
    def hops(self) -> int:
        """The squares that a figure goes forwards."""
        if isinstance(self.action, MoveBy) and (self.before.touched, self.action.die) in self.before.moves():
            return self.action.die
        return 0

    @property
    def seconds(self) -> float:
        match self.action:
            case Roll():
                return TUMBLE
            case Rattle(seat) if seat != self.before.mover:
                return HANDOVER
            case MoveBy():
                return HOP * self.hops + FLIGHT
        return 0

    @property
    def rolled(self) -> bool:
        return isinstance(self.action, Roll)

    def state_at(self, seconds: float) -> State:
        """What it did counts only once it has been shown."""
        return self.after if seconds >= self.seconds else self.before

    def tumbling(self, seconds: float) -> float:
        """How much longer the dice will tumble, this long into the animation."""
        return max(0, TUMBLE - seconds) if self.rolled else 0

    def where(self, seat: int, figure: int, seconds: float) -> tuple[complex, float]:
        """A figure's place and height after this long. It hops from square to square, and then flies home."""
        stops = self._stops(seat, figure)
        hops_done, share = divmod(seconds / HOP, 1)
        hop = int(hops_done)
        if hop + 1 < len(stops):
            return _leap(stops[hop], stops[hop + 1], HOP_HEIGHT, share)
        start = stops[-1]
        end = figure_place(self.after, seat, figure)
        height = min(HIGHEST_FLIGHT, abs(end - start) / 2)
        share = clamp((seconds - HOP * self.hops) / FLIGHT, 0, 1)
        return _leap(start, end, height, share)

    def _stops(self, seat: int, figure: int) -> list[complex]:
        """Where a figure stood, and each square that it hops to."""
        before = self.before
        stops = [figure_place(before, seat, figure)]
        if figure == before.touched and (figure == TIGER or seat == before.mover):
            for pips in range(1, self.hops + 1):
                stops.append(square_centre(square_ahead(before, figure, pips), before.squares))
        return stops


def _leap(start: complex, end: complex, height: float, share: float) -> tuple[complex, float]:
    """The place and the height at that share of the way."""
    return start + share * (end - start), height * math.sin(math.pi * share)
