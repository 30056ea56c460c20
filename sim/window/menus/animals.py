"""Choosing a set of pieces, and four of them for a duel. To look at a set chooses nothing."""

import math
from contextlib import suppress
from functools import partial
from pathlib import Path

from sim.draw.colours import BLUE, CORAL, GOLD, GREEN, PAPER
from sim.errors import TeeterError
from sim.files.catalogue import kind_of
from sim.pieces.animals import ANIMALS
from sim.pieces.piece import Piece
from sim.pieces.sets import BUNDLED
from sim.window.app import App
from sim.window.dialogs import BOTTOM_ROW, WIDTH, Menu
from sim.window.preferences import Animals, Options
from sim.window.ui.canvas import Canvas, columns
from sim.window.ui.widgets import draw_tick

COLUMNS = 6
A_PAGE = 2 * COLUMNS
SETS_A_PAGE = 5

SET_ICONS = {"herd": "paw", "carved": "paw", "toys": "cube"}


def restore_animals(app: App) -> None:
    """As they were last chosen. If their file will no longer open, it says so and keeps ours."""
    animals = app.preferences.animals
    try:
        app.options = Options.of_set(Path(animals.set), app.options.seed, animals.four)
    except TeeterError as error:
        app.tell(f"You have our animals for now. {error}", BLUE)


class AnimalsMenu(Menu):
    title = "Animals"
    icon = "paw"
    colour = CORAL

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._sets = list(dict.fromkeys([*map(Path, BUNDLED), app.options.set_path, *_own_sets()]))
        self._first_set = 0
        self._look_at(app.options)

    def _look_at(self, options: Options) -> None:
        """The pieces keep their places while the choice changes."""
        self._shown = options
        self._pieces = sorted(options.whole_set, key=lambda piece: (piece.name not in ANIMALS, piece.name))
        self._first_piece = 0

    def _use(self, options: Options) -> None:
        self.app.options = self._shown = options
        four = tuple(piece.name for piece in options.pieces)
        self.app.memory.change(animals=Animals(set=str(options.set_path), four=four))

    def _choose(self, piece: Piece) -> None:
        """It takes the place of the one that was chosen longest ago, so there are always four."""
        self._use(self._shown.choosing([piece.name]))

    def _open_set(self, path: Path) -> None:
        chosen = self.app.options
        self._look_at(chosen if path == chosen.set_path else Options.of_set(path, chosen.seed))

    def _more_pieces(self) -> None:
        self._first_piece = _next_page(self._first_piece, A_PAGE, len(self._pieces))

    def _more_sets(self) -> None:
        self._first_set = _next_page(self._first_set, SETS_A_PAGE, len(self._sets))

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        places = [(column, top + 90 + 190 * row) for row in range(2) for column in columns(x, WIDTH + 6, COLUMNS)]
        for piece, place in zip(self._pieces[self._first_piece :], places, strict=False):
            self._draw_piece(canvas, piece, *place)
        self._draw_sets(canvas, x, top + 434)
        y = top + BOTTOM_ROW
        if self._shown is self.app.options:
            canvas.card(x, y, 380, 80, radius=26, shadow=0)
            for piece, piece_x in zip(self._shown.pieces, columns(x, 340, len(ANIMALS)), strict=False):
                canvas.portrait(piece, piece_x, y, 68)
        else:
            use = partial(self._use, self._shown)
            canvas.button("Play with these", x, y, use, width=380, height=76, colour=GREEN, size=26, icon="tick")
        if len(self._pieces) > A_PAGE:
            canvas.button(
                "More pieces", x + 385, y, self._more_pieces, width=110, height=76, colour=BLUE, icon="arrow-right"
            )

    def _draw_piece(self, canvas: Canvas, piece: Piece, x: float, y: float) -> None:
        is_chosen = self._shown is self.app.options and piece in self._shown.pieces
        choose = partial(self._choose, piece)
        canvas.tile(piece.name, x, y, choose, width=136, height=178, colour=GOLD if is_chosen else PAPER)
        canvas.portrait(piece, x, y - 8, 118)
        if is_chosen:
            draw_tick(canvas, x + 48, y - 68, 30, is_on=True)

    def _draw_sets(self, canvas: Canvas, x: float, y: float) -> None:
        paths = self._sets[self._first_set :]
        for path, set_x in zip(paths, columns(x - 58, WIDTH - 110, SETS_A_PAGE), strict=False):
            colour = BLUE if path == self._shown.set_path else PAPER
            icon = SET_ICONS.get(str(path), "")
            open_set = partial(self._open_set, path)
            canvas.button(path.name, set_x, y, open_set, width=146, height=72, colour=colour, size=18, icon=icon)
        if len(self._sets) > SETS_A_PAGE:
            canvas.button("More sets", x + 390, y, self._more_sets, width=100, height=72, icon="arrow-right")


def _next_page(first: int, a_page: int, count: int) -> int:
    return (first + a_page) % (a_page * math.ceil(count / a_page))


def _own_sets() -> list[Path]:
    """In the working folder."""
    with suppress(OSError):
        files = [path for path in sorted(Path.cwd().iterdir()) if path.suffix.lower() == ".toml"]
        return [path for path in files if kind_of(path) == "piece set"]
    return []
