import io

import pytest
import shapely
import trimesh

import sim
from meshes.herd import obj_text
from sim.assets import MESHES
from sim.pieces.animals import ANIMALS, HERD, animal

every_animal = pytest.mark.parametrize("name", HERD)


@every_animal
def test_the_mesh_is_fresh_and_watertight(name):
    committed = trimesh.load_mesh(MESHES / f"{name}.obj")
    fresh = trimesh.load_mesh(io.StringIO(obj_text(name)), file_type="obj")
    assert committed.is_volume
    assert {*map(tuple, committed.vertices)} == {*map(tuple, fresh.vertices)}, "Run `make meshes`."
    assert animal(name).volume == pytest.approx(fresh.volume)


@pytest.mark.parametrize("name", ANIMALS)
def test_the_four_are_of_one_size_and_full_of_nooks(name):
    piece = animal(name)
    left, bottom, right, top = piece.outline.bounds
    assert 40 <= right - left <= 55
    assert top - bottom <= 55
    assert piece.outline.area < 0.85 * piece.outline.convex_hull.area


@every_animal
def test_it_is_painted_wood(name):
    piece = animal(name)
    assert piece.thickness == pytest.approx(14)
    assert len({patch.colour for patch in piece.paint}) >= 4


@every_animal
def test_nothing_is_thinner_than_3_mm(name):
    outline = animal(name).outline
    core = outline.buffer(-1.5)
    assert isinstance(core, shapely.Polygon)
    # A 3 mm disc inside a square corner stays 0.62 mm from its tip.
    assert core.buffer(1.5 + 0.62).contains(outline)


@pytest.mark.parametrize("name", [name for name in HERD if name != "giraffe"])  # Its horns are no feet.
def test_it_stands_alone_upright_and_upside_down(name):
    for angle in (0, 180):
        result = sim.run({"step": [{"place": name, "angle": angle}]})
        assert result.legal
        assert abs((result.poses[name].angle - angle + 180) % 360 - 180) < 35


@every_animal
def test_it_is_steady_on_its_feet(name):
    assert sim.balance({"step": [{"place": name}]}).margins["right"] > 15
    assert sim.balance({"step": [{"place": name}]}).margins["left"] > 15


@pytest.mark.parametrize("name", [name for name in HERD if name not in ANIMALS])
def test_it_can_be_stacked_and_stacked_on(name):
    plan = sim.solve(order=["tiger", name, "goose"])
    assert sim.run(plan.scenario).order == ("tiger", name, "goose")


def test_a_users_piece_wins_over_one_of_the_herd():
    scenario = {"pieces": {"Owl": {"box": [10, 10, 10]}}, "step": [{"place": "owl"}]}
    assert sim.run(scenario).height == pytest.approx(10, abs=0.05)
