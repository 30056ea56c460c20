import math
import tracemalloc
from itertools import islice

import numpy as np
import pytest
import tomlkit

import sim
from benchmarks.fixtures.shapes import LABELLED, block, random_table
from benchmarks.fixtures.towers import random_towers
from sim.pieces.sets import tables
from sim.statics import verdicts

BRICKS = {"brick": block(40, 10), "cube": block(4, 4), "post": block(4, 60)}
TWO_BRICKS = [[0, 0, 5, 0, 0, 0], [0, 0, 15, 0, 0, 0]]


@pytest.fixture
def save(tmp_path):
    def save_set(pieces):
        path = tmp_path / "set.toml"
        path.write_text(tomlkit.dumps({"pieces": pieces}))
        return path

    return save_set


def balance(pieces, names, poses, friction=0.45):
    start = [
        {"piece": str(name), "id": f"{name}[{index}]", **sim.Pose(*map(float, pose))._asdict()}
        for index, (name, pose) in enumerate(zip(names, poses, strict=True))
    ]
    return sim.balance({"pieces": pieces, "start": start, "material": {"friction": friction}})


def shuffled(rng, names, poses):
    order = rng.permuted(np.indices(names.shape)[1], axis=1)
    return np.take_along_axis(names, order, axis=1), np.take_along_axis(poses, order[..., None], axis=1)


def block_stacks(rng, sizes, count, levels):
    """Each block's index into the sizes (x, y, z), and its pose. The blocks are set off in x and y, and flipped."""
    kind = rng.integers(len(sizes), size=(count, levels))
    size = sizes[kind]
    poses = np.zeros((count, levels, 6))
    poses[..., 2] = size[..., 2].cumsum(axis=1) - size[..., 2] / 2
    poses[:, 1:, 0] = (rng.uniform(-0.45, 0.45, (count, levels - 1)) * size[:, :-1, 0]).cumsum(axis=1)
    poses[..., 1] = rng.uniform(-0.49, 0.49, (count, levels)) * size[..., 1]
    poses[..., 3:] = 180 * rng.integers(2, size=(count, levels, 3))
    return kind, poses


def tipping_angle(sizes, poses):
    """By a sum of moments, the least tilt that tips some part of a stack (degrees). Negative if it falls when level."""
    angles = []
    for level in range(len(sizes)):
        load = np.average(poses[level:, :3], axis=0, weights=sizes[level:].prod(axis=1))
        touching = slice(max(level - 1, 0), level + 1)
        low = (poses[touching, :2] - sizes[touching, :2] / 2).max(axis=0)
        high = (poses[touching, :2] + sizes[touching, :2] / 2).min(axis=0)
        room = min(*(load[:2] - low), *(high - load[:2]))
        angles.append(math.degrees(math.atan2(room, load[2] - sizes[:level, 2].sum())))
    return min(angles)


@pytest.mark.parametrize(("levels", "shortest", "longest"), [(2, 1, 300), (3, 1, 300), (4, 5, 60), (6, 20, 60)])
def test_block_stacks_against_a_sum_of_moments(save, levels, shortest, longest):
    rng = np.random.default_rng(levels)
    sizes = np.exp(rng.uniform(np.log(shortest), np.log(longest), (12, 3)))
    pieces = {str(number): block(x, z, y) for number, (x, y, z) in enumerate(sizes.tolist())}
    kind, poses = block_stacks(rng, sizes, 500, levels)
    angles = np.array([tipping_angle(*stack) for stack in zip(sizes[kind], poses, strict=True)])
    names, poses = shuffled(rng, kind.astype(str), poses)

    assert (angles > 0).sum() > 10 < (angles < 0).sum()
    assert sim.stand(names, poses, pieces=save(pieces)).tolist() == (angles > 0).tolist()
    for index in np.flatnonzero(angles > 0)[:10]:
        margin = min(angles[index], math.degrees(math.atan(0.45)))
        assert balance(pieces, names[index], poses[index]).tilt_margin == pytest.approx(margin, abs=0.01)


def test_the_labelled_towers_as_lists(save):
    starts = [tower["start"] for tower in LABELLED["towers"]]
    names = [[entry["piece"] for entry in start] for start in starts]
    poses = [[[entry.get(key, 0) for key in sim.Pose._fields] for entry in start] for start in starts]
    stands = sim.stand(names, poses, pieces=str(save(LABELLED["pieces"])))
    assert stands.dtype == bool
    assert stands.tolist() == [tower["label"] == "stands" for tower in LABELLED["towers"]]


def test_piles_with_bridges_and_neighbours_agree_with_balance(save):
    """Blocks dropped on a grid of 5 mm: many are flush, or exactly on a limit."""
    rng = np.random.default_rng(0)
    pieces = {str(width): block(width, 10) for width in (10, 20, 60)}
    widths = rng.choice([10, 20, 60], (120, 4))
    poses = np.zeros((120, 4, 6))
    poses[..., 0] = 5 * rng.integers(-6, 7, widths.shape)
    for level in range(4):
        apart = abs(poses[:, :level, 0] - poses[:, level, None, 0])
        is_under = apart < (widths[:, :level] + widths[:, level, None]) / 2
        poses[:, level, 2] = 10 + poses[:, :level, 2].max(axis=1, where=is_under, initial=-5)
    names, poses = shuffled(rng, widths.astype(str), poses)
    expected = [balance(pieces, *layout).balanced for layout in zip(names, poses, strict=True)]
    assert sim.stand(names, poses, pieces=save(pieces)).tolist() == expected
    assert 20 < sum(expected) < 100


@pytest.mark.parametrize("friction", [0, 0.2, 0.45, 2])
def test_askew_towers_agree_with_balance(save, friction):
    rng = np.random.default_rng(1)
    towers = list(islice(random_towers(4), 10)) * 4
    pieces = tables(placed.piece for tower in towers for placed in tower)
    names = np.array([[placed.piece.name for placed in tower] for tower in towers])
    poses = np.array([[placed.pose for placed in tower] for tower in towers])
    poses += rng.uniform(-1, 1, poses.shape) * [0, 5.9, 0, 0, 1, 1]
    expected = [balance(pieces, *layout, friction).balanced for layout in zip(names, poses, strict=True)]
    assert sim.stand(names, poses, pieces=save(pieces), friction=friction).tolist() == expected


def test_it_refuses_the_same_overlaps_as_balance(save):
    rng = np.random.default_rng(2)
    pieces = BRICKS | {f"odd {seed}": random_table(seed) for seed in range(6)}
    path = save(pieces)
    refused = 0
    for _ in range(100):
        names = rng.choice(list(pieces), 2)
        poses = [0, 0, 100, 0, 0, 0] + rng.uniform(-1, 1, (2, 6)) * [25, 0, 25, 180, 2, 2]
        try:
            balance(pieces, names, poses)
        except sim.TeeterError:
            refused += 1
            with pytest.raises(sim.TeeterError, match="is inside"):
                sim.stand(names, [poses], pieces=path)
        else:
            assert not sim.stand(names, [poses], pieces=path)[0]
    assert 20 < refused < 80


def test_planar_and_spatial_layouts_in_one_call(save):
    pieces = BRICKS | {"ball": {"sphere": 10}}
    cases = [
        ("ball", sim.Pose(x=19, z=15), True),
        ("brick", sim.Pose(x=21, z=15), False),
        ("brick", sim.Pose(y=9, z=15, yaw=90), True),
        ("brick", sim.Pose(x=19, z=15), True),
        ("brick", sim.Pose(y=11, z=15, yaw=90), False),
        ("brick", sim.Pose(y=50, z=10, lean=90), True),
        ("ball", sim.Pose(z=16), False),
    ]
    names = [["brick", name] for name, _, _ in cases]
    poses = [[sim.Pose(z=5), pose] for _, pose, _ in cases]
    assert sim.stand(names, poses, pieces=save(pieces)).tolist() == [stands for _, _, stands in cases]
    assert sim.stand(["ball"], [[sim.Pose(z=5)], [sim.Pose(z=6)]], pieces=save(pieces)).tolist() == [True, False]


@pytest.mark.parametrize("yaw", [0, 40])
def test_a_piece_has_its_own_density(save, yaw):
    """The plank's centre is 5 mm inside the edge, and the cube's 10 mm outside: the cube may weigh half as much."""
    even = 710 * (40 * 10) / (4 * 4) / 2
    pieces = BRICKS | {name: block(4, 4) | {"density": even * by} for name, by in (("light", 0.99), ("heavy", 1.01))}
    turn = np.exp(1j * math.radians(yaw))
    poses = [sim.Pose((x * turn).real, (x * turn).imag, z, yaw=yaw) for x, z in ((0, 5), (15, 15), (30, 22))]
    names = [["brick", "brick", "light"], ["brick", "brick", "heavy"]]
    assert sim.stand(names, [poses] * 2, pieces=save(pieces)).tolist() == [True, False]


@pytest.mark.parametrize(("friction", "holds"), [(0.14, False), (0.15, True)])
def test_a_piece_has_its_own_friction(save, friction, holds):
    """The slope is 0.256, so with 0.45 for the wedge it needs 0.256² / 0.45 = 0.146."""
    slope = math.atan(0.256)
    wedge = {"outline": [[0, 0], [120, 0], [120, 120 * 0.256]], "thickness": 100}
    on_slope = sim.Pose(60 - 2.5 * math.sin(slope), 0, 60 * 0.256 + 2.5 * math.cos(slope), math.degrees(slope))
    path = save({"wedge": wedge, "tile": block(30, 5) | {"friction": friction}})
    assert sim.stand(["wedge", "tile"], [[sim.Pose(80, 0, 40 * 0.256), on_slope]], pieces=path).tolist() == [holds]


def test_the_animals_need_no_set():
    poses = sim.run("first-tower").poses
    assert sim.stand([name.upper() for name in poses], [list(poses.values())]).tolist() == [True]


def test_one_piece_no_piece_and_no_layout(save):
    path = save(BRICKS)
    on_above_and_beside = [[sim.Pose(z=5)], [sim.Pose(z=6)], [sim.Pose(x=500, z=5)]]
    assert sim.stand(["brick"], on_above_and_beside, pieces=path).tolist() == [True, False, False]
    assert sim.stand([], np.zeros((2, 0, 6))).tolist() == [True, True]
    for names, poses in ((["tiger"], np.zeros((0, 1, 6))), (["tiger"], []), ([], [])):
        stands = sim.stand(names, poses)
        assert (stands.shape, stands.dtype) == ((0,), bool)


def test_memory_does_not_grow_with_the_layouts(save):
    def peak(count):
        poses = np.tile(np.array(TWO_BRICKS, float), (count, 1, 1))
        tracemalloc.start()
        try:
            assert sim.stand(["brick"] * 2, poses, pieces=save(BRICKS)).all()
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(10_000) < 1.5 * peak(1_000)


@pytest.mark.parametrize(
    ("name", "pose", "message"),
    [
        ("brick", sim.Pose(z=15, lean=30), r"'brick\[1\]' is inside 'brick\[0\]'. Move them apart"),
        ("brick", sim.Pose(x=100, z=4, yaw=90), "inside the table. Raise its z to 5.00"),
        ("brick", sim.Pose(z=14.8), r"'brick\[1\]' is inside 'brick\[0\]'. Move them apart"),
        ("brick", sim.Pose(z=5), "is inside 'brick"),
        ("cube", sim.Pose(z=5), "is inside 'brick"),
        ("brick", sim.Pose(x=100, z=4), "inside the table. Raise its z to 5.00"),
        ("brick", sim.Pose(x=100, z=-100), "inside the table"),
        ("brick", sim.Pose(z=math.nan), "the z of piece 1 is nan. Give a number"),
        ("brick", sim.Pose(z=15, angle=math.inf), "the angle of piece 1 is inf"),
        ("brick", sim.Pose(x=1e300), "from -2000 to 2000"),
        ("brik", sim.Pose(z=15), "Did you mean 'brick'"),
    ],
)
def test_a_bad_layout_is_named(save, monkeypatch, name, pose, message):
    monkeypatch.setattr(verdicts, "BATCH_POINTS", 500)  # So that it is not in the first batch.
    names = [["brick", "brick"]] * 20
    poses = [TWO_BRICKS] * 20
    names[13] = ["brick", name]
    poses[13] = [TWO_BRICKS[0], pose]
    with pytest.raises(sim.TeeterError, match=f"^layout 13: .*{message}"):
        sim.stand(names, poses, pieces=save(BRICKS))


def test_bars_that_cross_with_no_corner_inside_are_refused(save):
    with pytest.raises(sim.TeeterError, match="is inside"):
        sim.stand(["brick", "post"], [[sim.Pose(z=30), sim.Pose(z=30)]], pieces=save(BRICKS))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"names": "brick"}, "names has the shape"),
        ({"names": ["brick"]}, r"in the shape \(2,\) or \(1, 2\)"),
        ({"names": [["brick"] * 2] * 3}, r"in the shape \(2,\) or \(1, 2\)"),
        ({"names": [["brick"], ["brick"] * 2]}, "all of one length"),
        ({"names": ["brick", 3]}, "3 where a name should be"),
        ({"names": ["brick", "tigre"]}, "names: .*Did you mean 'tiger'"),
        ({"poses": TWO_BRICKS}, r"poses has the shape \(2, 6\)"),
        ({"poses": np.zeros((1, 2, 3))}, r"\(N, K, 6\)"),
        ({"poses": [[[0] * 6, [0] * 5]]}, "poses is uneven"),
        ({"poses": [[["0"] * 6] * 2]}, "plain numbers"),
        ({"poses": None}, "plain numbers"),
        ({"names": ["brick"] * 201, "poses": np.zeros((1, 201, 6))}, "at most 200"),
        ({"friction": -1}, "friction: "),
        ({"friction": math.nan}, "friction: "),
        ({"friction": "0.4"}, "friction: "),
        ({"pieces": "nowhere.toml"}, "no such file"),
        ({"pieces": BRICKS}, "is not a path"),
    ],
)
def test_bad_input(save, change, message):
    good = {"names": ["brick", "brick"], "poses": [TWO_BRICKS], "pieces": save(BRICKS), "friction": np.float32(0.5)}
    assert sim.stand(**good).all()
    with pytest.raises(sim.TeeterError, match=message):
        sim.stand(**good | change)
