"""The rules of the stacking games, with no window. Each is a `play.table.Tabletop`; `free_play` is the simplest.

`registry` lists every game, including the jungle race in `sim.race`, and says how to add one.
"""
