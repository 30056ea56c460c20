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
from sim.window.ui.canvas import Canvas
from sim.window.ui.marks import above, draw_badge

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
    if hint and (held is None or held.id == hint.target.id):
        draw_target(canvas, person, hint.target)
    elif held:
        _draw_ghost(canvas, held, person.table.landing(held.id), assistant.will_stay)
    if assistant.wrong_bottom and assistant.wrong_bottom in person.world:
        _draw_wrong_bottom(canvas, person.table.goal, person.world.placed(assistant.wrong_bottom))


def draw_target(canvas: Canvas, person: Person, target: Placed, *, arrow: bool = True) -> None:
    """Where an animal should go, and the way there. The arrow is over the animal until it is taken."""
    world = person.world
    animal = world.placed(target.id) if target.id in world else None
    if not (animal and math.dist(animal.pose.position, target.pose.position) < LEAST_DROP):
        canvas.piece(target, TARGET, opacity=0.7)
    if person.holding and person.magnet.has_it:
        draw_badge(canvas, "✓", *_beside(canvas, target), GREEN)
    elif animal:
        _draw_beads(canvas, animal, target, world.time)
    if arrow and animal and not person.holding:
        draw_arrow(canvas, *above(canvas, animal), world.time)


def on_arch(start: tuple[float, float], end: tuple[float, float], share: float) -> tuple[float, float]:
    """This far along the way that is shown between two points of the screen."""
    start_x, start_y = start
    end_x, end_y = end
    rise = share * (1 - share) * abs(end_x - start_x)
    return start_x + share * (end_x - start_x), start_y + share * (end_y - start_y) - rise


def draw_hint_button(canvas: Canvas, person: Person, x: float, y: float) -> None:
    """Unless this player goes without hints."""
    assistant = person.assistant
    if assistant.assists.hints:
        colour = BLUE if assistant.wants_hints else PAPER
        key = Intent(person.bindings[0], Action.HINT)
        canvas.button("Hint", x, y, assistant.toggle_hints, width=76, height=76, colour=colour, key=key, icon="bulb")


def draw_stop_button(canvas: Canvas, person: Person, x: float, y: float) -> None:
    key = person.bindings[0].stop_key
    canvas.button("STOP!", x, y, person.call_stop, width=170, height=88, colour=RED, key=key, size=34)


def draw_arrow(canvas: Canvas, x: float, y: float, time: float) -> None:
    """It bobs over that point, and says "this one"."""
    lift = 0 if canvas.calm else 12 * abs(math.sin(math.pi * BEAT * time))
    draw_badge(canvas, "⬇", x, y - 28 - lift, GOLD, INK, size=46)


def draw_finger(canvas: Canvas, x: float, y: float, *, pressing: bool) -> None:
    """With its tip at that point."""
    if pressing:
        canvas.card(x, y, 30, 30, GOLD, radius=15, rim=WHITE, shadow=0)
    canvas.icon("finger", x + 7, y + (32 if pressing else 44), 76)


def _draw_ghost(canvas: Canvas, held: Placed, landed: Placed, will_stay: bool | None) -> None:
    if held.pose.z - landed.pose.z > LEAST_DROP:
        canvas.piece(landed, GHOSTS[will_stay], opacity=0.55)
    if will_stay:
        draw_badge(canvas, "✓", *_beside(canvas, landed), GREEN)
    elif will_stay is False:
        draw_badge(canvas, "!", *_beside(canvas, landed), ORANGE)


def _draw_beads(canvas: Canvas, animal: Placed, target: Placed, time: float) -> None:
    start = canvas.on_screen(animal.pose.position)
    end = canvas.on_screen(target.pose.position)
    count = int(1.3 * math.dist(start, end) / BEAD_SPACING)
    moved_up = 0 if canvas.calm else BEAT * time % 1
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
    canvas.text("▲", x, y - 38, 22, ORANGE)
    canvas.card(x, y, width, 68, rim=ORANGE, radius=20, shadow=3)
    canvas.portrait(placed.piece, left + 38, y, 46)
    draw_badge(canvas, "✕", left + 54, y + 14, ORANGE, size=24)
    canvas.text("➜", left + 90, y, 26, INK)
    for number, piece in enumerate(wanted):
        canvas.portrait(piece, left + 134 + 52 * number, y, 46)


def _beside(canvas: Canvas, placed: Placed) -> tuple[float, float]:
    x, y = canvas.on_screen((placed.corners[:, 0].max(), placed.pose.y, placed.pose.z))
    return x + 30, y


# The tray, down the left of the screen

TRAY_ROWS = 4
PIECES_A_PAGE = 2 * TRAY_ROWS

LEFT = 62
TOP = 140
TRAY_SPACING = 108
BUTTON = 96
"""In points."""


class Tray:
    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        self._first = 0

    def _turn_page(self) -> None:
        self._first += PIECES_A_PAGE
        if self._first >= len(self.pieces):
            self._first = 0

    def draw(self, canvas: Canvas, take: Callable[[Piece], object], suggested: Piece | None, time: float) -> None:
        """A finger taps the suggested piece, or the way to its page."""
        page = self.pieces[self._first : self._first + PIECES_A_PAGE]
        more = (LEFT, TOP + TRAY_SPACING * TRAY_ROWS - 22)
        tapped = more
        for number, piece in enumerate(page):
            column, row = divmod(number, TRAY_ROWS)
            x = LEFT + TRAY_SPACING * column
            y = TOP + TRAY_SPACING * row
            key = str(number + 1)
            canvas.button(piece.name, x, y, partial(take, piece), width=BUTTON, height=BUTTON, key=key, face=piece)
            if piece == suggested:
                tapped = (x, y)
        if len(self.pieces) > PIECES_A_PAGE:
            canvas.button("More…", *more, self._turn_page, width=BUTTON, height=52, key="9", icon="next")
        if suggested:
            x, y = tapped
            draw_finger(canvas, x + BUTTON / 3, y + 8, pressing=canvas.calm or time % 1 < 0.5)
