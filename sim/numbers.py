"""Plain numbers: as they are printed, and kept within bounds."""


def tidy(number: float, digits: int = 3) -> float:
    """Rounded, and never minus zero."""
    return round(number, digits) + 0.0


def clamp(number: float, lowest: float, highest: float) -> float:
    return min(max(number, lowest), highest)
