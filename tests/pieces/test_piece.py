import numpy as np
import pytest
import shapely
from hypothesis import assume, given
from hypothesis import strategies as st

from benchmarks.fixtures.shapes import random_outline
from sim.pieces.cutout import Cutout
from sim.pieces.extrusion import profile, upright
from sim.pieces.outlines import convex_parts

seeds = st.integers(0, 10**6)


@pytest.mark.parametrize("first", range(0, 300, 100))
def test_convex_parts_tile_any_outline(first):
    for seed in range(first, first + 100):
        outline = random_outline(seed)
        parts = convex_parts(outline)
        assert sum(part.area for part in parts) == pytest.approx(outline.area, abs=1e-4), seed
        assert shapely.union_all(parts, grid_size=1e-7).symmetric_difference(outline).area < 1e-4, seed
        assert all(part.convex_hull.area == pytest.approx(part.area) for part in parts)


@pytest.mark.parametrize(
    ("outline", "fewest"),
    [
        (shapely.box(0, 0, 9, 9), 1),
        (shapely.box(0, 0, 9, 9) - shapely.box(3, 3, 9, 9), 2),
        (shapely.box(0, 3, 9, 6) | shapely.box(3, 0, 6, 9), 3),
        (shapely.box(0, 0, 9, 9) - shapely.box(3, 3, 6, 6), 4),
    ],
)
def test_simple_shapes_get_the_fewest_parts(outline, fewest):
    assert len(convex_parts(outline)) == fewest


@given(seeds, st.floats(3, 30))
def test_mass_centre_and_inertia_match_trimesh(seed, thickness):
    piece = Cutout.cut("any", random_outline(seed), thickness)
    mesh = upright(piece.outline, thickness)
    assert mesh.is_volume
    assume(piece.outline.boundary.is_simple)  # Or the mesh is a little swollen.
    mesh.density = 710e-6
    axes, moments = piece.inertia
    assert piece.mass(710) == pytest.approx(mesh.mass)
    assert mesh.center_mass == pytest.approx([0, 0, 0], abs=1e-6)
    assert axes @ np.diag(moments * piece.mass(710)) @ axes.T == pytest.approx(mesh.moment_inertia, abs=1e-4)


@given(seeds)
def test_a_mesh_gives_back_its_outline(seed):
    assume(random_outline(seed).boundary.is_simple)
    outline, thickness = profile(upright(random_outline(seed), 9))
    assert thickness == pytest.approx(9)
    assert outline.symmetric_difference(random_outline(seed)).area < 1e-6
