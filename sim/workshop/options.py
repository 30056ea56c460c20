"""What a user can say about an import."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    """The flags of `teeter piece import`. Lengths are in mm, and None leaves the choice to the importer."""

    name: str
    height: float | None = None
    thickness: float | None = None
    unit: str | None = None
    up: str | None = None
    body: int = 1
    tolerance: float | None = None
    keep_background: bool = False
    fill_holes: bool = False
