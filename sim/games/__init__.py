"""The stacking games, with no window: they take commands, and advance a tick at a time.

`registry` lists every game, the jungle race in `sim.race` included, and says how to add one.
"""
