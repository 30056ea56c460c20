"""The rules for drawings to cut, on more than the cases."""

import math

import ezdxf
import numpy as np
import pytest
import shapely
from hypothesis import example, given
from hypothesis import strategies as st
from shapely.affinity import rotate

from sim.pieces.areas import Mark
from sim.pieces.units import Unit
from sim.workshop.drawings.cutting import cut_along
from sim.workshop.sketch import ImportOptions, Sketch
from tests.workshop.boot import BOOT, HAIR, PATH, D, alike, svg

HOLED = BOOT - shapely.box(4, 4, 10, 12)
CORNERS = list(BOOT.exterior.coords)
INKSCAPE = 'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'


def wood(lines):
    blank = Sketch(shapely.Polygon(), [], Unit(1), [])
    return shapely.union_all(cut_along([Mark(lines, "#ff0000")], blank, ImportOptions(name="it")).wood)


@given(st.integers(0, 10**6), st.booleans())
@example(seed=221694, exploded=False)  # Three of its guides enclose a triangle beside the piece.
def test_open_lines_never_add_or_remove_wood(seed, exploded):
    rng = np.random.default_rng(seed)
    shape = rotate(HOLED, rng.uniform(0, 360))
    rings = [np.array(ring.coords) for ring in (shape.exterior, *shape.interiors)]
    lines = [ring[n : n + 2] for ring in rings for n in range(len(ring) - 1)] if exploded else rings
    # Each runs right across the piece, and ends well clear of the others.
    turns = (np.arange(4) + rng.uniform(0.2, 0.8, 4)) * np.pi / 4
    ends = 45 * np.column_stack([np.cos(turns), np.sin(turns)])
    guides = [np.array([end, -end]) + shape.centroid.coords[0] + rng.uniform(-3, 3, 2) for end in ends]
    assert (wood([*lines, *guides, lines[0][::-1]]) ^ shape).area < 1e-6


@given(st.floats(0, 360), st.integers(1, 6))
def test_shapes_within_shapes_are_holes_and_wood_in_turn(angle, count):
    shapes = [rotate(shapely.Point(0, 0).buffer(30 - 4 * number, 2), angle) for number in range(count)]
    area = sum(shape.area * (-1) ** number for number, shape in enumerate(shapes))
    assert wood([np.array(shape.exterior.coords) for shape in shapes]).area == pytest.approx(area)


@given(st.floats(0, 360))
def test_a_flush_slot_opens_at_any_angle_in_spite_of_rounding(angle):
    shapes = [rotate(shape, angle, origin=(0, 0)) for shape in (BOOT, shapely.box(25, 0, 29, 6))]
    cut = wood([np.array(shape.exterior.coords).round(3) for shape in shapes])
    assert (cut.area, len(cut.interiors)) == (pytest.approx(700 - 24, abs=0.5), 0)


def test_lines_that_run_past_their_corners_are_an_outline_but_no_hole():
    def overshooting(shape, by):
        corners = np.array(shape.exterior.coords)
        steps = np.diff(corners, axis=0)
        steps *= by / np.linalg.norm(steps, axis=1, keepdims=True)
        return list(np.stack([corners[:-1] - steps, corners[1:] + steps], axis=1))

    assert alike(wood(overshooting(BOOT, 2)))
    assert alike(wood([np.array(CORNERS), *overshooting(shapely.box(4, 4, 10, 12), 2)]))
    beside = shapely.box(60, 0, 75, 20)
    assert (wood([np.array(CORNERS), *overshooting(beside, 2)]) ^ (BOOT | beside)).area < 0.01


EYE = '<circle cx="7" cy="7" r="3"/>'
TWO_COLOURS = svg(f'<g {HAIR}><g id="outer">{PATH}</g><g stroke="blue">{EYE}</g></g>')


@pytest.mark.parametrize("choice", ["red", "#FF0000", "Outer"])
def test_the_user_chooses_by_colour_or_layer(choice, imported, refused):
    _, outline, notes = imported("two.svg", TWO_COLOURS)
    assert (len(outline.interiors), "'#0000ff'" in notes, "--cut" in notes) == (1, True, True)
    piece, outline, _ = imported("two.svg", TWO_COLOURS, "--cut", choice)
    assert (alike(outline), [patch.colour for patch in piece.paint]) == (True, ["#0000ff"])
    assert len(imported("two.svg", TWO_COLOURS, "--cut", choice, "--cut", "blue")[1].interiors) == 1
    assert "Did you mean 'outer'" in refused("two.svg", TWO_COLOURS, "--cut", "outre")


@pytest.mark.parametrize(("layer", "holes"), [("Engraving", 0), ("score_2", 0), ("Sketch", 1), ("cut + etch", 1)])
def test_a_layer_says_what_it_is_for(layer, holes, imported):
    drawing = svg(f'<g {HAIR}>{PATH}<g {INKSCAPE} id="g1" inkscape:label="{layer}">{EYE}</g></g>')
    assert len(imported("layers.svg", drawing)[1].interiors) == holes


def test_an_overlap_is_joined_or_cut(imported):
    drawing = svg(f'<g {HAIR}>{PATH}<rect x="25" y="26" width="4" height="10"/></g>')
    _, outline, notes = imported("slot.svg", drawing)
    assert (outline.area, "--touching cut" in notes) == (pytest.approx(700 + 24), True)
    assert imported("slot.svg", drawing, "--touching", "cut")[1].area == pytest.approx(700 - 16)


@pytest.mark.parametrize(
    "style",
    [
        "stroke-width:1px;-inkscape-stroke:hairline;vector-effect:non-scaling-stroke",
        "stroke-width:2;vector-effect:non-scaling-stroke",
        "stroke-width:25.4",
    ],
)
def test_hairlines_in_a_drawing_in_inches(style, imported):
    body = f'<g transform="scale({1 / 25.4})" fill="none" stroke="black" style="{style}">{PATH}{EYE}</g>'
    outline = imported("inches.svg", svg(body, 'width="4in" height="4in" viewBox="0 0 4 4"'))[1]
    assert outline.area == pytest.approx(700 - 9 * math.pi, rel=0.005)


def test_a_cartoon_keeps_its_outlined_eye(imported):
    cartoon = svg(f'<g stroke="black" stroke-width=".1"><path fill="orange" d="{D}"/><g fill="white">{EYE}</g></g>')
    piece, outline, notes = imported("cartoon.svg", cartoon)
    assert (alike(outline), piece.colour, "--cut '#000000'" in notes) == (True, "#ffa500", True)


@pytest.mark.parametrize(
    "fill",
    [
        'fill="rgb(204 51 51)"',
        'fill="rgb(80% 20% 20% / 90%)"',
        'fill="hsl(0deg 60% 50%)"',
        'fill="#C33" style="fill:#C33;fill:color(display-p3 0.8 0.2 0.2);fill-opacity:1"',
        'fill="#cc3333 icc-color(press, 0, 1, 1, 0)"',
        'color="#c33" fill="currentColor"',
    ],
)
def test_colours_as_programs_write_them(fill, imported):
    assert imported("red.svg", svg(f'<path {fill} d="{D}"/>'))[0].colour == "#cc3333"


@pytest.mark.parametrize(
    "body",
    [
        f"<style>g > circle:first-child, [r='9'] {{ fill: none }} circle {{ fill: red }}</style>{PATH}"
        '<g><circle r="70"/></g><circle r="9"/>',
        f'<style>.a {{ display: none !important }}</style>{PATH}<circle class="a" style="display:inline" r="70"/>',
        f'<switch><circle systemLanguage="tlh" r="70"/>{PATH}<circle r="70"/></switch>',
        '<rect width="15" height="30"/><rect x="15" y="5" width="10" height="40"'
        ' style="transform-box:fill-box;transform-origin:center;transform:rotate(90deg)"/>',
        '<rect width="15" height="30"/><rect x="60" y="70" width="40" height="10"'
        ' transform="rotate(180)" transform-origin="50%"/>',
    ],
)
def test_css_switches_and_origins(body, imported):
    assert alike(imported("boot.svg", svg(body))[1])


@pytest.mark.parametrize(
    "body",
    [
        f'<path fill="tan" d="{D}"/><g {HAIR}>{PATH}<rect y="10" width="8" height="8"/></g>',
        f'<path fill="tan" d="{D}"/><g {HAIR}><rect width="15" height="20"/><rect y="20" width="40" height="10"/></g>',
    ],
)
def test_in_a_painted_drawing_shapes_that_touch_are_one(body, imported):
    assert alike(imported("boot.svg", svg(body))[1])


@pytest.mark.parametrize(
    "body",
    [
        f'<g {HAIR}><path stroke-dasharray="2 1" d="{D}"/>{EYE}</g>',
        f'<g fill="#fefefe" stroke="#e31e24" stroke-width=".07">{PATH}{EYE}</g>',
        f'<g {HAIR}>{PATH}{EYE}<circle cx="20" cy="20" r="30" stroke-dasharray="2 1"/></g>',
    ],
)
def test_dashes_and_printers_colours(body, imported):
    assert imported("boot.svg", svg(body))[1].area == pytest.approx(700 - 9 * math.pi, rel=0.005)


@pytest.mark.parametrize("style", [HAIR, 'fill="tan"'])
def test_a_plump_animal_in_a_frame_is_a_question(style, imported):
    drawing = svg(f'<rect {HAIR} width="90" height="80"/><ellipse {style} cx="45" cy="40" rx="30" ry="20"/>')
    assert "--drop-background" in imported("egg.svg", drawing)[2]
    assert imported("egg.svg", drawing, "--drop-background")[1].bounds == pytest.approx((0, 0, 60, 40), abs=0.2)


def test_a_plate_on_a_sheet_keeps_its_hole(imported):
    sheet = '<rect x="-90" y="-50" width="297" height="210"/>'
    outline = imported("plate.svg", svg(f'<g {HAIR}>{sheet}<rect width="60" height="40"/>{EYE}</g>'))[1]
    assert outline.area == pytest.approx(2400 - 9 * math.pi, rel=0.005)


def test_loose_lines_that_part_two_pieces_are_a_question(imported):
    drawing = svg(f'<g {HAIR}><path d="M0 20V30H40V20H15M15 20V0H0V20M0 20H15"/></g>')
    _, outline, notes = imported("two.svg", drawing)
    assert (alike(outline), "--touching cut" in notes) == (True, True)
    assert imported("two.svg", drawing, "--touching", "cut")[1].area == pytest.approx(400)


def test_a_hatched_animal_with_a_cut_hole(imported):
    document = ezdxf.new(units=4)
    document.modelspace().add_hatch().paths.add_polyline_path(CORNERS)
    document.modelspace().add_circle((7, 7), 3)
    document.saveas("boot.dxf")
    assert imported("boot.dxf")[1].area == pytest.approx(700 - 9 * math.pi, rel=0.005)


def test_a_narrow_gap_is_told(imported):
    parts = '<rect width="40" height="5"/><rect y="6.5" width="40" height="9"/>'
    ends = '<rect width="9" height="15"/><rect x="31" width="9" height="15"/>'
    assert "narrow gap" in imported("gap.svg", svg(parts + ends))[2]
    assert "gap" not in imported("peg.svg", svg(f'<g {HAIR}>{PATH}<circle cx="7" cy="7" r="1"/></g>'))[2]


def test_a_closed_spline_of_fit_points(imported):
    """Chords that stray by 0.1 mm cut off two thirds of that, all round."""
    document = ezdxf.new(units=4)
    turns = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    document.modelspace().add_spline(20 * np.column_stack([np.cos(turns), np.sin(turns)])).closed = True
    document.saveas("round.dxf")
    assert imported("round.dxf")[1].area == pytest.approx(400 * math.pi, abs=2 / 3 * 0.1 * 40 * math.pi)


def test_layers_that_are_not_plotted_own_line_types_and_blocks_on_a_layer(imported):
    document = ezdxf.new(units=4)
    space = document.modelspace()
    space.add_lwpolyline(CORNERS, dxfattribs={"color": 1})
    document.layers.add("notes").dxf.plot = 0
    space.add_circle((7, 7), 2, {"layer": "notes"})
    document.linetypes.add("Strichlinie", [3, 2, -1])
    space.add_circle((7, 15), 2, {"linetype": "Strichlinie"})
    document.blocks.new("eye").add_circle((0, 0), 2)
    space.add_blockref("eye", (7, 24), {"layer": "ETCH"})
    document.saveas("boot.dxf")
    for flags in ((), ("--cut", "red")):
        piece, outline, _ = imported("boot.dxf", None, *flags)
        assert (alike(outline), len(outline.interiors), bool(piece.paint)) == (True, 0, True)
    assert len(imported("boot.dxf", None, "--cut", "red", "--cut", "etch")[1].interiors) == 1
