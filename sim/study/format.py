"""The tables of a study file. docs/studies.md describes them for users."""

import math
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictInt, model_validator

from sim.files.tables import Name, Number, Table, version
from sim.pieces.sets import PieceSet
from sim.scenario.format import Use
from sim.stack.material import Material
from sim.stack.noise import Noise

FORMAT = 1
MOST_CELLS = 10_000
MOST_TRIALS = 10**9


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
        if not 0 <= (steps := (self.max - self.min) / self.step) < MOST_CELLS:
            raise ValueError(f"put min below max, and at most {MOST_CELLS:,} steps between them.")
        return [round(self.min + self.step * number, 9) + 0.0 for number in range(math.floor(round(steps, 6)) + 1)]


def _values(values: object) -> object:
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
        if isinstance(value, Mapping) and value and not value.keys() & {"min", "max", "from", "to"}:
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _sweeps(sweeps: object) -> object:
    listed = sweeps if isinstance(sweeps, list | tuple) else [sweeps]
    return [dict(_dotted(sweep)) if isinstance(sweep, Mapping) else sweep for sweep in listed]


def _orders(orders: object) -> object:
    if isinstance(orders, str) and orders.strip().casefold() == "all":
        return "all"
    if isinstance(orders, list | tuple) and orders:
        listed = [order.split(",") if isinstance(order, str) else order for order in orders]
        if all(isinstance(order, list | tuple) and all(isinstance(name, str) for name in order) for order in listed):
            return listed
    elif orders is None or (type(orders) is int and orders > 0):
        return orders
    raise ValueError('write "all", how many to try, or a list such as [["tiger", "goose"], ["goose", "tiger"]].')


def _scenario(scenario: object) -> object:
    if not (scenario is None or isinstance(scenario, dict) or (isinstance(scenario, str) and "\0" not in scenario)):
        raise ValueError('write a file or a bundled name in quotes, such as "tower.toml".')
    return scenario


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
    precision: Annotated[Number, Field(gt=0, le=1)] | None = None
    seed: StrictInt = 0
    material: Material = Field(default_factory=Material)
    noise: Noise = Field(default_factory=Noise)
    sweep: Annotated[tuple[dict[Name, Values], ...], BeforeValidator(_sweeps)] = ()

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if sum(subject is not None for subject in (self.scenario, self.orders, self.landing)) != 1:
            raise ValueError(
                'say what to study with exactly one of scenario = "tower.toml", orders = "all" and [landing].'
            )
        return self
