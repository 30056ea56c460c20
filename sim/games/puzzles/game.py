"""Playing a puzzle: pieces come from a tray and go to a basket, and a finished build is put to the trial."""

import copy
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from sim.errors import TeeterError
from sim.games.puzzles.puzzle import Puzzle, Verdict, parts_of, verdict_on
from sim.physics import moves
from sim.physics.settings import ABYSS
from sim.physics.world import World
from sim.pieces.piece import Piece
from sim.planner.trial import Pile
from sim.play.hints import Advice, Hint, Press
from sim.play.route import Room
from sim.play.table import Command, Tabletop
from sim.referee.rules import contact_graph
from sim.scenario.format import Place
from sim.scenario.runner import take
from sim.stack.layout import TABLE, TABLE_WIDTH, TOUCH_GAP, Event, Layout, Placed, Scene, loose
from sim.stack.pose import Pose, Vector
from sim.stack.silhouette import figure
from sim.statics.balance import analyse_at_rest

# Taking a piece out: towards the player if it is under another, and then to the basket

BASKET_WIDTH = 70.0
BASKET_HEIGHT = 40.0
BASKET_GAP = 20.0
"""In mm. The gap is what is left between the puzzle and a piece that comes down into the basket."""

CLEAR = 5.0
"""A piece is drawn out until it is this far in front of the others (mm)."""

SUPPORT = 1.0
"""What reaches no higher than this over a piece's foot (mm) is only stood on."""

PULL = 7.0
"""Meanwhile the hand is sent this far ahead (mm), which gives 280 mm/s. Slower, it would twist what leans on it."""


def basket_place(puzzle: Puzzle) -> Vector:
    """To the right of everything, unless the table has more room on the left, and as far forward as pieces come."""
    xs: list[float] = [x for placed in puzzle.rests for x in placed.corners[:, 0].tolist()]
    reaches = [puzzle.start_of(id).piece.reach for id in puzzle.to_take_out]
    clear = BASKET_GAP + max([BASKET_WIDTH / 2, *reaches])
    right = max(xs) + clear
    left = min(xs) - clear
    x = right if right <= max((TABLE_WIDTH - BASKET_WIDTH) / 2, -left) else left
    poses = [drawn_out(puzzle.start_of(id), puzzle.scenario.start) for id in puzzle.to_take_out]
    return x, min((pose.y for pose in poses if pose), default=0), 0


def is_in_basket(placed: Placed, basket: Vector) -> bool:
    """As the player sees it, whatever its depth."""
    x, _, _ = basket
    return abs(placed.pose.x - x) < BASKET_WIDTH / 2 and placed.bottom < BASKET_HEIGHT / 2


def drawn_out(placed: Placed, layout: Iterable[Placed]) -> Pose | None:
    """Where a piece is clear in front of all that might hold it. None if it can simply be lifted."""
    pose = placed.pose
    others = [figure(other) for other in layout if other.id != placed.id and other.top > placed.bottom + SUPPORT]
    if not others or not Room(placed, pose, others).is_covered(np.array([pose.x, pose.z])):
        return None
    front = min(other.front for other in others)
    return pose._replace(y=pose.y + front - CLEAR - figure(placed).back)


# The game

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
        self.is_steady = False
        """Once it is won and `steady_enough` has said so."""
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
        self._fallen: set[str] = set()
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
        """One for solving it, one for doing without a hint, and one for a steady build."""
        return 1 + (not self.used_hint) + self.is_steady

    def scene(self) -> Scene:
        """As a scenario would see it, but without what is held."""
        scene = self.shown.scene().without(self.hand.holding)
        there = {placed.id for placed in scene.layout}
        gone = [placed for placed in self.puzzle.to_leave if placed.id not in there]
        far_below = tuple(placed.moved(z=-2 * ABYSS) for placed in gone)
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

    def take_up(self, layout: Layout) -> None:
        """Go on from a build that a file has kept. Undo then leads back to the start."""
        self._remember()
        self.start_from(tuple(replace(placed, piece=self.puzzle.start_of(placed.id).piece) for placed in layout))

    def put_back(self, id: str) -> None:
        """From the hand into the tray."""
        self.world.remove(id)

    def undo(self) -> None:
        self.end_trial()
        super().undo()

    def ask_for_hint(self, held: Placed | None, *, is_calm: bool) -> Advice | None:
        advice = next_step(self) if self.at_rest or (held and is_calm) else None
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
            for placed in loose(self._copy.layout()) if self._copy else ():
                if self._is_wet(placed) and placed.id not in self._splashed:
                    self._splashed.add(placed.id)
                    self.vanished.append(placed)

    def apply_rules(self) -> None:
        super().apply_rules()
        self._fetch_back()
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

    def _fetch_back(self) -> None:
        """What is in the water, or has tumbled far away, returns to the tray. If it was set out, the move is undone."""
        self._fallen |= {event.pieces[0] for event in self.events if event.kind == "fall"}
        self._fallen.discard(self.hand.holding)
        for placed in loose(self.world.layout()):
            is_stray = placed.id in self._fallen and placed.id in self.puzzle.given and _is_far_off(placed, self.puzzle)
            if placed.id == self.hand.holding or not (is_stray or self._is_wet(placed)):
                continue
            self.take_away(placed.id)
            if placed.id not in self.puzzle.given:
                self.start_from(self._history.pop() if self._history else self.puzzle.scenario.start)
                return

    @cached_property
    def _may_be_wet(self) -> set[str]:
        """The stored solution has these in the water for a while."""
        return {placed.id for placed in self.puzzle.rests if placed.bottom < TOUCH_GAP}

    def _is_wet(self, placed: Placed) -> bool:
        is_low = placed.pose.z < placed.piece.reach and placed.bottom < TOUCH_GAP
        return bool(self.puzzle.scenario.expect.off_table) and is_low and placed.id not in self._may_be_wet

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
            self._splashed: set[str] = set()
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


FAR_OFF = 110.0
"""From every piece of the stored solution (mm)."""


def _is_far_off(placed: Placed, puzzle: Puzzle) -> bool:
    return all(math.dist(placed.pose[:2], other.pose[:2]) > FAR_OFF + other.piece.reach for other in puzzle.rests)


LEEWAY = 3.0
"""The third star is for a build that takes the stored solution's tilt, less this (degrees). A slippery piece that
drifts as it settles can cost so much, whatever the player does."""


def steady_enough(built: Layout, puzzle: Puzzle) -> bool:
    def margin(layout: Layout) -> float:
        with suppress(TeeterError):
            return analyse_at_rest(layout, puzzle.scenario.material).tilt_margin
        return 0

    return margin(built) >= margin(puzzle.stages[-1]) - LEEWAY


# Hints: the next step of the stored solution, from wherever the player has got to

IN_PLACE = 2.5
"""A piece is where the stored solution has it if it looks the same to within this (mm).
More, and the rest of that solution would often fall. Less, and a piece that rocks would never get there."""

RESTING = 0.3
"""A piece can be put straight down where it rests if it stops no further from there (mm)."""


def next_step(game: PuzzleGame) -> Advice | None:
    """Where to put which piece, which may be in the tray or in hand. None while there is only the verdict to await."""
    puzzle = game.puzzle
    held = game.hand.holding
    if not (held or game.tray or game.to_take_out or game.has_failed):
        return None  # Any solution counts, however unlike the stored one.
    scene = game.world.scene().without(held)
    go_back = Press.UNDO if game.can_undo else Press.AGAIN
    on_table = {placed.id: placed for placed in scene.layout}
    if not all(
        placed.id in on_table and _rests_as(on_table[placed.id], placed.id, puzzle) for placed in puzzle.to_leave
    ):
        return go_back

    astray = [placed for placed in scene.layout if placed.id in puzzle.given]
    to_do: list[str] = []
    for move in puzzle.moves:
        if not isinstance(move, Place):
            to_do += [move.remove] if move.remove in game.to_take_out else []
        elif done := next((placed for placed in astray if _rests_as(placed, move.piece_id, puzzle)), None):
            astray.remove(done)
        else:
            to_do.append(move.piece_id)
    if not to_do:
        return Press.AGAIN if game.has_failed else None
    if to_do[0] not in puzzle.given:
        touching = contact_graph(scene).neighbours(to_do[0]) if to_do[0] != held else ()
        is_clear = not any(placed.id in touching for placed in astray)
        return Hint(_in_basket(game, game.world.placed(to_do[0]))) if is_clear else go_back
    return _placing(game, puzzle.given[to_do[0]], astray, scene) or go_back


def _placing(game: PuzzleGame, wanted: Placed, astray: Sequence[Placed], scene: Scene) -> Hint | None:
    """With the id of the piece to use: the one in hand, or else the highest that is astray, or else a new one."""
    held = [placed for id, placed in game.puzzle.given.items() if id == game.hand.holding]
    highest_first = sorted(astray, key=lambda placed: -placed.pose.z)
    mover = next(placed.id for placed in (*held, *highest_first, *game.tray) if placed.piece == wanted.piece)
    graph = contact_graph(scene)
    heights = {placed.id: placed.pose.z for placed in astray}
    for id in heights.keys() - {mover}:
        is_on_mover = graph.touch(id, mover) and heights[id] > heights[mover]
        if is_on_mover or set(graph.neighbours(id)) - {TABLE, *heights}:
            return None
    rests = next(placed for placed in game.puzzle.rests if placed.id == wanted.id)
    pile = Pile(scene.without(mover).layout, game.material)
    # Where it comes to rest is the surer place, unless it must swing or roll there, or tips another.
    for target, within in ((rests, RESTING), (wanted, 2 * IN_PLACE)):
        if abs(pile.landing(target).pose.z - target.pose.z) <= within:
            return Hint(replace(target, id=mover))
    return None


def _in_basket(game: PuzzleGame, placed: Placed) -> Placed:
    x, _, _ = game.basket
    y = (drawn_out(placed, game.world.layout()) or placed.pose).y
    return placed.moved(x=x, y=y, z=placed.pose.z - placed.bottom)


def _rests_as(placed: Placed, id: str, puzzle: Puzzle) -> bool:
    """Whether it is where the piece of that id rests at some stage of the stored solution."""
    rests = (other for other in loose(puzzle.rests) if other.id == id)
    return any(other.piece == placed.piece and _look_alike(placed, other) for other in rests)


def _look_alike(first: Placed, second: Placed) -> bool:
    """From the front, and in depth. A block that is upside down will do."""
    one = figure(first)
    other = figure(second)
    if max(abs(one.front - other.front), abs(one.back - other.back)) > IN_PLACE:
        return False
    # Areas are compared, not edges: a solid's figure can have a hairline crack between two convex parts.
    return bool(one.shape.buffer(IN_PLACE).covers(other.shape) and other.shape.buffer(IN_PLACE).covers(one.shape))
