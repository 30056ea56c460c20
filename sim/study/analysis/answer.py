"""One question that a study answers: in sentences, and as the numbers for a chart and a table."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sim.pieces.cutout import Cutout
from sim.rates import Rate

Curve = Mapping[float, Rate]
"""By the value of a setting."""


class Ranking(NamedTuple):
    """Rates by name, the highest first."""

    rates: Mapping[str, Rate]


class Curves(NamedTuple):
    """How the rate goes with one setting: for all towers, and for each by its name."""

    mean: Curve
    towers: Mapping[str, Curve]
    across: str


class Endurance(NamedTuple):
    """How often one tower survives each size of a tilt or a shake."""

    curve: Curve
    limit: float | None
    """The size that statics allows."""


class Survival(NamedTuple):
    towers: Mapping[str, Endurance]
    across: str


class Grid(NamedTuple):
    """Rates by two settings or two names: the one across, then the one up."""

    rates: Mapping[tuple[float, float], Rate] | Mapping[tuple[str, str], Rate]
    across: str
    up: str


class Marked(NamedTuple):
    """A piece, with the share of builds that it brings down."""

    piece: Cutout
    cost: Rate
    marks: Mapping[str, Mapping[tuple[float, float], float]]
    """By role: how many of them at each point of its outline."""
    spot: tuple[float, float] | None
    """The worst."""


class Outlines(NamedTuple):
    """The worst piece first."""

    pieces: Sequence[Marked]


Chart = Ranking | Curves | Survival | Grid | Outlines


class Listing(NamedTuple):
    """The numbers behind an answer, in rows."""

    heads: Sequence[str]
    rows: Sequence[Sequence[object]]


class Answer(NamedTuple):
    question: str
    sentences: Sequence[str]
    chart: Chart | None = None
    table: Listing | None = None
    note: str = ""
