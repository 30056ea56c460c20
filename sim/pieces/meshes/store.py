"""The user's cache folder. Each entry lies under a digest of all that made it."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from sim.errors import TeeterError
from sim.files.writing import write_atomically

METHOD = 5
"""Count this up whenever the same mesh would be shaped differently."""

MOST_BYTES = 250_000_000
"""Hundreds of the finest solids. Past this, the entries that were used longest ago are deleted."""

_unwritten: dict[Path, bytes] = {}
"""Entries that the folder would not take. Each process then makes them once."""


class Entry:
    def __init__(self, settings: object, data: bytes) -> None:
        folder = Path(os.environ.get("TEETER_CACHE") or platformdirs.user_cache_path("teeter")) / "solids"
        self._path = folder / hashlib.sha256(repr((METHOD, settings)).encode() + data).hexdigest()

    def read(self) -> bytes:
        """Empty if it is missing or damaged."""
        stored = _unwritten.get(self._path, b"")
        with suppress(OSError):
            stored = stored or self._path.read_bytes()
            os.utime(self._path)
        checksum, _, data = stored.partition(b"\n")
        return data if checksum == _checksum(data) else b""

    def write(self, data: bytes) -> None:
        stored = _checksum(data) + b"\n" + data
        try:
            write_atomically(self._path, stored)
        except TeeterError:
            _unwritten[self._path] = stored
        with suppress(OSError):  # Another process may be tidying too.
            self._forget_the_oldest()

    def _forget_the_oldest(self) -> None:
        entries = {path: path.stat() for path in self._path.parent.glob("[0-9a-f]" * len(self._path.name))}
        total = 0
        for path in sorted(entries, key=lambda path: -entries[path].st_mtime_ns):
            total += entries[path].st_size
            if total > MOST_BYTES and path != self._path:
                path.unlink()


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()
