"""Stability experiments. A file becomes a `design`, which `run` gives to `workers` and keeps in a `store`.

What the store holds is read as `results`, put into words by `analysis`, and written as a `report`.
"""
