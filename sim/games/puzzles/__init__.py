"""Puzzles. `puzzle` reads one and proves it, `game` plays it, `goal` judges it, `hint` helps, and `making` writes one."""
