"""Sound, full screen, calm motion and keys."""

from functools import partial

from sim.draw.palette import RED, TEAL
from sim.window.screens.keys import KeysMenu
from sim.window.screens.menu import WIDTH, Menu, columns
from sim.window.ui.canvas import Canvas
from sim.window.ui.choices import draw_switch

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
