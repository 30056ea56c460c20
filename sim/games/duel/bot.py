"""The computer's players. They know the pieces, follow the same hints as a person, and see only a `View`."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sim.games.duel.side import View, side_goal
from sim.jobs.pools import Job
from sim.physics.settings import TICK
from sim.pieces.animals import ANIMALS
from sim.pieces.piece import Piece, all_flat
from sim.planner.places import Effort
from sim.play.bots import GENTLY, GIVE_UP, Bot, Commands
from sim.play.hints import Goal, Hint, find_hint, first_step, sound_part
from sim.play.table import Command
from sim.stack.layout import Layout, Placed, Scene, height
from sim.stack.material import Material
from sim.stack.noise import Noise
from sim.stack.pose import Pose


@dataclass(frozen=True)
class Level:
    beam: int
    """How many towers it keeps in mind while it plans."""
    pondering: int
    """Ticks for each tower that it considers, on average: so the machine's speed changes nothing."""
    dawdling: float
    """Before it reaches for an animal, on average (s)."""
    speed: float
    """Of its hand (mm/s)."""
    tremor: Noise
    """Of its aim."""
    watching: float
    """The tower must look still for this long (s) before it goes on, or calls."""
    haste: float
    """The chance that it calls with the last animal still in the air."""


LEVELS = {
    "easy": Level(beam=3, pondering=10, dawdling=3.2, speed=70, tremor=Noise(x=1, angle=3), watching=0.5, haste=0.2),
    "medium": Level(beam=4, pondering=5, dawdling=1.1, speed=150, tremor=Noise(x=0.7, angle=2), watching=0.4, haste=0),
    "hard": Level(beam=5, pondering=3, dawdling=0.5, speed=250, tremor=Noise(x=0.4, angle=1), watching=0.25, haste=0),
}

FIRST_PACE = 90.0
SLOWEST_PACE = 400.0
"""A small child's tower is taken to need so long (s) until that is known, and never longer than the second."""

HEAD_ROOM = 1.1
"""The computer that keeps pace takes this many times as long as the child usually does, so the child mostly wins."""

HANDLING = 19.0
"""What its thinking and carrying take of that (s)."""


def keeping_pace(recent_times: Sequence[float]) -> Level:
    """With a player whose towers have lately taken so long (s). It never calls too soon, for that would be no game."""
    pace = min(SLOWEST_PACE, float(np.median(recent_times or [FIRST_PACE])))
    dawdling = max(LEVELS["easy"].dawdling / 2, (HEAD_ROOM * pace - HANDLING) / len(ANIMALS))
    return replace(LEVELS["easy"], dawdling=dawdling, tremor=LEVELS["medium"].tremor, haste=0)


AS_PLANNED_X = 1.5
AS_PLANNED_ANGLE = 2.0
AS_PLANNED_YAW = 8.0
"""It keeps to its plan while each animal stands this near to it (mm, degrees)."""

STILL = 0.03
"""An animal that moves less in a tick (mm) looks still."""

STUMPED = 10.0
"""When it finds no tower at all, it looks again after about this long (s)."""


class DuelBot(Bot[View]):
    """With cut-outs it plays just the same in the background, because it uses each plan at a fixed tick."""

    def __init__(self, level: Level, pieces: Sequence[Piece], *, in_background: bool = False) -> None:
        super().__init__(level.speed, in_background=in_background)
        self._level = level
        self._pieces = {piece.name: piece for piece in pieces}

    def play(self) -> Commands:
        """Look, plan again if need be, move one animal, and watch what comes of it."""
        view = self._view
        goal = side_goal(tuple(self._pieces.values()), view.roll, view.spot)
        hasty = view.rng.random() < self._level.haste
        plan: Layout = ()
        while True:
            scene = Scene(self._layout(), view.touches())
            tower = sound_part(scene, goal)
            if goal.is_met_by(tower):
                yield Command(stop=True)
            hint = first_step(plan, len(tower), scene, goal) if _on_course(tower, plan) else None
            hint = hint or (yield from self._think(scene, goal, len(tower)))
            if hint is None:
                yield from self._idle(STUMPED)
                continue
            plan = hint.plan
            id = hint.target.id
            self.reaching_for = id
            yield from self._idle(self._level.dawdling)
            self.reaching_for = None
            aim = hint.target.pose if hint.aside else self._aim(hint)
            is_last = id == plan[-1].id and not hint.aside
            yield from self._carry(id, aim, self._safe_height(id, aim), calling=hasty and is_last)
            yield from self._watch()

    def _layout(self) -> Layout:
        return tuple(Placed(id, self._pieces[id], pose) for id, pose in self._view.poses.items())

    def _think(self, scene: Scene, goal: Goal, built: int) -> Generator[Command, None, Hint | None]:
        """Plan the rest of the tower, which takes game time. It trusts the paper, for there is no time for a trial."""
        level = self._level
        material = Material(friction=self._view.friction)
        search = partial(find_hint, scene, None, goal, material, Effort(level.beam, trials=0))
        job = Job(search, in_background=self._in_background)
        towers_considered = 1 + level.beam * math.comb(len(self._pieces) - built, 2)
        self.is_thinking = True
        yield from self._idle(level.pondering * towers_considered * TICK)
        # A search in 3D may take longer than that. The window must not stand still for it.
        while not (job.is_done or all_flat(goal.pieces)):
            yield Command()
        self.is_thinking = False
        return job.result

    def _aim(self, hint: Hint) -> Pose:
        """With a tremor, and from where the animal below really stands."""
        aim = self._level.tremor.holding(hint.target.piece).shake(hint.target.pose, self._view.rng)
        below = hint.plan[: hint.plan.index(hint.target)]
        if not below:
            return aim
        real = self._view.poses[below[-1].id]
        return aim._replace(x=aim.x + real.x - below[-1].pose.x, y=aim.y + real.y - below[-1].pose.y)

    def _safe_height(self, id: str, aim: Pose) -> float:
        """The z at which an animal clears all others on its way to the aim, however it turns."""
        reach = self._pieces[id].reach
        start = self._view.poses[id]
        left = min(start.x, aim.x) - 2 * reach
        right = max(start.x, aim.x) + 2 * reach
        on_the_way = [placed for placed in self._layout() if placed.id != id and left < placed.pose.x < right]
        return height(on_the_way) + reach + GENTLY

    def _watch(self) -> Commands:
        """Until everything has looked still for a while."""
        began = self._view.seconds
        still_since = began
        while self._view.seconds - began < GIVE_UP:
            if self._view.seconds - still_since >= self._level.watching:
                return
            before = self._view.poses
            yield Command()
            after = self._view.poses
            if any(math.dist(before[id].position, after[id].position) > STILL for id in after):
                still_since = self._view.seconds

    def _idle(self, seconds: float) -> Commands:
        """For about that long. Bots that kept exact time would often call in the same tick."""
        seconds *= self._view.rng.uniform(0.5, 1.5)
        for _ in range(round(seconds / TICK)):
            yield Command()


def _on_course(tower: Layout, plan: Layout) -> bool:
    """Whether the tower stands much as planned, wherever its base ended up."""
    if not tower or [placed.id for placed in tower] != [placed.id for placed in plan[: len(tower)]]:
        return False
    shift = np.subtract(tower[0].pose.position, plan[0].pose.position)
    for real, planned in zip(tower, plan, strict=False):
        x_error, y_error, _ = real.pose.position - shift - planned.pose.position
        turn = real.pose.rotation @ planned.pose.rotation.T
        is_level = turn[2, 2] > math.cos(math.radians(AS_PLANNED_ANGLE))
        is_facing = turn[0, 0] > math.cos(math.radians(AS_PLANNED_YAW))
        if not (math.hypot(x_error, y_error) < AS_PLANNED_X and is_level and is_facing):
            return False
    return True
