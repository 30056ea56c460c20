"""An untidy mesh gets its true mass with a note, or is refused with the cause."""

import math

import numpy as np
import pytest
import trimesh

from sim.errors import TeeterError, TeeterWarning
from sim.pieces.meshes.repair import repair
from sim.pieces.sets import PieceTable, piece_of
from tests.meshes import box, cup, ell, solid_of, soup

BOX = box().triangles
BALL = trimesh.creation.icosphere(2, 15)
CAVITY = box((20, 10, 10), at=(5, 0, 0)).triangles
FLOOR = np.array([[(-90, -90, -10), (90, -90, -10), (90, 90, -10)], [(-90, -90, -10), (90, 90, -10), (-90, 90, -10)]])


def turned(triangles):
    return triangles[:, ::-1]


def mixed(triangles, seed=0):
    flipped = np.random.default_rng(seed).random(len(triangles)) < 0.5
    return np.where(flipped[:, None, None], turned(triangles), triangles)


def jittered(triangles, by):
    return triangles + np.random.default_rng(0).uniform(-by, by, triangles.shape)


def without(mesh, normal):
    return mesh.triangles[mesh.face_normals @ normal < 0.99]


def with_t_joints():
    """The lid is finer than the walls, and so shares only some of its corners with them."""
    return np.vstack([without(box(), (0, 0, 1)), soup(BOX[box().face_normals[:, 2] > 0.99]).subdivide().triangles])


def cubes(*places):
    return [box((10, 10, 10), at=10 * np.array(place)).triangles for place in places]


REPAIRED = {
    "an end missing": ([without(box(), (1, 0, 0))], 24_000, "Closed holes"),
    "a triangle missing": ([BALL.triangles[1:]], BALL.volume, "Closed holes"),
    "jittered": ([jittered(BALL.triangles, 0.001)], BALL.volume, ""),
    "t-joints": ([with_t_joints()], 24_000, ""),
    "inside out": ([turned(BOX)], 24_000, "inside out"),
    "mixed winding": ([mixed(BALL.triangles)], BALL.volume, ""),
    "double-sided": ([BOX, turned(BOX)], 24_000, ""),
    "twice over": ([BOX, BOX], 24_000, ""),
    "with needles": ([BOX, BOX[:, [0, 0, 1]]], 24_000, ""),
    "overlapping": ([BOX, BOX + np.array([10, 5, 5])], 48_000 - 30 * 25 * 15, "United 2"),
    "overlapping, one inside out": ([BOX, turned(BOX + np.array([10, 5, 5]))], 48_000 - 30 * 25 * 15, "United 2"),
    "face to face": (cubes((0, 0, 0), (1, 0, 0)), 2000, ""),
    "face to face, three in a row": (cubes((0, 0, 0), (1, 0, 0), (2, 0, 0)), 3000, ""),
    "face to face, four in a square": (cubes((0, 0, 0), (1, 0, 0), (0, 0, 1), (1, 0, 1)), 4000, ""),
    "face to face, 27 in a cube": (cubes(*np.ndindex(3, 3, 3)), 27_000, ""),
    "face to face, askew": (cubes((0, 0, 0), (1, 0.3, 0.2)), 2000, "United 2"),
    "face to face, inside out": ([turned(cube) for cube in cubes(*np.ndindex(3, 3, 2))], 18_000, "inside out"),
    "one wall between two rooms": ([*cubes((0, 0, 0)), without(box((10,) * 3, at=(10, 0, 0)), (-1, 0, 0))], 2000, ""),
    "edge to edge": (cubes((0, 0, 0), (1, 0, 1)), 2000, ""),
    "corner to corner": (cubes((0, 0, 0), (1, 1, 1)), 2000, ""),
    "apart": (cubes((0, 0, 0), (2, 0, 0)), 2000, "2 separate bodies"),
    "hollow": ([BOX, turned(CAVITY)], 22_000, "hollow"),
    "hollow and inside out": ([turned(BOX), CAVITY], 22_000, "hollow"),
    "a rattle": ([BOX, turned(CAVITY), box((4, 4, 4), at=(5, 0, 0)).triangles], 22_064, "hollow"),
    "one within another": ([BOX, CAVITY], 24_000, "lies wholly within"),
    "on a floor": ([BOX, FLOOR], 24_000, "flat sheets"),
    "on a double-sided floor": ([BOX, FLOOR, turned(FLOOR)], 24_000, "flat sheets"),
    "with a fin": ([BOX, [[(20, 15, 10), (20, 15, -10), (40, 30, 0)]]], 24_000, "flat sheets"),
    "an open limb in the body": (
        [BOX, without(box((20, 10, 10), at=(25, 0, 0)), (-1, 0, 0))],
        25_500,
        "United 2",
    ),
}


@pytest.mark.parametrize("name", REPAIRED)
def test_it_gets_its_true_mass(name, tmp_path):
    triangles, volume, note = REPAIRED[name]
    solid = solid_of(soup(*triangles), tmp_path, fit=2)
    assert solid.volume == pytest.approx(volume, rel=1e-3)
    assert note in " ".join(each.text for each in solid.form.notes)
    shown = trimesh.Trimesh(solid.surface.vertices, solid.surface.faces, process=False)
    assert shown.volume == pytest.approx(volume, rel=1e-3)


def test_a_cavity_moves_the_centre_and_needs_no_parts(tmp_path):
    solid = solid_of(soup(BOX, turned(CAVITY)), tmp_path)
    assert solid.surface.vertices[:, 0].max() == pytest.approx(20 + 5 * 2000 / 22_000)
    assert len(solid.form.parts) == 1


@pytest.mark.parametrize("seed", range(4))
def test_mixed_winding_never_fills_a_cavity_in_silence(seed, tmp_path):
    solid = solid_of(soup(mixed(BOX, seed), mixed(CAVITY, seed + 10)), tmp_path)
    notes = " ".join(each.text for each in solid.form.notes if not each.routine)
    assert (round(solid.volume), "within" in notes) in [(22_000, False), (22_000, True), (24_000, True)]


@pytest.mark.slow
@pytest.mark.parametrize("winding", [np.array, turned, mixed], ids=["right", "inside out", "mixed"])
@pytest.mark.parametrize("seed", range(6))
def test_heaps_of_cubes_with_their_inner_walls(seed, winding):
    random = np.random.default_rng(seed)
    places = [place for place in np.ndindex(4, 4, 4) if random.random() < 0.3 + 0.13 * seed]
    askew = trimesh.transformations.random_rotation_matrix(random.random(3))[:3, :3] if seed % 2 else np.eye(3)
    triangles = winding(np.vstack(cubes(*places)) @ askew)
    if winding is mixed:
        with pytest.raises(TeeterError, match="inner walls"):
            repair(triangles, [])
    else:
        assert repair(triangles, []).body.volume() == pytest.approx(1000 * len(places), rel=1e-4)


def test_a_floor_does_not_count_in_its_height(tmp_path):
    assert solid_of(soup(BOX, FLOOR - (0, 0, 20)), tmp_path, height=20).volume == pytest.approx(24_000)


def knot(thickness):
    """A tube along a figure of eight, which passes through itself in the middle."""
    turns = np.linspace(0, 2 * np.pi, 48, endpoint=False) + 0.05
    path = np.column_stack([30 * np.sin(turns), 15 * np.sin(2 * turns), 0.3 * np.cos(turns)])
    along = trimesh.unitize(np.roll(path, -1, axis=0) - np.roll(path, 1, axis=0))
    across = np.cross(along, (0, 0, 1))
    rings = [path + thickness * (math.cos(a) * across + (0, 0, math.sin(a))) for a in np.arange(6) * np.pi / 3]
    a = np.array(rings)
    b = np.roll(a, 1, axis=0)
    c = np.roll(b, 1, axis=1)
    d = np.roll(a, 1, axis=1)
    return soup(np.stack([a, b, c], axis=2).reshape(-1, 3, 3), np.stack([a, c, d], axis=2).reshape(-1, 3, 3))


def test_a_slight_crossing_is_noted(tmp_path):
    notes = solid_of(knot(2), tmp_path, fit=4).form.notes
    assert [note.routine for note in notes if "passes through itself" in note.text] == [False]


def bowl():
    return BALL.triangles[BALL.triangles_center[:, 2] < 0]


def moebius():
    turns = np.linspace(0, 2 * np.pi, 25)
    out = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns])
    across = 5 * (np.cos(turns / 2)[:, None] * out + np.sin(turns / 2)[:, None] * (0, 0, 1))
    a = 20 * out + across
    b = 20 * out - across
    return np.vstack([np.stack([a[:-1], b[:-1], b[1:]], axis=1), np.stack([a[:-1], b[1:], a[1:]], axis=1)])


REFUSED = {
    "a sheet": (soup(FLOOR), "no thickness"),
    "a double-sided sheet": (soup(FLOOR, turned(FLOOR)), "no thickness"),
    "one triangle": (soup(FLOOR[:1]), "no thickness"),
    "a tray with no wall": (soup(without(box(), (0, 0, 1))), "23% of its surface is missing"),
    "a bowl with no wall": (soup(bowl()), "of its surface is missing"),
    "a twisted band": (soup(moebius()), "no inside and outside"),
    "a deep crossing": (knot(6), "passes through itself"),
    "confetti": (soup(jittered(BALL.triangles, 0.3)), "Merge its vertices"),
    "half confetti": (soup(BOX, jittered(BALL.triangles, 0.3) + np.array([30, 0, 0])), "Merge its vertices"),
    "much confetti": (soup(jittered(BALL.subdivide().triangles, 0.3)), "Merge its vertices"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_it_is_refused_with_the_cause(name, tmp_path):
    mesh, cause = REFUSED[name]
    with pytest.raises(TeeterError, match=rf"it\.stl: .*{cause}"):
        solid_of(mesh, tmp_path, fit=4)


@pytest.mark.parametrize("seed", range(12))
def test_damage_at_random_never_gives_a_silent_wrong_mass(seed, tmp_path):
    random = np.random.default_rng(seed)
    whole = (cup(12), ell().subdivide(), BALL)[seed % 3]
    triangles = whole.triangles[random.random(len(whole.faces)) > random.choice([0.01, 0.05, 0.15])]
    try:
        solid = solid_of(soup(mixed(jittered(triangles, 0.0005), seed)), tmp_path, fit=5)
    except TeeterError:
        return
    is_warned = not all(note.routine for note in solid.form.notes)
    assert solid.volume == pytest.approx(whole.volume, rel=0.1 if is_warned else 0.002)


def test_only_what_is_not_routine_is_a_warning(tmp_path):
    soup(turned(without(box(), (1, 0, 0)))).export(tmp_path / "it.stl")
    with pytest.warns(TeeterWarning, match=r"it\.stl: Closed holes") as warned:
        piece_of("it", PieceTable.read({"mesh": "it.stl", "unit": "mm"}), tmp_path)
    assert len(warned) == 1


@pytest.mark.slow
def test_over_a_million_triangles(tmp_path):
    solid = solid_of(trimesh.creation.torus(20, 8, 1024, 512), tmp_path)
    assert solid.volume == pytest.approx(2 * math.pi**2 * 20 * 8**2, rel=1e-4)
    assert len(solid.surface.faces) <= 20_000


@pytest.mark.slow
def test_a_small_tangle_is_remeshed(tmp_path):
    solid = solid_of(soup(BALL.triangles, moebius() / 12), tmp_path)
    assert (solid.volume, "remeshed" in solid.form.notes[0].text) == (pytest.approx(BALL.volume, rel=0.01), True)
