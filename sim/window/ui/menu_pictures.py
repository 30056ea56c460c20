"""The pictures on the main menu's buttons, and over best results. Each fills about 150 by 110 points round (x, y)."""

from sim.pieces.animals import animal
from sim.window.render.jungle.cut_outs import cut_out
from sim.window.ui.canvas import Canvas
from sim.window.ui.computer import draw_player


def versus(canvas: Canvas, x: float, y: float) -> None:
    draw_player(canvas, x - 52, y, 100)
    draw_player(canvas, x + 50, y - 2, 100, level="easy")


def two_players(canvas: Canvas, x: float, y: float) -> None:
    draw_player(canvas, x - 48, y, 100)
    draw_player(canvas, x + 48, y, 100, seat=1)


def tournament(canvas: Canvas, x: float, y: float) -> None:
    canvas.icon("cup", x, y - 6, 100)
    draw_player(canvas, x - 52, y + 28, 50, seat=1)
    draw_player(canvas, x + 52, y + 26, 50, level="medium")


def against_the_clock(canvas: Canvas, x: float, y: float) -> None:
    canvas.portrait(animal("octopus"), x - 36, y + 30, 70)
    canvas.portrait(animal("goose"), x - 36, y - 32, 70)
    canvas.icon("clock", x + 44, y, 84)


def turns(canvas: Canvas, x: float, y: float) -> None:
    canvas.portrait(animal("crocodile"), x, y + 44, 136)
    canvas.portrait(animal("elephant"), x - 22, y + 12, 60)
    canvas.portrait(animal("penguin"), x + 26, y + 12, 50)
    canvas.portrait(animal("hedgehog"), x + 2, y - 28, 52)


def puzzles(canvas: Canvas, x: float, y: float) -> None:
    canvas.icon("puzzle", x - 18, y + 22, 84, "#f6c03c")
    canvas.portrait(animal("goose"), x - 22, y - 28, 60)
    canvas.icon("apple", x + 38, y - 30, 46)


def free_play(canvas: Canvas, x: float, y: float) -> None:
    canvas.portrait(animal("tiger"), x - 24, y + 24, 82)
    canvas.portrait(animal("squirrel"), x + 20, y - 26, 62, angle=-20)
    canvas.icon("finger", x + 48, y + 14, 48)


def race(canvas: Canvas, x: float, y: float) -> None:
    canvas.portrait(cut_out("palm"), x + 32, y - 4, 108)
    canvas.portrait(cut_out("monkey", 2), x - 28, y + 8, 90)
    canvas.portrait(cut_out("coconut"), x + 52, y + 38, 32)
