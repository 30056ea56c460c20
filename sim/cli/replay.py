"""teeter replay"""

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
    from sim.cli import duel_story, race_story, turns_story
    from sim.games.duel.record import DuelRecord
    from sim.games.registry import load_record
    from sim.games.turns.record import TurnsRecord
    from sim.race.record import RaceRecord

    recorded = load_record(record)
    match recorded:
        case DuelRecord():
            duel_story.retell(recorded.outcomes, as_json)
        case RaceRecord():
            with at(record):
                games = recorded.replay()
            race_story.retell(games, as_json)
        case TurnsRecord():
            turns_story.retell(recorded.games, as_json)
        case _:
            assert_never(recorded)
