"""The one list of games: the modes in which they are played, and the kinds of record that they save.

A new game is a module beside this one, like `free_play.py`, and a screen in `window/games`. It gets a `Mode` here, and
a tile in `window/menus/main.py`. If it saves records, their class joins `Record` and `RECORD_KINDS`; mypy then points
at the places that must learn to show one, which are `cli/replay.py` and `window/menus/album.py`.
"""

from enum import Enum
from pathlib import Path

from sim.errors import TeeterError, at
from sim.files.records import read_record
from sim.games.duel.report import DuelRecord
from sim.games.turns.report import TurnsRecord
from sim.race.record import RaceRecord


class Mode(Enum):
    """With their titles."""

    TURNS = "Take turns"
    VERSUS = "Play the computer"
    TWO_PLAYERS = "Two players"
    PUZZLES = "Puzzles"
    DAILY = "Today's pile"
    CLIMB = "Climb"
    FREE_PLAY = "Free play"
    RACE = "Jungle race"
    TOURNAMENT = "Tournament"


Record = DuelRecord | RaceRecord | TurnsRecord

RECORD_KINDS: dict[str, type[Record]] = {
    "duel record": DuelRecord,
    "race record": RaceRecord,
    "turns record": TurnsRecord,
}
"""By what a file says under its key `teeter`."""


def load_record(path: Path) -> Record:
    """Of whichever game."""
    table = read_record(path)
    kind = str(table["teeter"])
    with at(path):
        if kind not in RECORD_KINDS:
            known = " or a ".join(RECORD_KINDS)
            raise TeeterError(f"this is not a {known}. Upgrade Teeter, if a newer one made it.")
        return RECORD_KINDS[kind].read(table)
