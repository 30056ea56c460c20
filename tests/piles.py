"""Random piles in space, and what both judges say of them. For tests and benchmarks; it uses only public functions."""

import math

import numpy as np
import trimesh

import sim

ANIMALS = ("tiger", "goose", "octopus", "squirrel")

MOVES = 0.5
"""A pile moves if any centre of mass, or any point this far from one along a piece's axes, goes further (mm)."""

ARM = 15.0

LOOK = 0.05
"""It is looked at this often (s)."""

PATIENCE = 1.5
"""While a pile is built, each piece gets this long to come to rest (s)."""


def concave_solids(folder):
    """Writes their meshes, and gives their tables."""
    profiles = {
        "cup": [(0, 0), (14, 0), (20, 28), (17, 28), (12, 3), (0, 3)],
        "dish": [(0, 0), (12, 0), (27, 11), (24, 12), (11, 4), (0, 4)],
        "spool": [(0, 0), (17, 0), (17, 5), (7, 9), (7, 19), (17, 23), (17, 28), (0, 28)],
    }
    meshes = {name: trimesh.creation.revolve(profile, sections=20) for name, profile in profiles.items()}
    meshes["ring"] = trimesh.creation.torus(17, 5, major_sections=20, minor_sections=10)
    for name, mesh in meshes.items():
        mesh.export(folder / f"{name}.stl")
    return {name: {"mesh": str(folder / f"{name}.stl"), "unit": "mm", "up": "z"} for name in meshes}


def random_pile(rng, solids):
    """A scenario that starts with two to five pieces, each brought down on those before it.

    Some piles are as they came to rest. Most are then changed in a way that may bring them down.
    """
    count = rng.integers(2, 6)
    choices = [_random_piece(rng, solids) for _ in range(count)]
    names = [table if isinstance(table, str) else f"piece {number}" for number, (table, _) in enumerate(choices)]
    pieces = {name: table for name, (table, _) in zip(names, choices, strict=True) if not isinstance(table, str)}
    change = rng.choice(["none", "one more", "one less", "slippery", "steel"], p=[0.3, 0.2, 0.1, 0.2, 0.2])

    poses = {}
    with sim.World({"pieces": pieces, "patience": PATIENCE}) as world:
        aim = np.zeros(2)
        for number, (name, (_, turns)) in enumerate(zip(names, choices, strict=True)):
            x, y = aim + rng.normal(0, 6, 2)
            id = world.place(name, id=str(number), x=x, y=y, yaw=rng.uniform(-180, 180), **turns)
            if (change != "one more" or number < count - 1) and not world.settle():
                world.remove(id)  # It rolls away, or rocks on and on.
                world.settle()
            poses = {id: pose for id, pose in world.poses.items() if pose.z > 0}
            if poses:
                aim = np.array(max(poses.values(), key=lambda pose: pose.z).position[:2])
    if change == "one less" and len(poses) > 2:
        del poses[rng.choice(list(poses)[:-1])]
    if change == "steel" and names[-1] in pieces:
        pieces[names[-1]] = pieces[names[-1]] | {"density": 7800}
    start = [{"piece": names[int(id)], "id": id, **pose._asdict()} for id, pose in poses.items()]
    friction = rng.uniform(0.03, 0.25) if change == "slippery" else 0.45
    return {"pieces": pieces, "material": {"friction": friction}, "start": start}


def _random_piece(rng, solids):
    """Its table, or an animal's name, and how it is turned before its yaw."""
    on_its_side = {"lean": 90} if rng.random() < 0.3 else {}
    match rng.choice(["box", "cylinder", "animal", "concave"]):
        case "box":
            return {"box": rng.uniform([25, 15, 8], [70, 45, 25]).tolist()}, on_its_side
        case "cylinder":
            return {"cylinder": rng.uniform([15, 8], [45, 35]).tolist()}, on_its_side
        case "animal":
            return str(rng.choice(ANIMALS)), {"lean": 90} if rng.random() < 0.5 else {}
        case _:
            return solids[rng.choice(list(solids))], {"lean": 180} if rng.random() < 0.4 else {}


def stays_put(scenario, seconds=1.0):
    """By the simulation."""
    with sim.World(scenario) as world:
        start = _marks(world)
        while world.seconds < seconds:
            world.step(LOOK)
            if max(map(math.dist, _marks(world), start), default=0) > MOVES:
                return False
        return True


def _marks(world):
    arms = np.vstack([np.zeros(3), ARM * np.eye(3)])
    return [point for pose in world.poses.values() for point in pose.carry(arms)]


def group(balance):
    if not balance.balanced:
        return "unbalanced"
    return "2_or_more" if balance.least_tilt >= 2 else "under_2"
