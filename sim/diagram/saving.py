"""From a figure to the bytes of a picture, or to a file."""

import io
import warnings
from pathlib import Path

from matplotlib.figure import Figure

from sim.errors import TeeterError
from sim.files.writing import write_atomically


def picture_format(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in ("png", "svg", "pdf"):
        raise TeeterError(f"{path}: cannot save a picture under this name. End it in .png, .svg or .pdf.")
    return suffix


def rendered(figure: Figure, format: str) -> bytes:
    picture = io.BytesIO()
    metadata = {"Software": None} if format == "png" else None
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # A box stands in for it.
        figure.savefig(picture, format=format, metadata=metadata)
    return picture.getvalue()


def save_figure(figure: Figure, path: Path) -> None:
    write_atomically(path, rendered(figure, picture_format(path)))
