"""What all record files share: gzipped JSON whose key `teeter` says what it holds."""

import gzip
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.errors import TeeterError, at
from sim.files.reading import GZIP, read_bytes, unpacked
from sim.files.writing import write_atomically

LARGEST_RECORD = 300_000_000
"""Unpacked, in bytes: some 5,000 duels, or 100,000 races."""


def write_record(path: Path, record: Mapping[str, Any]) -> None:
    text = json.dumps(record, separators=(",", ":"))
    write_atomically(path, gzip.compress(text.encode(), mtime=0))


def is_record(path: Path) -> bool:
    if path.suffix.lower() == ".teeter":
        return True
    try:
        with path.open("rb") as file:
            return file.read(len(GZIP)) == GZIP
    except OSError:
        return False


def read_record(path: Path) -> dict[str, Any]:
    with at(path):
        data = unpacked(read_bytes(path, LARGEST_RECORD), LARGEST_RECORD)
        try:
            found = json.loads(data)
        except (ValueError, RecursionError):
            found = None
        if not (isinstance(found, dict) and "teeter" in found):
            raise TeeterError("this is not a Teeter record. Make one with `teeter duel --record FILE`.")
        return found
