"""How a duel is framed, and what can be read in the picture."""

import math
from itertools import product

import numpy as np
import pytest
import shapely

from sim.draw.camera import ANGLED, STRAIGHT, Camera
from sim.games.duel.side import four_pieces
from sim.referee.roll import ANY, Roll
from sim.scenario.runner import simulate
from sim.scenario.scenario import load
from sim.window.games.duel.table import TUMBLE, aim_at_dice, draw_dice
from sim.window.ui import players
from sim.window.ui.canvas import Canvas
from sim.window.ui.marks import draw_contacts
from sim.window.ui.players import Mood
from tests.window.duels import moods, painted, start
from tests.window.stage import Stage


def pixels(stage, placed):
    """[corner, (x, y)]"""
    return stage.app.scale * np.array([stage.app.camera.on_screen(corner) for corner in placed.corners])


@pytest.mark.parametrize(("size", "least_width"), [((1280, 720), 140), ((800, 600), 85)])
def test_the_animals_are_large_and_in_view_and_under_no_button(size, least_width):
    stage = start(size=size)
    stage.wait(1)
    for side in stage.app.screen.duel.sides:
        for placed in side.world.layout():
            corners = pixels(stage, placed)
            assert np.ptp(corners, axis=0).max() > least_width
            assert ((corners > 0) & (corners < size)).all()
            for button in stage.app.picture().buttons:
                assert not any(button.covers(*corner) for corner in corners[::4] / stage.app.scale), button.label


def test_the_camera_makes_room_over_a_tower_but_not_while_the_mouse_has_an_animal():
    stage = start()
    spot = stage.app.screen.duel.sides[0].spot
    _, y = stage.app.camera.on_screen((spot, 0, 205))
    assert y < 0, "At first it is too close for a whole tower."
    stage.build(3)
    stage.wait(1)
    _, y = stage.app.camera.on_screen((spot, 0, 195))
    assert 0 < y < 72
    stage.grab(stage.order[3])
    eye = stage.app.camera.eye
    stage.drag_to(spot - 70, 190)
    assert (stage.app.camera.eye == eye).all()


@pytest.mark.parametrize(("seed", "home"), list(product(range(5), (STRAIGHT, ANGLED))))
def test_any_points_are_shown_as_large_as_they_fit(seed, home):
    rng = np.random.default_rng(seed)
    points = rng.uniform(-1, 1, (12, 3)) * rng.uniform(20, 300, 3)
    camera = Camera()
    camera.stand(home)
    camera.glide_to_show(points, 0, header=0.1, footer=0.2)
    shares = np.array([camera.on_screen(point) for point in points]) / camera.size
    (left, top), (right, bottom) = shares.min(axis=0), shares.max(axis=0)
    assert bottom == pytest.approx(0.8)
    assert min(left, 1 - right, top - 0.1) == pytest.approx(0, abs=1e-9)


def test_each_match_from_the_menu_has_new_dice_and_a_seed_gives_them_again():
    def rolls():
        stage = Stage(seed=5)
        for _ in range(5):
            stage.app.go_home()
            stage.click("Two players")
            stage.click("Start")
            yield stage.app.screen.duel.roll

    first = list(rolls())
    assert len(set(first)) >= 3
    assert list(rolls()) == first


@pytest.mark.parametrize("shown", ["tiger", "goose", "octopus", "squirrel", ANY])
def test_the_dice_count_their_top_faces_which_the_camera_sees_best(shown):
    pieces = four_pieces(None)
    names = tuple(piece.name for piece in pieces)
    camera = Camera()
    aim_at_dice(camera, 0)
    canvas = Canvas(camera, 1)
    draw_dice(canvas, Roll(shown, shown, names), pieces, TUMBLE)
    assert len(canvas.props) == 2
    for die in canvas.props:
        vertices = die.model.mesh.vertices
        normals = vertices[:, 3:6] @ die.matrix[:3, :3].T
        (face,) = {int(6 * u) for u in vertices[normals[:, 2] > 0.999 * normals[:, 2].max(), 6]}
        assert (*names, ANY, ANY)[face] == shown
        darkest = [face.min() for face in np.split(np.asarray(die.model.skin), 6, axis=1)]
        assert darkest[face] < 100 < min(np.delete(darkest, face)), "Only that face is painted strongly."
        to_eye = camera.eye - die.matrix[:3, 3]
        assert to_eye[2] > math.hypot(*to_eye[:2])


def test_contact_dots_lie_on_the_faces_that_are_seen():
    scene = simulate(load("first-tower")).scene
    assert max(touch.point[1] for touch in scene.touches) > 5, "Some touches are at the back."
    camera = Camera()
    camera.stand(ANGLED)
    camera.glide_to_fit(scene.layout, 0)
    canvas = Canvas(camera, 1)
    draw_contacts(canvas, scene.touches, scene.layout)
    edges = []
    for placed in scene.layout:
        x, z = np.transpose(placed.piece.outline.exterior.coords)
        faces = [placed.pose.carry(np.c_[x, np.full_like(x, y), z]) for y in (-7, 7)]
        front = min(faces, key=lambda face: face[0, 1])
        edges.append(shapely.LineString([camera.on_screen(point) for point in front]))
    assert len(canvas.sprites) >= 6
    for dot in canvas.sprites:
        assert shapely.distance(edges, shapely.Point(dot.x, dot.y)).min() < 2


def test_the_computer_thinks_and_then_its_hand_is_on_the_animal_that_moves():
    stage = start("hard")
    side = stage.app.screen.duel.sides[1]
    seen = set()
    held_for = 0
    while held_for < 15:
        stage.run_frame()
        seen.update(moods(stage))
        held_for += bool(side.hand.holding)
    assert {Mood.THINKING, Mood.BUSY} <= seen
    glove = players.hand(players.ROBOTS["hard"].colour)
    (hand,) = [prop for prop in stage.app.picture().props if prop.model is glove]
    animal = side.world.placed(side.hand.holding)
    assert math.dist(hand.matrix[:3, 3], animal.pose.position) < animal.piece.reach
    assert not painted(start(), players.face), "People have their own."
