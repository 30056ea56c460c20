"""A ruling in a few words, for the window and for pictures alike."""

from collections.abc import Set

from sim.referee.rules import Rule


def verdict(rules: Set[Rule], *, legal: bool) -> str:
    """A pile that need only stand is not called legal or illegal."""
    if rules <= {Rule.STANDING}:
        return "It stands" if legal else "It does not stand"
    return "A legal tower" if legal else "Not legal"
