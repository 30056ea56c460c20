"""Learning environments, described in docs/environments.md. Importing this registers teeter/Stack-v0."""

from sim.errors import needs

with needs("rl", "sim.envs"):
    import gymnasium

    from sim.envs.race import race_env

__all__ = ["race_env"]

gymnasium.register("teeter/Stack-v0", "sim.envs.stack:StackEnv", max_episode_steps=12)
