"""Painting the wall behind the table: a playroom's, a little out of focus."""

from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

WIDTH = 1280
HEIGHT = 720

RAIL = 400
"""The panelling begins this many pixels from the top."""

FLAGS = ("#eba08a", "#f3cf7a", "#fbf0d9", "#8fb4dc")


def wall() -> Image.Image:
    image = Image.new("RGB", (WIDTH, HEIGHT), "#b9dcd2")
    pen = ImageDraw.Draw(image)
    for left in range(0, WIDTH, 80):
        pen.rectangle((left, 0, left + 39, RAIL), "#aed5ca")
    _panelling(pen)
    _window(pen, left=70, top=96)
    _shelf(pen, left=985, top=236)
    _bunting(pen)
    return _lamplit(image.filter(ImageFilter.GaussianBlur(2.6)))


def _panelling(pen: ImageDraw.ImageDraw) -> None:
    pen.rectangle((0, RAIL, WIDTH, HEIGHT), "#efdfbd")
    for x in range(20, WIDTH, 62):
        pen.line((x, RAIL, x, HEIGHT), "#e0cea8", 4)
    pen.rectangle((0, RAIL - 8, WIDTH, RAIL + 10), "#fbf0d9")


def _window(pen: ImageDraw.ImageDraw, left: int, top: int) -> None:
    right = left + 210
    bottom = top + 240
    pen.rectangle((left, top, right, bottom), "#bfe0f5")
    pen.ellipse((left + 125, top + 28, left + 180, top + 83), "#fff3bd")
    pen.chord((left, bottom - 75, left + 150, bottom + 75), 180, 360, "#c2ddab")
    pen.chord((left + 80, bottom - 50, right, bottom + 50), 180, 360, "#aed29b")
    frame = "#fff8e8"
    pen.rectangle((left - 8, top - 8, right + 8, bottom + 8), outline=frame, width=14)
    pen.line(((left + right) / 2, top, (left + right) / 2, bottom), frame, 8)
    pen.line((left, (top + bottom) / 2, right, (top + bottom) / 2), frame, 8)
    for edge, inwards in ((left - 34, 1), (right + 34, -1)):
        outline = [(0, -22), (74, -22), (58, 80), (26, 165), (42, 275), (0, 275)]
        pen.polygon([(edge + inwards * x, top + y) for x, y in outline], "#e9ad92")


def _shelf(pen: ImageDraw.ImageDraw, left: int, top: int) -> None:
    for number, height in enumerate((78, 66, 84, 60)):
        x = left + 22 + 24 * number
        pen.rounded_rectangle((x, top - height, x + 21, top), 4, FLAGS[number])
    x = left + 190
    for across, up in ((-20, 62), (20, 64), (0, 80)):
        pen.circle((x + across, top - up), 23, "#7fb583")
    pen.polygon([(x - 27, top - 42), (x + 27, top - 42), (x + 19, top), (x - 19, top)], "#dd9f80")
    pen.rounded_rectangle((left, top, left + 250, top + 14), 5, "#d5ab7a")


def _bunting(pen: ImageDraw.ImageDraw) -> None:
    xs = np.linspace(0, WIDTH, 25)
    ys = 4 + 46 * abs(np.sin(2 * np.pi * xs / WIDTH))
    string = list(zip(xs.tolist(), ys.tolist(), strict=True))
    for number, ((x, y), (next_x, next_y)) in enumerate(pairwise(string)):
        tip = ((x + next_x) / 2, (y + next_y) / 2 + 44)
        pen.polygon([(x + 4, y), (next_x - 4, next_y), tip], FLAGS[number % len(FLAGS)])
    pen.line(string, "#c9a57c", 3)


def _lamplit(image: Image.Image) -> Image.Image:
    """Darker and warmer towards the corners."""
    down, across = np.ogrid[-0.8 : 1.2 : HEIGHT * 1j, -1 : 1 : WIDTH * 1j]
    dimming = (across**2 + down**2)[..., None] * (0.035, 0.06, 0.09)
    return Image.fromarray((np.asarray(image) * (1 - dimming)).astype(np.uint8))
