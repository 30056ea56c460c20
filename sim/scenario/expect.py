"""Whether a scenario ended as it expected."""

import math
from collections.abc import Iterable, Iterator

import shapely

from sim.errors import Miss
from sim.numbers import tidy
from sim.scenario.format import Bounds, Spot
from sim.scenario.runner import Ending
from sim.stack.layout import TOUCH_GAP, Placed, Scene, loose


def misses(ending: Ending) -> Iterator[Miss]:
    expect = ending.scenario.expect
    ruling = ending.ruling
    yield from _truth("legal", expect.legal, ruling.legal)
    yield from _truth("at_rest", expect.at_rest, ending.scene.at_rest)

    broken = {violation.rule for violation in ruling.violations}
    if expect.violations is not None and set(expect.violations) != broken:
        yield Miss("violations", _words(sorted(expect.violations)), _words(sorted(broken)))

    if expect.order is not None and expect.order != ruling.order:
        got = "no single chain" if ruling.order is None else _words(ruling.order)
        yield Miss("order", _words(expect.order), got)

    if expect.contacts is not None and _unordered(expect.contacts) != _unordered(ruling.contacts):
        yield Miss("contacts", _pairs(expect.contacts), _pairs(ruling.contacts))

    yield from _length("height", expect.height, ending.height)
    moved = ending.moved
    for id, bounds in expect.moved.items():
        if id in moved:
            yield from _length(f"moved.{id}", bounds, moved[id])
        else:  # In a puzzle, it may be yet to come.
            yield Miss(f"moved.{id}", str(bounds), "no such piece")

    for number, spot in enumerate(expect.reaches, 1):
        yield from _reach(f"reaches.{number}", spot, ending.scene)
    yield from _truth("off_table", expect.off_table, not on_table(ending.scene))


def on_table(scene: Scene) -> list[str]:
    """The ids of the loose pieces that are down at the table top itself, or are lost."""
    return [placed.id for placed in loose(scene.layout) if placed.bottom < TOUCH_GAP or placed.id in scene.lost]


def _reach(key: str, spot: Spot, scene: Scene) -> Iterator[Miss]:
    there = [placed for placed in loose(scene.layout) if placed.id not in scene.lost]
    gaps = [_gap(placed, spot) for placed in there if spot.piece in (None, placed.id)]
    gap = min(gaps, default=math.inf)
    if gap > spot.within:
        wanted = f"{spot.piece or 'a piece'} within {spot.within:g} mm of x = {spot.x:g}, z = {spot.z:g}"
        yield Miss(key, wanted, f"a gap of {tidy(gap):g} mm" if gaps else "no such loose piece")


def _gap(placed: Placed, spot: Spot) -> float:
    """Between a piece and a spot, as they are seen from the front (mm)."""
    parts = [shapely.multipoints(placed.pose.carry(corners)[:, ::2]) for corners in placed.piece.parts()]
    gaps = shapely.distance(shapely.convex_hull(parts), shapely.Point(spot.x, spot.z))
    return float(gaps.min())


def _truth(key: str, wanted: bool | None, got: bool) -> Iterator[Miss]:
    if wanted is not None and wanted != got:
        yield Miss(key, str(wanted).lower(), str(got).lower())


def _length(key: str, bounds: Bounds | None, length: float) -> Iterator[Miss]:
    if bounds is not None and length not in bounds:
        yield Miss(key, str(bounds), f"{tidy(length):g} mm")


def _unordered(pairs: Iterable[Iterable[str]]) -> set[frozenset[str]]:
    return {frozenset(pair) for pair in pairs}


def _pairs(pairs: Iterable[Iterable[str]]) -> str:
    return _words(" + ".join(pair) for pair in pairs)


def _words(words: Iterable[str]) -> str:
    return ", ".join(words) or "none"
