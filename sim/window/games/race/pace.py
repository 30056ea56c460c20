"""A race against the clock: each action takes time to show, bots wait as people would, and the first rattle counts."""

import math
from collections.abc import Sequence
from functools import partial
from random import Random

from sim.race.actions import Action, MoveBy, TouchFigure
from sim.race.bots import HUMAN
from sim.race.driver import Driver, Phase
from sim.race.record import save_record
from sim.race.rules import COLOURS, Roll, State, require_may_rattle
from sim.window.app import App
from sim.window.games.race.cards import News, Tray, news_of
from sim.window.games.race.scene import HOP, Animation

RATTLE_DELAY = (1.0, 2.2)
TOUCH_DELAY = (1.7, 2.8)
"""A bot rattles, or touches a figure, so long after the dice lie still (s): as a quick person would."""

GENTLY = 2.0
"""With small children, bots take this many times as long over both."""

PAUSE = 0.6
"""Before anything else that a bot does (s), so that people can follow."""

BEST_RACE = "race rounds"
"""Its name among the best results."""


class PacedRace:
    """`animation` is the action that is being shown, and `clock` is how long ago that began (s)."""

    def __init__(self, app: App, players: Sequence[str], *, easy: bool, so_far: Sequence[Action] = ()) -> None:
        self._app = app
        seed = app.new_seed()
        self.game = Driver(State.new(len(players)), players, seed=seed)
        self.bots = {seat: self.game.new_bot(name) for seat, name in enumerate(players) if name != HUMAN}
        self.people = [seat for seat in range(len(players)) if seat not in self.bots]
        self.names = [self._name(seat) for seat in range(len(players))]
        for action in so_far:
            self.game.do(action)
        self.animation = Animation(self.game.state, None, self.game.state)
        self.clock = 0.0
        self.tray = Tray(next((action for action in reversed(so_far) if isinstance(action, Roll)), None))
        self._news: list[News] = []
        self._is_finished = False
        self.is_best = False
        """Whether a person has won it in fewer rounds than ever before."""
        self._slowness = GENTLY if easy else 1
        self._reflexes = Random(str(seed))
        self._rattle_times: dict[int, float] = {}
        """When each seat rattles, in seconds after the dice lie still."""
        self._bot_delay = PAUSE

    def _name(self, seat: int) -> str:
        if seat in self.bots:
            return f"{COLOURS[seat]} computer"
        return self._app.name_of(self.people.index(seat), len(self.people), COLOURS[seat])

    @property
    def at_rest(self) -> bool:
        return self._waited >= 0

    @property
    def persons_turn(self) -> bool:
        return self.at_rest and self.game.state.mover not in self.bots and self.game.phase is not Phase.OVER

    @property
    def news(self) -> list[News]:
        """All that has happened, but for a roll that still tumbles."""
        return self._news[:-1] if self.animation.tumbling(self.clock) else self._news

    @property
    def is_cheered(self) -> bool:
        """Unless the computer has beaten the people, or nobody has won."""
        winner = self.game.state.winner
        return winner is not None and (winner not in self.bots or len(self.bots) == len(self.names))

    @property
    def since_end(self) -> float | None:
        """In seconds, once the last move has been shown."""
        return self._waited if self._is_finished else None

    @property
    def _waited(self) -> float:
        """Since all came to rest. Negative while something still moves."""
        return self.clock - self.animation.seconds

    @property
    def _first_rattle_time(self) -> float:
        return min(self._rattle_times.values(), default=math.inf)

    # Acting

    def roll(self) -> None:
        self.game.roll()
        self._show_latest()
        state = self.game.state
        for seat in self.game.undecided:
            if seat in self.bots and self.bots[seat].rattles(state, seat):
                self._rattle_times[seat] = self._slowness * self._reflexes.uniform(*RATTLE_DELAY)
        could_be_stolen = any(seat != state.roller for seat in self.game.undecided)
        if could_be_stolen:
            self._bot_delay = self._slowness * self._reflexes.uniform(*TOUCH_DELAY)
        self._app.tell("")
        self._app.sound("clack")

    def rattle(self, seat: int) -> None:
        """It counts at the next `settle_rattles`, so that two people who rattle in one frame tie."""
        if self.at_rest:
            require_may_rattle(self.game.state, seat)
            self._rattle_times.setdefault(seat, self._waited)

    def settle_rattles(self) -> None:
        """The earliest counts, and the lot settles a tie."""
        earliest = self._first_rattle_time
        if earliest > self._waited:
            return
        for seat, time in self._rattle_times.items():
            self.game.decide(seat, rattles=time == earliest)
        self.game.draw_lot()
        if self.game.state.mover != self.game.state.roller:
            self.tray.picked = None
        self._show_latest()
        self._app.sound("rattle")

    def touch(self, figure: int) -> None:
        self.game.do(TouchFigure(figure))
        self._show_latest()

    def move(self, die: int) -> None:
        self.game.do(MoveBy(die))
        self.tray.spend_picked()
        self._show_latest()

    def _show_latest(self) -> None:
        """Begin to show the action that has just been taken."""
        action = self.game.actions[-1]
        self.animation = Animation(self.animation.after, action, self.game.state)
        self.clock = 0.0
        self._news += news_of(self.animation)
        self._rattle_times = {}
        self._bot_delay = PAUSE
        if isinstance(action, Roll):
            self.tray = Tray(action)

    # Time

    def update(self, seconds: float) -> None:
        self.settle_rattles()
        self._make_sounds(self.clock, self.clock + seconds)
        self.clock += seconds
        if self.game.state.over and self.at_rest and not self._is_finished:
            self._finish()
        if self._bot_delay <= self._waited < self._first_rattle_time:
            self._let_bot_act()

    def _finish(self) -> None:
        self._is_finished = True
        state = self.game.state
        title = "Jungle race" if state.winner is None else f"{self.names[state.winner]} wins the race!"
        self._app.album.keep(title, ".teeter", partial(save_record, games=[self.game]))
        if self.is_cheered:
            self._app.sound("fanfare")
        if state.winner is not None and state.winner not in self.bots:
            self.is_best = self._app.memory.beats_best(BEST_RACE, rounds(state), less_is_better=True)

    def _let_bot_act(self) -> None:
        bot = self.bots.get(self.game.state.mover)
        if bot is None or self.game.phase is Phase.OVER:
            return
        if self.game.phase is Phase.ROLL:
            self.roll()
        else:
            figure, die = bot.choose(self.game.state)
            self.touch(figure)
            self.move(die)

    def _make_sounds(self, start: float, end: float) -> None:
        """Of what happens between two moments of the animation."""
        animation = self.animation
        landings = [HOP * hop for hop in range(1, animation.hops + 1)]
        if any(start < landing <= end for landing in landings):
            self._app.sound("clack", 0.4)
        if isinstance(animation.action, MoveBy) and start < animation.seconds <= end:
            if animation.after.coconuts != animation.before.coconuts:
                self._app.sound("coin")
            elif not animation.hops or _monkeys_at_home(animation.after) > _monkeys_at_home(animation.before):
                self._app.sound("oops")


def rounds(state: State) -> int:
    """In each, everyone rolls once."""
    return math.ceil(state.turns / len(state.homes))


def _monkeys_at_home(state: State) -> int:
    return sum(team.count(home) for team, home in zip(state.monkeys, state.homes, strict=True))
