"""Playing the jungle race: what people click and press, and what they are shown."""

import math
from collections.abc import Sequence
from functools import partial

from sim.race.driver import Driver
from sim.race.record import save_record
from sim.race.rules import COLOURS, TIGER, all_figures, square_ahead
from sim.race.story import ending
from sim.window.app import App, Screen
from sim.window.render.colours import BLUE, GREEN, RED, WHITE
from sim.window.render.jungle import scene
from sim.window.render.jungle.cut_outs import cut_out
from sim.window.render.jungle.places import figure_place, square_centre
from sim.window.screens.race_pace import PacedRace, rounds
from sim.window.screens.race_rules import RaceRulesMenu
from sim.window.screens.saving import free_path
from sim.window.ui.buttons import Button
from sim.window.ui.canvas import Canvas
from sim.window.ui.flourish import draw_flourish
from sim.window.ui.race_cards import draw_cards, draw_news, rattle_button, room_between_cards
from sim.window.ui.race_dice import die_centre, draw_dice

RATTLE_KEYS = "zqpn"
"""The corners of the keyboard that match those of the board, clockwise from the lower left."""

FIGURE_KEYS = {"t": TIGER, "1": 1, "2": 2, "3": 3}

NEAR_ENOUGH = 42.0
"""A click may miss the middle of a figure by this much (points)."""


class RaceScreen(Screen):
    def __init__(self, app: App, players: Sequence[str], easy: bool = False) -> None:
        super().__init__(app)
        self._again = partial(RaceScreen, app, players, easy)
        self._easy = easy
        self.race = PacedRace(app, players, easy=easy)
        self._rattle_keys: dict[int, str] = {}
        """Of the people, by seat."""
        start = self.game.start
        for seat, home in enumerate(start.homes):
            if seat not in self.race.bots:
                corner = 4 * home // start.squares
                self._rattle_keys[seat] = RATTLE_KEYS[corner]

    @property
    def game(self) -> Driver:
        return self.race.game

    @property
    def has_hands(self) -> bool:
        return not self.game.state.over

    def update(self, seconds: float) -> None:
        self.race.update(seconds)

    def aim_camera(self, seconds: float) -> None:
        scene.aim_camera(self.app.camera)

    # What a person does

    def key(self, name: str) -> bool:
        race = self.race
        for seat, key in self._rattle_keys.items():
            if name == key:
                self.app.attempt(partial(race.rattle, seat))
                return True
        if name in ("left", "right") and race.persons_turn and self.game.state.to_use:
            race.tray.pick_next(self.game.state, leftwards=name == "left")
        elif name == "enter" and race.tray.picked is not None:
            self.app.attempt(partial(self._choose_die, race.tray.picked))
        elif name in FIGURE_KEYS:
            self.app.attempt(partial(self._choose_figure, FIGURE_KEYS[name]))
        else:
            return False
        return True

    def press(self, button: str) -> bool:
        """On a figure, or on where a figure would land if none of the mover's stands there."""
        state = self.game.state
        figures = self._targets()
        for figure in all_figures(state):
            figures[figure_place(state, state.mover, figure)] = figure
        nearest = min(figures, key=self._distance_from_pointer)
        if button == "left" and self._distance_from_pointer(nearest) < NEAR_ENOUGH:
            self.app.attempt(partial(self._choose_figure, figures[nearest]))
        return True

    def scroll(self, notches: float) -> bool:
        return True

    def _distance_from_pointer(self, at: complex) -> float:
        """Of the middle of a figure that stands there (points)."""
        middle = self.app.camera.on_screen((at.real, at.imag + 4, 14))
        return math.dist(self.app.devices.pointer, middle)

    def _choose_die(self, index: int) -> None:
        """It moves the touched figure, if there is one."""
        unused = self.race.tray.unused(self.game.state)
        if self.race.persons_turn and index in unused:
            self.race.tray.picked = index
            if self.game.state.touched is not None:
                self.race.move(unused[index])

    def _choose_figure(self, figure: int) -> None:
        """It is touched, and moves too if it is clear by which die."""
        self.race.settle_rattles()
        if not self.race.persons_turn:
            return
        state = self.game.state
        die = self._intended_die()
        if state.touched != figure:
            forward_dice = [pips for _, pips in state.touch(figure).moves()]
            can_go = bool(forward_dice) if die is None else die in forward_dice
            if self._easy and not can_go:
                self.app.tell("That monkey cannot go there. Try a figure with a ring.", RED)
                return
            self.race.touch(figure)
        if die is not None:
            self.race.move(die)

    def _intended_die(self) -> int | None:
        """The pips of the die that is picked, or those that all unused dice show."""
        state = self.game.state
        if len(set(state.dice)) == 1:
            return state.dice[0]
        return self.race.tray.picked_pips(state)

    # Hints for small children

    def _hinted(self) -> set[int]:
        """The figures that can move, by the die that is picked if one is."""
        if not (self._easy and self.race.persons_turn):
            return set()
        picked = self.race.tray.picked_pips(self.game.state)
        return {figure for figure, pips in self.game.state.moves() if picked is None or pips == picked}

    def _targets(self) -> dict[complex, int]:
        """Where they would land. Of several on one square, the first is shown."""
        state = self.game.state
        picked = self.race.tray.picked_pips(state)
        if picked is None:
            return {}
        targets: dict[complex, int] = {}
        for figure in sorted(self._hinted()):
            square = square_ahead(state, figure, picked)
            targets.setdefault(square_centre(square, state.squares), figure)
        return targets

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        race = self.race
        state = self.game.state
        scene.draw_scene(canvas, race.animation, race.clock, lit=self._hinted())
        draw_cards(canvas, race.animation.state_at(race.clock), race.names, self._rattle_keys, bottom=canvas.height)
        if race.since_end is not None:
            self._draw_end(canvas, race.since_end)
            return
        tumbling = race.animation.tumbling(race.clock)
        if state.to_use or not race.at_rest:
            draw_dice(canvas, race.tray, state, tumbling)
        if race.persons_turn and state.to_use:
            self._draw_choices(canvas)
        elif race.persons_turn:
            self._draw_roll_button(canvas)
        for seat in self._rattle_keys:
            if state.crocodiles[seat]:
                canvas.buttons.append(rattle_button(canvas, state, seat, partial(race.rattle, seat)))
        draw_news(canvas, race.news)
        self._draw_help(canvas)
        canvas.button("Rules", 40, canvas.height / 2, self._show_rules, width=56, height=56, icon="question")

    def _draw_roll_button(self, canvas: Canvas) -> None:
        _, y = die_centre(canvas, 0)
        x = canvas.width / 2
        canvas.button("Roll", x, y, self.race.roll, width=220, height=70, colour=GREEN, key="space", size=28)

    def _draw_choices(self, canvas: Canvas) -> None:
        state = self.game.state
        for index in self.race.tray.unused(state):
            x, y = die_centre(canvas, index)
            canvas.buttons.append(Button(f"die {index + 1}", x, y, 70, 80, partial(self._choose_die, index)))
        hinted = self._hinted()
        for figure in state.figures():
            at = figure_place(state, state.mover, figure)
            x, y = canvas.on_screen((at.real, at.imag - 18, 0))
            canvas.card(x, y, 24, 24, WHITE, radius=12, rim=GREEN if figure in hinted else "", shadow=2)
            canvas.text(_label(figure), x, y, 14, bold=True)
        for at, figure in self._targets().items():
            x, y = canvas.on_screen((at.real, at.imag, 0))
            canvas.card(x, y, 36, 36, GREEN, radius=18, rim=WHITE, shadow=3)
            canvas.text(_label(figure), x, y, 18, WHITE, bold=True)

    def _draw_help(self, canvas: Canvas) -> None:
        x = canvas.width / 2
        prompt = self._movers_prompt() if self.race.persons_turn else self._rattle_prompt()
        if prompt:
            canvas.notice(prompt, x, canvas.height - 62, 18, BLUE, bold=True, room=room_between_cards(canvas))
        monkeys = " ".join(_label(figure) for figure in all_figures(self.game.state) if figure != TIGER)
        canvas.notice(f"← → die · {monkeys} T figure · Esc pause", x, canvas.height - 22, 13)

    def _movers_prompt(self) -> str:
        state = self.game.state
        colour = COLOURS[state.mover]
        if not state.to_use:
            return f"{colour}, it is your turn."
        if state.touched is None:
            prompt = f"{colour}: click a die, then a figure."
            return f"{prompt} {state.to_use} to go." if state.to_use > 1 else prompt
        return "Touched means moved: click a die." if state.moves() else "It must go back. Click a die to spend."

    def _rattle_prompt(self) -> str:
        keys = [key.upper() for seat, key in self._rattle_keys.items() if seat in self.game.undecided]
        if keys and self.race.at_rest:
            return f"Want it? Click your crocodile, or press {' or '.join(keys)}!"
        return ""

    def _draw_end(self, canvas: Canvas, since: float) -> None:
        race = self.race
        state = self.game.state
        x = canvas.width / 2
        y = canvas.height / 2
        canvas.card(x, y + 30, 500, 380, radius=32, shadow=10)
        if state.winner is not None:
            canvas.portrait(cut_out("monkey", state.winner), x - 70, y - 86, 128)
            canvas.icon("cup", x + 64, y - 84, 110)
        canvas.text(ending(state, race.names), x, y + 2, 20, bold=True, room=460)
        if race.is_best:
            canvas.text(f"★ The shortest race yet: {rounds(state)} rounds", x, y + 32, 18, GREEN, bold=True)
        tile = partial(canvas.tile, width=146, height=130, size=16)
        tile("Play again", x, y + 130, lambda: self.app.show(self._again()), colour=GREEN, icon="again")
        tile("Save this game", x + 158, y + 130, self._save, icon="save")
        tile("Main menu", x - 158, y + 130, self.app.go_home, icon="home")
        if race.is_cheered and state.winner is not None:
            draw_flourish(canvas, f"{COLOURS[state.winner]} wins!", since, y=64)

    def _show_rules(self) -> None:
        self.app.show(RaceRulesMenu(self.app, self))

    def _save(self) -> None:
        path = free_path("race", ".teeter")
        save_record(path, [self.game])
        self.app.tell(f"Saved as {path}. Find it under Watch.")


def _label(figure: int) -> str:
    return "T" if figure == TIGER else str(figure)
