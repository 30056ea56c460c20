"""The jungle race, one decision at a time."""

from random import Random
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from sim.errors import spelling
from sim.race import Game, IllegalMoveError, State
from sim.race.rules import COCONUTS, SQUARES
from sim.race.story import board

PASS, RATTLE, MOVE, TOUCH = 0, 1, 2, 8
"""Actions. MOVE is that by a 1, followed by the other dice; TOUCH is that of the tiger, followed by the monkeys."""


def race_env(
    players: int = 2,
    *,
    squares: int = SQUARES,
    monkeys: int | None = None,
    coconuts_to_win: int = COCONUTS,
    render_mode: str | None = None,
) -> Any:
    """A PettingZoo AEC environment, with action masks."""
    if render_mode:
        spelling(render_mode, RaceEnv.metadata["render_modes"], "render mode")
    start = State.new(players, squares=squares, monkeys=monkeys, coconuts_to_win=coconuts_to_win)
    return OrderEnforcingWrapper(RaceEnv(start, render_mode))


class RaceEnv(AECEnv):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {
        "name": "teeter_race_v0",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }

    def __init__(self, start: State, render_mode: str | None) -> None:
        super().__init__()
        self._start, self._seeds, self.render_mode = start, Random(), render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(len(start.homes))]
        self._actions = TOUCH + 1 + len(start.monkeys[0])
        self.action_spaces = {agent: spaces.Discrete(self._actions) for agent in self.possible_agents}
        most, shape = max(start.squares, start.coconuts_to_win), _seen(start, 0, False).shape
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-1, most, shape, np.int8),
                action_mask=spaces.Box(0, 1, (self._actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds.seed(int(seed))
        self.game = Game(self._start, self.possible_agents, self._seeds.random())
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._to_ask: list[int] = []
        self._rattling: list[int] = []
        self._go_on()

    def _go_on(self) -> None:
        """To the next decision. After a roll, each holder of a crocodile is asked in secret."""
        if not (self.game.state.to_use or self.game.state.over):
            self.game._roll()
            self._to_ask = self.game.state.rattlers()
        if self._rattling and not self._to_ask:
            self.game._rattle(self._rattling)
            self._rattling = []
        self.agent_selection = self.possible_agents[self._to_ask[0] if self._to_ask else self.game.state.mover]

    def _legal(self) -> list[int]:
        state = self.game.state
        if self._to_ask:
            return [PASS, RATTLE]
        if state.touched is None:
            return [TOUCH + figure for figure in state.figures()]
        return [MOVE + die - 1 for die in state.usable_dice()]

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        mask = np.zeros(self._actions, np.int8)
        mask[self._legal()] = agent == self.agent_selection
        return {
            "observation": _seen(self.game.state, self.possible_agents.index(agent), bool(self._to_ask)),
            "action_mask": mask,
        }

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or action not in self._legal():
            raise IllegalMoveError(f"Action {action} is not legal now. Choose one that the action mask allows.")
        if (action := int(action)) in (PASS, RATTLE):
            self._rattling += [self._to_ask.pop(0)] * action
        elif action < TOUCH:
            self.game._move(action - MOVE + 1)
        else:
            self.game._touch(action - TOUCH)
        self.terminations = dict.fromkeys(self.agents, self.game.state.over)
        if (winner := self.game.state.winner) is not None:
            self.rewards = dict.fromkeys(self.agents, -1 / (len(self.agents) - 1)) | {self.agents[winner]: 1.0}
            self._accumulate_rewards()
        self._go_on()

    def render(self) -> str | None:
        return board(self.game.state) if self.render_mode else None

    def close(self) -> None:
        """It holds nothing."""


def _seen(state: State, seat: int, asking: bool) -> np.ndarray:
    """Squares count from the observer's tree-house, and seats from the observer's."""
    players, monkeys = len(state.homes), range(1, len(state.monkeys[0]) + 1)

    def square(at: int | None) -> int:
        return -1 if at is None else (at - state.homes[seat]) % state.squares

    numbers = []
    for other in ((seat + step) % players for step in range(players)):
        numbers += [*map(square, (state.homes[other], *state.monkeys[other]))]
        numbers += [state.coconuts[other], state.crocodiles[other]]
    numbers += [square(state.tiger), (state.roller - seat) % players, (state.mover - seat) % players]
    numbers += [asking, state.rattled]
    numbers += [*(state.dice.count(pips) for pips in range(1, 7)), state.to_use]
    numbers += [-1 if state.touched is None else state.touched]
    return np.array(numbers + [(monkey in state.moved) + (monkey in state.resting) for monkey in monkeys], np.int8)
