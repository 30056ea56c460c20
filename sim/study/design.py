"""From a study as it is written to one that stands alone: checked, with no file to refer to, and cut into cells."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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
from sim.scenario.planning import MOST_IN_ORDER
from sim.scenario.runner import set_out
from sim.scenario.scenario import Scenario, load
from sim.stack.layout import Placed, with_ids
from sim.stack.noise import Noise
from sim.stack.pose import Pose
from sim.stack.stances import at_ease
from sim.study import settings
from sim.study.format import MOST_CELLS, Landing, Orders, Study, Sweep

# Refusing what no trial could run, before a study begins and not hours into it

SAMPLE_MARGIN = 1
"""Stands in for a tower's tilt margin (degrees), which is not known yet."""

NO_PLACES = "acts only on place steps, and the scenario has none. For a pile that stands already, use `teeter risk`."


def require_room_at_start(scenario: Scenario) -> None:
    """Refuse start pieces that are inside something."""
    with World(scenario.material) as world:
        set_out(scenario, world)


def checked_sweep(sweep: Sweep, samples: Sequence[Mapping[str, Any]], noise: Noise) -> Sweep:
    """With its keys in their own spelling. The samples are scenarios like those that it will change."""
    sample_with = {}  # For each key that could be swept, a sample that has it.
    for sample in samples:
        for key in settings.keys(sample):
            sample_with[key] = sample
    keys = [settings.spelt(key, list(sample_with)) for key in sweep]
    _require_compatible(keys)
    for key in keys:
        _require_effect(key, samples)
    checked = dict(zip(keys, sweep.values(), strict=True))
    for key, values in checked.items():
        _try_value(key, min(values), sample_with[key], noise)
        _try_value(key, max(values), sample_with[key], noise)
    return checked


def _require_compatible(keys: Sequence[str]) -> None:
    if len(set(keys)) < len(keys):
        raise TeeterError("a setting is there twice. Give each once.")
    for move in settings.TABLE_MOVES:
        if move in keys and f"{move}_share" in keys:
            raise TeeterError("a tilt or shake is given both as a size and as a share. Give one of the two.")
    shakes = "shake" in keys or "shake_share" in keys
    if "frequency" in keys and not shakes:
        raise TeeterError("frequency needs a shake in the sweep. Add shake = 2, say, or sweep step.N.frequency.")


def _require_effect(key: str, samples: Sequence[Mapping[str, Any]]) -> None:
    if key.startswith("step.") and not all(key in settings.keys(sample) for sample in samples):
        raise TeeterError(f"some orders are too short for {key}. Study those by themselves.")
    needs_places = key == "drop" or key in settings.OF_THE_HAND
    if needs_places and not any("place" in step for step in samples[0]["step"]):
        raise TeeterError(f"{key} {NO_PLACES}")


def _try_value(key: str, value: float, sample: Mapping[str, Any], noise: Noise) -> None:
    chosen = {"shake": 0, key: value}  # A frequency needs a shake to act on.
    with at(f"{key} = {value:g}"):
        settings.noise_at(chosen, noise)
        changed = settings.apply(chosen, sample, SAMPLE_MARGIN)
        require_room_at_start(load(changed))


# The design

USUAL_PLANS = 5
"""For each order, unless the study says otherwise. With one, an interval leaves out how much plans differ."""

LANDING_DIGITS = 2
"""A landing map's positions and angles are rounded to this (mm, degrees), for people to read."""


@dataclass(frozen=True)
class Changes:
    """What options replace in a study's file."""

    trials: int | None = None
    plans: int | None = None
    precision: float | None = None
    seed: int | None = None
    pieces: Path | None = None
    """A piece set, in place of its own."""
    order: Sequence[str] | None = None
    """In place of its orders or landing pair: names, or one text with commas between them."""

    @property
    def of_keys(self) -> dict[str, float]:
        keys = {"trials": self.trials, "plans": self.plans, "precision": self.precision, "seed": self.seed}
        return {key: value for key, value in keys.items() if value is not None}


class Condition(NamedTuple):
    """What one cell tries."""

    tower: int
    """Counts from 1, as the study's orders come."""
    settings: dict[str, float]


class _Subject(NamedTuple):
    """What a study builds."""

    keys: dict[str, Any]
    """Those that say so in the study that stands alone."""
    samples: list[dict[str, Any]]
    """Scenarios to check its sweeps against."""
    axes: Sweep
    """Settings that each of its sweeps has, besides those that are written."""
    towers: int = 1


def orders(study: Study) -> tuple[tuple[str, ...], ...]:
    """Those of a study that stands alone. One of a scenario has a single, empty order."""
    return study.orders if isinstance(study.orders, tuple) else ((),)


def conditions(study: Study) -> list[Condition]:
    """In the order of the cells' numbers."""
    found = []
    for sweep in study.sweep or [{}]:
        combinations = [dict(zip(sweep, values, strict=True)) for values in product(*sweep.values())]
        for tower in range(1, len(orders(study)) + 1):
            found += [Condition(tower, settings) for settings in combinations]
    return found


def design(source: Source, changes: Changes, usual_plans: int = USUAL_PLANS) -> Study:
    """Each order gets that many plans, unless the source or the changes give a number."""
    Study.read({"orders": "all", **changes.of_keys})  # Before the file can be blamed for them.
    given = read_set(changes.pieces) if changes.pieces else []
    order = changes.order.split(",") if isinstance(changes.order, str) else changes.order
    with read(source, "study") as (written, path):
        if "step" in written or "start" in written:
            raise TeeterError(f'this is a scenario. Write a study file that says scenario = "{path.name}".')
        study = Study.read({**written, **changes.of_keys})
        subject = _subject(study, path, _own_pieces(study, path, given), order)
        file = study.model_dump(include={"format", "trials", "plans", "precision", "seed", "noise"})
        if study.orders is not None and "plans" not in study.model_fields_set:
            file["plans"] = usual_plans
        file |= subject.keys
        file["sweep"] = _sweeps(study, subject)
        file["name"] = study.name or path.stem
        # By way of JSON, so that it equals itself as a folder keeps it.
        return Study.read(json.loads(json.dumps(file)))


def _own_pieces(study: Study, path: Path, given: Sequence[Piece]) -> dict[str, Piece]:
    """A given set replaces the study's whole set. A scenario may need the rest of that, so there it only adds."""
    in_files = [piece for group in used(study.use, path) for piece in group]
    written = by_name(in_files + study.cut(path.parent))
    if given and study.scenario is None:
        return by_name(given)
    return written | by_name(given)


def _sweeps(study: Study, subject: _Subject) -> list[Sweep]:
    sweeps = [subject.axes | sweep for sweep in study.sweep or [{}]]
    cells = subject.towers * sum(math.prod(map(len, sweep.values())) for sweep in sweeps)
    if cells > MOST_CELLS:
        raise TeeterError(f"this makes {cells:,} cells. Sweep fewer values, for at most {MOST_CELLS:,}.")
    with at("sweep"):
        return [checked_sweep(sweep, subject.samples, study.noise) for sweep in sweeps if sweep]


def _subject(study: Study, path: Path, own: Mapping[str, Piece], order: Sequence[str] | None) -> _Subject:
    if study.orders is not None:
        wanted = (tuple(order),) if order else study.orders
        with at("orders"):
            chosen = _choose_orders(wanted, own)
        return _of_orders(study, chosen)
    if study.landing:
        with at("landing"):
            return _of_landing(study, study.landing, own, order)
    if order:
        raise TeeterError("a scenario has its own order. Give an order only to a study of orders, or of a landing.")
    return _of_scenario(study, _whole_scenario(study, path, own), axes={})


def _choose_orders(wanted: Orders, own: Mapping[str, Piece]) -> list[tuple[Piece, ...]]:
    if isinstance(wanted, tuple):
        if not all(0 < len(order) <= MOST_IN_ORDER for order in wanted):
            raise TeeterError(f"name 1 to {MOST_IN_ORDER} pieces in each order, bottom first.")
        listed = [_pieces_named(order, own) for order in wanted]
        return list(dict.fromkeys(listed))
    pieces = list(own.values()) or [animal(name) for name in ANIMALS]
    length = min(len(pieces), len(ANIMALS))
    count = math.perm(len(pieces), length)
    if count > MOST_CELLS:
        raise TeeterError(f"{len(pieces)} pieces make {count:,} orders of four. List those that you want to try.")
    every = list(permutations(pieces, length))
    if isinstance(wanted, int) and wanted < count:
        return [every[number * count // wanted] for number in range(wanted)]
    return every


def _pieces_named(names: Sequence[str], own: Mapping[str, Piece]) -> tuple[Piece, ...]:
    return tuple(find(name, own) for name in names)


def _of_orders(study: Study, chosen: Sequence[tuple[Piece, ...]]) -> _Subject:
    pieces = dict.fromkeys(piece for order in chosen for piece in order)
    keys = {
        "orders": [[piece.name for piece in order] for order in chosen],
        "pieces": {piece.name: table(piece) for piece in pieces},
        "material": study.material.model_dump(),
    }
    # One order of each length, and one with each piece, are enough to check a sweep against.
    examples: dict[int | Piece, tuple[Piece, ...]] = {}
    for order in chosen:
        examples[len(order)] = order
        for piece in order:
            examples[piece] = order
    samples = [_unplanned(order) for order in dict.fromkeys(examples.values())]
    return _Subject(keys, samples, axes={}, towers=len(chosen))


def _unplanned(order: Sequence[Piece]) -> dict[str, Any]:
    """A scenario with the steps that a plan would have, but not its poses."""
    layout = tuple(Placed(id, piece, Pose()) for id, piece in with_ids(order))
    scenario = write.scenario("unplanned", layout, standing=0)
    scenario["step"] = [write.posed("place", placed) for placed in layout]
    return scenario


def _of_scenario(study: Study, scenario: dict[str, Any], axes: Sweep) -> _Subject:
    material = scenario.get("material", {}) | study.material.model_dump(exclude_unset=True)
    scenario = scenario | {"material": material}
    return _Subject({"scenario": scenario, "material": material}, [scenario], axes)


def _whole_scenario(study: Study, path: Path, own: Mapping[str, Piece]) -> dict[str, Any]:
    source = study.scenario or {}
    if isinstance(source, str):
        beside = path.parent / source.replace("\\", "/")
        if beside.is_file():
            source = str(beside)
    scenario = load(source, list(own.values()))
    places = [step for step in scenario.steps if isinstance(step, Place)]
    removals = [step for step in scenario.steps if isinstance(step, Remove)]
    if len(scenario.start) + len(places) == len(removals):
        raise TeeterError("the scenario leaves no piece on the table. Give it a place step.")
    pieces = {*scenario.pieces.values(), *(placed.piece for placed in scenario.start)}
    if own and pieces.isdisjoint(own.values()):
        advice = "Name them in it, or study orders."
        raise TeeterError(f"the scenario uses none of the set's pieces ({', '.join(own)}). {advice}")
    if study.noise != Noise() and not places:
        raise TeeterError(f"noise {NO_PLACES}")
    require_room_at_start(scenario)
    return write.whole(scenario)


def _of_landing(study: Study, landing: Landing, own: Mapping[str, Piece], order: Sequence[str] | None) -> _Subject:
    """One piece at ease on the table and another put on it, swept across the first and right round."""
    if not order:
        names = list(own or ANIMALS)
        second = names[1] if len(names) > 1 else names[0]
        order = (landing.on or names[0], landing.place or second)
    if len(order) != 2:
        raise TeeterError("name two pieces: the one below, then the one that lands on it.")
    pieces = dict(with_ids(_pieces_named(order, own)))
    below_id, above_id = pieces
    below = Placed(below_id, pieces[below_id], at_ease(pieces[below_id])._replace(z=0))
    above = Placed(above_id, pieces[above_id], Pose())
    scenario = write.scenario(f"{above.id} on {below.id}", (below, above), standing=0)
    scenario["step"] = [write.posed("place", below), write.posed("place", above, on=below.id)]
    return _of_scenario(study, scenario, _landing_axes(landing, below))


def _landing_axes(landing: Landing, below: Placed) -> Sweep:
    half_width = abs(below.corners[:, 0]).max()
    positions = np.linspace(-half_width, half_width, landing.positions).round(LANDING_DIGITS)
    positions += 0.0  # Turns -0.0 into 0.0.
    upright = landing.angles // 2
    angles = [round(360 * (turn - upright) / landing.angles, LANDING_DIGITS) for turn in range(landing.angles)]
    return {"step.2.x": tuple(positions.tolist()), "step.2.angle": tuple(angles)}
