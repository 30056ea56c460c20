"""What takes time at the table. Each move yields the events of every tick, so that anyone can watch."""

import math
from collections.abc import Callable, Generator, Iterator
from typing import TypeVar, cast

from sim.numbers import clamp
from sim.physics.grip import EAGERNESS, Grip
from sim.physics.settings import TICK
from sim.physics.world import World
from sim.stack.layout import TABLE, TOUCH_GAP, Event, Placed
from sim.stack.motion import Transform
from sim.stack.pose import Pose

REST_SPEED = 0.25
"""At rest, no point strays further than this speed would take it (mm/s) in one of the REST_TIMES.
Speeds themselves would not do: they spike in a resting piece."""

REST_TIMES = (0.2, 1.0)
"""The first (s) lets a tower show that it is out of balance by a hundredth of a degree.
The second is for a piece that rocks on the spot for a long time, by a tenth of a millimetre."""

PATIENCE = 10.0
"""The usual time limit for coming to rest (s)."""

TILT_RATE = 10.0
"""Degrees a second, on average: slow enough that tilting jolts nothing."""

T = TypeVar("T")

Ticks = Iterator[list[Event]]


def finish(move: Generator[object, None, T], after_each: Callable[[], None] = lambda: None) -> T:
    """Do it all at once, and give what it returns."""
    try:
        while True:
            next(move)
            after_each()
    except StopIteration as end:
        return cast(T, end.value)


def place(world: World, aimed: Placed, on: str | None = None, drop: float = 0) -> Pose:
    """Bring a piece straight down until it first touches, and let go `drop` above that. Gives where that was.

    Its x and y count from the centre of the piece `on`.
    """
    base = Pose() if on is None or on == TABLE else world.placed(on).pose
    above = aimed.pose._replace(x=base.x + aimed.pose.x, y=base.y + aimed.pose.y)
    touching = world.from_above(aimed.piece, above)
    pose = touching._replace(z=touching.z + drop)
    world.add(Placed(aimed.id, aimed.piece, pose))
    world.put_down(aimed.id, gently=not drop)
    return pose


def wait(world: World, seconds: float) -> Ticks:
    while seconds > TICK / 1000:
        yield world.step(min(TICK, seconds))
        seconds -= TICK


class Stillness:
    """Watches a world, and tells whether it is at rest."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._since = dict.fromkeys(REST_TIMES, world.time)
        self._marks = dict.fromkeys(REST_TIMES, world.transforms())

    def look(self) -> bool:
        """Call after every tick."""
        world = self._world
        now = world.transforms()
        for time in REST_TIMES:
            if self._has_strayed(now, self._marks[time], REST_SPEED * time):
                self._since[time] = world.time
                self._marks[time] = now
        return any(world.time - since > time - TICK / 2 for time, since in self._since.items())

    def _has_strayed(self, now: dict[str, Transform], marks: dict[str, Transform], furthest: float) -> bool:
        return any(id not in marks or now[id].distance(marks[id], self._world.piece(id).reach) > furthest for id in now)


def settle(world: World, limit: float = PATIENCE) -> Generator[list[Event], None, bool]:
    """Wait until nothing moves, and tell whether that happened within the time limit."""
    if not world.ids:
        return True
    stillness = Stillness(world)
    for events in wait(world, limit):
        yield events
        if stillness.look():
            return True
    return not world.ids


def tilt(world: World, to: tuple[float, float]) -> Ticks:
    """Turn the table until its +x and +y sides are down by these angles, easing in and out."""
    x, y = world.table.tilt
    seconds = max(0.5, math.dist((x, y), to) / TILT_RATE)
    ticks = math.ceil(seconds / TICK)
    for tick in range(1, ticks + 1):
        share = _eased(tick / ticks)
        world.tilt_table((x + share * (to[0] - x), y + share * (to[1] - y)))
        yield world.step()


def shake(world: World, reach: tuple[float, float], frequency: float, seconds: float) -> Ticks:
    """Slide the table to and fro, as far as `reach` (mm) to either side.

    The shaking swells over its first cycle and fades over its last, so the table starts and stops without a jolt.
    """
    ramp = min(1 / frequency, seconds / 2)

    def offset(time: float) -> float:
        swell = clamp(min(time, seconds - time) / ramp, 0, 1)
        return math.sin(2 * math.pi * frequency * time) * _eased(swell)

    # Twenty slices to a cycle or more, so that the peak acceleration is right within 1%.
    slices = math.ceil(20 * frequency * TICK)
    dt = TICK / slices
    x, y = reach
    for tick in range(math.ceil(seconds / TICK) + 1):
        events = []
        for index in range(tick * slices, (tick + 1) * slices):
            here = offset(index * dt)
            pull = (offset((index + 1) * dt) - 2 * here + offset((index - 1) * dt)) / dt**2
            world.sway_table(sway=(x * pull, y * pull), shift=(x * here, y * here))
            events += world.step(dt)
        yield events
    world.sway_table()


def _eased(share: float) -> float:
    """From 0 to 1, slowly at both ends."""
    return (1 - math.cos(math.pi * share)) / 2


# The hand that people and bots share. It picks up, carries, lowers and lets go one piece at a time.

TOUCH_DOWN = 25.0
"""Lowering ends at this speed (mm/s), which disturbs no tower."""

APPROACH = 12.0
"""Before that, it is faster by this for each millimetre that is left (1/s)."""


class Hand:
    def __init__(self, world: World) -> None:
        self._world = world
        self.holding: str | None = None
        self.touching = False
        """Whether a piece that is being lowered has arrived."""

    def tick(self, hold: str | None = None, to: Pose | None = None, *, lower: bool = False) -> list[Event]:
        """Let a tick pass while holding a piece, or none. Without `to` it is held where it is.

        With `lower`, it goes gently down until it touches, whatever the z of `to`.
        """
        world = self._world
        if self.holding is not None and self.holding != hold and self.holding in world:
            world.put_down(self.holding)
        self.touching = False
        if hold is None or hold not in world or world.placed(hold).fixed:
            self.holding = None
            return world.step()
        self.holding = hold
        held = world.placed(hold)
        to = to or held.pose
        if lower:
            clearance = world.clearance(hold)
            self.touching = clearance < TOUCH_GAP / 2
            # Aim only as far down as gives that speed, and never into what is below.
            speed = min(TOUCH_DOWN + APPROACH * clearance, clearance / TICK)
            to = to._replace(z=held.pose.z - max(0, speed) / EAGERNESS)
        return world.step(grip=Grip(hold, held.piece, to))
