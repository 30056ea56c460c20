"""Telling games of taking turns in the terminal: as they go, or from a record."""

import statistics
from collections.abc import Sequence

from sim.cli.output import say, say_json
from sim.games.turns.report import Report


def tell_latest(game: Report) -> None:
    """Its latest move, or how it begins."""
    if not game.moves:
        say(f"The {game.animals[game.base]} is the base, and {game.players[game.first]} begins.", "cyan")
        return
    move = game.moves[-1]
    what_happens = {
        "stays": f"{move.height:.0f} mm.",
        "again": "it lies on its flat side. Once more.",
        "out": "it lies on its flat side again, and is out of the game.",
        "falls": "crash!",
    }
    say(f"  {game.players[move.seat]} adds the {game.animals[move.animal]}: {what_happens[move.result]}")


def tell_end(game: Report, as_json: bool) -> None:
    if as_json:
        say_json(game.to_dict())
    else:
        say(f"{game.score}. {game.who_wins}".strip() + "\n", "green")


def tell_total(games: Sequence[Report], as_json: bool) -> None:
    """If several were played."""
    if len(games) < 2 or as_json:
        return
    if not games[0].team:
        losers = [game.loser for game in games]
        lost = ", ".join(f"{name}: {losers.count(seat)}" for seat, name in enumerate(games[0].players))
        say(f"Games lost: {lost}.")
    placed = statistics.median(game.placed for game in games)
    say(f"Animals that stayed: {placed:g} in the median. Best height: {max(game.height for game in games):.0f} mm.")


def retell(games: Sequence[Report], as_json: bool) -> None:
    """As the command did that recorded them."""
    for game in games:
        if not as_json:
            for count in range(len(game.moves) + 1):
                tell_latest(game.with_moves(*game.moves[:count]))
        tell_end(game, as_json)
    tell_total(games, as_json)
