"""What is drawn over the animals: ghosts, contacts, faults and balance."""

import math
from collections.abc import Iterable, Sequence

from sim.errors import TeeterError
from sim.physics.world import World
from sim.referee.rules import Violation, contact_graph, tower
from sim.stack.layout import Layout, Placed, Touch
from sim.statics.balance import analyse
from sim.window.input.controls import Controls
from sim.window.render.art import BLUE, GOLD, GREEN, INK, RED, WHITE
from sim.window.render.picture import Picture

AT_FAULT, PICKABLE, GHOST = (0.9, 0.1, 0.05, 0.35), (1, 1, 0.85, 0.25), (1, 1, 1, 0.12)

APART = 14.0
"""Contact marks closer than this on the screen (points) are shown as one."""

GLANCE = 0.25
"""The live overlay looks again this often (s), for statics takes a few frames' worth of time."""


def draw_world(
    picture: Picture, world: World, controls: Controls | None = None, violations: Sequence[Violation] = ()
) -> None:
    """Its animals, and what helps whoever plays there."""
    person = next((person for person in controls.people if person.world is world), None) if controls else None
    found = controls.under_pointer() if controls and person and not controls.with_mouse else None
    pickable = {person.chosen, found and found[0] is person and found[1].id} if person and not person.holding else set()
    layout = tuple(placed for placed in world.layout() if placed.id not in world.lost)
    draw_judged(picture, tuple(placed for placed in layout if placed.id not in pickable), violations)
    picture.pieces((placed for placed in layout if placed.id in pickable), PICKABLE)
    if person and person.holding and person.holding in world:
        held = world.placed(person.holding)
        if (fall := world.clearance(held.id)) > 1:
            picture.pieces([Placed("", held.piece, held.pose._replace(z=held.pose.z - fall))], GHOST, 0.42)
    elif person and person.chosen and person.chosen in world:
        chosen = world.placed(person.chosen)
        picture.text("▼", *picture.over((chosen.pose.x, chosen.pose.y, chosen.top + 9)), 26, BLUE)


def draw_judged(picture: Picture, layout: Layout, violations: Sequence[Violation]) -> None:
    """An animal at fault is red, and carries a cross."""
    at_fault = {id for violation in violations for id in violation.pieces}
    for placed in layout:
        picture.pieces([placed], AT_FAULT if placed.id in at_fault else (0, 0, 0, 0))
        if placed.id in at_fault:
            x, y = picture.over(placed.pose.position)
            picture.card(x, y, 34, 34, RED, radius=17, rim=WHITE, shadow=2)
            picture.text("✕", x, y, 20, WHITE, bold=True)


def draw_contacts(picture: Picture, touches: Iterable[Touch]) -> None:
    shown: list[tuple[float, float]] = []
    for point in sorted(picture.over(touch.point) for touch in touches):
        if all(math.dist(point, other) > APART for other in shown):
            shown.append(point)
            picture.card(*point, 15, 15, GOLD, radius=8, rim=WHITE, shadow=2)


class Overlay:
    """Contacts, centres of mass and the tilt margin of the largest group, while the player asks for them."""

    def __init__(self) -> None:
        self._next_look, self._margin = -math.inf, ""

    def draw(self, picture: Picture, world: World, held: str | None) -> None:
        scene, now = world.scene().without(held), world.time
        group = tower(scene, contact_graph(scene))
        if not self._next_look - GLANCE <= now < self._next_look:
            self._next_look = now + GLANCE
            try:
                statics = analyse(group, world.material)
                self._margin = f"takes a tilt of {statics.tilt_margin:.1f}°" if statics.balanced else "not balanced"
            except TeeterError:
                self._margin = "tilt margin unknown"
        draw_contacts(picture, scene.touches)
        for placed in scene.layout:
            x, y = picture.over(placed.pose.position)
            picture.card(x, y, 18, 18, WHITE, radius=9, shadow=1)
            picture.text("⊕", x, y, 22, INK, bold=True)
        if group:
            x, y = picture.over((group[0].pose.x, group[0].pose.y - 20, 0))
            picture.notice(self._margin, x, y + 20, 15, GREEN if "°" in self._margin else INK, bold=True)
