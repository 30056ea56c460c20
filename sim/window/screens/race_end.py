"""The end of a race."""

from collections.abc import Callable
from functools import partial

from sim.draw.palette import GREEN
from sim.race.record import save_record
from sim.race.rules import COLOURS
from sim.race.story import ending
from sim.window.app import App, Screen
from sim.window.play import free_path
from sim.window.render.jungle.cut_outs import cut_out
from sim.window.screens.race_pace import PacedRace, rounds
from sim.window.ui.canvas import Canvas
from sim.window.ui.flourish import draw_flourish


def draw_end(canvas: Canvas, app: App, race: PacedRace, since: float, again: Callable[[], Screen]) -> None:
    """This long (s) after the last move."""
    state = race.game.state
    x = canvas.width / 2
    y = canvas.height / 2 + 30
    canvas.card(x, y + 30, 500, 380, radius=32, shadow=10)
    if state.winner is not None:
        canvas.portrait(cut_out("monkey", state.winner), x - 70, y - 86, 128)
        canvas.icon("cup", x + 64, y - 84, 110)
    canvas.text(ending(state, race.names), x, y + 2, 20, bold=True, room=460)
    if race.is_best:
        canvas.text(f"★ The shortest race yet: {rounds(state)} rounds", x, y + 34, 18, GREEN, bold=True)
    tile = partial(canvas.tile, width=146, height=130, size=16)
    tile("Play again", x, y + 130, lambda: app.show(again()), colour=GREEN, icon="again")
    tile("Save this game", x + 158, y + 130, partial(_save, app, race), icon="save")
    tile("Main menu", x - 158, y + 130, app.go_home, icon="home")
    if race.is_cheered and state.winner is not None:
        draw_flourish(canvas, f"{COLOURS[state.winner]} wins!", since, y=64)


def _save(app: App, race: PacedRace) -> None:
    path = free_path("race", ".teeter")
    save_record(path, [race.game])
    app.tell(f"Saved as {path}. Find it under Watch.")
