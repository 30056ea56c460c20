"""PyBullet, behind a few methods that take ids, millimetres and grams. Nothing else knows its calls or its units."""

import math
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from sim.errors import TeeterError
from sim.physics import hulls
from sim.physics.body import TABLE_TOP, Posed
from sim.physics.solver import PULL_BACK, StepSettings, bounce_loss, bounciness
from sim.pieces.piece import Floats, Piece
from sim.pieces.solid import Cylinder, Sphere
from sim.stack.layout import TABLE, TOUCH_GAP, Contact
from sim.stack.material import GRAVITY, Material
from sim.stack.motion import Motion, Transform
from sim.stack.pose import Quaternion, Vector, inverse, multiply, quaternion_of

UNIT = 4.0
"""One engine unit (mm); masses are in grams. Bullet's fixed tolerances suit objects some ten units long."""

MARGIN = 0.001 * UNIT
"""Bullet pads every hull by this (mm), so hulls are shrunk by as much. It rounds their corners: with a larger unit,
pieces that are wedged on corners slip."""

FORESIGHT = 0.02
"""The solver heeds a contact that is still this far open (mm). Bullet takes that gap off a bounce, so
bouncy pieces get less."""

SLICES = 4
"""A cylinder is so many exact ones end to end. Each finds one point of a contact, so together they find its line."""

FEW_PARTS = 200
"""Gaps are asked for between so many convex parts at a time. PyBullet reads past its memory if it finds 47,662."""

SIGHT = 8.0
"""Among pieces with more, it is slow to look further for gaps than this (mm), less in proportion to their parts."""

MOST_SHAPES = 64
MOST_BODIES = 2000
"""An engine that has made more starts afresh before its next world, for nothing else frees all their memory."""

SETTINGS = {
    "frictionERP": PULL_BACK,
    # Solve contacts in an order that does not depend on what the engine did before.
    "deterministicOverlappingPairs": 1,
    # Forget a contact that has opened or slid by this share of a piece's size. More swallows bounces and drags on a
    # sliding piece; less lets a tumbling one sink in.
    "contactBreakingThreshold": 0.005,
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


class Press(NamedTuple):
    """Where another bears on a piece."""

    other: str
    point: Vector
    normal: Vector
    """From the other into the piece."""
    rub: Vector
    """The friction on one of the two (g mm/s²). Bullet does not say on which."""


class _Name(NamedTuple):
    """What a body goes by in contacts. All that is fixed is the table, and comes first."""

    rank: int
    id: str


class _Shape(NamedTuple):
    solid: int
    """What collides, studs and all."""
    bare: int
    """The same without studs."""
    probes: tuple[int, ...]
    """What gaps are measured with: the bare shape, in lots of a few parts."""
    axes: Quaternion
    """Bullet knows a piece along its principal axes. This turns them into the piece's own."""
    parts: int
    is_plain: bool = False
    """Whether it is measured as one round shape, and not as a compound."""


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
        self._change(TABLE, **self._surface(material.friction))
        self._last_step: StepSettings | None = None

    def give_back(self) -> None:
        for id in [id for id in self._handles if id != TABLE]:
            self.remove(id)
        self._idle.append(self)

    def add(self, posed: Posed, *, fixed: bool, moving: bool = False) -> None:
        id, piece, _ = posed
        mass = 0 if fixed else piece.mass(self._material.density)
        friction = piece.friction_or(self._material.friction)
        # Studs leave a piece askew by a millionth. Without any friction, that would set a stack drifting.
        studded = friction > 0 or moving or isinstance(piece, Sphere | Cylinder)
        self._create(posed, mass, studded=studded)
        if not studded:
            self._bare.add(id)
        surface = self._surface(friction)
        if fixed:
            self._change(id, **surface)
        else:
            # Bullet would take a bounding box's inertia, and gives NaN unless the mass comes in the same call.
            inertia = piece.inertia_for(mass).moments * mass / UNIT**2
            # Static friction holds a contact where it began, if either body asks. Without this, towers creep and fall.
            anchored = int(friction > 0)
            self._change(id, mass=mass, localInertiaDiagonal=inertia.tolist(), frictionAnchor=anchored, **surface)

    def ready_to_slide(self, posed: Posed, motion: Motion) -> None:
        """A piece that did without its studs gets them now."""
        if posed.id in self._bare:
            name = self._names[self._handles[posed.id]]
            self.remove(posed.id)
            self.add(posed, fixed=False, moving=True)
            self._names[self._handles[posed.id]] = name
            self.set_motion(posed.id, motion)

    def remove(self, id: str) -> None:
        del self._shape_of[id]
        self._bare.discard(id)
        handle = self._handles.pop(id)
        del self._names[handle]
        bullet.removeBody(handle, self._client)

    def scale_friction(self, id: str, piece: Piece, factor: float) -> None:
        """In all of its contacts."""
        self._change(id, lateralFriction=factor * piece.friction_or(self._material.friction) ** 0.5)

    def forget_contacts(self, id: str) -> None:
        # Setting which bodies it may hit, though to what it was, makes Bullet look for them anew.
        bullet.setCollisionFilterGroupMask(self._handles[id], -1, 1, -1, self._client)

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

    def twist(self, id: str, torque: Vector) -> None:
        """For the next step (g mm²/s²)."""
        bullet.applyExternalTorque(self._handles[id], -1, _scaled(torque, UNIT**-2), bullet.WORLD_FRAME, self._client)

    def step(self, step: StepSettings) -> None:
        if step != self._last_step:
            self._last_step = step
            bullet.setPhysicsEngineParameter(
                fixedTimeStep=step.seconds,
                numSolverIterations=step.iterations,
                contactERP=step.push_out,
                erp=step.push_out,
                globalCFM=step.compliance,
                restitutionVelocityThreshold=step.softest_bounce / UNIT,
                contactSlop=step.slop / UNIT,
                solverResidualThreshold=(step.tolerance / UNIT) ** 2,
                physicsClientId=self._client,
            )
        bullet.stepSimulation(self._client)

    def find_contacts(self) -> None:
        """Without time passing. Each call finds one more point for each pair of convex parts, and keeps the others."""
        bullet.performCollisionDetection(self._client)

    def contacts(self) -> list[Contact]:
        """With the forces of the last step. Of the two pieces, the one that was added earlier is first."""
        points = bullet.getContactPoints(physicsClientId=self._client)
        contacts = []
        for _, a, b, _, _, point, _, normal, gap, push, rub_1, along_1, rub_2, along_2 in points:
            if push <= 0 and gap * UNIT >= TOUCH_GAP:
                continue
            # Bullet gives what b does to a.
            sign = 1 if self._names[b] < self._names[a] else -1
            (_, first), (_, second) = sorted((self._names[a], self._names[b]))
            # The push along the normal, and friction along the two directions across it.
            force = [push * n + rub_1 * u + rub_2 * v for n, u, v in zip(normal, along_1, along_2, strict=True)]
            grams = _scaled(force, sign * UNIT / GRAVITY)
            contacts.append(Contact(first, second, _outward(point), _scaled(normal, sign), grams))
        return contacts

    def presses(self, id: str) -> list[Press]:
        """Those contacts of a piece that bore a load in the last step. They are quicker to read."""
        presses = []
        for point in bullet.getContactPoints(self._handles[id], physicsClientId=self._client):
            _, _, other, _, _, where, _, normal, _, push, rub_1, (ux, uy, uz), rub_2, (vx, vy, vz) = point
            if push > 0:
                rub = (rub_1 * ux + rub_2 * vx, rub_1 * uy + rub_2 * vy, rub_1 * uz + rub_2 * vz)
                presses.append(Press(self._names[other].id, _outward(where), normal, _outward(rub)))
        return presses

    def in_order(self, first: str, second: str) -> tuple[str, str]:
        """As contacts name them."""
        (_, first), (_, second) = sorted(self._names[self._handles[id]] for id in (first, second))
        return first, second

    def sight(self, piece: Piece) -> float:
        """How far the gaps between this piece and those that are here may be asked for (mm)."""
        parts = max(shape.parts for shape in (self._shape(piece), *self._shape_of.values()))
        return math.inf if parts <= FEW_PARTS else max(TOUCH_GAP, SIGHT * FEW_PARTS / parts)

    def gaps(self, first: Posed, second: Posed, within: float) -> list[Gap]:
        """Those that two pieces would have there. They need not be in the engine. A piece has none with itself."""
        if first.id == second.id or not first.is_near(second, within):
            return []
        a = self._shape(first.piece)
        b = self._shape(second.piece)
        nearest = partial(
            bullet.getClosestPoints,
            bodyA=-1,
            bodyB=-1,
            distance=within / UNIT,
            collisionShapePositionA=_inward(first.transform.position),
            collisionShapePositionB=_inward(second.transform.position),
            collisionShapeOrientationA=multiply(first.transform.quaternion, a.axes),
            collisionShapeOrientationB=multiply(second.transform.quaternion, b.axes),
            physicsClientId=self._client,
        )
        # Bullet puts a compound before a plain shape, and does not say so.
        swapped = a.is_plain and not b.is_plain
        return [
            Gap(_outward(on_b if swapped else on_a), _scaled(normal, -1 if swapped else 1), width * UNIT)
            for of_a, of_b in product(a.probes, b.probes)
            for _, _, _, _, _, on_a, on_b, normal, width, *_ in nearest(collisionShapeA=of_a, collisionShapeB=of_b)
        ]

    def _reset(self) -> None:
        bullet.resetSimulation(bullet.RESET_USE_DISCRETE_DYNAMICS_WORLD, self._client)
        bullet.setPhysicsEngineParameter(**SETTINGS, physicsClientId=self._client)
        self._shapes: dict[Piece, _Shape] = {}
        self._handles: dict[str, int] = {}
        self._shape_of: dict[str, _Shape] = {}
        self._names: dict[int, _Name] = {}
        self._bare: set[str] = set()
        self._bodies_made = 0
        # Nothing is drawn here, but a body without a look of its own would have its mesh file read again for one.
        self._look = bullet.createVisualShape(bullet.GEOM_BOX, halfExtents=(1, 1, 1), physicsClientId=self._client)
        self._create(TABLE_TOP, mass=0, studded=False)
        # Or Bullet would go on looking for its contacts with pieces that sleep.
        self._change(TABLE, activationState=bullet.ACTIVATION_STATE_SLEEP)

    def _create(self, posed: Posed, mass: float, *, studded: bool) -> None:
        """A loose piece is a multibody of one link. Only for those is friction a round cone, and gone with its load."""
        id, piece, transform = posed
        shape = self._shape(piece)
        self._bodies_made += 1
        self._shape_of[id] = shape
        handle = bullet.createMultiBody(
            mass,
            shape.solid if studded else shape.bare,
            self._look,
            _inward(transform.position),
            multiply(transform.quaternion, shape.axes),
            useMaximalCoordinates=not mass,
            physicsClientId=self._client,
        )
        self._handles[id] = handle
        self._names[handle] = _Name(self._bodies_made, id) if mass else _Name(0, TABLE)

    def _surface(self, friction: float) -> dict[str, float]:
        return {
            # Bullet multiplies the values of the two bodies that touch.
            "lateralFriction": friction**0.5,
            "restitution": bounciness(self._material) ** 0.5,
            "contactProcessingThreshold": FORESIGHT * bounce_loss(self._material) / UNIT,
            "maxJointVelocity": math.inf,  # It would cap the speed of a whole piece too.
            "linearDamping": 0,
            "angularDamping": 0,
        }

    def _change(self, id: str, **dynamics: object) -> None:
        bullet.changeDynamics(self._handles[id], -1, **dynamics, physicsClientId=self._client)

    def _shape(self, piece: Piece) -> _Shape:
        if piece not in self._shapes:
            self._shapes[piece] = self._create_shape(piece)
        return self._shapes[piece]

    def _create_shape(self, piece: Piece) -> _Shape:
        create = partial(bullet.createCollisionShape, physicsClientId=self._client)
        turn = piece.inertia_for(piece.mass()).axes
        axes = quaternion_of(turn)
        if isinstance(piece, Sphere | Cylinder):
            is_plain = not piece.centre and not piece.moments
            frame = {"collisionFramePosition": piece.middle @ turn / UNIT, "collisionFrameOrientation": inverse(axes)}
            create = create if is_plain else partial(create, **frame)
            if isinstance(piece, Sphere):
                ball = create(bullet.GEOM_SPHERE, radius=piece.radius / UNIT)
                return _Shape(ball, ball, (ball,), axes, 1, is_plain)
            bare = create(bullet.GEOM_CYLINDER, radius=piece.radius / UNIT, height=piece.height / UNIT)
            return _Shape(self._create_cylinder(piece, turn), bare, (bare,), axes, 1, is_plain)

        def compound(parts: Iterable[Floats]) -> int:
            with _obj_file(part @ turn for part in parts) as path:
                return int(create(bullet.GEOM_MESH, fileName=path))

        parts = hulls.parts(piece, inset=MARGIN)
        studs = hulls.studs(piece, parts)
        bare = compound(parts)
        lots = [parts[first : first + FEW_PARTS] for first in range(0, len(parts), FEW_PARTS)]
        probes = (bare,) if len(lots) == 1 else tuple(map(compound, lots))
        return _Shape(compound(parts + studs) if studs else bare, bare, probes, axes, len(parts))

    def _create_cylinder(self, piece: Cylinder, turn: Floats) -> int:
        """Bullet's own, alone, would roll away by itself, and tip too early."""
        length = (piece.height - 2 * hulls.RECESS) / SLICES / UNIT  # It stands on its studs.
        middles = [piece.middle / UNIT + (0, 0, (number - (SLICES - 1) / 2) * length) for number in range(SLICES)]
        count = 1 + SLICES  # Every list needs an entry for every shape, whether or not it applies.
        with _obj_file(stud @ turn for stud in hulls.rim_studs(piece, inset=MARGIN)) as path:
            handle: int = bullet.createCollisionShapeArray(
                [bullet.GEOM_MESH, *[bullet.GEOM_CYLINDER] * SLICES],
                radii=[piece.radius / UNIT] * count,
                lengths=[length] * count,
                fileNames=[path] * count,
                meshScales=[(1, 1, 1)] * count,
                collisionFramePositions=[(0, 0, 0), *(tuple(middle @ turn) for middle in middles)],
                collisionFrameOrientations=[(0, 0, 0, 1), *[inverse(quaternion_of(turn))] * SLICES],
                physicsClientId=self._client,
            )
        return handle


@contextmanager
def _obj_file(parts: Iterable[Floats]) -> Iterator[str]:
    """Its path. Only a file can give Bullet more than 16 convex parts. It takes the hull of each object's faces."""
    lines = []
    for number, corners in enumerate(parts):
        lines.append(f"o part{number}\n")
        lines += [f"v {x:.9f} {y:.9f} {z:.9f}\n" for x, y, z in (corners / UNIT).tolist()]
        lines += [f"f -1 -{back} -{back + 1}\n" for back in range(2, len(corners))]
    with tempfile.TemporaryDirectory(dir=_ascii_folder()) as folder:
        path = Path(folder, "piece.obj")
        path.write_text("".join(lines))
        yield str(path)


def _ascii_folder() -> str:
    """For temporary files. On Windows, Bullet opens no path beyond ASCII, and the usual one holds the user's name."""
    usual = tempfile.gettempdir()
    folders = (usual, os.environ.get("PUBLIC", ""), os.environ.get("PROGRAMDATA", ""), "/tmp")
    return next((folder for folder in folders if folder.isascii() and os.access(folder, os.W_OK)), usual)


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
