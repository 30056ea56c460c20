"""What an assistant has to show: the ghost of a held animal, the hint, and a wrong bottom animal."""

import math

import numpy as np

from sim.games.assists.forecast import landing
from sim.stack.layout import Placed
from sim.window.input.actions import Action, Intent
from sim.window.input.assistant import Assistant
from sim.window.render.colours import BLUE, GOLD, GREEN, INK, PAPER, WHITE
from sim.window.render.picture import Tint
from sim.window.ui.canvas import Canvas

ORANGE = "#e2711d"
"""Of a warning. Red is the referee's."""

GHOSTS: dict[bool | None, Tint] = {None: (1, 1, 1, 0.3), True: (0.15, 0.8, 0.35, 0.7), False: (1, 0.45, 0.1, 0.7)}
"""By whether the animal will stay, if that is known."""

TARGET: Tint = (1, 0.85, 0.25, 0.6)

LEAST_DROP = 3.0
"""A held animal that is nearer than this (mm) to where it would be shown again is not: that would only blur it."""

BEAD_SPACING = 22.0
"""Along the way from an animal to its target (points)."""

BEAT = 1.4
"""Arrows bob, and beads move up by one, this often each second."""


def draw_advice(canvas: Canvas, assistant: Assistant) -> None:
    """A held animal has its ghost or its target, and never both."""
    world = assistant.person.world
    held = assistant.in_hand
    hint = assistant.hint
    if hint and (held is None or held.id == hint.target.id):
        _draw_hint(canvas, assistant, hint.target)
    elif held:
        _draw_ghost(canvas, held, landing(world, held.id), assistant.will_stay)
    if assistant.wrong_bottom and assistant.wrong_bottom in world:
        _draw_wrong_bottom(canvas, assistant, world.placed(assistant.wrong_bottom))


def draw_hint_button(canvas: Canvas, assistant: Assistant, x: float, y: float) -> None:
    """Unless this player goes without hints."""
    person = assistant.person
    if assistant.assists.hints:
        colour = BLUE if person.wants_hints else PAPER
        key = Intent(person.bindings[0], Action.HINT)
        canvas.button("Hint", x, y, person.toggle_hints, width=76, height=76, colour=colour, key=key, icon="bulb")


def draw_arrow(canvas: Canvas, x: float, y: float, time: float) -> None:
    """It bobs over that point, and says "this one"."""
    lift = 0 if canvas.calm else 12 * abs(math.sin(math.pi * BEAT * time))
    _draw_badge(canvas, "⬇", x, y - 28 - lift, GOLD, INK, size=46)


def _draw_ghost(canvas: Canvas, held: Placed, landed: Placed, will_stay: bool | None) -> None:
    if held.pose.z - landed.pose.z > LEAST_DROP:
        canvas.piece(landed, GHOSTS[will_stay], opacity=0.5)
    if will_stay:
        _draw_badge(canvas, "✓", *_beside(canvas, landed), GREEN)
    elif will_stay is False:
        _draw_badge(canvas, "!", *_beside(canvas, landed), ORANGE)


def _draw_hint(canvas: Canvas, assistant: Assistant, target: Placed) -> None:
    person = assistant.person
    world = person.world
    animal = world.placed(target.id) if target.id in world else None
    if not (animal and math.dist(animal.pose.position, target.pose.position) < LEAST_DROP):
        canvas.piece(target, TARGET, opacity=0.7)
    if person.holding and person.magnet.has_it:
        _draw_badge(canvas, "✓", *_beside(canvas, target), GREEN)
    elif animal:
        _draw_beads(canvas, animal, target, world.time)
    if animal and not person.holding:
        draw_arrow(canvas, *canvas.on_screen((animal.pose.x, animal.pose.y, animal.top)), world.time)


def _draw_beads(canvas: Canvas, animal: Placed, target: Placed, time: float) -> None:
    """On an arch from the one to the other."""
    start = np.array(canvas.on_screen(animal.pose.position))
    end = np.array(canvas.on_screen(target.pose.position))
    arch = np.array([0, -abs(end[0] - start[0])])
    count = int(1.3 * math.dist(start, end) / BEAD_SPACING)
    moved_up = 0 if canvas.calm else BEAT * time % 1
    for bead in range(1, count - 1):
        share = (bead + moved_up) / count
        x, y = start + share * (end - start) + share * (1 - share) * arch
        canvas.card(x, y, 11, 11, GOLD, radius=5, rim=WHITE, shadow=1)


def _draw_wrong_bottom(canvas: Canvas, assistant: Assistant, placed: Placed) -> None:
    """Under it: this one, crossed out, and then the one that the dice ask for."""
    roll = assistant.goal.roll
    assert roll
    bottoms = {order[0] for order in roll.orders()}
    wanted = [piece for piece in assistant.goal.pieces if piece.name in bottoms]
    x, y = canvas.on_screen((placed.pose.x, placed.pose.y, 0))
    y += 52
    width = 120 + 52 * len(wanted)
    left = x - width / 2
    canvas.text("▲", x, y - 38, 22, ORANGE)
    canvas.card(x, y, width, 68, rim=ORANGE, radius=20, shadow=3)
    canvas.portrait(placed.piece, left + 38, y, 46)
    _draw_badge(canvas, "✕", left + 54, y + 14, ORANGE, size=24)
    canvas.text("➜", left + 90, y, 26, INK)
    for number, piece in enumerate(wanted):
        canvas.portrait(piece, left + 134 + 52 * number, y, 46)


def _beside(canvas: Canvas, placed: Placed) -> tuple[float, float]:
    x, y = canvas.on_screen((placed.corners[:, 0].max(), placed.pose.y, placed.pose.z))
    return x + 30, y


def _draw_badge(canvas: Canvas, sign: str, x: float, y: float, colour: str, ink: str = WHITE, size: int = 38) -> None:
    canvas.card(x, y, size, size, colour, radius=size / 2, rim=WHITE, shadow=2)
    canvas.text(sign, x, y, round(0.6 * size), ink, bold=True)
