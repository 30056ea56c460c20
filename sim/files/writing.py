"""Writing files whole or not at all."""

import csv
import errno
import io
import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.errors import TeeterError, at
from sim.files.reading import is_input

if TYPE_CHECKING:
    from PIL import Image

FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
"""There is no room on the disk, in the user's quota, or in the file."""

DRAFTS = f".{'?' * 32}.part"
"""The names of what a kill may leave behind."""

NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def require_writable(path: Path) -> None:
    """Before long work whose result is to go there, and after its inputs have been read."""
    _spare_inputs(path)
    if not _is_writable(path):
        raise TeeterError(f"{path}: cannot write a file there. Choose another place.")


def _spare_inputs(path: Path) -> None:
    if is_input(Path(os.path.realpath(path))):
        raise TeeterError(f"{path}: this file is read by the same command, and would be lost. Choose another name.")


def free_path(path: Path) -> Path:
    """The first of NAME-1, NAME-2 and so on that does not exist yet."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(1))
    return next(each for each in numbered if not os.path.lexists(each))


def write_atomically(path: Path, data: bytes | Iterable[bytes], *, is_update: bool = False) -> None:
    """Leave either the old file or the whole new one, whatever happens. Only an update may replace an input."""
    if not is_update:
        _spare_inputs(path)
    parts = [data] if isinstance(data, bytes) else data
    with writing(path):
        if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
            path.write_bytes(b"".join(parts))
        else:
            _replace(Path(os.path.realpath(path)), parts)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Say in our words what goes wrong."""
    with at(path):
        try:
            yield
        except OSError as error:
            advice = "Make room, and try again." if error.errno in FULL else "Choose another place."
            raise TeeterError(f"cannot write it ({error.strerror}). {advice}") from None


def _is_writable(path: Path) -> bool:
    try:
        if path.exists():
            return not path.is_dir() and os.access(path, os.W_OK)
        nearest = next(folder for folder in path.absolute().parents if folder.exists())
        return nearest.is_dir() and os.access(nearest, os.W_OK)
    except OSError:
        return False


def _replace(target: Path, parts: Iterable[bytes]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        with draft.open("wb") as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def encoded(image: "Image.Image", kind: str, **options: Any) -> bytes:
    """The bytes of an image's file, with Pillow's options."""
    data = io.BytesIO()
    image.save(data, kind, **options)
    return data.getvalue()


def well_formed(xml: bytes) -> bytes:
    """With the characters that XML cannot hold spelt out, for a name may have any."""
    return NOT_XML.sub(lambda found: ascii(found[0]).strip("'"), xml.decode()).encode()


# CSV files in which users' text stays text

FORMULA_SIGNS = ("=", "+", "-", "@")
"""A spreadsheet takes text that begins with one of these for a formula."""

Row = Mapping[str, Any]


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Row], *, is_ascii: bool) -> None:
    # A spreadsheet needs a mark to know UTF-8, and other readers are better off without it.
    heading = _line(columns).encode("utf-8" if is_ascii else "utf-8-sig")
    lines = (_line(map(row.get, columns)).encode() for row in rows)  # One at a time, for there may be millions.
    write_atomically(path, chain([heading], lines))


def _line(values: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(map(_no_formula, values))
    return text.getvalue()


def _no_formula(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_SIGNS) else value
