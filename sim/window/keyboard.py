"""Naming keys for their places, and finding what the layout prints on them. pyglet names them by their letters."""

import ctypes
import sys
from collections.abc import Callable
from typing import Any

import pyglet

ROWS = {
    0x02: "1 2 3 4 5 6 7 8 9 0 minus equal",
    0x10: "q w e r t y u i o p bracketleft bracketright",
    0x1E: "a s d f g h j k l semicolon apostrophe grave",
    0x2B: "backslash z x c v b n m comma period slash",
}

PLACES = {code: name for first, row in ROWS.items() for code, name in enumerate(row.split(), first)}
"""The keys that layouts change, by a PC's scan codes."""

MAC_ROWS = {
    0x00: "a s d f h g z x c v",
    0x0B: "b q w e r y t 1 2 3 4 6 5 equal 9 7 minus 8 0 bracketright o u bracketleft i p",
    0x25: "l j apostrophe k semicolon backslash comma slash n m period",
    0x32: "grave",
}
"""The same keys, in runs of Apple's codes."""

X11_OFFSET = 8
"""From a scan code to X11's key code."""

X11_CODE_PAGES = {0: "latin-1", 1: "iso8859-2", 2: "iso8859-3", 3: "iso8859-4", 6: "koi8-u"}
"""By the high byte of a key symbol, the code page that its low byte is in."""

LAST_DRAWN = "\u052f"
"""The window's font has the Latin, Greek and Cyrillic letters. Keyboards for other scripts have Latin ones too."""

ALIASES = {"return": "enter", "num_enter": "enter"}


class Keyboard:
    def name(self, symbol: int | None) -> str:
        """Of the key that pyglet reports so. Empty, if pyglet does not know it."""
        if symbol is None:
            return ""
        name = pyglet.window.key.symbol_string(symbol).lower().lstrip("_")
        return ALIASES.get(name, name)

    def typed(self, key: str, text: str) -> None:
        """That key, with no other, has just given that text."""

    def printed(self) -> dict[str, str]:
        """In the present layout. The digits' keys go by their digits, even where those need Shift."""
        characters = self._characters()
        return {
            key: character.upper()[0] if character != "ß" else character
            for key, character in characters.items()
            if character.strip() and character.isprintable() and character <= LAST_DRAWN and not key.isdigit()
        }

    def _characters(self) -> dict[str, str]:
        return {}


def keyboard_of(window: Any) -> Keyboard:
    keyboards: dict[str, Callable[[], Keyboard]] = {"darwin": MacKeyboard, "win32": WindowsKeyboard}
    return keyboards[sys.platform]() if sys.platform in keyboards else X11Keyboard(window)


def _symbol(name: str) -> int:
    return int(getattr(pyglet.window.key, f"_{name}" if name.isdigit() else name.upper()))


class X11Keyboard(Keyboard):
    """pyglet keeps key codes to itself, so this steps in where it turns one into a symbol."""

    def __init__(self, window: Any) -> None:
        self._display = window._x_display  # noqa: SLF001
        self._library = ctypes.CDLL("libX11.so.6")
        self._library.XkbKeycodeToKeysym.restype = ctypes.c_ulong
        # A remote server may number its keys in another way. They then keep their letters.
        has_pc_codes = self._symbol_at(0x1C, group=0) == pyglet.window.key.RETURN
        self._places = PLACES if has_pc_codes else {}
        self._by_letter = window._event_text_symbol  # noqa: SLF001
        window._event_text_symbol = self._by_place  # noqa: SLF001

    def _by_place(self, event: Any) -> tuple[str | None, int]:
        text, symbol = self._by_letter(event)
        name = self._places.get(event.xkey.keycode - X11_OFFSET)
        return text, _symbol(name) if name else symbol

    def _symbol_at(self, code: int, group: int) -> int:
        return int(self._library.XkbKeycodeToKeysym(self._display, code + X11_OFFSET, group, 0))

    def _characters(self) -> dict[str, str]:
        core_keyboard = 0x100
        state = (ctypes.c_ubyte * 32)()  # An XkbStateRec, which begins with the number of the layout in use.
        self._library.XkbGetState(self._display, core_keyboard, state)
        return {name: _character(self._symbol_at(code, group=state[0])) for code, name in self._places.items()}


def _character(symbol: int) -> str:
    page, byte = divmod(symbol, 256)
    return bytes([byte]).decode(X11_CODE_PAGES[page], "ignore") if page in X11_CODE_PAGES else ""


class WindowsKeyboard(Keyboard):
    """Windows says which virtual key the layout has put in each place."""

    TO_VIRTUAL_KEY = 1
    TO_CHARACTER = 2

    def __init__(self, map_key: Callable[[int, int], int] | None = None) -> None:
        self._map_key = map_key or vars(ctypes)["windll"].user32.MapVirtualKeyW

    def name(self, symbol: int | None) -> str:
        for code, name in PLACES.items():
            virtual_key = self._map_key(code, self.TO_VIRTUAL_KEY)
            if virtual_key and symbol == self._reported(virtual_key):
                return name
        return super().name(symbol)

    def _reported(self, virtual_key: int) -> int:
        """As pyglet does: by a character that it has a name for, or else by number."""
        character = self._map_key(virtual_key, self.TO_CHARACTER)
        if chr(virtual_key).isalnum() and chr(virtual_key).isascii():
            return ord(chr(virtual_key).lower())
        return character if ord(" ") < character <= ord("~") else pyglet.window.key.user_key(virtual_key)

    def _characters(self) -> dict[str, str]:
        virtual_keys = {name: self._map_key(code, self.TO_VIRTUAL_KEY) for code, name in PLACES.items()}
        # The high bits mark a dead key.
        return {name: chr(self._map_key(key, self.TO_CHARACTER) & 0xFFFF) for name, key in virtual_keys.items()}


class MacKeyboard(Keyboard):
    """pyglet looks a key's code up in a table before it asks for its letter. Each letter is learnt as it is typed."""

    def __init__(self) -> None:
        from pyglet.libs.darwin.quartzkey import keymap

        for first, row in MAC_ROWS.items():
            keymap.update(enumerate(map(_symbol, row.split()), first))
        self._learnt: dict[str, str] = {}

    def typed(self, key: str, text: str) -> None:
        if key in PLACES.values():
            self._learnt[key] = text

    def _characters(self) -> dict[str, str]:
        return self._learnt
