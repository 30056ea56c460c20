"""How each game is shown. A stacking game is a `PlayScreen` with its own camera and cards."""
