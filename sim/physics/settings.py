"""The world's clock, and how it lets pieces go. The solver's settings are in solver.py. See docs/physics.md."""

TICK = 1 / 60
"""Whatever watches or steers the world does so this often (s)."""

RELEASE = 0.05
"""Fingers give up a piece's weight over this time (s). A sudden load topples towers that would stand."""

ABYSS = 60.0
"""A piece this far below the table top (mm) is lost, and no longer simulated."""

FALL = 0.5
"""A piece that was let go on another has fallen once it is lower by this share of its reach, or on the table."""
