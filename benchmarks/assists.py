"""Whether the places that the ghost, hints and bots call safe are; whether hints win a coin; what a drag disturbs."""

from benchmarks.fixtures.rig import Rig, bots_places, forecasts, hinted_places, shove_of_a_drag
from sim.play.assistant import Assists

TOWERS = 120
MESSES = 30
GAMES = 15
MOVES = 7
"""Of each game: as many as stay on the pile in a usual one."""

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


def hints():
    answers = [answer for seed in range(MESSES) for answer in hinted_places(seed)]
    return {
        "places": len(answers),
        "stayed": sum(stayed for _, stayed in answers),
        "ghost_agreed": sum(said is True for said, _ in answers),
        "ghost_differed": sum(said is False for said, _ in answers),
    }


def bots():
    answers = [stayed for seed in range(GAMES) for stayed in bots_places(seed, MOVES)]
    return {"places": len(answers), "stayed": sum(answers)}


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
    return {
        "ghost": ghost(),
        "hints": hints(),
        "bots": bots(),
        "coins": {"messes": MESSES, "won": won},
        "lifting_over": drags(),
    }
