"""Whatever the search picks, the animal stays itself, and its file stays its owner's."""

import tomllib

import pytest
import shapely
from shapely import Polygon

from benchmarks.fixtures.flaws import FLAWED, arc
from benchmarks.fixtures.shapes import block
from sim.mend.changes import Edit, SetFile, changes_to
from sim.pieces.animals import animal
from sim.pieces.sets import read_set, table
from sim.scenario import write
from sim.workshop.facts import THINNEST, thin_parts

RING = {"outline": arc(100, -50, 20, 20), "holes": [arc(100, -50, 14, 14)], "thickness": 9, "density": 900}
PIECES = FLAWED | {"ring": RING, "goose": table(animal("goose"))}


def set_with(piece, folder):
    write.save({"pieces": {"it": piece, "b": block(30, 10)}}, folder / "set.toml")
    return SetFile.read(folder / "set.toml")


def wood(entry):
    return Polygon(entry["outline"], entry.get("holes"))


def paint(entry, colour):
    return shapely.union_all([wood(patch) for patch in entry.get("paint", ()) if patch["colour"] == colour])


@pytest.mark.parametrize("name", PIECES)
@pytest.mark.slow
def test_every_change_is_small_keeps_the_paint_and_can_be_cut(name, tmp_path):
    file = set_with(PIECES[name], tmp_path)
    old = tomllib.loads(file.text)["pieces"]["it"]
    thin_before = sum(part.area for part in thin_parts(file.drawings["it"].piece))
    changes = list(changes_to(file.drawings["it"]))
    assert len(changes) >= 20
    for change in changes[::4]:
        new = tomllib.loads(file.text_with(change.after, ""))["pieces"]["it"]
        changed = (wood(old) ^ wood(new)).area / wood(old).area
        assert 0.02 < changed <= 0.1
        assert changed == pytest.approx(change.share)
        assert len(new.get("holes", ())) == len(old.get("holes", ()))
        assert all(new[key] == old[key] for key in old.keys() - {"outline", "holes", "paint"})
        assert wood(new).buffer(-0.45 * THINNEST).geom_type == wood(old).buffer(-0.45 * THINNEST).geom_type
        assert sum(part.area for part in thin_parts(change.after.piece)) <= thin_before + 1
        for colour in {patch["colour"] for patch in old.get("paint", ())}:
            kept = wood(old) & wood(new)
            assert ((paint(old, colour) ^ paint(new, colour)) & kept).area < 0.1
            assert (paint(new, colour) & kept).area > 0.5 * (paint(old, colour) & wood(old)).area


@pytest.mark.parametrize(
    ("words", "x", "z"), [("underside", 0, -1), ("top", 0, 1), ("left side", -1, 0), ("upper right", 1, 1)]
)
def test_a_change_is_where_its_words_say(words, x, z, tmp_path):
    drawing = set_with({"outline": arc(0, 0, 20, 20, step=5)}, tmp_path).drawings["it"]
    flat = next(change for change in changes_to(drawing) if str(change) == f"a flat on its {words}")
    cut = (flat.before.outline - flat.after.outline).centroid
    assert (round(cut.x / 18), round(cut.y / 18)) == (x, z)
    assert str(Edit("a notch", -90)) == "a notch on its right side"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_rest_of_the_file_stays_as_it_was_written(newline, tmp_path):
    lines = [
        "# Für Oma",
        "[pieces]",
        "slab = { outline = [[0,0], [30,0], [30,10], [0,10]] }  # beech",
        '"Bär" = { outline = [[0,0], [30,0], [15,30]], colour = "#aa0000" }  # to do',
    ]
    (tmp_path / "set.toml").write_bytes(newline.join([*lines, ""]).encode("utf-8-sig"))
    file = SetFile.read(tmp_path / "set.toml")
    change = next(changes_to(file.drawings["Bär"]))
    text = file.text_with(change.after, "Changed.")
    assert text.split(newline)[:4] == ["# Changed.", *lines[:3]]
    assert text.endswith(f'colour = "#aa0000" }}  # to do{newline}')
    (tmp_path / "new.toml").write_bytes(text.encode())
    assert read_set(tmp_path / "new.toml")[1] == change.after.piece


def test_only_what_is_underneath_is_called_a_foot():
    called = [str(Edit("a wider foot", side)) for side in range(0, 360, 45)]
    assert {"foot" in name for name in called} == {True, False}
    assert all(("foot" in name) == ("under" in name or "lower" in name) for name in called)
