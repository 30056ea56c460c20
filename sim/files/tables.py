"""Checking the tables of users' files, with errors that name the key and say how to fix it."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Any, Self

import pydantic
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from sim.errors import TeeterError, spelling, suggest

LONGEST_NAME = 200

UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")

Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]


def tidy_name(name: str) -> str:
    name = name.strip()
    if not name or len(name) > LONGEST_NAME or UNPRINTABLE.search(name):
        raise ValueError(f"write 1 to {LONGEST_NAME} characters, on one line.")
    return name


Name = Annotated[str, AfterValidator(tidy_name)]


def _path_as_text(name: object) -> object:
    return os.fspath(name) if isinstance(name, os.PathLike) else name


FileName = Annotated[str, Field(pattern=r"^[^\x00]+$"), BeforeValidator(_path_as_text)]


def one_of(known: Collection[str], kind: str) -> BeforeValidator:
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
            raise ValueError(f"{number!r} is not a format. Write format = {newest}.")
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
        if isinstance(table, Mapping) and not cls.is_newer(table):
            for key in table:
                if key not in cls.model_fields:
                    raise ValueError(f"unknown key '{key}'. {suggest(str(key), cls.model_fields)}")
        return table

    @classmethod
    def is_newer(cls, table: Mapping[str, Any]) -> bool:
        if "format" not in cls.model_fields:
            return False
        number = table.get("format")
        return isinstance(number, int) and number > cls.model_fields["format"].default

    @classmethod
    def read(cls, table: object) -> Self:
        """Check a table as TOML gives it."""
        try:
            return cls.model_validate(table)
        except pydantic.ValidationError as errors:
            raise TeeterError(_explain(errors.errors()[0])) from None

    def replace(self, **keys: object) -> Self:
        """A checked copy, with these keys changed."""
        return self.read(dict(self) | keys)


def _explain(error: Any) -> str:
    """One of pydantic's errors, in our words."""
    place = _place(error["loc"])
    found = f"{error['input']!r:.60}"
    limits = error.get("ctx", {})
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
            problem = f"{found} is not allowed. {error['msg'].replace('Input should', 'It should')}."
    return f"{place}: {problem}" if place else problem


def _place(location: Sequence[str | int]) -> str:
    """Such as "step 2, angle", for ("step", 1, "angle")."""
    place = ""
    for part in location:
        if isinstance(part, int):
            place += f" {part + 1}"
        else:
            place += f", {part}"
    return place.lstrip(", ")
