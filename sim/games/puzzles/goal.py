"""A puzzle's goal in parts that can be ticked off. It is judged by the code that judges every scenario."""

from collections.abc import Mapping
from dataclasses import replace
from enum import Enum
from itertools import chain, islice, permutations
from typing import NamedTuple

from sim.games.puzzles.puzzle import Puzzle
from sim.referee.rules import Rule, Ruling, judge
from sim.scenario.expect import misses
from sim.scenario.format import Bounds, Expect
from sim.scenario.runner import Ending
from sim.stack.layout import Scene
from sim.stack.pose import Vector

MOST_SWAPS = 120
"""So many ways are tried of telling alike pieces apart: all of them, for five."""


class Kind(Enum):
    """With what it asks of the player."""

    USE = "Use them all"
    TAKE_OUT = "Take it out"
    REACH = "Reach it"
    UP_TO = "Up to the line"
    UNDER = "Under the line"
    BETWEEN = "Between them"
    DRY = "Keep dry"
    WET = "Touch the table"
    LEAVE = "Leave it there"
    SHIFT = "Make it move"
    ORDER = "In this order"
    TOUCH = "These touch"
    STAND = "Nothing falls"
    ON_EDGE = "On their edges"
    ONE_TOWER = "One by one"
    TOPPLE = "Make it fall"
    BREAK = "Break a rule"
    STILL = "Keep still"


class Part(NamedTuple):
    kind: Kind
    keys: tuple[str, ...]
    """It is met once none of these is missed."""
    ids: tuple[str, ...] = ()
    """Of the pieces that it is about."""


class Verdict(NamedTuple):
    missed: frozenset[str]
    """Keys of the scenario's misses, and "use.ID" and "take_out.ID" for the moves that are left."""
    ruling: Ruling

    def count(self, part: Part) -> int:
        """How many of its keys are met."""
        return len(set(part.keys) - self.missed)

    def meets(self, part: Part) -> bool:
        return self.missed.isdisjoint(part.keys)


def parts_of(puzzle: Puzzle) -> list[Part]:
    expect = puzzle.scenario.expect
    left = tuple(id for id, bounds in expect.moved.items() if not bounds.min)
    shifted = tuple(id for id in expect.moved if id not in left)
    parts = [
        _about_each(Kind.USE, "use", tuple(puzzle.given)),
        _about_each(Kind.TAKE_OUT, "take_out", puzzle.to_take_out),
        Part(Kind.REACH, tuple(spot_key(number) for number in range(len(expect.reaches)))),
        _about_each(Kind.LEAVE, "moved", left),
        _about_each(Kind.SHIFT, "moved", shifted),
    ]
    if expect.height:
        parts.append(Part(_height_kind(expect.height), ("height",)))
    if expect.off_table is not None:
        parts.append(Part(Kind.DRY if expect.off_table else Kind.WET, ("off_table",)))
    if expect.order is not None:
        parts.append(Part(Kind.ORDER, ("order",), expect.order))
    if expect.contacts is not None:
        parts.append(Part(Kind.TOUCH, ("contacts",), tuple(chain(*expect.contacts))))
    if expect.legal is not None or expect.violations is not None:
        parts.append(Part(_rules_kind(expect, puzzle.scenario.rules), ("legal", "violations")))
    if expect.at_rest:
        parts.append(Part(Kind.STILL, ("at_rest",)))
    return [part for part in parts if part.keys]


def spot_key(index: int) -> str:
    return f"reaches.{index + 1}"


def _about_each(kind: Kind, key: str, ids: tuple[str, ...]) -> Part:
    return Part(kind, tuple(f"{key}.{id}" for id in ids), ids)


def _height_kind(bounds: Bounds) -> Kind:
    if bounds.max is None:
        return Kind.UP_TO
    return Kind.UNDER if bounds.min is None else Kind.BETWEEN


def _rules_kind(expect: Expect, rules: frozenset[Rule]) -> Kind:
    """The one that asks the most."""
    if expect.legal is False or expect.violations:
        return Kind.TOPPLE if set(expect.violations or rules) == {Rule.STANDING} else Kind.BREAK
    if Rule.ONE_BY_ONE in rules:
        return Kind.ONE_TOWER
    return Kind.ON_EDGE if Rule.NARROW_SIDE in rules else Kind.STAND


def verdict_on(puzzle: Puzzle, scene: Scene, origins: Mapping[str, Vector], present: set[str]) -> Verdict:
    """`present` are the ids on the table or in hand, and `origins` where each was let go."""
    scenario = puzzle.scenario
    there = {placed.id for placed in scene.layout}
    ruling = judge(scene, scenario.roll, scenario.rules)
    to_do = {f"use.{id}" for id in puzzle.given if id not in there}
    to_do |= {f"take_out.{id}" for id in puzzle.to_take_out if id in present}
    missed = min((_missed(puzzle, scene, origins, names) for names in _swaps(puzzle)), key=len)
    return Verdict(frozenset(to_do | missed), ruling)


def _swaps(puzzle: Puzzle) -> list[dict[str, str]]:
    """New ids for the given pieces. The player cannot tell alike ones apart, so any may be the one that is named."""
    expect = puzzle.scenario.expect
    named = {*(expect.order or ()), *chain(*(expect.contacts or ())), *expect.moved}
    named |= {spot.piece for spot in expect.reaches if spot.piece}
    swaps: list[dict[str, str]] = [{}]
    for piece in dict.fromkeys(placed.piece for placed in puzzle.given.values()):
        alike = [id for id, placed in puzzle.given.items() if placed.piece == piece]
        roles = [id for id in alike if id in named]
        ways = []
        for cast in islice(permutations(alike, len(roles)), MOST_SWAPS):
            old = [*cast, *(id for id in alike if id not in cast)]
            new = [*roles, *(id for id in alike if id not in roles)]
            ways.append(dict(zip(old, new, strict=True)))
        swaps = [swap | way for swap in swaps for way in ways][:MOST_SWAPS]
    return swaps


def _missed(puzzle: Puzzle, scene: Scene, origins: Mapping[str, Vector], names: Mapping[str, str]) -> set[str]:
    """With the pieces under these names."""

    def name(id: str) -> str:
        return names.get(id, id)

    scene = Scene(
        tuple(replace(placed, id=name(placed.id)) for placed in scene.layout),
        tuple(touch._replace(first=name(touch.first), second=name(touch.second)) for touch in scene.touches),
        scene.at_rest,
        tuple(fall._replace(id=name(fall.id), base=name(fall.base)) for fall in scene.falls),
        frozenset(map(name, scene.lost)),
    )
    scenario = puzzle.scenario
    ruling = judge(scene, scenario.roll, scenario.rules)
    ending = Ending(scenario, scene, ruling, {name(id): origin for id, origin in origins.items()})
    return {miss.key for miss in misses(ending)}
