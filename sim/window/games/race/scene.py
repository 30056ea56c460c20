"""All that stands on the race's table, how it moves, and the camera that looks at it."""

import math
from collections.abc import Collection
from typing import NamedTuple

from sim.draw.camera import Camera
from sim.draw.picture import Picture, Prop, Tint, pose_matrix
from sim.numbers import clamp
from sim.pieces.animals import animal
from sim.pieces.cutout import Cutout
from sim.pieces.models import model_of
from sim.race.actions import Action, MoveBy, Rattle
from sim.race.rules import TIGER, Roll, State, all_figures, square_ahead
from sim.stack.pose import Pose
from sim.window.games.race.board import cut_out, figure_place, ground, square_centre, yard

# One action, drawn out over time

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


# The scene

PITCH = 50.0
LEAN = -32.0
"""The camera looks down by the first, and figures lean back by the second to face it (degrees)."""

SHADE: Tint = (0.1, 0.05, 0, 0.15)
"""Leaning back, a figure would catch too much of the light."""

GLOW: Tint = (1, 1, 0.8, 0.08)

TOUCHED_LIFT = 14
"""In millimetres."""

PALMS = (-300 - 20j, -262 + 22j, 300 - 10j, 258 + 26j, 118 + 42j)
CROCODILES = (-22 + 56j, 36 + 50j, -22 + 22j, 36 + 16j)
"""Their places in the pond."""


def aim_camera(camera: Camera) -> None:
    camera.stand((0, PITCH))
    camera.pitch = PITCH
    camera.look_at(0, -2, max(476, camera.span_for_width(735)))


def draw_scene(picture: Picture, animation: Animation, seconds: float, lit: Collection[int] = ()) -> None:
    """The mover's figures that are `lit` glow, and one that has been touched is lifted."""
    state = animation.state_at(seconds)
    _draw_scenery(picture, state)
    figures = [(state.mover, TIGER)]
    for seat in range(len(state.homes)):
        figures += [(seat, monkey) for monkey in all_figures(state) if monkey != TIGER]
    for seat, figure in figures:
        at, lift = animation.where(seat, figure, seconds)
        in_play = seat == state.mover and seconds >= animation.seconds
        if in_play and figure == state.touched:
            lift += TOUCHED_LIFT
        tint = GLOW if in_play and figure in lit else SHADE
        piece = animal("tiger") if figure == TIGER else cut_out("monkey", seat)
        _stand(picture, piece, at, lift=lift, size=1.05, tint=tint)


def _draw_scenery(picture: Picture, state: State) -> None:
    picture.backdrop = "jungle"
    picture.table_model = ground(state.squares, state.homes)
    for seat, home in enumerate(state.homes):
        _stand(picture, cut_out("tree-house", seat), yard(home, state.squares) + 12j)
    for at in PALMS:
        _stand(picture, cut_out("palm"), at)
    for at in CROCODILES[: state.pond]:
        _stand(picture, cut_out("crocodile"), at, size=0.9)


def _stand(
    picture: Picture, piece: Cutout, at: complex, *, lift: float = 0, size: float = 1, tint: Tint = SHADE
) -> None:
    """With its feet a little before that point, so that it seems to cover it."""
    _, feet, _, _ = piece.outline.bounds
    feet_to_centre = -size * feet
    lean = math.radians(LEAN)
    y = at.imag - 8 - feet_to_centre * math.sin(lean)
    z = 2 + lift + feet_to_centre * math.cos(lean)
    pose = Pose(at.real, y, z, lean=LEAN)
    picture.props.append(Prop(model_of(piece), pose_matrix(pose, size), tint))
