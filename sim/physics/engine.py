"""PyBullet, behind a few methods that take ids, millimetres and grams. Nothing else knows its calls or its units."""

import math
import os
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from sim.errors import TeeterError
from sim.physics.solver import PULL_BACK, WARM_START, StepSettings
from sim.pieces.piece import Floats, Piece
from sim.pieces.solid import Sphere
from sim.stack.events import Contact
from sim.stack.layout import TABLE, TABLE_DEPTH, TABLE_THICKNESS, TABLE_WIDTH, TOUCH_GAP
from sim.stack.material import GRAVITY, Material
from sim.stack.motion import Motion, Transform
from sim.stack.pose import Quaternion, Vector, inverse, multiply, quaternion_of

UNIT = 4.0
"""One engine unit (mm); masses are in grams. Bullet's fixed tolerances suit objects some ten units long."""

MARGIN = 0.001 * UNIT
"""Bullet pads every hull by this (mm), so hulls are shrunk by as much. It rounds their corners: with a larger unit,
pieces that are wedged on corners slip."""

FORESIGHT = 0.02
"""The solver heeds a contact that is still this far open (mm). Bullet takes that gap off a bounce."""


FEW_PARTS = 200
"""PyBullet crashes if it finds over 50,000 gaps at once. Two pieces with no more convex parts than this cannot."""

SIGHT = 8.0
"""Among pieces with more, gaps may be asked for this far (mm), and less in proportion to their parts."""

MOST_SHAPES = 64
MOST_BODIES = 2000
"""An engine that has made more starts afresh before its next world, for nothing else frees all their memory."""

SETTINGS = {
    "frictionERP": PULL_BACK,
    # Solve contacts in an order that does not depend on what the engine did before.
    "deterministicOverlappingPairs": 1,
    # Forget a contact that has opened or slid by this share of a part's size. More swallows bounces and drags on a
    # sliding piece; less lets a tumbling one sink in.
    "contactBreakingThreshold": 0.005,
    # Slower impacts (30 mm/s) do not bounce: one step's gravity alone gives 20 mm/s.
    "restitutionVelocityThreshold": 30 / UNIT,
    # Meshes are cached by their path, which says nothing of a temporary file.
    "enableFileCaching": 0,
}


def _import_quietly() -> Any:
    """PyBullet prints a banner from C, which only the file descriptor can catch."""
    with Path(os.devnull).open("w") as nowhere:
        stderr = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            import pybullet
        except ImportError as error:
            raise TeeterError(f"PyBullet does not load ({error}). Install it as the README says.") from None
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
    return pybullet


bullet = _import_quietly()


class Gap(NamedTuple):
    """Where two convex parts come nearest each other."""

    point: Vector
    """On the first."""
    normal: Vector
    """From the second towards the first."""
    width: float
    """In mm; negative if they overlap."""


class _Shape(NamedTuple):
    handle: int
    axes: Quaternion
    """Bullet knows a piece along its principal axes. This turns them into the piece's own."""
    parts: int


class Engine:
    """One PyBullet client with the table in place. It is slow to start, so worlds borrow it and give it back."""

    _idle: ClassVar[list["Engine"]] = []

    def __init__(self) -> None:
        self._client = bullet.connect(bullet.DIRECT)
        self._reset()

    @classmethod
    def borrow(cls, material: Material, *, afresh: bool) -> "Engine":
        try:
            engine = cls._idle.pop()
        except IndexError:
            engine = cls()
            afresh = False
        engine.prepare(material, afresh=afresh)
        return engine

    def prepare(self, material: Material, *, afresh: bool) -> None:
        if afresh or len(self._shapes) > MOST_SHAPES or self._bodies_made > MOST_BODIES:
            self._reset()
        self._material = material
        self._change(TABLE, **self._surface(material.friction, anchored=False))
        self._last_step: StepSettings | None = None
        self._warm_start = 0.0

    def give_back(self) -> None:
        for id in list(self._shape_of):
            self.remove(id)
        self._idle.append(self)

    def add(self, id: str, piece: Piece, transform: Transform, *, fixed: bool) -> None:
        shape = self._shape(piece)
        self._shape_of[id] = shape
        mass = 0 if fixed else piece.mass(self._material.density)
        self._create(id, mass, shape.handle, _inward(transform.position), multiply(transform.quaternion, shape.axes))
        if isinstance(piece, Sphere) and not fixed:
            self._balls.append(id)
        surface = self._surface(piece.friction_or(self._material.friction), anchored=not fixed)
        if fixed:
            self._fixed.add(id)
            self._change(id, **surface)
        else:
            # Bullet would take a bounding box's inertia, and gives NaN unless the mass comes in the same call.
            inertia = piece.inertia.moments * mass / UNIT**2
            self._change(id, mass=mass, localInertiaDiagonal=inertia.tolist(), **surface)

    def remove(self, id: str) -> None:
        del self._shape_of[id]
        self._fixed.discard(id)
        if id in self._balls:
            self._balls.remove(id)
        bullet.removeBody(self._handles.pop(id), self._client)

    def allow_sleep(self, id: str, allowed: bool) -> None:
        state = bullet.ACTIVATION_STATE_ENABLE_SLEEPING if allowed else bullet.ACTIVATION_STATE_DISABLE_SLEEPING
        self._change(id, activationState=state)

    def transform(self, id: str) -> Transform:
        position, quaternion = bullet.getBasePositionAndOrientation(self._handles[id], self._client)
        return Transform(_outward(position), multiply(quaternion, inverse(self._shape_of[id].axes)))

    def set_transform(self, id: str, transform: Transform) -> None:
        """This also stops it."""
        quaternion = multiply(transform.quaternion, self._shape_of[id].axes)
        bullet.resetBasePositionAndOrientation(self._handles[id], _inward(transform.position), quaternion, self._client)

    def motion(self, id: str) -> Motion:
        velocity, spin = bullet.getBaseVelocity(self._handles[id], self._client)
        return Motion(_outward(velocity), spin)

    def set_motion(self, id: str, motion: Motion) -> None:
        bullet.resetBaseVelocity(self._handles[id], _inward(motion.velocity), motion.spin, self._client)

    def set_gravity(self, gravity: Vector) -> None:
        bullet.setGravity(*_inward(gravity), self._client)

    def push(self, id: str, force: Vector) -> None:
        """At its centre of mass, for the next step (g mm/s²)."""
        handle = self._handles[id]
        centre, _ = bullet.getBasePositionAndOrientation(handle, self._client)
        bullet.applyExternalForce(handle, -1, _inward(force), centre, bullet.WORLD_FRAME, self._client)

    def step(self, step: StepSettings) -> None:
        # Bullet remembers impulses, not forces, so a step of another length must scale them.
        last = self._last_step or step
        warm_start = WARM_START * step.seconds / last.seconds
        if step != self._last_step or warm_start != self._warm_start:
            self._last_step = step
            self._warm_start = warm_start
            bullet.setPhysicsEngineParameter(
                fixedTimeStep=step.seconds,
                numSolverIterations=step.iterations,
                warmStartingFactor=warm_start,
                contactERP=step.push_out,
                globalCFM=step.compliance,
                solverResidualThreshold=(step.tolerance / UNIT) ** 2,
                physicsClientId=self._client,
            )
        for id in self._balls:
            self._forget_contacts(id)
        bullet.stepSimulation(self._client)

    def find_contacts(self) -> None:
        """Without time passing. Each call finds one more point for each pair of convex parts, and keeps the others."""
        bullet.performCollisionDetection(self._client)

    def contacts(self, id: str | None = None) -> list[Contact]:
        """Those of one piece or of all, with the forces of the last step. The one that was added earlier is first."""
        ids = {handle: TABLE if id in self._fixed else id for id, handle in self._handles.items()}
        ranks = {handle: -1 if id == TABLE else rank for rank, (handle, id) in enumerate(ids.items())}
        points = bullet.getContactPoints(self._handles[id] if id else -1, physicsClientId=self._client)
        contacts = []
        for _, a, b, _, _, point, _, normal, gap, push, rub_1, along_1, rub_2, along_2 in points:
            if push <= 0 and gap * UNIT >= TOUCH_GAP:
                continue
            # Bullet gives what b does to a.
            sign = 1 if ranks[b] < ranks[a] else -1
            first, second = (ids[b], ids[a]) if sign > 0 else (ids[a], ids[b])
            # The push along the normal, and friction along the two directions across it.
            force = [push * n + rub_1 * u + rub_2 * v for n, u, v in zip(normal, along_1, along_2, strict=True)]
            grams = _scaled(force, sign * UNIT / GRAVITY)
            contacts.append(Contact(first, second, _outward(point), _scaled(normal, sign), grams))
        return contacts

    def sight(self, piece: Piece) -> float:
        """How far the gaps between this piece and those that are here may be asked for (mm)."""
        parts = max(shape.parts for shape in (self._shape(piece), *self._shape_of.values()))
        return math.inf if parts <= FEW_PARTS else max(TOUCH_GAP, SIGHT * FEW_PARTS / parts)

    def gaps(self, first: str, second: str, within: float) -> list[Gap]:
        handles = self._handles
        points = bullet.getClosestPoints(handles[first], handles[second], within / UNIT, physicsClientId=self._client)
        return _gaps(points)

    def gaps_if_at(self, piece: Piece, transform: Transform, others: Iterable[str], within: float) -> list[Gap]:
        """Those that a piece would have there. It need not be in the engine."""
        shape = self._shape(piece)
        probe = {
            "collisionShapeA": shape.handle,
            "collisionShapePositionA": _inward(transform.position),
            "collisionShapeOrientationA": multiply(transform.quaternion, shape.axes),
            "physicsClientId": self._client,
        }
        gaps = []
        for other in others:
            gaps += _gaps(bullet.getClosestPoints(-1, self._handles[other], within / UNIT, **probe))
        return gaps

    def _reset(self) -> None:
        bullet.resetSimulation(bullet.RESET_USE_DISCRETE_DYNAMICS_WORLD, self._client)
        bullet.setPhysicsEngineParameter(**SETTINGS, physicsClientId=self._client)
        self._shapes: dict[Piece, _Shape] = {}
        self._handles: dict[str, int] = {}
        self._shape_of: dict[str, _Shape] = {}
        self._fixed: set[str] = set()
        self._balls: list[str] = []
        self._bodies_made = 0
        half = _inward((TABLE_WIDTH / 2, TABLE_DEPTH / 2, TABLE_THICKNESS / 2))
        top = bullet.createCollisionShape(bullet.GEOM_BOX, halfExtents=half, physicsClientId=self._client)
        # Nothing is drawn here, but a body without a look of its own would have its mesh file read again for one.
        self._look = bullet.createVisualShape(bullet.GEOM_BOX, halfExtents=(1, 1, 1), physicsClientId=self._client)
        self._create(TABLE, 0, top, (0, 0, -half[2]), (0, 0, 0, 1))
        # Or Bullet would go on looking for its contacts with pieces that doze.
        self._change(TABLE, activationState=bullet.ACTIVATION_STATE_SLEEP)

    def _create(self, id: str, mass: float, shape: int, position: Vector, quaternion: Quaternion) -> None:
        self._bodies_made += 1
        self._handles[id] = bullet.createMultiBody(
            mass, shape, self._look, position, quaternion, useMaximalCoordinates=True, physicsClientId=self._client
        )

    def _surface(self, friction: float, *, anchored: bool) -> dict[str, float]:
        return {
            # Bullet multiplies the values of the two bodies that touch.
            "lateralFriction": friction**0.5,
            "restitution": self._material.restitution**0.5,
            # Static friction holds a contact where it began, if either body asks. Without this, towers creep and fall.
            "frictionAnchor": int(anchored and friction > 0),
            "contactProcessingThreshold": FORESIGHT / UNIT,
            "linearDamping": 0,
            "angularDamping": 0,
        }

    def _forget_contacts(self, id: str) -> None:
        """A ball that kept an old contact would balance on that as on a corner, and roll off by itself."""
        # Setting which bodies it may hit, though to what it was, makes Bullet look for them anew.
        bullet.setCollisionFilterGroupMask(self._handles[id], -1, 1, -1, self._client)

    def _change(self, id: str, **dynamics: object) -> None:
        bullet.changeDynamics(self._handles[id], -1, **dynamics, physicsClientId=self._client)

    def _shape(self, piece: Piece) -> _Shape:
        if piece not in self._shapes:
            self._shapes[piece] = self._create_shape(piece)
        return self._shapes[piece]

    def _create_shape(self, piece: Piece) -> _Shape:
        create = partial(bullet.createCollisionShape, physicsClientId=self._client)
        axes = quaternion_of(piece.inertia.axes)
        # Bullet has a cylinder too, but that rolls away by itself on its side, and upright tips too early.
        if isinstance(piece, Sphere):
            return _Shape(create(bullet.GEOM_SPHERE, radius=piece.radius / UNIT), axes, parts=1)
        parts = [part @ piece.inertia.axes / UNIT for part in piece.parts(inset=MARGIN)]
        # Only a file can give Bullet more than 16 convex parts.
        with tempfile.TemporaryDirectory(dir=_ascii_folder()) as folder:
            path = Path(folder, "piece.obj")
            path.write_text(_obj(parts))
            return _Shape(create(bullet.GEOM_MESH, fileName=str(path)), axes, len(parts))


def _ascii_folder() -> str:
    """For temporary files. On Windows, Bullet opens no path beyond ASCII, and the usual one holds the user's name."""
    usual = tempfile.gettempdir()
    folders = (usual, os.environ.get("PUBLIC", ""), os.environ.get("PROGRAMDATA", ""), "/tmp")
    return next((folder for folder in folders if folder.isascii() and os.access(folder, os.W_OK)), usual)


def _obj(parts: Iterable[Floats]) -> str:
    """OBJ text with one object for each convex part. Bullet takes the hull of whatever its faces name."""
    lines = []
    for number, corners in enumerate(parts):
        lines.append(f"o part{number}")
        lines += [f"v {x:.9f} {y:.9f} {z:.9f}" for x, y, z in corners.tolist()]
        lines += [f"f -1 -{back} -{back + 1}" for back in range(2, len(corners))]
    return "\n".join([*lines, ""])


def _gaps(points: Iterable[Any]) -> list[Gap]:
    return [Gap(_outward(point), normal, width * UNIT) for _, _, _, _, _, point, _, normal, width, *_ in points]


def _scaled(vector: Iterable[float], factor: float) -> Vector:
    x, y, z = vector
    return x * factor, y * factor, z * factor


def _inward(vector: Vector) -> Vector:
    """From millimetres to the engine's units."""
    x, y, z = vector
    return x / UNIT, y / UNIT, z / UNIT


def _outward(vector: Vector) -> Vector:
    x, y, z = vector
    return x * UNIT, y * UNIT, z * UNIT
