"""`world.render`, checked against geometry."""

import gc
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import map_coordinates

import sim
from benchmarks.fixtures.shapes import block
from sim.draw.context import off_screen
from sim.scenario import write

pytestmark = pytest.mark.usefixtures("screen")

SIDES = np.array([60.0, 40, 50])
BOXES = {"pieces": {"box": {"box": SIDES.tolist()}}}
CAMERAS = [
    None,
    sim.Camera(eye=(200, -350, 260), target=(10, 0, 30), fov=25),
    sim.Camera(eye=(-150, 220, 220), target=(0, 0, 20), fov=60),
    sim.Camera(eye=(0, 0, 500)),
]

BEVEL = 0.8
"""Edges are drawn rounded by this (mm)."""


def project(photo, point):
    """Its column, row and depth."""
    seen = photo.extrinsics[:3] @ (*point, 1)
    column, row, depth = photo.intrinsics @ seen
    return column / depth, row / depth, depth


def points_of(photo):
    """[row, column, (x, y, z)], on the table."""
    rows, columns = np.indices(photo.depth.shape)
    rays = np.stack([columns, rows, np.ones_like(rows)], axis=-1) @ np.linalg.inv(photo.intrinsics).T
    seen = rays * np.nan_to_num(photo.depth, posinf=0)[..., None]
    return (seen - photo.extrinsics[:3, 3]) @ photo.extrinsics[:3, :3]


@pytest.mark.parametrize("camera", CAMERAS)
@pytest.mark.parametrize("tilt", [0, 8])
def test_known_corners_are_found_in_the_mask_and_the_depth(camera, tilt):
    with sim.World(BOXES) as world:
        world.place("box", id="left", x=-55, yaw=20)
        world.place("box", id="right", x=55, y=10, yaw=-35)
        if tilt:
            world.tilt(tilt)
        photo = world.render((480, 360), camera)
        poses = world.poses
    assert (photo.rgb.shape, photo.rgb.dtype, photo.ids) == ((360, 480, 3), np.uint8, {1: "left", 2: "right"})
    points = points_of(photo)
    for number, id in photo.ids.items():
        # The top's corners, taken in past the bevel.
        for signs in product((-1, 1), (-1, 1), [1]):
            column, row, depth = project(photo, poses[id].carry(signs * (SIDES / 2 - (8, 8, 0))))
            assert photo.mask[round(row), round(column)] == number
            # On a flat face, the reciprocal of depth is linear between pixels.
            [nearness] = map_coordinates(1 / photo.depth, [[row], [column]], order=1)
            assert 1 / nearness == pytest.approx(depth, abs=0.05)
        own = (points[photo.mask == number] - poses[id].position) @ poses[id].rotation
        outside = (abs(own) - SIDES / 2).max(axis=1)
        assert outside.min() > -BEVEL / 2
        assert (np.median(outside), outside.max()) == pytest.approx((0, 0), abs=0.02)
    heights = points[(photo.mask == 0) & np.isfinite(photo.depth), 2]
    assert np.median(heights) == pytest.approx(0, abs=0.02)


def test_colours_lie_where_the_mask_says_whatever_was_drawn_before():
    for channel, colour in enumerate(["#c01010", "#10c010", "#1010c0"]):
        with sim.World({"pieces": {"b": block(40, 40) | {"colour": colour}}}) as world:
            world.place("b")
            photo = world.render((200, 200), sim.Camera(eye=(15, -200, 30), target=(15, 0, 30)))
        is_painted = photo.rgb[..., channel] > 2.5 * np.delete(photo.rgb, channel, axis=2).max(axis=2)
        assert (is_painted == (photo.mask == 1)).mean() > 0.98
        assert 0.1 < is_painted.mean() < 0.2
        assert np.isinf(photo.depth[0]).all()


def test_a_picture_tells_nothing_of_what_is_to_come_and_changes_nothing(teeter):
    start = [{"piece": "box", "z": 25}, {"piece": "box", "id": "top", "z": 75, "x": 20}]
    futures = {"calm": [{"wait": 1}], "crash": [{"nudge": "top", "speed": 900}, {"place": "tiger", "x": -200}]}
    photos = []
    for name, steps in futures.items():
        scenario = BOXES | {"name": name, "start": start, "step": steps}
        with sim.World(scenario) as world:
            before = world.poses
            photos.append(world.render((160, 120)).rgb)
            assert (world.poses, world.seconds) == (before, 0)
        write.save(scenario, Path(f"{name}.toml"))
        assert teeter("view", f"{name}.toml", "--out", f"{name}.png", "--at", 0, "--size", "320x180")[0] == 0
    assert np.array_equal(*photos)
    assert Image.open("calm.png").tobytes() == Image.open("crash.png").tobytes()


def test_a_later_solid_does_not_turn_the_camera_early(teeter):
    for name, later in (("flat", "goose"), ("solid", "box")):
        write.save(BOXES | {"step": [{"place": "tiger"}, {"place": later, "x": 150}]}, Path(f"{name}.toml"))
        teeter("view", f"{name}.toml", "--out", f"{name}.png", "--at", 0.3, "--size", "320x180")
    assert Image.open("flat.png").tobytes() == Image.open("solid.png").tobytes()


def snapshot(_=None):
    with sim.World() as world:
        world.place("tiger")
        return world.render((64, 48)).rgb.tobytes()


def test_threads_get_the_same_picture_and_a_fork_an_error():
    with ThreadPoolExecutor(2) as threads:
        assert set(threads.map(snapshot, range(4))) == {snapshot()}
    with multiprocessing.get_context("fork").Pool(1) as pool, pytest.raises(sim.TeeterError, match="spawn"):
        pool.apply_async(snapshot).get(timeout=60)


def test_it_needs_no_display():
    script = "import sim; world = sim.World(); world.place('tiger'); print(world.render((64, 48)).mask.max())"
    environment = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "1\n"


def test_models_that_are_no_longer_used_leave_the_graphics_card():
    from sim.pieces import models

    def uploads():
        models._cached_solid.cache_clear()
        gc.collect()
        with off_screen() as renderer:
            return len(renderer._uploads._by_id)

    counts = []
    for height in (20.1, 20.2, 20.3):
        with sim.World({"pieces": {"b": {"box": [30, 30, height]}}}) as world:
            world.place("b")
            world.render((8, 8))
        counts.append(uploads())
    assert len(set(counts)) == 1


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda world: world.render((0, 10)), "from 1 to 4096"),
        (lambda world: world.render((640.5, 480)), "size"),
        (lambda world: world.render(224), "such as .640, 480."),
        (lambda world: world.render(camera=(0, -300, 100)), "not a camera"),
        (lambda _: sim.Camera(eye=(0, 0, 0)), "eye is at its target"),
        (lambda _: sim.Camera(eye=(0, np.nan, 1)), "eye 2"),
        (lambda _: sim.Camera(eye=(0, 1)), "at least 3"),
        (lambda _: sim.Camera(eye=(0, -300, 100), fov=0), "fov"),
        (lambda world: (world.close(), world.render()), "closed"),
    ],
)
def test_bad_arguments(call, words):
    with sim.World() as world, pytest.raises(sim.TeeterError, match=words):
        call(world)
