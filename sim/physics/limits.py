"""The range in which the simulation's verdicts have been checked. The benchmark `blocks` covers it."""

from sim.physics.world import World

MASS_RATIO = 300.0
"""Between the heaviest piece on the table and the lightest."""

LARGEST = 300.0
"""A piece's width, height or thickness (mm)."""

ROUNDING = 1.000001
"""A piece that is drawn right on a limit is within it."""


def beyond_limits(world: World) -> dict[str, str]:
    """A warning for each limit that the pieces are past, by the name of that limit."""
    pieces = {id: world.placed(id).piece for id in world.ids if not world.placed(id).fixed}
    if not pieces:
        return {}
    warnings = {}
    masses = {id: piece.mass(world.material.density) for id, piece in pieces.items()}
    heaviest = max(masses, key=masses.__getitem__)
    lightest = min(masses, key=masses.__getitem__)
    ratio = masses[heaviest] / masses[lightest]
    if ratio > MASS_RATIO * ROUNDING:
        warnings["masses"] = (
            f"'{heaviest}' is {ratio:,.0f} times as heavy as '{lightest}', and verdicts are checked only up to a ratio"
            f" of masses of {MASS_RATIO:g}. Confirm this one with `teeter balance`."
        )
    largest = max(pieces, key=lambda id: pieces[id].size)
    if pieces[largest].size > LARGEST * ROUNDING:
        warnings["size"] = (
            f"'{largest}' is {pieces[largest].size:g} mm in size, and verdicts are checked only up to {LARGEST:g} mm."
            " Scale the pieces down, or confirm this one with `teeter balance`."
        )
    if world.too_soft:
        warnings["load"] = (
            "the pile is too tall and heavy for its lightest and narrowest pieces, so the simulation may let it sag"
            " or fall when it should stand. Confirm the verdict with `teeter balance`."
        )
    return warnings
