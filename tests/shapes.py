"""Pieces for tests and benchmarks."""

import json
from pathlib import Path

import numpy as np
import shapely
from shapely import Polygon

from sim.pieces.cutout import Cutout
from sim.pieces.outlines import polygons

LABELLED = json.loads((Path(__file__).parent / "data/towers.json").read_text())


def labelled_scenario(tower):
    material = {key: LABELLED[key] for key in ("friction", "density")}
    return {"pieces": LABELLED["pieces"], "material": material, "start": tower["start"]}


def block(width, height, thickness=20):
    return {"outline": [[0, 0], [width, 0], [width, height], [0, height]], "thickness": thickness}


def wheel(sides, radius, thickness=14):
    """As drawn, it stands on a side."""
    turns = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    outline = radius * np.column_stack([np.sin(turns), -np.cos(turns)])
    return {"outline": outline.round(5).tolist(), "thickness": thickness}


def crossed_blocks(layers):
    """Three blocks in each layer, and each layer across the last."""
    start = []
    for layer in range(layers):
        for number, offset in enumerate((-26, 0, 26)):
            place = {"x": offset, "yaw": 90} if layer % 2 else {"y": offset}
            start.append({"piece": "block", "id": f"b{layer}_{number}", "z": 7.5 + 15 * layer, **place})
    return {"pieces": {"block": block(75, 15, 25)}, "start": start}


def cut(name, table):
    return Cutout.cut(name, Polygon(table["outline"], table.get("holes")), table["thickness"])


def random_outline(seed):
    """Some 50 mm across: a spiky star, a tangle of bars with holes, or squares on a grid."""
    rng = np.random.default_rng(seed)
    match seed % 3:
        case 0:
            corners = rng.integers(5, 30)
            turns = (np.arange(corners) + rng.uniform(0, 0.8, corners)) * 2 * np.pi / corners
            return Polygon(np.c_[np.cos(turns), np.sin(turns)] * rng.uniform(8, 25, (corners, 1)))
        case 1:
            shape = shapely.LineString(rng.uniform(-22, 22, (7, 2))).buffer(rng.uniform(1.5, 4), quad_segs=2)
        case _:
            shape = shapely.union_all([shapely.box(x, z, x + 8, z + 8) for x, z in 8 * rng.integers(0, 6, (30, 2))])
    return max(polygons(shape), key=lambda part: part.area)


def random_table(seed, thickness=14):
    outline = random_outline(seed)
    holes = [list(map(list, ring.coords)) for ring in outline.interiors]
    return {"outline": list(map(list, outline.exterior.coords)), "holes": holes, "thickness": thickness}
