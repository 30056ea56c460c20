"""The jungle race, one decision at a time."""

from random import Random
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from sim.errors import spelling
from sim.race.actions import MoveBy, TouchFigure
from sim.race.driver import Driver, Phase
from sim.race.rules import COCONUTS, FACES, SQUARES, IllegalMoveError, State, all_figures
from sim.race.story import board_text

PASS = 0
RATTLE = 1
MOVE = 2
"""The action that moves by a 1. Those for the other dice follow it."""
TOUCH = 8
"""The action that touches the tiger. Those for the monkeys follow it."""

ABSENT = -1
"""Observed for a tiger that is off the board, and while no figure has been touched."""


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
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(len(start.homes))]
        self._start = start
        self._seeds = Random()
        self._action_count = TOUCH + len(all_figures(start))
        self.action_spaces = {agent: spaces.Discrete(self._action_count) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self.possible_agents}

    def _new_observation_space(self) -> spaces.Dict:
        largest = max(self._start.squares, self._start.coconuts_to_win)
        shape = _observation(self._start, seat=0, asking=False).shape
        return spaces.Dict(
            observation=spaces.Box(ABSENT, largest, shape, np.int8),
            action_mask=spaces.Box(0, 1, (self._action_count,), np.int8),
        )

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds.seed(int(seed))
        self.game = Driver(self._start, self.possible_agents, self._seeds.random())
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._select_next_agent()

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        mask = np.zeros(self._action_count, np.int8)
        if agent == self.agent_selection:
            mask[self._legal_actions()] = 1
        seat = self.possible_agents.index(agent)
        asking = self.game.phase is Phase.RATTLE
        return {"observation": _observation(self.game.state, seat, asking), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or action not in self._legal_actions():
            raise IllegalMoveError(f"Action {action} is not legal now. Choose one that the action mask allows.")
        self._act(int(action))
        if self.game.state.over:
            self._end_episode()
        self._select_next_agent()

    def _legal_actions(self) -> list[int]:
        match self.game.phase:
            case Phase.RATTLE:
                return [PASS, RATTLE]
            case Phase.TOUCH:
                return [TOUCH + figure for figure in self.game.state.figures()]
            case Phase.MOVE:
                return [MOVE + die - 1 for die in self.game.state.usable_dice()]
        return []

    def _act(self, action: int) -> None:
        if action >= TOUCH:
            self.game.do(TouchFigure(action - TOUCH))
        elif action >= MOVE:
            self.game.do(MoveBy(action - MOVE + 1))
        else:
            self.game.decide(self.game.seat, rattles=action == RATTLE)

    def _select_next_agent(self) -> None:
        self.game.play_chance()
        self.agent_selection = self.possible_agents[self.game.seat]

    def _end_episode(self) -> None:
        """A win terminates it. The turn limit only truncates it, so a learner may still value the last position."""
        winner = self.game.state.winner
        if winner is None:
            self.truncations = dict.fromkeys(self.agents, True)
            return
        self.terminations = dict.fromkeys(self.agents, True)
        losers = len(self.agents) - 1
        self.rewards = dict.fromkeys(self.agents, -1 / losers)
        self.rewards[self.agents[winner]] = 1.0
        self._accumulate_rewards()

    def render(self) -> str | None:
        return board_text(self.game.state) if self.render_mode else None

    def close(self) -> None:
        """It holds nothing."""


def _observation(state: State, seat: int, asking: bool) -> np.ndarray:
    """Squares count from the observer's tree-house, and seats from the observer's."""
    players = len(state.homes)

    def from_home(square: int) -> int:
        return (square - state.homes[seat]) % state.squares

    numbers = []
    for offset in range(players):
        other = (seat + offset) % players
        numbers.append(from_home(state.homes[other]))
        numbers += [from_home(square) for square in state.monkeys[other]]
        numbers += [state.coconuts[other], state.crocodiles[other]]
    numbers.append(ABSENT if state.tiger is None else from_home(state.tiger))
    numbers.append((state.roller - seat) % players)
    numbers.append((state.mover - seat) % players)
    numbers += [asking, state.rattled]
    numbers += [state.dice.count(face) for face in FACES]
    numbers.append(state.to_use)
    numbers.append(ABSENT if state.touched is None else state.touched)
    _tiger, *monkeys = all_figures(state)
    numbers += [_progress(state, monkey) for monkey in monkeys]
    return np.array(numbers, np.int8)


def _progress(state: State, monkey: int) -> int:
    """What one of the mover's monkeys has done in this roll."""
    if monkey in state.resting:
        return 2
    return 1 if monkey in state.moved else 0
