"""What all commands print the same way."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from sim.errors import TeeterError

DONE, FAILED, BAD_INPUT, CLOSED_PIPE = 0, 1, 2, 141
"""Exit statuses."""

Json = Annotated[bool, typer.Option("--json", help="Print JSON only, one object a line.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same output.")]
Pieces = Annotated[Path | None, typer.Option(metavar="SET.toml", help="Use this piece set, not the four animals.")]


def say(text: str = "", colour: str | None = None) -> None:
    try:
        typer.secho(text, fg=colour)
    except OSError as error:
        # Python flushes once more as it leaves, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise typer.Exit(CLOSED_PIPE) from None
        raise TeeterError(f"cannot print the answer ({error.strerror}). Send it somewhere else.") from None


def say_json(line: dict[str, Any]) -> None:
    say(json.dumps(line, allow_nan=False))


def note(text: str) -> None:
    """Beside the answer, so that --json stays clean."""
    typer.echo(text, err=True)


def complain(error: Exception) -> None:
    typer.secho(f"error: {error}", err=True, fg="red")
