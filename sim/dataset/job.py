"""What a worker does for a dataset: make one pair of towers, and all their files. It writes nothing."""

from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageColor

from sim.dataset.judging import RULES
from sim.dataset.looks import DIGITS, shoot
from sim.dataset.pairs import Labelled, make_pair
from sim.dataset.recipe import MOST_PIECES, PIECES, Recipe
from sim.draw.photo import Photo
from sim.files.writing import encoded
from sim.scenario import write
from sim.stack.layout import Layout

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
        shot = shoot(tower.layout, layouts, recipe.size, look_rng)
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
