"""teeter play and teeter view"""

import re
import secrets
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.output import Pieces, note
from sim.errors import TeeterError

if TYPE_CHECKING:
    from sim.window.app import App

WINDOW = (1280, 720)

Size = Annotated[str | None, typer.Option(metavar="WxH", help="In pixels, such as 1280x720.")]


def play(
    pieces: Pieces = None,
    size: Size = None,
    seed: Annotated[int | None, typer.Option(help="For the dice and the bots; by default, new each time.")] = None,
) -> None:
    """Open the game in a window.

    \b
    Example:
      teeter play --size 800x600
    """
    from sim.window.shell import Shell

    Shell(_app(pieces, seed), _size(size) or WINDOW).run()


def view(
    scenario: Annotated[str, typer.Argument(metavar="SCENARIO", help="A scenario, a bundled name, or a record.")],
    out: Annotated[
        Path | None, typer.Option(metavar="F.png|F.gif", help="Save this instead; needs no display.")
    ] = None,
    at: Annotated[
        float | None, typer.Option(min=0, metavar="SECONDS", help="With --out: stop here, not at the end.")
    ] = None,
    size: Size = None,
) -> None:
    """Watch a scenario or a recorded game in 3D.

    \b
    Examples:
      teeter view first-tower
      teeter view game.teeter --out game.gif --at 15
    """
    from sim.window.export import export
    from sim.window.reels import open_reel
    from sim.window.screens.watch import Watch
    from sim.window.shell import Shell

    reel = open_reel(scenario)
    if out:
        export(reel, out, _size(size), at if at is None or at >= 0 else None)
        note(f"Saved {out}")
    else:
        app = _app(None, None)
        app.show(Watch(app, reel))
        Shell(app, _size(size) or WINDOW).run()


def _app(pieces: Path | None, seed: int | None) -> "App":
    from sim.games.duel.side import four_pieces
    from sim.window.app import App, Options
    from sim.window.screens.menus import MainMenu

    return App(Options(four_pieces(pieces), secrets.randbits(32) if seed is None else seed), MainMenu)


def _size(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"(\d{3,4}) ?[xX×] ?(\d{3,4})", text)) or max(map(int, match.groups())) > 4096:
        raise TeeterError(f"--size {text} will not do. Write two numbers from 100 to 4096, such as 1280x720.")
    return int(match[1]), int(match[2])
