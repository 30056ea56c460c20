"""What all commands print the same way."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

DONE, FAILED, BAD_INPUT = 0, 1, 2
"""Exit statuses."""

Json = Annotated[bool, typer.Option("--json", help="Print JSON only, one object a line.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same output.")]
Pieces = Annotated[Path | None, typer.Option(metavar="SET.toml", help="Use this piece set, not the four animals.")]


def say(text: str = "", colour: str | None = None) -> None:
    typer.secho(text, fg=colour)


def say_json(line: dict[str, Any]) -> None:
    typer.echo(json.dumps(line, allow_nan=False))


def note(text: str) -> None:
    """Beside the answer, so that --json stays clean."""
    typer.echo(text, err=True)


def complain(error: Exception) -> None:
    typer.secho(f"error: {error}", err=True, fg="red")
