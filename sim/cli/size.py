"""The option --size."""

import re
from typing import Annotated

import typer

from sim.errors import TeeterError

SHORTEST_SIDE = 100
LONGEST_SIDE = 4096
"""Of a window or a picture, in pixels."""

Size = Annotated[str | None, typer.Option(metavar="WxH", help="In pixels, such as 1280x720.")]


def read_size(text: str | None, shortest: int = SHORTEST_SIDE) -> tuple[int, int] | None:
    if text is None:
        return None
    if match := re.fullmatch(r"(?P<width>\d{1,4}) ?[xX×] ?(?P<height>\d{1,4})", text):
        size = (int(match["width"]), int(match["height"]))
        if min(size) >= shortest and max(size) <= LONGEST_SIDE:
            return size
    mend = f"Write two numbers from {shortest} to {LONGEST_SIDE}, such as 1280x720."
    raise TeeterError(f"--size {text} will not do. {mend}")
