"""A small file of each kind that makers' programs write. The figures in expected.json are model-labelled."""

import json
from pathlib import Path

import pytest

CASES = Path(__file__).parents[1] / "data/import"
EXPECTED = json.loads((CASES / "expected.json").read_text("utf-8"))

REFUSED = ["3mf-beam-lattice.3mf", "3mf-sliced.3mf"]
MEASURED = [name for name, case in EXPECTED.items() if "width" in case]

SAVINGS = {
    "as it is": lambda text: text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no last new line": lambda text: text.rstrip().encode(),
}


def check(outline, case):
    assert outline.bounds[2:] == pytest.approx((case["width"], case["height"]), abs=0.2)
    assert len(outline.interiors) == case["holes"]
    if "area" in case:
        assert outline.area == pytest.approx(case["area"], rel=0.01)


def test_every_case_is_tested():
    assert {*REFUSED, *MEASURED, "crossed-outline.dxf", "expected.json"} == {path.name for path in CASES.iterdir()}


@pytest.mark.parametrize("name", MEASURED)
def test_its_figures_however_it_is_saved(name, imported):
    data = (CASES / name).read_bytes()
    for content in [data] if name.endswith("3mf") else [save(data.decode()) for save in SAVINGS.values()]:
        check(imported(name, content)[1], EXPECTED[name])


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_be_read_is_named(name, refused):
    error = refused(name, (CASES / name).read_bytes())
    assert EXPECTED[name]["refuse"] in error.removeprefix(f"error: {name}")


def test_a_crossed_outline_is_told_in_its_own_coordinates(imported):
    _, outline, notes = imported(CASES / "crossed-outline.dxf")
    assert "crosses itself near (25.8, 16.2)" in notes
    assert outline.area == pytest.approx(30 * 25.8 / 2, abs=0.1)


@pytest.mark.parametrize(
    ("name", "flags", "area"),
    [
        ("edge-slot.svg", "--touching join", 1800),
        ("shared-edge.svg", "--touching join", 1800 + 450),
        ("engraving-cut.dxf", "--cut all", 1700 - 126),
        ("filled-hole.svg", "--cut none", (48 + 0.03) * (12 + 0.03) + 16 * 24),
        ("thick-cut-line.svg", "--cut none", 450 + 100 / 2),
        ("plate-as-frame.svg", "--drop-background", 72),
        ("sheet-kept.dxf", "--keep-background", 297 * 210 - 277 * 190 + 100 * 30),
    ],
)
def test_the_flag_that_a_note_names_gives_the_other_reading(name, flags, area, imported):
    assert flags in imported(CASES / name)[2]
    assert imported(CASES / name, None, *flags.split())[1].area == pytest.approx(area, rel=0.005)
