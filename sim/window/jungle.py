"""The jungle race as it looks: the board, its figures, the dice and each player's hoard."""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageDraw

from sim.assets import MESHES
from sim.pieces.animals import animal
from sim.pieces.cutout import SAW_TOLERANCE, Cutout, patches
from sim.pieces.outlines import polygons
from sim.pieces.piece import Piece
from sim.pieces.svg import read_svg
from sim.race.actions import Action, MoveBy
from sim.race.board import corner
from sim.race.rules import TIGER, State, square_ahead
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH
from sim.stack.pose import Pose
from sim.window.render import models
from sim.window.render.camera import Camera
from sim.window.render.colours import BLUE, FAINT, GOLD, GREEN, INK, PAPER, RED, WHITE
from sim.window.render.cut_out import cut_out_model
from sim.window.render.mesh import Model
from sim.window.render.picture import Prop, Tint, pose_matrix
from sim.window.render.textures import grained
from sim.window.ui.canvas import Canvas

SHIRTS = ("#dc4437", "#2f74d0", "#f2b705", "#1f9d55")
BADGES = "●▲■★"
"""On each seat's shirts and card, for those who cannot tell the colours apart."""

PITCH, LEAN = 50.0, -32.0
"""The camera looks down by the first, and figures lean back by the second to face it (degrees)."""

TRACK = (198.0, 158.0)
"""Half its width and depth (mm)."""

HOP, FLIGHT, TUMBLE = 0.17, 0.45, 0.6
"""Seconds for each square, for being sent home, and for a roll."""

HANDOVER = 0.7
"""A stolen roll takes this long to change hands (s), so that the roller's late touch falls on nothing."""

PALMS = (-300 - 20j, -262 + 22j, 300 - 10j, 258 + 26j, 118 + 42j)
PIPS = ("", "4", "26", "246", "0268", "02468", "012678")
"""For each face of a die, on a grid of three by three."""

SHADE, GLOW = (0.1, 0.05, 0, 0.15), (1, 1, 0.8, 0.08)
"""Leaning back, a figure would catch too much of the light."""

FINE = 2.5
"""Pixels of the board's paint for each millimetre."""

Figure = tuple[int, int]
"""A seat and one of its monkeys; or any seat and TIGER."""


@cache
def cut_out(name: str, seat: int | None = None) -> Piece:
    """One of the drawings in meshes/race, with the seat's colour for its magenta."""
    marks = read_svg((MESHES / "race" / f"{name}.svg").read_bytes()).marks
    layers: list[tuple[str, shapely.Geometry]] = [layer for mark in marks for layer in mark.painted()]
    layers = [(SHIRTS[seat or 0] if colour == "#ff00ff" else colour, shape) for colour, shape in layers]
    if name == "monkey":
        corners, radius, turn = ((24, 4.6, 0), (3, 5.8, 0), (4, 5.6, 0.5), (10, 6, 0))[seat or 0]
        star = np.resize([1, 0.45 if corners == 10 else 1], corners)
        points = 18 - 33.5j + 1j * radius * star * np.exp(2j * np.pi * (np.arange(corners) + turn) / corners)
        layers.append((WHITE, shapely.Polygon(np.c_[points.real, points.imag])))
    outline = max(polygons(shapely.union_all([shape for _, shape in layers])), key=lambda part: part.area)
    outline = shapely.Polygon(outline.exterior).simplify(SAW_TOLERANCE)
    return Cutout.cut(f"{name} {seat}", outline, 6, layers[0][0], patches(layers, outline))


def spot(square: int, squares: int) -> complex:
    """The middle of a square, as x + iy on the table."""
    column, row = corner(square % squares, squares)
    u, v = 8 * column / squares - 1, 1 - 8 * row / squares
    return complex(TRACK[0] * u * math.sqrt(1 - 0.14 * v * v), TRACK[1] * v * math.sqrt(1 - 0.14 * u * u))


def _outwards(square: int, squares: int) -> float:
    return math.copysign(1, spot(square, squares).real)


def place(state: State, figure: Figure) -> complex:
    """Monkeys at home wait in a row beside their square, and the tiger waits by the pond."""
    seat, number = figure
    if number == TIGER:
        return -105 + 25j if state.tiger is None else spot(state.tiger, state.squares)
    here = spot(square := state.monkeys[seat][number - 1], state.squares)
    if square != state.homes[seat]:
        return here
    count, way = len(state.monkeys[seat]), _outwards(square, state.squares)
    return here + way * 88 + min(36, 108 / count) * (number - (count + 1) / 2) - 22j - 8j * (number % 2) * (count > 3)


class Step(NamedTuple):
    """An action, between the state before it and the state after."""

    before: State
    action: Action | None
    """None at the start of a game."""
    after: State

    @property
    def hops(self) -> int:
        """The squares that a figure goes forwards."""
        if isinstance(self.action, MoveBy) and (self.before.touched, self.action.die) in self.before.moves():
            return self.action.die
        return 0

    @property
    def seconds(self) -> float:
        if self.before.touched is not None:
            return HOP * self.hops + FLIGHT
        return TUMBLE if self.rolled else HANDOVER * (self.after.mover != self.before.mover)

    @property
    def rolled(self) -> bool:
        return self.after.turns > self.before.turns

    def where(self, figure: Figure, seconds: float) -> tuple[complex, float]:
        """A figure's place and height, this long into the step. It hops from square to square, and then flies home."""
        before, (seat, number) = self.before, figure
        stops = [place(before, figure)]
        if before.touched == number and (number == TIGER or seat == before.mover):
            stops += [spot(square_ahead(before, number, hop + 1), before.squares) for hop in range(self.hops)]
        hop, share = divmod(seconds / HOP, 1)
        if hop < len(stops) - 1:
            return stops[int(hop)] + share * (stops[int(hop) + 1] - stops[int(hop)]), 22 * math.sin(math.pi * share)
        share, way = min(1, max(0, (seconds - HOP * self.hops) / FLIGHT)), place(self.after, figure) - stops[-1]
        return stops[-1] + share * way, min(70, abs(way) / 2) * math.sin(math.pi * share)


@cache
def _board(squares: int, homes: tuple[int, ...]) -> Model:
    size = (round(FINE * TABLE_WIDTH), round(FINE * models.TABLE_SKIN))
    top = Image.new("RGB", (2 * size[0], 2 * size[1]), "#86c765")
    pen, rng = ImageDraw.Draw(top), np.random.default_rng(7)

    def pixels(points: Iterable[complex]) -> list[tuple[float, float]]:
        return [(size[0] + 2 * FINE * point.real, size[1] + 2 * FINE * point.imag) for point in points]

    def blob(middle: complex, width: float, depth: float, colour: str, wobble: float = 0) -> None:
        turns = np.linspace(0, 2 * np.pi, 60)
        rim = (width * np.cos(turns) + 1j * depth * np.sin(turns)) * (1 + wobble * np.sin(3 * turns + 1))
        pen.polygon(pixels(middle + rim), colour)

    for x, y, tone in rng.uniform(
        (-TABLE_WIDTH / 2, -TABLE_DEPTH / 2, 0), (TABLE_WIDTH / 2, TABLE_DEPTH / 2, 1), (260, 3)
    ):
        if tone < 0.8:
            blob(complex(x, y), 8 + 16 * tone, 5 + 9 * tone, "#7cbf5c" if tone < 0.45 else "#92cf70", 0.12)
        else:
            blob(complex(x, y), 2.4, 2.4, "#fff6d8" if tone < 0.9 else "#ffc9d6")
    track = [spot(square, squares) for square in range(squares + 2)]
    pen.line(pixels(track), "#d9b877", round(2 * FINE * 30), "curve")
    radius = min(26, 520 / squares)
    for square, (here, following) in enumerate(pairwise(track[:-1])):
        ahead = (following - here) / abs(following - here)
        arrow = (here + following) / 2 + ahead * np.array([3, -2.5 + 5j, -2.5 - 5j]) * radius / 26
        pen.polygon(pixels(arrow), "#8a6630")
        colour = SHIRTS[homes.index(square)] if square in homes else "#a98448"
        if square in homes:
            blob(here + _outwards(square, squares) * 88 - 8j, 62, 42, "#e8d29c", 0.04)
        blob(here, radius + 1.5 + 2 * (square in homes), radius + 1.5 + 2 * (square in homes), colour)
        blob(here, radius - 3 * (square in homes), radius - 3 * (square in homes), "#fff3d3")
    for grow, colour in ((8, "#e8d29c"), (0, "#58b4dd"), (-16, "#6cc4e8")):
        blob(8 + 38j, 78 + grow, 56 + grow, colour, 0.05)
    return models.table(grained(top.reduce(2), rings=40, depth=0.04))


def aim_camera(camera: Camera) -> None:
    camera.pitch = PITCH
    camera.look_at(0, -2, max(476, camera.span_for_width(735)))


def _stand(canvas: Canvas, piece: Piece, at: complex, lift: float = 0, size: float = 1, tint: Tint = SHADE) -> None:
    tall, lean = -size * piece.outline.bounds[1], math.radians(LEAN)
    pose = Pose(at.real, at.imag - 8 - tall * math.sin(lean), 2 + lift + tall * math.cos(lean), lean=LEAN)
    canvas.props.append(Prop(cut_out_model(piece), pose_matrix(pose, size), tint))


def on_screen(canvas: Canvas, at: complex, up: float = 0) -> tuple[float, float]:
    return canvas.on_screen((at.real, at.imag, up))


def draw_board(canvas: Canvas, step: Step, seconds: float, lit: Collection[int] = ()) -> None:
    """The mover's figures that are `lit` glow, and one that has been touched is lifted."""
    state = step.after if seconds >= step.seconds else step.before
    canvas.table_model = _board(state.squares, state.homes)
    for seat, home in enumerate(state.homes):
        _stand(
            canvas, cut_out("tree-house", seat), spot(home, state.squares) + _outwards(home, state.squares) * 88 + 12j
        )
    for at in PALMS:
        _stand(canvas, cut_out("palm"), at)
    for number in range(state.pond):
        _stand(
            canvas,
            cut_out("crocodile"),
            complex(-22 + 58 * (number % 2), 56 - 34 * (number // 2) - 6 * (number % 2)),
            size=0.9,
        )
    figures = [(seat, number + 1) for seat, team in enumerate(state.monkeys) for number in range(len(team))]
    for seat, number in ((state.mover, TIGER), *figures):
        at, lift = step.where((seat, number), seconds)
        own = seat == state.mover and state is step.after
        piece = cut_out("monkey", seat) if number else animal("tiger")
        tint = GLOW if own and number in lit else SHADE
        _stand(canvas, piece, at, lift + 14 * (own and state.touched == number), 1.05, tint)


def draw_players(
    canvas: Canvas, state: State, names: Sequence[str], keys: Sequence[str] = (), bottom: float | None = None
) -> None:
    """Each one's card is in the corner by their tree-house."""
    for seat, home in enumerate(state.homes):
        here = spot(home, state.squares)
        x, y = 132 if here.real < 0 else canvas.width - 132, 52 if here.imag > 0 else (bottom or canvas.height) - 52
        playing = seat == (state.mover if state.winner is None else state.winner)
        if playing:
            canvas.card(x, y, 256, 96, GOLD, radius=28)
        canvas.card(x, y, 244, 84, radius=24, rim=SHIRTS[seat], shadow=0 if playing else 5)
        canvas.text(BADGES[seat], x - 98, y - 20, 22, SHIRTS[seat])
        canvas.text(f"{'▶ ' * playing}{names[seat]}", x + 10, y - 20, 18, bold=True, room=185)
        if state.coconuts_to_win > 3:
            canvas.portrait(cut_out("coconut"), x - 92, y + 16, 32)
            canvas.text(f"{state.coconuts[seat]} of {state.coconuts_to_win}", x - 40, y + 16, 16)
        for number in range(state.coconuts_to_win * (state.coconuts_to_win <= 3)):
            canvas.card(x - 92 + 33 * number, y + 16, 29, 29, "#e9dfcd", radius=15, shadow=0)
            if number < state.coconuts[seat]:
                canvas.portrait(cut_out("coconut"), x - 92 + 33 * number, y + 16, 33)
        if count := state.crocodiles[seat]:
            canvas.portrait(cut_out("crocodile"), x + 32, y + 16, 58)
            canvas.text(f"×{count}" * (count > 1), x + 55, y + 32, 12, bold=True)
            if keys and keys[seat]:
                open_ = seat in state.rattlers()
                canvas.card(x + 88, y + 16, 36, 32, GREEN if open_ else "#e9dfcd", radius=9, shadow=2 * open_)
                canvas.text(keys[seat].upper(), x + 88, y + 16, 18, WHITE if open_ else FAINT, bold=True)


def die_at(canvas: Canvas, index: int) -> tuple[float, float]:
    """The three plain dice, then the red one, below the pond."""
    x, y = on_screen(canvas, -80j)
    return x + 72 * (index - 1.6) + 14 * (index == 3), y


def draw_dice(
    canvas: Canvas, dice: Sequence[int | None], red: int, tumbling: float = 0, chosen: int | None = None
) -> None:
    """A die that has been used is None. While they tumble, their faces are only a show."""
    for index, pips in enumerate((*dice, red)):
        (x, y), size = die_at(canvas, index), 48 if index == 3 else 62
        if tumbling > 0:
            pips = (int(tumbling * 16) * 5 + 2 * index) % (3 if index == 3 else 6) + 1
            y -= 60 * tumbling * abs(math.sin(11 * tumbling + index))
        y -= 10 * (index == chosen)
        colour = RED if index == 3 else "#a9d58c" if pips is None else PAPER
        canvas.card(x, y, size, size, colour, radius=13, rim=BLUE if index == chosen else "", shadow=4 * bool(pips))
        for pip in PIPS[pips or 0]:
            across, down = (size * 0.26 * (part - 1) for part in divmod(int(pip), 3))
            canvas.card(x + across, y + down, 12, 12, WHITE if index == 3 else INK, radius=6, shadow=0)


def unused(roll: Sequence[int], state: State, spent: Collection[int] = ()) -> list[int | None]:
    """The dice as they lie, with None for each that has been used: of equal ones, first those known to be `spent`."""
    left = list(state.dice)
    return [left.pop(left.index(die)) if die in left and n not in spent else None for n, die in enumerate(roll)]
