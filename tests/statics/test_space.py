"""Layouts out of the plane, against closed forms."""

import math
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import pytest
import trimesh

import sim
from benchmarks.fixtures.piles import concave_solids, group, random_pile, stays_put
from benchmarks.fixtures.shapes import LABELLED, block, crossed_blocks, labelled_scenario
from benchmarks.fixtures.towers import random_towers
from sim.pieces.piece import Surface
from sim.pieces.solid import Box, Form, Sculpture, Sphere
from sim.scenario.scenario import load
from sim.stack.layout import TOUCH_GAP, Placed
from sim.stack.material import Material
from sim.statics.balance import analyse, analyse_in_space

WOOD = Material()


def atan(ratio, within=0.01):
    return pytest.approx(math.degrees(math.atan(ratio)), abs=within)


def balance(*entries, friction=0.45):
    """From (table, keys of a start). The ids are a, b, c and so on."""
    pieces = {id: table for id, (table, _) in zip("abcdefgh", entries, strict=False)}
    start = [{"piece": id, **keys} for id, (_, keys) in zip(pieces, entries, strict=True)]
    return sim.balance({"pieces": pieces, "start": start, "material": {"friction": friction}})


def box(*sides, **more):
    return {"box": list(sides), **more}


def standing(name, parts):
    """A sculpture of convex parts that do not overlap, placed where their corners say."""
    mesh = trimesh.util.concatenate([trimesh.convex.convex_hull(part) for part in parts])
    centre = mesh.center_mass
    mesh.apply_translation(-centre)
    centred = tuple(np.array(part) - centre for part in parts)
    form = Form(Surface.of(mesh), centred, mesh.volume, mesh.moment_inertia / mesh.volume)
    return Placed(name, Sculpture(name, form), sim.Pose(*centre.tolist()))


def sectors(profile, count):
    """The convex parts that a convex profile of (radius, z) sweeps round the z axis."""
    turns = np.linspace(0, 2 * np.pi, count + 1)
    return [
        [(radius * math.cos(turn), radius * math.sin(turn), z) for radius, z in profile for turn in ends]
        for ends in pairwise(turns)
    ]


def cup(name="cup", z=0.0):
    """Its floor and its wall are 24 parts each. The wall widens by 1 in 4, and is 2 mm thick along the radius."""
    floor = [(0, z), (15, z), (15.5, z + 2), (0, z + 2)]
    wall = [(13.5, z + 2), (15.5, z + 2), (22.5, z + 30), (20.5, z + 30)]
    return standing(name, sectors(floor, 24) + sectors(wall, 24))


def ball(radius, x, y, z):
    return Placed("ball", Sphere("ball", 2 * radius), sim.Pose(x, y, z))


@pytest.mark.parametrize("yaw", [3, 30, 45, 77, 200])
@pytest.mark.parametrize("table", [box(10, 30, 50), block(10, 50, 30)], ids=["box", "cut-out"])
def test_a_turned_box_tips_over_its_long_side(table, yaw):
    answer = balance((table, {"z": 25, "yaw": yaw}), friction=1)
    assert (answer.least_tilt, answer.least_heading % 180) == (atan(10 / 50), pytest.approx(yaw % 180, abs=0.01))
    cosine = abs(math.cos(math.radians(yaw)))
    sine = abs(math.sin(math.radians(yaw)))
    assert answer.margins["left"] == atan(min(5 / cosine, 15 / sine) / 25)
    assert answer.margins["back"] == atan(min(5 / sine, 15 / cosine) / 25)
    assert (answer.tilt_margin, answer.weakest) == (min(answer.margins.values()), ("table", "a", "tips"))


def test_an_overhang_tips_towards_its_own_side():
    out = 17 * np.exp(1j * math.radians(125))
    answer = balance(
        (box(40, 60, 10), {"z": 5, "yaw": 125}), (box(20, 20, 30), {"x": out.real, "y": out.imag, "z": 25})
    )
    assert (answer.least_tilt, answer.least_heading) == (atan(3 / 15), pytest.approx(125))
    assert answer.weakest == ("a", "b", "tips")


@pytest.mark.parametrize("table", [box(40, 40, 5), block(40, 5, 40)], ids=["box", "cut-out"])
def test_a_low_block_slides_alike_at_every_heading(table):
    answer = balance((table, {"z": 2.5}))
    assert (answer.least_tilt, answer.least_heading) == (atan(0.45), 0)


def test_without_balance_or_pieces_there_is_no_heading():
    in_air = balance((box(9, 9, 9), {"z": 20}))
    assert (in_air.least_tilt, in_air.least_heading, in_air.weakest) == (0, None, (None, "a", "falls"))
    for answer in (balance(), balance((box(9, 9, 9), {"z": 20, "fixed": True}))):
        assert (answer.balanced, answer.least_tilt, answer.least_heading, answer.forces) == (True, 90, None, ())


def test_an_upright_cylinder_tips_alike_at_every_heading():
    answer = balance(({"cylinder": [20, 60]}, {"z": 30, "yaw": 17}))
    assert [answer.least_tilt, *answer.margins.values()] == [atan(20 / 60, within=0.05)] * 5


def test_a_cylinder_over_an_edge_tips_there():
    answer = balance((box(40, 60, 10), {"z": 5}), ({"cylinder": [20, 30]}, {"x": 17, "z": 25}))
    assert (answer.least_tilt, answer.least_heading) == (atan(3 / 15), 0)


@pytest.mark.parametrize("turn", [{"lean": 90}, {"lean": 90, "yaw": 180}, {"angle": 90, "lean": 33.3, "yaw": 90}])
def test_a_log_rolls_across_its_axis_and_slides_along_it(turn):
    answer = balance(({"cylinder": [20, 60]}, {"z": 10, **turn}))
    assert answer.margins == {"right": atan(0), "left": atan(0), "front": atan(0.45), "back": atan(0.45)}
    assert (answer.balanced, answer.least_tilt) == (True, atan(0))


@pytest.mark.parametrize(("error", "holds"), [(-0.001, False), (0.001, True)])
def test_a_log_on_two_others_needs_friction(error, holds):
    """As much as the tangent of half the angle at which it bears on them."""
    log = {"cylinder": [20, 60]}
    places = [(-12, 10), (12, 10), (0, 26)]
    friction = math.tan(math.asin(12 / 20) / 2) + error
    entries = [(log, {"x": x, "z": z, "angle": 90, "lean": x + 7, "yaw": 90}) for x, z in places]
    assert balance(*entries, friction=friction).balanced == holds


@pytest.mark.parametrize(("x", "holds"), [(0, True), (0.05, False)])
def test_a_log_across_a_fixed_log_balances_only_on_top(x, holds):
    log = {"cylinder": [20, 60]}
    under = (log, {"z": 10, "lean": 90, "fixed": True})
    assert balance(under, (log, {"x": x, "y": 3, "z": 30, "angle": 90})).balanced == holds


def test_a_ball_on_a_level_face_has_no_margin_and_on_a_slope_no_balance():
    answer = balance((box(40, 40, 10), {"z": 5, "yaw": 20}), ({"sphere": 12}, {"x": 3, "y": 7, "z": 16}))
    assert (answer.balanced, max(answer.margins.values()), answer.least_tilt) == (True, atan(0), atan(0))
    slope = (box(40, 40, 10), {"z": 20, "angle": 1, "fixed": True})
    assert not balance(slope, ({"sphere": 12}, {"z": 20 + 11 / math.cos(math.radians(1))})).balanced


def test_a_log_balances_where_the_simulation_leaves_it_on_a_block():
    steps = [{"place": "block", "yaw": 20}, {"place": "log", "x": 9, "y": 4, "lean": 90}]
    assert sim.balance({"pieces": {"block": box(60, 60, 10), "log": {"cylinder": [12, 30]}}, "step": steps}).balanced


@pytest.mark.parametrize("table", [{"sphere": 20}, {"cylinder": [20, 20]}], ids=["balls", "rims"])
def test_a_ball_in_the_hollow_of_three(table):
    """It rolls out between two of them. Their centres, or the nearest points of their rims, make the triangle."""
    spread = 12 if "sphere" in table else 5
    corners = (spread if "sphere" in table else spread + 10) * np.exp(1j * np.radians([10, 130, 250]))
    rise = math.sqrt((20 if "sphere" in table else 10) ** 2 - spread**2)
    three = [(table, {"x": corner.real, "y": corner.imag, "z": 10, "fixed": True}) for corner in corners]
    answer = balance(*three, ({"sphere": 20}, {"z": rise + (10 if "sphere" in table else 20)}), friction=0)
    assert (answer.least_tilt, answer.least_heading % 120) == (atan(spread / 2 / rise), pytest.approx(70))


@pytest.mark.parametrize("place", [(0, 0), (0.3, 0.1), (5, 0.4)])
def test_the_seams_of_a_cups_floor_do_not_hold_a_ball(place):
    statics = analyse((cup(), ball(6, *place, 8)), WOOD)
    assert (statics.balanced, max(statics.margins.values())) == (True, atan(0))
    assert statics.weakest[:2] == ("cup", "ball")
    assert str(statics).endswith("the ball rolls on the cup.")


def test_a_ball_in_a_funnel_rolls_out_when_a_groove_is_level():
    slope = 0.3
    funnel = standing("funnel", sectors([(0, 0), (30, 0), (30, 2 + 30 * slope * math.cos(math.pi / 6)), (0, 2)], 6))
    statics = analyse((funnel, ball(6, 0, 0, 2 + 6 * math.hypot(1, slope))), Material(friction=0))
    assert statics.balanced
    held = analyse((replace(funnel, fixed=True), statics.layout[1]), Material(friction=0))
    assert held.least.tilt == atan(slope * math.cos(math.pi / 6))


def test_a_seam_under_the_side_of_a_block_is_no_kerb():
    halves = [[(x, y, z) for x in ends for y in (-40, 40) for z in (0, 5)] for ends in pairwise((-40, 10, 40))]
    tile = Placed("tile", Box("tile", (20, 20, 4), friction=0.05), sim.Pose(z=7))
    assert list(analyse((standing("slab", halves), tile), WOOD).margins.values()) == [atan(0.15)] * 4


def test_a_sharp_edge_in_a_nook_is_held_by_floor_and_wall():
    """A plank stands with its lowest edge in the nook of an L, and leans on a post. Nothing has any friction."""
    nook = {"outline": [[0, 0], [60, 0], [60, 5], [5, 5], [5, 30], [0, 30]], "thickness": 40}
    centre = np.array([300 * 30 + 125 * 2.5, 300 * 2.5 + 125 * 17.5]) / 425
    needle = {"outline": [[-40, 0], [0, -1], [40, 0], [0, 1]], "thickness": 20}
    reach = 40 / math.sqrt(2)
    answer = balance(
        (nook, {"x": centre[0], "z": centre[1], "fixed": True}),
        (box(10, 40, 100), {"x": 10 + 2 * reach, "z": 50, "fixed": True}),
        (needle, {"x": 5 + reach, "z": 5 + reach, "angle": 45}),
        friction=0,
    )
    assert answer.balanced


@pytest.mark.parametrize("slope", [0.2, 0.5, 1])
def test_a_sharp_edge_in_a_saddle_is_held_by_both_ridges(slope):
    """Two roofs' ridges run down to meet. A beam lies across two such saddles, on a keel that hangs below them."""

    def roof(side, y):
        feet = [(x, y + across, 0) for x in (0, 20 * side) for across in (-10, 10)]
        return [*feet, (0, y, 30), (20 * side, y, 30 + 20 * slope)]

    saddles = standing("saddles", [roof(side, y) for side in (-1, 1) for y in (-30, 30)])
    knife = [(x, y, z) for y in (-40, 40) for x, z in ((0, 30), (-1, 34), (1, 34))]
    keel = [(x, y, z) for x in (-1, 1) for y in (-10, 10) for z in (5, 30)]
    beam = standing("beam", [knife, keel])
    assert analyse((replace(saddles, fixed=True), beam), Material(friction=0)).balanced


def test_a_block_in_a_fixed_tray_takes_any_tilt():
    cube = box(10, 10, 10)
    walls = [(cube, {"x": x, "y": y, "z": 5, "fixed": True}) for x, y in ((10, 0), (-10, 0), (0, 10), (0, -10))]
    answer = balance((cube, {"z": 5}), *walls)
    assert answer.tilt_margin == pytest.approx(90, abs=0.01)
    assert str(answer) == "No tilt to any side breaks the balance."


def test_nested_cups_weigh_on_one_another():
    cups = tuple(cup(f"cup {number}", z=8 * number) for number in range(4))
    statics = analyse(cups, WOOD)
    assert statics.contacts == (("table", "cup 0"), ("cup 0", "cup 1"), ("cup 1", "cup 2"), ("cup 2", "cup 3"))
    lift = sum(force.grams[2] for force in statics.forces if force.lower == "cup 0")
    assert lift == pytest.approx(3 * cups[0].piece.mass(WOOD.density))
    tipping = analyse(cups, Material(friction=2))
    assert tipping.least.tilt == atan(15 * math.cos(math.pi / 24) / (cups[0].pose.z + 12))


@pytest.mark.parametrize("layers", [4, 18])
def test_a_crossed_tower_takes_no_more_tilt_than_one_block_of_its_size(layers):
    answer = sim.balance(crossed_blocks(layers) | {"material": {"friction": 2}})
    assert (answer.balanced, answer.weakest.fails) == (True, "tips")
    assert 0 < answer.least_tilt <= answer.tilt_margin <= math.degrees(math.atan(37.5 / (7.5 * layers))) + 0.01
    on_table = sum(force.grams[2] for force in answer.forces if force.lower == "table")
    assert on_table == pytest.approx(3 * layers * 75 * 25 * 15 * 710e-6)


@pytest.mark.parametrize(("pulled", "holds"), [((0, 2), True), ((1,), True), ((0,), True), ((0, 1), False)])
def test_blocks_pulled_from_a_crossed_tower(pulled, holds):
    tower = crossed_blocks(6)
    tower["start"] = [entry for entry in tower["start"] if entry["id"] not in [f"b1_{number}" for number in pulled]]
    answer = sim.balance(tower)
    assert answer.balanced == holds
    if pulled == (0, 2):  # The middle block tips over with the four layers on it.
        height = (7.5 + 12 * 45) / 13
        assert (answer.least_tilt, answer.least_heading % 180) == (atan(12.5 / height), 0)


@pytest.mark.parametrize("yaw", [0, 35])
@pytest.mark.parametrize(("error", "holds"), [(-0.2, True), (0.2, False)])
def test_a_ladder_against_a_fixed_wall_with_two_frictions(yaw, error, holds):
    """It slips once the tangent of its angle from upright is 2 floor / (1 - floor × wall)."""
    floor = math.sqrt(0.2 * 0.45)
    wall = math.sqrt(0.2 * 1.8)
    lean = math.atan(2 * floor / (1 - floor * wall)) + math.radians(error)
    needle = {"outline": [[0, -100], [1, 0], [0, 100], [-1, 0]], "thickness": 50, "friction": 0.2}

    def at(x, z, **more):
        return {"x": x * math.cos(math.radians(yaw)), "y": x * math.sin(math.radians(yaw)), "z": z, "yaw": yaw, **more}

    answer = balance(
        (needle, at(-100 * math.sin(lean), 100 * math.cos(lean), angle=-math.degrees(lean))),
        (block(2, 300, 100) | {"friction": 1.8}, at(1, 140, fixed=True)),  # It reaches into the table.
    )
    assert (answer.balanced, answer.to_dict()["contacts"]) == (holds, [["table", "a"]])


def test_the_forces_on_each_piece_cancel_its_weight():
    answer = balance(
        (box(10, 30, 20), {"x": -30, "z": 10, "yaw": 10}),
        ({"cylinder": [16, 20], "density": 2000}, {"x": 30, "y": 4, "z": 10}),
        (box(90, 20, 6), {"x": 5, "y": 1, "z": 23, "yaw": 3}),
    )
    masses = {"a": 6000 * 710e-6, "b": math.pi * 64 * 20 * 2000e-6, "c": 10800 * 710e-6}
    centres = {"a": (-30, 0, 10), "b": (30, 4, 10), "c": (5, 1, 23)}
    for id, mass in masses.items():
        signs = np.array([(force.upper == id) - (force.lower == id) for force in answer.forces])
        grams = signs[:, None] * [force.grams for force in answer.forces]
        arms = np.subtract([force.point for force in answer.forces], centres[id])
        assert grams.sum(axis=0) == pytest.approx([0, 0, mass], abs=1e-6)
        assert np.cross(arms, grams).sum(axis=0) == pytest.approx([0, 0, 0], abs=1e-4)


@pytest.mark.parametrize(
    ("table", "keys"),
    [
        (box(40, 20, 10), {"z": 14.8}),
        (box(40, 20, 10), {"z": 5}),
        (box(2, 2, 2), {"z": 5}),
        (box(4, 100, 4), {"z": 5, "yaw": 20}),
        ({"sphere": 4}, {"z": 5}),
        ({"sphere": 10}, {"x": 23, "z": 13}),
        ({"cylinder": [10, 100]}, {"z": 14.8, "lean": 90}),
    ],
)
def test_solids_inside_one_another_are_refused(table, keys):
    with pytest.raises(sim.TeeterError, match="'b' is inside 'a'"):
        balance((box(40, 20, 10), {"z": 5}), (table, keys))


@pytest.mark.parametrize("z", [14.9, 14.95, 15.09])
def test_a_tenth_of_a_millimetre_either_way_is_touching(z):
    assert balance((box(40, 20, 10), {"z": 5}), (box(60, 10, 10), {"z": z, "yaw": 70})).balanced


def test_planar_layouts_get_the_same_answers_by_both_paths():
    """The plane's cones have fewer sides, so a margin that friction sets may be 2% less there."""
    layouts = [load(labelled_scenario(tower)).start for tower in LABELLED["towers"][:40]]
    layouts += islice(random_towers(5, odd=True, any_top=True), 30)
    for layout in layouts:
        planar = analyse(layout, WOOD)
        spatial = analyse_in_space(layout, WOOD)
        assert (spatial.balanced, set(spatial.contacts)) == (planar.balanced, set(planar.contacts))
        assert spatial.margins == pytest.approx(planar.margins, rel=0.02, abs=0.01)


def turned(layout, degrees):
    def turn(pose):
        place = complex(pose.x, pose.y) * np.exp(1j * math.radians(degrees))
        return pose._replace(x=place.real, y=place.imag, yaw=pose.yaw + degrees)

    return tuple(replace(placed, pose=turn(placed.pose)) for placed in layout)


def test_turning_a_whole_layout_only_turns_its_heading():
    rng = np.random.default_rng(0)
    stood = 0
    for tower in islice(random_towers(6, any_top=True), 25):
        # Each piece is set back, so that the weakest heading is none of the four sides.
        layout = tuple(replace(each, pose=each.pose._replace(y=rng.uniform(-3, 3))) for each in tower)
        degrees = rng.uniform(5, 175)
        before = analyse(layout, WOOD)
        after = analyse(turned(layout, degrees), WOOD)
        assert (after.balanced, after.least.tilt) == (before.balanced, pytest.approx(before.least.tilt, abs=0.05))
        if before.balanced:
            stood += 1
            facing_it = analyse_in_space(turned(layout, degrees - after.least.heading), WOOD)
            assert facing_it.margins["right"] == pytest.approx(before.least.tilt, abs=0.05)
    assert 5 < stood < 25


@pytest.mark.slow
def test_the_simulation_agrees_on_random_piles(tmp_path):
    """The benchmark `piles` tries many more."""
    solids = concave_solids(tmp_path)
    piles = [random_pile(np.random.default_rng([1, number]), solids) for number in range(60)]
    answers = [(pile, sim.balance(pile)) for pile in piles]
    clear = [(pile, answer.balanced) for pile, answer in answers if group(answer) != "under_2"]
    differing = [(pile, balanced) for pile, balanced in clear if stays_put(pile) != balanced]
    assert not any(balanced for _, balanced in differing)
    # Statics foretells only that an unbalanced pile begins to move. Two of these come to rest again after 0.3 mm,
    # which is less than `stays_put` notices.
    assert sum(max(sim.run(pile).moved.values()) < TOUCH_GAP for pile, _ in differing) <= 1
    assert 5 <= sum(balanced for _, balanced in clear) <= len(clear) - 5
