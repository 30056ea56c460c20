"""Nothing is held by a squeeze that nothing supplies, and what its own weight wedges still holds."""

import math
from itertools import pairwise

import numpy as np
import pytest
import shapely
import trimesh

import sim
from benchmarks.fixtures.shapes import block
from benchmarks.fixtures.structures import Site
from sim.planner.search import Tower
from sim.scenario.scenario import load
from sim.statics.chain import safety
from tests.statics.test_balance import atan, stand


def drawn(*outlines, thickness=40, friction=0.45, fixed=()):
    """A scenario of cut-outs that are where their outlines say."""
    pieces = {f"p{number}": {"outline": outline, "thickness": thickness} for number, outline in enumerate(outlines)}
    centres = [shapely.Polygon(outline).centroid for outline in outlines]
    start = [
        {"piece": name, "x": centre.x, "z": centre.y, "fixed": number in fixed}
        for number, (name, centre) in enumerate(zip(pieces, centres, strict=True))
    ]
    return {"pieces": pieces, "start": start, "material": {"friction": friction}}


@pytest.mark.parametrize("seed", range(20))
def test_a_neighbour_that_bears_nothing_and_blocks_nothing_changes_no_margin(seed):
    """Walls beside a tower leave it free to the front and the back."""
    rng = np.random.default_rng(seed)
    width = rng.uniform(10, 40)
    table = (lambda *sides: {"box": list(sides)}) if seed % 2 else (lambda x, y, z: block(x, z, y))
    pieces = {"wall": table(30, 300, 150) | {"friction": 5}}
    start = []
    top = 0
    for level in range(rng.integers(1, 4)):
        depth, height = rng.uniform([12, 5], [40, 40])
        pieces[f"b{level}"] = table(width, depth, height)
        start.append({"piece": f"b{level}", "y": rng.uniform(-2, 2), "z": top + height / 2})
        top += height
    x = width / 2 + 15 + rng.choice([0, 0.05])
    walls = [{"piece": "wall", "id": str(way), "x": way * x, "z": 75, "fixed": rng.random() < 0.5} for way in (-1, 1)]
    alone = sim.balance({"pieces": pieces, "start": start})
    flanked = sim.balance({"pieces": pieces, "start": start + walls[: rng.integers(1, 3)]})
    assert flanked.balanced == alone.balanced
    for side in ("front", "back"):
        assert flanked.margins[side] == pytest.approx(alone.margins[side], abs=0.01)


@pytest.mark.parametrize("slope", [20, 45, 60])
def test_a_wedge_slides_along_its_groove_when_the_pushes_of_its_own_weight_give_out(slope):
    rise = 20 * math.tan(math.radians(slope))
    groove = [[-30, 0], [30, 0], [30, 5 + rise], [20, 5 + rise], [0, 5], [-20, 5 + rise], [-30, 5 + rise]]
    wedge = [[0, 5], [20, 5 + rise], [-20, 5 + rise]]
    answer = sim.balance(drawn(groove, wedge, thickness=300, friction=0.3, fixed=[0]))
    assert answer.margins["front"] == atan(0.3 / math.cos(math.radians(slope)))


@pytest.mark.parametrize(("taper", "holds"), [(2, True), (0.3, True), (0, False), (-2, False)])
def test_a_plug_stays_in_a_slot_only_if_that_narrows_downwards(taper, holds):
    """Neither `balance`, `stand` nor the planner may hang it from the walls."""
    sides = [[10 + taper, 50], [10 - taper, 10], [taper - 10, 10], [-10 - taper, 50]]
    slot = [[-50, 0], [50, 0], [50, 50], *sides, [-50, 50]]
    plug = [[-10, 30], [10, 30], [10 + taper / 2, 40], [-10 - taper / 2, 40]]
    scenario = drawn(slot, plug)
    loaded = load(scenario)
    assert sim.balance(scenario).balanced == holds
    assert stand([loaded.start], 0.45) == [holds]
    assert sim.run(scenario | {"rules": ["standing"]}).legal == holds
    if not holds:
        _, joint = Tower.standing(loaded.start, loaded.material).joints
        assert safety(joint, np.array(1j * loaded.start[1].pose.z), tilt=1, shift=1).min() <= 0


def test_a_wedge_presses_no_harder_than_it_must():
    slope = math.radians(2)
    taper = 20 * math.tan(slope)
    sides = [[10 + taper, 50], [10 - taper, 10], [taper - 10, 10], [-10 - taper, 50]]
    plug = [[-10, 30], [10, 30], [10 + taper / 2, 40], [-10 - taper / 2, 40]]
    forces = sim.balance(drawn([[-50, 0], [50, 0], [50, 50], *sides, [-50, 50]], plug, fixed=[0])).forces
    sideways, _, up = np.abs([force.grams for force in forces]).sum(axis=0)
    assert up / sideways == pytest.approx(math.tan(slope + math.atan(0.45)))


def test_a_block_that_its_own_friction_holds_on_a_slope_presses_on_nothing():
    ramp = [[10, 0], [90, 0], [90, 60], [10, 40]]
    holding_itself = [[10, 40], [50, 50], [50, 70], [10, 70]]
    chip = [[8, 50], [10, 50], [10, 55], [8, 55]]
    wall = [[-20, 0], [8, 0], [8, 80], [-20, 80]]
    assert not sim.balance(drawn(ramp, holding_itself, chip, wall, fixed=[0, 3])).balanced
    assert sim.balance(drawn(ramp, holding_itself, chip, wall, fixed=[0, 3], friction=0.1)).balanced


@pytest.mark.parametrize(("ratio", "holds"), [(0.115, True), (0.1, False)])
def test_a_round_arch_needs_the_thickness_that_the_textbooks_give(ratio, holds):
    """That is 0.1075 of its middle radius, with radial joints that do not slip."""
    joints = np.exp(1j * np.radians(np.linspace(0, 180, 13)))
    inner, outer = 100 * (1 - ratio / 2), 100 * (1 + ratio / 2)
    stones = []
    for first, second in pairwise(joints):
        arc = first * (second / first) ** np.linspace(0, 1, 5)
        stones.append([[at.real, at.imag] for at in (*outer * arc, *inner * arc[::-1])])
    assert sim.balance(drawn(*stones, friction=0.7)).balanced == holds


@pytest.mark.parametrize(("angle", "holds"), [(44, False), (52, True), (60, True), (75, True)])
def test_a_house_of_cards_stands_if_the_table_is_rough_enough(angle, holds):
    """Thin cards need a friction of half the cotangent of their angle, so 48° or more."""
    site = Site(np.random.default_rng(0))
    site.friction = 0.45
    for way in (1, -1):
        site.lean((80, 40, 1), 0, angle, way=way)
    assert sim.balance(site.scenario()).balanced == holds
    assert sim.run(site.scenario()).legal == holds


@pytest.mark.parametrize(("are_cutouts", "yaw"), [(True, 0), (True, 40), (False, 0), (False, 40)])
@pytest.mark.parametrize("angle", [60, 72])
def test_the_tips_of_two_cards_do_not_interlock(angle, are_cutouts, yaw):
    """A load P on one's middle shears the tips by P/4, and only friction on the thrust, (W/2 + P/4) cot, holds that."""
    site = Site(np.random.default_rng(0))
    site.friction, site.are_cutouts, site.yaw = 0.45, are_cutouts, yaw
    for way in (1, -1):
        site.lean((300, 40, 1), 0, angle, way=way)
    cards = sim.balance(site.scenario())
    weight = cards._statics.structure.bodies.masses[1]
    grip = 0.45 / math.tan(math.radians(angle))
    assert cards.bears("b0") == pytest.approx(2 * weight * grip / (1 - grip), rel=0.02)


@pytest.mark.parametrize("beyond", [3, 0.3, 0.1, 0.03])
def test_a_load_just_beyond_a_ladders_foot_needs_a_long_lever_to_lift_it(beyond):
    site = Site(np.random.default_rng(0))
    site.friction, site.are_cutouts, site.yaw = 0.8, False, 0
    site.lean((60, 20, 8), 0, 45)
    site.put((10, 50, 70), 5, 0, 0, fixed=True)
    ladder = sim.balance(site.scenario())
    bodies = ladder._statics.structure.bodies
    foot = -60 / math.sqrt(2)
    lifting = bodies.masses[1] * (bodies.centres[1, 0] - foot) / beyond
    assert ladder.bears("b0", at=(foot - beyond, 0, beyond)) == pytest.approx(lifting, rel=0.01)


@pytest.mark.parametrize(("sides", "spare"), [(40, 1.5), (24, 9)])
def test_a_sculpture_on_a_curved_foot_has_the_margin_at_which_it_really_goes_over(sides, spare, tmp_path, teeter):
    """It stands on a narrow facet of a rocker. On paper, the coarser one has just enough swing to go over its last
    corner; the simulation loses a little more as it lands, and holds it for one more facet."""
    turns = (np.arange(-3, 3) + 0.5) * 2 * np.pi / sides
    profile = [(60 * math.sin(turn), -60 * math.cos(turn)) for turn in turns] + [(8, -10), (-8, -10)]
    trimesh.convex.convex_hull([(x, y, z) for x, z in profile for y in (-50, 50)]).export(tmp_path / "toy.stl")
    (tmp_path / "set.toml").write_text('pieces.toy = { mesh = "toy.stl", unit = "mm", up = "z" }')
    toy = {"use": [str(tmp_path / "set.toml")], "material": {"friction": 2}, "rules": ["standing"]}
    margin = sim.balance(toy | {"step": [{"place": "toy"}]}).least_tilt
    assert f"{margin:.1f}°" in teeter("piece", "info", "set.toml")[1]
    for error in (-1.5, spare):
        steps = [{"place": "toy"}, {"tilt": margin + error}, {"wait": 1}, {"tilt": 0}]
        result = sim.run(toy | {"step": steps, "patience": 0.2})
        assert any("toppled" in each.message or "off" in each.message for each in result.violations) == (error > 0)
