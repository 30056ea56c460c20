import csv
import json
import os
import shutil
import signal
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image

import sim
from sim.dataset import towers
from sim.dataset.folder import Folder
from sim.dataset.recipe import Recipe
from sim.dataset.run import run
from sim.pieces.animals import animal
from sim.pieces.sets import table
from sim.scenario import write
from sim.scenario.scenario import load
from tests.processes import cluster, started, until

FORMATS = Path(__file__).parents[1] / "data/formats"
SMALL = ("--size", "96x64", "--seed", 3)
TOWERS = 20


def make(path, towers=TOWERS, **where):
    folder = Folder(path, Recipe.of(None, 3, (96, 64), None), towers)
    run(folder, **{"processes": None, "scheduler": None} | where, progress=lambda *_: None)
    return path


@pytest.fixture(scope="module")
def truth(tmp_path_factory):
    """One worker, undisturbed."""
    return make(tmp_path_factory.mktemp("truth"), processes=1)


def rows(folder):
    with (folder / "metadata.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder): path.read_bytes() for path in files}


def check_labels(folder):
    for row in rows(folder):
        stands = row["stands"] == "True"
        result = sim.run(folder / row["scenario"])
        assert (result.passed, result.legal, max(result.moved.values()) < 0.5) == (True, stands, stands)
        balance = sim.balance(folder / row["scenario"])
        assert (balance.balanced, float(row["tipping_margin"]) > 0) == (stands, stands)
        assert balance.tilt_margin == pytest.approx(float(row["tilt_margin"]), abs=0.001)
        assert balance.weakest == (row["joint_lower"], row["joint_upper"], row["joint_fails"])


def margin_by_moments(blocks):
    """Level faces touch where their shadows overlap."""
    shadows = [shapely.multipoints(each.corners[:, :2]).convex_hull for each in blocks]
    margins = []
    for level, upper in enumerate(blocks):
        face = shadows[level] & shadows[max(0, level - 1)]
        above = blocks[level:]
        x, y, z = np.average([each.pose.position for each in above], 0, [each.piece.volume for each in above])
        inside = face.boundary.distance(shapely.Point(x, y)) * (1 if face.contains(shapely.Point(x, y)) else -1)
        margins.append(np.degrees(np.arctan2(inside, z - upper.bottom)))
    return min(margins)


@pytest.mark.slow
def test_labels_agree_with_both_judges_and_with_a_sum_of_moments(truth):
    check_labels(truth)
    for row in rows(truth):
        assert float(row["tipping_margin"]) == pytest.approx(
            margin_by_moments(load(truth / row["scenario"]).start), abs=0.02
        )


def test_it_is_even_and_its_splits_share_no_pieces(truth):
    assert Counter((row["pieces"], row["stands"]) for row in rows(truth)) == {
        (str(count), label): 2 for count in range(2, 7) for label in ("True", "False")
    }
    assert {row["stands"] for row in rows(truth)[::2]} == {"True", "False"}
    by_pieces = {}
    for row in rows(truth):
        by_pieces.setdefault(tuple(load(truth / row["scenario"]).own.values()), []).append(row)
    for one, other in by_pieces.values():
        assert (one["split"], one["pair"]) == (other["split"], other["pair"])
        assert one["stands"] != other["stands"]
    for split in ("train", "validation", "test"):
        named = [f"{split}/{row['file_name']}" for row in rows(truth / split)]
        assert named == [row["file_name"] for row in rows(truth) if row["split"] == split]


def test_each_number_of_pieces_is_split_alike():
    for tallest in range(2, 11):
        recipe = Recipe.of(None, 0, (16, 16), tallest)
        counts = Counter((recipe.count(pair), recipe.split(pair)) for pair in range(10 * (tallest - 1)))
        assert {(split, count) for (_, split), count in counts.items()} == {
            ("train", 8),
            ("validation", 1),
            ("test", 1),
        }


def test_the_matrices_take_each_pixel_of_the_mask_to_its_block(truth):
    for row in rows(truth):
        mask = np.array(Image.open(truth / row["mask_file_name"]))
        depth = np.array(Image.open(truth / row["depth_file_name"]))
        assert Image.open(truth / row["file_name"]).size == mask.shape[::-1] == (96, 64)
        assert mask[1:-1, 1:-1].sum() == mask.sum()  # Nothing touches the edge.
        intrinsics, extrinsics = (np.array(json.loads(row[key])) for key in ("intrinsics", "extrinsics"))
        for number, placed in enumerate(load(truth / row["scenario"]).start, 1):
            ys, xs = np.nonzero(mask == number)
            seen = np.linalg.solve(intrinsics, [xs, ys, np.ones_like(xs)]).T * depth[ys, xs, None]
            points = (seen - extrinsics[:3, 3]) @ extrinsics[:3, :3]
            own = (points - placed.pose.position) @ placed.pose.rotation
            assert (abs(own) - np.divide(placed.piece.sides, 2)).max() == pytest.approx(0, abs=0.1)


def test_towers_on_which_the_judges_differ_are_left_out_and_counted(monkeypatch):
    doubted = []

    def verdict(layout, truly=towers.simulated_verdict):
        if len(doubted) < 2:
            doubted.append(layout)
            return None
        return truly(layout)

    monkeypatch.setattr(towers, "simulated_verdict", verdict)
    pair = towers.make_pair([], 3, np.random.default_rng(1))
    assert pair.left_out == 2
    assert not any(tower.layout in doubted for tower in pair.towers)


@pytest.mark.slow
def test_it_goes_on_after_a_kill_and_damage_and_grows_to_the_same_files(truth, tmp_path, teeter):
    out = tmp_path / "out"
    with started("sim", "dataset", "--out", out, "--towers", 15, *SMALL, "--workers", 2) as process:
        until(lambda: (out / "journal.jsonl").read_bytes().count(b"\n") >= 2)
        os.killpg(process.pid, signal.SIGKILL)
    with (out / "journal.jsonl").open("ab") as journal:
        journal.write(b'{"rows": [{"file_')
    (out / f"train/.{'0' * 32}.part").touch()
    first = (out / "train/000001.png").stat().st_mtime_ns
    status, told, _ = teeter("dataset", "--out", out, "--towers", 15, *SMALL, "--json")
    assert (status, json.loads(told)["towers"], len(rows(out)), len(list(out.rglob("*.toml")))) == (0, 15, 15, 15)
    (out / rows(out)[10]["mask_file_name"]).unlink()
    assert contents(make(out, processes=3)) == contents(truth)
    assert (out / "train/000001.png").stat().st_mtime_ns == first


@pytest.mark.slow
def test_going_on_mends_only_what_is_damaged_and_keeps_the_cards_edits(truth, tmp_path, teeter):
    out = tmp_path / "out"
    assert teeter("dataset", "--out", out, "--towers", 8, *SMALL, "--workers", 1)[0] == 0
    card = out / "README.md"
    card.write_text(card.read_text("utf-8").replace("# Towers that", "# Our towers that") + "\nCite us.\n", "utf-8")
    first, _, second, _, third, _, sound, _ = rows(out)
    for name in (first["file_name"], second["mask_file_name"], third["depth_file_name"]):
        (out / name).write_bytes((out / name).read_bytes()[:-30])
    untouched = (out / sound["file_name"]).stat().st_mtime_ns

    found = contents(make(out))
    whole = contents(truth)
    edited = whole.pop(Path("README.md")).replace(b"# Towers that", b"# Our towers that") + b"\nCite us.\n"
    assert (found.pop(Path("README.md")), found) == (edited, whole)
    assert (out / sound["file_name"]).stat().st_mtime_ns == untouched


@pytest.mark.slow
def test_a_cluster_gives_the_same_files(truth, tmp_path):
    with cluster(tmp_path, workers=1, threads=2) as (address, _):
        assert contents(make(tmp_path / "out", scheduler=address)) == contents(truth)


@pytest.mark.slow
def test_cut_outs_and_solids_with_names_that_stay_text(teeter):
    pieces = {"=Bär": table(animal("tiger")), "log": {"cylinder": [30, 20]}, "ball": {"sphere": 20}}
    write.save({"pieces": pieces | {"slab": {"box": [50, 30, 10], "density": 2000}}}, Path("set.toml"))
    assert teeter("dataset", "--out", "out", "--towers", 12, "--pieces", "set.toml", "--tallest", 3, *SMALL)[0] == 0
    Path("set.toml").unlink()
    names = {placed.piece.name for row in rows(Path("out")) for placed in load(Path("out", row["scenario"])).start}
    assert {"=Bär", "log", "slab"} <= names
    assert [sim.run(Path("out", row["scenario"])).legal for row in rows(Path("out"))].count(True) == 6
    assert not any(value.startswith("=") for row in rows(Path("out")) for value in row.values())


@pytest.mark.slow
def test_our_animals(teeter):
    assert teeter("dataset", "--out", "out", "--towers", 6, "--pieces", "herd", *SMALL)[0] == 0
    check_labels(Path("out"))


def test_format_1_goes_on(tmp_path, teeter):
    folder = shutil.copytree(FORMATS / "dataset-1", tmp_path / "folder")
    before = {path: data for path, data in contents(folder).items() if path.parent.name}
    assert teeter("dataset", "--out", folder, "--towers", 4, "--size", "32x32", "--workers", 1)[0] == 0
    assert before.items() <= contents(folder).items()
    check_labels(folder)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--towers", 0], "1 to 999,999"),
        (["--towers", 10, *SMALL], "more than 10 towers"),
        (["--towers", 30], "not the same seed, size"),
        (["--towers", 30, "--size", "8x8"], "16 to 4096"),
        (["--towers", 30, "--tallest", 1], "tallest"),
        (["--towers", 30, "--pieces", "nowhere.toml"], "nowhere.toml"),
    ],
)
def test_a_refusal_leaves_the_folder_alone(arguments, words, truth, teeter):
    before = contents(truth)
    status, _, err = teeter("dataset", "--out", truth, *arguments)
    assert (status, words in err, contents(truth)) == (2, True, before)


@pytest.mark.slow
def test_another_readme_is_not_overwritten_and_balls_make_no_towers(teeter):
    Path("README.md").write_text("Mine")
    assert "README.md would be overwritten" in teeter("dataset", "--out", ".", "--towers", 2)[2]
    write.save({"pieces": {"ball": {"sphere": 20}}}, Path("set.toml"))
    status, _, err = teeter("dataset", "--out", "out", "--towers", 2, "--pieces", "set.toml", "--workers", 1)
    assert (status, "no 2 of these pieces made a tower" in err) == (2, True)
    assert teeter("dataset", "--out", "out", "--towers", 2, *SMALL)[0] == 0
