"""Explaining the race: what to do next, and the rules in pictures."""

from collections.abc import Callable, Mapping
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from sim.draw.colours import GREEN, INK, RED, TEAL
from sim.draw.sprites import SUPERSAMPLING
from sim.pieces.animals import animal
from sim.race.rules import COLOURS, State
from sim.window.dialogs import Menu, eight_places
from sim.window.games.race.board import SHIRTS, SQUARE, SQUARE_RIM, cut_out
from sim.window.games.race.cards import draw_die, room_between_cards
from sim.window.games.race.pace import PacedRace
from sim.window.input.actions import Action
from sim.window.input.devices import Devices, Kind
from sim.window.ui.canvas import Canvas, columns

# What to do next, and with which keys


def draw_help(canvas: Canvas, devices: Devices, race: PacedRace, rattle_labels: Mapping[int, str]) -> None:
    x = canvas.width / 2
    room = room_between_cards(canvas)
    prompt = _movers_prompt(race.game.state) if race.persons_turn else _rattle_prompt(race, rattle_labels)
    if prompt:
        canvas.notice(prompt, x, canvas.height - 62 - 80 * canvas.is_narrow, 18, INK, bold=True, room=room)
    if canvas.width < canvas.height:
        canvas.notice("Turn your phone for a larger board", x, 250, 20, TEAL, bold=True)
    if devices.latest().kind is not Kind.MOUSE:
        canvas.notice(_legend(devices), x, canvas.height - 22, 14, room=room)


def _movers_prompt(state: State) -> str:
    colour = COLOURS[state.mover]
    if not state.to_use:
        return f"{colour}, it is your turn."
    if state.touched is None:
        prompt = f"{colour}: pick a die, then a figure."
        return f"{prompt} {state.to_use} to go." if state.to_use > 1 else prompt
    return "Touched means moved: pick a die." if state.moves() else "It must go back. Pick a die to spend."


def _rattle_prompt(race: PacedRace, labels: Mapping[int, str]) -> str:
    keys = [label for seat, label in labels.items() if seat in race.game.undecided]
    if not (keys and race.at_rest):
        return ""
    if not any(keys):  # A phone has none.
        return "Want it? Tap your crocodile!"
    return f"Want it? Click your crocodile, or press {' or '.join(keys)}!"


def _legend(devices: Devices) -> str:
    """For the device that was used last."""
    device = devices.latest(mouse=False)

    def labels(*actions: Action) -> str:
        return " ".join(devices.label(device, action) for action in actions)

    if device.kind is Kind.GAMEPAD:
        return f"← → die · ↑ ↓ figure · {labels(Action.TAKE)} move · {labels(Action.STOP)} rattle"
    die = labels(Action.LEFT, Action.RIGHT)
    figure = labels(Action.UP, Action.DOWN)
    return f"{die} die · {figure} figure · {labels(Action.TAKE)} move"


# The rules. Each of the eight is drawn round (x, y), in about 200 by 170 points.

MEADOW = "#cfe9b8"

STEP = 48
"""From square to square (points)."""


class RaceRulesMenu(Menu):
    title = "Rules"
    icon = "question"
    colour = TEAL

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        for (draw_picture, words), (panel_x, y) in zip(RULES, eight_places(x, top), strict=True):
            canvas.card(panel_x, y, 212, 238, radius=22, shadow=0)
            canvas.card(panel_x, y - 27, 200, 172, MEADOW, radius=17, shadow=0)
            draw_picture(canvas, panel_x, y - 27)
            canvas.paragraph(words, panel_x, y + 78, room=198, size=15)


def _red_die(canvas: Canvas, x: float, y: float) -> None:
    draw_die(canvas, 2, x, y - 48, 52, red=True)
    for column, pips in enumerate((5, 1, 3), -1):
        draw_die(canvas, pips, x + 62 * column, y + 18, 52)
    for column in (-1, 1):
        canvas.icon("tick", x + 62 * column, y + 64, 32, GREEN)


def _run(canvas: Canvas, x: float, y: float) -> None:
    first, *_ = squares = _draw_track(canvas, x, y)
    _draw_hops(canvas, squares, y)
    _draw_monkey(canvas, 0, first, y)
    draw_die(canvas, 3, x + 24, y - 44, 48)


def _come_home(canvas: Canvas, x: float, y: float) -> None:
    first, second, home, beyond = _draw_track(canvas, x, y, home=2)
    canvas.portrait(cut_out("tree-house", 0), home + 8, y - 14, 76)
    _draw_hops(canvas, [first, second, home], y)
    _draw_monkey(canvas, 0, first, y)
    canvas.icon("cross", beyond, y + 58, 26, RED)
    draw_die(canvas, 2, x - 40, y - 54, 42)
    canvas.portrait(cut_out("coconut"), x + 70, y - 56, 46)


def _win(canvas: Canvas, x: float, y: float) -> None:
    canvas.icon("cup", x, y - 30, 96)
    for column in (-1, 0, 1):
        canvas.portrait(cut_out("coconut"), x + 58 * column, y + 50, 54)


def _blocked(canvas: Canvas, x: float, y: float) -> None:
    first, _, taken, free = _draw_track(canvas, x, y)
    _draw_monkey(canvas, 0, first, y)
    _draw_monkey(canvas, 1, taken, y)
    draw_die(canvas, 2, taken - 6, y - 56, 40)
    draw_die(canvas, 3, free - 2, y - 56, 40)
    canvas.icon("cross", taken - 6, y - 22, 26, RED)
    canvas.icon("tick", free, y - 20, 30, GREEN)


def _tiger(canvas: Canvas, x: float, y: float) -> None:
    _, caught, between, last = _draw_track(canvas, x, y)
    canvas.portrait(cut_out("tree-house", 1), x - 62, y - 46, 72)
    canvas.portrait(cut_out("monkey", 1), caught - 20, y + 8, 56, angle=28)
    canvas.icon("arrow-left", x - 4, y - 46, 36, RED)
    canvas.portrait(animal("tiger"), last - 6, y + 2, 58, flipped=True)
    _draw_hops(canvas, [last, between, caught], y)
    draw_die(canvas, 2, x + 66, y - 54, 42)


def _rattle(canvas: Canvas, x: float, y: float) -> None:
    canvas.portrait(cut_out("crocodile"), x - 6, y - 46, 130, angle=8)
    canvas.icon("sound", x + 74, y - 62, 34)
    canvas.icon("finger", x + 4, y - 16, 52)
    draw_die(canvas, 6, x - 72, y + 50, 38)
    draw_die(canvas, 4, x - 30, y + 50, 38)
    canvas.icon("arrow-right", x + 14, y + 48, 34, GREEN)
    canvas.portrait(cut_out("monkey", 0), x + 64, y + 42, 72)


def _touch(canvas: Canvas, x: float, y: float) -> None:
    canvas.portrait(cut_out("monkey", 0), x - 46, y - 30, 96)
    canvas.icon("finger", x - 44, y + 12, 60)
    canvas.icon("arrow-right", x + 22, y - 34, 40, GREEN)
    canvas.icon("tick", x + 68, y - 34, 36, GREEN)
    canvas.portrait(cut_out("monkey", 0), x + 22, y + 48, 58)
    canvas.icon("cross", x + 68, y + 48, 32, RED)


RULES: list[tuple[Callable[[Canvas, float, float], None], str]] = [
    (_red_die, "The red die says how many dice to use."),
    (_run, "Each die moves a monkey that far."),
    (_come_home, "Land right on your home for a coconut."),
    (_win, "Three coconuts win."),
    (_blocked, "Jump over a monkey, but never onto one."),
    (_tiger, "Or move the tiger. It chases monkeys home."),
    (_rattle, "Be quick: your crocodile takes anyone's roll."),
    (_touch, "Touch a figure, and you must move it."),
]


def _draw_track(canvas: Canvas, x: float, y: float, home: int | None = None) -> list[float]:
    """Four squares at the foot of a picture. Gives the x of each."""
    squares = columns(x, 4 * STEP, 4)
    for number, square in enumerate(squares):
        canvas.card(square, y + 58, 42, 32, SQUARE, rim=SHIRTS[0] if number == home else SQUARE_RIM, shadow=0)
    return squares


def _draw_monkey(canvas: Canvas, seat: int, x: float, y: float) -> None:
    canvas.portrait(cut_out("monkey", seat), x, y + 28, 68)


def _draw_hops(canvas: Canvas, squares: list[float], y: float) -> None:
    for start, end in pairwise(squares):
        canvas.painting(_paint_hop, (start + end) / 2, y + 40, STEP, end < start)


def _paint_hop(size: int, leftwards: bool) -> Image.Image:
    """An arched arrow. Its points are x + iy, as shares of the size."""
    large = SUPERSAMPLING * size
    arch = 0.5 + 0.62j + 0.4 * np.exp(1j * np.linspace(np.pi * 1.05, np.pi * 1.85, 16))
    head = arch[-1] + np.array([0.2, 0.15j, -0.15j]) * np.exp(1.1j)
    image = Image.new("RGBA", (large, large), INK + "00")
    pen = ImageDraw.Draw(image)
    pen.line([(point.real, point.imag) for point in large * arch], INK, large // 13, joint="curve")
    pen.polygon([(point.real, point.imag) for point in large * head], INK)
    image = image.reduce(SUPERSAMPLING)
    return ImageOps.mirror(image) if leftwards else image
