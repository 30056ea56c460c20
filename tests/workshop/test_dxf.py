import math

import ezdxf
import pytest

from tests.workshop.boot import BOOT, alike

CORNERS = list(BOOT.exterior.coords)


def drawn(version="R2010", units=4):
    document = ezdxf.new(version, units=units)
    return document, document.modelspace()


@pytest.mark.parametrize("version", ["R12", "R2000", "R2007", "R2018"])
@pytest.mark.parametrize("form", ["asc", "bin"])
def test_loose_lines_in_any_order_that_nearly_close(version, form, imported):
    document, space = drawn(version)
    for number in (3, 0, 5, 1, 4, 2):
        (x, y), (u, v) = CORNERS[number : number + 2]
        ends = [(x, y), (u + (x - u) * 0.004 * (-1) ** number, v + (y - v) * 0.004 * (-1) ** number)]
        space.add_line(*ends[:: (-1) ** (number // 2)])
    space.add_text("boot")
    document.layers.add("guides").off()
    space.add_circle((0, 0), 90, {"layer": "guides"})
    document.saveas("boot.dxf", fmt=form)
    _, outline, notes = imported("boot.dxf")
    assert (alike(outline), "Closed" in notes, "1 TEXT" in notes) == (True, True, True)


def test_arcs_bulges_splines_and_holes(imported):
    document, space = drawn()
    space.add_lwpolyline([(30, 0, 0), (0, 0, -1), (0, 20, 0)], "xyb")
    space.add_open_spline([(0, 20), (15, 35), (30, 20)], 2)
    space.add_arc((-30, 10), 10, 90, 270, dxfattribs={"extrusion": (0, 0, -1)})  # As mirroring leaves it.
    space.add_circle((15, 10), 4)
    document.saveas("pill.dxf")
    assert imported("pill.dxf")[1].area == pytest.approx(600 + 100 * math.pi + 150 - 16 * math.pi, rel=0.005)


def test_a_block_in_inches(imported):
    document, space = drawn(units=1)
    document.blocks.new("boot").add_polyline2d(CORNERS[:-1], close=True)
    space.add_blockref("boot", (5, 5), {"xscale": 1 / 25.4, "yscale": 1 / 25.4})
    document.saveas("boot.dxf")
    assert alike(imported("boot.dxf")[1])


def test_a_drawing_sheet_with_a_frame_and_centre_lines(imported):
    document, _ = drawn()
    sheet = document.active_layout()
    document.linetypes.add("CENTER", [2, 1, -1])
    document.layers.add("axes", linetype="CENTER")
    sheet.add_lwpolyline(CORNERS)
    sheet.add_lwpolyline([(-50, -50), (200, -50), (200, 150), (-50, 150)], close=True)
    sheet.add_line((30, -9), (30, 40), {"layer": "axes"})
    sheet.add_line((-9, 20), (50, 20), {"linetype": "CENTER"})
    document.saveas("boot.dxf")
    _, outline, notes = imported("boot.dxf")
    assert (alike(outline), "dashed lines: 2" in notes, "--keep-background" in notes) == (True, True, True)
    assert imported("boot.dxf", None, "--keep-background")[1].bounds == pytest.approx((0, 0, 250, 200))


def test_padded_lines(imported, tmp_path):
    document, space = drawn()
    space.add_lwpolyline(CORNERS)
    document.saveas("boot.dxf")
    assert alike(imported("boot.dxf", (tmp_path / "boot.dxf").read_text("utf-8").replace("\n", "  \r\n"))[1])


def test_a_stated_unit_that_makes_no_toy_is_questioned(imported):
    document, space = drawn(units=5)
    space.add_lwpolyline(CORNERS)
    document.saveas("boot.dxf")
    assert "makes it 400 mm across" in imported("boot.dxf")[2]


def test_bad_files_are_refused(refused, tmp_path):
    def text(document):
        document.saveas("made.dxf")
        return (tmp_path / "made.dxf").read_bytes()

    document, space = drawn()
    assert "no closed shape" in refused("empty.dxf", text(document))
    space.add_lwpolyline(CORNERS[:-1])
    assert "open between" in refused("open.dxf", text(document))
    for content in (b"", text(document)[:-900], b"AC1027\0\0"):
        assert "not a valid DXF" in refused("bad.dxf", content)
    document.blocks.new("self").add_blockref("self", (0, 0))
    space.add_blockref("self", (0, 0))
    assert "50 deep" in refused("deep.dxf", text(document))
    assert "50,000 entities" in refused("long.dxf", "0\nSECTION\n" + "0\nLINE\n" * 50_001 + "0\nEOF")
    document, space = drawn()
    document.blocks.new("dot").add_circle((0, 0), 1)
    space.add_blockref("dot", (0, 0)).grid((3000, 3000), (3, 3))
    assert "50,000 entities" in refused("many.dxf", text(document))
