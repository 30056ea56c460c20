"""teeter replay"""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli.output import Json
from sim.cli.story import tell_duel, tell_end, tell_total
from sim.errors import at


def replay(
    record: Annotated[Path, typer.Argument(metavar="RECORD", help="A file that --record saved.")], as_json: Json = False
) -> None:
    """Tell a recorded game again, without simulating it.

    \b
    Example:
      teeter replay game.teeter
    """
    from sim.files.records import read_record

    table = read_record(record)
    if table["teeter"] == "race record":
        from sim.cli.race_story import retell
        from sim.race.record import RaceRecord

        with at(record):
            games = RaceRecord.read(table).replay()
        retell(games, as_json)
        return
    from sim.games.duel.record import DuelRecord

    with at(record):
        outcomes = DuelRecord.read(table).outcomes
    for outcome in outcomes:
        for played in range(0 if as_json else len(outcome.duels)):
            tell_duel(outcome.model_copy(update={"duels": outcome.duels[: played + 1]}))
        tell_end(outcome, as_json)
    tell_total(outcomes, as_json)
