"""The tables of a scenario file. docs/scenarios.md describes them for users.

A new kind of step is a table here, whose first key is its name in lower case. It joins `Step`, and gets a case in
`runner.take`. If it names a piece, it needs one in `scenario.spelt` too.
"""

from collections.abc import Iterable, Sequence
from typing import Annotated, get_args

from pydantic import BeforeValidator, Field, StrictBool

from sim.errors import suggest
from sim.files.tables import FileName, Name, Number, Table, one_of, version
from sim.physics.moves import PATIENCE
from sim.pieces.sets import PieceSet
from sim.referee.roll import ANY
from sim.referee.rules import Rule
from sim.stack.layout import MOST_PIECES, SIDES
from sim.stack.material import Material
from sim.stack.pose import Pose

FORMAT = 1
MOST_STEPS = 1000
MOST_SPOTS = 100
LONGEST = 600.0
"""Seconds, for one step and for all waiting and shaking together."""
FURTHEST = 2000
"""From the middle of the table, along each axis (mm)."""
MOST_TURN = 3600
"""Either way (degrees)."""
FASTEST = 5000
"""Of a flick, or of a throw along each axis (mm/s)."""

Length = Annotated[Number, Field(ge=-FURTHEST, le=FURTHEST)]
Turn = Annotated[Number, Field(ge=-MOST_TURN, le=MOST_TURN)]
Seconds = Annotated[Number, Field(ge=0, le=LONGEST)]
Use = Annotated[tuple[FileName, ...], Field(max_length=100)]
Towards = Annotated[str, one_of(SIDES, "side")]


class Posed(Table):
    id: Name | None = None
    x: Length = 0
    y: Length = 0
    angle: Turn = 0
    lean: Turn = 0
    yaw: Turn = 0

    def pose(self, z: float = 0) -> Pose:
        return Pose(self.x, self.y, z, self.angle, self.lean, self.yaw)


class Start(Posed):
    piece: Name
    z: Length
    fixed: StrictBool = False


class Place(Posed):
    place: Name
    on: Name | None = None
    drop: Annotated[Number, Field(ge=0, le=2000)] = 0

    @property
    def piece_id(self) -> str:
        return self.id or self.place


class Wait(Table):
    wait: Seconds


class Tilt(Table):
    tilt: Annotated[Number, Field(ge=-90, le=90)]
    towards: Towards = "right"


class Shake(Table):
    shake: Annotated[Number, Field(ge=0, le=100)]
    frequency: Annotated[Number, Field(ge=0.1, le=30)] = 4
    seconds: Annotated[Number, Field(ge=0.1, le=LONGEST)] = 2
    towards: Towards = "right"


class Nudge(Table):
    nudge: Name
    speed: Annotated[Number, Field(ge=0, le=FASTEST)] = 100
    towards: Towards = "right"


class Remove(Table):
    remove: Name


Step = Place | Wait | Tilt | Shake | Nudge | Remove
STEPS: dict[str, type[Step]] = {kind.__name__.lower(): kind for kind in get_args(Step)}
"""By the key that says which kind a step is."""


def seconds_of(steps: Sequence[Step]) -> float:
    """For how long they wait and shake."""
    seconds = sum(step.wait for step in steps if isinstance(step, Wait))
    return seconds + sum(step.seconds for step in steps if isinstance(step, Shake))


def _step(table: object) -> object:
    """A step is of the kind whose key it has."""
    if isinstance(table, Step):
        return table
    if not isinstance(table, dict):
        return Wait.model_validate(table)  # Any kind would raise the error that it is no table.
    kinds = [key for key in table if key in STEPS]
    if len(kinds) > 1:
        raise ValueError(f"one step cannot both {kinds[0]} and {kinds[1]}. Start another [[step]] between them.")
    if not kinds:
        raise ValueError(_why_no_step(table))
    return STEPS[kinds[0]].model_validate(table)


def _why_no_step(keys: Iterable[str]) -> str:
    """Most likely, the key that says what it does is misspelt."""
    known = list(STEPS)
    for kind in STEPS.values():
        known += kind.model_fields
    for key in keys:
        if key not in known:
            meant = "place" if key == "piece" else key  # A start entry says `piece`.
            return f"unknown key '{key}'. {suggest(meant, known)}"
    return f"this step does nothing. Give it one of: {', '.join(STEPS)}."


class Dice(Table):
    bottom: Name = ANY
    top: Name = ANY
    animals: Annotated[tuple[Name, ...], Field(min_length=4, max_length=4)] | None = None


class Bounds(Table):
    min: Number | None = None
    max: Number | None = None

    def __contains__(self, value: float) -> bool:
        large_enough = self.min is None or value >= self.min
        small_enough = self.max is None or value <= self.max
        return large_enough and small_enough

    def in_words(self, unit: str = " mm") -> str:
        limits = []
        if self.min is not None:
            limits.append(f"at least {self.min:g}{unit}")
        if self.max is not None:
            limits.append(f"at most {self.max:g}{unit}")
        return " and ".join(limits)


def _bounds(table: object) -> object:
    if isinstance(table, Bounds):
        return table
    if not (isinstance(table, dict) and table):
        raise ValueError("give bounds, such as { min = 39.9, max = 40.1 } or { max = 0.5 }.")
    bounds = Bounds.model_validate(table)
    if bounds.min is not None and bounds.max is not None and bounds.min > bounds.max:
        raise ValueError("min is above max. Swap them.")
    return bounds


AnyStep = Annotated[Step, BeforeValidator(_step)]
Range = Annotated[Bounds, BeforeValidator(_bounds)]
Pair = Annotated[tuple[Name, ...], Field(min_length=2, max_length=2)]

RuleName = Annotated[Rule, one_of(Rule, "rule")]


class Spot(Table):
    """A place to reach, as the player sees it from the front."""

    x: Length
    z: Length
    within: Annotated[Number, Field(ge=0, le=FURTHEST)] = 6
    piece: Name | None = None


class Expect(Table):
    legal: StrictBool | None = None
    at_rest: StrictBool | None = None
    violations: tuple[RuleName, ...] | None = None
    order: tuple[Name, ...] | None = None
    contacts: tuple[Pair, ...] | None = None
    height: Range | None = None
    tilt_margin: Range | None = None
    moved: dict[Name, Range] = Field(default_factory=dict)
    reaches: Annotated[tuple[Spot, ...], Field(max_length=MOST_SPOTS)] = ()
    off_table: StrictBool | None = None


class PuzzleTable(Table):
    about: Name | None = None


class ScenarioFile(PieceSet):
    format: Annotated[int, version(FORMAT)] = FORMAT
    name: Name | None = None
    use: Use = ()
    rules: tuple[RuleName, ...] = tuple(Rule)
    gentle: StrictBool = True
    patience: Seconds = PATIENCE
    material: Material = Field(default_factory=Material)
    roll: Dice | None = None
    start: Annotated[tuple[Start, ...], Field(max_length=MOST_PIECES)] = ()
    step: Annotated[tuple[AnyStep, ...], Field(max_length=MOST_STEPS)] = ()
    expect: Expect = Field(default_factory=Expect)
    puzzle: PuzzleTable | None = None
