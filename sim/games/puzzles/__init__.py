"""Puzzles. `puzzle` reads and proves one, `game` plays it, `goal` judges, `hint` helps, and `making` writes one."""
