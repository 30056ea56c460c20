"""Random piles that are no chains, built on paper, and what both judges say of them. For tests and benchmarks."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

import sim
from sim.scenario.scenario import load
from sim.statics.program import UNHELD
from sim.statics.structure import spatial_structure
from tests.shapes import block

CLEAR = 2
"""A pile is clear of the edge if a tilt of this much (degrees) would not change whether it balances."""


class Site:
    """Blocks by their sides along x, y and z. They are all boxes, or all cut-outs."""

    def __init__(self, rng):
        self.rng = rng
        self.are_cutouts = rng.random() < 0.3
        self.yaw = rng.choice([0, rng.uniform(-180, 180)])
        self.friction = rng.choice([0.45, rng.uniform(0.2, 0.8)])
        self.air = rng.choice([0, 0.05, rng.uniform(0.3, 2)])
        """Between neighbours (mm): none, too little to see, or enough."""
        self.blocks = []

    def put(self, sides, x, y, bottom, *, fixed=False):
        """Gives the z of its top."""
        self.blocks.append((sides, x, y, bottom + sides[2] / 2, 0, fixed))
        return bottom + sides[2]

    def lean(self, sides, tip, angle, *, way=1):
        """A plank whose low edge is on the table, and whose high end reaches as far as x = `tip`."""
        length, _, thickness = sides
        sine, cosine = math.sin(math.radians(angle)), math.cos(math.radians(angle))
        x = tip - way * (length * cosine + thickness * sine) / 2
        self.blocks.append((sides, x, 0, (length * sine + thickness * cosine) / 2, way * angle, False))

    def scenario(self):
        pieces = {}
        start = []
        for number, (sides, x, y, z, angle, fixed) in enumerate(self.blocks):
            width, depth, height = map(float, sides)
            name = f"b{number}"
            pieces[name] = block(width, height, depth) if self.are_cutouts else {"box": [width, depth, height]}
            spot = complex(x, y) * np.exp(1j * math.radians(self.yaw))
            pose = {"x": spot.real, "y": spot.imag, "z": z, "angle": angle, "yaw": self.yaw}
            start.append({"piece": name, "fixed": bool(fixed)} | {key: float(value) for key, value in pose.items()})
        return {"rules": ["standing"], "pieces": pieces, "start": start, "material": {"friction": float(self.friction)}}


def row(site, rng):
    """Planks side by side on a base, each pushed out by its own amount. Another may lie across them."""
    count = rng.integers(2, 6)
    plank = rng.uniform([50, 12, 8], [90, 25, 18])
    pitch = plank[1] + site.air
    base = (rng.uniform(40, 90), count * pitch + 10, rng.uniform(15, 40))
    top = site.put(base, 0, 0, 0, fixed=rng.random() < 0.3)
    xs = rng.uniform(0, base[0] / 2 + 0.25 * plank[0], count)
    for number, x in enumerate(xs):
        site.put(plank, x, (number - (count - 1) / 2) * pitch, top)
    if rng.random() < 0.3:
        site.put((15, count * pitch, 10), xs.mean(), 0, top + plank[2])


def wall(site, rng):
    """Courses of bricks, each set off from the last. A brick needs one under it, and some are left out."""
    brick = rng.uniform([30, 15, 10], [50, 25, 18])
    pitch = brick[0] + site.air
    xs = pitch * np.arange(rng.integers(2, 5))
    for course in range(rng.integers(2, 5)):
        for x in xs:
            site.put(brick, x - pitch, 0, course * brick[2])
        above = np.unique(np.append(xs, xs[0] - pitch)) + rng.uniform(0.15, 0.85) * pitch
        is_borne = abs(above[:, None] - xs).min(axis=1) < 0.9 * brick[0]
        xs = above[is_borne & (rng.random(len(above)) < 0.75)]
        if not len(xs):
            break


def bridge(site, rng):
    """A deck on two piers, with one or two loads somewhere on it."""
    pier = rng.uniform([8, 15, 20], [25, 35, 60])
    span = pier[0] + rng.uniform(5, 50)
    for x in (-span / 2, span / 2):
        site.put(pier, x, 0, 0)
    deck = (span + rng.uniform(40, 110), rng.uniform(15, 40), rng.uniform(4, 10))
    x = rng.uniform(-20, 20)
    top = site.put(deck, x, rng.uniform(-4, 4), pier[2])
    for way in (1, -1)[: rng.integers(1, 3)]:
        load = rng.uniform(15, 40, 3)
        site.put(load, x + way * rng.uniform(load[0] / 2, deck[0] / 2), rng.uniform(-5, 5), top)


def crossed(site, rng):
    """Layers of three, each across the last, with blocks missing."""
    width, height = rng.uniform([15, 8], [25, 15])
    pitch = width + site.air
    length = 2 * pitch + width
    for layer in range(rng.integers(3, 8)):
        kept = [(-1, 0, 1), (-1, 1), (0, 1), (-1, 0), (0,), (1,), (-1,)][
            rng.choice(7, p=np.array([6, 3, 2, 2, 3, 2, 2]) / 20)
        ]
        for offset in pitch * np.array(kept if layer else (-1, 0, 1)):
            if layer % 2:
                site.put((width, length, height), offset, 0, layer * height)
            else:
                site.put((length, width, height), 0, offset, layer * height)


def leaning(site, rng):
    """A plank against a wall that is fixed or loose, or two against each other."""
    plank = rng.uniform([50, 20, 2], [110, 40, 8])
    angle = rng.uniform(20, 78)
    site.lean(plank, 0, angle)
    if rng.random() < 0.4:
        site.lean(plank, 0, angle, way=-1)
    else:
        wall = (rng.uniform(8, 40), 50, plank[0] + 10)
        site.put(wall, wall[0] / 2, 0, 0, fixed=rng.random() < 0.5)


def tray(site, rng):
    """Two stacks of blocks on a loose plate, which may have a rim."""
    floor = site.put((170, 80, rng.uniform(3, 8)), 0, 0, 0)
    if rng.random() < 0.5:
        for x in (-81, 81):
            site.put((8, 80, 10), x, 0, floor)
    for x in (-38, 38):
        y = 0
        top = floor
        width, depth = rng.uniform(14, 24, 2)
        for _ in range(rng.integers(2, 4)):
            top = site.put((width, depth, rng.uniform(10, 25)), x, y, top)
            x += rng.uniform(-0.55, 0.55) * width
            y += rng.uniform(-0.4, 0.4) * depth


def ledge(site, rng):
    """A plank out over a fixed ledge, between fixed cheeks, with a weight on each end."""
    height = site.put((80, 70, rng.uniform(20, 60)), -40, 0, 0, fixed=True)
    plank = rng.uniform([70, 20, 4], [130, 30, 10])
    for way in (-1, 1):
        site.put((50, 10, 30), -30, way * (plank[1] / 2 + 5 + site.air), height, fixed=True)
    x = rng.uniform(-0.2, 0.25) * plank[0]
    top = site.put(plank, x, 0, height)
    for way in (-1, 1):
        weight = rng.uniform([10, 10, 8], [25, plank[1], 30])
        site.put(weight, x + way * (plank[0] - weight[0]) / 2, 0, top)


KINDS = (row, wall, bridge, crossed, leaning, tray, ledge)


def random_structure(rng, kind, *, balanced):
    """The first of that kind of which statics gives the wanted verdict. Nothing else picks them."""
    while True:
        site = Site(rng)
        kind(site, rng)
        scenario = site.scenario()
        if sim.balance(scenario).balanced == balanced:
            return scenario


def is_clear(scenario):
    """An unbalanced one is near the edge if it would balance on a table tilted so far, or with cones so much wider."""
    balance = sim.balance(scenario)
    if balance.balanced:
        return balance.least_tilt >= CLEAR
    loaded = load(scenario)
    structure = spatial_structure(loaded.start, loaded.material)
    bodies, contacts = structure.bodies, structure.contacts
    rougher = np.tan(np.arctan(contacts.frictions) + math.radians(CLEAR))
    changed = [structure._replace(contacts=contacts._replace(frictions=rougher))]
    for heading in np.radians(range(0, 360, 45)):
        tilt = Rotation.from_rotvec(CLEAR * np.array([math.cos(heading), math.sin(heading), 0]), degrees=True).apply
        tilted = contacts._replace(points=tilt(contacts.points), normals=tilt(contacts.normals))
        changed.append(structure._replace(bodies=bodies._replace(centres=tilt(bodies.centres)), contacts=tilted))
    return all(each.holding().unheld().share >= UNHELD for each in changed)
