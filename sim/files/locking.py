"""Keeping other runs out. A lock ends with its process, however that ends."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from sim.errors import TeeterError
from sim.files.writing import writing

PATIENCE = 120
"""With other runs that are changing the same file (s)."""


@contextmanager
def own_folder(folder: Path) -> Iterator[None]:
    """For this run alone. It is made if need be."""
    lock = filelock.FileLock(folder / ".lock", timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = lock.acquire()
    except filelock.Timeout:
        raise TeeterError(f"{folder}: it is in use by another run. Let that finish, or give another folder.") from None
    except OSError as error:
        raise TeeterError(f"{folder}: cannot keep results there ({error}). Give another folder with --out.") from None
    with held:
        yield


@contextmanager
def turn_at(path: Path) -> Iterator[None]:
    """To read a file, change it and write it, while others wait. Turns may nest. The lock is a hidden file."""
    target = Path(os.path.realpath(path))
    lock = filelock.FileLock(target.parent / f".{target.name}.lock", timeout=PATIENCE, is_singleton=True)
    with writing(path):
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            held = lock.acquire()
        except filelock.Timeout:
            raise TeeterError("another run keeps it locked. Let that finish, and try again.") from None
    with held:
        yield
