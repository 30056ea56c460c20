"""What all record files share: gzipped JSON whose key `teeter` says what it holds."""

import contextlib
import gzip
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.errors import TeeterError, at
from sim.files import GZIP, read_bytes, unpacked, write_atomically

LARGEST = 300_000_000
"""Unpacked, in bytes: some 5,000 duels, or 100,000 races."""


def write_record(path: Path, record: Mapping[str, Any]) -> None:
    write_atomically(path, gzip.compress(json.dumps(record, separators=(",", ":")).encode(), mtime=0))


def is_record(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return path.suffix.lower() == ".teeter" or file.read(2) == GZIP
    except OSError:
        return path.suffix.lower() == ".teeter"


def read_record(path: Path) -> dict[str, Any]:
    with at(path):
        data, found = unpacked(read_bytes(path, LARGEST), LARGEST), None
        with contextlib.suppress(ValueError, RecursionError):
            found = json.loads(data)
        if not (isinstance(found, dict) and "teeter" in found):
            raise TeeterError("this is not a Teeter record. Make one with `teeter duel --record FILE`.")
        return found
