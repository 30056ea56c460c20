"""Sound, full screen, calm motion, and giving the hands other keys."""

from functools import partial

from sim.draw.colours import BLUE, MATS, PAPER, RED, TEAL
from sim.window.app import App, Screen
from sim.window.dialogs import BOTTOM_ROW, WIDTH, Menu
from sim.window.input.actions import WINDOW_KEYS, Action, Bindings, Intent, KeyMap
from sim.window.ui.canvas import Canvas, columns
from sim.window.ui.widgets import draw_switch

ACTIONS = {
    Action.UP: ("Up", "arrow-up"),
    Action.DOWN: ("Down", "arrow-down"),
    Action.LEFT: ("Left", "arrow-left"),
    Action.RIGHT: ("Right", "arrow-right"),
    Action.TAKE: ("Take", "finger"),
    Action.STOP: ("Stop", "stop"),
    Action.ANTICLOCKWISE: ("Turn left", "turn-left"),
    Action.CLOCKWISE: ("Turn right", "turn-right"),
    Action.FLIP: ("Flip", "flip"),
    Action.UPRIGHT: ("Upright", "upright"),
    Action.HINT: ("Hint", "bulb"),
    Action.OUT_OF_PLANE: ("In 3D", "cube"),
}
"""The word and the icon of each."""

ROWS = 6

HOW = "Choose a key, then press the new one."


class KeysMenu(Menu):
    title = "Keys"
    subtitle = HOW
    icon = "keys"
    colour = TEAL

    def __init__(self, app: App, came_from: Screen | None = None) -> None:
        super().__init__(app, came_from)
        self._waiting: Intent | None = None
        """For its new key."""

    def _wait(self, intent: Intent) -> None:
        self._waiting = intent
        self.subtitle = f"Press the key for {_describe(intent)}, or Esc."

    def _stop_waiting(self, news: str = HOW) -> None:
        self._waiting = None
        self.subtitle = news

    def key(self, name: str) -> bool:
        if self._waiting is None or name == "escape":
            return False
        label = self.app.devices.key_label
        if name in WINDOW_KEYS:
            self.subtitle = f"The window needs {label(name)}. Press another key, or Esc."
            return True
        key_map = KeyMap(self.app.preferences.rebound)
        other = key_map.bind(self._waiting, name)
        self.app.memory.change(rebound=key_map.rebound())
        self._stop_waiting(f"Swapped: {_describe(other)} is now {label(key_map.keys[other])}." if other else HOW)
        return True

    def back(self) -> None:
        if self._waiting:
            self._stop_waiting()
        else:
            super().back()

    def _reset(self) -> None:
        self.app.memory.change(rebound={})
        self._stop_waiting("The keys are as they were at first.")

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        for bindings, side_x, colour in zip(Bindings, columns(x, WIDTH + 10, 2), MATS, strict=True):
            canvas.card(side_x, top + 236, WIDTH / 2 - 6, 480, radius=24, rim=colour, shadow=0)
            canvas.text(f"{bindings.value.capitalize()} player", side_x, top + 28, 24, bold=True)
            for number, action in enumerate(ACTIONS):
                column, row = divmod(number, ROWS)
                self._draw_key(canvas, Intent(bindings, action), side_x - 105 + 210 * column, top + 88 + 69 * row)
        canvas.button("Reset", x + WIDTH / 2 - 55, top + BOTTOM_ROW, self._reset, width=110, height=76, size=22)

    def _draw_key(self, canvas: Canvas, intent: Intent, x: float, y: float) -> None:
        devices = self.app.devices
        word, icon = ACTIONS[intent.action]
        canvas.icon(icon, x - 58, y - 10, 30)
        canvas.text(word, x - 58, y + 18, 14)
        is_waiting = intent == self._waiting
        label = "?" if is_waiting else devices.key_label(devices.key_map.keys[intent])
        wait = partial(self._wait, intent)
        canvas.button(label, x + 38, y, wait, width=110, height=54, colour=BLUE if is_waiting else PAPER, size=20)


def _describe(intent: Intent) -> str:
    word, _ = ACTIONS[intent.action]
    return f"the {intent.bindings.value} player's {word}"


SWITCHES = {"sound": ("Sound", "sound"), "full_screen": ("Full screen", "full-screen"), "calm": ("Calm", "snail")}
"""The label and the icon of each, by its key in the preferences."""


class SettingsMenu(Menu):
    title = "Settings"
    icon = "gear"
    colour = TEAL

    def _show_keys(self) -> None:
        self.app.show(KeysMenu(self.app, self))

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        memory = self.app.memory
        for (key, (label, icon)), switch_x in zip(SWITCHES.items(), columns(x, 780, len(SWITCHES)), strict=True):
            is_on = getattr(memory.preferences, key)
            toggle = partial(memory.change, **{key: not is_on})
            draw_switch(canvas, label, icon, switch_x, top + 130, toggle, is_on=is_on, size=226)
        canvas.button("Keys", x, top + 315, self._show_keys, width=360, height=84, size=28, icon="keys")
        if memory.trouble:
            canvas.message(memory.trouble, x, top + 400, 15, RED, room=WIDTH)
