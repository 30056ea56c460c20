from typing import Annotated

import typer

from sim.cli.output import Json, RecordPath, Seed
from sim.errors import spelling


def race(
    players: Annotated[
        str, typer.Option(metavar="A,B,...", help="Two to four of human, random, greedy and strong.")
    ] = "human,strong",
    games: Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="How many games to play.")] = 1,
    easy: Annotated[
        bool, typer.Option("--easy", help="Show people their moves, and never send a monkey back.")
    ] = False,
    squares: Annotated[int, typer.Option(metavar="N", help="The length of the track.")] = 20,
    monkeys: Annotated[int | None, typer.Option(metavar="N", help="Each; by default 3, or 2 for four players.")] = None,
    coconuts_to_win: Annotated[int, typer.Option(metavar="N", help="How many coconuts win.")] = 3,
    record: RecordPath = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Play the jungle race in the terminal, or let bots play it many times.

    \b
    Examples:
      teeter race --players human,strong
      teeter race --players strong,greedy --games 200
    """
    from sim.cli.race_terminal import play_races
    from sim.race.bots import BOTS, HUMAN
    from sim.race.rules import State

    names = [spelling(name, [HUMAN, *BOTS], "player") for name in players.split(",")]
    start = State.new(len(names), squares=squares, monkeys=monkeys, coconuts_to_win=coconuts_to_win)
    play_races(start, names, games, seed=seed, easy=easy, record=record, as_json=as_json)
