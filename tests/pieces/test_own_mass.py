"""A piece's own mass, centre and inertia, in every judge and export; and pieces from a URDF or from memory."""

import io
import math
import tomllib
from pathlib import Path

import mujoco
import numpy as np
import pytest
import trimesh
from PIL import Image

import sim
from sim.pieces.sets import PieceTable, piece_of, read_set
from sim.scenario import write
from tests.meshes import box, colour_at, ell

SHAPES = {
    "box": {"box": [20, 20, 60]},
    "cylinder": {"cylinder": [20, 60]},
    "cut-out": {"outline": [[0, 0], [20, 0], [20, 60], [0, 60]], "thickness": 20},
    "mesh": {"mesh": box((20, 20, 60))},
}


def alone(shape, **own):
    return {
        "rules": ["standing"],
        "material": {"friction": 2},
        "pieces": {"it": shape | own},
        "step": [{"place": "it"}],
    }


@pytest.mark.parametrize("centre", [(4, 0, -15), (0, 4, -15)])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_low_centre_to_one_side(shape, centre, tmp_path, teeter):
    side = "right" if centre[0] else "back"
    tips = math.degrees(math.atan(6 / 15))
    with sim.World(alone(SHAPES[shape], mass=31, centre=centre, inertia=[9e3, 8e3, 2e3])) as world:
        world.place("it")
        world.settle()
        assert world.poses["it"].z == pytest.approx(15, abs=0.05)
        assert sum(contact.grams[2] for contact in world.contacts()) == pytest.approx(31, rel=0.01)
        assert world.balance().margins[side] == pytest.approx(tips, abs=0.2)
        world.save(tmp_path / "saved.toml")
    assert sim.balance(tmp_path / "saved.toml").margins[side] == pytest.approx(tips, abs=0.2)
    saved = tomllib.loads((tmp_path / "saved.toml").read_text())
    tilted = (sim.run(saved | {"step": [{"tilt": tips + more, "towards": side}]}) for more in (-1.5, 1.5))
    assert [result.legal for result in tilted] == [True, False]

    assert (
        teeter("export", "saved.toml", "--out", "it.xml")[0]
        == teeter("export", "saved.toml", "--out", "it.glb")[0]
        == 0
    )
    model = mujoco.MjModel.from_xml_path("it.xml")
    assert (model.body("it").mass[0], *model.body("it").inertia) == pytest.approx((0.031, 9e-6, 8e-6, 2e-6))
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, 200)
    assert data.body("it").xipos[2] == pytest.approx(0.015, abs=2e-4)
    assert trimesh.load_scene("it.glb").bounds[:, 1] == pytest.approx((0, 0.06), abs=1e-4)


@pytest.mark.parametrize("shape", [*SHAPES.values(), {"sphere": 40}])
@pytest.mark.parametrize("inertia", [[4e3, 5e3, 3e3], [4e3, 5e3, 3e3, 0, 900, 0]])
def test_a_torque_turns_it_as_its_inertia_says(shape, inertia):
    with sim.World(alone(shape, mass=20, inertia=inertia)) as world:
        world.add("it", sim.Pose(z=500))
        world.push("it", (0, 0, 1), at=(5, 0, 500))
        world.step(0.05)
        assert world.spins["it"][1] == pytest.approx(-math.degrees(5 * 9810 / 5e3 * 0.05), rel=0.01)
    assert sim.run(alone(shape, mass=20, inertia=inertia)).height == pytest.approx(shape.get("sphere", 60), abs=0.05)


def test_a_weighted_ball_rocks_about_its_low_point():
    with sim.World(alone({"sphere": 40}, centre=[0, 0, -8])) as world:
        world.place("it", angle=40)
        heights = [(world.step(), world.poses["it"].z)[1] for _ in range(40)]
    assert (min(heights), max(heights)) == pytest.approx((12, 20 - 8 * math.cos(math.radians(40))), abs=0.15)


def test_stand_weighs_by_mass_and_centre(tmp_path):
    pieces = {"bar": {"box": [60, 20, 10]}, "lead": {"box": [60, 20, 10], "centre": [-20, 0, 0]}}
    write.save({"pieces": pieces}, tmp_path / "set.toml")
    poses = [[(0, 0, 5, 0, 0, 0), (x, 0, 15, 0, 0, 0)] for x in (29, 31, -29)]
    assert sim.stand(["bar", "lead"], poses, pieces=tmp_path / "set.toml").tolist() == [True, False, True]


@pytest.mark.parametrize(
    ("own", "words"),
    [
        ({"mass": 3, "density": 500}, "both a mass and a density"),
        ({"centre": [0, 0, 31]}, "centre is outside"),
        ({"inertia": [9e-6, 9e-6, 4e-6]}, "far too small"),
        ({"inertia": [1e3, 1e3, 9e3]}, "sum of the other two"),
    ],
)
def test_what_cannot_be_is_refused(own, words):
    with pytest.raises(sim.TeeterError, match=words):
        sim.run(alone(SHAPES["box"], **own))


def urdf(geometry, inertia='ixx="9e-6" iyy="8e-6" izz="2e-6"', more=""):
    return f"""<robot name="r"><material name="red"><color rgba="1 0 0 1"/></material><link name="a">
    <inertial><origin xyz="0.1 0 0.015" rpy="0 0 1.5707963268"/><mass value="0.031"/><inertia {inertia}/></inertial>
    <visual><geometry><sphere radius="1"/></geometry><material name="red"/></visual>
    <collision><origin xyz="0.1 0 0.03"/><geometry>{geometry}</geometry></collision></link>{more}</robot>"""


@pytest.fixture
def bring(teeter, tmp_path):
    def call(text):
        (tmp_path / "urdf").mkdir(exist_ok=True)
        (tmp_path / "urdf/it.urdf").write_text(text)
        status, _, said = teeter("piece", "import", "urdf/it.urdf", "--solid", "--out", "set.toml", "--replace")
        return read_set(tmp_path / "set.toml")[0] if status == 0 else None, said

    return call


@pytest.mark.parametrize(
    "geometry",
    [
        '<box size="0.02 0.02 0.06"/>',
        '<cylinder radius="0.01" length="0.06"/>',
        '<mesh filename="package://thing/meshes/unit.stl" scale="0.02 0.02 0.06"/>',
    ],
)
def test_a_urdf_brings_its_scale_mass_centre_and_inertia(geometry, bring, tmp_path):
    (tmp_path / "meshes").mkdir()
    box((1, 1, 1)).export(tmp_path / "meshes/unit.stl")
    piece, said = bring(urdf(geometry))
    assert np.ptp(piece.corners, axis=0) == pytest.approx((20, 20, 60)), said
    assert (piece.mass(), piece.centre, piece.moments) == (31, (0, 0, -15), pytest.approx((8e3, 9e3, 2e3)))
    assert piece.colour == "#ff0000" or colour_at(piece, (0, 0, 45)) == pytest.approx((255, 0, 0))


def test_links_placeholders_and_joints_of_a_urdf(bring):
    cube = '<box size="0.02 0.02 0.06"/>'
    piece, said = bring(urdf(cube, 'ixx="1" iyy="1" izz="1"'))
    assert (piece.moments, "inertia cannot be" in said) == (None, True)
    foot = '<link name="b"><inertial><mass value="0.031"/></inertial><collision><geometry><box size=".04 .04 .01"/>'
    foot += '</geometry></collision></link><joint name="j" type="fixed"><origin xyz="0.1 0 -0.005"/>'
    foot += '<parent link="a"/><child link="b"/></joint>'
    piece, _ = bring(urdf(cube, more=foot))
    assert (piece.mass(), piece.furthest(np.array([0, 0, -1.0]))) == (62, pytest.approx(15))
    assert piece.moments == pytest.approx((8e3 + 6200, 9e3 + 6200, 2e3))
    assert "'j' moves" in bring(urdf(cube, more=foot.replace("fixed", "revolute")))[1]
    assert "not found" in bring(urdf('<mesh filename="gone.obj"/>'))[1]


def test_a_path_does_wherever_a_name_does(tmp_path):
    ell().export(tmp_path / "ell.stl")
    write.save({"pieces": {"bar": {"box": [60, 20, 30]}}}, tmp_path / "set.toml")
    scenario = {"use": [tmp_path / "set.toml"], "pieces": {"ell": {"mesh": tmp_path / "ell.stl", "unit": "mm"}}}
    scenario |= {"rules": ["standing"], "step": [{"place": "bar"}, {"place": "ell"}]}
    write.save(sim.run(scenario).scenario, tmp_path / "saved.toml")
    for number, subject in enumerate((scenario, tmp_path / "saved.toml")):
        study = {"scenario": subject, "trials": 1}
        assert sim.run_study(study, tmp_path / f"out {number}", workers=1).cells[0].rate == 1


def test_answers_show_themselves_in_a_notebook(screen):
    with sim.World() as world:
        world.place("tiger")
        world.settle()
        answers = {
            "A legal tower": sim.run("first-tower"),
            "Balanced": world.balance(),
            "It stands": sim.solve(["tiger", "goose"]),
            "1 piece": world,
            "shows tiger": world.render((64, 48), backdrop="plain"),
        }
        for words, answer in answers.items():
            assert (words in repr(answer), answer._repr_png_()[:4]) == (True, b"\x89PNG")
        assert len(np.unique(answers["shows tiger"].rgb[np.isinf(answers["shows tiger"].depth)][:50], axis=0)) == 1
    assert repr(world) == "<World: closed>"


@pytest.mark.slow
def test_a_film(teeter, screen):
    import av

    assert teeter("view", "first-tower", "--out", "it.mp4", "--size", "161x121", "--at", 1)[0] == 0
    with av.open("it.mp4") as file:
        frames = [frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)]
    assert (len(frames), frames[0].shape) == (90, (120, 160, 3))
    assert abs(frames[0].astype(int) - frames[29]).mean() > 1


def test_a_cut_out_keeps_its_colour_when_its_centre_leaves_its_middle_plane():
    table = PieceTable.read(SHAPES["cut-out"] | {"colour": "#cc3333", "centre": [0, 3, 0]})
    skin = Image.open(io.BytesIO(piece_of("it", table, Path()).surface.texture))
    assert skin.getpixel((skin.width // 2, skin.height // 4)) == (0xCC, 0x33, 0x33)
