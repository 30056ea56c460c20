"""How often a random agent and the planner succeed in the two environments, and how fast these step."""

import time
from functools import cache
from random import Random

import gymnasium

import sim
from sim import race
from sim.envs import race_env
from sim.rates import Rate

FACES = ("tiger", "goose", "octopus", "squirrel", "?")
SHAKY = {"x": 1, "angle": 3}


@cache
def plan(bottom, top):
    """The planner's steps for a roll, as actions."""
    actions = []
    for step in sim.solve(bottom=FACES[bottom], top=FACES[top]).scenario["step"]:
        animal = FACES.index(step["place"])
        facing = int("yaw" in step)
        actions.append({"animal": animal, "x": step.get("x", 0), "angle": step.get("angle", 0), "facing": facing})
    return actions


def planner(_, seen):
    return plan(*seen["roll"])[seen["placed"].sum()]


def at_random(env, seen):
    """Any animal that is still to be placed, anywhere."""
    action = env.action_space.sample()
    action["animal"] = env.action_space["animal"].sample(1 - seen["placed"])
    return action


def stack(agent, episodes, noise=None):
    """How often it succeeds, and the steps a second, leaving out the agent's own time."""
    env = gymnasium.make("teeter/Stack-v0", noise=noise)
    env.action_space.seed(0)
    successes = 0
    steps = 0
    seconds = 0.0
    for seed in range(episodes):
        seen, _ = env.reset(seed=seed)
        over = False
        while not over:
            action = agent(env, seen)
            start = time.process_time()
            seen, _, terminated, truncated, info = env.step(action)
            seconds += time.process_time() - start
            steps += 1
            over = terminated or truncated
        successes += info["is_success"]
    return f"{in_words(successes, episodes)}; {steps / seconds:.0f} steps a second"


class AnyAction:
    """It races as an agent does that samples the action mask: it may even touch a monkey that must go back."""

    def __init__(self, seed):
        self._rng = Random(seed)

    def rattles(self, state, seat):
        return self._rng.choice([False, True])

    def choose(self, state):
        figure = self._rng.choice(state.figures())
        return figure, self._rng.choice(state.touch(figure).usable_dice())


def wins_against_strong(games):
    wins = 0
    for seed in range(games):
        agent = AnyAction(seed)
        players = [agent, "strong"] if seed % 2 == 0 else ["strong", agent]
        wins += race.play(players, seed=seed).state.winner == players.index(agent)
    return in_words(wins, games)


def race_steps_a_second(games):
    """With the observations, and the sampling of their masks."""
    env = race_env()
    for seat, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seat)
    steps = 0
    start = time.process_time()
    for seed in range(games):
        env.reset(seed=seed)
        for agent in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            over = terminated or truncated
            env.step(None if over else env.action_space(agent).sample(seen["action_mask"]))
            steps += 1
    return round(steps / (time.process_time() - start))


def in_words(successes, trials):
    return f"{successes} of {trials}: {Rate(successes, trials)}"


def measure():
    return {
        "random": stack(at_random, 1000),
        "planner": stack(planner, 200),
        "planner_shaky": stack(planner, 200, SHAKY),
        "race_random_against_strong": wins_against_strong(200),
        "race_steps_per_s": race_steps_a_second(20),
    }
