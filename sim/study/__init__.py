"""Stability experiments. A file becomes a `design`. `run` has workers build each `trial`, and keeps it in a `store`.

What the store holds is read as `results`, put into words by `analysis`, and written as a `report`.
"""
