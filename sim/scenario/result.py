"""How a scenario ended, and whether that is what it expected."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from sim.errors import Miss
from sim.referee.roll import Roll
from sim.referee.rules import Ruling, Violation
from sim.scenario.format import Expect
from sim.stack.layout import Scene, height
from sim.stack.material import Material
from sim.stack.pose import Pose


@dataclass(frozen=True)
class Result:
    """What `sim.run` returns. Lengths are in millimetres."""

    name: str
    moved: Mapping[str, float]
    """By id: from where each piece was let go to where it ended."""
    seconds: float
    """Simulated time."""
    _scene: Scene = field(repr=False)
    _ruling: Ruling
    _expect: Expect = field(repr=False)
    _material: Material = field(repr=False)
    _roll: Roll | None = field(repr=False)

    @property
    def legal(self) -> bool:
        return self._ruling.legal

    @property
    def violations(self) -> tuple[Violation, ...]:
        return self._ruling.violations

    @property
    def contacts(self) -> tuple[tuple[str, str], ...]:
        return self._ruling.contacts

    @property
    def order(self) -> tuple[str, ...] | None:
        """Ids from the table up, or None unless the pieces form one chain."""
        return self._ruling.order

    @property
    def at_rest(self) -> bool:
        return self._scene.at_rest

    @property
    def height(self) -> float:
        return height(placed for placed in self._scene.layout if placed.id not in self._scene.lost)

    @property
    def poses(self) -> dict[str, Pose]:
        return {placed.id: placed.pose for placed in self._scene.layout}

    @property
    def misses(self) -> tuple[Miss, ...]:
        return tuple(self._misses())

    @property
    def passed(self) -> bool:
        return not self.misses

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
            "pieces": [
                {"id": id, "position": [tidy(length) for length in pose.position], "moved": tidy(self.moved[id])}
                | {turn: tidy(getattr(pose, turn)) for turn in ("angle", "lean", "yaw")}
                for id, pose in self.poses.items()
            ],
            "misses": [miss._asdict() for miss in self.misses],
        }

    def save_picture(self, path: str | PathLike[str]) -> None:
        """Draw the tower with its contacts, centres of mass and violations, as PNG, SVG or PDF."""
        from sim.diagram.ruling import draw_ruling

        draw_ruling(self.name, self._scene, self._ruling, Path(path))

    def _misses(self) -> Iterator[Miss]:
        expect = self._expect
        for key, wanted, got in (("legal", expect.legal, self.legal), ("at_rest", expect.at_rest, self.at_rest)):
            if wanted not in (None, got):
                yield Miss(key, str(wanted).lower(), str(got).lower())
        broken = {violation.rule for violation in self.violations}
        if expect.violations is not None and set(expect.violations) != broken:
            yield Miss("violations", _words(sorted(expect.violations)), _words(sorted(broken)))
        if expect.order not in (None, self.order):
            yield Miss(
                "order", _words(expect.order or ()), "no single chain" if self.order is None else _words(self.order)
            )
        if expect.contacts is not None and set(map(frozenset, expect.contacts)) != set(map(frozenset, self.contacts)):
            yield Miss("contacts", _words(map(" + ".join, expect.contacts)), _words(map(" + ".join, self.contacts)))
        lengths = [(f"moved.{id}", bounds, self.moved[id]) for id, bounds in expect.moved.items()]
        for key, bounds, length in (("height", expect.height, self.height), *lengths):
            if bounds and length not in bounds:
                yield Miss(key, str(bounds), f"{tidy(length):g} mm")


def tidy(number: float) -> float:
    """To a thousandth, and never minus zero."""
    return round(number, 3) + 0.0


def _words(words: Iterable[str]) -> str:
    return ", ".join(words) or "none"
