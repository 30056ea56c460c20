"""Playing the jungle race."""

import math
from collections.abc import Sequence
from functools import partial
from random import Random

from sim.race.actions import MoveBy, TouchFigure
from sim.race.bots import HUMAN
from sim.race.driver import Driver, Phase
from sim.race.record import save_record
from sim.race.rules import COLOURS, TIGER, State, require_may_rattle, square_ahead
from sim.race.story import ending, tell
from sim.window import jungle
from sim.window.app import App, Screen
from sim.window.jungle import Step
from sim.window.render.colours import BLUE, GREEN, RED, WHITE
from sim.window.screens.saving import free_path
from sim.window.ui.buttons import Button
from sim.window.ui.canvas import Canvas

RATTLE_KEYS = "zqpn"
"""The corners of the keyboard that match those of the board, clockwise from the lower left."""

RATTLING, TOUCHING = (1.0, 2.2), (1.7, 2.8)
"""A bot rattles, or touches a figure, so long after the dice lie still (s): as a quick person would."""

GENTLY = 2.0
"""With small children, bots take this many times as long over both."""

PAUSE = 0.6
"""Before anything else that a bot does (s), so that people can follow."""

NEAR_ENOUGH = 42.0
"""A click may miss the middle of a figure by this much (points)."""


class RaceScreen(Screen):
    def __init__(self, app: App, players: Sequence[str], easy: bool = False, number: int = 0) -> None:
        super().__init__(app)
        self._again = partial(RaceScreen, app, players, easy, number + 1)
        self.game = Driver(State.new(len(players)), players, (app.options.seed, number))
        self._easy = easy
        self._bots = {seat: self.game.new_bot(kind) for seat, kind in enumerate(players) if kind != HUMAN}
        self._names = [
            f"{COLOURS[seat]} computer" if seat in self._bots else COLOURS[seat] for seat in range(len(players))
        ]
        start = self.game.start
        self._keys = [
            RATTLE_KEYS[4 * home // start.squares] * (seat not in self._bots) for seat, home in enumerate(start.homes)
        ]
        self._reflexes = Random(app.options.seed)
        self._step, self._clock = Step(self.game.state, None, self.game.state), 0.0
        self._roll: list[int] = []
        self._spent: list[int] = []
        self._chosen: int | None = None
        """Which of the three dice the person has picked."""
        self._rattles: dict[int, float] = {}
        """When each seat rattles, in seconds after the dice lie still."""
        self._patience, self._news = PAUSE, ""

    @property
    def has_hands(self) -> bool:
        return not self.game.state.over

    @property
    def _waited(self) -> float:
        """Since all came to rest. Negative while something still moves."""
        return self._clock - self._step.seconds

    @property
    def _persons_turn(self) -> bool:
        return self._waited >= 0 and self.game.state.mover not in self._bots and self.game.phase is not Phase.OVER

    def _show(self) -> None:
        """Begin to show the action that has just been taken."""
        before, action, after = self._step.after, self.game.actions[-1], self.game.state
        self._step, self._clock, self._patience, self._rattles = Step(before, action, after), 0.0, PAUSE, {}
        self._news = tell(before, action, after, self._names) or self._news
        if before.touched is not None or after.mover != before.mover:
            self._chosen = None

    def roll(self) -> None:
        self.game.roll()
        self._show()
        state, slow = self.game.state, GENTLY if self._easy else 1
        self._roll, self._chosen, self._spent = [*state.dice, state.to_use], None, []
        self.app.tell("")
        self._rattles = {
            seat: slow * self._reflexes.uniform(*RATTLING)
            for seat in self.game.undecided
            if seat in self._bots and self._bots[seat].rattles(state, seat)
        }
        if set(self.game.undecided) - {state.roller}:
            self._patience = slow * self._reflexes.uniform(*TOUCHING)
        self.app.sound("clack")

    def aim_camera(self, seconds: float) -> None:
        jungle.aim_camera(self.app.camera)

    def update(self, seconds: float) -> None:
        self._settle_rattles()
        step, state, before = self._step, self.game.state, self._clock
        self._clock += seconds
        if any(before < jungle.HOP * (hop + 1) <= self._clock for hop in range(step.hops)):
            self.app.sound("clack", 0.4)
        if before < step.seconds <= self._clock and step.before.touched is not None:
            if state.coconuts != step.before.coconuts:
                self.app.sound("coin")
            elif not step.hops or _at_home(state) > _at_home(step.before):
                self.app.sound("oops")
        if (
            state.mover in self._bots
            and self.game.phase is not Phase.OVER
            and min(self._rattles.values(), default=math.inf) > self._waited >= self._patience
        ):
            if self.game.phase is Phase.ROLL:
                self.roll()
            else:
                self._play(*self._bots[state.mover].choose(state))

    def _settle_rattles(self) -> None:
        """The earliest counts, and the lot settles a tie."""
        if self._rattles and (earliest := min(self._rattles.values())) <= self._waited:
            for seat, when in self._rattles.items():
                self.game.decide(seat, rattles=when == earliest)
            self.game.draw_lot()
            self._show()
            self.app.sound("rattle")

    def _play(self, figure: int, die: int) -> None:
        self.game.do(TouchFigure(figure))
        self._show()
        self._move(die)

    def _move(self, die: int) -> None:
        self.game.do(MoveBy(die))
        self._spent += [] if self._chosen is None else [self._chosen]
        self._show()

    def _dice(self) -> list[int | None]:
        return jungle.unused(self._roll[:3], self.game.state, self._spent)

    @property
    def _picked(self) -> int | None:
        """The pips of the die that the person has picked."""
        return None if self._chosen is None else self._dice()[self._chosen]

    def choose_die(self, index: int) -> None:
        if self._persons_turn and (die := self._dice()[index]):
            self._chosen = index
            if self.game.state.touched is not None:
                self._move(die)

    def touch(self, figure: int) -> None:
        self._settle_rattles()
        if not self._persons_turn:
            return
        state, dice = self.game.state, set(self.game.state.dice)
        die = self._picked or (dice.pop() if len(dice) == 1 else None)
        if state.touched != figure:
            moves = state.touch(figure).moves()
            if self._easy and not any(die in (None, pips) for _, pips in moves):
                self.app.tell("That monkey cannot go there. Try a figure with a ring.", RED)
                return
            self.game.do(TouchFigure(figure))
            self._show()
        if die:
            self._move(die)

    def key(self, name: str) -> bool:
        if name in self._keys:
            if self._waited >= 0:
                self.app.attempt(lambda: self._rattle(self._keys.index(name)))
        elif (
            name in ("left", "right")
            and (free := [n for n, die in enumerate(self._dice()) if die])
            and self._persons_turn
        ):
            free = free[:: 1 if name == "right" else -1]
            self._chosen = free[(free.index(self._chosen) + 1) % len(free)] if self._chosen in free else free[0]
        elif name == "enter" and self._chosen is not None:
            self.app.attempt(partial(self.choose_die, self._chosen))
        elif name in ("t", "1", "2", "3"):
            self.app.attempt(partial(self.touch, TIGER if name == "t" else int(name)))
        else:
            return False
        return True

    def _rattle(self, seat: int) -> None:
        require_may_rattle(self.game.state, seat)
        self._rattles.setdefault(seat, self._waited)

    def _hinted(self) -> set[int]:
        """For small children: the figures that can move, by the die that is picked if one is."""
        moves = self.game.state.moves() if self._easy and self._persons_turn else []
        return {figure for figure, pips in moves if self._picked in (None, pips)}

    def _targets(self) -> dict[complex, int]:
        """Where they would land. Of several on one square, the first is shown."""
        state, die = self.game.state, self._picked
        return {jungle.spot(square_ahead(state, f, die), state.squares): f for f in sorted(self._hinted())[::-1] if die}

    def press(self, button: str) -> bool:
        """On a figure, or on where a figure would land if none of the mover's stands there."""
        state = self.game.state
        places = self._targets() | {jungle.place(state, (state.mover, f)): f for f in range(len(state.monkeys[0]) + 1)}

        def miss(at: complex) -> float:
            return math.dist(self.app.devices.pointer, self.app.camera.on_screen((at.real, at.imag + 4, 14)))

        if button == "left" and miss(nearest := min(places, key=miss)) < NEAR_ENOUGH:
            self.app.attempt(partial(self.touch, places[nearest]))
        return True

    def scroll(self, notches: float) -> bool:
        return True

    def draw(self, canvas: Canvas) -> None:
        state, resting = self.game.state, self._waited >= 0
        jungle.draw_board(canvas, self._step, self._clock, self._hinted())
        jungle.draw_players(canvas, state if resting else self._step.before, self._names, self._keys)
        x = canvas.width / 2
        if state.over and resting:
            self._draw_end(canvas)
            return
        if state.to_use or not resting:
            tumbling = -self._waited * self._step.rolled
            jungle.draw_dice(
                canvas, self._dice() if state.to_use else [None] * 3, self._roll[3], tumbling, self._chosen
            )
        if self._persons_turn:
            self._draw_choices(canvas)
        if self._news and (resting or not self._step.rolled):
            canvas.notice(self._news, x, 34, 17, bold=True, room=canvas.width - 540)
        if prompt := self._prompt():
            canvas.notice(prompt, x, canvas.height - 62, 18, BLUE, bold=True, room=canvas.width - 540)
        legend = f"← → die · {' '.join('123'[: len(state.monkeys[0])])} T figure · Esc pause"
        canvas.notice(legend, x, canvas.height - 22, 13)

    def _prompt(self) -> str:
        state = self.game.state
        if not self._persons_turn:
            people = [seat for seat in self.game.undecided if seat not in self._bots and self._waited >= 0]
            return f"Want this roll? Rattle with {' or '.join(self._keys[s].upper() for s in people)}!" * bool(people)
        if not state.to_use:
            return f"{COLOURS[state.mover]}, it is your turn."
        if state.touched is None:
            return f"{COLOURS[state.mover]}: click a die, then a figure." + f" {state.to_use} to go." * (
                state.to_use > 1
            )
        return "Touched means moved: click a die." if state.moves() else "It must go back. Click a die to spend."

    def _draw_choices(self, canvas: Canvas) -> None:
        state = self.game.state
        if not state.to_use:
            x, y = canvas.width / 2, jungle.die_at(canvas, 0)[1]
            canvas.button("Roll", x, y, self.roll, width=220, height=70, colour=GREEN, key="space", size=28)
            return
        for index, die in enumerate(self._dice()):
            if die:
                action = partial(self.choose_die, index)
                canvas.buttons.append(Button(f"die {index + 1}", *jungle.die_at(canvas, index), 70, 80, action, ""))
        for figure in state.figures():
            x, y = jungle.on_screen(canvas, jungle.place(state, (state.mover, figure)) - 18j)
            canvas.card(x, y, 24, 24, WHITE, radius=12, rim=GREEN if figure in self._hinted() else "", shadow=2)
            canvas.text(str(figure or "T"), x, y, 14, bold=True)
        for at, figure in self._targets().items():
            x, y = jungle.on_screen(canvas, at)
            canvas.card(x, y, 36, 36, GREEN, radius=18, rim=WHITE, shadow=3)
            canvas.text(str(figure or "T"), x, y, 18, WHITE, bold=True)

    def _draw_end(self, canvas: Canvas) -> None:
        x, y = canvas.width / 2, canvas.height / 2
        canvas.card(x, y, 440, 300, radius=28, shadow=10)
        canvas.text(ending(self.game.state, self._names), x, y - 105, 26, GREEN, bold=True, room=410)
        canvas.button("Play again", x, y - 36, lambda: self.app.show(self._again()), colour=GREEN)
        canvas.button("Save this game", x, y + 30, self._save)
        canvas.button("Main menu", x, y + 96, self.app.go_home)

    def _save(self) -> None:
        save_record(path := free_path("race", ".teeter"), [self.game])
        self.app.tell(f"Saved as {path}. Find it under Watch.")


def _at_home(state: State) -> int:
    return sum(team.count(home) for team, home in zip(state.monkeys, state.homes, strict=True))
