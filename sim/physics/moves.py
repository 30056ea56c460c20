"""What takes time at the table. Each move yields after every tick, so that anyone can watch."""

import math
from collections.abc import Generator, Iterator
from typing import TypeVar, cast

from sim.physics.settings import TICK
from sim.physics.world import World
from sim.stack.layout import TABLE, Placed
from sim.stack.pose import Pose, Quaternion, Vector

REST_SPEED = 0.25
"""At rest, no point strays further than this speed would take it (mm/s) in one of the REST_TIMES.
Speeds themselves would not do: they spike in a resting piece."""

REST_TIMES = (0.2, 1.0)
"""The first (s) lets a tower show that it is out of balance by a hundredth of a degree.
The second is for a tower that the solver keeps trembling on the spot, by a tenth of a millimetre."""

PATIENCE = 10.0
"""The usual time limit for coming to rest (s)."""

TILT_RATE = 10.0
"""Degrees a second, on average: slow enough that tilting jolts nothing."""

T = TypeVar("T")


def finish(move: Generator[object, None, T]) -> T:
    """Do it all at once, with nobody watching."""
    try:
        while True:
            next(move)
    except StopIteration as end:
        return cast(T, end.value)


def place(world: World, aimed: Placed, on: str | None = None, drop: float = 0) -> Pose:
    """Bring a piece straight down until it first touches, and let go `drop` above that. Gives where that was.

    Its x and y count from the centre of the piece `on`.
    """
    x, y, _ = (0, 0, 0) if on in (None, TABLE) else world.placed(str(on)).pose.position
    pose = world.from_above(aimed.piece, aimed.pose._replace(x=aimed.pose.x + x, y=aimed.pose.y + y))
    pose = pose._replace(z=pose.z + drop)
    world.add(Placed(aimed.id, aimed.piece, pose))
    world.let_go([aimed.id], gently=not drop)
    return pose


def wait(world: World, seconds: float) -> Iterator[None]:
    while seconds > TICK / 1000:
        world.tick(min(TICK, seconds))
        seconds -= TICK
        yield


class Stillness:
    """Watches a world, and tells whether it is at rest."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._marks = dict.fromkeys(REST_TIMES, self._mark())

    def _mark(self) -> tuple[float, dict[str, tuple[Vector, Quaternion]]]:
        return self._world.time, {id: (body.position, body.quaternion) for id, body in self._world.bodies.items()}

    def look(self) -> bool:
        """Call after every tick."""
        bodies = self._world.bodies.items()
        for time, (_, frames) in self._marks.items():
            if any(id not in frames or body.travel(*frames[id]) > REST_SPEED * time for id, body in bodies):
                self._marks[time] = self._mark()
        return any(self._world.time - since > time - TICK / 2 for time, (since, _) in self._marks.items())


def settle(world: World, limit: float = PATIENCE) -> Generator[None, None, bool]:
    """Wait until nothing moves, and tell whether that happened within the time limit."""
    stillness = Stillness(world)
    for _ in wait(world, limit if world.bodies else 0):
        yield
        if stillness.look():
            return True
    return not world.bodies


def tilt(world: World, to: tuple[float, float]) -> Iterator[None]:
    """Turn the table until its +x and +y sides are down by these angles, easing in and out."""
    x, y = world.tilt
    ticks = math.ceil(max(0.5, math.dist(world.tilt, to) / TILT_RATE) / TICK)
    for tick in range(1, ticks + 1):
        share = (1 - math.cos(math.pi * tick / ticks)) / 2
        world.tilt = (x + share * (to[0] - x), y + share * (to[1] - y))
        world.tick()
        yield


def shake(world: World, reach: tuple[float, float], frequency: float, seconds: float) -> Iterator[None]:
    """Slide the table to and fro, as far as `reach` (mm) to either side.

    The shaking swells over its first cycle and fades over its last, so the table starts and stops without a jolt.
    """
    ramp = min(1 / frequency, seconds / 2)

    def offset(time: float) -> float:
        swell = min(1, max(0, min(time, seconds - time) / ramp))
        return math.sin(2 * math.pi * frequency * time) * (1 - math.cos(math.pi * swell)) / 2

    # Twenty slices to a cycle or more, so that the peak acceleration is right within 1%.
    slices = math.ceil(20 * frequency * TICK)
    dt = TICK / slices
    for index in range(slices * (math.ceil(seconds / TICK) + 1)):
        pull = (offset((index + 1) * dt) - 2 * offset(index * dt) + offset((index - 1) * dt)) / dt**2
        world.sway = (reach[0] * pull, reach[1] * pull)
        world.shift = (reach[0] * offset(index * dt), reach[1] * offset(index * dt))
        world.tick(dt)
        if index % slices == slices - 1:
            yield
    world.sway = world.shift = (0.0, 0.0)
