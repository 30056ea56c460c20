"""teeter duel and teeter tournament"""

import runpy
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, cast

import typer

from sim.cli.output import Json, Pieces, Record, Seed, note
from sim.cli.story import tell_duel, tell_end, tell_total
from sim.errors import TeeterError

if TYPE_CHECKING:
    from sim.games.duel.contest import Entrant
    from sim.games.duel.duel import Terms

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
    record: Record = None,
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

    _play(
        "match",
        players,
        Terms(four_pieces(pieces), head_start, time_limit, bool(record)),
        matches,
        seed,
        record,
        as_json,
    )


def tournament(
    players: Players = "easy,medium,hard",
    time_limit: TimeLimit = 180,
    pieces: Pieces = None,
    record: Record = None,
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

    _play("tournament", players, Terms(four_pieces(pieces), 0, time_limit, bool(record)), 1, seed, record, as_json)


def _play(
    kind: Literal["match", "tournament"],
    players: str,
    terms: "Terms",
    count: int,
    seed: int,
    record: Path | None,
    as_json: bool,
) -> None:
    from sim.files.writing import require_writable
    from sim.games.duel.contest import Contest
    from sim.games.duel.record import save_record

    if record:
        require_writable(record)
    entrants, outcomes = list(map(_entrant, players.split(","))), []
    try:
        for number in range(count):
            contest = Contest(kind, entrants, terms, (seed, number))
            if count > 1:
                note(f"Match {number + 1} of {count}")
            for each in contest:
                so_far = contest.outcome.after(each.finish())
                if not as_json:
                    tell_duel(so_far)
                elif kind == "tournament":
                    note(f"Duel {sum(so_far.wins)} of {len(entrants) * (len(entrants) - 1)}")
            outcomes.append(contest.outcome)
            tell_end(contest.outcome, as_json)
        tell_total(outcomes, as_json)
    finally:
        # Even after Ctrl-C, the matches that were finished are kept.
        if record and outcomes:
            save_record(record, terms.pieces, outcomes)
            note(f"Saved {record}")


def _entrant(text: str) -> "Entrant":
    file, _, name = text.strip().rpartition(":")
    if not file:
        return text
    if not Path(file).is_file():
        raise TeeterError(f"{file}: there is no such file. Write your own bot as FILE.py:CLASS.")
    if not hasattr(found := runpy.run_path(file).get(name), "command"):
        raise TeeterError(f"{file}: there is no class {name} with a method command(self, view). See docs/duel.md.")
    return cast("Entrant", found)
