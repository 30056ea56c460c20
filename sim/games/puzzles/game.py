"""Playing a puzzle: pieces come from a tray and go to a basket, and a finished build is put to the trial."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto

from sim.games.duel.player import Command
from sim.games.free_play import Sandbox
from sim.games.puzzles.goal import Verdict, parts_of, verdict_on
from sim.games.puzzles.puzzle import Puzzle
from sim.games.puzzles.taking_out import PULL, basket_place, drawn_out, is_in_basket
from sim.physics import moves
from sim.physics.settings import ABYSS
from sim.physics.world import World
from sim.pieces.piece import Piece
from sim.scenario.runner import take
from sim.stack.events import Event
from sim.stack.layout import Placed, Scene
from sim.stack.pose import Pose, Vector

HANDS_OFF = 1.0
"""A build is judged no sooner than this (s) after the hand has left it."""

LOOK_AT_FAILURE = 2.0
"""What a trial has spoilt is shown for this long (s), before the build is put back."""

MOST_STARS = 3


class Phase(Enum):
    BUILDING = auto()
    TRIAL = auto()
    WON = auto()


class Game:
    """All that has been done can be read from the layout, so the sandbox's undo takes back any move."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.parts = parts_of(puzzle)
        self.sandbox = Sandbox(puzzle.scenario.start, puzzle.scenario.material)
        self.basket = basket_place(puzzle)
        self.used_hint = False
        self.used_undo = False
        self._set_out()

    def _set_out(self) -> None:
        """Whenever the sandbox has a new world."""
        self.phase = Phase.BUILDING
        self.world = self.sandbox.world
        """The one to show. A trial has a copy, so that the build can be put back."""
        # If a start piece comes down, no later undo makes it count as put there.
        self.world.count_falls_from(self.puzzle.scenario.start, [placed.id for placed in self.puzzle.to_leave])
        self.events: list[Event] = []
        self.trials_done = 0
        self.drawing_out: Pose | None = None
        """Where the piece in hand must get to, before it goes where it is sent."""
        self._origins: dict[str, Vector] = {placed.id: placed.pose.position for placed in self.world.layout()}
        self._origins |= {placed.id: placed.pose.position for placed in self.puzzle.scenario.start}
        self._trial: Iterator[list[Event]] = iter(())
        self._disturb()
        self.verdict = self._judge()
        """On how things last rested."""

    def _disturb(self) -> None:
        self.at_rest = False
        self.has_failed = False
        """Whether all moves are made, and this build misses the goal."""
        self._stillness = moves.Stillness(self.world)
        self._left_alone_at = self.world.time

    # What the player can ask

    @property
    def tray(self) -> list[Placed]:
        """The pieces that are still to be used. One that falls off the table comes back here."""
        return [placed for id, placed in self.puzzle.given.items() if id not in self.sandbox.world]

    @property
    def to_take_out(self) -> list[str]:
        return [id for id in self.puzzle.to_take_out if id in self.sandbox.world]

    @property
    def stars(self) -> int:
        """One for solving it, one for doing without a hint, and one for doing without undo."""
        return MOST_STARS - self.used_hint - self.used_undo

    def scene(self) -> Scene:
        """As a scenario would see it, but without what is held."""
        scene = self.world.scene().without(self.sandbox.hand.holding)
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
        self.sandbox.add(piece, id)
        self._origins[id] = self.world.placed(id).pose.position
        return id

    def put_back(self, id: str) -> None:
        """From the hand into the tray."""
        self.sandbox.world.remove(id)

    def undo(self) -> None:
        self.end_trial()
        self.used_undo |= self.sandbox.can_undo
        self.sandbox.undo()
        self._set_out()

    def end_trial(self) -> None:
        """Put the build back as it was before."""
        if self.phase is Phase.TRIAL:
            self.world.close()
            self.world = self.sandbox.world
            self.phase = Phase.BUILDING
            self.trials_done = 0
            self._disturb()

    # Time

    def tick(self, command: Command) -> None:
        self.events = []
        if self.phase is Phase.TRIAL:
            self.events = next(self._trial, [])
        elif self.phase is Phase.BUILDING:
            self._build(command)

    def _build(self, command: Command) -> None:
        self.sandbox.tick(self._allowed(command))
        self.events = self.sandbox.events
        held = self.sandbox.hand.holding
        if held and held in self.world:
            self._disturb()
            self._carry(self.world.placed(held))
        elif not self._stillness.look():
            self.at_rest = False
        elif not self.at_rest:
            self.at_rest = True
            if not (self.has_failed and self.puzzle.trial):  # What the trial showed stays on the card.
                self.has_failed = False
                self.verdict = self._judge()
        is_left_alone = self.at_rest and self.world.time - self._left_alone_at >= HANDS_OFF
        if is_left_alone and not (self.tray or self.to_take_out or self.has_failed):
            self._finish()

    def _allowed(self, command: Command) -> Command:
        """A start piece is left alone, unless it is to be taken out. From under another, that begins straight ahead."""
        id = command.hold
        if id is None or id not in self.to_take_out:
            self.drawing_out = None
            return command if id in self.puzzle.given else Command()
        held = self.world.placed(id)
        if id != self.sandbox.hand.holding:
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
            self.world = copy.copy(self.sandbox.world)
            self._trial = self._try(self.world)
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
        return verdict_on(self.puzzle, scene, self._origins, set(self.world.ids))
