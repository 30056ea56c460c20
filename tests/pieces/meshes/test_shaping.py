"""A mesh's mass, size and convex parts, against closed forms and other libraries."""

import math

import numpy as np
import pytest
import trimesh
from scipy.spatial import ConvexHull

from sim.errors import TeeterError
from tests.meshes import box, cup, ell, load, solid_of


@pytest.mark.parametrize("kind", ["stl", "obj", "ply", "glb"])
def test_a_box_far_from_the_origin(kind, tmp_path):
    solid = solid_of(box(at=(500, -300, 70)), tmp_path, f"it.{kind}")
    assert solid.volume == pytest.approx(24_000)
    assert solid.form.tensor == pytest.approx(np.diag([1300, 2000, 2500]) / 12, abs=1e-6)
    assert (len(solid.form.parts), solid.form.notes) == (1, ())
    assert abs(solid.form.parts[0]) == pytest.approx(np.tile([20, 15, 10], (8, 1)))
    assert solid.form.strays < 1e-6


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize(("name", "kind"), [("it.stl", "stl_ascii"), ("it.obj", "obj")])
def test_any_line_ends_will_do(name, kind, line_end, tmp_path):
    (tmp_path / name).write_text(ell().export(file_type=kind), newline=line_end)
    assert load(tmp_path / name).volume == pytest.approx(5000)


def test_an_empty_gltf_is_not_blamed_on_another_file(tmp_path):
    (tmp_path / "it.gltf").touch()
    with pytest.raises(TeeterError, match=r"not a valid GLTF file \(Expecting value: line 1"):
        load(tmp_path / "it.gltf")


def test_an_ell_has_the_centre_and_inertia_of_its_two_boxes(tmp_path):
    solid = solid_of(ell(), tmp_path)
    assert solid.volume == pytest.approx(5000)
    assert -solid.surface.vertices.min(axis=0) == pytest.approx((17, 5, 7))
    tensor = np.zeros((3, 3))
    for share, sides, arm in [(0.8, (40, 10, 10), (3, 0, -2)), (0.2, (10, 10, 10), (-12, 0, 8))]:
        squares = np.square(sides)
        tensor += share * (np.diag(squares.sum() - squares) / 12 + np.dot(arm, arm) * np.eye(3) - np.outer(arm, arm))
    assert solid.form.tensor == pytest.approx(tensor, abs=1e-6)
    axes, moments = solid.inertia
    assert axes @ np.diag(moments) @ axes.T == pytest.approx(tensor, abs=1e-6)
    assert len(solid.form.parts) == 2


def test_a_cone_is_one_part(tmp_path):
    solid = solid_of(trimesh.creation.cone(20, 40, 256), tmp_path)
    assert solid.volume == pytest.approx(math.pi * 20**2 * 40 / 3, rel=1e-3)
    assert solid.surface.vertices[:, 2].min() == pytest.approx(-10)
    across = 3 / 20 * 20**2 + 3 / 80 * 40**2
    assert np.diag(solid.form.tensor) == pytest.approx((across, across, 0.3 * 20**2), rel=1e-3)
    assert len(solid.form.parts) == 1


def test_a_fine_ball_is_one_part(tmp_path):
    solid = solid_of(trimesh.creation.icosphere(4, 20), tmp_path)
    assert (len(solid.form.parts), solid.volume) == (1, pytest.approx(4 / 3 * math.pi * 20**3, rel=0.003))


def test_a_ring_has_its_own_mass_and_not_that_of_its_parts(tmp_path):
    solid = solid_of(trimesh.creation.torus(20, 6, 64, 48), tmp_path, fit=3)
    assert solid.volume == pytest.approx(2 * math.pi**2 * 20 * 6**2, rel=0.005)
    assert solid.form.tensor[2, 2] == pytest.approx(20**2 + 3 / 4 * 6**2, rel=0.005)
    assert sum(ConvexHull(part).volume for part in solid.form.parts) > 1.05 * solid.volume


@pytest.mark.parametrize(("up", "tip"), [(sign + axis, int(sign + "1")) for axis in "xyz" for sign in ("", "-")])
def test_any_axis_can_be_up_and_nothing_is_mirrored(up, tip, tmp_path):
    axis = tip * np.eye(3)["xyz".index(up[-1])]
    cone = trimesh.creation.cone(10, 40, 8).apply_transform(trimesh.geometry.align_vectors((0, 0, 1), axis))
    solid = solid_of(cone, tmp_path, up=up, height=20)
    heights = solid.surface.vertices[:, 2]
    assert (heights.min(), heights.max(), solid.form.notes) == (pytest.approx(-5), pytest.approx(15), ())


def test_a_unit_scales_it(tmp_path):
    assert solid_of(box((1, 2, 3)), tmp_path, unit="in").volume == pytest.approx(6 * 25.4**3)
    with pytest.raises(TeeterError, match=r"it\.stl: the piece is 40000 mm wide"):
        solid_of(box(), tmp_path, unit="m")


def distances(mesh, points):
    """To the nearest of all its triangles, and negative inside it."""
    found = []
    for point in points:
        nearest = trimesh.triangles.closest_point(mesh.triangles, np.tile(point, (len(mesh.faces), 1)))
        a, b, c = trimesh.unitize((mesh.triangles - point).reshape(-1, 3)).reshape(-1, 3, 3).transpose(1, 0, 2)
        spread = 1 + np.vecdot(a, b) + np.vecdot(b, c) + np.vecdot(c, a)
        solid_angle = 2 * np.arctan2(np.vecdot(a, np.cross(b, c)), spread).sum()
        found.append(np.linalg.norm(nearest - point, axis=1).min() * (-1 if solid_angle > 2 * np.pi else 1))
    return np.array(found)


@pytest.mark.parametrize(
    ("mesh", "fit"),
    [
        pytest.param(cup(), 2, id="cup"),
        pytest.param(trimesh.creation.torus(20, 6, 24, 8), 1.5, id="ring"),
        pytest.param(cup(48), 0.2, id="fine cup", marks=pytest.mark.slow),
    ],
)
def test_the_fit_bounds_the_strays(mesh, fit, tmp_path):
    form = solid_of(mesh, tmp_path, fit=fit).form
    centred = mesh.copy().apply_translation(-mesh.center_mass)
    hulls = trimesh.util.concatenate([trimesh.convex.convex_hull(part) for part in form.parts])
    probes = np.vstack([trimesh.sample.sample_surface(hulls, 3000, seed=5)[0], hulls.vertices])
    outwards = distances(centred, probes).max()
    assert 0.7 * form.strays < outwards < 1.02 * form.strays <= fit

    on_mesh, _ = trimesh.sample.sample_surface(centred, 5000, seed=5)
    planes = [ConvexHull(part).equations for part in form.parts]
    uncovered = np.min([(on_mesh @ each[:, :3].T + each[:, 3]).max(axis=1) for each in planes], axis=0)
    assert uncovered.max() < 0.1 * fit
