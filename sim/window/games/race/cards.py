"""The race's cards and dice, and watching a race that has been played."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from sim.draw.camera import Camera
from sim.draw.colours import BLANK, BLUE, FAINT, GOLD, GREEN, INK, PAPER, RED, WHITE
from sim.draw.sprites import SUPERSAMPLING
from sim.pieces.animals import animal
from sim.race.actions import MoveBy, Rattle
from sim.race.driver import Driver
from sim.race.rules import FACES, RED_FACES, Roll, State
from sim.race.story import ending, seat_names, tell
from sim.window.games.race import scene
from sim.window.games.race.board import BADGES, SHIRTS, cut_out, square_centre
from sim.window.games.race.scene import HOP, Animation
from sim.window.playback import VERDICT_TIME
from sim.window.ui.canvas import PAGE, Button, Canvas, OnPress
from sim.window.ui.widgets import following

# Each racer's card, and the news between the cards

MOST_COCONUTS_SHOWN = 3
"""If it takes more to win, they are counted instead."""

MOST_NEWS = 4
"""Lines: a roll, and all three of its moves."""


class News(NamedTuple):
    seat: int
    words: str


def news_of(animation: Animation) -> list[News]:
    """One line, or none for a touch."""
    before, action, after = animation
    words = tell(before, action, after)
    seat = action.seat if isinstance(action, Rattle) else before.mover
    return [News(seat, words)] if words else []


def draw_cards(canvas: Canvas, state: State, names: Sequence[str], keys: Mapping[int, str], bottom: float) -> None:
    """Each is in the corner by its tree-house. `keys` are the labels of those that people rattle with, by seat."""
    for seat in range(len(state.homes)):
        x, y = _card_centre(canvas, state, seat, bottom)
        _draw_name(canvas, state, seat, names[seat], x, y)
        _draw_coconuts(canvas, state.coconuts[seat], state.coconuts_to_win, x - 92, y + 16)
        if state.crocodiles[seat]:
            _draw_crocodiles(canvas, state.crocodiles[seat], x + 32, y + 16)
            if keys.get(seat):
                _draw_key(canvas, keys[seat], x + 88, y + 16, usable=seat in state.rattlers())


def rattle_button(canvas: Canvas, state: State, seat: int, rattle: OnPress) -> Button:
    """Over the crocodile and its key, and as far as the card's edges."""
    x, y = _card_centre(canvas, state, seat, canvas.height)
    return Button(f"rattle {seat + 1}", x + 58, y + 14, 128, 60, rattle, for_mouse=True)


def draw_news(canvas: Canvas, news: Sequence[News]) -> None:
    """The last few lines, between the upper cards. The newest is the lowest."""
    lines = MOST_NEWS if canvas.height > PAGE[1] - 1 else 1  # More would hide a small page's board.
    latest = news[-lines:]
    if not latest:
        return
    x = canvas.width / 2
    width = min(560, room_between_cards(canvas) + 16)
    left = x - width / 2
    height = 23 * len(latest) + 10
    top = 106 * canvas.is_narrow
    canvas.card(x, top + 6 + height / 2, width, height, radius=16, shadow=3)
    for row, (seat, words) in enumerate(latest, 1):
        y = top + 23 * row
        canvas.text(BADGES[seat].letter, left + 16, y, 17, SHIRTS[seat])
        canvas.text(words, left + 29, y, 16, INK if row == len(latest) else FAINT, room=width - 34, from_left=True)


EVENT_TIME = 1.3
"""What a move has brought about is shown this long (s)."""


def draw_event(canvas: Canvas, animation: Animation, seconds: float, bottom: float) -> None:
    """A coconut flies to its card, a crocodile snaps up the dice, and a monkey that is chased home is seen to be."""
    before, action, after = animation
    share = (seconds - HOP * animation.hops) / EVENT_TIME
    if not 0 < share < 1:
        return
    way = 0.5 if canvas.calm else share**2 * (3 - 2 * share)
    size = 12 * round(4 + 7 * math.sin(math.pi * way))

    def fly(name: str, start: tuple[float, float], seat: int) -> None:
        x, y = start + way * np.subtract(_card_centre(canvas, after, seat, bottom), start)
        canvas.portrait(cut_out(name), x, y, size)

    if isinstance(action, Rattle):
        fly("crocodile", die_centre(canvas, 1), action.seat)
    elif after.coconuts != before.coconuts:
        fly("coconut", (canvas.width / 2, canvas.height / 2), before.mover)
    elif isinstance(action, MoveBy):
        for seat, (team, home) in enumerate(zip(before.monkeys, before.homes, strict=True)):
            for monkey, square in enumerate(team, 1):
                if after.monkeys[seat][monkey - 1] == home != square:
                    at, lift = animation.where(seat, monkey, seconds)
                    x, y = canvas.on_screen((at.real, at.imag, lift))
                    canvas.portrait(animal("tiger"), x + 40, y - 100, size)
                    canvas.notice("Roar!", x - 44, y - 90, 26, RED, bold=True)


def room_between_cards(canvas: Canvas) -> float:
    return canvas.width - (30 if canvas.is_narrow else 540)


def _card_centre(canvas: Canvas, state: State, seat: int, bottom: float) -> tuple[float, float]:
    house = square_centre(state.homes[seat], state.squares)
    x = 132 if house.real < 0 else canvas.width - 132
    y = 52 if house.imag > 0 else bottom - 52
    return x, y


def _draw_name(canvas: Canvas, state: State, seat: int, name: str, x: float, y: float) -> None:
    """On the card itself, which stands out for the mover, and at the end for the winner."""
    stands_out = seat == (state.mover if state.winner is None else state.winner)
    if stands_out:
        canvas.card(x, y, 256, 96, GOLD, radius=28)
    canvas.card(x, y, 244, 84, radius=24, rim=SHIRTS[seat], shadow=0 if stands_out else 5)
    canvas.text(BADGES[seat].letter, x - 98, y - 20, 22, SHIRTS[seat])
    canvas.text(name, x + 10, y - 20, 18, bold=True, room=185)


def _draw_coconuts(canvas: Canvas, count: int, to_win: int, x: float, y: float) -> None:
    if to_win > MOST_COCONUTS_SHOWN:
        canvas.portrait(cut_out("coconut"), x, y, 32)
        canvas.text(f"{count} of {to_win}", x + 52, y, 16)
        return
    for number in range(to_win):
        canvas.card(x + 33 * number, y, 29, 29, BLANK, radius=15, shadow=0)
        if number < count:
            canvas.portrait(cut_out("coconut"), x + 33 * number, y, 33)


def _draw_crocodiles(canvas: Canvas, count: int, x: float, y: float) -> None:
    canvas.portrait(cut_out("crocodile"), x, y, 58)
    if count > 1:
        canvas.text(f"×{count}", x + 23, y + 16, 12, bold=True)


def _draw_key(canvas: Canvas, key: str, x: float, y: float, *, usable: bool) -> None:
    canvas.card(x, y, 36, 32, GREEN if usable else BLANK, radius=9, shadow=2 if usable else 0)
    canvas.text(key, x, y, 18, WHITE if usable else FAINT, bold=True)


# The four dice, which lie below the pond

RED_DIE = 3
"""Its index, after the three plain dice."""

USED = "#a9d58c"
"""The patch of grass where a die lay."""

FRONT = 0.2
"""How much of a die's front shows, as a share of its top."""

PIPS = {
    1: [(0, 0)],
    2: [(-1, 1), (1, -1)],
    3: [(-1, 1), (0, 0), (1, -1)],
    4: [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    5: [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    6: [(-1, -1), (-1, 0), (-1, 1), (1, -1), (1, 0), (1, 1)],
}
"""Across and down from the middle of each face."""


@dataclass
class Tray:
    """One roll as it lies. The rules know only the pips that are left, but a person sees which die went."""

    roll: Roll | None = None
    picked: int | None = None
    """The index of the die that a person has picked."""
    spent: list[int] = field(default_factory=list)
    """The indexes of those that were picked and then used."""

    def unused(self, state: State) -> dict[int, int]:
        """The pips of each plain die that is still there, by its index."""
        left = list(state.dice)
        unused = {}
        for index, pips in enumerate(self.roll.dice if self.roll else ()):
            if pips in left and index not in self.spent:
                left.remove(pips)
                unused[index] = pips
        return unused

    def picked_pips(self, state: State) -> int | None:
        return None if self.picked is None else self.unused(state).get(self.picked)

    def pick_next(self, state: State, *, leftwards: bool) -> None:
        """Round and round the unused dice."""
        self.picked = following(sorted(self.unused(state), reverse=leftwards), self.picked)

    def spend_picked(self) -> None:
        if self.picked is not None:
            self.spent.append(self.picked)
        self.picked = None


def die_centre(canvas: Canvas, index: int) -> tuple[float, float]:
    """Below the pond, or below the whole board where that is small."""
    x, y = canvas.on_screen((0, -340 if canvas.width < canvas.height else -80, 0))
    x += 72 * (index - 1.6)
    if index == RED_DIE:
        x += 14
    return x, y


def draw_dice(canvas: Canvas, tray: Tray, state: State, tumbling: float) -> None:
    """They tumble for so many seconds more, and until then their faces are only a show."""
    if tray.roll is None:
        return
    faces = tray.unused(state) | {RED_DIE: tray.roll.red}
    for index in range(RED_DIE + 1):
        x, y = die_centre(canvas, index)
        pips = faces.get(index)
        if tumbling > 0:
            pips = _passing_face(index, tumbling)
            y -= 0 if canvas.calm else 60 * tumbling * abs(math.sin(11 * tumbling + index))
        if pips is None:
            canvas.card(x, y, 62, 62, USED, radius=13, shadow=0)
            continue
        if index == tray.picked:
            y -= 10
            canvas.card(x, y, 72, 84, BLUE, radius=17, shadow=4)
        draw_die(canvas, pips, x, y, 48 if index == RED_DIE else 62, red=index == RED_DIE)


def _passing_face(index: int, tumbling: float) -> int:
    """It changes 16 times a second, out of step with the other dice."""
    faces = RED_FACES if index == RED_DIE else FACES
    flips = int(16 * tumbling)
    return faces[(5 * flips + 2 * index) % len(faces)]


def draw_die(canvas: Canvas, pips: int, x: float, y: float, size: float, *, red: bool = False) -> None:
    canvas.painting(paint_die, x, y, size, pips, red)


def paint_die(size: int, pips: int, red: bool) -> Image.Image:
    """From above, as the board is. What counts is on top, and of its front only a bare strip shows."""
    large = SUPERSAMPLING * size
    top, front, ink = (RED, "#8f1f17", WHITE) if red else (PAPER, "#c9b590", INK)
    image = Image.new("RGBA", (large, round(large * (1 + FRONT))), front + "00")
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, 0, image.width - 1, image.height - 1), large / 5, front)
    pen.rounded_rectangle((0, 0, large - 1, large - 1), large / 5, top, front, SUPERSAMPLING)
    for across, down in PIPS[pips]:
        pen.circle((large * (0.5 + 0.26 * across), large * (0.5 + 0.26 * down)), 0.1 * large, ink)
    return image.reduce(SUPERSAMPLING)


# Watching a record or a scenario

READING_TIME = 0.5
"""What a racer has done is shown this long (s)."""

MOST_RACES = 20
"""Of one record: an hour or two."""


class _Clip(NamedTuple):
    """One action, and the moment of the playback at which it begins."""

    animation: Animation
    begun_at: float
    names: Sequence[str]
    tray: Tray
    """With the latest roll."""
    earlier_news: list[News]


class RacePlayback:
    def __init__(self, games: Sequence[Driver]) -> None:
        self._clips: list[_Clip] = []
        self.seconds = 0.0
        for game in games[:MOST_RACES]:
            self._add(game)

    def _add(self, game: Driver) -> None:
        names = seat_names(game.players)
        animations = [Animation(game.start, None, game.start)]
        animations += [Animation(before, action, after) for before, action, after in game.history()]
        tray = Tray()
        news: list[News] = []
        for animation in animations:
            if isinstance(animation.action, Roll):
                tray = Tray(animation.action)
            self._clips.append(_Clip(animation, self.seconds, names, tray, news))
            news = [*news, *news_of(animation)][-MOST_NEWS:]
            self.seconds += animation.seconds + (VERDICT_TIME if animation.after.over else READING_TIME)

    def aim_camera(self, camera: Camera, moment: float, seconds: float) -> None:
        scene.aim_camera(camera)

    def clack_volume(self, start: float, end: float) -> float:
        return 0

    def draw(self, canvas: Canvas, moment: float, bottom: float) -> None:
        begun = bisect_right(self._clips, moment, key=lambda clip: clip.begun_at)
        clip = self._clips[begun - 1]
        animation = clip.animation
        seconds = moment - clip.begun_at
        state = animation.state_at(seconds)
        scene.draw_scene(canvas, animation, seconds)
        draw_cards(canvas, state, clip.names, keys={}, bottom=bottom)
        if animation.after.to_use:
            draw_dice(canvas, clip.tray, animation.after, animation.tumbling(seconds))
        news = clip.earlier_news + ([] if animation.tumbling(seconds) else news_of(animation))
        if state.over:
            news.append(News(state.mover if state.winner is None else state.winner, ending(state, clip.names)))
        draw_news(canvas, news)
        draw_event(canvas, animation, seconds, bottom)
