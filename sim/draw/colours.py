"""The colours of the window and of every picture."""

INK = "#3b2a1e"
FAINT = "#7a6857"
PAPER = "#fffaf0"
WHITE = "#ffffff"
GOLD = "#f6c03c"
GLOW = "#fff0b8"

GREEN = "#23834f"
RED = "#cf3427"
BLUE = "#2467b5"
OAK = "#a9713f"
CORAL = "#d9573f"
PLUM = "#8659b5"
TEAL = "#17898f"
ORANGE = "#cf7415"
ROSE = "#c2487e"
"""White text can be read on all of these."""

BLANK = "#e9dfcd"
"""A place that waits to be filled, by a coin or an animal."""

MATS = ("#5b9bc4", "#6fae6a")
"""Of the left and the right player."""

PLAIN = "#d4d4d4"
"""A backdrop without a room."""

# Diagrams

SKY = "#e4f1f2"
WOOD = "#b98a5c"

TABLE_TOP = "#ece0cb"
"""Paler than its edge, because pieces are seen against it."""

FIXED = "#c1915f"
"""A piece that is part of the table. Shaded, it comes close to WOOD."""
