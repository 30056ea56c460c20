"""Keeping other runs out. A lock ends with its process, however that ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from sim.errors import TeeterError


@contextmanager
def own_folder(folder: Path) -> Iterator[None]:
    """For this run alone. It is made if need be."""
    lock = filelock.FileLock(folder / ".lock", timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise TeeterError(f"{folder}: it is in use by another run. Let that finish, or give another folder.") from None
    except OSError as error:
        raise TeeterError(f"{folder}: cannot keep results there ({error}). Give another folder with --out.") from None
    try:
        yield
    finally:
        lock.release()
