"""From the name of a file to the reel that shows it."""

from pathlib import Path
from typing import assert_never

from sim.errors import at
from sim.files.catalogue import kind_of, locate
from sim.files.records import is_record
from sim.games.duel.record import DuelRecord
from sim.games.registry import Record, load_record
from sim.games.turns.record import TurnsRecord
from sim.race.record import RaceRecord
from sim.race.runner import play_scenario
from sim.scenario.scenario import load
from sim.window.reels.duel import DuelReel
from sim.window.reels.race import RaceReel
from sim.window.reels.reel import Reel
from sim.window.reels.scenario import ScenarioReel
from sim.window.reels.turns import TurnsReel


def open_reel(name: str) -> Reel:
    """A record, a scenario file or a bundled scenario."""
    if is_record(Path(name)):
        record = load_record(Path(name))
        with at(name):
            return _reel_of(record)
    if kind_of(locate(name)) == "race":
        return RaceReel([play_scenario(name).game])
    return ScenarioReel(load(name))


def _reel_of(record: Record) -> Reel:
    match record:
        case DuelRecord():
            return DuelReel(record)
        case RaceRecord():
            return RaceReel(record.replay())
        case TurnsRecord():
            return TurnsReel(record)
        case _:
            assert_never(record)
