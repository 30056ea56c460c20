"""A table with pieces on it, advancing in ticks."""

import math
import weakref
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from operator import mul
from typing import Any, Self

from sim.physics import settings
from sim.physics.engine import Engine, bullet
from sim.physics.settings import TICK, UNIT
from sim.pieces.piece import Piece
from sim.stack.layout import TABLE, TABLE_WIDTH, TOUCH_GAP, Layout, Placed, Scene, Touch
from sim.stack.material import GRAVITY, Material
from sim.stack.pose import Pose, Quaternion, Vector


@dataclass
class Body:
    """A piece in the engine. Its frame there is the principal axes, and its lengths are engine units."""

    piece: Piece
    handle: int
    mass: float
    position: Vector
    quaternion: Quaternion
    released: float = -math.inf
    """When fingers began to give up its weight."""

    @property
    def pose(self) -> Pose:
        return _pose(self.position, self.quaternion, self.piece.gyration[0])

    @property
    def z(self) -> float:
        return UNIT * self.position[2]

    def travel(self, position: Vector, quaternion: Quaternion) -> float:
        """How far any point of it can be (mm) from where it was in that frame."""
        cosine = sum(map(mul, quaternion, self.quaternion))
        return UNIT * math.dist(position, self.position) + 2 * self.piece.reach * math.sqrt(max(0, 1 - cosine**2))


class World:
    """Everything is measured from the table, so tilting or shaking it only changes which way things are pulled."""

    def __init__(self, material: Material, *, dozing: bool = False) -> None:
        """`dozing` allows `doze`. It takes a fresh engine, for how a piece wakes depends on all that one has done."""
        self.material = material
        self.time = 0.0
        self.tilt = (0.0, 0.0)
        """How far the +x side and the +y side of the table are down (degrees)."""
        self.sway = (0.0, 0.0)
        """The table's acceleration along x and y (mm/s²)."""
        self.shift = (0.0, 0.0)
        """Where that has taken it (mm), for those who watch."""
        self.bodies: dict[str, Body] = {}
        self.lost: dict[str, Placed] = {}
        self.stacked: dict[str, bool] = {}
        """For every piece, whether it was let go on another."""
        self._iterations, self._give = settings.ITERATIONS, 0.0
        self._solver = (settings.STEP, 0, 0.0)
        self.engine = Engine.borrow(afresh=dozing)
        self.close = weakref.finalize(self, self.engine.give_back)
        # Bullet multiplies the values of the two bodies that touch.
        self._surface = {
            "lateralFriction": math.sqrt(material.friction),
            "restitution": math.sqrt(material.restitution),
            **settings.BODY,
        }
        self.engine.changeDynamics(self.engine.table, -1, **self._surface)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(self, placed: Placed) -> None:
        piece, mass = placed.piece, placed.piece.mass(self.material.density)
        position, quaternion = frame(piece, placed.pose)
        handle = self.engine.body(mass, self.engine.shape(piece), position, quaternion)
        # Bullet would take a bounding box's inertia, and gives NaN unless the mass comes in the same call.
        inertia = (piece.gyration[1] * mass / UNIT**2).tolist()
        self.engine.changeDynamics(handle, -1, mass=mass, localInertiaDiagonal=inertia, **self._surface)
        self.bodies[placed.id] = Body(piece, handle, mass, position, quaternion)
        self.stacked[placed.id] = False
        masses = [body.mass for body in self.bodies.values()]
        self.engine.setPhysicsEngineParameter(contactERP=settings.push_out(len(masses)))
        self._iterations, self._give = settings.iterations(masses), settings.GIVE / sum(masses)

    def let_go(self, ids: Sequence[str], *, gently: bool = True) -> None:
        """Release pieces from standstill, together."""
        bodies = [self.bodies[id] for id in ids]
        for id, body in zip(ids, bodies, strict=True):
            body.released = self.time if gently else -math.inf
            self.stacked[id] = self.over_another(id)
        # Bullet finds one point of a contact at each look, so a new piece would rock until it had found the others.
        for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1)):
            for index, body in enumerate(bodies):
                turn = settings.FEEL * (-1) ** index
                _, tipped = bullet.multiplyTransforms((0, 0, 0), (x * turn, y * turn, 0, 1), (0, 0, 0), body.quaternion)
                self.engine.resetBasePositionAndOrientation(body.handle, body.position, tipped)
            self.engine.performCollisionDetection()
        for body in bodies:
            self.engine.resetBasePositionAndOrientation(body.handle, body.position, body.quaternion)

    def doze(self, id: str, may: bool) -> None:
        """A piece that may doze is skipped once it lies still, for as long as no piece that may not is near it."""
        state = bullet.ACTIVATION_STATE_ENABLE_SLEEPING if may else bullet.ACTIVATION_STATE_DISABLE_SLEEPING
        self.engine.changeDynamics(self.bodies[id].handle, -1, activationState=state)

    def remove(self, id: str) -> None:
        del self.stacked[id]
        if not self.lost.pop(id, None):
            self.engine.removeBody(self.bodies.pop(id).handle)

    def nudge(self, id: str, velocity: Vector) -> None:
        """Flick a piece at its centre of mass (mm/s)."""
        if body := self.bodies.get(id):
            before, spin = self.engine.getBaseVelocity(body.handle)
            self.engine.resetBaseVelocity(
                body.handle, [a + b / UNIT for a, b in zip(before, velocity, strict=True)], spin
            )

    def tick(self, seconds: float = TICK, pull: tuple[Body, Callable[[float], None]] | None = None) -> None:
        """Let time pass. `pull` is a carried piece, and what is told the length of each step before it is taken."""
        carried, each_step = pull or (None, None)
        step, pace = settings.STEP, self._pace(carried)
        while step * pace > 1 and step > settings.SHORTEST_STEP:
            step /= 2
        steps = max(1, math.ceil(round(seconds / step, 6)))
        gravity = self.gravity()
        self.engine.setGravity(*gravity)
        easing = [body for body in self.bodies.values() if self.time < body.released + settings.RELEASE]
        # Pieces that are all let go together need no fingers: their weight can come on through gravity itself.
        together = len(easing) == len(self.bodies) and len({body.released for body in easing}) == 1
        length = round(seconds / steps, 12)
        for _ in range(steps):
            self.time += seconds / steps
            for body in easing:
                weight = min(1, (self.time - body.released) / settings.RELEASE)
                if together:
                    self.engine.setGravity(*(weight * pull for pull in gravity))
                    break
                centre, _ = self.engine.getBasePositionAndOrientation(body.handle)
                lift = [(weight - 1) * body.mass * pull for pull in gravity]
                self.engine.applyExternalForce(body.handle, -1, lift, centre, bullet.WORLD_FRAME)
            if each_step:
                each_step(seconds / steps)
            self._step(length)
        for id, body in list(self.bodies.items()):
            body.position, body.quaternion = self.engine.getBasePositionAndOrientation(body.handle)
            (x, y, z), reach = body.position, body.piece.reach
            if UNIT * z + reach < -settings.ABYSS or UNIT * math.hypot(x, y) - reach > 2 * TABLE_WIDTH:
                self.lost[id] = self.placed(id)
                self.engine.removeBody(self.bodies.pop(id).handle)

    def placed(self, id: str) -> Placed:
        return self.lost.get(id) or Placed(id, self.bodies[id].piece, self.bodies[id].pose)

    def layout(self) -> Layout:
        """Every piece, in the order in which they were put down. A lost one stays where it was last seen."""
        return tuple(map(self.placed, self.stacked))

    def scene(self, *, at_rest: bool = True) -> Scene:
        touches = tuple(touch for touch, gap in self.gaps(TOUCH_GAP) if gap < TOUCH_GAP)
        stacked = frozenset(id for id, on_another in self.stacked.items() if on_another)
        return Scene(self.layout(), touches, at_rest, stacked, frozenset(self.lost))

    def gaps(self, within: float) -> Iterator[tuple[Touch, float]]:
        """Where things come nearest each other, and how near (mm; negative inside one another)."""
        handles = {TABLE: self.engine.table} | {id: body.handle for id, body in self.bodies.items()}
        for first, second in combinations(handles, 2):
            for point in self.engine.getClosestPoints(handles[first], handles[second], within / UNIT):
                x, y, z = point[5]
                yield Touch(first, second, (x * UNIT, y * UNIT, z * UNIT)), point[8] * UNIT

    def from_above(self, piece: Piece, pose: Pose) -> Pose:
        """Where a piece first touches as it comes straight down from above all else. Its own z is ignored."""
        ceiling = max([0.0, *(body.z + body.piece.reach for body in self.bodies.values())])
        others = [self.engine.table, *(body.handle for body in self.bodies.values())]
        on_table = -Placed("", piece, pose._replace(z=0)).bottom
        fall, _ = self._fall(piece, *frame(piece, pose._replace(z=ceiling + on_table)), others, ceiling)
        return pose._replace(z=ceiling + on_table - fall)

    def clearance(self, id: str) -> float:
        """How far a piece could go straight down before it touches (mm). Beside the table, down to its level."""
        return self._below(id, 0)[0]

    def over_another(self, id: str) -> bool:
        """Whether it is off the table, and would meet another piece first on its way down."""
        return self._below(id, TOUCH_GAP)[1]

    def _below(self, id: str, floor: float) -> tuple[float, bool]:
        body = self.bodies[id]
        others = [other.handle for other in self.bodies.values() if other is not body]
        return self._fall(body.piece, body.position, body.quaternion, others, self.placed(id).bottom - floor)

    def _fall(
        self, piece: Piece, position: Vector, quaternion: Quaternion, others: list[int], furthest: float
    ) -> tuple[float, bool]:
        """How far a piece can go down (mm), and whether one of the others then stops it."""
        x, y, z = position
        shape: dict[str, Any] = {"collisionShapeA": self.engine.shape(piece), "collisionShapeOrientationA": quaternion}
        fallen = step = 0.0
        while fallen < furthest:
            shape["collisionShapePositionA"] = (x, y, z - fallen / UNIT)
            ahead = settings.LOOKAHEAD if step >= TOUCH_GAP else TOUCH_GAP  # What touches already need not look far.
            # Two convex parts cannot meet before they reach the plane between them, so this never goes too far.
            free = [
                (point[8] * UNIT + settings.GRAZE) / point[7][2]
                for other in others
                for point in self.engine.getClosestPoints(-1, other, ahead / UNIT, **shape)
                if point[7][2] > settings.FEEL
            ]
            if (step := min([ahead, *free])) < settings.GRAZE / 100:
                return fallen - settings.GRAZE, True
            fallen += step
        return furthest, False

    def _step(self, seconds: float) -> None:
        # Bullet starts from the last step's impulses, which are all wrong for a step of another length.
        iterations = self._iterations if seconds == self._solver[0] else settings.MOST_ITERATIONS
        # Contacts stiffen as steps shorten, or their give would swallow a crash.
        give = self._give * (seconds / settings.STEP) ** 2
        if self._solver != (seconds, iterations, give):
            self._solver = (seconds, iterations, give)
            self.engine.setPhysicsEngineParameter(fixedTimeStep=seconds, numSolverIterations=iterations, globalCFM=give)
        self.engine.stepSimulation()

    def _pace(self, carried: Body | None) -> float:
        """The most strides a second that any point of any piece makes, unless it is carried through clear air."""
        fastest = 0.0
        for body in self.bodies.values():
            velocity, spin = self.engine.getBaseVelocity(body.handle)
            speed = UNIT * math.hypot(*velocity) + body.piece.reach * math.hypot(*spin)
            pace = speed / min(settings.STRIDE, settings.SMALL_STRIDE * body.piece.reach)
            if pace * settings.STEP > 1 and (body is not carried or self._near(body, (speed + GRAVITY * TICK) * TICK)):
                fastest = max(fastest, pace)
        return fastest

    def _near(self, body: Body, within: float) -> bool:
        others = (self.engine.table, *(other.handle for other in self.bodies.values() if other is not body))
        return any(self.engine.getClosestPoints(body.handle, other, within / UNIT) for other in others)

    def gravity(self) -> Vector:
        """As felt on the table, in engine units."""
        tilt = math.hypot(*self.tilt)
        along = GRAVITY * math.sin(math.radians(tilt)) / tilt if tilt else 0
        x, y = (along * down - sway for down, sway in zip(self.tilt, self.sway, strict=True))
        return x / UNIT, y / UNIT, -GRAVITY * math.cos(math.radians(tilt)) / UNIT


@lru_cache(maxsize=64)  # Players, ears and eyes all ask in the same tick.
def _pose(position: Vector, quaternion: Quaternion, principal: float) -> Pose:
    x, y, z, angle, lean, yaw = Pose.of(position, quaternion)
    return Pose(UNIT * x, UNIT * y, UNIT * z, math.remainder(angle - principal, 360), lean, yaw)


def frame(piece: Piece, pose: Pose) -> tuple[Vector, Quaternion]:
    principal = pose._replace(angle=pose.angle + piece.gyration[0])
    return (pose.x / UNIT, pose.y / UNIT, pose.z / UNIT), principal.quaternion
