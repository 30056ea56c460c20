"""A puzzle's picture in the gallery: its set-up and its goal, over the pieces that the player gets. No solution."""

from pathlib import Path

from PIL import Image, ImageDraw

from sim.draw.painter import paint_onto
from sim.draw.palette import INK
from sim.draw.sprites import portrait
from sim.errors import TeeterError
from sim.files.writing import encoded
from sim.games.puzzles.puzzle import split_steps
from sim.pieces.models import TABLE_WOOD
from sim.pieces.sets import find
from sim.scenario.format import Place, Remove
from sim.scenario.scenario import Scenario, load
from sim.window.ui.gallery import Thumbnail
from sim.window.ui.icons import icon
from sim.window.ui.puzzle_card import trial_picture
from sim.window.ui.puzzle_scene import WATER, lines

WIDTH = 540
HEIGHT = 420
GROUND = 290
MARGIN = 40
"""In pixels. The pieces that the player gets lie below the ground."""

LEAST_SIZE = (130.0, 70.0)
"""It shows at least this width and height (mm)."""

MOST_SHOWN = 6


def puzzle_thumbnail(path: Path) -> Thumbnail:
    """Its caption is the puzzle's name."""
    try:
        scenario = load(path)
        _, trial = split_steps(scenario)
    except TeeterError:
        return Thumbnail(is_faulty=True)
    image = Image.new("RGBA", (WIDTH, HEIGHT))
    ground = WATER if scenario.expect.off_table else "#e0bd8f"
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, GROUND, WIDTH, HEIGHT), 36, ground, corners=(False, False, True, True))
    _paint_set_up(image, scenario)
    given = [find(step.place, scenario.own) for step in scenario.steps if isinstance(step, Place)][:MOST_SHOWN]
    size = min(HEIGHT - GROUND, (WIDTH - MARGIN) // max(1, len(given)))
    for number, piece in enumerate(given):
        _paste(image, portrait(piece, size), WIDTH / 2 + size * (number - (len(given) - 1) / 2), (GROUND + HEIGHT) / 2)
    signs = [trial_picture(step)[0] for step in trial]
    signs += ["basket" for step in scenario.steps if isinstance(step, Remove)]
    for number, name in enumerate(dict.fromkeys(signs)):
        _paste(image, icon(name, 100, INK), WIDTH - 60 - 100 * number, 56)
    return Thumbnail(encoded(image, "png", compress_level=1), scenario.name)


def _paint_set_up(image: Image.Image, scenario: Scenario) -> None:
    expect = scenario.expect
    start = tuple(placed for placed in scenario.start if placed.top > 0)
    xs = [x for placed in start for x in placed.corners[:, 0].tolist()] + [spot.x for spot in expect.reaches] or [0]
    zs = [placed.top for placed in start] + [spot.z for spot in expect.reaches] + [z for z, _ in lines(expect)]
    least_width, least_height = LEAST_SIZE
    middle = (min(xs) + max(xs)) / 2
    scale = min(
        (WIDTH - 2 * MARGIN) / max(least_width, max(xs) - min(xs)), (GROUND - MARGIN) / max([least_height, *zs])
    )

    def place(x: float, z: float) -> tuple[float, float]:
        return WIDTH / 2 + scale * (x - middle), GROUND - scale * z

    if start:
        paint_onto(image, start, place(0, 0), scale, line_width=3)
    pen = ImageDraw.Draw(image)
    for z, colour in lines(expect):
        _, y = place(0, z)
        for x in range(20, WIDTH - 40, 64):
            pen.rounded_rectangle((x, y - 7, x + 46, y + 7), 6, colour, TABLE_WOOD, 2)
    for spot in expect.reaches:
        _paste(image, icon("apple", 72, INK), *place(spot.x, spot.z))


def _paste(image: Image.Image, part: Image.Image, x: float, y: float) -> None:
    image.alpha_composite(part, (round(x - part.width / 2), round(y - part.height / 2)))
