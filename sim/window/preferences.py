"""What the window remembers from one day to the next."""

from pathlib import Path
from typing import Annotated

import tomlkit
from pydantic import Field, StrictBool

from sim.errors import TeeterError, at
from sim.files.reading import read_toml
from sim.files.tables import Name, Number, Table, version
from sim.files.writing import write_atomically

FORMAT = 1


class Assists(Table):
    ghost: StrictBool = True
    """The ghost shows whether the animal will stay."""
    bottom: StrictBool = True
    """A wrong bottom animal is pointed out before the call."""
    hints: StrictBool = True


class Profile(Table):
    """Of whoever plays on one side of the table."""

    name: Name | None = None
    assists: Assists = Field(default_factory=Assists)
    head_start: Annotated[Number, Field(ge=0, le=600)] = 0


class Preferences(Table):
    format: Annotated[int, version(FORMAT)] = FORMAT
    sound: StrictBool = True
    full_screen: StrictBool = False
    calm: StrictBool = False
    """Whether motion is turned down."""
    lesson_seen: StrictBool = False
    left: Profile = Field(default_factory=Profile)
    right: Profile = Field(default_factory=Profile)
    rebound: dict[Name, dict[Name, Name]] = Field(default_factory=dict)
    """For each set of keys, the actions that the player has given another key."""
    best: dict[Name, Number] = Field(default_factory=dict)
    """Best results, by what they are of."""


class Memory:
    """Preferences, and the folder in which they are kept. Without one, they last until the window closes."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self.preferences = Preferences()
        self.trouble = ""
        """Why they cannot be read or kept, for the app to tell."""
        self._path = folder and folder / "preferences.toml"
        if self._path and self._path.exists():
            try:
                with at(self._path):
                    self.preferences = Preferences.read(read_toml(self._path))
            except TeeterError as error:
                self._give_up(error)

    def change(self, **keys: object) -> None:
        self.preferences = Preferences.read(dict(self.preferences) | keys)
        if self._path:
            try:
                write_atomically(self._path, tomlkit.dumps(self.preferences.model_dump(exclude_none=True)).encode())
            except TeeterError as error:
                self._give_up(error)

    def beats_best(self, what: str, result: float, *, less_is_better: bool = False) -> bool:
        """If so, it is the new best. So is a first result."""
        best = self.preferences.best.get(what)
        if best is not None and (result >= best if less_is_better else result <= best):
            return False
        self.change(best=self.preferences.best | {what: result})
        return True

    def _give_up(self, error: TeeterError) -> None:
        self.trouble = str(error)
        self._path = None
