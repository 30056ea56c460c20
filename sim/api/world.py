"""`sim.World`: the simulation, for scripts to drive. It checks what they pass in, and the physics does the rest."""

import copy
import math
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from sim.api.balance import Balance, balance_of, plain, point_of, vector
from sim.api.result import in_words
from sim.api.showing import Shown
from sim.errors import TeeterError, spelling
from sim.errors import at as error_at
from sim.files.catalogue import Source
from sim.files.tables import Number, Table
from sim.physics import moves, world
from sim.physics.settings import TICK
from sim.referee.rules import Ruling, judge
from sim.scenario import write
from sim.scenario.format import FASTEST, Nudge, Place, Remove, Start, Step, Tilt, Wait
from sim.scenario.runner import require_room, set_out, take
from sim.scenario.scenario import load, spelt, start_piece
from sim.stack.layout import Contact, Event, Scene
from sim.stack.motion import Motion
from sim.stack.pose import Pose, Vector

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.draw.photo import Camera, Photo

MOVING = 2.0
"""Unless `settle` has just said, the pile is at rest while no point is faster (mm/s): ten times the solver's error."""

FASTEST_SPIN = 36_000
"""About each axis (degrees a second): a hundred turns."""

HARDEST_PUSH = 10_000
"""Times the weight of the piece."""

_Speed = Annotated[Number, Field(ge=-FASTEST, le=FASTEST)]
_Spin = Annotated[Number, Field(ge=-FASTEST_SPIN, le=FASTEST_SPIN)]


class _Throw(Table):
    velocity: tuple[_Speed, _Speed, _Speed]
    spin: tuple[_Spin, _Spin, _Spin]


class World(Shown):
    """A table with pieces on it. Time passes only in `step`, `settle` and `tilt`."""

    def __init__(self, scenario: Source | None = None) -> None:
        """The scenario gives the pieces, material and roll. Its start is set out, and its steps are not taken."""
        self._scenario = load({"name": "World"} if scenario is None else scenario)
        self._physics = world.World(self._scenario.material)
        self._settled: bool | None = None
        """What `settle` said, until anything else is done."""
        self._tilt: Tilt | None = None
        """The latest, for `save`."""
        with error_at(self._scenario.origin):
            set_out(self._scenario, self._physics)

    @property
    def _world(self) -> world.World:
        self._physics.require_open()
        return self._physics

    def __enter__(self) -> Self:
        self._physics.require_open()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free its engine for another world. This also happens when nothing refers to it any more."""
        self._physics.close()

    def copy(self) -> Self:
        """An independent world, with the same poses and velocities."""
        return copy.copy(self)

    def __getstate__(self) -> dict[str, Any]:
        # Even a shallow copy must not share the physics.
        return vars(self) | {"_physics": copy.copy(self._physics)}

    def place(
        self,
        piece: str,
        *,
        id: str | None = None,
        on: str | None = None,
        x: float = 0,
        y: float = 0,
        angle: float = 0,
        lean: float = 0,
        yaw: float = 0,
        drop: float = 0,
    ) -> str:
        """Bring a piece straight down until it touches, and let go, as a place step does. Gives its id."""
        self._take(Place, place=piece, id=id, on=on, x=x, y=y, angle=angle, lean=lean, yaw=yaw, drop=drop)
        return self._world.ids[-1]

    def add(
        self,
        piece: str,
        pose: Pose,
        *,
        id: str | None = None,
        velocity: ArrayLike = (0, 0, 0),
        spin: ArrayLike = (0, 0, 0),
    ) -> str:
        """Put a piece in an exact pose, and let go at once. Gives its id.

        `velocity` (mm/s) and `spin` (degrees a second) throw it. They are as `velocities` and `spins` give them.
        """
        ids = list(self.poses)
        with error_at("add"):
            if not isinstance(pose, Pose):
                raise TeeterError(f"{pose!r:.60} is not a pose. Give one such as sim.Pose(x=10, z=40).")
            entry = Start.read(plain(piece=piece, id=id, **pose._asdict()))
            throw = _Throw.read(plain(velocity=vector("velocity", velocity), spin=vector("spin", spin)))
            placed = start_piece(entry, self._scenario.own, ids)
            require_room(self._world, placed)
        self._world.add(placed)
        self._world.let_go([placed.id], gently=False)
        x, y, z = map(math.radians, throw.spin)
        self._world.throw(placed.id, Motion(throw.velocity, (x, y, z)))
        self._settled = None
        return placed.id

    def remove(self, id: str) -> None:
        """Take a piece away, touching nothing. Its id is free again."""
        self._take(Remove, remove=id)

    def nudge(self, id: str, speed: float = 100, towards: str = "right") -> None:
        """Flick a piece at its centre of mass (mm/s)."""
        self._take(Nudge, nudge=id, speed=speed, towards=towards)

    def push(self, id: str, force: ArrayLike, at: ArrayLike | None = None) -> None:
        """Steadily (grams), on a point of a piece: its centre of mass by default. Both are in the table's axes.

        It stays on that point until the next push on the piece replaces it. (0, 0, 0) ends it.
        """
        with error_at("push"):
            id = spelling(str(id), self.poses, "piece on the table called")
            self._require_within_reach(Nudge(nudge=id))
            placed = self._world.placed(id)
            grams = vector("force", force)
            if np.linalg.norm(grams) > HARDEST_PUSH * placed.piece.mass(self._world.material.density):
                raise TeeterError(f"that is over {HARDEST_PUSH:,} times the weight of '{id}'. Give the force in grams.")
            self._world.push(id, tuple(grams.tolist()), tuple(point_of(placed, at).tolist()))
        self._settled = None

    def tilt(self, degrees: float, towards: str = "right") -> list[Event]:
        """Turn the table until that side is down by this angle, at 10° a second. Gives what happened meanwhile."""
        return self._take(Tilt, tilt=degrees, towards=towards)

    def step(self, seconds: float = TICK) -> list[Event]:
        """Let time pass, and tell what happened in it, in order."""
        return self._take(Wait, wait=seconds)

    def settle(self) -> bool:
        """Let time pass until nothing moves, or the scenario's patience runs out. True if it came to rest."""
        self._settled = moves.finish(moves.settle(self._world, self._scenario.patience))
        return self._settled

    @property
    def seconds(self) -> float:
        """Simulated time."""
        return self._world.time

    @property
    def poses(self) -> dict[str, Pose]:
        """By id. A piece that is lost stays where it was last seen."""
        return {placed.id: placed.pose for placed in self._world.layout()}

    @property
    def velocities(self) -> dict[str, Vector]:
        """By id: of each centre of mass, along x, y and z (mm/s)."""
        return {id: self._world.motion(id).velocity for id in self.poses}

    @property
    def spins(self) -> dict[str, Vector]:
        """By id: about the table's x, y and z, by the right-hand rule (degrees a second)."""
        return {id: _in_degrees(self._world.motion(id).spin) for id in self.poses}

    def contacts(self) -> list[Contact]:
        """Every point at which things touch, with its force in the last step."""
        return self._world.contacts()

    def ruling(self) -> Ruling:
        """What the referee says of the pieces as they are."""
        return judge(self._scene(), self._scenario.roll, self._scenario.rules)

    def balance(self) -> Balance:
        """The statics of the pieces as they are, on a level table."""
        if lost := self._world.lost:
            raise TeeterError(f"balance: '{min(lost)}' has left the table. Remove it first.")
        return balance_of(self._scenario, self._scene())

    def render(
        self, size: tuple[int, int] = (640, 480), camera: "Camera | None" = None, backdrop: str = "room"
    ) -> "Photo":
        """Colours, depths and a mask of the pieces as they are. Without a camera, it frames those on the table."""
        from sim.draw.photo import Camera, checked_size, framing, photograph
        from sim.draw.picture import BACKDROPS, Lighting

        layout = tuple(map(self._world.placed, self._world.ids))
        with error_at("render"):
            size = checked_size(size)
            backdrop = spelling(str(backdrop), BACKDROPS, "backdrop")
            if camera is None:
                camera = framing(layout, size, self._world.table)
            if not isinstance(camera, Camera):
                raise TeeterError(f"{camera!r:.60} is not a camera. Give one such as sim.Camera(eye=(0, -400, 200)).")
        return photograph(layout, size, camera, self._world.table, Lighting(), backdrop)

    def save(self, path: str | PathLike[str]) -> None:
        """As a scenario that starts with these poses. It keeps no velocities, and no piece that is lost."""
        layout = tuple(map(self._world.placed, self._world.ids))
        scenario = write.starting_from(layout, self._scenario)
        if self._tilt and self._tilt.tilt:
            scenario["step"] = [self._tilt.model_dump()]
        write.save(scenario, Path(path))

    def __repr__(self) -> str:
        try:
            verdict = in_words(self.ruling(), self._scenario.rules)
        except TeeterError:
            return "<World: closed>"
        return f"<World of {len(self.poses)} piece{'s' * (len(self.poses) != 1)} at {self.seconds:.2f} s: {verdict}>"

    def _figure(self) -> "Figure":
        from sim.draw.diagrams import draw_ruling

        return draw_ruling(self._scenario.name, self._scene(), self.ruling(), self._scenario.rules)

    def _take(self, kind: type[Step], **keys: object) -> list[Event]:
        """Check a step as if it stood in a file, and only then take it."""
        ids = list(self.poses)
        method = "step" if kind is Wait else kind.__name__.lower()
        with error_at(method):
            written = kind.read(plain(**keys))
            step = spelt(written, self._scenario.own, ids)
            self._require_within_reach(step)
        self._settled = None
        if isinstance(step, Tilt):
            self._tilt = step
        ticks = take(step, self._scenario, self._world)
        return [event for events in ticks for event in events]

    def _require_within_reach(self, step: Step) -> None:
        """A file cannot know what will be lost by then, but a script can."""
        match step:
            case Place(on=str(id)) | Nudge(nudge=id) if id in self._world.lost:
                raise TeeterError(f"'{id}' has left the table. Remove it, and add it again.")
            case Nudge(nudge=id) if self._world.placed(id).fixed:
                raise TeeterError(f"'{id}' is fixed, and never moves. Choose a loose piece.")

    def _scene(self) -> Scene:
        at_rest = self._world.fastest < MOVING if self._settled is None else self._settled
        return self._world.scene(at_rest=at_rest)


def _in_degrees(spin: Vector) -> Vector:
    x, y, z = np.degrees(spin).tolist()
    return x, y, z
