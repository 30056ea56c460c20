"""The world's clock, and how it lets pieces go. The solver's settings are in solver.py. See docs/physics.md."""

TICK = 1 / 60
"""Whatever watches or steers the world does so this often (s)."""

RELEASE = 0.05
"""Fingers give up a piece's weight over this time (s). A sudden load topples towers that would stand."""

ABYSS = 60.0
"""A piece this far below the table top (mm) is lost, and no longer simulated."""

LANDING = 100.0
"""After a faster impact (mm/s), the pile may be another: it is the speed of a drop of half a millimetre."""
