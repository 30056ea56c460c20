"""Numbers as they are printed."""


def tidy(number: float) -> float:
    """To a thousandth, and never minus zero."""
    return round(number, 3) + 0.0
