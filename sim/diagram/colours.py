"""The colours of every flat picture."""

PAPER = "#fffdf8"
SKY = "#e4f1f2"
WOOD = "#b98a5c"
FIXED = "#c1915f"
"""A piece that is part of the table. Shaded, it comes close to WOOD."""
INK = "#33261c"
FAINT = "#7d7268"

GOOD = "#17794a"
BAD = "#c62828"
BLUE = "#1558b0"
