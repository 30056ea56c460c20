"""Scenario files. One is checked by `format`, made ready by `scenario`, played by `runner` and held to `expect`.

`write` makes new ones, such as those that `planning` gets from the planner.
"""
