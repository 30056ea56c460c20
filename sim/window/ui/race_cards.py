"""Each racer's card, with their name, coconuts and crocodiles; and the news between the cards."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sim.draw.palette import BLANK, FAINT, GOLD, GREEN, INK, WHITE
from sim.race.actions import Rattle
from sim.race.rules import State
from sim.race.story import tell
from sim.window.render.jungle.animation import Animation
from sim.window.render.jungle.cut_outs import BADGES, SHIRTS, cut_out
from sim.window.render.jungle.places import square_centre
from sim.window.ui.buttons import Button
from sim.window.ui.canvas import Canvas, OnPress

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
            if seat in keys:
                _draw_key(canvas, keys[seat], x + 88, y + 16, usable=seat in state.rattlers())


def rattle_button(canvas: Canvas, state: State, seat: int, rattle: OnPress) -> Button:
    """Over the crocodile and its key, and as far as the card's edges."""
    x, y = _card_centre(canvas, state, seat, canvas.height)
    return Button(f"rattle {seat + 1}", x + 58, y + 14, 128, 60, rattle, for_mouse=True)


def draw_news(canvas: Canvas, news: Sequence[News]) -> None:
    """The last few lines, between the upper cards. The newest is the lowest."""
    latest = news[-MOST_NEWS:]
    if not latest:
        return
    x = canvas.width / 2
    width = min(560, room_between_cards(canvas) + 16)
    left = x - width / 2
    height = 23 * len(latest) + 10
    canvas.card(x, 6 + height / 2, width, height, radius=16, shadow=3)
    for row, (seat, words) in enumerate(latest, 1):
        y = 23 * row
        canvas.text(BADGES[seat].letter, left + 16, y, 17, SHIRTS[seat])
        canvas.text(words, left + 29, y, 16, INK if row == len(latest) else FAINT, room=width - 34, from_left=True)


def room_between_cards(canvas: Canvas) -> float:
    return canvas.width - 540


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
    canvas.text(f"▶ {name}" if stands_out else name, x + 10, y - 20, 18, bold=True, room=185)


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
