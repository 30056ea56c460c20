"""Stacking as a Gymnasium environment."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium
import numpy as np
import shapely
from gymnasium import spaces
from PIL import Image, ImageDraw

from sim.draw.painter import paint_onto
from sim.errors import TeeterError, at, spelling
from sim.games.duel.side import four_pieces, playable
from sim.numbers import clamp
from sim.physics import moves
from sim.physics.world import World
from sim.pieces.piece import Piece, all_flat
from sim.pieces.sets import read_set
from sim.referee.roll import ANY, Roll
from sim.referee.rules import Rule, Ruling, judge
from sim.stack.layout import Layout, Placed
from sim.stack.material import Material
from sim.stack.noise import Noise
from sim.stack.pose import Pose
from sim.stack.silhouette import front_outline

# One episode


class Placement(NamedTuple):
    """What came of placing one animal."""

    gained: int
    """How many more animals the tower has than before."""
    faults: list[Rule]
    finished: bool
    """Whether the tower is whole and legal."""


class Episode:
    """A copy or a pickle plays the same moves again, in a world of its own.

    A copy of the world would be quicker, but it forgets its contacts, and so goes on a little differently.
    """

    def __init__(self, material: Material, roll: Roll) -> None:
        self.roll = roll
        self.over = False
        self._world = World(material)
        self._tower: tuple[str, ...] = ()
        self._aims: list[Placed] = []

    def __reduce__(self) -> tuple[object, ...]:
        return _played_again, (self._world.material, self.roll, self._aims)

    def close(self) -> None:
        self._world.close()

    def layout(self) -> Layout:
        return self._world.layout()

    def place(self, aim: Placed) -> Placement:
        """On top of the tower, from whose top animal the aim counts. One that is placed already is picked up first."""
        world = self._world
        if aim.id in world:
            world.remove(aim.id)
            moves.finish(moves.settle(world))
        others = [name for name in self._tower if name != aim.id]
        moves.place(world, aim, on=others[-1] if others else None)
        self._aims.append(aim)
        at_rest = moves.finish(moves.settle(world))
        ruling = judge(world.scene(at_rest=at_rest), self.roll)

        tower = ruling.order or ()
        placement = Placement(len(tower) - len(self._tower), _faults(ruling, self.roll), ruling.legal)
        self._tower = tower
        self.over = placement.finished or bool(placement.faults)
        return placement


def _played_again(material: Material, roll: Roll, aims: list[Placed]) -> Episode:
    episode = Episode(material, roll)
    for aim in aims:
        episode.place(aim)
    return episode


def _faults(ruling: Ruling, roll: Roll) -> list[Rule]:
    """The broken rules that no later animal can put right, each once."""
    # Until the last animal, a tower is bound to be incomplete.
    broken = [violation.rule for violation in ruling.violations if violation.rule != Rule.COMPLETE]
    if broken:
        return list(dict.fromkeys(broken))
    return [] if roll.allows_beginning(ruling.order or ()) else [Rule.DICE_ORDER]


# What an agent sees, drawn without OpenGL

SKY = "#bfe0e6"
WOOD = "#b98a5c"
SHELF = "#8fb9c2"
MARK = "#c62828"

OVERSAMPLING = 2
"""It is drawn this much too large and shrunk, for smooth edges."""


def picture(layout: Layout, pieces: Sequence[Piece], roll: Roll, pixels: int) -> np.ndarray:
    """On the shelf, a bar under an animal asks for it at the bottom, and a bar over it for the top."""
    size = OVERSAMPLING * pixels
    slot = size / len(pieces)
    floor = 0.96 * size
    scale = slot / (2.2 * max(piece.reach for piece in pieces))
    image = Image.new("RGBA", (size, size), SKY)
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, floor, size, size), WOOD)
    pen.rectangle((size - slot, 0, size, size), SHELF)
    middle = (size - slot) / 2
    on_table = {placed.id for placed in layout}
    shown = [placed for placed in layout if abs(placed.pose.x) * scale < size and placed.top > 0]
    for number, piece in enumerate(pieces):
        if piece.name not in on_table:
            on_shelf = Pose(x=size / 2 / scale, z=(floor - (number + 0.5) * slot) / scale)
            shown.append(Placed(piece.name, piece, on_shelf))
        for name, down in ((roll.top, 0.03), (roll.bottom, 0.91)):
            if piece.name == name:
                top = (number + down) * slot
                pen.rectangle((size - 0.9 * slot, top, size - 0.1 * slot, top + 0.06 * slot), MARK)
    for placed in shown:
        paint_onto(image, (placed,), (middle, floor), scale, line_width=1)
    return np.array(image.convert("RGB").reduce(OVERSAMPLING))


# The environment

FEWEST_PIECES = 2
MOST_PIECES = 12

WIDEST = 40.0
"""An animal can be aimed this far from the centre of the one below (mm)."""

FURTHEST = 2000.0
"""No coordinate that is observed is larger (mm, degrees)."""

OUTLINE_POINTS = 64

OBSERVED_PIXELS = 128
RENDERED_PIXELS = 512
"""Across a picture."""


class StackEnv(gymnasium.Env[Any, Mapping[str, Any]]):
    metadata = {"render_modes": ["rgb_array"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        pieces: str | PathLike[str] | None = None,
        friction: float = Material().friction,
        noise: Mapping[str, float] | None = None,
        observation: str = "poses",
        render_mode: str | None = None,
    ) -> None:
        self._pieces = _read_pieces(pieces)
        self._names = tuple(piece.name for piece in self._pieces)
        self._faces = (*self._names, ANY)
        self._outlines = np.array([_points_round(front_outline(piece)) for piece in self._pieces], np.float32)
        self._material = Material.read({"friction": float(friction)})
        self._noise = _read_noise(noise)
        self._as_picture = spelling(observation, ("poses", "picture"), "observation") == "picture"
        self._episode = Episode(self._material, Roll(animals=self._names))
        self.render_mode = render_mode
        self._in_space = not all_flat(self._pieces)
        self.action_space = _action_space(len(self._pieces), in_space=self._in_space)
        self.observation_space = _picture_space() if self._as_picture else _poses_space(len(self._pieces))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        # The dice are thrown either way, so that the hand's slips do not depend on whether the roll was set.
        roll = Roll.thrown(self._names, self.np_random)
        if options and "roll" in options:
            roll = self._read_roll(options["roll"])
        self._episode.close()
        self._episode = Episode(self._material, roll)
        return self._observe(), {}

    def _read_roll(self, roll: Any) -> Roll:
        if np.shape(roll) != (2,):
            example = f'("{self._names[0]}", "?") or (0, {len(self._names)})'
            raise TeeterError(f"{roll!r} is not a roll. Give the bottom and the top, such as {example}.")
        bottom, top = roll
        return Roll(self._read_face(bottom), self._read_face(top), self._names)

    def _read_face(self, face: Any) -> str:
        """By its number or its name."""
        if face in range(len(self._faces)):
            return self._faces[int(face)]
        return spelling(str(face), self._faces, "face on the dice called")

    def step(self, action: Mapping[str, Any]) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        animal, aim = _read_action(action, len(self._pieces), in_space=self._in_space)
        if self._episode.over:
            raise TeeterError("the episode is over. Call reset first.")
        piece = self._pieces[animal]
        shaken = self._noise.shake(aim, self.np_random)
        placement = self._episode.place(Placed(piece.name, piece, shaken))
        reward = 0.0 if placement.faults else placement.gained / len(self._pieces)
        info = {"is_success": placement.finished, "violations": [str(rule) for rule in placement.faults]}
        return self._observe(), reward, self._episode.over, False, info

    def _observe(self) -> Any:
        if self._as_picture:
            return self._picture(OBSERVED_PIXELS)
        poses = {placed.id: placed.pose for placed in self._episode.layout()}
        roll = self._episode.roll
        return {
            "poses": np.array([poses.get(name, Pose()) for name in self._names], np.float32),
            "placed": np.array([name in poses for name in self._names], np.int8),
            "roll": np.array([self._faces.index(roll.bottom), self._faces.index(roll.top)]),
            "outlines": self._outlines.copy(),
        }

    def _picture(self, pixels: int) -> np.ndarray:
        return picture(self._episode.layout(), self._pieces, self._episode.roll, pixels)

    def render(self) -> Any:
        return self._picture(RENDERED_PIXELS) if self.render_mode else None

    def close(self) -> None:
        self._episode.close()


def _read_pieces(path: str | PathLike[str] | None) -> tuple[Piece, ...]:
    if not path:
        return four_pieces(None)
    pieces = read_set(Path(path))
    if not FEWEST_PIECES <= len(pieces) <= MOST_PIECES:
        raise TeeterError(f"{path}: this set has {len(pieces)} pieces. Give {FEWEST_PIECES} to {MOST_PIECES}.")
    return playable(pieces, path)


def _action_space(count: int, *, in_space: bool) -> spaces.Space[Any]:
    position = partial(spaces.Box, -WIDEST, WIDEST, ())
    turn = partial(spaces.Box, -180, 180, ())
    more = {"y": position(), "lean": turn(), "yaw": turn()} if in_space else {}
    keys = {"animal": spaces.Discrete(count), "x": position(), "angle": turn(), "facing": spaces.Discrete(2), **more}
    return spaces.Dict(list(keys.items()))


def _picture_space() -> spaces.Space[Any]:
    return spaces.Box(0, 255, (OBSERVED_PIXELS, OBSERVED_PIXELS, 3), np.uint8)


def _poses_space(count: int) -> spaces.Space[Any]:
    faces = count + 1
    return spaces.Dict(
        poses=spaces.Box(-FURTHEST, FURTHEST, (count, len(Pose()))),
        placed=spaces.MultiBinary(count),
        roll=spaces.MultiDiscrete([faces, faces]),
        outlines=spaces.Box(-FURTHEST, FURTHEST, (count, OUTLINE_POINTS, 2)),
    )


def _points_round(outline: shapely.Polygon) -> Any:
    """Evenly spaced, as rows of x and z."""
    shares = np.arange(OUTLINE_POINTS) / OUTLINE_POINTS
    points = shapely.line_interpolate_point(outline.exterior, shares, normalized=True)
    return shapely.get_coordinates(points)


def _read_noise(noise: Mapping[str, float] | None) -> Noise:
    with at("noise"):
        if not isinstance(noise, Mapping | None):
            raise TeeterError('give standard deviations by name, such as {"x": 1, "angle": 3}.')
        return Noise.read(noise or {})


def _read_action(action: Mapping[str, Any], count: int, *, in_space: bool) -> tuple[int, Pose]:
    """Which animal, and where it is aimed."""
    animal, x, angle, facing = (_read_number(action, key) for key in ("animal", "x", "angle", "facing"))
    y, lean, yaw = (_read_number(action, key) if in_space else 0 for key in ("y", "lean", "yaw"))
    if animal not in range(count) or facing not in (0, 1) or not math.isfinite(x + y + angle + lean + yaw):
        advice = f"Give an animal from 0 to {count - 1}, a facing of 0 or 1, and finite numbers."
        raise TeeterError(f"cannot do {action!r}. {advice}")
    x, y = (clamp(each, -WIDEST, WIDEST) for each in (x, y))
    return int(animal), Pose(x, y, angle=angle, lean=lean, yaw=yaw + 180 * facing)


def _read_number(action: Mapping[str, Any], key: str) -> float:
    """Learners give plain numbers, or arrays that hold one."""
    try:
        return float(np.asarray(action[key]).item())
    except (LookupError, TypeError, ValueError):
        raise TeeterError(f"cannot do {action!r}. Give a dictionary with one number for '{key}'.") from None
