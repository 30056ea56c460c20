"""Flat faces stay flat when a mesh is split, and looking for them always ends."""

import numpy as np
import pytest
import trimesh
from manifold3d import CrossSection, Manifold, OpType
from scipy.spatial import ConvexHull

from sim.pieces.meshes.bodies import body_of, mesh_of
from sim.pieces.meshes.splitting import MOST_BLOCKS, cut_along_flats
from tests.meshes import cup, solid_of


def stairs(steps):
    """Each is 10 mm deep and 5 mm high, and they go down towards +x."""
    slabs = [Manifold.cube((10 * (steps - step), 30, 5)).translate((0, 0, 5 * step)) for step in range(steps)]
    return mesh_of(Manifold.batch_boolean(slabs, OpType.Add))


def gear(teeth):
    turns = np.linspace(0, 2 * np.pi, 4 * teeth, endpoint=False)
    radii = np.tile((25, 25, 20, 20), teeth)
    outline = CrossSection([np.column_stack([radii * np.cos(turns), radii * np.sin(turns)])])
    return mesh_of((outline - CrossSection.circle(5, 16)).extrude(40))


def lump(seed):
    mesh = trimesh.creation.icosphere(seed % 2, 20)
    mesh.vertices *= np.random.default_rng(seed).uniform(0.5, 1.3, (len(mesh.vertices), 1))
    return mesh


def askew(seed):
    return trimesh.transformations.random_rotation_matrix(np.random.default_rng(seed).random(3))[:3, :3]


def height_at(parts, x, y):
    """Of the highest part over that spot."""
    heights = []
    for part in parts:
        planes = ConvexHull(part).equations
        upper = planes[planes[:, 2] > 1e-9]
        z = (-(upper @ (x, y, 0, 1)) / upper[:, 2]).min()
        if (planes @ (x, y, z, 1)).max() < 1e-6:
            heights.append(z)
    return max(heights)


def parts_in_place(mesh, folder, fit):
    return [part + mesh.center_mass for part in solid_of(mesh, folder, fit=fit).form.parts]


@pytest.mark.parametrize("sides", [6, 16, 48])
def test_a_cup_has_a_flat_floor(sides, tmp_path):
    parts = parts_in_place(cup(sides), tmp_path, fit=2)
    spots = np.random.default_rng(0).uniform(-6, 6, (8, 2))
    assert [height_at(parts, x, y) for x, y in spots] == pytest.approx([3] * 8, abs=1e-3)


def test_stairs_stay_stairs_however_loose_the_fit(tmp_path):
    parts = parts_in_place(stairs(5), tmp_path, fit=20)
    assert [height_at(parts, x, 15) for x in (5, 15, 25, 35, 45)] == pytest.approx([25, 20, 15, 10, 5], abs=1e-3)
    assert len(parts) == 5


@pytest.mark.parametrize("digits", [3, 6])
@pytest.mark.parametrize("seed", range(4))
def test_a_tilted_floor_is_found_in_spite_of_rounding(seed, digits):
    mesh = cup(48).subdivide()
    blocks = cut_along_flats(body_of((mesh.vertices @ askew(seed).T).round(digits), mesh.faces))
    tops = [(mesh_of(block).vertices @ askew(seed))[:, 2].max() for block in blocks]
    assert sorted(tops) == pytest.approx([3, 30], abs=0.01)


FACETED = {
    "square cup": cup(4),
    "funnel": trimesh.creation.revolve([(0, 0), (25, 30), (22, 30), (0, 4)], sections=10),
    "stairs": stairs(8),
    "gear": gear(8),
    "ring": trimesh.creation.torus(20, 7, 6, 4),
} | {f"lump {seed}": lump(seed) for seed in range(4)}


@pytest.mark.parametrize("turn", [np.eye(3), askew(9)], ids=["upright", "askew"])
@pytest.mark.parametrize("name", FACETED)
def test_the_blocks_make_up_the_body(name, turn):
    mesh = FACETED[name]
    blocks = cut_along_flats(body_of((mesh.vertices @ turn).astype(np.float32), mesh.faces))
    is_convex = mesh.volume == pytest.approx(mesh.convex_hull.volume)
    assert (len(blocks) == 1, len(blocks) <= MOST_BLOCKS) == (is_convex, True)
    assert sum(block.volume() for block in blocks) == pytest.approx(mesh.volume, rel=1e-4)


@pytest.mark.parametrize("mesh", [trimesh.creation.cone(20, 40, 8), trimesh.creation.torus(20, 7, 64, 32)])
def test_a_body_with_no_sunken_flat_is_left_whole(mesh):
    assert len(cut_along_flats(body_of(mesh.vertices, mesh.faces))) == 1


def test_a_gear_with_a_bore_is_not_sliced_into_rings(tmp_path):
    teeth = 8
    assert len(solid_of(gear(teeth), tmp_path, fit=1).form.parts) <= 5 * teeth


def test_studs_within_the_fit_take_no_parts(tmp_path):
    studs = [Manifold.cube((2, 2, 4.3)).translate((1 + 4 * x, 1 + 4 * y, 0)) for x, y in np.ndindex(10, 10)]
    plate = Manifold.batch_boolean([Manifold.cube((40, 40, 4)), *studs], OpType.Add)
    assert len(solid_of(mesh_of(plate), tmp_path, fit=1).form.parts) == 1
