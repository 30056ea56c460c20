"""The referee against a brute-force reading of the rules, with no engine."""

import random
from collections import Counter
from itertools import combinations, pairwise, permutations, product

import pytest

from benchmarks.fixtures.shapes import block, cut
from sim.pieces.animals import ANIMALS
from sim.referee.roll import Roll
from sim.referee.rules import judge
from sim.stack.layout import Fall, Placed, Scene, Touch
from sim.stack.pose import Pose

FACES = [*ANIMALS, "?", "?"]
PIECES = {name: cut(name, block(10, 10)) for name in (*ANIMALS, "ant", "bee")}


def scene(ids, pairs, lean=0, **more):
    layout = tuple(Placed(id, PIECES[id], Pose(lean=lean)) for id in ids)
    return Scene(layout, tuple(Touch(a, b, (0, 0, 0)) for a, b in pairs), **more)


def tower(order, **more):
    return scene(sorted(order), pairwise(["table", *order]), **more)


def broken(*arguments):
    return {violation.rule for violation in judge(*arguments).violations}


def test_all_rolls_and_orders():
    allowed = []
    for big, small in product(FACES, FACES):
        legal = []
        for order in permutations(ANIMALS):
            if big == small != "?":
                obeys = big in (order[0], order[3])
            else:
                obeys = (big == "?" or order.index(big) == 0) and (small == "?" or order.index(small) == 3)
            assert broken(tower(order), Roll(big, small)) == (set() if obeys else {"dice_order"})
            legal += [order] * obeys
        assert Roll(big, small).orders() == legal
        allowed.append(len(legal))
    assert Counter(allowed) == {2: 12, 6: 16, 12: 4, 24: 4}


def test_random_contact_graphs():
    rng, seen = random.Random(1), Counter()
    for _ in range(4000):
        ids = rng.sample(list(PIECES), rng.choice([1, 2, 3, 4, 4, 5, 6]))
        pairs = {frozenset(pair) for pair in pairwise(["table", *ids])}
        pairs ^= {frozenset(pair) for pair in combinations(["table", *ids], 2) if rng.random() < 0.1}
        falls = tuple(Fall(id, "toppled", "table") for id in ids if rng.random() < 0.05)
        roll = Roll(rng.choice(FACES), "?")
        chains = [o for o in permutations(ids) if {frozenset(pair) for pair in pairwise(["table", *o])} == pairs]
        crowded = {id for id in ids if sum(id in pair and "table" not in pair for pair in pairs) > 2}
        whole = set(ANIMALS) <= set(ids)
        truth = {
            "two_neighbours": crowded,
            "one_by_one": not chains,
            "standing": falls,
            "complete": not whole,
            "dice_order": whole and chains and roll.bottom not in ("?", chains[0][0]),
        }
        touches = [rng.sample(sorted(pair), 2) for pair in sorted(map(sorted, pairs)) for _ in range(rng.randint(1, 3))]
        ruling = judge(scene(rng.sample(ids, len(ids)), touches, falls=falls), roll)
        assert {v.rule for v in ruling.violations} == {rule for rule, is_broken in truth.items() if is_broken}
        assert {v.pieces[0] for v in ruling.violations if v.rule == "two_neighbours"} == crowded
        assert ruling.order == (chains[0] if chains else None)
        assert sorted(map(sorted, ruling.contacts)) == sorted(map(sorted, pairs))
        seen.update([v.rule for v in ruling.violations] or ["legal"])
    assert len(seen) == 6


@pytest.mark.parametrize(
    ("lean", "legal"), [(29, True), (-29, True), (31, False), (-90, False), (149, False), (180, True)]
)
def test_narrow_side_allows_30_degrees(lean, legal):
    assert broken(tower(["goose"], lean=lean)) == (set() if legal else {"narrow_side"})


@pytest.mark.parametrize(
    ("seen", "roll", "pieces", "message"),
    [
        (tower(["goose"], lean=90), None, ("goose",), "The goose lies on its flat side."),
        (tower(["goose"], at_rest=False), None, ("goose",), "The tower is still moving."),
        (scene(["goose"], [], lost={"goose"}), None, ("goose",), "The goose fell off the table."),
        (tower(ANIMALS[:2]), Roll(), ANIMALS[2:], "The octopus and the squirrel are missing from the tower."),
        (tower(ANIMALS), Roll("tiger", "goose"), ("squirrel",), "goose on top, but the squirrel is on top."),
        (
            scene(ANIMALS[:3], [("table", "tiger"), ("tiger", "goose"), ("tiger", "octopus")]),
            None,
            ("goose", "octopus", "tiger"),
            "The goose and the octopus both stand on the tiger, but only one may.",
        ),
    ],
)
def test_a_violation_names_its_animals(seen, roll, pieces, message):
    violation = judge(seen, roll).violations[-1]
    assert violation.pieces == pieces
    assert violation.message.endswith(message)
