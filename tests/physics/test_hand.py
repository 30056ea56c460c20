import math

import numpy as np
import pytest

from benchmarks.fixtures.shapes import block, cut
from sim import Command, Pose
from sim.games.duel.duel import Duel, Terms
from sim.games.duel.side import four_pieces
from sim.physics.grip import TOP_SPEED
from sim.physics.moves import Hand
from sim.physics.world import World
from sim.pieces.animals import ANIMALS, animal
from sim.stack.layout import Placed
from sim.stack.material import Material
from tests.games.duel.scripted import scripted


def holding_goose(*others, pose=Pose(z=100)):  # noqa: B008
    world = World(Material())
    for placed in (Placed("goose", animal("goose"), pose), *others):
        world.add(placed)
    return world, Hand(world)


def carry(world, hand, seconds, to, **more):
    path = []
    for _ in range(round(60 * seconds)):
        hand.tick("goose", to, **more)
        path.append(world.placed("goose").pose)
    return np.array(path)


def test_it_carries_and_turns_in_3d_at_a_limited_speed():
    to = Pose(150, -80, 160, angle=100, lean=40, yaw=-120)
    path = carry(*holding_goose(), 1, to)
    assert path[-1] == pytest.approx(to, abs=0.01)
    assert 0.9 * TOP_SPEED < 60 * np.linalg.norm(np.diff(path[:, :3], axis=0), axis=1).max() < 1.01 * TOP_SPEED
    assert path[:, 0].max() < 150.5


def test_it_picks_up_an_animal_that_lies_flat():
    assert carry(*holding_goose(pose=Pose(z=7, lean=90)), 1, Pose(z=60))[-1] == pytest.approx(Pose(z=60), abs=0.01)


@pytest.mark.parametrize("to", [Pose(x=200, z=60), Pose(z=-200), Pose(x=200, z=-50, angle=30)])
def test_it_neither_passes_through_nor_shakes_against_an_obstacle(to):
    wall = Placed("wall", cut("wall", block(100, 150, 200)), Pose(x=120, z=75))
    world, hand = holding_goose(wall)
    path = carry(world, hand, 3, to)
    to_and_fro = abs(np.diff(path[-30:, :3], axis=0)).sum(axis=0) - abs(path[-1, :3] - path[-30, :3])
    assert to_and_fro.max() < 0.05
    assert min(gap for _, gap in world.gaps(1)) > -0.1
    assert world.placed("wall").pose.x == pytest.approx(120, abs=0.2)


def test_a_held_animal_can_knock_another_over():
    world, hand = holding_goose(Placed("post", cut("post", block(10, 80)), Pose(x=70, z=40)))
    carry(world, hand, 1.5, Pose(x=120, z=70))
    assert world.placed("post").pose.z < 11


@pytest.mark.parametrize("size", [(40, 20), (30, 8), (24, 14)])
@pytest.mark.parametrize("z", [17, 24])
def test_a_shoved_piece_does_not_sink_into_the_table(size, z):
    brick = Placed("brick", cut("brick", block(*size)), Pose(z=size[1] / 2))
    world, hand = holding_goose(brick, pose=Pose(x=-70, z=26))
    lowest = 0
    for _ in range(50):
        hand.tick("goose", Pose(x=250, z=z))
        lowest = min(lowest, world.placed("brick").bottom)
    assert world.placed("brick").pose.x > 100
    assert lowest > -0.2


def test_what_is_let_go_at_full_speed_falls_straight_down():
    world, hand = holding_goose()
    x = carry(world, hand, 0.3, Pose(x=300, z=100))[-1, 0]
    for _ in range(8):
        hand.tick()
    assert (world.placed("goose").pose.x, hand.holding) == (pytest.approx(x, abs=0.01), None)
    assert world.placed("goose").pose.z < 60


def test_lowering_is_gentle():
    world, hand = holding_goose()
    heights = carry(world, hand, 1, Pose(), lower=True)[:, 2]
    assert hand.touching
    assert world.placed("goose").bottom == pytest.approx(0, abs=0.05)
    assert 60 * -np.diff(heights[heights < heights[-1] + 0.5]).min() < 40


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_random_commands_break_nothing(seed):
    def flails(view):
        while True:
            near = view.poses[view.rng.choice(ANIMALS)].position + view.rng.normal(0, view.rng.choice([5, 40, 1e6]), 3)
            to = Pose(*near, *view.rng.uniform(-720, 720, 3))
            command = Command(
                view.rng.choice([*ANIMALS, None]), to if view.rng.random() < 0.9 else None, view.rng.random() < 0.2
            )
            yield from [command] * view.rng.choice([1, 2, 10, 40])

    duel = Duel(
        [scripted(flails)() for _ in "ab"], (0, 1), Terms(four_pieces(None), time_limit=8), np.random.default_rng(seed)
    )
    for _ in duel:
        for placed in (placed for side in duel.sides for placed in side.world.layout()):
            assert all(map(math.isfinite, placed.pose))
            corners = placed.corners
            assert placed.bottom > -1 or (abs(corners[:, :2]) > (360, 240)).any()
    assert duel.report.void == "time"
