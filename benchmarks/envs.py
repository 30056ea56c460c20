"""How often a random agent and the planner finish the tower in teeter/Stack-v0, and a random agent wins the race."""

from functools import cache

import gymnasium

import sim
from sim.envs import race_env
from sim.envs.race import MOVE, TOUCH
from sim.pieces.animals import ANIMALS
from sim.race.bots import Strong
from sim.rates import Rate

SHAKY = {"x": 1, "angle": 3}


@cache
def plan(bottom, top):
    faces = (*ANIMALS, "?")
    return [
        {"animal": ANIMALS.index(step["place"]), "facing": int("yaw" in step)}
        | {key: step.get(key, 0) for key in ("x", "angle")}
        for step in sim.solve(bottom=faces[bottom], top=faces[top]).scenario["step"]
    ]


def planner(_, seen):
    return plan(*seen["roll"])[seen["placed"].sum()]


def at_random(env, seen):
    """Any animal that is still to be placed, anywhere."""
    return env.action_space.sample() | {"animal": env.action_space["animal"].sample(1 - seen["placed"])}


def successes(agent, episodes, noise=None):
    env, count = gymnasium.make("teeter/Stack-v0", noise=noise), 0
    env.action_space.seed(0)
    for seed in range(episodes):
        (seen, _), done = env.reset(seed=seed), False
        while not done:
            seen, _, done, _, info = env.step(agent(env, seen))
        count += info["is_success"]
    return Rate(count, episodes)


def random_wins(games):
    env, strong, wins = race_env(), Strong(None), 0
    for seed in range(games):
        env.reset(seed=seed)
        own, game = env.possible_agents[seed % 2], env.unwrapped.game
        env.action_space(own).seed(seed)
        while not game.state.over:
            agent, mask = env.agent_selection, env.last()[0]["action_mask"]
            if agent == own:
                env.step(env.action_space(own).sample(mask))
            elif mask[0]:
                env.step(int(strong.rattles(game.state, 1 - seed % 2)))
            else:
                figure, die = strong.choose(game.state)
                env.step(TOUCH + figure)
                env.step(MOVE + die - 1)
        wins += game.state.winner == seed % 2
    return Rate(wins, games)


def measure():
    rates = {
        "random": successes(at_random, 1000),
        "planner": successes(planner, 200),
        "planner_shaky": successes(planner, 200, SHAKY),
        "race_random_against_strong": random_wins(200),
    }
    return {name: f"{rate.successes} of {rate.trials}: {rate}" for name, rate in rates.items()}
