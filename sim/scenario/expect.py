"""Whether a scenario ended as it expected."""

from collections.abc import Iterable, Iterator

from sim.errors import Miss
from sim.numbers import tidy
from sim.scenario.format import Bounds
from sim.scenario.runner import Ending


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
    for id, bounds in expect.moved.items():
        yield from _length(f"moved.{id}", bounds, ending.moved[id])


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
