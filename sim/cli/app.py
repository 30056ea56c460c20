"""The commands, put together."""

import sys
from typing import Annotated

import typer

from sim.cli.balance import balance, risk
from sim.cli.compare import compare
from sim.cli.dataset import dataset
from sim.cli.duel import duel, tournament
from sim.cli.export import export
from sim.cli.mend import mend
from sim.cli.output import BAD_INPUT, CLOSED_PIPE, complain, is_closed_pipe, relayed_messages, stop_printing
from sim.cli.piece import piece
from sim.cli.play import PlayCommand, play, view
from sim.cli.race import race
from sim.cli.replay import replay
from sim.cli.run import run
from sim.cli.solve import solve
from sim.cli.study import study, trial
from sim.cli.turns import turns
from sim.errors import TeeterError
from sim.files.reading import protected_inputs

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(cls=PlayCommand)(play)
for command in (
    *(run, balance, risk, solve, view, export),
    *(duel, tournament, turns, race, replay),
    *(study, trial, compare, mend, dataset),
):
    app.command()(command)
app.add_typer(piece, name="piece")


@app.callback(invoke_without_command=True)
def teeter(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False
) -> None:
    """Stack wooden animals in a physics simulation, with a referee.

    With no command, it opens the game.

    \b
    Example:
      teeter run first-tower --picture tower.png
    """
    if version:
        from importlib import metadata

        print("teeter", metadata.version("teeter"))
        raise typer.Exit
    if not context.invoked_subcommand:
        play()


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A name that the terminal cannot show is no reason to stop.
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        with relayed_messages(), protected_inputs():
            app(prog_name="teeter")
    except TeeterError as error:
        complain(error)
        sys.exit(BAD_INPUT)
    except OSError as error:  # From Typer's own help, on Windows.
        if not is_closed_pipe(error):
            raise
        stop_printing()
        sys.exit(CLOSED_PIPE)
