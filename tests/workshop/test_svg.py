""""""

import gzip
import math
import socket
from pathlib import Path

import numpy as np
import pytest
import shapely
from shapely import Point, box

from sim.pieces.outlines import convex_parts
from sim.pieces.piece import BEECH
from tests.workshop.boot import BOOT, HAIR, MM, PATH, D, alike, svg

BOOTS = {
    "plain": svg(PATH),
    "inches": svg(PATH, 'width="2in" height="2in" viewBox="0 0 50.8 50.8"'),
    "points": svg(f'<g transform="scale({72 / 25.4})">{PATH}</g>', 'width="200pt" height="99pt" viewBox="0 0 200 99"'),
    "pixels": svg(f'<g transform="scale({96 / 25.4})">{PATH}</g>', 'width="200" height="200"'),
    "mm with no view box": svg(f'<g transform="scale({96 / 25.4})">{PATH}</g>', 'width="90mm" height="90mm"'),
    "letterboxed": svg(PATH, 'width="300mm" height="50mm" viewBox="-5,-5,50,50"'),
    "illustrator": '<?xml version="1.0"?><!-- Generator: Adobe Illustrator 27.0 -->'
    '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [<!ENTITY ns_ai "urn:ai">]>'
    + svg(
        f'<switch><foreignObject requiredExtensions="&ns_ai;"/><g transform="scale({72 / 25.4})">{PATH}'
        '<rect class="st0" width="90" height="90"/></g></switch><style>.st0{fill:none;}</style>',
        'x="0px" y="0px" viewBox="0 0 200 200"',
    ),
    "nested transforms": svg(
        '<g transform="translate(7 9) rotate(90)"><g transform="scale(2) skewX(20)">'
        f'<path transform="skewX(-20) matrix(0 -.5 .5 0 0 0)" d="{D}"/></g></g>'
    ),
    "use": svg(
        '<defs><rect id="r" width="15" height="10"/></defs><use xlink:href="#r"/><use href="#r" y="10"/>'
        '<use href="#r" x="3" y="20" transform="scale(2.6666667 1) translate(-3)"/>'
    ),
    "symbol": svg(
        f'<symbol id="s" viewBox="0 0 80 60"><g transform="scale(2)">{PATH}</g></symbol>'
        '<use href="#s" width="40" height="30"/>'
    ),
    "overlapping shapes": svg('<rect width="15" height="25"/><polygon points="0,20 40,20 40,30 0,30"/>'),
    "hairline": svg(f'<path {HAIR} d="{D}"/>'),
    "overlapping hairlines": svg(f'<g {HAIR}><rect width="15" height="25"/><rect y="20" width="40" height="10"/></g>'),
    "loose hairlines": svg(
        f'<g {HAIR}><polyline points="0,30 40,30 40,20 15,20"/><path d="M15 19.9V0H0"/><line y1=".2" y2="30.2"/></g>'
    ),
    "framed": svg(f'<g {HAIR}>{PATH}<rect x="-1" y="-1" width="100" height="100"/></g>'),
    "outlined": svg(f'<path fill="tan" stroke="black" stroke-width="2" d="{D}"/>'),
    "white on black": svg(f'<path d="M0 0h50v50H0z"/><path fill="#fff" d="{D}"/>', 'width="50mm" viewBox="0 0 50 50"'),
    "on white": svg(f'<rect width="100%" height="100%" fill="white"/>{PATH}'),
    "hidden": svg(
        f'{PATH}<g style="display:none"><circle r="70"/></g><circle r="60" opacity="0"/><mask><circle r="50"/></mask>'
    ),
    "clipped": svg(
        f'<clipPath id="c">{PATH}</clipPath><g transform="translate(9)" style="clip-path:url(#c)"><circle r="80"/></g>'
    ),
    "masked": svg(
        '<mask id="m"><rect width="40" height="30" fill="white"/><rect x="15" y="-1" width="30" height="21"/></mask>'
        '<circle r="80" mask="url(#m)"/>'
    ),
    "on a small sky": svg(f'<rect x="-5" y="-5" width="50" height="40" fill="skyblue"/>{PATH}'),
    "traced with its paper": svg(f'<path fill="#fff" fill-rule="evenodd" d="M-5 -5H50V40H-5z {D}"/>{PATH}'),
    "knocked out of a square": svg(f'<path fill-rule="evenodd" d="M-5 -5H50V40H-5z {D}"/>'),
    "on a sheet of stock": svg(f'<g {HAIR}><rect x="-90" y="-90" width="150" height="130"/>{PATH}</g>'),
    "with a shadow": svg(f'<ellipse cx="20" cy="30" rx="30" ry="3" opacity=".2"/>{PATH}'),
    "faint itself": svg(f'<path fill-opacity=".2" d="{D}"/><circle cx="7" cy="7" r="2"/>'),
    "beside a guide": svg(f'<g {HAIR}>{PATH}<path d="M-60 50H120"/></g>'),
    "outlined in part": svg(f'{PATH}<rect y="20" width="40" height="10" fill="none" stroke="red" stroke-width=".5"/>'),
    "important": svg(f'<style>.a{{fill:none !important}}</style><circle class="a" r="70"/>{PATH}'),
    "inherited": svg(f'<g fill="none"><circle r="70" fill="inherit"/><circle r="60" style="fill:inherit"/></g>{PATH}'),
    "utf-16": svg(PATH).encode("utf-16"),
    "packed": gzip.compress(svg(PATH).encode()),
    "no namespace": f"<svg {MM}>{PATH}</svg>",
}


@pytest.mark.parametrize("kind", BOOTS)
def test_every_way_to_draw_a_boot(kind, imported):
    assert alike(imported("boot.svg", BOOTS[kind])[1])


@pytest.mark.parametrize(
    ("body", "area"),
    [
        ('<circle r="20"/>', 400 * math.pi),
        ('<ellipse rx="25" ry="15" transform="skewX(30) rotate(20)"/>', 375 * math.pi),
        ('<rect width="40" height="30" rx="8"/>', 1200 - 64 * (4 - math.pi)),
        ('<path d="M0 0a20 20 0 1 1 20 20V0z"/>', 300 * math.pi),
        ('<path d="M0 0Q20 60 40 0z"/>', 800),
        ('<path d="M0 0C0 40 40 40 40 0z"/>', 960),
        ('<path fill-rule="evenodd" d="M0 0H40V40H0zM10 10H30V30H10z"/>', 1200),
        ('<path d="M0 0H40V40H0zM10 10H30V30H10z"/>', 1600),
        ('<path d="M0 0H40V40H0zM10 10V30H30V10z"/>', 1200),
        (f'<g {HAIR}><rect width="40" height="40"/><rect x="10" y="10" width="20" height="20"/></g>', 1200),
        (f'<rect width="40" height="40"/><rect {HAIR} x="10" y="10" width="20" height="20"/>', 1200),
    ],
)
def test_curves_and_fill_rules(body, area, imported):
    assert imported("shape.svg", svg(body))[1].area == pytest.approx(area, rel=0.007)


def test_colours_and_eyes_become_paint(imported):
    stops = (
        '<linearGradient id="a"><stop style="stop-color:#ff8800"/></linearGradient><linearGradient id="b" href="#a"/>'
    )
    eye = "M3 3H11V11H3z M6 6H8V8H6z"
    body = f'{stops}<path fill="url(#b)" fill-rule="evenodd" d="{D} {eye}"/>'
    body += '<rect x="20" y="22" width="2" height="6" fill="blue"/>'
    piece, outline, notes = imported("tiger.svg", svg(body))
    assert (alike(outline), piece.colour, "bodies" in notes) == (True, "#ff8800", False)
    assert {(patch.colour, round(patch.shape.area)) for patch in piece.paint} >= {("#ffffff", 64), ("#0000ff", 12)}
    Path("set.toml").unlink()  # Or the new piece would keep that colour.
    assert imported("plain.svg", svg(PATH))[0].colour == BEECH
    holed = svg(f'<path fill-rule="evenodd" d="{D} M3 3H11V11H3z"/>')
    assert [len(imported("h.svg", holed, *flags)[1].interiors) for flags in ((), ["--fill-holes"])] == [1, 0]


def test_the_largest_body_or_another(imported, refused):
    two = svg(f'<rect x="60" width="12" height="12"/>{PATH}')
    _, outline, notes = imported("two.svg", two)
    assert (alike(outline), "Of 2 separate bodies" in notes, "--body" in notes) == (True, True, True)
    assert alike(imported("two.svg", two, "--body", 2)[1], box(0, 0, 12, 12))
    assert "no body 3" in refused("two.svg", two, "--body", 3)


@pytest.mark.parametrize("frame", ['viewBox="0 0 48 48"', 'width="24" height="24" viewBox="0 0 48 48"', 'width="100%"'])
def test_an_icon_needs_a_height(frame, imported, refused):
    assert "--height" in refused("icon.svg", svg(PATH, frame))
    assert alike(imported("icon.svg", svg(PATH, frame), "--height", 30)[1])


@pytest.mark.parametrize("roughness", [0, 0.15])
def test_thousands_of_points_are_simplified_within_the_stated_tolerance(roughness, imported):
    turns = np.linspace(0, 2 * np.pi, 6000, endpoint=False)
    radii = 20 + 4 * np.cos(5 * turns) + np.random.default_rng(1).uniform(-roughness, roughness, 6000)
    points = np.c_[radii * np.cos(turns), radii * np.sin(turns)]
    piece, _, notes = imported(
        "star.svg", svg(f'<polygon points="{" ".join(f"{x:.4f},{y:.4f}" for x, y in points)}"/>')
    )
    tolerance = float(notes.split("within ")[1].split()[0])
    assert (tolerance == 0.1) if not roughness else (tolerance <= 0.5)
    assert shapely.distance(piece.outline.exterior, shapely.points(points * (1, -1))).max() < tolerance + 0.03
    assert (len(piece.edges) <= 150, len(convex_parts(piece.outline)) <= 60) == (True, True)


def test_nothing_is_fetched(imported):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        there = f"http://127.0.0.1:{server.getsockname()[1]}/x"
        body = f'<style>@import url({there});</style><image href="{there}"/><use href="{there}#a"/>{PATH}'
        _, outline, notes = imported("net.svg", f'<!DOCTYPE svg SYSTEM "{there}">{svg(body)}')
        assert (alike(outline), "embedded pictures" in notes) == (True, True)
        with pytest.raises(BlockingIOError):
            server.accept()


DOUBLINGS = "".join(f'<g id="g{n + 1}"><use href="#g{n}"/><use href="#g{n}"/></g>' for n in range(30))
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
BAD = {
    "empty": ("", "not a valid SVG"),
    "cut short": (svg(PATH)[:-20], "not a valid SVG"),
    "a picture": (b"\x89PNG\r\n\x1a\n\0\0", "not a valid SVG"),
    "a page": ("<html/>", "not <svg>"),
    "only text": (svg("<text>Hi</text>"), "Left out text"),
    "open": (svg(f'<g {HAIR}><path d="M0 30H40V20H15V0H5"/><circle cx="8" cy="8" r="2"/></g>'), "open between"),
    "open, with an eye": (svg(f'<path {HAIR} d="M0 30H40V20H15V0H5"/><circle cx="8" cy="8" r="2"/>'), "open between"),
    "nonsense": (svg('<path d="M0 0 L 5 x"/>'), "makes no sense"),
    "infinite": (svg('<path d="M0 0H1e999V9z"/>'), "makes no sense"),
    "deep": (svg("<g>" * 5000 + PATH + "</g>" * 5000), "100 deep"),
    "circular": (svg('<g id="a"><use href="#a"/></g>'), "uses itself"),
    "doubling": (
        svg(f'<defs><rect id="g0" width="1" height="1"/>{DOUBLINGS}</defs><use href="#g30"/>'),
        "10,000 shapes",
    ),
    "entities": (f'<!DOCTYPE svg [<!ENTITY e0 "ha">{LAUGHS}]>{svg("&e10;")}', "not a valid SVG"),
    "points": (svg(f'<polygon points="{"1,2 " * 200_001}"/>'), "200,000 points"),
    "scribble": (
        svg(f'<polygon points="{" ".join(map(str, np.random.default_rng(0).integers(99, size=9000)))}"/>'),
        "tangle",
    ),
}


@pytest.mark.parametrize("kind", BAD)
def test_bad_files_are_refused(kind, refused):
    content, words = BAD[kind]
    assert words in refused("bad.svg", content)


def test_a_line_icon_is_its_ink_and_what_that_nearly_encloses(imported):
    lines = '<path d="M0 30H40V20H15V0H0V25M8 8h.01" fill="none" stroke="var(--ink, blue)" stroke-width="3"/>'
    piece, outline, _ = imported("icon.svg", svg(lines))
    assert (outline.bounds, len(outline.interiors)) == (pytest.approx((0, 0, 43, 33), abs=0.1), 0)
    assert (piece.colour, {patch.colour for patch in piece.paint}) == (BEECH, {"#0000ff"})


def test_a_line_drawing_made_of_fills_is_not_hollow(imported):
    hollow = f'<path fill-rule="evenodd" d="{D} M2 2H13V28H2z M16 22H38V28H16z"/>'
    assert "--fill-holes" in imported("lines.svg", svg(hollow))[2]
    assert alike(imported("lines.svg", svg(f'{hollow}<circle cx="7" cy="7" r="2"/>'))[1])


@pytest.mark.parametrize("style", ["", HAIR])
def test_a_brick_that_fills_its_page_is_no_background(style, imported):
    eyes = '<circle cx="6" cy="5" r="3"/><circle cx="33" cy="15" r="3"/>'
    brick = svg(f'<g {style}><rect width="40" height="20"/>{eyes}</g>', 'width="40mm" viewBox="0 0 40 20"')
    assert imported("brick.svg", brick)[1].bounds == pytest.approx((0, 0, 40, 20))


def test_a_brick_keeps_its_smile(imported):
    brick = svg('<path fill-rule="evenodd" d="M0 0H40V20H0z M10 9L20 13L30 9L20 16z"/>')
    assert imported("brick.svg", brick)[1].bounds == pytest.approx((0, 0, 40, 20))


def test_a_thick_line_is_a_limb(imported):
    _, outline, _ = imported("tail.svg", svg(f'{PATH}<path d="M35 25V5" stroke="black" stroke-width="4"/>'))
    assert outline.contains(BOOT.buffer(-0.01) | Point(35, 23).buffer(1.9))
