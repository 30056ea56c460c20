"""Solids in the window: how they look, and free play with them."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import trimesh

import sim
from sim.draw.camera import ANGLED, FOOTER, HEADER, STRAIGHT, Camera, Ray
from sim.draw.context import open_window
from sim.pieces.piece import BEECH
from sim.pieces.solid import Box, Cylinder, Sphere
from sim.scenario.scenario import load
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from sim.window.games.duel.screen import DuelScreen
from sim.window.input.picking import approach
from sim.window.menus.album import WatchScreen, open_playback
from sim.window.ui.canvas import Canvas, fit_page
from tests.toys import cup, hue, quartered_box, ring, sculpture
from tests.window.stage import Stage

SET = """
[pieces.block]
box = [70, 20, 14]
[pieces.ball]
sphere = 24
[pieces.stick]
cylinder = [4, 80]
"""

SIZE = (960, 720)


@pytest.fixture
def photograph(screen):
    """It gives the colour at each point of the room, as the camera sees it."""
    window, renderer = open_window((64, 64), visible=False, antialias=False)

    def take(*layout, home=STRAIGHT):
        camera = Camera()
        canvas = Canvas(camera, fit_page(camera, *SIZE))
        camera.stand(home)
        camera.glide_to_fit([], 0)
        for placed in layout:
            canvas.piece(placed)
        image = renderer.photograph(canvas, SIZE)
        return lambda *point: image.getpixel(tuple(map(round, camera.on_screen(point))))

    yield take
    window.close()


@pytest.fixture
def toys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "toys.toml").write_text(SET)
    return Stage(pieces=tmp_path / "toys.toml")


def put(stage, name, x=0, z=70, then=lambda: None):
    """From the tray to the table, with the mouse."""
    stage.click(name)
    stage.drag_to(x, z)
    then()
    stage.wait(0.5)
    stage.click()
    stage.wait(1.5)


# Looks


@pytest.mark.parametrize(
    ("yaw", "expected"), [(0, ["red", "green", "blue", "yellow"]), (180, ["green", "red", "yellow", "blue"])]
)
def test_a_texture_is_upright_and_not_mirrored(photograph, yaw, expected):
    at = photograph(Placed("box", quartered_box(), Pose(z=20, yaw=yaw)))
    assert [hue(at(x, -20, z)) for z in (30, 10) for x in (-10, 10)] == expected


def test_colours_multiply_a_texture(photograph):
    at = photograph(Placed("box", quartered_box(colours=(0, 255, 255)), Pose(z=20)))
    assert hue(at(10, -20, 10)) == "green"


def test_a_mesh_keeps_the_colours_of_its_faces(photograph):
    mesh = trimesh.creation.box((40, 40, 40))
    by_side = 255 * abs(mesh.face_normals).round().astype(np.uint8)
    cube = sculpture("cube", mesh, colours=by_side[:, None].repeat(3, axis=1))
    at = photograph(Placed("cube", cube, Pose(z=20)), home=ANGLED)
    assert [hue(at(*point)) for point in ((20, 0, 20), (0, -20, 20), (0, 0, 40))] == ["red", "green", "blue"]


def test_pieces_that_differ_only_in_colour_keep_their_own(photograph):
    red = Placed("a", Cylinder("log", 30, 30, colour="#ff0000"), Pose(x=-30, z=15))
    blue = Placed("b", Cylinder("log", 30, 30, colour="#0000ff"), Pose(x=30, z=15))
    at = photograph(red, blue)
    assert [hue(at(x, -15, 15)) for x in (-30, 30)] == ["red", "blue"]


def test_a_fixed_piece_is_brown_whatever_its_texture(photograph):
    box = replace(quartered_box(), colour=BEECH)
    red, green, blue = photograph(Placed("box", box, Pose(z=20), fixed=True))(-10, -20, 10)
    assert red > green > blue > 30


def test_a_fixed_piece_keeps_a_colour_of_its_own(photograph):
    ice = Box("ice", (40, 40, 40), colour="#4060e0")
    red, _, blue = photograph(Placed("ice", ice, Pose(z=20), fixed=True))(-10, -20, 10)
    assert blue > 2 * red


@pytest.mark.parametrize("turn", ["angle", "lean", "yaw"])
def test_a_plain_ball_shows_that_it_has_turned(photograph, turn):
    ball = Sphere("ball", 60)
    before = photograph(Placed("ball", ball, Pose(z=30)))
    after = photograph(Placed("ball", ball, Pose(z=30, **{turn: 30})))
    points = [(x, -25, 30 + z) for x in range(-15, 16, 2) for z in range(-15, 16, 2)]
    assert np.abs([np.subtract(before(*point), after(*point)) for point in points]).mean() > 6


def test_a_ball_shades_a_slab_on_the_side_away_from_the_light(photograph):
    slab = Placed("slab", Box("slab", (160, 120, 10)), Pose(z=5))
    bare = photograph(slab, home=ANGLED)
    shaded = photograph(slab, Placed("ball", Sphere("ball", 20), Pose(z=50)), home=ANGLED)
    behind = (40 * 0.42 / 0.72, 40 * 0.55 / 0.72, 10)
    assert sum(shaded(*behind)) < 0.85 * sum(bare(*behind))
    assert shaded(-30, -30, 10) == bare(-30, -30, 10)


@pytest.mark.parametrize("sides", [(30, 440, 10), (600, 30, 10), (40, 40, 500), (300, 300, 200)])
def test_the_camera_frames_a_pile_of_any_shape(sides):
    placed = Placed("box", Box("box", sides), Pose(x=40, y=10, z=sides[2] / 2))
    camera = Camera()
    camera.stand(ANGLED)
    camera.glide_to_fit([placed], 0)
    shares = np.array([camera.on_screen(corner) for corner in placed.corners]) / camera.size
    assert (shares > (0, HEADER / 2)).all()
    assert (shares < (1, 1 - FOOTER / 2)).all()
    assert np.ptp(shares, axis=0).max() > 0.4


# Picking


def test_a_ray_meets_a_solid_at_its_near_side_and_passes_through_its_hole():
    box = Placed("box", Box("box", (20, 40, 20)), Pose(y=5))
    ahead = np.array([0.0, 2, 0])
    assert approach(Ray(np.array([3.0, -100, 4]), ahead), box) == pytest.approx((0, 85))
    assert approach(Ray(np.array([13.0, -100, 4]), ahead), box).miss == pytest.approx(3)
    upright_ring = Placed("ring", ring(), Pose(lean=90))
    assert approach(Ray(np.array([0.0, -100, 0]), ahead), upright_ring).miss == pytest.approx(12, abs=0.1)


def test_a_ball_in_a_cup_is_picked_from_above_and_the_cup_from_the_side():
    layout = Placed("cup", cup(), Pose()), Placed("ball", Sphere("ball", 20), Pose())
    for eye, expected in (((0, 1, 200), "ball"), ((0, -200, 1), "cup")):
        ray = Ray(np.array(eye), -np.array(eye))
        assert min(layout, key=lambda placed: approach(ray, placed)).id == expected


# Free play


def test_a_crossed_pile_is_built_with_the_mouse_and_saved(toys):
    toys.click("Free play")
    put(toys, "block")
    put(toys, "block", then=lambda: toys.click(button="right"))
    assert toys.pose("block 2").position == pytest.approx((0, 0, 21), abs=0.3)
    assert abs(toys.pose("block 2").yaw) == pytest.approx(90, abs=1)
    assert "A record: 2.8 cm!" in toys.words
    toys.wait(3)
    assert "2.8 cm high" in toys.words
    toys.clicks("Tools", "Save")
    result = sim.run(toys.saved())
    assert result.legal
    assert result.poses["block 2"].position == pytest.approx(toys.pose("block 2").position, abs=0.1)


def test_a_solid_goes_straight_back_and_keeps_its_depth_and_heading_when_taken_again(toys):
    toys.click("Free play")
    toys.click("block")
    toys.drag_to(20, 60)
    toys.key("lshift", True)
    toys.tap("w", seconds=0.5)
    toys.tap("d", seconds=0.4)
    toys.key("lshift", False)
    toys.wait(0.3)
    carried = toys.pose("block")
    assert (carried.x, carried.z) == pytest.approx((20, 60), abs=0.5)
    assert carried.y > 30
    assert carried.yaw > 20
    toys.click()
    toys.wait(2)
    toys.grab("block")
    toys.wait(0.5)
    assert toys.person.holding == "block"
    assert toys.pose("block").y == pytest.approx(carried.y, abs=0.5)
    assert toys.pose("block").yaw == pytest.approx(carried.yaw, abs=4)


def test_the_wheel_tips_a_solid_as_the_player_sees_it_whatever_its_heading(toys):
    toys.click("Free play")
    toys.click("block")
    toys.drag_to(0, 80)
    toys.click(button="right")
    toys.wheel(4)
    toys.wait(1)
    own_up = toys.pose("block").rotation[:, 2]
    assert own_up == pytest.approx((-math.sin(math.radians(30)), 0, math.cos(math.radians(30))), abs=0.02)


def test_a_mesh_from_the_tray_is_saved_so_that_it_opens_without_its_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trimesh.creation.cone(20, 40).export("cone.stl")
    (tmp_path / "set.toml").write_text('[pieces.cone]\nmesh = "cone.stl"\nunit = "mm"\nup = "z"\n')
    stage = Stage(pieces=tmp_path / "set.toml")
    stage.click("Free play")
    put(stage, "cone")
    stage.clicks("Tools", "Save")
    (tmp_path / "cone.stl").unlink()
    assert sim.run(stage.saved()).poses["cone"].z == pytest.approx(10, abs=0.1)


def test_a_stick_that_could_not_stand_arrives_lying(toys):
    toys.click("Free play")
    put(toys, "stick")
    assert toys.pose("stick").z == pytest.approx(2, abs=0.1)


@pytest.mark.slow
def test_hints_alone_win_a_coin_with_the_carved_animals():
    stage = Stage(pieces=Path("carved"))
    stage.click("Play the computer")
    stage.click("40 s")
    stage.click("Easy")
    stage.wait(5)
    assistant = stage.person.assistant
    assistant.wants_hints = True
    for _ in range(4):
        target = stage.hint(assistant).target
        stage.grab(target.id)
        stage.drag_to(target.pose.x + 5, target.pose.z + 25)
        stage.wait(0.7)
        stage.mouse("left", False)
        stage.wait(1)
    stage.click("STOP!")
    stage.wait(3.5)
    assert "A good tower!" in stage.words


@pytest.mark.parametrize(
    "path", [("Play the computer", "Easy"), ("Two players", "Start"), ("Two players", "Tournament", "Start")]
)
def test_a_duel_takes_solids(path):
    stage = Stage(pieces=Path("carved"))
    stage.clicks(*path)
    assert isinstance(stage.app.screen, DuelScreen)


def test_sets_are_mixed_even_where_their_names_clash():
    stage = Stage()
    stage.click("Free play")
    put(stage, "tiger", x=-30)
    stage.clicks("Tools", "Other toys")
    put(stage, "other tiger", x=35)
    stage.clicks("Tools", "Save")
    saved = load(stage.saved()).start
    assert [(placed.id, placed.piece.is_flat) for placed in saved] == [("tiger", True), ("other tiger", False)]


@pytest.mark.slow
def test_a_hint_in_free_play_shows_where_a_solid_stays():
    stage = Stage(pieces=Path("carved"))
    stage.click("Free play")
    put(stage, "tiger")
    stage.clicks("Hint", "Hint")
    target = stage.hint(stage.person.assistant).target
    put(stage, target.piece.name, target.pose.x, target.pose.z + 25, then=lambda: stage.hint(stage.person.assistant))
    stage.wait(2)
    assert stage.app.screen.game.stacked_height() > stage.person.world.placed("tiger").top


def test_a_large_set_has_pages(tmp_path):
    path = tmp_path / "balls.toml"
    path.write_text("".join(f"[pieces.ball{size}]\nsphere = {size}\n" for size in range(10, 20)))
    stage = Stage(pieces=path)
    stage.click("Free play")
    stage.clicks("More…", "More…")
    stage.tap("2")
    assert stage.person.holding == "ball19"


def test_building_on_a_scenario_offers_its_solids_and_leaves_fixed_ones_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    starts = '[[start]]\npiece = "block"\nz = 7\nfixed = true\n[[start]]\npiece = "ball"\nx = 90\nz = 12\n'
    (tmp_path / "pile.toml").write_text('rules = ["standing"]\n' + SET + starts)
    stage = Stage()
    stage.app.show(WatchScreen(stage.app, open_playback("pile.toml")))
    stage.wait(2)
    assert (stage.app.camera.yaw, stage.app.camera.pitch) == ANGLED
    stage.click("Build on")
    stage.wait(1)
    stage.click("More…")
    assert "ball" in stage.labels
    stage.grab("block")
    assert stage.person.holding is None
    stage.mouse("left", False)
    stage.tap("space")
    assert stage.person.holding == "ball"
    stage.app.go_home()
    assert stage.app.camera.pitch == STRAIGHT[1]
