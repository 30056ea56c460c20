"""One person's assists: the ghost, hints, and the magnet that eases a piece into a target. Nothing here draws."""

import math
from functools import partial
from typing import NamedTuple

from pydantic import StrictBool

from sim.errors import TeeterError
from sim.files.tables import Table
from sim.jobs.pools import Job, preload
from sim.physics.settings import TICK
from sim.pieces.piece import Piece
from sim.planner.trial import Pile
from sim.play.hints import Advice, Hint, wrong_bottom
from sim.play.table import Tabletop
from sim.stack.layout import Layout, Placed, are_alike, loose
from sim.stack.pose import Pose

STEADY = 40.0
"""A held animal that is faster (mm/s) would be somewhere else by the time that its forecast came."""

LARGEST_HEAP = 12
"""With more loose pieces in one heap, the forecast would come too late to be of use."""

SAME = 0.3
"""A forecast holds until something has moved by this much (mm)."""

CALM = 0.25
UNMOVED = 0.4
"""The table is calm once nothing has moved by more than UNMOVED (mm) for CALM (s)."""

LOOK_EVERY = 3
"""It looks at the table once in so many ticks, which is often enough for the eye."""


class Assists(Table):
    ghost: StrictBool = True
    """The ghost shows whether the animal will stay."""
    bottom: StrictBool = True
    """A wrong bottom animal is pointed out, and Stop asks again if animals are missing."""
    hints: StrictBool = True


class _Forecast(NamedTuple):
    heap: Pile
    landing: Placed
    stays: Job[bool]

    def is_for(self, heap: Pile, landing: Placed) -> bool:
        then = (self.landing, *self.heap.layout)
        return heap.tilt == self.heap.tilt and are_alike((landing, *heap.layout), then, SAME)


class Assistant:
    """It asks its slow questions in another process, and never waits for an answer."""

    def __init__(self, table: Tabletop, assists: Assists) -> None:
        self.table = table
        self.assists = assists
        self.magnet = Magnet()
        self.wants_hints = False
        self.only_shows = False
        """Whether a hint only shows a good place, and leaves the turning and the aiming to the player."""
        self.will_stay: bool | None = None
        """Of the held animal, if it were put down here. None while that is not known."""
        self.wrong_bottom: str | None = None
        self.advice: Advice | None = None
        self._ticks = 0
        self._forecast: _Forecast | None = None
        self._search: Job[Advice] | None = None
        self._others: Layout = ()
        """All but the held animal, as they were when they last moved."""
        self._held: str | None = None
        self._calm_for = 0.0
        if assists.ghost or assists.hints:
            preload("sim.play.hints")

    @property
    def hint(self) -> Hint | None:
        return self.advice if isinstance(self.advice, Hint) else None

    @property
    def is_thinking(self) -> bool:
        """Whether an answer is on its way."""
        jobs = (self._forecast and self._forecast.stays, self._search)
        return any(job and not job.is_done for job in jobs)

    def more_help(self) -> None:
        """From none to a good place, then to all that there is, and back to none."""
        self.wants_hints, self.only_shows = not self.wants_hints or self.only_shows, not self.wants_hints

    def tick(self, held: Placed | None, *, is_lowering: bool) -> None:
        """After the table's own. If hints are wanted and there is none, it turns them off, and raises the reason."""
        self._ticks += 1
        if self._ticks % LOOK_EVERY:
            return
        self.wants_hints &= self.assists.hints
        self.will_stay = self._foresee(held, is_lowering) if held and self.assists.ghost else None
        if self.wants_hints or self._minds_bottom:
            self._watch_table(held.id if held else None)
        if not self.wants_hints:
            self._forget_hint()
            return
        try:
            self._seek_hint(held)
        except TeeterError:
            self.wants_hints = False
            self._forget_hint()
            raise

    @property
    def _minds_bottom(self) -> bool:
        return self.assists.bottom and self.table.goal.roll is not None

    def _foresee(self, held: Placed, is_lowering: bool) -> bool | None:
        world = self.table.world
        if world.motion(held.id).fastest(held.piece.reach) > STEADY and not is_lowering:
            return None
        if self._forecast and not self._forecast.stays.is_done:
            return None
        landing = self.table.landing(held.id)
        heap = Pile.of(world, without=held.id).near(landing)
        if self._forecast and self._forecast.is_for(heap, landing):
            return self._forecast.stays.result
        if not is_lowering and len(loose(heap.layout)) < LARGEST_HEAP:
            self._forecast = _Forecast(heap, landing, Job(partial(heap.stays, landing)))
        return None

    def _watch_table(self, held: str | None) -> None:
        world = self.table.world
        others = Pile.of(world, without=held).layout
        if held == self._held and are_alike(others, self._others, UNMOVED):
            was_calm = self._calm_for >= CALM
            self._calm_for += LOOK_EVERY * TICK
            if self._calm_for >= CALM and not was_calm and self._minds_bottom:
                self.wrong_bottom = wrong_bottom(world.scene().without(held), self.table.goal)
            return
        if not self._hint_survives(held, others):
            self._forget_hint()
        if held == self.wrong_bottom:
            self.wrong_bottom = None
        self._others = others
        self._held = held
        self._calm_for = 0.0

    def _hint_survives(self, held: str | None, others: Layout) -> bool:
        """It does if all that has happened is that its animal has been taken."""
        if self.hint is None or held != self.hint.target.id:
            return False
        return are_alike(others, [placed for placed in self._others if placed.id != held], UNMOVED)

    def _seek_hint(self, held: Placed | None) -> None:
        if self._search is None and self.advice is None:
            answer = self.table.ask_for_hint(held, is_calm=self._calm_for >= CALM)
            if isinstance(answer, Job):
                self._search = answer
            else:
                self.advice = answer
        elif self._search and self._search.is_done:
            self.advice = self._search.result
        self.magnet.target = self.hint.target if self.hint and not self.only_shows else None

    def _forget_hint(self) -> None:
        if self._search:
            self._search.cancel()
        self._search = None
        self.advice = None
        self.magnet.target = None


# Easing a held animal into a hint's target

CATCH = 18.0
"""It takes an aim that is this near to the target's x (mm): well over a small child's error."""

BELOW = 24.0
ABOVE = 60.0
"""And no further than this below or above it (mm). From above, an animal comes straight down anyway."""

TURN_CATCH = 30.0
"""A player who must do the turning has done it once this much is left (degrees)."""

HOVER = 1.5
"""The animal waits at least this far over the target (mm)."""

EASING = 0.2
"""The aim takes this long (s) to get there."""


class Magnet:
    def __init__(self) -> None:
        self.target: Placed | None = None
        self.turns_it = True
        """If not, it waits for the player to, and then keeps the animal from turning too far."""
        self._share = 0.0
        """How much of the way to the target the aim has been drawn."""

    @property
    def has_it(self) -> bool:
        return self._share > 0

    @property
    def is_pulling(self) -> bool:
        return 0 < self._share < 1

    def let_go(self) -> None:
        self._share = 0.0

    def pull(self, piece: Piece, aim: Pose) -> Pose:
        """The aim for this tick, instead of the player's own. The hand's speed is what eases its turns."""
        if self.target is None or self.target.piece != piece:
            self.let_go()
            return aim
        target = self.target.pose
        is_turned = faces_like(aim, target) and abs(turn_to_go(aim, target)) <= TURN_CATCH
        if not self.turns_it and faces_like(aim, target):
            aim = aim._replace(angle=target.angle if is_turned else aim.angle, lean=target.lean, yaw=target.yaw)
        is_near = abs(aim.x - target.x) <= CATCH and -BELOW <= aim.z - target.z <= ABOVE
        if not (is_near and (is_turned or self.turns_it)):
            self.let_go()
            return aim
        self._share = min(1, self._share + TICK / EASING)
        x = aim.x + self._share * (target.x - aim.x)
        y = aim.y + self._share * (target.y - aim.y)
        return target._replace(x=x, y=y, z=max(aim.z, target.z + HOVER))


def faces_like(pose: Pose, target: Pose) -> bool:
    """Whether a cut-out needs no flip."""
    return math.cos(math.radians(pose.yaw - target.yaw)) > 0


def turn_to_go(pose: Pose, target: Pose) -> float:
    """The shorter way to the target's angle (degrees), anticlockwise as the player sees it."""
    turn = math.remainder(target.angle - pose.angle, 360)
    return turn if faces_like(target, Pose()) else -turn
