"""How PyBullet is set up. With its own defaults no tower of such small pieces stands. See docs/physics.md."""

UNIT = 4.0
"""One engine unit (mm); masses are in grams. Bullet's fixed tolerances suit objects some ten units long."""

MARGIN = 0.001 * UNIT
"""Bullet pads every hull by this (mm), so hulls are shrunk by as much. It rounds their corners: with a larger unit,
pieces that are wedged on corners slip."""

TICK = 1 / 60
"""Whatever watches or steers the world does so this often (s)."""

STEP = TICK / 8
"""The longest physics step (s). Longer is faster, but towers creep and verdicts go wrong."""

STRIDE = 0.4
"""Steps shorten until nothing moves further in one (mm), for that is how deep a falling piece can sink in."""

SMALL_STRIDE = 0.014
"""A piece smaller than an animal strides at most this share of its reach, or it sinks in as it tumbles."""

SHORTEST_STEP = TICK / 512
"""Keeps to the stride up to 12 m/s, well past the highest drop (s)."""

RELEASE = 0.05
"""Fingers give up a piece's weight over this time (s). A sudden load topples towers that would stand."""

FEEL = 1e-4
"""A piece is tipped each way by twice this (radians) to find its contacts: far too little to matter otherwise."""

GRAZE = 0.01
"""A piece that is lowered brushes past what overlaps it by less (mm), so that an exact fit slides in."""

LOOKAHEAD = 8.0
"""A piece that is lowered looks this far ahead (mm). Further means fewer looks, each at more convex parts."""

ABYSS = 60.0
"""A piece this far below the table top (mm) is lost, and no longer simulated."""

ITERATIONS, MOST_ITERATIONS = 64, 1000
"""Of the solver, in one step. With 50, towers near their friction limit sag and disagree with statics."""

GIVE = 1e-5
"""Contacts yield a little (Bullet's CFM × grams): 0.003 mm under the weight of all the pieces. So contact points
share a load. Without it, those that the solver has just unloaded keep their friction, and animals slide 2° late."""

ENGINE = {
    # Start each step from nearly all of the last one's forces. With the default tenth, stacks creep;
    # with all, the solver's leftover error builds up until a stack of twelve blocks shakes itself apart.
    "warmStartingFactor": 0.94,
    # The share by which one step brings back a contact that has strayed from where friction holds it.
    "frictionERP": 0.1,
    # Stop iterating once no contact's speed changes by 0.1 mm/s. At 1 mm/s, verdicts go wrong.
    "solverResidualThreshold": (0.1 / UNIT) ** 2,
    # Solve contacts in an order that does not depend on what the engine did before.
    "deterministicOverlappingPairs": 1,
    # Forget a contact that has opened or slid by this share of a part's size. More swallows bounces and drags on a
    # sliding piece; less lets a tumbling one sink in.
    "contactBreakingThreshold": 0.005,
    # Slower impacts (30 mm/s) do not bounce: one step's gravity alone gives 20 mm/s.
    "restitutionVelocityThreshold": 30 / UNIT,
    # Meshes are cached by their path, which says nothing of a temporary file.
    "enableFileCaching": 0,
}

BODY = {
    # Static friction holds a contact where it began. Without this, towers creep until they fall.
    "frictionAnchor": 1,
    "linearDamping": 0,
    "angularDamping": 0,
}


def push_out(pieces: int) -> float:
    """The share of an overlap that one step undoes. Less lets towers sag; this much would rock a tall stack."""
    return 0.08 if pieces <= 8 else 0.04


def iterations(masses: list[float]) -> int:
    """The solver passes weight down slowly through many pieces, and from a heavy piece through a light one."""
    effort = max(1, (len(masses) / 8) ** 2, max(masses) / min(masses) / 3)
    return min(MOST_ITERATIONS, round(ITERATIONS * effort))
