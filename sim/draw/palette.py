"""The window's palette."""

INK = "#3b2a1e"
FAINT = "#7a6857"
PAPER = "#fffaf0"
WHITE = "#ffffff"
GREEN = "#23834f"
RED = "#cf3427"
BLUE = "#2467b5"
GOLD = "#f6c03c"


BLANK = "#e9dfcd"
"""A place that waits to be filled, by a coin or an animal."""

MATS = ("#5b9bc4", "#6fae6a")
"""Of the left and the right player."""


GLOW = "#fff0b8"


OAK = "#a9713f"


CORAL = "#d9573f"


PLUM = "#8659b5"


TEAL = "#17898f"


ORANGE = "#cf7415"


ROSE = "#c2487e"
"""Paints on which white can be read."""
