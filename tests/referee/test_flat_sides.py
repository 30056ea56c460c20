"""Which sides of a solid count as flat. Shapes that look alike must be treated alike."""

import json

import numpy as np
import pytest
import trimesh

import sim
from benchmarks.fixtures.sculptures import ANIMALS, animal
from tests.toys import ring, sculpture


@pytest.mark.parametrize("breadth", [0.8, 1, 1.15])
@pytest.mark.parametrize("name", ANIMALS)
def test_an_animals_flanks_are_flat_whether_it_is_thin_or_fat(name, breadth):
    mesh = animal(name).apply_scale((1, breadth, 1))
    assert abs(sculpture(name, mesh).flat_side) == pytest.approx((0, 1, 0), abs=0.02)


@pytest.mark.parametrize(("depth", "wall"), [(10, 2), (14, 3), (20, 3), (30, 2)])
def test_a_bowl_has_no_flat_side(depth, wall):
    profile = [(0, 0), (14, 0), (32, depth), (32 - wall, depth), (13, wall), (0, wall)]
    assert sculpture("bowl", trimesh.creation.revolve(profile)).flat_side is None


def test_a_slab_has_flat_sides_however_it_is_modelled_and_a_post_has_none():
    turn = trimesh.transformations.rotation_matrix(1, (1, 2, 3))
    slab = sculpture("slab", trimesh.creation.box((60, 30, 10), turn))
    assert abs(slab.flat_side @ turn[:3, 2]) == pytest.approx(1)
    assert abs(ring().flat_side) == pytest.approx((0, 0, 1), abs=1e-6)
    assert sculpture("post", trimesh.creation.cylinder(8, 50)).flat_side is None


@pytest.mark.parametrize(("flat", "is_legal"), [(None, False), ("none", True), ("y", True), ("z", False)])
def test_a_set_can_say_otherwise_and_a_saved_file_remembers(flat, is_legal):
    tile = {"box": [40, 40, 5]} | ({"flat": flat} if flat else {})
    result = sim.run({"pieces": {"tile": tile}, "step": [{"place": "tile"}]})
    assert (result.legal, sim.run(result.scenario).legal) == (is_legal, is_legal)


def test_piece_info_shows_them(teeter):
    assert "near and far sides count as flat" in teeter("piece", "info", "carved", "goose")[1]
    goose, octopus = map(json.loads, teeter("piece", "info", "carved", "goose", "octopus", "--json")[1].splitlines())
    assert (np.abs(goose["flat_side"]).round(1).tolist(), octopus["flat_side"]) == ([0, 1, 0], None)
    with pytest.raises(sim.TeeterError, match="'flat' is for solids"):
        sim.run({"pieces": {"a": {"outline": [[0, 0], [9, 0], [0, 9]], "flat": "x"}}})
