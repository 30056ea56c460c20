"""Playing a puzzle: pieces come from a tray and go to a basket, and a finished build is put to the trial."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto

from sim.games.puzzles.goal import Verdict, parts_of, verdict_on
from sim.games.puzzles.hint import next_step
from sim.games.puzzles.puzzle import Puzzle
from sim.games.puzzles.taking_out import PULL, basket_place, drawn_out, is_in_basket
from sim.physics import moves
from sim.physics.settings import ABYSS
from sim.physics.world import World
from sim.pieces.piece import Piece
from sim.play.hints import Advice
from sim.play.table import Command, Tabletop
from sim.scenario.runner import take
from sim.stack.events import Event
from sim.stack.layout import Layout, Placed, Scene
from sim.stack.pose import Pose

HANDS_OFF = 1.0
"""A build is judged no sooner than this (s) after the hand has left it."""

LOOK_AT_FAILURE = 2.0
"""What a trial has spoilt is shown for this long (s), before the build is put back."""

MOST_STARS = 3


class Phase(Enum):
    BUILDING = auto()
    TRIAL = auto()
    WON = auto()


class PuzzleGame(Tabletop):
    """All that has been done can be read from the layout, so undo takes back any move."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.parts = parts_of(puzzle)
        self.basket = basket_place(puzzle)
        self.used_hint = False
        self.used_undo = False
        super().__init__(puzzle.scenario.start, puzzle.scenario.material)

    def _set_out(self, layout: Layout) -> None:
        super()._set_out(layout)
        self.phase = Phase.BUILDING
        self._copy: World | None = None
        """A trial has one, so that the build can be put back."""
        # If a start piece comes down, no later undo makes it count as put there.
        self.world.count_falls_from(self.puzzle.scenario.start, [placed.id for placed in self.puzzle.to_leave])
        self.trials_done = 0
        self.drawing_out: Pose | None = None
        """Where the piece in hand must get to, before it goes where it is sent."""
        self._origins = {placed.id: placed.pose.position for placed in (*layout, *self.puzzle.scenario.start)}
        self._trial: Iterator[list[Event]] = iter(())
        self.verdict = self._judge()
        """On how things last rested."""

    def disturb(self) -> None:
        super().disturb()
        self._is_judged = False
        self.has_failed = False
        """Whether all moves are made, and this build misses the goal."""

    # What the player can ask

    @property
    def shown(self) -> World:
        return self._copy or self.world

    @property
    def tray(self) -> list[Placed]:
        """The pieces that are still to be used. One that falls off the table comes back here."""
        return [placed for id, placed in self.puzzle.given.items() if id not in self.world]

    @property
    def to_take_out(self) -> list[str]:
        return [id for id in self.puzzle.to_take_out if id in self.world]

    @property
    def stars(self) -> int:
        """One for solving it, one for doing without a hint, and one for doing without undo."""
        return MOST_STARS - self.used_hint - self.used_undo

    def scene(self) -> Scene:
        """As a scenario would see it, but without what is held."""
        scene = self.shown.scene().without(self.hand.holding)
        there = {placed.id for placed in scene.layout}
        gone = [placed for placed in self.puzzle.to_leave if placed.id not in there]
        far_below = tuple(replace(placed, pose=placed.pose._replace(z=-2 * ABYSS)) for placed in gone)
        lost = scene.lost | {placed.id for placed in gone}
        return replace(scene, layout=scene.layout + far_below, lost=lost)

    # What the player can do

    def give(self, piece: Piece) -> str:
        """Bring one of these from the tray for the hand to take, and give its id."""
        self.end_trial()
        id = next(placed.id for placed in self.tray if placed.piece == piece)
        self.add(piece, id)
        self._origins[id] = self.world.placed(id).pose.position
        return id

    def put_back(self, id: str) -> None:
        """From the hand into the tray."""
        self.world.remove(id)

    def undo(self) -> None:
        self.end_trial()
        self.used_undo |= self.can_undo
        super().undo()

    def ask_for_hint(self, held: Placed | None) -> Advice | None:
        advice = next_step(self) if self.at_rest or held else None
        self.used_hint |= advice is not None
        return advice

    def end_trial(self) -> None:
        """Put the build back as it was before."""
        if self._copy and self.phase is Phase.TRIAL:
            self._copy.close()
            self._copy = None
            self.phase = Phase.BUILDING
            self.trials_done = 0
            self.disturb()

    # Time

    def tick(self, command: Command) -> None:
        if self.phase is Phase.BUILDING:
            super().tick(command)
        else:
            self.events = next(self._trial, [])

    def apply_rules(self) -> None:
        super().apply_rules()
        held = self.hand.holding
        if held and held in self.world:
            self._carry(self.world.placed(held))
        has_come_to_rest = self.at_rest and not self._is_judged
        self._is_judged = self.at_rest
        if has_come_to_rest and not (self.has_failed and self.puzzle.trial):  # What a trial showed stays on the card.
            self.has_failed = False
            self.verdict = self._judge()
        if self.at_rest and self.left_alone >= HANDS_OFF and not (self.tray or self.to_take_out or self.has_failed):
            self._finish()

    def may_take(self, id: str) -> bool:
        return id in self.puzzle.given or id in self.puzzle.to_take_out

    def allowed(self, command: Command) -> Command:
        """A start piece is left alone, unless it is to be taken out. From under another, that begins straight ahead."""
        id = command.hold
        if id is None or id not in self.to_take_out:
            self.drawing_out = None
            return command if id in self.puzzle.given else Command()
        held = self.world.placed(id)
        if id != self.hand.holding:
            self.drawing_out = drawn_out(held, self.world.layout())
        if self.drawing_out is None or command.lower or held.pose.y < self.drawing_out.y + PULL:
            self.drawing_out = None
            return command
        return Command(id, self.drawing_out._replace(y=held.pose.y - PULL))

    def _carry(self, held: Placed) -> None:
        if held.id in self.puzzle.given:
            self._origins[held.id] = held.pose.position
        elif is_in_basket(held, self.basket):
            self.world.remove(held.id)

    def _finish(self) -> None:
        if self.puzzle.trial:
            self.phase = Phase.TRIAL
            self._copy = copy.copy(self.world)
            self._trial = self._try(self._copy)
            return
        self.verdict = self._judge()
        self.has_failed = bool(self.verdict.missed)
        if not self.has_failed:
            self.phase = Phase.WON

    def _try(self, world: World) -> Iterator[list[Event]]:
        scenario = self.puzzle.scenario
        at_rest = True
        for step in self.puzzle.trial:
            yield from take(step, scenario, world)
            at_rest = yield from moves.settle(world, scenario.patience)
            self.trials_done += 1
        self.verdict = self._judge(at_rest=at_rest)
        if at_rest and not self.verdict.missed:
            self.phase = Phase.WON
            return
        self.has_failed = True
        yield from moves.wait(world, LOOK_AT_FAILURE)
        self.end_trial()
        self.has_failed = True

    def _judge(self, *, at_rest: bool = True) -> Verdict:
        scene = replace(self.scene(), at_rest=at_rest)
        return verdict_on(self.puzzle, scene, self._origins, set(self.shown.ids))
