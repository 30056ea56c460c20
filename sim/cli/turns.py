from pathlib import Path
from typing import Annotated

import typer

from sim.cli.output import Json, RecordPath, Seed, note, recording, slow_progress


def turns(
    players: Annotated[str, typer.Option(metavar="A,B", help="One to four of easy, medium and hard.")] = "easy,hard",
    games: Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="How many games to play.")] = 1,
    team: Annotated[bool, typer.Option("--team", help="Play together, for height.")] = False,
    pieces: Annotated[Path | None, typer.Option(metavar="SET.toml", help="Use this piece set, not the herd.")] = None,
    record: RecordPath = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Let bots take turns on one pile, until it falls.

    \b
    Example:
      teeter turns --players easy,medium,hard --record game.teeter
    """
    from sim.cli.stories import tell_latest_move, tell_turns_end, tell_turns_total
    from sim.games.turns.bot import play
    from sim.games.turns.game import require_playable, whole_herd
    from sim.games.turns.report import save_record
    from sim.pieces.sets import read_set

    herd = read_set(pieces) if pieces else whole_herd()
    require_playable(herd, pieces or "the herd")
    with recording(record, lambda path, reports: save_record(path, herd, reports)) as reports:
        for number in range(games):
            if games > 1:
                note(f"Game {number + 1} of {games}")
            with slow_progress() as show:
                for report in play(players.split(","), herd, (seed, number), team=team, tracked=record is not None):
                    if as_json:
                        show(f"{report.placed} on the pile")
                    else:
                        tell_latest_move(report)
            reports.append(report)
            tell_turns_end(report, as_json)
        tell_turns_total(reports, as_json)
