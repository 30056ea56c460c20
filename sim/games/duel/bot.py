"""The computer's players. They see what anyone could, and use the same hand as people."""

import math
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from sim.games.duel.player import Command, View
from sim.physics.moves import finish
from sim.physics.settings import TICK
from sim.planner.search import Order, search
from sim.referee.rules import contact_graph
from sim.stack.layout import TABLE, Layout, Placed, height
from sim.stack.noise import Noise
from sim.stack.pose import Pose
from sim.stack.stances import at_ease
from sim.statics.plane import MOST_ASKEW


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
    "easy": Level(
        beam=3, pondering=10, dawdling=3.2, speed=70, tremor=Noise(x=1.0, angle=3.0), watching=0.5, haste=0.2
    ),
    "medium": Level(
        beam=4, pondering=5, dawdling=1.1, speed=150, tremor=Noise(x=0.7, angle=2.0), watching=0.4, haste=0
    ),
    "hard": Level(
        beam=5,
        pondering=3,
        dawdling=0.5,
        speed=250,
        tremor=Noise(x=0.4, angle=1.0),
        watching=0.25,
        haste=0,
    ),
}

HEADROOM = 6.0
"""It carries an animal this far over everything, and begins to lower it gently from here (mm)."""

AS_PLANNED = (1.5, 2.0)
"""It keeps to its plan while each animal stands this near to it (mm, degrees)."""

STILL = 0.03
"""An animal that moves less in a tick (mm) looks still."""

GIVE_UP = 3.0
"""It stops waiting for the hand to arrive, or the tower to rest, after this long (s)."""

WIDEST_BEAM = 40

Moves = Iterator[Command]


class Bot:
    def __init__(self, level: Level, thinker: Executor | None = None) -> None:
        """With a `thinker`, it plans in that process while the game goes on. It plays just the same."""
        self._level, self._thinker = level, thinker
        self._moves: Moves | None = None

    def command(self, view: View) -> Command:
        self._view, self._world = view, view._side.world
        self._moves = self._moves or self._play()
        return next(self._moves)

    def _play(self) -> Moves:
        built: Layout = ()
        plan: Layout = ()
        hasty, beam = self._view.rng.random() < self._level.haste, self._level.beam
        while True:
            built, crowding = self._look(built)
            if len(built) == len(self._view.roll.animals):
                yield Command(stop=True)
            if not _on_course(built, plan):
                plan = yield from self._think(built, beam)
            if not plan:
                # Take the top animal off again; with none to take, think harder.
                built, beam = built[:-1], beam if built else min(WIDEST_BEAM, 3 * beam)
                continue
            yield from self._idle(self._level.dawdling)
            following = plan[len(built)]
            if in_the_way := [placed for placed in crowding if placed.id != following.id]:
                yield from self._put_aside(max(in_the_way, key=lambda placed: placed.pose.z))
            else:
                aim = self._level.tremor.shake(following.pose, self._view.rng)
                if built:
                    real, planned = built[-1].pose, plan[len(built) - 1].pose
                    aim = aim._replace(x=aim.x + real.x - planned.x, y=real.y)
                built = (*built, following)
                yield from self._carry(following.id, aim, shouting=hasty and len(built) == len(plan))
            yield from self._watch()

    def _look(self, built: Layout) -> tuple[Layout, list[Placed]]:
        """The part of the tower that still stands as a chain in its plane, and the other animals that crowd it."""
        scene = self._world.scene()
        graph, now = contact_graph(scene), {placed.id: placed for placed in scene.layout}
        sound: list[Placed] = []
        for below, id in pairwise([TABLE, *(placed.id for placed in built)]):
            placed = now[id]
            carriers = [other for other in (TABLE, *(each.id for each in sound)) if id in graph.neighbours(other)]
            askew = max(abs(placed.pose.lean), abs(math.remainder(placed.pose.yaw, 180)))
            if (
                carriers != [below]
                or askew > MOST_ASKEW
                or abs(placed.pose.x - self._view.spot) > 2 * placed.piece.reach
            ):
                break
            sound.append(placed)
        room = (
            1.25 * max(placed.piece.reach for placed in scene.layout),
            max(placed.piece.thickness for placed in scene.layout),
        )

        def crowds(placed: Placed) -> bool:
            corners = placed.corners[:, :2] - (self._view.spot, 0)
            near = ((corners.min(axis=0) < room) & (corners.max(axis=0) > np.negative(room))).all()
            return bool(near) or any(each.id in graph.neighbours(placed.id) for each in sound)

        return tuple(sound), [placed for placed in scene.layout if placed not in sound and crowds(placed)]

    def _think(self, built: Layout, beam: int) -> Generator[Command, None, Layout]:
        orders = [[(id, self._world.placed(id).piece) for id in order] for order in self._view.roll.orders()]
        think = partial(_plan, orders, self._world.material.friction, beam, built, self._view.spot)
        thought = None
        with suppress(BrokenExecutor):  # It can still think for itself.
            thought = self._thinker and self._thinker.submit(think)
        towers = 1 + beam * math.comb(len(orders[0]) - len(built), 2)
        yield from self._idle(self._level.pondering * towers * TICK)
        return thought.result() if thought and not thought.exception() else think()

    def _put_aside(self, placed: Placed) -> Moves:
        others = [pose for id, pose in self._view.poses.items() if id != placed.id]
        x, y = max(self._view._side.homes, key=lambda home: min(math.dist(home, pose[:2]) for pose in others))
        yield from self._carry(placed.id, at_ease(placed.piece)._replace(x=x, y=y))

    def _carry(self, id: str, aim: Pose, *, shouting: bool = False) -> Moves:
        """Up, over while turning, and gently down."""
        placed = self._world.placed(id)
        low, high = sorted((placed.pose.x, aim.x))
        reach = placed.piece.reach
        below = [p for p in self._world.layout() if p.id != id and low - 2 * reach < p.pose.x < high + 2 * reach]
        z = height(below) + reach + HEADROOM
        yield from self._move(id, placed.pose._replace(z=z))
        yield from self._move(id, aim._replace(z=z), exactly=True)
        near = z - max(0, self._world.clearance(id) - HEADROOM)
        yield from self._move(id, aim._replace(z=near))
        if shouting:
            yield Command(stop=True)
        for _ in range(round(GIVE_UP / TICK)):
            yield Command(id, aim, lower=True)
            if self._view.touching:
                return

    def _move(self, id: str, to: Pose, *, exactly: bool = False) -> Moves:
        start = np.array(self._world.placed(id).pose.position)
        ticks = math.ceil(math.dist(start, to.position) / self._level.speed / TICK)
        for x, y, z in np.linspace(start, to.position, ticks + 1)[1:].tolist():
            yield Command(id, to._replace(x=x, y=y, z=z))
        for _ in range(round(GIVE_UP / TICK) * exactly):
            if abs(np.dot(self._world.placed(id).pose.quaternion, to.quaternion)) > math.cos(math.radians(0.25)):
                return
            yield Command(id, to)

    def _watch(self) -> Moves:
        still_since = began = self._view.seconds
        while self._view.seconds - still_since < self._level.watching and self._view.seconds - began < GIVE_UP:
            before = self._view.poses
            yield Command()
            if any(math.dist(before[id].position, pose.position) > STILL for id, pose in self._view.poses.items()):
                still_since = self._view.seconds

    def _idle(self, seconds: float) -> Moves:
        """For about that long. Bots that kept exact time would often call in the same tick."""
        yield from [Command()] * round(seconds * self._view.rng.uniform(0.5, 1.5) / TICK)


def _plan(orders: Sequence[Order], friction: float, beam: int, built: Layout, spot: float) -> Layout:
    towers = finish(search(orders, friction, beam, standing=built, spot=(spot, 0)))
    return towers[0].layout if towers else ()


def _on_course(built: Layout, plan: Layout) -> bool:
    """Whether the tower stands much as planned, wherever its base ended up."""
    if not (plan and built):
        return False
    shift = built[0].pose.x - plan[0].pose.x
    return all(
        abs(real.pose.x - shift - planned.pose.x) < AS_PLANNED[0]
        and abs(math.remainder(real.pose.angle - planned.pose.angle, 360)) < AS_PLANNED[1]
        for real, planned in zip(built, plan, strict=False)
    )
