"""Letting phones and tablets join: the link, its QR code, and who is here."""

from functools import partial

import numpy as np
import segno
from PIL import Image

from sim.draw.colours import BLUE, FAINT, GREEN, PAPER, RED, TEAL
from sim.window.app import App
from sim.window.dialogs import BOTTOM_ROW, WIDTH, Menu
from sim.window.server import MOST_GUESTS, Browser, Server
from sim.window.ui.canvas import Canvas
from sim.window.ui.players import draw_player


def open_sharing(app: App) -> None:
    if not isinstance(app.screen, SharingMenu):
        app.show(SharingMenu(app, app.screen))


class SharingMenu(Menu):
    title = "Phones"
    icon = "phone"
    colour = TEAL

    def _start(self) -> None:
        self.app.server = Server()

    def _stop(self, server: Server) -> None:
        server.close()
        self.app.server = None

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        server = self.app.server
        canvas.card(x, top + 236, WIDTH, 480, radius=26, shadow=0)
        if server is None:
            self.draw_go_button(canvas, "Let them join", self._start, icon="phone")
            canvas.icon("phone", x, top + 130, 170, TEAL)
            canvas.text("Play on a phone or a tablet, with nothing to install.", x, top + 280, 28, bold=True)
            words = "It must be on the same Wi-Fi as this computer. Only those who get the link can join."
            canvas.paragraph(words, x, top + 340, 620, 22)
            return
        canvas.painting(_paint_code, x - 236, top + 200, 370, server.link)
        canvas.text("Point a camera at this, or type the link.", x - 236, top + 402, 18, bold=True, room=360)
        canvas.text(server.link, x, top + 446, 22, BLUE, bold=True, room=WIDTH - 30)
        guests = [browser for browser in server.browsers if not browser.is_host]
        for row in range(MOST_GUESTS):
            y = top + 62 + 92 * row
            if row < len(guests):
                self._draw_guest(canvas, server, guests[row], row, x, y)
            else:
                canvas.text("Room for one more", x + 200, y, 20, FAINT)
        if self.app.host.browser is None:
            stop = partial(self._stop, server)
            canvas.button(
                "Stop sharing", x + 305, top + BOTTOM_ROW, stop, width=270, height=76, colour=RED, icon="stop"
            )

    def _draw_guest(self, canvas: Canvas, server: Server, guest: Browser, row: int, x: float, y: float) -> None:
        draw_player(canvas, x + 4, y, 64, seat=row + 1)
        canvas.text(guest.name, x + 46, y - 10, 22, bold=True, room=160, from_left=True)
        canvas.text("is here" if guest.is_connected else "has dropped out", x + 46, y + 18, 16, FAINT, from_left=True)
        label, colour = ("Plays", GREEN) if guest.plays else ("Watches", PAPER)
        canvas.button(
            label, x + 282, y, partial(setattr, guest, "plays", not guest.plays), width=124, height=64, colour=colour
        )
        send_away = partial(server.send_away, guest)
        canvas.button("Send away", x + 388, y, send_away, width=64, height=64, colour=RED, icon="door")


def _paint_code(size: int, link: str) -> Image.Image:
    """In whole pixels, with the quiet margin that a camera needs."""
    is_light = ~np.pad(np.array(segno.make_qr(link).matrix, bool), 3)
    side = size // len(is_light) * len(is_light)
    return Image.fromarray(is_light).resize((side, side), Image.Resampling.NEAREST)
