"""Stability experiments: their trials, where they run, where they are kept, and what they found."""
