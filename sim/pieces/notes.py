"""What an import tells its user."""

from typing import NamedTuple


class Note(NamedTuple):
    """Something that was assumed, dropped or repaired."""

    text: str
    routine: bool = False
    """It is usual, and no cause for a warning."""
