"""What a player has made: finished games and towers, and the unfinished game of each mode. All are ordinary files."""

import re
import secrets
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from sim.errors import TeeterError, at
from sim.files.reading import read_bytes
from sim.files.records import LARGEST_RECORD, read_record, write_record
from sim.files.tables import Name, Table, version
from sim.files.writing import free_path, write_atomically, writing
from sim.games.registry import Mode
from sim.jobs.pools import errands
from sim.pieces.piece import Piece
from sim.pieces.sets import find, tables
from sim.scenario import write
from sim.scenario.scenario import load
from sim.stack.layout import Layout
from sim.stack.material import Material

FORMAT = 1

LONGEST_TITLE = 48
KEY = re.compile(r" \[[0-9a-f]{8}]$")
"""A file in the album is named by its title, and then by this."""


class _UnfinishedFile(Table):
    teeter: Literal["unfinished game"] = "unfinished game"
    format: Annotated[int, version(FORMAT)] = FORMAT
    table: dict[str, Any]
    """A scenario, which has the pieces and starts as they stood."""
    set: tuple[Name, ...]
    game: dict[str, Any]


class Unfinished(NamedTuple):
    """All that it takes to go on with a game."""

    game: Table | dict[str, Any]
    """What is particular to its mode. It comes back from a file unchecked."""
    pieces: tuple[Piece, ...] = ()
    layout: Layout = ()
    material: Material | None = None

    def save(self, path: Path) -> None:
        table = write.scenario("unfinished", self.layout, self.material)
        table["pieces"] = tables(self.pieces) | table.get("pieces", {})
        game = self.game.model_dump(mode="json") if isinstance(self.game, Table) else self.game
        file = _UnfinishedFile(table=table, set=tuple(piece.name for piece in self.pieces), game=game)
        write_record(path, dict(file))

    @classmethod
    def read(cls, path: Path) -> Self:
        record = read_record(path)
        with at(path):
            file = _UnfinishedFile.read(record)
            scenario = load(file.table)
            pieces = tuple(find(name, scenario.own) for name in file.set)
        return cls(file.game, pieces, scenario.start, scenario.material)


def new_key() -> str:
    return secrets.token_hex(4)


def title_of(path: Path) -> str:
    return KEY.sub("", path.stem)


def newest_first(paths: Iterable[Path]) -> list[Path]:
    """One that cannot be looked at, as a broken link cannot, is left out."""
    saved_at = {}
    for path in paths:
        with suppress(OSError):
            saved_at[path] = path.stat().st_mtime_ns
    return sorted(saved_at, key=lambda path: (-saved_at[path], path))


class Album:
    """Another thread writes it, so that no frame waits for the disk. Without a home, it lasts as long as the window."""

    def __init__(self, home: Path | None = None, exports: Path | None = None) -> None:
        self._scratch = None if home else tempfile.TemporaryDirectory()
        home = home or Path(self._scratch.name if self._scratch else "")
        self.folder = home / "album"
        self._unfinished = home / "unfinished"
        self._exports = exports or home / "exported"
        self._errands = errands()
        self.trouble = ""
        """Why the latest thing could not be kept, for the app to tell."""

    # What is finished

    def keep(self, title: str, suffix: str, save: Callable[[Path], None], key: str = "") -> None:
        """It takes the place of anything that was kept with the same key."""
        key = key or new_key()
        words = re.sub(r"[^\w&'!,+-]+", " ", title)[:LONGEST_TITLE].strip()  # Fit for a file's name on any system.
        path = self.folder / f"{words} [{key}]{suffix}"

        def save_it() -> None:
            save(path)
            for earlier in set(self.folder.glob(f"* [[]{key}].*")) - {path}:
                self.delete(earlier)

        self._later(save_it)

    def entries(self) -> list[Path]:
        self.wait()
        return newest_first(self.folder.glob("[!.]*"))

    def delete(self, path: Path) -> None:
        with writing(path):
            path.unlink(missing_ok=True)

    def export(self, path: Path, png: bytes) -> Path:
        """A copy to give away, with its picture."""
        copy = free_path(self._exports / f"{title_of(path)}{path.suffix}")
        with at(path):
            data = read_bytes(path, LARGEST_RECORD)
        write_atomically(copy, data)
        if png:
            write_atomically(copy.with_name(f"{copy.name}.png"), png)
        return copy

    # What is not

    def set_aside(self, mode: Mode, game: Unfinished | None) -> None:
        """In place of the one before. None says that it is over."""
        self._later(partial(game.save if game else self.delete, self._path_of(mode)))

    def unfinished(self) -> list[Mode]:
        """The latest first."""
        self.wait()
        modes = {self._path_of(mode): mode for mode in Mode}
        return [modes[path] for path in newest_first(modes)]

    def take_up(self, mode: Mode) -> Unfinished:
        self.wait()
        return Unfinished.read(self._path_of(mode))

    def _path_of(self, mode: Mode) -> Path:
        return self._unfinished / f"{mode.name.lower()}.unfinished"

    # Writing

    def wait(self) -> None:
        """Until all is written."""
        self._errands.submit(lambda: None).result()

    def _later(self, errand: Callable[[], None]) -> None:
        def attempt() -> None:
            try:
                errand()
                self.trouble = ""
            except TeeterError as error:
                self.trouble = f"Your games are not being kept. {error}"

        self._errands.submit(attempt).add_done_callback(lambda done: done.result())  # A fault must not be silent.
