"""A scenario as a puzzle: what the player gets, what they must take out, and the trial that follows."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, replace

from sim.errors import TeeterError, at
from sim.files.catalogue import Source
from sim.physics.world import World
from sim.pieces.sets import find
from sim.scenario.expect import misses
from sim.scenario.format import Expect, Place, Remove, Shake, Step, Wait
from sim.scenario.runner import Ending, play
from sim.scenario.scenario import Scenario, load
from sim.stack.layout import Layout, Placed, loose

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
        raise TeeterError("this is a scenario, but no puzzle. Add a [puzzle] table, or use `teeter view`.")
    moves = tuple(step for step in scenario.steps if isinstance(step, Move))
    if not 1 <= len(moves) <= MOST_MOVES:
        raise TeeterError(f"the player has {len(moves)} moves to make. Give 1 to {MOST_MOVES} place or remove steps.")
    for number, step in enumerate(scenario.steps[: len(moves)], 1):
        with at(f"step {number}"):
            _require_move(step, scenario)
    trial = scenario.steps[len(moves) :]
    _require_short(trial)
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


def _require_short(trial: Sequence[Step]) -> None:
    seconds = sum(step.wait for step in trial if isinstance(step, Wait))
    seconds += sum(step.seconds for step in trial if isinstance(step, Shake))
    if len(trial) > MOST_TRIALS or seconds > LONGEST_TRIAL:
        mend = f"Shorten it to {MOST_TRIALS} steps, that wait and shake for {LONGEST_TRIAL:g} s in all."
        raise TeeterError(f"the trial is too long to sit through. {mend}")


def _require_goal(expect: Expect) -> None:
    if expect == Expect():
        raise TeeterError("a puzzle needs a goal. Add one, such as height = { min = 80 }.")
    if expect.at_rest is False:
        raise TeeterError("a puzzle is judged once all is at rest. Leave out at_rest = false.")


def _require_solved(puzzle: Puzzle, ending: Ending) -> None:
    for miss in misses(ending):
        if miss.key == "legal" and ending.ruling.violations:
            found = ending.ruling.violations[0].message
            raise TeeterError(f"its own steps break a rule. {found} Mend the steps, or name fewer `rules`.")
        found = f"{miss.key}: expected {miss.expected}; got {miss.got}"
        raise TeeterError(f"its own steps do not solve it ({found}). Mend the steps or the goal.")
    if not ending.scene.at_rest:
        raise TeeterError("its own steps do not come to rest. Mend them, or give it more patience.")
    there = {placed.id for placed in puzzle.stages[-1]}
    for id in puzzle.given:
        if id not in there:
            raise TeeterError(f"'{id}' falls off the table, but the player must use every piece. Mend its step.")


def _as_let_go(move: Place, ending: Ending) -> Placed:
    x, y, z = ending.origins[move.piece_id]
    placed = Placed(move.piece_id, find(move.place, ending.scenario.own), move.pose(z))
    return replace(placed, pose=placed.pose._replace(x=x, y=y))
