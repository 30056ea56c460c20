"""The handle on a held animal: a ring of knobs that turn it in place, with one finger or one button."""

import cmath
import math
from functools import partial

from PIL import Image, ImageDraw

from sim.draw.colours import GOLD, GREEN, PAPER, WHITE
from sim.numbers import clamp
from sim.stack.layout import Placed
from sim.window.input.controls import Controls, Knob
from sim.window.input.person import Person
from sim.window.ui.canvas import Canvas

KNOB = 66
LEAST_RADIUS = 104
RADIUS_STEP = 16
"""In points. The ring's size goes in steps, so that few are painted."""

HEADINGS = {"Turn": 8, "Put down": 90, "Flip": 172, "Tumble": 49, "Depth": 131, "Upright": 213}
"""Anticlockwise from the right (degrees). Below the animal nothing hides the pile."""

KNOBS = {"Turn": Knob.TURN, "Tumble": Knob.TUMBLE, "Depth": Knob.DEPTH}
ICONS = {"Tumble": "spin", "Put down": "put-down"}
COLOURS = {"Turn": GOLD, "Put down": GREEN}


def draw_handle(canvas: Canvas, controls: Controls, person: Person, placed: Placed, *, in_3d: bool = False) -> None:
    """Round an animal that is held, or that only waits to be taken."""
    x, y, z = placed.pose.position
    centre = complex(*canvas.on_screen((x, y, z)))
    reach = abs(complex(*canvas.on_screen((x + placed.piece.reach, y, z))) - centre)
    in_3d |= not placed.piece.is_flat
    least = LEAST_RADIUS + RADIUS_STEP * in_3d
    radius = RADIUS_STEP * math.ceil(clamp(reach + KNOB / 3, least, 2 * least) / RADIUS_STEP)
    if person.carrying:
        canvas.painting(_paint_ring, centre.real, centre.imag, 2 * radius)

    moves = {"Flip": person.flip, "Upright": person.stand_upright, "Put down": person.put_down}
    labels = ["Turn", "Flip", *["Put down"] * person.carrying, *["Tumble", "Depth", "Upright"] * in_3d]
    taken: list[complex] = []
    for label in labels:
        heading = -math.radians(HEADINGS[label])
        knob = KNOBS.get(label)
        if controls.knob and knob is not controls.knob:
            continue
        if controls.knob is Knob.TURN:
            heading = cmath.phase(complex(*controls.devices.pointer) - centre)
        at = _place(canvas, centre, radius, heading, taken)
        taken.append(at)
        press = (
            partial(controls.grip, person, placed.id, knob)
            if knob
            else partial(controls.use, person, placed.id, moves[label])
        )
        icon = ICONS.get(label, label.lower())
        canvas.round_button(label, at.real, at.imag, press, icon, size=KNOB, colour=COLOURS.get(label, PAPER))


def _place(canvas: Canvas, centre: complex, radius: float, heading: float, taken: list[complex]) -> complex:
    """As near to that heading as there is room, on the page and clear of the other knobs."""
    turns = sorted(range(-18, 18), key=abs)
    places = [centre + cmath.rect(radius, heading + math.radians(10 * turn)) for turn in turns]
    for at in places:
        is_on_page = KNOB / 2 < at.real < canvas.width - KNOB / 2 and KNOB / 2 < at.imag < canvas.height - KNOB / 2
        if is_on_page and all(abs(at - other) > KNOB for other in taken):
            return at
    return places[0]


def _paint_ring(size: int) -> Image.Image:
    image = Image.new("RGBA", (2 * size, 2 * size), WHITE + "00")
    ImageDraw.Draw(image).arc((0, 0, 2 * size - 1, 2 * size - 1), 140, 40, WHITE + "c0", size // 18)
    return image.reduce(2)
