"""Matches and tournaments, told in words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sim.cli.output import say, say_json

if TYPE_CHECKING:
    from sim.games.duel.report import Outcome


def tell_duel(outcome: "Outcome") -> None:
    """The latest one."""
    names, duel = outcome.players, outcome.duels[-1]
    say(f"Duel {len(outcome.duels)}, {names[duel.seats[0]]} against {names[duel.seats[1]]}: {duel.roll}.", "cyan")
    for seconds, seat in duel.collapses:
        say(f"  {seconds:5.1f} s  Crash! {names[seat]}'s tower comes down.")
    if duel.caller is None or duel.coin_to is None:
        why = "Time is up" if duel.void == "time" else 'Both call "Stop!" at once'
        say(f"  {duel.seconds:5.1f} s  {why}, so this duel does not count.")
        return
    say(f'  {duel.seconds:5.1f} s  {names[duel.caller]} calls "Stop!"')
    ruling = " ".join(["Not legal.", *(violation.message for violation in duel.violations)])
    say(f"{'':11}{'The tower is legal.' if duel.legal else ruling}", "green" if duel.legal else "yellow")
    if outcome.kind == "match":
        say(f"{'':11}The coin goes to {names[duel.coin_to]}. Coins: {_scores(names, outcome.wins)}.")
    else:
        say(f"{'':11}{names[duel.coin_to]} wins the duel.")


def tell_end(outcome: "Outcome", as_json: bool) -> None:
    winners = [outcome.players[seat] for seat in outcome.winners]
    if as_json:
        say_json(outcome.to_dict())
        return
    if outcome.kind == "tournament":
        say(f"Duels won: {_scores(outcome.players, outcome.wins)}.")
    who = (
        f"{' and '.join(winners)} win{'s' * (len(winners) == 1)}"
        if winners
        else "Too many duels were void. Nobody wins"
    )
    say(f"{who} the {outcome.kind}.\n", "green")


def tell_total(outcomes: Sequence["Outcome"], as_json: bool) -> None:
    if len(outcomes) > 1 and not as_json:
        names = outcomes[0].players
        say(f"Matches won: {_scores(names, [sum(seat in o.winners for o in outcomes) for seat in range(len(names))])}.")


def _scores(names: Sequence[str], scores: Sequence[int]) -> str:
    return ", ".join(f"{name}: {score}" for name, score in zip(names, scores, strict=True))
