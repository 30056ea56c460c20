"""The tables of a study file. docs/studies.md describes them for users."""

import math
import os
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictInt, model_validator

from sim.files.tables import Name, Number, Table, version
from sim.numbers import tidy
from sim.pieces.sets import PieceSet
from sim.scenario.format import Use
from sim.stack.material import Material
from sim.stack.noise import Noise

FORMAT = 1
MOST_CELLS = 10_000
MOST_TRIALS = 10**9
MOST_PLANS = 100

STEP_DIGITS = 6
"""A span that falls short of its max by under a millionth of a step reaches it: that is only rounding."""

VALUE_DIGITS = 9
"""A span's values are rounded to this, so that three steps of 0.1 make 0.3."""

SPAN_KEYS = {"min", "max", "from", "to"}
"""A table with one of these is meant as a span. The last two are wrong, and the span's own error says so."""

Sweep = dict[str, tuple[float, ...]]
"""The values of each setting."""


class Landing(Table):
    place: Name | None = None
    on: Name | None = None
    positions: Annotated[StrictInt, Field(ge=2, le=1000)] = 13
    angles: Annotated[StrictInt, Field(ge=1, le=360)] = 24


class Span(Table):
    min: Number
    max: Number
    step: Annotated[Number, Field(gt=0)]

    def values(self) -> list[float]:
        steps = (self.max - self.min) / self.step
        if not 0 <= steps < MOST_CELLS:
            raise ValueError(f"put min below max, and at most {MOST_CELLS:,} steps between them.")
        count = math.floor(round(steps, STEP_DIGITS)) + 1
        return [tidy(self.min + self.step * number, VALUE_DIGITS) for number in range(count)]


def _values(values: object) -> object:
    """A span, a list, or one value alone."""
    if isinstance(values, Mapping):
        return Span.model_validate(values).values()
    return values if isinstance(values, list | tuple) else [values]


def _each_once(values: tuple[float, ...]) -> tuple[float, ...]:
    if len(set(values)) < len(values):
        raise ValueError("a value is there twice. Give each once.")
    return values


def _dotted(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    """TOML reads a key with dots and no quotes as tables within tables."""
    for key, value in table.items():
        if isinstance(value, Mapping) and value and SPAN_KEYS.isdisjoint(value):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _sweeps(sweeps: object) -> object:
    listed = sweeps if isinstance(sweeps, list | tuple) else [sweeps]
    return [dict(_dotted(sweep)) if isinstance(sweep, Mapping) else sweep for sweep in listed]


def _orders(orders: object) -> object:
    is_count = type(orders) is int and orders > 0
    if orders is None or is_count:
        return orders
    if isinstance(orders, str) and orders.strip().casefold() == "all":
        return "all"
    if isinstance(orders, list | tuple) and orders:
        listed = [order.split(",") if isinstance(order, str) else order for order in orders]
        if all(map(_is_names, listed)):
            return listed
    raise ValueError('write "all", how many to try, or a list such as [["tiger", "goose"], ["goose", "tiger"]].')


def _is_names(order: object) -> bool:
    return isinstance(order, list | tuple) and all(isinstance(name, str) for name in order)


def _scenario(scenario: object) -> object:
    scenario = os.fspath(scenario) if isinstance(scenario, os.PathLike) else scenario
    is_name = isinstance(scenario, str) and "\0" not in scenario
    if scenario is None or is_name or isinstance(scenario, dict):
        return scenario
    raise ValueError('write a file or a bundled name in quotes, such as "tower.toml".')


Values = Annotated[tuple[Number, ...], Field(min_length=1), AfterValidator(_each_once), BeforeValidator(_values)]
Orders = Literal["all"] | int | tuple[tuple[str, ...], ...] | None


class Study(PieceSet):
    format: Annotated[int, version(FORMAT)] = FORMAT
    name: Name | None = None
    use: Use = ()
    scenario: Annotated[str | dict[str, Any] | None, BeforeValidator(_scenario)] = None
    orders: Annotated[Orders, BeforeValidator(_orders)] = None
    landing: Landing | None = None
    trials: Annotated[StrictInt, Field(ge=1, le=MOST_TRIALS)] = 100
    plans: Annotated[StrictInt, Field(ge=1, le=MOST_PLANS)] = 1
    precision: Annotated[Number, Field(gt=0, le=1)] | None = None
    seed: StrictInt = 0
    material: Material = Field(default_factory=Material)
    noise: Noise = Field(default_factory=Noise)
    sweep: Annotated[tuple[dict[Name, Values], ...], BeforeValidator(_sweeps)] = ()

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        subjects = [subject for subject in (self.scenario, self.orders, self.landing) if subject is not None]
        if len(subjects) != 1:
            raise ValueError(
                'say what to study with exactly one of scenario = "tower.toml", orders = "all" and [landing].'
            )
        if self.plans > 1 and self.orders is None:
            raise ValueError("only orders are planned, and this study has none. Leave out plans.")
        return self
