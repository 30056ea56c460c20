"""The contact sheet: a dataset's first towers at a glance, each with its label."""

import math
from itertools import islice

from PIL import Image, ImageOps

from sim.dataset.folder import SHEET, Folder
from sim.draw import sprites
from sim.draw.palette import GREEN, PAPER, RED
from sim.files.writing import encoded, write_atomically

COLUMNS = 10
MOST_SHOWN = 40

CELL = 160
CAPTION = 30
GAP = 6
"""In pixels."""


def write_sheet(folder: Folder) -> None:
    rows = list(islice(folder.rows(), MOST_SHOWN))
    across = CELL + GAP
    down = CELL + CAPTION
    size = (GAP + across * min(COLUMNS, len(rows)), GAP + down * math.ceil(len(rows) / COLUMNS))
    sheet = Image.new("RGB", size, PAPER)
    for index, row in enumerate(rows):
        line, column = divmod(index, COLUMNS)
        left = GAP + column * across
        top = GAP + line * down
        with Image.open(folder.path / row["file_name"]) as picture:
            sheet.paste(ImageOps.fit(picture, (CELL, CELL)), (left, top))
        word, colour = ("stands", GREEN) if row["stands"] else ("falls", RED)
        caption = sprites.text(f"{word} by {abs(row['tipping_margin']):.1f}°", 15, colour, bold=True)
        sheet.paste(caption, (left + (CELL - caption.width) // 2, top + CELL + 2), caption)
    write_atomically(folder.path / SHEET, encoded(sheet, "png"))
