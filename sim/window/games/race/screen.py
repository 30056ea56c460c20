"""Playing the jungle race, and setting it up."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import cycle

from sim.draw.colours import GREEN, ORANGE, RED, TEAL, WHITE
from sim.files.tables import Table
from sim.games.registry import Mode
from sim.pieces.animals import animal
from sim.race.actions import Action as RaceAction
from sim.race.bots import BOTS, HUMAN
from sim.race.driver import Driver
from sim.race.record import RecordedGame, table_of
from sim.race.rules import COLOURS, FACES, TIGER, all_figures, square_ahead
from sim.race.story import ending
from sim.window.album import Unfinished
from sim.window.app import App, Screen
from sim.window.dialogs import WIDTH, Menu
from sim.window.games.race import scene
from sim.window.games.race.board import SHIRTS, cut_out, figure_place, square_centre
from sim.window.games.race.cards import die_centre, draw_cards, draw_dice, draw_event, draw_news, rattle_button
from sim.window.games.race.guide import RaceRulesMenu, draw_help
from sim.window.games.race.pace import PacedRace, rounds
from sim.window.input.actions import LETTERS, Action, Bindings, Intent
from sim.window.play import draw_end_buttons
from sim.window.preferences import FEWEST_RACERS
from sim.window.ui.canvas import Button, Canvas, columns
from sim.window.ui.cheering import WINNER, draw_flourish
from sim.window.ui.players import draw_player
from sim.window.ui.widgets import draw_tick, following

# The end


def draw_end(canvas: Canvas, app: App, race: PacedRace, since: float, again: Callable[[], Screen]) -> None:
    """This long (s) after the last move."""
    state = race.game.state
    x = canvas.width / 2
    y = canvas.height / 2 + 20
    canvas.card(x, y, 500, 250, radius=32, shadow=10)
    canvas.text(ending(state, race.names), x, y + 56, 20, bold=True, room=460)
    if race.is_best:
        canvas.text(f"The shortest race yet: {rounds(state)} rounds", x, y + 90, 18, GREEN, bold=True)
    if state.winner is not None:
        canvas.portrait(cut_out("monkey", state.winner), x - 70, y - 42, 128)
        canvas.icon("cup", x + 64, y - 40, 110)
        draw_flourish(canvas, f"{race.names[state.winner]} wins!", since, WINNER, is_cheered=race.is_cheered)
    draw_end_buttons(canvas, app, y + 180, again)


# What people click and press, and what they are shown

RATTLE_KEYS = "zqpn"
"""The corners of the keyboard that match those of the board, clockwise from the lower left."""

FIGURE_KEYS = {"t": TIGER, "1": 1, "2": 2, "3": 3}

NEAR_ENOUGH = 42.0
"""A click may miss the middle of a figure by this much (points)."""


class _Saved(Table):
    race: RecordedGame
    easy: bool


class RaceScreen(Screen):
    mode = Mode.RACE
    is_shared = True

    def __init__(self, app: App, players: Sequence[str], easy: bool = False, so_far: Sequence[RaceAction] = ()) -> None:
        super().__init__(app)
        self._again = partial(RaceScreen, app, players, easy)
        self._easy = easy
        self.race = PacedRace(app, players, easy=easy, so_far=so_far)
        self._rattle_keys: dict[int, str] = {}
        """Of the people, by seat."""
        start = self.game.start
        for seat, home in enumerate(start.homes):
            if seat not in self.race.bots:
                corner = 4 * home // start.squares
                self._rattle_keys[seat] = RATTLE_KEYS[corner]
        self._pointed_at: int | None = None
        """The figure that the arrows have chosen."""

    @classmethod
    def taken_up(cls, app: App, saved: Unfinished) -> "RaceScreen":
        so_far = _Saved.read(saved.game)
        return cls(app, so_far.race.players, so_far.easy, so_far.race.replay().actions)

    @property
    def progress(self) -> object:
        return len(self.game.actions) if self.game.actions and self.race.since_end is None else None

    def set_aside(self) -> Unfinished:
        return Unfinished({"race": table_of(self.game), "easy": self._easy})

    @property
    def seats(self) -> int:
        return len(self.race.people)

    @property
    def _own_keys(self) -> dict[int, str]:
        """To rattle with, for each of this viewer's seats."""
        app = self.app
        own = [seat for number, seat in enumerate(self.race.people) if app.viewer_of(number, self.seats) is app.viewer]
        return {seat: self._rattle_keys[seat] for seat in own}

    @property
    def _seats(self) -> dict[Bindings, int]:
        """Whom each gamepad or set of keys rattles for: the first two people, or both for one."""
        return dict(zip(Bindings, cycle(self._own_keys)))

    @property
    def _is_own_turn(self) -> bool:
        return self.race.persons_turn and self.game.state.mover in self._own_keys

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
        for seat, key in self._own_keys.items():
            if name == key:
                self.app.attempt(partial(self.race.rattle, seat))
                return True
        if name in FIGURE_KEYS:
            self.app.attempt(partial(self._choose_figure, FIGURE_KEYS[name]))
        return name in FIGURE_KEYS

    def act(self, intent: Intent) -> bool:
        """Sideways picks a die, up and down point at a figure, Take moves it, and Stop rattles."""
        state = self.game.state
        action = intent.action
        if action is Action.STOP and self.has_hands and intent.bindings in self._seats:
            self.app.attempt(partial(self.race.rattle, self._seats[intent.bindings]))
        elif not (self._is_own_turn and state.to_use):
            return False
        elif action in (Action.LEFT, Action.RIGHT):
            self.race.tray.pick_next(state, leftwards=action is Action.LEFT)
        elif action in (Action.UP, Action.DOWN):
            self._point_at_next(backwards=action is Action.UP)
        elif action is Action.TAKE:
            self.app.attempt(self._take)
        else:
            return False
        return True

    def _point_at_next(self, *, backwards: bool = False) -> None:
        """The monkeys come first."""
        figures = sorted(self.game.state.figures(), key=lambda figure: figure == TIGER)
        if backwards:
            figures.reverse()
        self._pointed_at = following(figures, self._pointed_at)

    def _take(self) -> None:
        """Until there is both a die and a figure, it offers the one that is missing."""
        state = self.game.state
        tray = self.race.tray
        if tray.picked is None:
            tray.pick_next(state, leftwards=False)
        elif state.touched is not None:
            self._choose_die(tray.picked)
        elif self._pointed_at is None or self._pointed_at not in state.figures():
            self._point_at_next()
        else:
            self._choose_figure(self._pointed_at)

    def press(self, button: str) -> bool:
        """On a figure, or on where a figure would land if none of the mover's stands there."""
        figure = self._figure_under_pointer(self._targets() if self._intended_die() else {})
        touched = self.game.state.touched
        if button == "left" and figure is not None:
            self.app.attempt(partial(self._choose_figure, figure))
        elif button == "left" and touched is not None and self._is_own_turn:
            self._move_to_pointer(touched)
        return True

    def _move_to_pointer(self, figure: int) -> None:
        state = self.game.state
        for index, pips in self.race.tray.unused(state).items():
            landing = square_centre(square_ahead(state, figure, pips), state.squares)
            if (figure, pips) in state.moves() and self._distance_from_pointer(landing) < NEAR_ENOUGH:
                self._choose_die(index)
                return

    def _figure_under_pointer(self, targets: Mapping[complex, int]) -> int | None:
        state = self.game.state
        figures = {**targets, **{figure_place(state, state.mover, figure): figure for figure in all_figures(state)}}
        nearest = min(figures, key=self._distance_from_pointer)
        return figures[nearest] if self._distance_from_pointer(nearest) < NEAR_ENOUGH else None

    def scroll(self, notches: float) -> bool:
        return True

    def _distance_from_pointer(self, at: complex) -> float:
        """Of the middle of a figure that stands there (points)."""
        middle = self.app.camera.on_screen((at.real, at.imag + 4, 14))
        return math.dist(self.app.devices.pointer, middle)

    def _choose_die(self, index: int) -> None:
        """It moves the touched figure, if there is one."""
        unused = self.race.tray.unused(self.game.state)
        if self._is_own_turn and index in unused:
            self.race.tray.picked = index
            if self.game.state.touched is not None:
                self.race.move(unused[index])

    def _choose_figure(self, figure: int) -> None:
        """It is touched, and moves too if it is clear by which die."""
        self.race.settle_rattles()
        if not self._is_own_turn:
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
            self._pointed_at = None
        if die is not None:
            self.race.move(die)

    def _intended_die(self) -> int | None:
        """The pips of the die that is picked, or those that all unused dice show."""
        state = self.game.state
        if len(set(state.dice)) == 1:
            return state.dice[0]
        return self.race.tray.picked_pips(state)

    # What a move would do

    def _hinted(self) -> set[int]:
        """The figures that can move, by the die that is picked if one is. Only small children are shown that."""
        return {figure for figure, _ in self._moves_in_mind()} if self._easy else set()

    def _moves_in_mind(self) -> list[tuple[int, int]]:
        state = self.game.state
        picked = self._intended_die()
        return [(figure, pips) for figure, pips in state.moves() if self._is_own_turn and picked in (None, pips)]

    def _targets(self) -> dict[complex, int]:
        """Where figures would land: by the picked die, or else the one that is touched or pointed at, by any."""
        state = self.game.state
        pointed_at = (state.touched, self._pointed_at, self._figure_under_pointer({}))
        targets: dict[complex, int] = {}
        for figure, pips in self._moves_in_mind():
            if self._intended_die() or figure in pointed_at:
                targets.setdefault(square_centre(square_ahead(state, figure, pips), state.squares), figure)
        return targets

    def _draw_tigers_reach(self, canvas: Canvas) -> None:
        """With the dice that lie there, or else with any one."""
        state = self.game.state
        for pips in set(state.dice if state.to_use else FACES) if state.tiger is not None or state.to_use else ():
            at = square_centre(square_ahead(state, TIGER, pips), state.squares)
            canvas.icon("paw", *canvas.on_screen((at.real, at.imag, 0)), 34, ORANGE)

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        race = self.race
        state = self.game.state
        scene.draw_scene(canvas, race.animation, race.clock, lit=self._hinted())
        draw_cards(canvas, race.animation.state_at(race.clock), race.names, self._rattle_labels(), bottom=canvas.height)
        if race.since_end is not None:
            draw_end(canvas, self.app, race, race.since_end, self._again)
            return
        tumbling = race.animation.tumbling(race.clock)
        if state.to_use or not race.at_rest:
            draw_dice(canvas, race.tray, state, tumbling)
        if race.at_rest:
            self._draw_tigers_reach(canvas)
        with canvas.for_players():
            if self._is_own_turn and state.to_use:
                self._draw_choices(canvas)
            elif self._is_own_turn:
                self._draw_roll_button(canvas)
            for seat in self._own_keys:
                if state.crocodiles[seat]:
                    canvas.offer(rattle_button(canvas, state, seat, partial(race.rattle, seat)))
        draw_news(canvas, race.news)
        draw_event(canvas, race.animation, race.clock, canvas.height)
        draw_help(canvas, self.app.devices, race, self._rattle_labels())
        canvas.button("Rules", 40, canvas.height / 2, self._show_rules, width=56, height=56, icon="question")

    def _draw_roll_button(self, canvas: Canvas) -> None:
        _, y = die_centre(canvas, 0)
        x = canvas.width / 2
        key = Intent(LETTERS, Action.TAKE)
        canvas.button("Roll", x, y, self.race.roll, width=220, height=70, colour=GREEN, key=key, size=28, icon="die")

    def _draw_choices(self, canvas: Canvas) -> None:
        state = self.game.state
        for index in self.race.tray.unused(state):
            x, y = die_centre(canvas, index)
            choose = partial(self._choose_die, index)
            canvas.offer(Button(f"die {index + 1}", x, y, 70, 80, choose, for_mouse=True))
        hinted = self._hinted()
        for figure in state.figures():
            at = figure_place(state, state.mover, figure)
            x, y = canvas.on_screen((at.real, at.imag - 18, 0))
            canvas.card(x, y, 24, 24, WHITE, radius=12, rim=GREEN if figure in hinted else "", shadow=2)
            canvas.text(self._label(figure), x, y, 14, bold=True)
            if figure == self._pointed_at:
                canvas.icon("finger", x + 26, y - 4, 56)
        for at, figure in self._targets().items():
            x, y = canvas.on_screen((at.real, at.imag, 0))
            canvas.card(
                x, y, 54, 54, ORANGE if figure == TIGER else SHIRTS[state.mover], radius=27, rim=WHITE, shadow=3
            )
            canvas.portrait(animal("tiger") if figure == TIGER else cut_out("monkey", state.mover), x, y, 42)
            canvas.badge(self._label(figure), x + 20, y + 18, GREEN, size=26)

    def _rattle_labels(self) -> dict[int, str]:
        """What is printed on each person's gamepad button, or else on their key."""
        devices = self.app.devices
        labels = {
            seat: "" if self.app.viewer.is_small else devices.key_label(key) for seat, key in self._own_keys.items()
        }
        for bindings, seat in self._seats.items():
            if gamepad := devices.gamepad_of.get(bindings):
                labels[seat] = gamepad.label(Action.STOP)
        return labels

    def _show_rules(self) -> None:
        self.app.show(RaceRulesMenu(self.app, self))

    def _label(self, figure: int) -> str:
        return self.app.devices.key_label("t") if figure == TIGER else str(figure)


# Setting up. Each choice is remembered as it is made.

ROBOTS = {"random": "easy", "greedy": "medium", "strong": "hard"}
"""Each bot wears the face of a level of the duel."""


class RaceMenu(Menu):
    title = Mode.RACE.value
    colour = TEAL

    @property
    def _players(self) -> list[str]:
        return list(self.app.preferences.race.players)

    def _change(self, **keys: object) -> None:
        self.app.memory.change(race=self.app.preferences.race.replace(**keys))

    def _add(self) -> None:
        self._change(players=[*self._players, HUMAN])

    def _remove(self, seat: int) -> None:
        players = self._players
        del players[seat]
        self._change(players=players)

    def _change_player(self, seat: int) -> None:
        players = self._players
        players[seat] = following([HUMAN, *BOTS], players[seat])
        self._change(players=players)

    def _start(self) -> None:
        self.app.show(RaceScreen(self.app, self._players, self.app.preferences.race.easy))

    def _show_rules(self) -> None:
        self.app.show(RaceRulesMenu(self.app, self))

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        self.draw_go_button(canvas, "Start", self._start)
        lefts = columns(x, WIDTH + 6, len(COLOURS))
        seats = len(self._players)
        for seat in range(seats):
            self._draw_seat(canvas, seat, lefts[seat], top + 170)
        if seats < len(COLOURS):
            canvas.tile("Add", lefts[seats], top + 170, self._add, width=130, height=130, icon="plus")
        easy = self.app.preferences.race.easy
        wide_button = partial(canvas.button, width=428, height=112, size=26)
        wide_button("Rules", x - 222, top + 420, self._show_rules, icon="question")
        wide_button("Show the moves", x + 222, top + 420, partial(self._change, easy=not easy), icon="bulb")
        draw_tick(canvas, x + 412, top + 384, 38, is_on=easy)

    def _draw_seat(self, canvas: Canvas, seat: int, x: float, y: float) -> None:
        player = self._players[seat]
        canvas.card(x, y, 210, 336, radius=22, rim=SHIRTS[seat], shadow=0)
        canvas.portrait(cut_out("monkey", seat), x, y - 84, 144)
        label = "Person" if player == HUMAN else player.capitalize()
        canvas.tile(label, x, y + 76, partial(self._change_player, seat), width=180, height=156, size=19)
        draw_player(canvas, x, y + 56, 100, level=ROBOTS.get(player), seat=seat)
        if len(self._players) > FEWEST_RACERS:
            canvas.button("Remove", x + 76, y - 138, partial(self._remove, seat), width=40, height=40, icon="cross")
