"""A mesh is split once, and what is saved needs no mesh file."""

import base64
import io
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import trimesh

import sim
from sim.errors import TeeterError
from sim.pieces.meshes import shaping, store
from sim.pieces.meshes.cache import PACKED, from_text, pack, to_text
from sim.pieces.sets import read_set
from tests.meshes import box, colour_at, cup, ell, halves, load, solid_of, textured

ROOT = Path(__file__).parents[3]
SCENARIO = """
[pieces.ell]
mesh = "it.stl"
unit = "mm"

[[step]]
place = "ell"
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TEETER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def splits(monkeypatch):
    """Gains an entry for each."""
    calls = []
    split = shaping.split
    monkeypatch.setattr(shaping, "split", lambda *given: calls.append(given) or split(*given))
    return calls


def python(code, folder, **variables):
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | variables
    return subprocess.check_output([sys.executable, "-c", code], cwd=folder, env=environment, text=True, timeout=300)


def test_it_is_split_once_wherever_its_file_is(tmp_path, splits):
    first = solid_of(ell(), tmp_path)
    moved = (tmp_path / "it.stl").rename(tmp_path / "moved.stl")
    assert (load(moved), len(splits)) == (first, 1)


@pytest.mark.parametrize("keys", [{"fit": 5}, {"up": "y"}, {"unit": "cm"}, {"height": 30}])
def test_other_keys_make_another_solid(keys, tmp_path):
    assert pack(solid_of(ell(), tmp_path).form) != pack(load(tmp_path / "it.stl", **keys).form)


def test_a_changed_mesh_is_noticed(tmp_path):
    assert [solid_of(box((side, 10, 10)), tmp_path).volume for side in (20, 30)] == pytest.approx([2000, 3000])


def test_a_changed_buffer_is_noticed(tmp_path):
    assert solid_of(box(), tmp_path, "it.gltf").volume == pytest.approx(24_000)
    text = (tmp_path / "it.gltf").read_bytes()
    box((40, 30, 10)).export(tmp_path / "it.gltf")
    (tmp_path / "it.gltf").write_bytes(text)
    assert load(tmp_path / "it.gltf").volume == pytest.approx(12_000)


def test_a_texture_that_changes_goes_or_comes_back_is_noticed(tmp_path):
    solid_of(textured(box(), halves("red", "red")), tmp_path, "it.obj")
    [texture] = tmp_path.glob("*.png")
    halves("blue", "blue").save(texture)
    assert colour_at(load(tmp_path / "it.obj"), (0, 0, 10)) == pytest.approx((0, 0, 255), abs=3)
    texture.unlink()
    assert load(tmp_path / "it.obj").surface.texture is None
    halves("lime", "lime").save(texture)
    assert colour_at(load(tmp_path / "it.obj"), (0, 0, 10)) == pytest.approx((0, 255, 0), abs=3)


DAMAGE = {
    "empty": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "overwritten": lambda data: data[:200] + bytes(100) + data[300:],
    "no text": lambda data: b"\xff\xfe\xfd" + data,
    "a number": lambda data: b"5" + data[2:],
    "a list": lambda data: b"[1]" + data[2:],
    "a name that cannot be": lambda data: b'{"%s": null}' % (b"x" * 5000) + data[2:],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_made_anew(damage, tmp_path, cache):
    first = solid_of(box(), tmp_path)
    whole = {entry: entry.read_bytes() for entry in cache.glob("solids/*")}
    for entry, data in whole.items():
        entry.write_bytes(DAMAGE[damage](data))
    assert load(tmp_path / "it.stl") == first
    assert {entry: entry.read_bytes() for entry in cache.glob("solids/*")} == whole


def test_another_size_or_way_up_needs_no_new_split(tmp_path, splits):
    first = solid_of(cup(8), tmp_path)
    for keys in ({"up": "-y"}, {"turn": 33}, {"unit": "cm"}, {"height": 7}):
        other = load(tmp_path / "it.stl", **keys)
        assert other.form.strays / other.reach == pytest.approx(first.form.strays / first.reach)
    assert len(splits) == 1


def test_the_cache_forgets_what_was_used_longest_ago(cache, monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES", 3500)
    entries = [store.Entry(number, b"") for number in range(4)]
    for age, entry in enumerate(entries[:3]):
        entry.write(bytes(1000))
        os.utime(entry._path, (age, age))
    entries[0].read()
    entries[3].write(bytes(1000))
    assert [bool(entry.read()) for entry in entries] == [True, False, True, True]


@pytest.mark.slow
def test_a_forked_worker_can_split_after_its_parent(tmp_path):
    for sides in (200, 300):
        trimesh.creation.torus(20, 8, sides, 60).export(tmp_path / f"{sides}.stl")
    code = """
import multiprocessing, pathlib
from tests.meshes import load
def parts(name): return len(load(pathlib.Path(name)).form.parts)
print(parts("200.stl"), multiprocessing.get_context("fork").Pool(1).apply(parts, ["300.stl"]))
"""
    assert min(map(int, python(code, tmp_path, OMP_NUM_THREADS="4").split())) > 5


def test_a_cache_that_cannot_be_written_does_no_harm(tmp_path, cache, splits):
    cache.write_text("This is no folder.")
    assert solid_of(box(), tmp_path).volume == pytest.approx(24_000)
    assert (load(tmp_path / "it.stl").volume, len(splits)) == (pytest.approx(24_000), 1)


def test_a_second_run_loads_no_mesh_library(tmp_path):
    solid_of(ell(), tmp_path)
    (tmp_path / "run.toml").write_text(SCENARIO)
    loaded = python("import sim, sys; sim.run('run.toml'); print(*sys.modules)", tmp_path).split()
    assert {"trimesh", "manifold3d", "igl", "matplotlib"} & set(loaded) == set()


@pytest.mark.slow
def test_every_process_gets_the_same_parts(tmp_path):
    cup().export(tmp_path / "it.stl")
    (tmp_path / "set.toml").write_text("[pieces.cup]\nmesh = 'it.stl'\nunit = 'mm'\nfit = 1.5")
    code = "import pathlib, sim.pieces.sets as sets; print(sets.read_set(pathlib.Path('set.toml'))[0].form.digest)"
    digests = [python(code, tmp_path, OMP_NUM_THREADS=n, TEETER_CACHE=n, PYTHONHASHSEED=n) for n in ("1", "4")]
    [here] = read_set(tmp_path / "set.toml")
    assert digests == [f"{here.form.digest}\n"] * 2
    assert len(here.form.parts) > 5


def forget(folder):
    (folder / "it.stl").unlink()
    for entry in folder.glob("cache/solids/*"):
        entry.unlink()


def test_a_saved_world_needs_no_mesh_file(tmp_path):
    ell().export(tmp_path / "it.stl")
    (tmp_path / "run.toml").write_text(SCENARIO)
    with sim.World(tmp_path / "run.toml") as world:
        world.place("ell", x=30)
        world.settle()
        world.save(tmp_path / "saved.toml")
    forget(tmp_path)
    assert sim.run(tmp_path / "saved.toml").poses["ell"].position == pytest.approx((30, 0, 7), abs=0.1)


def test_a_study_goes_on_without_the_mesh_file(tmp_path, teeter):
    ell().export(tmp_path / "it.stl")
    (tmp_path / "run.toml").write_text(SCENARIO)
    (tmp_path / "study.toml").write_text("scenario = 'run.toml'\ntrials = 4\nnoise = { x = 1 }")
    assert teeter("study", "study.toml", "--out", "out", "--workers", 1)[0] == 0
    with closing(sqlite3.connect(tmp_path / "out/study.sqlite")) as database, database:
        assert database.execute("DELETE FROM trials WHERE trial > 1").rowcount > 1  # As if it had been stopped.
    forget(tmp_path)
    status, out, err = teeter("study", "out", "--workers", 1, "--json")
    assert status == 0, err
    assert (json.loads(out)["trials"], json.loads(out)["successes"]) == (4, 4)
    assert teeter("trial", "out", 3, "--out", "trial.toml")[0] == 0
    assert sim.run(tmp_path / "trial.toml").poses["ell"].z == pytest.approx(7, abs=0.1)


def test_a_packed_solid_of_format_1_still_opens():
    [solid] = read_set(ROOT / "tests/data/formats/solids-1.toml")
    assert (solid.volume, len(solid.form.parts)) == (pytest.approx(5000), 2)
    assert trimesh.Trimesh(solid.surface.vertices, solid.surface.faces).extents == pytest.approx((40, 10, 20))
    assert colour_at(solid, (-12, 0, 13)) == pytest.approx((255, 0, 0), abs=6)


def repacked(form, **changes):
    arrays = dict(np.load(io.BytesIO(pack(form))))
    facts = json.loads(arrays["facts"].tobytes())
    for key, change in changes.items():
        within = facts if key in facts else arrays
        within[key] = change(within[key])
    arrays["facts"] = np.frombuffer(json.dumps(facts).encode(), np.uint8)
    file = io.BytesIO()
    np.savez(file, **arrays)
    return PACKED + base64.b64encode(file.getvalue()).decode()


BROKEN = {
    "empty": lambda form: PACKED,
    "cut short": lambda form: to_text(form)[:-41],
    "mistyped": lambda form: to_text(form)[:150] + "AAAAAAAA" + to_text(form)[158:],
    "not ASCII": lambda form: to_text(form) + "é",
    "no mass": lambda form: repacked(form, volume=lambda _: 0),
    "endless mass": lambda form: repacked(form, volume=lambda _: float("inf")),
    "no fit": lambda form: repacked(form, fit=lambda _: float("nan")),
    "no inertia": lambda form: repacked(form, tensor=lambda tensor: tensor * np.nan),
    "far corners": lambda form: repacked(form, corners=lambda corners: corners * 1e9),
    "flat parts": lambda form: repacked(form, corners=lambda corners: corners * (1, 1, 0)),
    "missing vertices": lambda form: repacked(form, faces=lambda faces: faces + 99),
    "negative faces": lambda form: repacked(form, faces=lambda faces: faces - 3),
    "no faces": lambda form: repacked(form, faces=lambda faces: faces[:0]),
    "no picture": lambda form: repacked(form, texture=lambda texture: texture[:300]),
    "nowhere in the picture": lambda form: repacked(form, uv=lambda uv: uv * np.nan),
}


@pytest.mark.parametrize("damage", BROKEN)
def test_a_damaged_packed_solid_is_an_error(damage):
    [solid] = read_set(ROOT / "tests/data/formats/solids-1.toml")
    assert from_text(repacked(solid.form)) == solid.form
    with pytest.raises(TeeterError, match="pieces, it: this packed solid is damaged"):
        sim.run({"pieces": {"it": {"mesh": BROKEN[damage](solid.form)}}, "step": [{"place": "it"}]})


def test_a_newer_packed_solid_asks_for_an_upgrade(tmp_path):
    with pytest.raises(TeeterError, match=r"format 2.*Upgrade"):
        from_text(repacked(solid_of(box(), tmp_path).form, format=lambda _: 2))
