"""Scenario files. `format` checks one, `scenario` prepares it, and `runner` plays it and checks its expectations.

`write` makes new ones, such as those that `planning` gets from the planner.
"""
