"""What a study's folder holds, finished or not."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from sim.errors import TeeterError
from sim.files.tables import LONGEST_NAME
from sim.files.writing import write_atomically
from sim.rates import Rate
from sim.scenario import write
from sim.stack.noise import Noise
from sim.study import settings, store
from sim.study.design import orders
from sim.study.format import Study
from sim.study.trial import Trial, shaken


@dataclass(frozen=True)
class Cell:
    """One order or scenario, at one combination of the swept settings."""

    number: int
    order: tuple[str, ...]
    settings: dict[str, float]
    tilt_margin: float | None
    """Of the tower as a steady hand builds it (degrees), where statics can tell."""
    trials: int
    """Those that stood or failed. Those that crashed count only as `errors`."""
    successes: int
    errors: int
    _tower: dict[str, Any] = field(repr=False)
    """Its scenario before the sweep's settings. Empty if the planner found none, or has not been asked yet."""
    _towards: str | None = field(repr=False)
    """Its weakest side, once statics has been asked."""

    @property
    def _can_run(self) -> bool:
        return bool(self._tower) and (self.tilt_margin is not None or not self.settings.keys() & settings.SHARES)

    @property
    def _rate(self) -> Rate:
        return Rate(self.successes, self.trials)

    @property
    def rate(self) -> float | None:
        return self._rate.share if self.trials else None

    @property
    def interval(self) -> tuple[float, float]:
        return self._rate.interval

    def _after(self, outcomes: Iterable[str] | dict[str, int]) -> "Cell":
        more = Counter(outcomes)
        trials, successes = self.trials + more["stood"] + more["failed"], self.successes + more["stood"]
        return replace(self, trials=trials, successes=successes, errors=self.errors + more["error"])

    def to_dict(self) -> dict[str, Any]:
        """What `teeter study --json` prints."""
        return {
            "cell": ({"order": list(self.order)} if self.order else {}) | self.settings,
            "trials": self.trials,
            "successes": self.successes,
            "errors": self.errors,
            "rate": self.rate,
            "interval": list(self.interval),
            "tilt_margin": self.tilt_margin,
        }


class Failures(NamedTuple):
    """Trials of one cell that failed in one way."""

    cell: Cell
    step: int
    animal: str | None
    under: str | None
    rule: str
    trials: int
    example: int


@dataclass(frozen=True)
class Findings:
    """What `sim.run_study` and `sim.read_findings` return."""

    name: str
    cells: tuple[Cell, ...]
    folder: Path = field(compare=False)
    _study: Study = field(repr=False)
    _failures: tuple[Failures, ...] = field(repr=False)
    _versions: tuple[dict[str, str], ...] = field(repr=False)

    def trials(self) -> Iterator[Trial]:
        """Every trial, read as it is needed."""
        with store.opened(self.folder) as kept:
            yield from kept.trials()

    def scenario(self, trial: int) -> dict[str, Any]:
        """For `sim.run`: one that does exactly what the trial of this number did."""
        found = self._first("trial = ?", min(abs(trial), 2**62) * (trial > 0))
        if not found:
            raise TeeterError(f"{self.folder}: there is no trial {trial}. Take a number from {store.TRIALS}.")
        scenario = shaken(self._scenario(self.cells[found.cell - 1])[0], found.errors)
        expect = {"expect": {"legal": found.outcome == "stood"}} if found.outcome != "error" else {}
        return scenario | {"name": f"Trial {trial}: {self.name}"[:LONGEST_NAME]} | expect

    def save_scenario(self, trial: int, path: str | PathLike[str]) -> None:
        if Path(path).resolve() in [(self.folder / name).resolve() for name in store.FILES]:
            raise TeeterError(f"{path}: this is one of the study's own files. Give another name, such as trial.toml.")
        write.save(self.scenario(trial), Path(path))

    def _first(self, where: str, *values: object) -> Trial | None:
        with store.opened(self.folder) as kept:
            return next(kept.trials(where, *values), None)

    def _scenario(self, cell: Cell) -> tuple[dict[str, Any], Noise]:
        margin, towards = cell.tilt_margin or 0, cell._towards or "right"
        return settings.apply(cell.settings, cell._tower, self._study.noise, margin, towards)

    def _write(self) -> None:
        from sim.study.report import report

        keys = list({key: 0 for cell in self.cells for key in cell.settings})
        heads = ["order"] * bool(self.cells[0].order) + keys
        which = [[", ".join(c.order)] * bool(c.order) + [c.settings.get(key) for key in keys] for c in self.cells]
        cells = (
            (c.number, *which[c.number - 1], c.trials, c.successes, c.errors, c.rate, *c.interval, c.tilt_margin)
            for c in self.cells
        )
        trials = ((*t[:2], *which[t.cell - 1], t.outcome, *t[4:], json.dumps(t.errors)) for t in self.trials())
        for name, head, rows in (
            (
                store.CELLS,
                ["cell", *heads, "trials", "successes", "errors", "rate", "low", "high", "tilt_margin"],
                cells,
            ),
            (store.TRIALS, ["trial", "cell", *heads, "outcome", *Trial._fields[4:], "errors"], trials),
        ):
            write_atomically(self.folder / name, _csv(head, rows, marked=not self._study.model_dump_json().isascii()))
        write_atomically(self.folder / store.REPORT, report(self).encode())


def read_findings(folder: str | PathLike[str]) -> Findings:
    """Read a study's folder without running anything."""
    if not (study := store.stored(folder := Path(folder))):
        raise TeeterError(f"{folder}: there is no study here. Give a folder that `teeter study --out` has filled.")
    with store.opened(folder) as kept:
        kept.rows("BEGIN")  # One moment of it, even while a run adds more.
        towers, cells = kept.towers(), []
        for number, tower, text, margin, towards in kept.rows("SELECT * FROM cells ORDER BY cell"):
            order, scenario = orders(study)[tower - 1], towers[tower - 1] if tower <= len(towers) else {}
            cells.append(Cell(number, order, json.loads(text), margin, 0, 0, 0, scenario, towards))
        ways = "cell, outcome, step, animal, under, rule"
        groups = list(kept.rows(f"SELECT {ways}, count(), min(trial) FROM trials GROUP BY {ways}"))
        versions = tuple(json.loads(text) for (text,) in kept.rows("SELECT versions FROM versions"))
    for number, outcome, *_, count, _ in groups:
        cells[number - 1] = cells[number - 1]._after({outcome: count})
    failures = tuple(Failures(cells[number - 1], *how) for number, outcome, *how in groups if outcome == "failed")
    return Findings(study.name or "study", tuple(cells), folder, study, failures, versions)


def _csv(head: Sequence[str], rows: Iterable[Sequence[object]], *, marked: bool) -> Iterator[bytes]:
    """Spreadsheets take text that begins like a formula for one, and need a mark to know UTF-8."""

    def line(row: Sequence[object]) -> str:
        text = io.StringIO()
        csv.writer(text).writerow(f"'{x}" if isinstance(x, str) and x.startswith(tuple("=+-@")) else x for x in row)
        return text.getvalue()

    yield line(head).encode("utf-8-sig" if marked else "utf-8")
    yield from (line(row).encode() for row in rows)
