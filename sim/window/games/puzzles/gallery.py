"""Choosing a puzzle: ours, the easiest first, and then the player's own."""

import time
from functools import partial
from pathlib import Path

from PIL import Image, ImageDraw

from sim.draw.colours import BLANK, BLUE, FAINT, GREEN, INK, PAPER, RED, WHITE
from sim.draw.painter import paint_onto
from sim.draw.room import WATER
from sim.draw.sprites import icon, portrait
from sim.errors import TeeterError
from sim.files.catalogue import locate
from sim.files.writing import encoded
from sim.games.puzzles import collection
from sim.games.puzzles.collection import Entry
from sim.games.puzzles.game import MOST_STARS
from sim.games.puzzles.puzzle import Puzzle, open_puzzle, split_steps
from sim.pieces.models import TABLE_WOOD
from sim.pieces.sets import find
from sim.scenario.format import Place, Remove
from sim.scenario.scenario import Scenario, load
from sim.window.album import Unfinished, title_of
from sim.window.app import App, Screen
from sim.window.dialogs import BOTTOM_ROW, Gallery, Thumbnail
from sim.window.games.puzzles.goal import draw_stars, lines, trial_picture
from sim.window.games.puzzles.screen import PuzzleScreen, Saved, Ways
from sim.window.ui.canvas import Button, Canvas

# A puzzle's picture has its set-up and its goal, over the pieces that the player gets. It shows no solution.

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


# The gallery

PROOF_TIME = 0.03
"""While a puzzle opens, its stored solution is played for so long (s) in each frame."""


class PuzzleGallery(Gallery):
    title = "Puzzles"
    icon = "puzzle"
    colour = "#5b8f2a"

    def __init__(self, app: App, showing: Entry | None = None) -> None:
        """It opens at the page of that puzzle, or else of the first that has no star."""
        self._ours = collection.ours()
        app.album.wait()
        self._own = collection.own(app.album.folder)
        self._entries = {entry.path: entry for entry in (*self._ours, *self._own)}
        super().__init__(
            app, puzzle_thumbnail, [entry.path for entry in self._ours], [entry.path for entry in self._own]
        )
        unsolved = [entry for entry in self._ours if not entry.stars(self._best)]
        wanted = showing or next(iter(unsolved), None)
        self.page = self._page_of(wanted) if wanted else 0

    def _page_of(self, entry: Entry) -> int:
        return next((number for number, page in enumerate(self.pages) if entry.path in page), 0)

    @property
    def _best(self) -> dict[str, float]:
        return self.app.preferences.best

    def _choose(self, entry: Entry) -> None:
        if entry in collection.locked(self._ours, self._best):
            self.app.sound("oops")
            self.app.tell("Solve another puzzle first. Each one opens one more.", BLUE)
        else:
            self.app.show(Opening(self.app, entry, came_from=self))

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        super().draw_buttons(canvas, x, top)
        y = top + BOTTOM_ROW
        stars = sum(entry.stars(self._best) for entry in self._ours)
        canvas.notice(f"      {stars} / {MOST_STARS * len(self._ours)}", x - 220, y, 20, bold=True)
        canvas.icon("star", x - 272, y - 2, 54)
        if self._own:
            to_own = partial(self.turn_to, self._page_of(self._own[0]))
            canvas.button("From friends", x - 30, y, to_own, width=110, height=76, colour=BLUE, icon="album")

    def draw_file(self, canvas: Canvas, path: Path, x: float, y: float) -> None:
        entry = self._entries[path]
        stars = entry.stars(self._best)
        is_locked = entry in collection.locked(self._ours, self._best)
        colour = PAPER if is_locked else GREEN if stars else BLUE
        canvas.blank_button(
            Button(title_of(entry.path), x, y, 210, 236, partial(self._choose, entry)), colour, radius=24
        )
        canvas.card(x, y - 16, 190, 184, radius=16, shadow=0)
        self.draw_thumbnail(canvas, path, x, y + 2, 182, "puzzle")
        if is_locked:
            canvas.card(x - 74, y - 87, 44, 44, radius=22, rim=BLANK, shadow=0)
            canvas.icon("lock", x - 74, y - 89, 30, FAINT)
        else:
            draw_stars(canvas, stars, x, y - 87, 36)
        name = self.thumbnails.get(path, Thumbnail()).caption
        label = f"{self._ours.index(entry) + 1}. {name}" if entry.is_ours else name or entry.path.name
        canvas.text(label, x, y + 94, 17, INK if is_locked else WHITE, bold=True, room=196)


class Opening(Screen):
    """The moment in which a puzzle's stored solution is played, unseen. If it is refused, it goes back and says why."""

    def __init__(self, app: App, entry: Entry, came_from: Screen | None, saved: Unfinished | None = None) -> None:
        super().__init__(app)
        self.came_from = came_from
        self._entry = entry
        self._saved = saved
        self._proof = open_puzzle(entry.path)

    def update(self, seconds: float) -> None:
        try:
            until = time.perf_counter() + PROOF_TIME
            while time.perf_counter() < until:
                next(self._proof)
        except StopIteration as end:
            self.app.show(puzzle_screen(self.app, self._entry, end.value, self._saved))
        except TeeterError as error:
            self.app.go_back()
            self.app.tell(str(error), RED)

    def back(self) -> None:
        self.app.go_back()

    def draw(self, canvas: Canvas) -> None:
        x = canvas.width / 2
        y = canvas.height / 2
        canvas.card(x, y, 160, 160, radius=40)
        canvas.icon("puzzle", x, y, 100, PuzzleGallery.colour)
        canvas.button("Back", x, y + 160, self.back, width=110, height=76, icon="arrow-left")


def taken_up(app: App, saved: Unfinished) -> Screen:
    entry = collection.entry(locate(Saved.read(saved.game).file))
    return Opening(app, entry, None, saved)


def puzzle_screen(app: App, entry: Entry, puzzle: Puzzle, saved: Unfinished | None = None) -> PuzzleScreen:
    def to_gallery() -> None:
        app.show(PuzzleGallery(app, showing=entry))

    def to_next() -> None:
        entries = collection.ours() if entry.is_ours else collection.own(app.album.folder)
        following = collection.following(entry, entries, app.preferences.best)
        gallery = PuzzleGallery(app, showing=following or entry)
        app.show(Opening(app, following, came_from=gallery) if following else gallery)

    return PuzzleScreen(app, puzzle, entry, Ways(to_gallery, to_next), saved)
