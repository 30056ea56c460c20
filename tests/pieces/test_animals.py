import io

import pytest
import shapely
import trimesh

import sim
from sim.assets import MESHES
from sim.pieces.animals import ANIMALS, animal, obj_text

pytestmark = pytest.mark.parametrize("name", ANIMALS)


def test_the_mesh_is_fresh_and_watertight(name):
    committed = trimesh.load_mesh(MESHES / f"{name}.obj")
    fresh = trimesh.load_mesh(io.StringIO(obj_text(name)), file_type="obj")
    assert committed.is_volume
    assert {*map(tuple, committed.vertices)} == {*map(tuple, fresh.vertices)}, "Run `make meshes`."
    assert animal(name).volume == pytest.approx(fresh.volume)


def test_it_is_a_painted_toy_of_the_right_size(name):
    piece = animal(name)
    left, bottom, right, top = piece.outline.bounds
    assert 40 <= right - left <= 55
    assert top - bottom <= 55
    assert piece.thickness == pytest.approx(14)
    assert piece.outline.area < 0.85 * piece.outline.convex_hull.area
    assert len({patch.colour for patch in piece.paint}) >= 4


def test_nothing_is_thinner_than_3_mm(name):
    outline = animal(name).outline
    core = outline.buffer(-1.5)
    assert isinstance(core, shapely.Polygon)
    # A 3 mm disc inside a square corner stays 0.62 mm from its tip.
    assert core.buffer(1.5 + 0.62).contains(outline)


def test_it_stands_alone_upright_and_upside_down(name):
    for angle in (0, 180):
        result = sim.run({"step": [{"place": name, "angle": angle}]})
        assert result.legal
        assert abs((result.poses[name].angle - angle + 180) % 360 - 180) < 35
