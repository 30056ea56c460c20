"""From a study as it is written to one that stands alone: checked, with no file to refer to, and cut into cells."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sim.errors import TeeterError, at
from sim.files.catalogue import Source, read
from sim.physics.world import World
from sim.pieces.animals import ANIMALS, animal
from sim.pieces.piece import Piece
from sim.pieces.sets import by_name, find, read_set, table, used
from sim.scenario import write
from sim.scenario.format import Place, Remove
from sim.scenario.planning import MOST_IN_ORDER, with_ids
from sim.scenario.runner import set_out
from sim.scenario.scenario import Scenario, load
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from sim.stack.stances import at_ease
from sim.study import settings
from sim.study.format import MOST_CELLS, Landing, Study


class Condition(NamedTuple):
    """What one cell tries."""

    tower: int
    settings: dict[str, float]


def orders(study: Study) -> tuple[tuple[str, ...], ...]:
    """Those of a study that stands alone. One of a scenario has a single, empty order."""
    return study.orders if isinstance(study.orders, tuple) else ((),)


def conditions(study: Study) -> list[Condition]:
    return [
        Condition(tower, dict(zip(sweep, values, strict=True)))
        for sweep in study.sweep or [{}]
        for tower in range(len(orders(study)))
        for values in product(*sweep.values())
    ]


def design(source: Source, changes: Mapping[str, Any], pieces: Path | None, order: Sequence[str] | None) -> Study:
    """`changes` replace the study's own keys, `pieces` its piece set, and `order` its orders or landing pair."""
    Study.read({"orders": "all", **changes})  # Before the file can be blamed for them.
    given = read_set(pieces) if pieces else []
    with read(source, "study") as (written, path):
        if written.keys() & {"step", "start"}:
            raise TeeterError(f'this is a scenario. Write a study file that says scenario = "{path.name}".')
        study = Study.read({**written, **changes})
        own = by_name([piece for group in used(study.use, path) for piece in group] + study.cut())
        own = (own if study.scenario is not None or not given else {}) | by_name(given)
        file = study.model_dump(include={"format", "trials", "precision", "seed", "noise"})
        sweeps = list(study.sweep)
        if study.orders is not None:
            with at("orders"):
                chosen = _orders([order] if order else study.orders, own)
            file["orders"] = [[piece.name for piece in each] for each in chosen]
            file["pieces"] = {piece.name: table(piece) for piece in {piece: 0 for each in chosen for piece in each}}
            file["material"] = study.material.model_dump()
            # One for each piece and each length is enough to check a sweep against.
            examples = {key: each for each in chosen for key in (len(each), *each)}
            samples = [_unplanned(each) for each in dict.fromkeys(examples.values())]
        else:
            if study.landing:
                with at("landing"):
                    scenario, axes = _landing(study.landing, own, order)
            else:
                scenario, axes = _scenario(study, path, own, order), {}
            scenario["material"] = scenario.get("material", {}) | study.material.model_dump(exclude_unset=True)
            file |= {"scenario": scenario, "material": scenario["material"]}
            sweeps, samples = [axes | sweep for sweep in sweeps or [{}]], [scenario]
        cells = len(file.get("orders", [()])) * sum(math.prod(map(len, sweep.values())) for sweep in sweeps or [{}])
        if cells > MOST_CELLS:
            raise TeeterError(f"this makes {cells:,} cells. Sweep fewer values, for at most {MOST_CELLS:,}.")
        with at("sweep"):
            file["sweep"] = [dict(_checked(sweep, samples, study)) for sweep in sweeps if sweep]
        # By way of JSON, so that it equals itself as a folder keeps it.
        return Study.read(json.loads(json.dumps(file | {"name": study.name or path.stem})))


def _orders(wanted: Any, own: Mapping[str, Piece]) -> list[tuple[Piece, ...]]:
    if not isinstance(wanted, str | int):
        if not all(0 < len(order) <= MOST_IN_ORDER for order in wanted):
            raise TeeterError(f"name 1 to {MOST_IN_ORDER} pieces in each order, bottom first.")
        return list(dict.fromkeys(tuple(find(name, own) for name in order) for order in wanted))
    pieces = list(own.values() or map(animal, ANIMALS))
    height = min(len(pieces), len(ANIMALS))
    if (count := math.perm(len(pieces), height)) > MOST_CELLS:
        raise TeeterError(f"{len(pieces)} pieces make {count:,} orders of four. List those that you want to try.")
    every, few = list(permutations(pieces, height)), min(count, wanted) if isinstance(wanted, int) else count
    return [every[number * count // few] for number in range(few)]


def _unplanned(order: Sequence[Piece]) -> dict[str, Any]:
    layout = tuple(Placed(id, piece, Pose()) for id, piece in with_ids(order))
    return write.scenario("unplanned", layout, standing=0) | {"step": [write.posed("place", each) for each in layout]}


def _scenario(study: Study, path: Path, own: Mapping[str, Piece], order: Sequence[str] | None) -> dict[str, Any]:
    if order:
        raise TeeterError("a scenario has its own order. Give an order only to a study of orders, or of a landing.")
    source = study.scenario or {}
    if isinstance(source, str) and (beside := path.parent / source.replace("\\", "/")).is_file():
        source = str(beside)
    scenario = load(source, list(own.values()))
    pieces = {*scenario.pieces.values(), *(placed.piece for placed in scenario.start)}
    if len(scenario.start) + sum(isinstance(s, Place) - isinstance(s, Remove) for s in scenario.steps) == 0:
        raise TeeterError("the scenario leaves no piece on the table. Give it a place step.")
    if own and not pieces & set(own.values()):
        raise TeeterError(
            f"the scenario uses none of the set's pieces ({', '.join(own)}). Name them in it, or study orders."
        )
    _try_start(scenario)
    return write.whole(scenario)


def _try_start(scenario: Scenario) -> None:
    """Refuse start pieces that are inside something."""
    with World(scenario.material) as world:
        set_out(scenario, world)


def _landing(
    landing: Landing, own: Mapping[str, Piece], order: Sequence[str] | None
) -> tuple[dict[str, Any], dict[str, tuple[float, ...]]]:
    """One piece at ease on the table and another put on it; and a sweep across the first and right round."""
    names = list(own or ANIMALS)
    order = order or (landing.on or names[0], landing.place or names[1 % len(names)])
    if len(order) != 2:
        raise TeeterError("name two pieces: the one below, then the one that lands on it.")
    (below, base), (above, piece) = with_ids([find(name, own) for name in order])
    layout = (Placed(below, base, at_ease(base)._replace(z=0)), Placed(above, piece, Pose()))
    steps = [write.posed("place", layout[0]), write.posed("place", layout[1], on=below)]
    half = abs(layout[0].corners[:, 0]).max()
    return write.scenario(f"{above} on {below}", layout, standing=0) | {"step": steps}, {
        "step.2.x": tuple((np.linspace(-half, half, landing.positions).round(2) + 0.0).tolist()),
        "step.2.angle": tuple(
            round(360 * (turn - landing.angles // 2) / landing.angles, 2) for turn in range(landing.angles)
        ),
    }


def _places(scenario: Mapping[str, Any]) -> bool:
    return any("place" in step for step in scenario["step"])


def _checked(
    sweep: Mapping[str, Sequence[float]], samples: Sequence[Mapping[str, Any]], study: Study
) -> Iterator[tuple[str, Sequence[float]]]:
    """Its keys in their own spelling. A value that no scenario could have is refused now, not hours into the run."""
    takers = {key: sample for sample in samples for key in settings.keys(sample)}
    spelt = [settings.known(key, list(takers)) for key in sweep]
    if len(set(spelt)) < len(spelt):
        raise TeeterError("a setting is there twice. Give each once.")
    if any({kind, f"{kind}_share"} <= set(spelt) for kind in ("tilt", "shake")):
        raise TeeterError("a tilt or shake is there both as a size and as a share. Give one of the two.")
    if "frequency" in spelt and not {"shake", "shake_share"} & set(spelt):
        raise TeeterError("frequency is that of a swept shake. Add shake = 2, say, or sweep step.N.frequency.")
    for key in spelt:
        if key.startswith("step.") and not all(key in settings.keys(sample) for sample in samples):
            raise TeeterError(f"some orders are too short for {key}. Study those by themselves.")
        if key in {"drop", *settings.OF_THE_HAND} and not _places(samples[0]):
            raise TeeterError(f"{key} acts only on place steps, and the scenario has none. Add one.")
    for key, values in zip(spelt, sweep.values(), strict=True):
        for value in (min(values), max(values)):
            with at(f"{key} = {value:g}"):
                changed, _ = settings.apply({"shake": 0, key: value}, takers[key], study.noise, margin=1)
                _try_start(load(changed))
        yield key, values
