"""teeter play and teeter view"""

import math
import os
import re
import secrets
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from sim.cli.output import Pieces, Size, note, read_size, slow_progress
from sim.errors import TeeterError

if TYPE_CHECKING:
    from sim.games.registry import Mode
    from sim.window.app import App


def play(
    pieces: Pieces = None,
    size: Size = None,
    seed: Annotated[int | None, typer.Option(help="For the dice and the bots; by default, new each time.")] = None,
    mode: Annotated[
        str | None, typer.Option(metavar="NAME", help="Skip the main menu: such as versus, free-play or race.")
    ] = None,
    puzzle: Annotated[
        str | None, typer.Option(metavar="FILE", help="Open this puzzle: a file, or a bundled name.")
    ] = None,
    share: Annotated[
        str | None, typer.Option(metavar="[HOST:PORT]", help="Let browsers on your network join, and print the link.")
    ] = None,
    headless: Annotated[
        bool, typer.Option("--headless", help="Open no window: the first browser is your screen.")
    ] = False,
) -> None:
    """Open the game in a window.

    \b
    Examples:
      teeter play --size 800x600
      teeter play --mode free-play
      teeter play --puzzle puzzle-1.toml
      teeter play --share
    """
    from sim.window.games.lesson import LessonScreen
    from sim.window.menus.main import begin_mode
    from sim.window.remote import run_headless
    from sim.window.server import Server
    from sim.window.shell import Shell

    if puzzle is not None and mode is not None:
        raise TeeterError("--puzzle opens a puzzle, and --mode a menu. Give only one of them.")
    app = _app(pieces, seed)
    if puzzle is not None:
        _show_puzzle(app, puzzle)
    elif mode is not None:
        begin_mode(app, _mode(mode))
    elif not app.preferences.lesson_seen:
        app.show(LessonScreen(app))
    shell = None if headless else Shell(app, read_size(size))
    if share is not None or headless:
        app.server = Server(*_address("127.0.0.1:0" if share is None else share), has_screen=not headless)
        print(app.server.link, flush=True)
        note("Whoever has this link, and is on your network, can join. Ctrl-C ends the game.")
    try:
        if shell:
            shell.run()
        else:
            run_headless(app)
    finally:
        if app.server:
            app.server.close()


def _address(text: str) -> tuple[str, int]:
    found = re.fullmatch(r"(?:\[?([\w.:-]*?)\]?:([0-9]{1,5}))?", text)
    if not found or int(found[2] or 0) > 65_535:
        raise TeeterError(f"--share {text} is not allowed. Write HOST:PORT, such as 192.168.1.5:8000, or nothing.")
    return found[1] or "", int(found[2] or 0)


class PlayCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Typer has no option whose value may be left out."""
        is_bare = [word == "--share" and after.startswith("-") for word, after in pairwise([*args, "-"])]
        return super().parse_args(ctx, ["--share=" if bare else word for word, bare in zip(args, is_bare, strict=True)])


def view(
    scenario: Annotated[str, typer.Argument(metavar="SCENARIO", help="A scenario, a bundled name, or a record.")],
    out: Annotated[
        Path | None, typer.Option(metavar="F.png|F.gif|F.mp4", help="Save this instead; needs no display.")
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
    from sim.window.menus.album import WatchScreen, open_playback
    from sim.window.playback import export
    from sim.window.shell import Shell

    playback = open_playback(scenario)
    if out:
        if at is not None and math.isnan(at):
            at = None  # It slips past the option's minimum.
        export(playback, out, read_size(size), at)
        note(f"Saved {out}")
    else:
        app = _app(None, None)
        app.show(WatchScreen(app, playback))
        Shell(app, read_size(size)).run()


def _app(pieces: Path | None, seed: int | None) -> "App":
    import platformdirs

    from sim.pieces.sets import BUNDLED
    from sim.window.album import Album
    from sim.window.app import App
    from sim.window.menus.animals import restore_animals
    from sim.window.menus.main import MainMenu
    from sim.window.preferences import Memory, Options

    if seed is None:
        seed = secrets.randbits(32)
    options = Options.of_set(pieces or Path("herd"), seed)
    if str(options.set_path) not in BUNDLED:
        options = replace(options, set_path=options.set_path.absolute())  # It may be remembered.
    home = platformdirs.user_config_path("teeter", appauthor=False)
    album = Album(home, exports=platformdirs.user_documents_path() / "Teeter")
    if given := os.environ.get("TEETER_HOME"):
        home = Path(os.path.expanduser(given)).absolute()  # noqa: PTH111, for it never raises
        album = Album(home)
    app = App(options, MainMenu, Memory(home), album)
    if pieces is None:
        restore_animals(app)
    return app


def _show_puzzle(app: "App", name: str) -> None:
    from sim.files.catalogue import locate
    from sim.games.puzzles.collection import entry
    from sim.games.puzzles.puzzle import open_puzzle
    from sim.physics.moves import finish
    from sim.window.games.puzzles.gallery import puzzle_screen

    path = locate(name)
    with slow_progress() as show:
        puzzle = finish(open_puzzle(path), after_each=lambda: show(f"{name}: making sure that it can be solved"))
    app.show(puzzle_screen(app, entry(path), puzzle))


def _mode(name: str) -> "Mode":
    from sim.games.registry import Mode

    modes = {mode.name.lower().replace("_", "-"): mode for mode in Mode}
    mode = modes.get(re.sub("[_ ]", "-", name.lower()))
    if mode is None:
        raise TeeterError(f"--mode {name} is not allowed. Write one of: {', '.join(modes)}.")
    return mode
