"""`sim.risk`: how likely a pile is to fall, if its poses are known only roughly."""

import math
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field, StrictInt

from sim.api.balance import plain
from sim.api.showing import Shown
from sim.errors import TeeterError, TeeterWarning, at
from sim.files.catalogue import Source
from sim.files.tables import Table
from sim.jobs.batches import Batch, Local, Progress, check_choice, in_order
from sim.jobs.pools import cores
from sim.physics import moves
from sim.physics.limits import beyond_limits
from sim.physics.world import World
from sim.rates import Rate
from sim.scenario import write
from sim.scenario.runner import simulate
from sim.scenario.scenario import Scenario, load
from sim.stack.layout import Layout, Placed, loose
from sim.stack.material import Material
from sim.stack.noise import Noise

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ROUGH = 0.25
"""The poses that are given may leave gaps and overlaps of this share of a piece's reach."""

AFTERMATH = 0.5
"""A trial ends this long (s) after its first fall. By then, what that brings down is on its way."""

FALLEN_STRIDES = 6.0
"""A piece that has fallen matters only for what it hits, so it may go this many times as far in a step."""

PATIENCE = 3.0
"""A pile that still rocks or rolls after this long (s), but has not fallen, counts as standing."""

BATCH = 10
MOST_TRIALS = 1_000_000
MOST_NAMED = 8


class _Numbers(Table):
    trials: Annotated[StrictInt, Field(ge=1, le=MOST_TRIALS)]
    seed: StrictInt


class _Pile(NamedTuple):
    layout: Layout
    """Fixed pieces first, and then from the table up."""
    bearers: Mapping[str, Sequence[str]]
    material: Material

    def set_out(self, layout: Layout, play: Mapping[str, float]) -> World:
        """In other poses. Each piece goes up or down to what bears it, by at most its `play` (mm), and is seated."""
        world = World(self.material)
        for placed in layout:
            world.add(placed if placed.fixed else world.lowered_onto(placed, self.bearers[placed.id], play[placed.id]))
        world.relax()
        world.let_go(world.ids)
        return world


@dataclass(frozen=True, repr=False)
class Risk(Shown):
    name: str
    trials: int
    falls: int
    """The trials in which any piece fell."""
    pieces: dict[str, float]
    """For each loose piece, the share of trials in which it fell."""
    _noise: Noise
    _seated: Scenario

    @property
    def rate(self) -> float:
        return self.falls / self.trials

    @property
    def interval(self) -> tuple[float, float]:
        return Rate(self.falls, self.trials).interval

    @property
    def scenario(self) -> dict[str, Any]:
        """The pile as it was given, but with its overlaps and gaps closed."""
        return write.starting_from(self._seated.start, self._seated)

    def to_dict(self) -> dict[str, Any]:
        """What `teeter risk --json` prints."""
        counts = {"name": self.name, "trials": self.trials, "falls": self.falls}
        return counts | Rate(self.falls, self.trials).to_dict() | {"pieces": self.pieces}

    def __str__(self) -> str:
        return "\n".join(self._sentences())

    def __repr__(self) -> str:
        return f"<Risk of {self.name!r}: {self._sentences()[0]}>"

    def _sentences(self) -> list[str]:
        errors = [f"{size:g}{'°' if key in ('angle', 'yaw') else ' mm'} in {key}" for key, size in self._noise if size]
        fallers = sorted((id for id in self.pieces if self.pieces[id]), key=lambda id: -self.pieces[id])
        rates = [f"{id} {self.pieces[id]:.1%}" for id in fallers[:MOST_NAMED]] + ["…"] * (len(fallers) > MOST_NAMED)
        return [
            f"It falls in {Rate(self.falls, self.trials)} of {self.trials:,} trials.",
            f"Each pose is uncertain by {', '.join(errors)}." if errors else "Each pose is taken to be exact.",
            f"What falls: {', '.join(rates) or 'nothing'}.",
        ]

    def _figure(self) -> "Figure":
        from sim.draw.diagrams import draw_risk

        return draw_risk(self.name, self._seated.start, self._sentences(), self.pieces)


def risk(
    scenario: Source,
    *,
    x: float = 0,
    y: float = 0,
    angle: float = 0,
    yaw: float = 0,
    trials: int = 200,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress = lambda *_: None,
) -> Risk:
    """How often a pile falls if each loose piece's pose is uncertain by these standard deviations (mm, degrees)."""
    noise = Noise.read(plain(x=x, y=y, angle=angle, yaw=yaw))
    numbers = _Numbers.read(plain(trials=trials, seed=seed))
    check_choice(workers, None)
    loaded = load(scenario)
    if noise == Noise():
        warnings.warn(
            "no pose is uncertain, so all trials are alike. Give x, y, angle or yaw.", TeeterWarning, stacklevel=2
        )
    with at(loaded.origin):
        given = _given(loaded)
    pile = _seated(given, loaded.material)

    trial = partial(_trial, pile, noise, abs(numbers.seed))
    fallen = _run(trial, numbers.trials, workers, progress)
    counts = Counter(id for ids in fallen for id in ids)
    rates = {placed.id: counts[placed.id] / len(fallen) for placed in loose(given)}
    by_id = {placed.id: placed for placed in pile.layout}
    seated = replace(loaded, start=tuple(by_id[placed.id] for placed in given), steps=())
    return Risk(loaded.name, len(fallen), sum(map(bool, fallen)), rates, noise, seated)


def _given(scenario: Scenario) -> Layout:
    """Its start, or what its steps leave."""
    layout = scenario.start
    if scenario.steps:
        scene = simulate(scenario).scene
        if scene.lost or scene.falls:
            raise TeeterError("its steps bring the pile down already. Use `teeter run` to see why.")
        layout = scene.layout
    if not loose(layout):
        raise TeeterError("there is no loose piece on the table. Give it a start, or a place step.")
    return layout


def _seated(given: Layout, material: Material) -> _Pile:
    layout = tuple(sorted(given, key=lambda placed: (not placed.fixed, placed.bottom)))
    play = {placed.id: ROUGH * placed.piece.reach for placed in layout}
    bearers = {}
    with World(material) as world:
        for placed in layout:
            bearers[placed.id] = world.bearers(placed, play[placed.id])
            if not (placed.fixed or bearers[placed.id] or world.overlaps(placed) or _is_near_any(placed, layout)):
                raise TeeterError(f"'{placed.id}' is in mid-air. Give poses that nearly touch, or use a place step.")
            world.add(placed)
        for warning in beyond_limits(world).values():
            warnings.warn(warning, TeeterWarning, stacklevel=3)
    pile = _Pile(layout, bearers, material)
    with pile.set_out(layout, play) as world:
        relaxed = world.layout()
        moves.finish(moves.settle(world, PATIENCE))
        return pile._replace(layout=relaxed if world.falls() or world.lost else world.layout())


def _is_near_any(placed: Placed, layout: Layout) -> bool:
    """It may then hang from a higher piece, or lean on one."""
    others = (other for other in layout if other.bottom >= placed.bottom and other is not placed)
    return any(
        math.dist(placed.pose.position, other.pose.position) < placed.piece.reach + other.piece.reach
        for other in others
    )


def _trial(pile: _Pile, noise: Noise, seed: int, number: int) -> list[str]:
    """The ids that fall. It depends on its number alone, never on who runs it."""
    rng = np.random.default_rng([seed, number])
    layout = tuple(each if each.fixed else replace(each, pose=noise.shake(each.pose, rng)) for each in pile.layout)
    # A piece may have to move up or down by as much as it and those below it have turned, and a little for slopes.
    play = {}
    turned = 0.0
    for before, after in zip(pile.layout, layout, strict=True):
        turned += before.distance(before.pose._replace(angle=after.pose.angle))
        play[before.id] = (
            turned + min(math.dist(before.pose.position, after.pose.position), ROUGH * before.piece.reach) + 1
        )

    with pile.set_out(layout, play) as world:
        world.count_falls_from(pile.layout, world.ids)
        world.fallen_strides = FALLEN_STRIDES
        end = math.inf
        for events in moves.settle(world, PATIENCE):
            if any(event.kind == "fall" for event in events):
                end = min(end, world.time + AFTERMATH)
            if world.time > end:
                break
        return [*(fall.id for fall in world.falls()), *world.lost]


def _run(trial: Callable[[int], list[str]], trials: int, workers: int | None, progress: Progress) -> list[list[str]]:
    numbers = range(trials)
    batches = (Batch(trial, numbers[first : first + BATCH]) for first in numbers[::BATCH])
    fallen = []
    with closing(Local(workers or min(cores(), math.ceil(trials / BATCH)))) as pool:
        for outputs in in_order(pool, batches):
            for number, ids in outputs:
                if ids is None:
                    raise TeeterError(f"trial {number} crashes every worker. Check that they have enough memory.")
                fallen.append(ids)
            progress("Disturbing the pile", len(fallen), trials)
    return fallen
