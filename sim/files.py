"""Reading users' files with errors that they can act on, and writing files whole or not at all."""

import codecs
import errno
import gzip
import io
import os
import re
import shutil
import tomllib
import uuid
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import pydantic
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from sim.errors import TeeterError, at, spelling, suggest

LARGEST_FILE = 5_000_000
"""In bytes: a thousand times a usual scenario."""

LONGEST_NAME = 200

GZIP = b"\x1f\x8b"

FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]


def tidy_name(name: str) -> str:
    if not (name := name.strip()) or len(name) > LONGEST_NAME or re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", name):
        raise ValueError(f"write a name of 1 to {LONGEST_NAME} characters, on one line.")
    return name


Name = Annotated[str, AfterValidator(tidy_name)]


def one_of(known: Any, kind: str) -> BeforeValidator:
    """For a key whose value is one of a few known words."""

    def check(word: object) -> str:
        try:
            return spelling(str(word), known, kind)
        except TeeterError as error:
            raise ValueError(str(error)) from None

    return BeforeValidator(check)


def version(newest: int) -> BeforeValidator:
    """For the `format` key of a file."""

    def check(number: object) -> object:
        if type(number) is not int or number < 1:
            raise ValueError(f"{number!r} is no format. Write format = {newest}.")
        if number > newest:
            raise ValueError(f"this file has format {number}, and this Teeter reads up to {newest}. Upgrade Teeter.")
        return number

    return BeforeValidator(check)


class Table(pydantic.BaseModel):
    """A TOML table. It is immutable, and knows all its keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: object) -> object:
        # A newer format may well have new keys: its own message is the useful one.
        if isinstance(table, Mapping) and not ("format" in cls.model_fields and cls._other_format(table)):
            for key in table:
                if key not in cls.model_fields:
                    raise ValueError(f"unknown key '{key}'. {suggest(str(key), cls.model_fields)}")
        return table

    @classmethod
    def _other_format(cls, table: Mapping[str, Any]) -> bool:
        number = table.get("format")
        return isinstance(number, int) and number > cls.model_fields["format"].default

    @classmethod
    def read(cls, table: object) -> Self:
        """Check a table as TOML gives it."""
        try:
            return cls.model_validate(table)
        except pydantic.ValidationError as errors:
            raise TeeterError(_explain(errors.errors()[0])) from None


def _explain(error: Any) -> str:
    place = "".join(f" {part + 1}" if isinstance(part, int) else f", {part}" for part in error["loc"]).lstrip(", ")
    found, limits = f"{error['input']!r:.60}", error.get("ctx", {})
    match error["type"]:
        case "value_error":
            problem = str(limits["error"])
        case "missing":
            problem = "this is missing. Add it."
        case "finite_number":
            problem = f"{found} is not a finite number. Write one."
        case "float_type":
            problem = f"{found} is not a number. Write one without quotes or units, such as 2.5."
        case "model_type" | "dict_type":
            problem = f"{found} is not a table. Write its keys under a heading in [single brackets]."
        case "tuple_type" | "list_type":
            problem = f"{found} is not a list. Write [a, b], or give each table a heading in [[double brackets]]."
        case "too_long":
            problem = f"there are {limits['actual_length'] or 'too many'} entries. Give at most {limits['max_length']}."
        case "too_short":
            problem = f"there are {limits['actual_length']} entries. Give at least {limits['min_length']}."
        case _:
            problem = f"{found} will not do. {error['msg'].replace('Input should', 'It should')}."
    return f"{place}: {problem}" if place else problem


def read_bytes(path: Path, largest: int = LARGEST_FILE) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except FileNotFoundError:
        raise TeeterError("there is no such file. Check its name and folder.") from None
    except OSError as error:
        raise TeeterError(f"cannot read it ({error.strerror}). Give a file that you may read.") from None
    if len(data) > largest:
        raise TeeterError(f"the file is over {largest // 10**6} MB. Check that it is the right one, or split it.")
    return data


def unpacked(data: bytes, largest: int) -> bytes:
    """The same, unless it is gzipped."""
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(largest + 1) if data.startswith(GZIP) else data
    except (EOFError, OSError, zlib.error):
        raise TeeterError("this file is cut short or damaged. Copy it again, or save it anew.") from None
    if len(data) > largest:
        raise TeeterError(f"this unpacks to over {largest // 10**6} MB. Check that it is the right file, or split it.")
    return data


def read_text(path: Path) -> str:
    if (data := read_bytes(path)).startswith(GZIP):
        raise TeeterError("this is packed, as a record is. Use `teeter replay` or `teeter view` for those.")
    try:
        return data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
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
        folders[:] = sorted(name for name in folders if name[0] != ".")
        yield from (Path(parent, name) for name in sorted(names) if name[0] != "." and name.lower().endswith(".toml"))


def require_writable(path: Path) -> None:
    """Before long work whose result is to go there."""
    try:
        nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
        writable = nearest.is_dir() == (nearest is not path) and os.access(nearest, os.W_OK)
    except OSError:
        writable = False
    if not writable:
        raise TeeterError(f"{path}: cannot write a file there. Choose another place.")


def write_atomically(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Leave either the old file or the whole new one, whatever happens."""
    target, parts = Path(os.path.realpath(path)), [data] if isinstance(data, bytes) else data
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    with at(path):
        try:
            if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
                path.write_bytes(b"".join(parts))
                return
            target.parent.mkdir(parents=True, exist_ok=True)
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
        except OSError as error:
            mend = "Make room, and try again." if error.errno in FULL else "Choose another place."
            raise TeeterError(f"cannot write it ({error.strerror}). {mend}") from None
