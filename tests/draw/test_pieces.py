"""Flat pictures of solids, held to what geometry says is where."""

import io
import math
import os
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from shapely import box

import sim
from sim.draw.figures import draw_layout, rendered, silhouette
from sim.draw.painter import ABOVE, ANGLED, FRONT, SIDE, project
from sim.pieces.cutout import Cutout
from sim.pieces.solid import Box, Cylinder, Sphere
from sim.pieces.triangles import corner_normals
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from sim.study.report.gallery import Example, gallery
from tests.toys import cup, hue, quartered_box, ring

RED, GREEN, BLUE = "#ff0000", "#00ff00", "#0000ff"


class Drawn:
    """200 mm across, at four pixels to the millimetre."""

    def __init__(self, view, *layout):
        figure = Figure(figsize=(8, 8), dpi=100)
        axes = figure.add_axes((0, 0, 1, 1), xlim=(-100, 100), ylim=(-100, 100))
        draw_layout(axes, layout, view)
        self.image = Image.open(io.BytesIO(rendered(figure, "png"))).convert("RGB")

    def at(self, across, up):
        return self.image.getpixel((round(400 + 4 * across), round(400 - 4 * up)))

    def hues(self, *points):
        return [hue(self.at(*point)) for point in points]


@pytest.mark.parametrize(
    ("pose", "expected"),
    [
        (Pose(), ["red", "green", "blue", "yellow"]),
        (Pose(yaw=180), ["green", "red", "yellow", "blue"]),
        (Pose(angle=90), ["green", "yellow", "red", "blue"]),
    ],
)
def test_a_texture_is_upright_and_not_mirrored(pose, expected):
    drawn = Drawn(FRONT, Placed("box", quartered_box(), pose))
    assert drawn.hues((-10, 10), (10, 10), (-10, -10), (10, -10)) == expected


def test_colours_multiply_a_texture():
    drawn = Drawn(FRONT, Placed("box", quartered_box(colours=(0, 255, 255)), Pose()))
    assert drawn.hues((10, -10), (-10, -10)) == ["green", "blue"]


def test_a_ring_passes_before_and_behind_its_peg():
    peg = Placed("peg", Cylinder("peg", 16, 80, colour=BLUE), Pose())
    drawn = Drawn(ANGLED, peg, Placed("ring", ring(RED), Pose()))
    rise = 20 * math.sin(math.radians(28))
    assert drawn.hues((0, -rise), (0, rise), (20, 0), (-20, 0)) == ["red", "blue", "red", "red"]


def test_a_ball_in_a_cup_shows_from_above_and_is_dashed_from_the_front():
    layout = Placed("cup", cup(BLUE), Pose()), Placed("ball", Sphere("ball", 24, colour=RED), Pose(z=2))
    assert Drawn(ABOVE, *layout).hues((0, 0), (16, 0), (40, 0)) == ["red", "blue", "white"]
    front = Drawn(FRONT, *layout)
    assert front.hues((0, 2)) == ["blue"]
    circle = [front.at(12 * math.cos(turn), 2 + 12 * math.sin(turn)) for turn in np.linspace(0, 6.28, 200)]
    assert 0.2 < np.mean([blue < 130 for _, _, blue in circle]) < 0.8


def test_a_cutout_and_a_solid_hide_each_other_by_depth_and_not_by_their_centres():
    plank = Placed("plank", Cutout.cut("plank", box(-60, -10, 60, 10), 4, GREEN), Pose(yaw=45))
    wall = Placed("wall", Box("wall", (120, 2, 60), colour=RED), Pose())
    assert Drawn(FRONT, plank, wall).hues((-25, 0), (25, 0), (-25, 20)) == ["green", "red", "red"]
    assert Drawn(SIDE, plank, wall).hues((-25, 0), (25, 0)) == ["green", "green"]


def test_a_fixed_piece_is_of_the_tables_wood():
    red, green, blue = Drawn(FRONT, Placed("box", quartered_box(), Pose(), fixed=True)).at(-10, -10)
    assert (red, green, blue) == pytest.approx((0xB9, 0x8A, 0x5C), abs=12)


def test_a_point_is_drawn_where_it_is_projected():
    pose = Pose(40, -30, 25)
    drawn = Drawn(ANGLED, Placed("dot", Sphere("dot", 4, colour=RED), pose))
    assert drawn.hues(project(np.array(pose.position), ANGLED)) == ["red"]


def test_silhouettes_have_the_areas_of_their_closed_forms():
    assert silhouette(Placed("", ring(), Pose()), ABOVE).area == pytest.approx(math.pi * (28**2 - 12**2), rel=0.01)
    turned = Placed("", Box("box", (30, 40, 10)), Pose(yaw=30))
    assert silhouette(turned, FRONT).area == pytest.approx(10 * (30 * math.sqrt(0.75) + 20), rel=0.01)


def test_a_cylinder_is_smooth_round_its_side_and_crisp_at_its_rims():
    surface = Cylinder("log", 20, 50).surface
    corners = surface.vertices[surface.faces]
    on_an_end = np.ptp(corners[..., 2], axis=1) == 0
    expected = np.where(on_an_end[:, None, None], corners * (0, 0, 1 / 25), corners * (0.1, 0.1, 0))
    assert corner_normals(surface) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("rules", "x", "words"),
    [
        (["standing"], 0, "✓ It stands"),
        (["standing"], 35, "✗ It does not stand"),
        (["standing", "one_by_one"], 0, "✓ A legal tower"),
        (["standing", "one_by_one"], 35, "✗ Not legal"),
    ],
)
def test_the_verdict_suits_the_rules(tmp_path, rules, x, words):
    start = [{"piece": "post", "z": 20}, {"piece": "slab", "x": x, "z": 45}]
    pieces = {"post": {"box": [20, 20, 40]}, "slab": {"box": [60, 20, 10]}}
    sim.run({"rules": rules, "pieces": pieces, "start": start}).save_picture(tmp_path / "pile.svg")
    assert words in (tmp_path / "pile.svg").read_text("utf-8")


@pytest.mark.filterwarnings("error")
def test_a_picture_with_nothing_to_mark_gives_no_warning(tmp_path):
    balance = sim.balance({"start": [{"piece": "tiger", "z": 50, "fixed": True}]})
    balance.save_picture(tmp_path / "fixed.svg")
    assert "Nothing on the table can move." in (tmp_path / "fixed.svg").read_text("utf-8")


def hues_in(picture):
    pixels = np.asarray(Image.open(picture).convert("RGB")).reshape(-1, 3)
    colours, counts = np.unique(pixels // 16 * 16, axis=0, return_counts=True)
    return {hue(colour) for colour in colours[counts > 100] if np.ptp(colour) > 150}


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_a_run_with_solids_has_a_picture_in_their_colours(tmp_path, suffix):
    pieces = {"slab": {"box": [60, 40, 10], "colour": BLUE}, "log": {"cylinder": [20, 30], "colour": GREEN}}
    result = sim.run({"pieces": pieces, "step": [{"place": "slab"}, {"place": "log"}]})
    path = tmp_path / f"pile.{suffix}"
    result.save_picture(path)
    assert path.stat().st_size > 10_000
    if suffix == "png":
        assert hues_in(path) >= {"blue", "green"}


def test_a_gallery_shows_solids_beside_cutouts():
    ball = Placed("ball", Sphere("ball", 30, colour=RED), Pose(y=-80, z=15))
    tile = Placed("tile", Cutout.cut("tile", box(0, 0, 30, 30), 10, GREEN), Pose(z=15))
    figure = gallery([Example("it rolled", (ball, tile)), Example("it stood", (tile,))])
    assert hues_in(io.BytesIO(rendered(figure, "png"))) >= {"red", "green"}


@pytest.mark.slow
def test_a_picture_needs_no_live_display_and_leaves_ctrl_c_alone():
    code = """
import signal, sim
from sim.draw import context
def as_on_macos(*given, open_window=context.open_window, **keys):
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return open_window(*given, **keys)
context.open_window = as_on_macos
print(sim.World().render((8, 8)).rgb.shape, signal.getsignal(signal.SIGINT) is signal.default_int_handler)
"""
    said = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"DISPLAY": ":917"}, text=True)
    assert said.strip() == "(8, 8, 3) True"
