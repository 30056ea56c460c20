"""Finding TOML files: the bundled ones by name, and those in a user's folder by what they hold."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from sim.assets import SCENARIOS
from sim.errors import TeeterError, at, closest, suggest
from sim.files.reading import read_toml, toml_files

Kind = Literal["scenario", "race", "study", "piece set"]

Source = str | PathLike[str] | Mapping[str, Any]
"""A file's path, a bundled name, or a dictionary with a file's keys."""


def kind_of(path: Path) -> Kind:
    if not path.is_file():
        return "scenario"  # A pipe can be read only once.
    try:
        keys = read_toml(path).keys()
    except TeeterError:
        return "scenario"  # Running it will say what is wrong.
    if "race" in keys:
        return "race"
    if keys & {"scenario", "orders", "landing"}:
        return "study"
    has_only_pieces = keys - {"format"} == {"pieces"}
    return "piece set" if has_only_pieces else "scenario"


def scenarios_in(folder: str) -> list[str]:
    """The TOML files in and below a folder, but for the piece sets and studies that lie among them."""
    return [str(path) for path in toml_files(folder) if kind_of(path) in ("scenario", "race")]


def bundled(kind: Kind = "scenario") -> dict[str, Path]:
    """The studies, or else the scenarios of both games."""
    studies = set(toml_files(SCENARIOS / "studies"))
    if kind == "study":
        return {path.stem: path for path in sorted(studies)}
    return {path.stem: path for path in toml_files(SCENARIOS) if path not in studies}


def locate(name: str | PathLike[str], kind: Kind = "scenario") -> Path:
    """The file at this path, or else the bundled one of this name."""
    path = Path(name)
    ours = bundled(kind)
    try:
        if path.exists() and not path.is_dir():
            return path
        if path.is_dir() and str(name) not in ours:
            raise TeeterError(f"{name}: there is no single {kind} here, only a folder. Give a .toml file.")
    except OSError as error:
        raise TeeterError(f"{name}: cannot look there ({error.strerror}). Check the name and folder.") from None
    stem = str(name).casefold().removesuffix(".toml")
    if stem in ours:
        return ours[stem]
    advice = suggest(str(name), ours)
    if kind != "study" and not closest(str(name), ours):
        advice = "Check the path, or see `teeter run --list`."  # There are too many to name.
    raise TeeterError(f"{name}: there is no such file or bundled {kind}. {advice}")


@contextmanager
def read(source: Source, kind: Kind = "scenario") -> Iterator[tuple[Mapping[str, Any], Path]]:
    """Its table and its path, which any error inside then names."""
    if not isinstance(source, str | PathLike | Mapping):
        raise TeeterError(f"a {type(source).__name__} is not a {kind}. Give a path, a bundled name or a dict.")
    path = Path(kind) if isinstance(source, Mapping) else locate(source, kind)
    with at(path):
        table = source if isinstance(source, Mapping) else read_toml(path)
        yield table, path
