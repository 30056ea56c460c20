"""Whether the ghost tells the truth, hints lead to a coin, and a dragged animal leaves the others alone."""

from benchmarks.fixtures.rig import Rig, forecasts, shove_of_a_drag
from sim.play.assistant import Assists

TOWERS = 40
MESSES = 30

UNMOVED = 2.0
"""An animal that is shoved less (mm) seems to a player to be where it was."""


def ghost():
    answers = [answer for seed in range(TOWERS) for answer in forecasts(seed)]
    said_stays = [stayed for said, stayed in answers if said]
    said_falls = [not stayed for said, stayed in answers if said is False]
    return {
        "placings": len(answers),
        "said_stays": len(said_stays),
        "and_stayed": sum(said_stays),
        "said_falls": len(said_falls),
        "and_fell": sum(said_falls),
    }


def hints_win(seed):
    rig = Rig(seed, Assists(ghost=False))
    rig.make_a_mess()
    rig.follow_hints()
    return rig.would_win()


def drags():
    shoves = [shove for seed in range(MESSES) if (shove := shove_of_a_drag(seed)) is not None]
    return {"drags": len(shoves), "moved_nothing": int(sum(shove < UNMOVED for shove in shoves))}


def measure():
    won = sum(hints_win(seed) for seed in range(MESSES))
    return {"ghost": ghost(), "hints": {"messes": MESSES, "won": won}, "lifting_over": drags()}
