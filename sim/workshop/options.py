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
    keep_background: bool | None = None
    cut: tuple[str, ...] = ()
    touching: str | None = None
    fill_holes: bool = False

    def flat_flags(self) -> list[str]:
        """Those that were given, and that only a cut-out has a use for."""
        given = {
            "--thickness": self.thickness is not None,
            "--body": self.body != 1,
            "--tolerance": self.tolerance is not None,
            "--keep-background": self.keep_background is not None,
            "--cut": bool(self.cut),
            "--touching": bool(self.touching),
            "--fill-holes": self.fill_holes,
        }
        return [flag for flag, is_given in given.items() if is_given]
