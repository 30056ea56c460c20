"""Scenario files: their format, their runner, and what they expect."""
