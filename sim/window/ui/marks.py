"""The animals, and what is drawn over them: markers, contacts, faults and balance."""

import math
from collections.abc import Iterable, Sequence

from sim.draw.palette import GREEN, INK, MATS, RED, WHITE
from sim.draw.picture import Tint
from sim.errors import TeeterError
from sim.physics.world import World
from sim.referee.rules import Rule, Violation, contact_graph, tower
from sim.referee.verdict import verdict
from sim.stack.layout import Layout, Placed, height, loose
from sim.statics.balance import analyse
from sim.window.input.controls import Controls
from sim.window.input.person import Person
from sim.window.ui.canvas import Canvas
from sim.window.ui.contacts import draw_contacts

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
    canvas: Canvas, world: World, controls: Controls | None = None, violations: Sequence[Violation] = ()
) -> None:
    """Its animals, and which of them whoever plays there would take."""
    person = controls.person_in(world) if controls else None
    pickable = _pickable(person, controls) if person and controls else set()
    layout = [placed for placed in world.layout() if placed.id in world]
    draw_judged(canvas, [placed for placed in layout if placed.id not in pickable], violations)
    for placed in layout:
        if placed.id in pickable:
            canvas.piece(placed, PICKABLE)
    if person and not person.holding and person.chosen and person.chosen in world:
        x, y = above(canvas, world.placed(person.chosen))
        draw_badge(canvas, "▼", x, y - 24, MATS[person.side], size=34)


def _pickable(person: Person, controls: Controls) -> set[str]:
    """The animals that the keys or a click would take."""
    if person.holding:
        return set()
    ids = {person.chosen} if person.chosen else set()
    pick = None if controls.with_mouse else controls.under_pointer()
    if pick and pick.person is person:
        ids.add(pick.placed.id)
    return ids


def above(canvas: Canvas, placed: Placed) -> tuple[float, float]:
    """The point of the screen at an animal's top."""
    return canvas.on_screen((placed.pose.x, placed.pose.y, placed.top))


def draw_judged(canvas: Canvas, layout: Iterable[Placed], violations: Sequence[Violation]) -> None:
    """An animal at fault is red, and carries a cross."""
    at_fault = {id for violation in violations for id in violation.pieces}
    for placed in layout:
        if placed.id in at_fault:
            canvas.piece(placed, AT_FAULT)
            if len(at_fault) > MOST_CROSSES:
                continue
            draw_badge(canvas, "✕", *canvas.on_screen(placed.pose.position), RED, size=34)
        else:
            canvas.piece(placed)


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
            canvas.text("⊕", x, y, 22, INK, bold=True)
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


def draw_badge(canvas: Canvas, sign: str, x: float, y: float, colour: str, ink: str = WHITE, size: int = 38) -> None:
    canvas.card(x, y, size, size, colour, radius=size / 2, rim=WHITE, shadow=2)
    canvas.text(sign, x, y, round(0.6 * size), ink, bold=True)
