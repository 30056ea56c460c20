"""Plain numbers: as they are printed, and kept within bounds."""


def tidy(number: float) -> float:
    """To a thousandth, and never minus zero."""
    return round(number, 3) + 0.0


def clamp(number: float, lowest: float, highest: float) -> float:
    return min(max(number, lowest), highest)
