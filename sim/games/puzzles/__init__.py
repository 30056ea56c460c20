"""Puzzles. `puzzle` reads one and proves that it can be solved, `game` plays it, and `collection` keeps them."""
