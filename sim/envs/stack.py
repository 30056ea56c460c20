"""Building the tower that the dice ask for, one animal a step."""

import math
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import shapely
from gymnasium import spaces

from sim.envs.picture import picture
from sim.errors import TeeterError, at, spelling
from sim.games.duel.side import four_pieces
from sim.physics import moves
from sim.physics.world import World
from sim.referee.roll import ANY, Roll
from sim.referee.rules import Rule, judge
from sim.stack.layout import Placed
from sim.stack.material import Material
from sim.stack.noise import Noise
from sim.stack.pose import Pose

WIDEST = 40.0
"""An animal can be aimed this far from the centre of the one below (mm)."""

FURTHEST = 2000.0
"""No coordinate that is observed is larger (mm, degrees)."""

RIM, SEEN, RENDERED = 64, 128, 512
"""Points round each outline; pixels across an observed picture, and across a rendered one."""


class StackEnv(gymnasium.Env[Any, Mapping[str, Any]]):
    metadata = {"render_modes": ["rgb_array"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        pieces: str | PathLike[str] | None = None,
        friction: float = Material().friction,
        noise: Mapping[str, float] | None = None,
        observation: str = "poses",
        render_mode: str | None = None,
    ) -> None:
        self._pieces = four_pieces(Path(pieces) if pieces else None)
        self._names = tuple(piece.name for piece in self._pieces)
        self._material = Material.read({"friction": float(friction)})
        with at("noise"):
            if not isinstance(noise, Mapping | None):
                raise TeeterError('give standard deviations by name, such as {"x": 1, "angle": 3}.')
            self._noise = Noise.read(noise or {})
        self._as_picture = spelling(observation, ("poses", "picture"), "observation") == "picture"
        self.render_mode = render_mode
        self._world = World(self._material)
        along = np.arange(RIM) / RIM
        rims = [
            shapely.line_interpolate_point(piece.outline.exterior, along, normalized=True) for piece in self._pieces
        ]
        self._outlines = shapely.get_coordinates(rims).reshape(4, RIM, 2).astype(np.float32)
        self.action_space = spaces.Dict(
            animal=spaces.Discrete(4),
            x=spaces.Box(-WIDEST, WIDEST, ()),
            angle=spaces.Box(-180, 180, ()),
            facing=spaces.Discrete(2),
        )
        self.observation_space = (
            spaces.Box(0, 255, (SEEN, SEEN, 3), np.uint8)
            if self._as_picture
            else spaces.Dict(
                poses=spaces.Box(-FURTHEST, FURTHEST, (4, 6)),
                placed=spaces.MultiBinary(4),
                roll=spaces.MultiDiscrete([5, 5]),
                outlines=spaces.Box(-FURTHEST, FURTHEST, (4, RIM, 2)),
            )
        )

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._roll = Roll.thrown(self._names, self.np_random)
        if options and "roll" in options:
            self._roll = self._asked_for(options["roll"])
        self._over = False
        self._world.close()
        self._world = World(self._material)
        self._tower: tuple[str, ...] = ()
        return self._observe(), {}

    def _asked_for(self, roll: Any) -> Roll:
        faces = (*self._names, ANY)
        if np.shape(roll) != (2,):
            raise TeeterError(
                f'{roll!r} is no roll. Give the bottom and the top, such as ("{faces[0]}", "?") or (0, 4).'
            )
        bottom, top = (faces[n] if n in range(5) else spelling(str(n), faces, "face on the dice called") for n in roll)
        return Roll(bottom, top, self._names)

    def step(self, action: Mapping[str, Any]) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        animal, x, angle, facing = (float(np.asarray(action[key]).item()) for key in ("animal", "x", "angle", "facing"))
        if not (animal in range(4) and facing in (0, 1) and math.isfinite(x + angle)):
            raise TeeterError(
                f"cannot do {action!r}. Give an animal from 0 to 3, a facing of 0 or 1, and finite numbers."
            )
        if self._over:
            raise TeeterError("the episode is over. Call reset first.")
        piece, world, before = self._pieces[int(animal)], self._world, len(self._tower)
        if piece.name in world:
            world.remove(piece.name)
            moves.finish(moves.settle(world))
        aim = Pose(x=min(max(x, -WIDEST), WIDEST), angle=angle, yaw=180 * facing)
        pose = self._noise.shake(aim, self.np_random)
        below = next((name for name in reversed(self._tower) if name != piece.name), None)
        moves.place(world, Placed(piece.name, piece, pose), on=below)
        ruling = judge(world.scene(at_rest=moves.finish(moves.settle(world))), self._roll)
        # Until the last animal, a tower is bound to be incomplete.
        faults = [str(violation.rule) for violation in ruling.violations if violation.rule != Rule.COMPLETE]
        self._tower = ruling.order or ()
        # No later animal can mend a beginning that the dice forbid.
        if not faults and all(order[: len(self._tower)] != self._tower for order in self._roll.orders()):
            faults = [str(Rule.DICE_ORDER)]
        self._over = ruling.legal or bool(faults)
        reward = 0.0 if faults else (len(self._tower) - before) / len(self._pieces)
        info = {"is_success": ruling.legal, "violations": list(dict.fromkeys(faults))}
        return self._observe(), reward, self._over, False, info

    def _observe(self) -> Any:
        if self._as_picture:
            return picture(self._world.layout(), self._pieces, self._roll, SEEN)
        poses = {placed.id: placed.pose for placed in self._world.layout()}
        return {
            "poses": np.array([poses.get(name, Pose()) for name in self._names], np.float32),
            "placed": np.array([name in poses for name in self._names], np.int8),
            "roll": np.array([(*self._names, ANY).index(face) for face in (self._roll.bottom, self._roll.top)]),
            "outlines": self._outlines.copy(),
        }

    def render(self) -> Any:
        return picture(self._world.layout(), self._pieces, self._roll, RENDERED) if self.render_mode else None

    def close(self) -> None:
        self._world.close()
