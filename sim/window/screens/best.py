"""The best results so far."""

from sim.draw.palette import FAINT, ORANGE
from sim.window.screens.duel_aftermath import best_time_name
from sim.window.screens.menu import WIDTH, Menu, columns
from sim.window.screens.race_pace import BEST_RACE
from sim.window.ui import menu_pictures
from sim.window.ui.canvas import Canvas
from sim.window.ui.height_record import best_height_name, best_pile_name


class BestMenu(Menu):
    title = "Best"
    icon = "star"
    colour = ORANGE

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        results = [
            ("Quickest tower", menu_pictures.against_the_clock, best_time_name(self.app.options.pieces), "{:.1f} s"),
            ("Highest tower", menu_pictures.free_play, best_height_name(self.app.options.whole_set), "{:.0f} mm"),
            ("Highest pile", menu_pictures.turns, best_pile_name(self.app.options.whole_set), "{:.0f} mm"),
            ("Shortest race", menu_pictures.race, BEST_RACE, "{:.0f} rounds"),
        ]
        for (title, draw_picture, name, form), card_x in zip(results, columns(x, WIDTH, len(results)), strict=True):
            best = self.app.preferences.best.get(name)
            canvas.card(card_x, top + 244, WIDTH / len(results) - 16, 440, radius=26, shadow=0)
            draw_picture(canvas, card_x, top + 116)
            canvas.text(title, card_x, top + 216, 24, bold=True, room=186)
            if best is None:
                canvas.text("☆", card_x, top + 306, 120, FAINT)
                canvas.text("Not yet", card_x, top + 406, 24, FAINT)
            else:
                canvas.icon("star", card_x, top + 306, 110)
                canvas.text(form.format(best), card_x, top + 406, 40, bold=True, room=186)
