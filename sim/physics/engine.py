"""PyBullet itself: quiet to import, with the table in place, and reused because it is slow to start."""

import os
import tempfile
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from shapely.affinity import rotate

from sim.errors import TeeterError
from sim.physics.settings import ENGINE, MARGIN, UNIT
from sim.pieces.convex import convex_parts
from sim.pieces.piece import Piece, polygons
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH
from sim.stack.pose import Quaternion, Vector

TABLE_THICKNESS = 30.0
"""In mm."""

MOST_SHAPES, MOST_BODIES = 64, 2000
"""An engine that has made more starts afresh before its next world, for nothing else frees all their memory."""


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


class Engine:
    """One PyBullet client, with PyBullet's functions as its methods."""

    _idle: ClassVar[list["Engine"]] = []

    def __init__(self) -> None:
        self._client = bullet.connect(bullet.DIRECT)
        self._reset()

    def __getattr__(self, name: str) -> Any:
        method = partial(getattr(bullet, name), physicsClientId=self._client)
        setattr(self, name, method)
        return method

    @classmethod
    def borrow(cls, *, afresh: bool) -> "Engine":
        try:
            engine = cls._idle.pop()
        except IndexError:
            return cls()
        if afresh or len(engine._shapes) > MOST_SHAPES or engine._bodies > MOST_BODIES:
            engine._reset()
        return engine

    def give_back(self) -> None:
        for body in [self.getBodyUniqueId(index) for index in range(self.getNumBodies())]:
            if body != self.table:
                self.removeBody(body)
        self._idle.append(self)

    def _reset(self) -> None:
        self.resetSimulation(bullet.RESET_USE_DISCRETE_DYNAMICS_WORLD)
        self.setPhysicsEngineParameter(**ENGINE)
        self._shapes: dict[Piece, int] = {}
        self._bodies = 0
        half = [size / 2 / UNIT for size in (TABLE_WIDTH, TABLE_DEPTH, TABLE_THICKNESS)]
        top = self.createCollisionShape(bullet.GEOM_BOX, halfExtents=half)
        # Nothing is drawn here, but a body without a look of its own would have its mesh file read again for one.
        self._look = self.createVisualShape(bullet.GEOM_BOX, halfExtents=(1, 1, 1))
        self.table = self.body(0, top, (0, 0, -half[2]), (0, 0, 0, 1))
        # Or Bullet would go on looking for its contacts with pieces that doze.
        self.changeDynamics(self.table, -1, activationState=bullet.ACTIVATION_STATE_SLEEP)

    def body(self, mass: float, shape: int, position: Vector, quaternion: Quaternion) -> int:
        self._bodies += 1
        return int(self.createMultiBody(mass, shape, self._look, position, quaternion, useMaximalCoordinates=True))

    def shape(self, piece: Piece) -> int:
        """The piece's collision shape, along its principal axes."""
        if piece not in self._shapes:
            # Only a file can give Bullet more than 16 convex parts.
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "piece.obj")
                path.write_text(_hulls(piece))
                self._shapes[piece] = self.createCollisionShape(bullet.GEOM_MESH, fileName=str(path))
        return self._shapes[piece]


def _hulls(piece: Piece) -> str:
    """OBJ text with one object for each convex part. Bullet takes the hull of whatever its faces name."""
    core = rotate(piece.outline.buffer(-MARGIN, join_style="mitre"), -piece.gyration[0], origin=(0, 0))
    half, lines = piece.thickness / 2 - MARGIN, []
    for number, part in enumerate(part for area in polygons(core) for part in convex_parts(area)):
        corners = [(x, y, z) for y in (-half, half) for x, z in part.exterior.coords[:-1]]
        lines.append(f"o part{number}")
        lines += [f"v {x / UNIT:.9f} {y / UNIT:.9f} {z / UNIT:.9f}" for x, y, z in corners]
        lines += [f"f -1 -{back} -{back + 1}" for back in range(2, len(corners))]
    return "\n".join([*lines, ""])
