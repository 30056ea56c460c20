"""Sets of four, in which one piece has a planted flaw."""

import math

from sim.pieces.animals import animal
from sim.pieces.sets import table


def arc(x, z, half_width, half_height, first=0, last=345, step=15):
    turns = (math.radians(degrees) for degrees in range(first, last + 1, step))
    return [[round(x + half_width * math.cos(turn), 2), round(z + half_height * math.sin(turn), 2)] for turn in turns]


def with_an_eye(outline, x, z):
    return {
        "outline": outline,
        "colour": "#d9a441",
        "paint": [{"outline": arc(x, z, 2, 2, step=45), "colour": "#222222"}],
    }


SOUND = {
    "bear": {"outline": [[0, 0], [12, 0], [14, 5], [28, 5], [30, 0], [42, 0], [42, 12], [48, 14], [48, 20], [40, 26],
                         [4, 26], [0, 20]]},
    "pig": {"outline": [[3, 0], [12, 0], [13, 4], [25, 4], [26, 0], [35, 0], [38, 8], [43, 9], [43, 16], [35, 23],
                        [5, 23], [0, 14]]},
    "hippo": {"outline": [[2, 0], [36, 0], [38, 5], [50, 5], [50, 17], [42, 19], [38, 24], [6, 24], [0, 16]]},
    "sheep": {"outline": [[4, 0], [34, 0], [36, 10], [44, 12], [44, 20], [36, 27], [4, 27], [0, 20], [0, 8]]},
}  # fmt: skip

FLAWED = {
    "round": with_an_eye(arc(0, 0, 17, 16), 5, 4),
    "pointed back": with_an_eye([[-20, 0], [20, 0], [16, 14], [0, 37], [-16, 14]], 6, 12),
    "narrow foot": with_an_eye([[-2.5, 0], [2.5, 0], [4, 8], [19, 27], [19, 32], [-19, 32], [-19, 27], [-4, 8]], 5, 24),
    "top-heavy": with_an_eye([[-6, 0], [6, 0], [5, 16], *arc(0, 30, 17, 14, -60, 240), [-5, 16]], 5, 32),
}

ODD = "odd one"


def planted(flaw):
    """The sound set, with the flawed piece in place of its second."""
    bear, _, hippo, sheep = SOUND.items()
    return dict([bear, (ODD, FLAWED[flaw]), hippo, sheep])


SETS = {flaw: planted(flaw) for flaw in FLAWED}
SETS["round, among our animals"] = {name: table(animal(name)) for name in ("tiger", "octopus", "squirrel")} | {
    ODD: FLAWED["round"]
}
SETS["sound"] = SOUND
