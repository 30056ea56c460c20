"""`sim.run`, and what it returns."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from sim.api.showing import Shown
from sim.errors import Miss
from sim.files.catalogue import Source
from sim.numbers import tidy
from sim.referee.rules import Rule, Ruling, Violation, verdict
from sim.scenario import runner, write
from sim.scenario.runner import Ending, simulate
from sim.scenario.scenario import load
from sim.stack.pose import Pose

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Result(Shown):
    """How a scenario ended. Lengths are in millimetres."""

    name: str
    moved: Mapping[str, float]
    """By id: from where each piece was let go to where it ended."""
    seconds: float
    """Simulated time."""
    _ending: Ending = field(repr=False)

    @property
    def legal(self) -> bool:
        return self._ending.ruling.legal

    @property
    def rules(self) -> frozenset[Rule]:
        """Those that the referee checked."""
        return self._ending.scenario.rules

    @property
    def violations(self) -> tuple[Violation, ...]:
        return self._ending.ruling.violations

    @property
    def contacts(self) -> tuple[tuple[str, str], ...]:
        return self._ending.ruling.contacts

    @property
    def order(self) -> tuple[str, ...] | None:
        """Ids from the table up, or None unless the pieces form one chain."""
        return self._ending.ruling.order

    @property
    def at_rest(self) -> bool:
        return self._ending.scene.at_rest

    @property
    def height(self) -> float:
        return self._ending.height

    @property
    def poses(self) -> dict[str, Pose]:
        return {placed.id: placed.pose for placed in self._ending.scene.layout}

    @property
    def warnings(self) -> tuple[str, ...]:
        """Why the simulation may be wrong: each names a limit that the pieces are past."""
        return self._ending.warnings

    @property
    def misses(self) -> tuple[Miss, ...]:
        return tuple(runner.misses(self._ending))

    @property
    def passed(self) -> bool:
        return not self.misses

    @property
    def scenario(self) -> dict[str, Any]:
        """One that starts where this one ended, with its material and its roll."""
        ended = self._ending.scenario
        scene = self._ending.scene
        layout = scene.present
        return write.starting_from(layout, ended)

    def to_dict(self) -> dict[str, Any]:
        """What `teeter run --json` prints."""
        return {
            "name": self.name,
            "passed": self.passed,
            "at_rest": self.at_rest,
            "legal": self.legal,
            "height": tidy(self.height),
            "violations": [violation.to_dict() for violation in self.violations],
            "order": None if self.order is None else list(self.order),
            "contacts": [list(pair) for pair in self.contacts],
            "pieces": [_piece_dict(id, pose, self.moved[id]) for id, pose in self.poses.items()],
            "misses": [miss._asdict() for miss in self.misses],
            "warnings": list(self.warnings),
        }

    def __repr__(self) -> str:
        return (
            f"<Result of {self.name!r}: {in_words(self._ending.ruling, self.rules)} It is {self.height:.1f} mm high.>"
        )

    def _figure(self) -> "Figure":
        """The tower with its contacts, centres of mass and violations."""
        from sim.draw.diagrams import draw_ruling

        return draw_ruling(self.name, self._ending.scene, self._ending.ruling, self.rules)


def run(scenario: Source) -> Result:
    """Simulate and judge a scenario: a file's path, a bundled name, or a dictionary with a file's keys."""
    result = result_of(simulate(load(scenario)))
    for warning in result.warnings:
        warnings.warn(f"{result.name}: {warning}", RuntimeWarning, stacklevel=2)
    return result


def in_words(ruling: Ruling, rules: frozenset[Rule]) -> str:
    first = [violation.message for violation in ruling.violations[:1]]
    return " ".join([f"{verdict(rules, legal=ruling.legal)}.", *first])


def result_of(ending: Ending) -> Result:
    return Result(ending.scenario.name, ending.moved, ending.seconds, ending)


def _piece_dict(id: str, pose: Pose, moved: float) -> dict[str, Any]:
    return {
        "id": id,
        "position": [tidy(length) for length in pose.position],
        "moved": tidy(moved),
        "angle": tidy(pose.angle),
        "lean": tidy(pose.lean),
        "yaw": tidy(pose.yaw),
    }
