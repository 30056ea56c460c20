"""What surrounds a duel, live or recorded: dice, coins, names, the order wanted and the ruling."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from sim.games.duel.report import COINS, COINS_TO_WIN, DuelReport, Outcome
from sim.games.duel.side import HALF
from sim.pieces.piece import Piece
from sim.referee.roll import ANY, Roll
from sim.stack.layout import Layout, height
from sim.stack.pose import Pose
from sim.window.render import models
from sim.window.render.art import FAINT, GOLD, GREEN, PAPER, RED
from sim.window.render.camera import Camera
from sim.window.render.picture import Picture, Prop, matrix

TUMBLE, COIN_FLIGHT = 1.4, 0.9
"""Seconds."""

LEAST_TOP = 200.0
"""The camera shows at least this much above the table (mm)."""

DICE = ((-22, 38), (24, 28))
"""The x at which the big die and the small die come to rest, and their sizes (mm)."""

DICE_ROW, COIN_ROW = -120.0, -180.0
"""Their y: in front of the towers, where they hide nothing."""


def frame(camera: Camera, layouts: Sequence[Layout], seconds: float, close_up: int | None = None) -> None:
    """Both sides, or the one that is being inspected."""
    if close_up is None:
        high = (placed for layout in layouts for placed in layout if placed.pose.z + placed.piece.reach > LEAST_TOP)
        camera.show(-HALF - 8, HALF + 8, max(LEAST_TOP, height(high)), seconds)
    else:
        camera.show_all(layouts[close_up], seconds, width=HALF + 60, top=205)


def draw_dice(picture: Picture, roll: Roll, pieces: tuple[Piece, ...], seconds: float) -> None:
    """The throw is only a show: the roll is known before it begins, and ends up facing the players."""
    picture.props += _dice(roll, pieces, max(0, 1 - seconds / TUMBLE))


@lru_cache(maxsize=1)
def _dice(roll: Roll, pieces: tuple[Piece, ...], left: float) -> list[Prop]:
    """With this share of their tumble left."""
    dice = []
    for face, (x, size), way in zip((roll.bottom, roll.top), DICE, (-1, 1), strict=True):
        spin = Pose(angle=way * 630 * left**2, lean=-540 * left**1.6, yaw=way * (8 + 120 * left))
        hop = 70 * left**2 * abs(math.cos(3.5 * math.pi * (1 - left)))
        z = size / 2 * abs(spin.rotation[2]).sum() + hop
        pose = spin._replace(x=x + way * 120 * left**2, y=DICE_ROW - 130 * left**2, z=z)
        shown = models.DIE_FACES[(*roll.animals, ANY).index(face)]
        dice.append(Prop(models.die(pieces), matrix(pose, size) @ matrix(shown).T))
    return dice


def draw_mats_and_coins(picture: Picture, outcome: Outcome, flown: float = 1) -> None:
    """In a match, the coins won lie before their owners. The latest has come this share of its way."""
    picture.top = models.table(mats=True)
    owners = [duel.coin_to for duel in outcome.duels if duel.coin_to is not None]
    for number in range(COINS * (outcome.kind == "match")):
        middle = np.array([31.0 * (number - 2), COIN_ROW, 2])
        position, share = middle, 0.0
        if number < len(owners):
            share = min(1, max(0, flown)) if number == len(owners) - 1 else 1
            home = np.array(
                [(-1, 1)[owners[number]] * (HALF / 2 - 45 + 31 * owners[:number].count(owners[number])), DICE_ROW, 2]
            )
            position = middle + (home - middle) * share + (0, 0, 90 * math.sin(math.pi * share))
        x, y, z = position.tolist()
        picture.props.append(Prop(models.coin(), matrix(Pose(x, y, z, lean=-90 + 720 * share))))


def draw_names(picture: Picture, outcome: Outcome, seats: tuple[int, int]) -> None:
    for seat, x, mat in zip(seats, (150, picture.width - 150), models.MATS, strict=True):
        picture.card(x, 42, 270, 56, radius=28, rim=mat)
        picture.text(outcome.players[seat], x - 50, 42, 21, bold=True, room=140)
        if outcome.kind == "match":
            for number in range(COINS_TO_WIN):
                won = number < outcome.wins[seat]
                picture.card(x + 42 + 32 * number, 42, 28, 28, GOLD if won else "#e9dfcd", radius=14, shadow=0)
                picture.text("★" * won, x + 42 + 32 * number, 41, 20, PAPER)
        else:
            picture.text(f"{outcome.wins[seat]} won", x + 75, 42, 18, FAINT)


def draw_order(picture: Picture, roll: Roll, pieces: tuple[Piece, ...], top: float = 14) -> None:
    """The tower wanted, in pictures: two of them if a double leaves the choice."""
    named = {piece.name: piece for piece in pieces}
    double = roll.bottom == roll.top != ANY
    towers = [(roll.top, ANY), (ANY, roll.bottom)] if double else [(roll.top, roll.bottom)]
    x, width = picture.width / 2, 200 if double else 108
    picture.card(x, top + 118, width, 236, radius=22)
    for (upper, lower), across in zip(towers, (x - 54, x + 54) if double else (x,), strict=True):
        for name, y, size in ((upper, 44, 68), (ANY, 98, 30), (ANY, 132, 30), (lower, 184, 68)):
            if name in named:
                picture.portrait(named[name], across, top + y, size)
            else:
                picture.card(across, top + y, size * 0.6 + 26, size * 0.7 + 8, "#e9dfcd", radius=12, shadow=0)
                picture.text(ANY, across, top + y, round(size * 0.4 + 8), FAINT, bold=True)
        picture.card(across, top + 222, 76, 7, "#b98a5c", shadow=0)
    picture.text("or" * double, x, top + 115, 16, FAINT, bold=True)


def draw_ruling(picture: Picture, report: DuelReport, outcome: Outcome, y: float) -> None:
    """On a card whose lower edge is at y."""
    if report.caller is None or report.coin_to is None:
        verdict, colour = "Both called at once!" if report.void == "both" else "Time is up!", FAINT
        lines = ["This duel does not count."]
    else:
        verdict, colour = ("✓ The tower is legal!", GREEN) if report.legal else ("✗ The tower is not legal", RED)
        prize = "gets the coin" if outcome.kind == "match" else "wins this duel"
        lines = [
            *(violation.message for violation in report.violations[:3]),
            f"{outcome.players[report.coin_to]} {prize}.",
        ]
    x, tall = picture.width / 2, 62 + 24 * len(lines)
    picture.card(x, y - tall / 2, 640, tall, radius=24)
    picture.text(verdict, x, y - tall + 30, 26, colour, bold=True)
    for number, line in enumerate(lines):
        picture.text(line, x, y - tall + 63 + 24 * number, 17, bold=number == len(lines) - 1, room=610)


def draw_standings(picture: Picture, outcome: Outcome, title: str, y: float) -> float:
    """On a card whose upper edge is at y. Gives its lower edge."""
    x, tall = picture.width / 2, 90 + 36 * len(outcome.players)
    picture.card(x, y + tall / 2, 520, tall, radius=26, shadow=8)
    picture.text(title, x, y + 42, 30, GREEN, bold=True, room=480)
    for place, seat in enumerate(sorted(range(len(outcome.players)), key=lambda seat: -outcome.wins[seat])):
        row, wins = y + 94 + 36 * place, outcome.wins[seat]
        picture.text(outcome.players[seat], x - 130, row, 21, bold=True, room=200)
        picture.text(f"{wins} won", x + 20, row, 19, FAINT)
        picture.text("★" * wins, x + 155, row, 22, "#d99a1c", room=180)
    return y + tall


def winners(outcome: Outcome) -> str:
    names = [outcome.players[seat] for seat in outcome.winners]
    return f"{' and '.join(names)} win{'s' * (len(names) == 1)}!" if names else "Nobody wins"
