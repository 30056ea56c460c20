"""The animals, and what is drawn over them: contacts, markers, faults and balance."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from sim.draw.colours import GOLD, GREEN, INK, MATS, RED, WHITE
from sim.draw.faces import Feeling
from sim.draw.picture import Tint
from sim.errors import TeeterError
from sim.numbers import thinned_out
from sim.physics.world import World
from sim.pieces.piece import Floats
from sim.referee.rules import Rule, Violation, contact_graph, tower, verdict
from sim.stack.layout import Layout, Placed, Touch, height, loose
from sim.statics.balance import analyse
from sim.window.input.controls import Controls
from sim.window.input.person import Person
from sim.window.ui.canvas import Canvas

# Dots where animals touch

APART = 18.0
"""Dots closer than this on the screen (points) are shown as one."""

CLEAR_OF_CROSS = 26.0
"""A dot nearer than this to the middle of a cross (points) would cover some of it."""

FACING = 0.5
"""A cut-out shows the player a face if that looks forwards by at least this cosine."""


def draw_contacts(
    canvas: Canvas, touches: Iterable[Touch], layout: Layout, violations: Sequence[Violation] = ()
) -> None:
    """They keep clear of the crosses on the animals at fault."""
    at_fault = {id for violation in violations for id in violation.pieces}
    crosses = [canvas.on_screen(placed.pose.position) for placed in layout if placed.id in at_fault]
    points = [_in_sight(touch, layout) for touch in touches]
    dots = [canvas.on_screen(point) for point in points if point is not None]
    clear = [dot for dot in dots if all(math.dist(dot, cross) > CLEAR_OF_CROSS for cross in crosses)]
    for x, y in thinned_out(clear, APART):
        canvas.card(x, y, 15, 15, GOLD, radius=8, rim=WHITE, shadow=2)


def _in_sight(touch: Touch, layout: Layout) -> Floats | None:
    """Cut-outs touch along a line from front to back, and this is its front end. Nothing, if the touch is hidden."""
    point = np.array(touch.point)
    pair = [placed for placed in layout if placed.id in (touch.first, touch.second)]
    ways = [way for placed in pair if (way := _way_to_front(point, placed)) is not None]
    if ways:
        return np.asarray(point + min(ways, key=lambda way: way @ way))
    is_behind = any(placed.piece.is_flat and point[1] > placed.pose.y for placed in pair)
    return None if is_behind else point


def _way_to_front(point: Floats, placed: Placed) -> Floats | None:
    """Straight through a cut-out to the face that it shows, if it shows one."""
    through = placed.pose.rotation[:, 1]
    if not placed.piece.is_flat or abs(through[1]) < FACING:
        return None
    forwards = -np.sign(through[1]) * through
    distance = placed.piece.furthest(forwards @ placed.pose.rotation) - (point - placed.pose.position) @ forwards
    return np.asarray(distance * forwards)


# The animals

Feelings = Callable[[str], Feeling | None]
"""By id."""

AT_FAULT: Tint = (0.9, 0.1, 0.05, 0.35)
PICKABLE: Tint = (1, 1, 0.85, 0.25)

MOST_VIOLATIONS = 3
"""A ruling shows no more than these."""

MOST_CROSSES = 8
"""With more animals at fault, their crosses would hide them."""

REFRESH = 0.25
"""The overlay works out the tilt margin this often (s), for statics takes a few frames' worth of time."""


def approval(layout: Layout, rules: frozenset[Rule]) -> str:
    """For a layout that keeps these rules."""
    return f"✓ {verdict(rules, legal=True)}, {height(loose(layout)):.0f} mm high"


def draw_world(
    canvas: Canvas, world: World, controls: Controls | None, violations: Sequence[Violation], feelings: Feelings
) -> None:
    """Its animals, and which of them whoever plays there would take."""
    person = controls.person_in(world) if controls else None
    pickable = _pickable(person, controls) if person and controls else set()
    layout = [placed for placed in world.layout() if placed.id in world]
    draw_judged(canvas, [placed for placed in layout if placed.id not in pickable], violations, feelings)
    for placed in layout:
        if placed.id in pickable:
            canvas.piece(placed, PICKABLE, feeling=feelings(placed.id))
    if person and not person.holding and person.chosen and person.chosen in world:
        x, y = above(canvas, world.placed(person.chosen))
        canvas.badge("arrow-down", x, y - 24, MATS[person.side], size=34)


def _pickable(person: Person, controls: Controls) -> set[str]:
    """The animals that the keys or a click would take."""
    if person.holding:
        return set()
    ids = {person.chosen} if person.chosen else set()
    is_pointing = controls.devices.pointing and not controls.with_mouse
    pick = controls.under_pointer() if is_pointing else None
    if pick and pick.person is person:
        ids.add(pick.placed.id)
    return ids


def above(canvas: Canvas, placed: Placed) -> tuple[float, float]:
    """The point of the screen at an animal's top."""
    return canvas.on_screen((placed.pose.x, placed.pose.y, placed.top))


def draw_judged(
    canvas: Canvas, layout: Iterable[Placed], violations: Sequence[Violation], feelings: Feelings = lambda _: None
) -> None:
    """An animal at fault is red, and carries a cross."""
    at_fault = {id for violation in violations for id in violation.pieces}
    for placed in layout:
        if placed.id in at_fault:
            canvas.piece(placed, AT_FAULT, feeling=feelings(placed.id))
            if len(at_fault) > MOST_CROSSES:
                continue
            canvas.badge("cross", *canvas.on_screen(placed.pose.position), RED, size=34)
        else:
            canvas.piece(placed, feeling=feelings(placed.id))


class Overlay:
    """Contacts, centres of mass and the tilt margin of the largest group, while the player asks for them."""

    def __init__(self) -> None:
        self._refreshed_at = -math.inf
        self._margin = ("", INK)

    def draw(self, canvas: Canvas, world: World, held: str | None) -> None:
        scene = world.scene().without(held)
        group = loose(tower(scene, contact_graph(scene)))
        fixed = tuple(placed for placed in scene.layout if placed.fixed)
        # After an undo, the world's time starts again.
        if not self._refreshed_at <= world.time < self._refreshed_at + REFRESH:
            self._refreshed_at = world.time
            self._margin = _tilt_margin(group + fixed, world)
        draw_contacts(canvas, scene.touches, scene.layout)
        for placed in loose(scene.layout):
            x, y = canvas.on_screen(placed.pose.position)
            canvas.card(x, y, 18, 18, WHITE, radius=9, shadow=1)
            canvas.icon("contacts", x, y, 20)
        if group:
            foot = group[0].pose
            x, y = canvas.on_screen((foot.x, foot.y - 20, 0))
            words, colour = self._margin
            canvas.notice(words, x, y + 20, 15, colour, bold=True)


def _tilt_margin(group: Layout, world: World) -> tuple[str, str]:
    """In words, and their colour."""
    try:
        statics = analyse(group, world.material)
        if statics.balanced:
            return f"takes a tilt of {statics.tilt_margin:.1f}°", GREEN
    except TeeterError:
        return "tilt margin unknown", INK
    return "not balanced", INK
