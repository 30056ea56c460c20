"""All that stands on the race's table, and the camera that looks at it."""

import math
from collections.abc import Collection

from sim.draw.camera import Camera
from sim.draw.picture import Picture, Prop, Tint, pose_matrix
from sim.pieces.animals import animal
from sim.pieces.cutout import Cutout
from sim.pieces.models import model_of
from sim.race.rules import TIGER, State, all_figures
from sim.stack.pose import Pose
from sim.window.render.jungle.animation import Animation
from sim.window.render.jungle.cut_outs import cut_out
from sim.window.render.jungle.ground import ground
from sim.window.render.jungle.places import yard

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
