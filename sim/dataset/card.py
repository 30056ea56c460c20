"""The dataset's card, which says how it was made."""

from collections import Counter
from pathlib import Path
from typing import Any

import jinja2

from sim.dataset.folder import CARD, Folder
from sim.dataset.judging import STILL
from sim.files.writing import write_atomically
from sim.jobs.batches import versions
from sim.stack.material import Material


def counts(folder: Folder) -> dict[str, Any]:
    """What `teeter dataset --json` prints."""
    standing = sum(row["stands"] for row in folder.rows())
    return {
        "towers": folder.towers,
        "stand": standing,
        "fall": folder.towers - standing,
        "left_out": folder.left_out(),
        "splits": dict(Counter(row["split"] for row in folder.rows())),
    }


def write_card(folder: Folder) -> None:
    template = jinja2.Template(Path(__file__).with_name("card.md").read_text("utf-8"), keep_trailing_newline=True)
    facts = {"recipe": folder.recipe, "material": Material(), "still": STILL, "versions": versions()}
    write_atomically(folder.path / CARD, template.render(counts(folder) | facts).encode())
