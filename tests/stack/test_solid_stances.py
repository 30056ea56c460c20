"""How solids stand, against closed forms."""

import math

import numpy as np
import pytest
import trimesh

from sim.pieces.solid import Box, Cylinder, Sphere
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from sim.stack.stances import at_ease, stances
from tests.toys import cup, sculpture


def tips_at(base, height):
    return math.degrees(math.atan2(base, height))


def test_a_box_stands_on_each_of_its_faces():
    box = Box("block", (70, 20, 14))
    found = sorted(stances(box), key=lambda stance: stance.pose.z)
    assert [stance.pose.z for stance in found] == pytest.approx([7, 7, 10, 10, 35, 35])
    margins = np.repeat([tips_at(20, 14), tips_at(14, 20), tips_at(14, 70)], 2)
    assert [stance.margin for stance in found] == pytest.approx(margins)
    assert [Placed("", box, stance.pose).bottom for stance in found] == pytest.approx([0] * 6, abs=1e-9)


def test_a_solid_that_is_steady_as_modelled_stays_so():
    assert at_ease(Box("post", (20, 20, 60))) == Pose(z=30)
    assert at_ease(Cylinder("log", 20, 60)) == Pose(z=30)
    assert at_ease(Sphere("ball", 20)) == Pose(z=10)
    assert at_ease(cup())._replace(z=0) == pytest.approx(Pose())


def test_a_thin_stick_lies_down():
    assert at_ease(Cylinder("stick", 4, 100)).z == 2
    assert at_ease(Box("stick", (4, 4, 100))).z == pytest.approx(2)


def test_a_cone_modelled_askew_comes_to_stand_on_its_base():
    mesh = trimesh.creation.cone(20, 40, 64).apply_transform(trimesh.transformations.euler_matrix(0.4, -0.3, 1))
    cone = sculpture("cone", mesh)
    placed = Placed("", cone, at_ease(cone))
    assert (placed.bottom, placed.pose.z, placed.top) == pytest.approx((0, 10, 40), abs=1e-6)
    assert max(stance.margin for stance in stances(cone)) == pytest.approx(tips_at(20, 10), abs=0.1)
