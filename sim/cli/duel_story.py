"""Telling matches and tournaments in the terminal: as they go, or from a record."""

from collections.abc import Sequence

from sim.cli.output import say, say_json
from sim.games.duel.report import DuelReport, Outcome

UNDER_A_MOMENT = " " * 11
"""Sets a line in as far as the words that follow a time."""


def tell_duel(outcome: Outcome) -> None:
    """The latest one."""
    names = outcome.players
    duel = outcome.duels[-1]
    left, right = duel.seats
    say(f"Duel {len(outcome.duels)}, {names[left]} against {names[right]}: {duel.roll}.", "cyan")
    for seconds, seat in duel.collapses:
        _tell_moment(seconds, f"Crash! {names[seat]}'s tower comes down.")

    if duel.caller is None or duel.coin_to is None:
        why = "Time is up" if duel.void == "time" else 'Both call "Stop!" at once'
        _tell_moment(duel.seconds, f"{why}, so this duel does not count.")
        return

    _tell_moment(duel.seconds, f'{names[duel.caller]} calls "Stop!"')
    _tell_ruling(duel)
    winner = names[duel.coin_to]
    if outcome.kind == "match":
        say(f"{UNDER_A_MOMENT}The coin goes to {winner}. Coins: {_scores(names, outcome.wins)}.")
    else:
        say(f"{UNDER_A_MOMENT}{winner} wins the duel.")


def _tell_moment(seconds: float, words: str) -> None:
    say(f"  {seconds:5.1f} s  {words}")


def _tell_ruling(duel: DuelReport) -> None:
    if duel.legal:
        say(f"{UNDER_A_MOMENT}The tower is legal.", "green")
    else:
        faults = " ".join(violation.message for violation in duel.violations)
        say(f"{UNDER_A_MOMENT}Not legal. {faults}", "yellow")


def tell_end(outcome: Outcome, as_json: bool) -> None:
    if as_json:
        say_json(outcome.to_dict())
        return
    if outcome.kind == "tournament":
        say(f"Duels won: {_scores(outcome.players, outcome.wins)}.")
    say(f"{_who_wins(outcome)} the {outcome.kind}.\n", "green")


def _who_wins(outcome: Outcome) -> str:
    names = [outcome.players[seat] for seat in outcome.winners]
    if not names:
        return "Too many duels were void. Nobody wins"
    verb = "wins" if len(names) == 1 else "win"
    return f"{' and '.join(names)} {verb}"


def tell_total(outcomes: Sequence[Outcome], as_json: bool) -> None:
    """Who won how many, if several matches were played."""
    if len(outcomes) < 2 or as_json:
        return
    names = outcomes[0].players
    winners = [seat for outcome in outcomes for seat in outcome.winners]
    matches_won = [winners.count(seat) for seat in range(len(names))]
    say(f"Matches won: {_scores(names, matches_won)}.")


def retell(outcomes: Sequence[Outcome], as_json: bool) -> None:
    """As the command did that recorded them."""
    for outcome in outcomes:
        if not as_json:
            _retell_duels(outcome)
        tell_end(outcome, as_json)
    tell_total(outcomes, as_json)


def _retell_duels(outcome: Outcome) -> None:
    so_far = outcome.model_copy(update={"duels": ()})
    for duel in outcome.duels:
        so_far = so_far.after(duel)
        tell_duel(so_far)


def _scores(names: Sequence[str], scores: Sequence[int]) -> str:
    return ", ".join(f"{name}: {score}" for name, score in zip(names, scores, strict=True))
