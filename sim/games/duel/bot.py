"""The computer's players. They have the same `View` and the same hand as anyone's bot."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import dataclass
from functools import partial

import numpy as np

from sim.games.duel.player import Command, View
from sim.games.duel.survey import layout_of, pieces_of, survey
from sim.physics.moves import finish
from sim.physics.settings import TICK
from sim.pieces.cutout import cutout
from sim.planner.search import Order, search
from sim.stack.layout import Layout, Placed, height
from sim.stack.material import Material
from sim.stack.noise import Noise
from sim.stack.pose import Pose
from sim.stack.stances import at_ease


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

HEADROOM = 6.0
"""It carries an animal this far over everything, and begins to lower it gently from here (mm)."""

AS_PLANNED_X = 1.5
AS_PLANNED_ANGLE = 2.0
"""It keeps to its plan while each animal stands this near to it (mm, degrees)."""

TURNED = 0.5
"""An animal within this of the turn that it is aimed at (degrees) may be lowered: less than any bot's tremor."""

STILL = 0.03
"""An animal that moves less in a tick (mm) looks still."""

GIVE_UP = 3.0
"""It stops waiting for the hand to arrive, or the tower to rest, after this long (s)."""

WIDENING = 3
WIDEST_BEAM = 40
"""When it finds no tower at all, it keeps so many times as many in mind, up to this many."""

Commands = Iterator[Command]
"""One for each tick."""


class Bot:
    def __init__(self, level: Level, executor: Executor | None = None) -> None:
        """With an `executor`, it plans there while the game goes on. It plays just the same."""
        self._level = level
        self._executor = executor
        self._commands: Commands | None = None
        self.is_thinking = False
        self.reaching_for: str | None = None
        """The animal that it will take next. Both are only for onlookers."""

    def command(self, view: View) -> Command:
        self._view = view
        if self._commands is None:
            self._pieces = pieces_of(view)
            self._commands = self._play()
        return next(self._commands)

    def _play(self) -> Commands:
        """Look, plan again if need be, move one animal, and watch what comes of it."""
        hasty = self._view.rng.random() < self._level.haste
        beam = self._level.beam
        plan: Layout = ()
        stacked: list[str] = []
        while True:
            tower, in_the_way = survey(self._view, self._pieces, stacked)
            stacked = [placed.id for placed in tower]
            if len(tower) == len(self._pieces):
                yield Command(stop=True)
            if not _on_course(tower, plan):
                self.is_thinking = True
                plan = yield from self._think(tower, beam)
                self.is_thinking = False
            if not plan:
                if stacked:
                    stacked.pop()  # The top animal then counts as in the way.
                else:
                    beam = min(WIDEST_BEAM, WIDENING * beam)
                continue

            following = plan[len(tower)]
            obstacles = [placed for placed in in_the_way if placed.id != following.id]
            wanted = max(obstacles, key=lambda placed: placed.pose.z, default=following)
            self.reaching_for = wanted.id
            yield from self._idle(self._level.dawdling)
            self.reaching_for = None
            if obstacles:
                yield from self._put_aside(wanted)
            else:
                stacked.append(following.id)
                is_last = len(stacked) == len(plan)
                yield from self._carry(following.id, self._aim(tower, plan), calling=hasty and is_last)
            yield from self._watch()

    # Deciding

    def _think(self, tower: Layout, beam: int) -> Generator[Command, None, Layout]:
        """Plan the rest of the tower, which takes game time. Gives the whole of it, or nothing."""
        view = self._view
        orders = [self._with_pieces(order) for order in view.roll.orders()]
        find_plan = partial(_find_plan, orders, view.friction, beam, tower, view.spot)
        future = self._submit(find_plan)
        animals_left = len(self._pieces) - len(tower)
        towers_considered = 1 + beam * math.comb(animals_left, 2)
        yield from self._idle(self._level.pondering * towers_considered * TICK)
        if future is None or future.exception():
            return find_plan()
        return future.result()

    def _with_pieces(self, ids: Sequence[str]) -> Order:
        return [(id, self._pieces[id]) for id in ids]

    def _submit(self, find_plan: Callable[[], Layout]) -> Future[Layout] | None:
        if self._executor is None:
            return None
        try:
            return self._executor.submit(find_plan)
        except BrokenExecutor:
            return None  # It can still think for itself.

    def _aim(self, tower: Layout, plan: Layout) -> Pose:
        """For the next animal of the plan: with a tremor, and from where the one below really stands."""
        built = len(tower)
        aim = self._level.tremor.shake(plan[built].pose, self._view.rng)
        if not tower:
            return aim
        real = tower[-1].pose
        planned = plan[built - 1].pose
        return aim._replace(x=aim.x + real.x - planned.x, y=real.y)

    # Moving animals

    def _put_aside(self, placed: Placed) -> Commands:
        """At the home that is furthest from any other animal."""
        others = [(pose.x, pose.y) for id, pose in self._view.poses.items() if id != placed.id]

        def room_at(home: tuple[float, float]) -> float:
            return min(math.dist(home, other) for other in others)

        x, y = max(self._view.homes, key=room_at)
        stance = at_ease(cutout(placed.piece))
        yield from self._carry(placed.id, stance._replace(x=x, y=y))

    def _carry(self, id: str, aim: Pose, *, calling: bool = False) -> Commands:
        """Up, over while turning, and gently down. If `calling`, it calls "Stop!" before the animal has arrived."""
        z = self._safe_height(id, aim)
        above = aim._replace(z=z)
        yield from self._move(id, self._view.poses[id]._replace(z=z))
        yield from self._move(id, above)
        yield from self._finish_turning(id, above)
        quick_descent = max(0, self._view.clearance(id) - HEADROOM)
        yield from self._move(id, aim._replace(z=z - quick_descent))
        if calling:
            yield Command(stop=True)
        yield from self._lower(id, aim)

    def _safe_height(self, id: str, aim: Pose) -> float:
        """The z at which an animal clears all others on its way to the aim, however it turns."""
        reach = self._pieces[id].reach
        start = self._view.poses[id]
        left = min(start.x, aim.x) - 2 * reach
        right = max(start.x, aim.x) + 2 * reach
        others = [placed for placed in layout_of(self._view, self._pieces) if placed.id != id]
        on_the_way = [placed for placed in others if left < placed.pose.x < right]
        return height(on_the_way) + reach + HEADROOM

    def _move(self, id: str, to: Pose) -> Commands:
        """In a straight line, at the speed of its hand."""
        start = self._view.poses[id].position
        ticks = math.ceil(math.dist(start, to.position) / self._level.speed / TICK)
        path = np.linspace(start, to.position, ticks + 1)
        for x, y, z in path[1:].tolist():
            yield Command(id, to._replace(x=x, y=y, z=z))

    def _finish_turning(self, id: str, to: Pose) -> Commands:
        for _ in range(round(GIVE_UP / TICK)):
            if _is_turned_like(self._view.poses[id], to):
                return
            yield Command(id, to)

    def _lower(self, id: str, aim: Pose) -> Commands:
        for _ in range(round(GIVE_UP / TICK)):
            yield Command(id, aim, lower=True)
            if self._view.touching:
                return

    # Waiting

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


def _find_plan(orders: Sequence[Order], friction: float, beam: int, tower: Layout, spot: float) -> Layout:
    candidates = finish(search(orders, Material(friction=friction), beam, standing=tower, spot=(spot, 0)))
    return candidates[0].layout if candidates else ()


def _on_course(tower: Layout, plan: Layout) -> bool:
    """Whether the tower stands much as planned, wherever its base ended up."""
    if not (plan and tower):
        return False
    shift = tower[0].pose.x - plan[0].pose.x
    for real, planned in zip(tower, plan, strict=False):
        x_error = real.pose.x - shift - planned.pose.x
        angle_error = math.remainder(real.pose.angle - planned.pose.angle, 360)
        if abs(x_error) >= AS_PLANNED_X or abs(angle_error) >= AS_PLANNED_ANGLE:
            return False
    return True


def _is_turned_like(pose: Pose, other: Pose) -> bool:
    # The dot product of two quaternions is the cosine of half the turn between them.
    cosine = abs(float(np.dot(pose.quaternion, other.quaternion)))
    return cosine > math.cos(math.radians(TURNED / 2))
