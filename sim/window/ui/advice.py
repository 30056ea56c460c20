"""What guides a player: the ghost, the hint, a wrong bottom animal, and the tray that offers pieces."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from sim.draw.colours import BLUE, GOLD, GREEN, INK, ORANGE, PAPER, RED, WHITE
from sim.draw.picture import Tint
from sim.pieces.piece import Piece
from sim.play.hints import Goal
from sim.stack.layout import Placed
from sim.window.input.actions import Action, Intent
from sim.window.input.person import Person
from sim.window.ui.canvas import Canvas, OnPress, columns, from_edge
from sim.window.ui.marks import above

GHOSTS: dict[bool | None, Tint] = {None: (1, 1, 1, 0.3), True: (0.15, 0.8, 0.35, 0.7), False: (0.95, 0.25, 0.15, 0.7)}
"""By whether the animal will stay, if that is known."""

TARGET: Tint = (0.1, 0.5, 1, 0.62)
"""Blue, for nothing else shows as well against wood."""

LEAST_DROP = 3.0
"""A held animal that is nearer than this (mm) to where it would be shown again is not: that would only blur it."""

BEAD_SPACING = 36.0
"""Along the way from an animal to its target (points)."""

BEAT = 1.4
"""Arrows bob, and beads move up by one, this often each second."""


def draw_advice(canvas: Canvas, person: Person) -> None:
    """A held animal has its ghost or its target, and never both."""
    assistant = person.assistant
    held = person.in_hand
    hint = assistant.hint
    shows_hint = hint is not None and (held is None or held.id == hint.target.id)
    if hint and shows_hint and assistant.only_shows:
        _draw_good_place(canvas, person, hint.target)
    if hint and shows_hint and not assistant.only_shows:
        draw_target(canvas, person, hint.target)
    elif held:
        _draw_ghost(canvas, held, person.table.landing(held.id), assistant.will_stay)
    if assistant.wrong_bottom and assistant.wrong_bottom in person.world:
        _draw_wrong_bottom(canvas, person.table.goal, person.world.placed(assistant.wrong_bottom))


def _draw_good_place(canvas: Canvas, person: Person, target: Placed) -> None:
    """And which animal would go there, but not how."""
    beat = 0 if canvas.calm else round(2 * abs(math.sin(math.pi * BEAT * canvas.time)))
    canvas.badge("plain-star", *canvas.on_screen(target.pose.position), BLUE, GOLD, size=52 + 4 * beat)
    if target.id in person.world and not person.holding:
        draw_arrow(canvas, *above(canvas, person.world.placed(target.id)))


def draw_target(canvas: Canvas, person: Person, target: Placed, *, arrow: bool = True) -> None:
    """Where an animal should go, and the way there. The arrow is over the animal until it is taken."""
    world = person.world
    animal = world.placed(target.id) if target.id in world else None
    if not (animal and math.dist(animal.pose.position, target.pose.position) < LEAST_DROP):
        canvas.piece(target, TARGET, opacity=0.7)
    if person.holding and person.magnet.has_it:
        canvas.badge("tick", *_beside(canvas, target), GREEN)
    elif animal:
        draw_beads(canvas, canvas.on_screen(animal.pose.position), canvas.on_screen(target.pose.position))
    if arrow and animal and not person.holding:
        draw_arrow(canvas, *above(canvas, animal))


def on_arch(start: tuple[float, float], end: tuple[float, float], share: float) -> tuple[float, float]:
    """This far along the way that is shown between two points of the screen."""
    start_x, start_y = start
    end_x, end_y = end
    rise = share * (1 - share) * abs(end_x - start_x)
    return start_x + share * (end_x - start_x), start_y + share * (end_y - start_y) - rise


def draw_hint_button(canvas: Canvas, person: Person, x: float, y: float) -> None:
    """Unless this player goes without hints. Its colour tells how much help there is."""
    assistant = person.assistant
    if assistant.assists.hints:
        colour = GOLD if assistant.only_shows else BLUE
        key = Intent(person.bindings[0], Action.HINT)
        colour = colour if assistant.wants_hints else PAPER
        canvas.button("Hint", x, y, assistant.more_help, width=76, height=76, colour=colour, key=key, icon="bulb")


def draw_stop_button(canvas: Canvas, person: Person, x: float, y: float, call: OnPress) -> None:
    canvas.button("STOP!", x, y, call, width=170, height=88, colour=RED, key=person.bindings[0].stop_key, size=34)


def draw_arrow(canvas: Canvas, x: float, y: float) -> None:
    """It bobs over that point, and says "this one"."""
    lift = 0 if canvas.calm else 12 * abs(math.sin(math.pi * BEAT * canvas.time))
    canvas.badge("arrow-down", x, y - 28 - lift, GOLD, INK, size=46)


def draw_finger(canvas: Canvas, x: float, y: float, *, pressing: bool | None = None) -> None:
    """With its tip at that point. Unless it is told otherwise, it taps."""
    if pressing is None:
        pressing = canvas.calm or canvas.time % 1 < 0.5
    if pressing:
        canvas.card(x, y, 30, 30, GOLD, radius=15, rim=WHITE, shadow=0)
    canvas.icon("finger", x + 7, y + (32 if pressing else 44), 76)


def _draw_ghost(canvas: Canvas, held: Placed, landed: Placed, will_stay: bool | None) -> None:
    if held.pose.z - landed.pose.z > LEAST_DROP:
        canvas.piece(landed, GHOSTS[will_stay], opacity=0.55)
    if will_stay:
        canvas.badge("tick", *_beside(canvas, landed), GREEN)
    elif will_stay is False:
        canvas.badge("!", *_beside(canvas, landed), ORANGE)


def draw_beads(canvas: Canvas, start: tuple[float, float], end: tuple[float, float]) -> None:
    count = int(1.3 * math.dist(start, end) / BEAD_SPACING)
    moved_up = 0 if canvas.calm else BEAT * canvas.time % 1
    for bead in range(1, count - 1):
        x, y = on_arch(start, end, (bead + moved_up) / count)
        canvas.card(x, y, 17, 17, BLUE, radius=8, rim=WHITE, shadow=0)


def _draw_wrong_bottom(canvas: Canvas, goal: Goal, placed: Placed) -> None:
    """Under it: this one, crossed out, and then the one that the dice ask for."""
    assert goal.roll
    bottoms = {order[0] for order in goal.roll.orders()}
    wanted = [piece for piece in goal.pieces if piece.name in bottoms]
    x, y = canvas.on_screen((placed.pose.x, placed.pose.y, 0))
    y += 52
    width = 120 + 52 * len(wanted)
    left = x - width / 2
    canvas.icon("arrow-up", x, y - 44, 24, ORANGE)
    canvas.card(x, y, width, 68, rim=ORANGE, radius=20, shadow=3)
    canvas.portrait(placed.piece, left + 38, y, 46)
    canvas.badge("cross", left + 54, y + 14, ORANGE, size=24)
    canvas.icon("arrow-right", left + 90, y, 26)
    for number, piece in enumerate(wanted):
        canvas.portrait(piece, left + 134 + 52 * number, y, 46)


def _beside(canvas: Canvas, placed: Placed) -> tuple[float, float]:
    x, y = canvas.on_screen((placed.corners[:, 0].max(), placed.pose.y, placed.pose.z))
    return x + 30, y


# The tray, along the foot of the page, and the buttons at its ends

BUTTON = 88
SPACING = 96
FOOT = 54
"""In points: a piece's button, from one to the next, and from their middles to the foot of the page."""


def beside_tray(canvas: Canvas, side: int, number: int = 0) -> tuple[float, float]:
    """The place for a button, counting from the left edge or the right. A narrow page has them above the tray."""
    return from_edge(canvas.width, side, 52 + 86 * number), canvas.height - FOOT - 100 * canvas.is_narrow


class Tray:
    def __init__(self, pieces: Sequence[Piece], a_page: int = 5) -> None:
        self.pieces = pieces
        self._a_page = a_page
        self._first = 0

    def _turn_page(self) -> None:
        self._first += self._a_page
        if self._first >= len(self.pieces):
            self._first = 0

    def draw(self, canvas: Canvas, take: Callable[[Piece], object], suggested: Piece | None) -> None:
        """An arrow points at the suggested piece, or at the way to its page."""
        page = self.pieces[self._first : self._first + self._a_page]
        has_more = len(self.pieces) > self._a_page
        xs = columns(canvas.width / 2, SPACING * (len(page) + has_more), len(page) + has_more)
        y = canvas.height - FOOT
        button = partial(canvas.button, width=BUTTON, height=BUTTON)
        for number, (piece, x) in enumerate(zip(page, xs, strict=False), 1):
            button(piece.name, x, y, partial(take, piece), key=str(number), face=piece)
        if has_more:
            button("More…", xs[-1], y, self._turn_page, key="9", icon="arrow-right")
        if suggested and xs:
            draw_arrow(canvas, xs[page.index(suggested) if suggested in page else -1], y - BUTTON / 2)
