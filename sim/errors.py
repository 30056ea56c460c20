"""What users are told when something is wrong, and help with wording it."""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import NamedTuple


class TeeterError(Exception):
    """Bad input or a missing facility. The message says where the problem is and how to fix it."""


class TeeterWarning(UserWarning):
    """Something was assumed about the input that its user should know."""


class Miss(NamedTuple):
    """An expectation of a scenario that did not come true."""

    key: str
    expected: str
    got: str


@contextmanager
def at(place: object) -> Iterator[None]:
    """Say where any TeeterError raised inside comes from: a file, a table or a key."""
    try:
        yield
    except TeeterError as error:
        raise TeeterError(f"{place}: {error}") from None


@contextmanager
def needs(extra: str, what: str) -> Iterator[None]:
    """Around imports that only an optional extra provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'In Teeter\'s folder, run: pip install ".[{extra}]"'
        raise TeeterError(f"{what} needs the extra '{extra}', which brings {error.name}. {advice}") from None


def folded(name: str) -> str:
    """What names are compared by: neither capitals count, nor how an accent is encoded."""
    return unicodedata.normalize("NFC", name).casefold()


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known word that this may be a slip for."""
    spellings = {folded(name): name for name in known}
    close = get_close_matches(folded(word), spellings, n=1)
    return spellings[close[0]] if close else None


def suggest(word: str, known: Iterable[str]) -> str:
    """Advice for a word that is not among the known ones."""
    names = list(dict.fromkeys(known))
    if meant := closest(word, names):
        return f"Did you mean '{meant}'?"
    return f"Choose from: {', '.join(names)}." if names else "There is none to choose from yet."


def spelling(word: str, known: Iterable[str], kind: str) -> str:
    """The known name that `word` means, whatever its capitals."""
    names = list(known)
    for name in names:
        if folded(name) == folded(word.strip()):
            return name
    raise TeeterError(f"there is no {kind} '{word}'. {suggest(word, names)}")
