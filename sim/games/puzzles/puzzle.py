"""A scenario as a puzzle: what the player gets, what they must take out, the trial that follows, and the goal."""

from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from itertools import chain, islice, permutations
from typing import NamedTuple

from sim.errors import TeeterError, at
from sim.files.catalogue import Source
from sim.physics.world import World
from sim.pieces.sets import find
from sim.referee.rules import Rule, Ruling, judge
from sim.scenario.format import Bounds, Expect, Place, Remove, Step, seconds_of
from sim.scenario.runner import Ending, misses, play
from sim.scenario.scenario import Scenario, load
from sim.stack.layout import Layout, Placed, Scene, loose
from sim.stack.pose import Vector

MOST_MOVES = 40
"""Pieces to place and to take out."""

MOST_TRIALS = 20
LONGEST_TRIAL = 60.0
"""A trial has at most so many steps, and waits and shakes for so long in all (s): the player must sit through it."""

Move = Place | Remove


@dataclass(frozen=True)
class Puzzle:
    scenario: Scenario
    moves: tuple[Move, ...]
    """The stored solution."""
    trial: tuple[Step, ...]
    given: Mapping[str, Placed]
    """By id: the pieces that the player gets, where the stored solution lets go of them."""
    stages: tuple[Layout, ...]
    """How the stored solution rests at the start, and after each move."""

    @property
    def rests(self) -> Iterator[Placed]:
        """Every piece of every stage."""
        return chain(*self.stages)

    @property
    def to_take_out(self) -> tuple[str, ...]:
        return tuple(move.remove for move in self.moves if isinstance(move, Remove))

    @property
    def to_leave(self) -> Layout:
        """The loose start pieces that the player cannot take."""
        return tuple(placed for placed in loose(self.scenario.start) if placed.id not in self.to_take_out)

    def start_of(self, id: str) -> Placed:
        """Of any piece: as it is set out, or else as the stored solution lets go of it."""
        return next((placed for placed in self.scenario.start if placed.id == id), None) or self.given[id]


def open_puzzle(source: Source) -> Generator[object, None, Puzzle]:
    """Read it, and play its stored solution a tick at a time. One that cannot be played or won is refused."""
    scenario = load(source)
    with at(scenario.origin):
        moves, trial = split_steps(scenario)
    stages: list[Layout] = []
    with World(scenario.material) as world:

        def note_stage(_: bool) -> None:
            stages.append(tuple(world.placed(id) for id in world.ids))

        ending = yield from play(scenario, world, settled=note_stage)
    given = {move.piece_id: _as_let_go(move, ending) for move in moves if isinstance(move, Place)}
    puzzle = Puzzle(scenario, moves, trial, given, tuple(stages[: len(moves) + 1]))
    with at(scenario.origin):
        _require_solved(puzzle, ending)
    return puzzle


def split_steps(scenario: Scenario) -> tuple[tuple[Move, ...], tuple[Step, ...]]:
    """Into the player's moves and the trial."""
    if scenario.puzzle is None:
        raise TeeterError("this is a scenario, not a puzzle. Add a [puzzle] table, or use `teeter view`.")
    moves = tuple(step for step in scenario.steps if isinstance(step, Move))
    if not 1 <= len(moves) <= MOST_MOVES:
        raise TeeterError(f"the player has {len(moves)} moves to make. Give 1 to {MOST_MOVES} place or remove steps.")
    for number, step in enumerate(scenario.steps[: len(moves)], 1):
        with at(f"step {number}"):
            _require_move(step, scenario)
    trial = scenario.steps[len(moves) :]
    if len(trial) > MOST_TRIALS or seconds_of(trial) > LONGEST_TRIAL:
        advice = f"Shorten it to {MOST_TRIALS} steps, that wait and shake for {LONGEST_TRIAL:g} s in all."
        raise TeeterError(f"the trial takes too long. {advice}")
    with at("expect"):
        _require_goal(scenario.expect)
    return moves, trial


def _require_move(step: Step, scenario: Scenario) -> None:
    """That the player's hand can make."""
    start = {placed.id: placed for placed in scenario.start}
    if not isinstance(step, Move):
        kind = type(step).__name__.lower()
        raise TeeterError(f"a {kind} is part of the trial. Move it after the last place or remove step.")
    if isinstance(step, Remove):
        if step.remove not in start or start[step.remove].fixed:
            raise TeeterError(f"the player cannot take out '{step.remove}'. Name a start piece that is not fixed.")
    elif step.drop:
        raise TeeterError("the player's hand puts pieces down gently. Leave out the drop.")
    elif step.piece_id in start:
        raise TeeterError(f"a start piece has the id '{step.piece_id}' too. Give this piece one of its own.")


def _require_goal(expect: Expect) -> None:
    if expect == Expect():
        raise TeeterError("a puzzle needs a goal. Add one, such as height = { min = 80 }.")
    if expect.tilt_margin:
        raise TeeterError("players cannot see a tilt_margin. End the puzzle with a tilt step instead.")
    if expect.at_rest is False:
        raise TeeterError("a puzzle is judged once all is at rest. Leave out at_rest = false.")


def _require_solved(puzzle: Puzzle, ending: Ending) -> None:
    for miss in misses(ending):
        if miss.key == "legal" and ending.ruling.violations:
            found = ending.ruling.violations[0].message
            raise TeeterError(f"its own steps break a rule. {found} Fix the steps, or name fewer `rules`.")
        found = f"{miss.key}: expected {miss.expected}; got {miss.got}"
        raise TeeterError(f"its own steps do not solve it ({found}). Fix the steps or the goal.")
    if not ending.scene.at_rest:
        raise TeeterError("its own steps do not come to rest. Fix them, or give it more patience.")
    there = {placed.id for placed in puzzle.stages[-1]}
    for id in puzzle.given:
        if id not in there:
            raise TeeterError(f"'{id}' falls off the table, but the player must use every piece. Fix its step.")


def _as_let_go(move: Place, ending: Ending) -> Placed:
    x, y, z = ending.origins[move.piece_id]
    return Placed(move.piece_id, find(move.place, ending.scenario.own), move.pose(z)).moved(x=x, y=y)


# The goal, in parts that can be ticked off. It is judged by the code that judges every scenario.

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
