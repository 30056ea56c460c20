"""What happens on the table as time passes."""

from typing import Literal, NamedTuple

from sim.stack.pose import Vector


class Event(NamedTuple):
    """An "impact" of two pieces, or of the table and a piece; the "fall" of a piece; or its "loss"."""

    kind: Literal["impact", "fall", "loss"]
    pieces: tuple[str, ...]
    speed: float = 0.0
    """With which the two of an impact met (mm/s)."""


class Contact(NamedTuple):
    """A point at which two pieces, or the table and a piece, press on each other. The table is always first."""

    first: str
    second: str
    point: Vector
    normal: Vector
    """A unit vector from the first into the second."""
    grams: Vector
    """The force on the second, friction included, as the mass that would weigh as much."""
