"""A ruling in a few words, for the window and for pictures alike."""

from collections.abc import Set

from sim.referee.rules import Rule


def need_only_stand(rules: Set[Rule]) -> bool:
    """Such a pile is not called legal or illegal."""
    return rules <= {Rule.STANDING}


def verdict(rules: Set[Rule], *, legal: bool) -> str:
    if need_only_stand(rules):
        return "It stands" if legal else "It does not stand"
    return "A legal tower" if legal else "Not legal"
