from pathlib import Path
from typing import Annotated, assert_never

import typer

from sim.cli.output import Json
from sim.errors import at


def replay(
    record: Annotated[Path, typer.Argument(metavar="RECORD", help="A file that --record saved.")], as_json: Json = False
) -> None:
    """Tell a recorded game again, without simulating it.

    \b
    Example:
      teeter replay game.teeter
    """
    from sim.cli.stories import retell_contests, retell_races, retell_turns
    from sim.games.duel.report import DuelRecord
    from sim.games.registry import load_record
    from sim.games.turns.report import TurnsRecord
    from sim.race.record import RaceRecord

    recorded = load_record(record)
    match recorded:
        case DuelRecord():
            retell_contests(recorded.outcomes, as_json)
        case RaceRecord():
            with at(record):
                games = recorded.replay()
            retell_races(games, as_json)
        case TurnsRecord():
            retell_turns(recorded.games, as_json)
        case _:
            assert_never(recorded)
