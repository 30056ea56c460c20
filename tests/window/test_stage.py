"""The places, the animals' faces, and the camera on a pile."""

from pathlib import Path

import numpy as np
import pytest

import sim
from sim.draw.camera import Camera
from sim.draw.faces import eyes_of
from sim.pieces.animals import HERD, animal
from sim.pieces.sets import read_set
from sim.scenario.runner import simulate
from sim.scenario.scenario import load
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from tests.window.stage import Stage


def feelings(stage, name):
    models = [prop.model for prop in stage.app.picture().props]
    return [each for each in ("startled", "dizzy", "glad") if eyes_of(animal(name), each) in models]


@pytest.mark.parametrize("piece", [*map(animal, HERD), *read_set(Path("carved"))], ids=lambda piece: piece.name)
def test_each_animal_has_one_or_two_eyes_on_its_head_to_show_feelings_with(piece):
    centres = eyes_of(piece, "glad").mesh.vertices
    centres = centres[(centres[:, 6:8] == 0.5).all(axis=1), :3]
    assert len(centres) in (2, 4)
    assert np.ptp(centres[:, [0, 2]], axis=0).max() < 15


def test_a_toy_has_none():
    assert {eyes_of(piece, "glad") for piece in read_set(Path("toys"))} == {None}


def test_an_animal_is_startled_as_it_tips_and_dizzy_once_it_has_fallen():
    stage = Stage()
    stage.clicks("Free play", "tiger", "Put down")
    stage.wait(3)
    seen = [feelings(stage, "tiger")]
    stage.person.world.nudge("tiger", (0, -260, 0))
    for _ in range(150):
        stage.run_frame()
        seen += [now] if (now := feelings(stage, "tiger")) != seen[-1] else []
    assert seen == [[], ["startled"], ["dizzy"], []]


def test_a_stray_does_not_make_the_pile_smaller():
    tower = simulate(load("first-tower")).scene.layout
    eyes = []
    for strays in ((), (Placed("owl", animal("owl"), Pose(330, -200, 7, lean=90)),)):
        camera = Camera()
        camera.glide_to_pile(tower + strays, 30, 0)
        eyes.append(camera.eye)
    assert (eyes[0] == eyes[1]).all()


def test_the_room_turns_with_the_camera_and_never_hides_the_table(screen):
    with sim.World({"pieces": {"b": {"box": [60, 60, 60], "colour": "#0000ff"}}}) as world:
        world.place("b")
        front, side = (world.render((80, 60), sim.Camera(eye, (0, 0, 60))) for eye in ((0, -500, 80), (-350, -350, 80)))
        from_the_shelf = world.render((80, 60), sim.Camera((480, 900, 30), (0, 0, 30), fov=10))
    assert abs(front.rgb[:15].astype(int) - side.rgb[:15]).mean() > 8
    red, _, blue = from_the_shelf.rgb[30, 40]
    assert blue > 100 > red
