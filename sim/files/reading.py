"""Reading users' files, with errors that they can act on."""

import gzip
import io
import os
import re
import tomllib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import webencodings

from sim.errors import TeeterError

LARGEST_FILE = 20_000_000
"""In bytes: thousands of times a usual scenario, or twenty of the finest packed solids."""

GZIP = b"\x1f\x8b"


_inputs: ContextVar[set[Path]] = ContextVar("inputs")


@contextmanager
def protected_inputs() -> Iterator[None]:
    """Around a command: `writing` then refuses to replace any file that has been read."""
    token = _inputs.set(set())
    try:
        yield
    finally:
        _inputs.reset(token)


def count_as_input(path: Path) -> None:
    _inputs.get(set()).add(path.absolute())


def is_input(path: Path) -> bool:
    """Under any name, so links and capitals make no difference."""
    inputs = _inputs.get(set())
    return os.path.isfile(path) and any(each.exists() and each.samefile(path) for each in inputs)  # noqa: PTH113


def read_bytes(path: Path, largest: int = LARGEST_FILE) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except FileNotFoundError:
        raise TeeterError("there is no such file. Check its name and folder.") from None
    except OSError as error:
        raise TeeterError(f"cannot read it ({error.strerror}). Give a file that you may read.") from None
    count_as_input(path)
    if len(data) > largest:
        raise TeeterError(f"the file is over {largest // 10**6} MB. Check that it is the right one, or split it.")
    return data


def unpacked(data: bytes, largest: int) -> bytes:
    """The same, unless it is gzipped."""
    try:
        if data.startswith(GZIP):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(largest + 1)
    except (EOFError, OSError, zlib.error):
        raise TeeterError("this file is cut short or damaged. Copy it again, or save it again.") from None
    if len(data) > largest:
        raise TeeterError(f"this unpacks to over {largest // 10**6} MB. Check that it is the right file, or split it.")
    return data


def decoded(data: bytes, errors: str) -> str:
    """As UTF-8, unless a byte order mark says otherwise."""
    text: str = webencodings.decode(data, "utf-8", errors)[0]
    return text


def read_text(path: Path) -> str:
    data = read_bytes(path)
    if data.startswith(GZIP):
        raise TeeterError("this is compressed, like a record. Open records with `teeter replay` or `teeter view`.")
    try:
        return decoded(data, "strict")
    except UnicodeError:
        raise TeeterError("this is not UTF-8 or UTF-16 text. Save it as UTF-8.") from None


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(re.sub("\r\n?", "\n", text))
    except (ValueError, RecursionError) as error:
        raise TeeterError(f'this is not valid TOML: {error}. Write lines such as x = 2.5 or place = "goose".') from None


def toml_files(folder: str | Path) -> Iterator[Path]:
    """The TOML files in a folder and below it, in order, but for hidden ones."""
    for parent, folders, names in os.walk(folder):
        # os.walk goes on into the folders that are left in this list, in their order.
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if not name.startswith(".") and name.lower().endswith(".toml"):
                yield Path(parent, name)
