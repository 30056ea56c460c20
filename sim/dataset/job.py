"""What a worker does for a dataset: make one pair of towers, and all their files. It writes nothing."""

import colorsys
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageColor

from sim.dataset.recipe import MOST_PIECES, PIECES, Recipe
from sim.dataset.towers import RULES, Labelled, make_pair
from sim.draw.painter import directions
from sim.draw.photo import Photo, around, photograph
from sim.draw.picture import Lighting
from sim.files.writing import encoded
from sim.scenario import write
from sim.stack.layout import Layout, Placed, height
from sim.stack.motion import TableState

# A picture's camera, light and colours are drawn from a seed of their own, and never see the label.

DIGITS = 3
MATRIX_DIGITS = 6
"""A thousandth of a pixel, at most."""


class Look(NamedTuple):
    """Angles are in degrees. A yaw is to the right of the front, and a pitch up from the table."""

    camera_yaw: float
    camera_pitch: float
    camera_fov: float
    camera_room: float
    """The picture shows so many times the ball that holds the tower."""
    light_yaw: float
    light_pitch: float
    light_strength: float
    light_warmth: float
    table_brightness: float
    table_warmth: float


LEAST = Look(-45, 5, 22, 1.05, -75, 35, 0.35, -0.12, 0.8, -0.12)
MOST = Look(45, 28, 42, 1.3, 75, 70, 0.65, 0.12, 1.15, 0.05)
"""Each number is drawn evenly between these. Cut-outs show their faces to the front, so that is where the camera is."""


class Shot(NamedTuple):
    layout: Layout
    """In the picture's colours."""
    photo: Photo
    look: Look

    def to_dict(self) -> dict[str, Any]:
        camera = self.photo.camera
        return {
            **self.look._asdict(),
            "camera_distance": round(float(np.linalg.norm(np.subtract(camera.eye, camera.target))), DIGITS),
            "colours": " ".join(placed.piece.colour for placed in self.layout),
            "intrinsics": json.dumps(self.photo.intrinsics.round(MATRIX_DIGITS).tolist()),
            "extrinsics": json.dumps(self.photo.extrinsics.round(MATRIX_DIGITS).tolist()),
        }


def shoot(layout: Layout, pair: Sequence[Layout], recipe: Recipe, rng: np.random.Generator) -> Shot:
    """It frames both towers of the pair at once. A frame that fitted one would be wider for those that fall."""
    look = Look._make(rng.uniform(LEAST, MOST).round(DIGITS).tolist())
    painted = tuple(_painted(placed, rng) for placed in layout)

    centre = (0.0, 0.0, max(map(height, pair)) / 2)
    corners = np.vstack([placed.corners for each in pair for placed in each])
    radius = look.camera_room * float(np.linalg.norm(corners - centre, axis=1).max())
    width, tall = recipe.size
    camera = around(centre, radius, width / tall, yaw=look.camera_yaw, pitch=look.camera_pitch, fov=look.camera_fov)

    _, _, towards_sun = directions(look.light_yaw, look.light_pitch).tolist()
    sun = _tone(look.light_strength, look.light_warmth)
    lighting = Lighting(towards_sun, sun, _tone(look.table_brightness, look.table_warmth))
    return Shot(painted, photograph(painted, recipe.size, camera, TableState(), lighting, recipe.backdrop), look)


def _painted(placed: Placed, rng: np.random.Generator) -> Placed:
    """An animal keeps its own paint."""
    if placed.piece.is_painted:
        return placed
    hue, saturation, value = rng.uniform((0, 0.35, 0.6), (1, 0.8, 0.92))
    colour = "#" + "".join(f"{round(255 * part):02x}" for part in colorsys.hsv_to_rgb(hue, saturation, value))
    return replace(placed, piece=replace(placed.piece, colour=colour))


def _tone(brightness: float, warmth: float) -> tuple[float, float, float]:
    return brightness * (1 + warmth), brightness, brightness * (1 - warmth)


# The files

PATHS = ("file_name", "depth_file_name", "mask_file_name", "scenario")
"""The columns that name a tower's files."""

MASK_PALETTE = [part for level in range(MOST_PIECES) for part in ImageColor.getrgb(f"hsv({137 * level % 360},60%,95%)")]
"""So that people can see a mask's small numbers. Neighbours are a golden angle apart."""

PNG_EFFORT = 4
"""Half the time of Pillow's usual 6, for files a twentieth larger."""

Row = dict[str, Any]


class Made(NamedTuple):
    rows: list[Row]
    files: list[list[bytes]]
    """For each row, in the order of PATHS."""
    left_out: int


def make(recipe: Recipe, number: int) -> Made:
    """It depends on the pair's number alone, never on who makes it or when."""
    rng, *look_rngs = np.random.default_rng([recipe.seed, number]).spawn(3)
    pair = make_pair(recipe.cut(), recipe.count(number), rng)
    layouts = [tower.layout for tower in pair.towers]
    made = Made([], [], pair.left_out)
    for twin, (tower, look_rng) in enumerate(zip(pair.towers, look_rngs, strict=True), 1):
        name = f"{2 * number + twin:06}"
        split = recipe.split(number)
        shot = shoot(tower.layout, layouts, recipe, look_rng)
        paths = [f"{split}/{name}{ending}" for ending in (".png", "-depth.tiff", "-mask.png", ".toml")]
        where = {**dict(zip(PATHS, paths, strict=True)), "split": split, "pair": number + 1}
        made.rows.append(where | _labels(tower) | shot.to_dict())
        scenario = _scenario(recipe, f"Tower {name}", shot.layout, stands=tower.statics.balanced)
        made.files.append([*_pictures(shot.photo), scenario])
    return made


def _labels(tower: Labelled) -> Row:
    joint = tower.statics.weakest
    return {
        "pieces": len(tower.layout),
        "stands": tower.statics.balanced,
        "tilt_margin": round(tower.statics.tilt_margin, DIGITS),
        "tipping_margin": round(tower.tipping_margin, DIGITS),
        "joint_lower": joint and joint.lower,
        "joint_upper": joint and joint.upper,
        "joint_fails": joint and joint.fails,
    }


def _pictures(photo: Photo) -> list[bytes]:
    mask = Image.fromarray(photo.mask)
    mask.putpalette([0, 0, 0, *MASK_PALETTE])
    return [
        encoded(Image.fromarray(photo.rgb), "png", compress_level=PNG_EFFORT),
        encoded(Image.fromarray(photo.depth), "tiff", compression="tiff_adobe_deflate"),
        encoded(mask, "png"),
    ]


def _scenario(recipe: Recipe, name: str, layout: Layout, *, stands: bool) -> bytes:
    """A set is written once, for its meshes may be large."""
    table = write.scenario(name, layout) | {"rules": list(map(str, RULES)), "expect": {"legal": stands}}
    if recipe.pieces:
        table.pop("pieces", None)
        table["use"] = [f"../{PIECES}"]
    return write.toml(table).encode()
