"""teeter replay"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, assert_never

import typer

from sim.cli import story
from sim.cli.output import Json
from sim.errors import at

if TYPE_CHECKING:
    from sim.games.duel.report import Outcome


def replay(
    record: Annotated[Path, typer.Argument(metavar="RECORD", help="A file that --record saved.")], as_json: Json = False
) -> None:
    """Tell a recorded game again, without simulating it.

    \b
    Example:
      teeter replay game.teeter
    """
    from sim.cli import race_story
    from sim.games.duel.record import DuelRecord
    from sim.games.registry import load_record
    from sim.race.record import RaceRecord

    recorded = load_record(record)
    match recorded:
        case DuelRecord():
            _retell_duels(recorded.outcomes, as_json)
        case RaceRecord():
            with at(record):
                games = recorded.replay()
            race_story.retell(games, as_json)
        case _:
            assert_never(recorded)


def _retell_duels(outcomes: Sequence["Outcome"], as_json: bool) -> None:
    """As the command did that recorded them."""
    for outcome in outcomes:
        if not as_json:
            so_far = outcome.model_copy(update={"duels": ()})
            for duel in outcome.duels:
                so_far = so_far.after(duel)
                story.tell_duel(so_far)
        story.tell_end(outcome, as_json)
    story.tell_total(outcomes, as_json)
