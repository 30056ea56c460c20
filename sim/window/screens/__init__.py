"""One screen for each mode of play, and the menus that lead to them."""
