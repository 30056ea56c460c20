"""teeter duel and teeter tournament"""

import math
import runpy
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, cast

import typer

from sim.cli.output import Json, Pieces, RecordPath, Seed, note, recording
from sim.errors import TeeterError
from sim.files.reading import count_as_input

if TYPE_CHECKING:
    from sim.games.duel.duel import Contest, Entrant, Terms

Players = Annotated[str, typer.Option(metavar="A,B", help="Each is easy, medium, hard, or your own as FILE.py:CLASS.")]
TimeLimit = Annotated[float, typer.Option(metavar="SECONDS", help="With no call by then, a duel is void.")]


def duel(
    players: Players = "easy,hard",
    matches: Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="How many matches to play.")] = 1,
    head_start: Annotated[
        float, typer.Option(metavar="SECONDS", help="For the first player; negative for the second.")
    ] = 0,
    time_limit: TimeLimit = 180,
    pieces: Pieces = None,
    record: RecordPath = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Let two bots play the Duel, until one has three coins.

    \b
    Example:
      teeter duel --players medium,hard --head-start 5 --record game.teeter
    """
    from sim.games.duel.duel import Terms
    from sim.games.duel.side import four_pieces

    terms = Terms(four_pieces(pieces), head_start, time_limit, tracked=record is not None)
    _play("match", players, terms, matches=matches, seed=seed, record=record, as_json=as_json)


def tournament(
    players: Players = "easy,medium,hard",
    time_limit: TimeLimit = 180,
    pieces: Pieces = None,
    record: RecordPath = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Let three or more bots play a round robin, two duels for each pair.

    \b
    Example:
      teeter tournament --players easy,medium,hard,hard
    """
    from sim.games.duel.duel import Terms
    from sim.games.duel.side import four_pieces

    terms = Terms(four_pieces(pieces), time_limit=time_limit, tracked=record is not None)
    _play("tournament", players, terms, seed=seed, record=record, as_json=as_json)


def _play(
    kind: Literal["match", "tournament"],
    players: str,
    terms: "Terms",
    *,
    matches: int = 1,
    seed: int,
    record: Path | None,
    as_json: bool,
) -> None:
    from sim.cli.stories import tell_contest_end, tell_matches_won
    from sim.games.duel.duel import Contest
    from sim.games.duel.report import save_record

    entrants = [_entrant(player) for player in players.split(",")]
    with recording(record, lambda path, outcomes: save_record(path, terms.pieces, outcomes)) as outcomes:
        for number in range(matches):
            contest = Contest(kind, entrants, terms, (seed, number))
            if matches > 1:
                note(f"Match {number + 1} of {matches}")
            _follow(contest, as_json)
            outcomes.append(contest.outcome)
            tell_contest_end(contest.outcome, as_json)
        tell_matches_won(outcomes, as_json)


def _follow(contest: "Contest", as_json: bool) -> None:
    """Play it, and tell each duel as it ends. Beside JSON, a tournament only says how far it has come."""
    from sim.cli.stories import tell_duel
    from sim.games.duel.duel import DUELS_A_PAIR

    pairs = math.comb(len(contest.outcome.players), 2)
    for played in contest:
        so_far = contest.outcome.after(played.finish())
        if not as_json:
            tell_duel(so_far)
        elif so_far.kind == "tournament":
            note(f"Duel {sum(so_far.wins)} of {pairs * DUELS_A_PAIR}")


def _entrant(text: str) -> "Entrant":
    """The name of one of our bots, or the class that FILE.py:CLASS names."""
    file, _, name = text.strip().rpartition(":")
    if not file:
        return text
    if not Path(file).is_file():
        raise TeeterError(f"{file}: there is no such file. Write your own bot as FILE.py:CLASS.")
    count_as_input(Path(file))
    bot_class = runpy.run_path(file).get(name)
    if not hasattr(bot_class, "command"):
        raise TeeterError(f"{file}: there is no class {name} with a method command(self, view). See docs/duel.md.")
    return cast("Entrant", bot_class)
