"""Builds the places in which the table stands, into `places/`. Lengths are in mm, from the middle of the table top.

The camera always looks down a little, so the horizon and the furniture are lower than in life. Light is painted on.
"""

from pathlib import Path

import numpy as np
import trimesh
from PIL import ImageColor
from trimesh.transformations import euler_matrix

SUN = np.array([-0.42, -0.55, 0.72])
TOYS = ("#e9a08a", "#f1cd7a", "#fbf0d9", "#8fb4dc", "#a9cf9a")
LEAVES = ("#4f9e58", "#63ae5c", "#3f8f58", "#79bb62")
FLOOR = -300


def rgb(colour):
    return np.array(ImageColor.getrgb(colour), float)


class Place:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self._parts = []

    def add(self, mesh, colours, shading=0.3):
        """Only the side of a triangle that faces outwards is seen, so a wall never hides the room from outside."""
        light = 1 + shading * (mesh.vertex_normals @ SUN - 0.62)
        self._parts.append((mesh, (light[:, None] * colours).clip(0, 255)))

    def box(self, low, high, colour, turn=0):
        mesh = trimesh.creation.box(np.subtract(high, low), euler_matrix(0, np.radians(turn), 0))
        mesh.apply_translation(np.add(low, high) / 2)
        mesh.unmerge_vertices()
        self.add(mesh, rgb(colour))

    def ball(self, at, radii, colour, turn=(0, 0, 0), shading=0.34, rings=5):
        mesh = trimesh.creation.uv_sphere(count=(rings + 2, rings // 2 + 2)).apply_scale(radii)
        self.add(mesh.apply_transform(euler_matrix(*np.radians(turn))).apply_translation(at), rgb(colour), shading)

    def turned(self, at, profile, colour, sides=14):
        """On a lathe, from (radius, height) pairs that go upwards."""
        closed = [(0, profile[0][1]), *profile, (0, profile[-1][1])]
        self.add(trimesh.creation.revolve(closed, sections=sides).apply_translation(at).smooth_shaded, rgb(colour))

    def sheet(self, grid, colours):
        """Unlit, from points [row, column, xyz]. Rows go up or away, and columns to the right."""
        index = np.arange(grid[..., 0].size).reshape(grid.shape[:2])
        a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
        mesh = trimesh.Trimesh(grid.reshape(-1, 3), np.stack([a, b, c, a, c, d], -1).reshape(-1, 3), process=False)
        self._parts.append((mesh, np.broadcast_to(colours, grid.shape).reshape(-1, 3)))

    def rings(self, rows, at=(0, 0), stretch=1.0, sides=40):
        """Rows of (radius, z, colour): ground from its middle outwards, or a sky from its foot upwards."""
        turns = np.linspace(2 * np.pi, 0, sides + 1)
        grid = [
            np.c_[at[0] + stretch * radius * np.cos(turns), at[1] + radius * np.sin(turns), 0 * turns + z]
            for radius, z, _ in rows
        ]
        self.sheet(np.array(grid), np.array([rgb(colour) for *_, colour in rows])[:, None])

    def wall(self, start, end, rows):
        """Seen with `start` on the left. Rows are (z, colour), upwards."""
        grid = np.array([[(*start, z), (*end, z)] for z, _ in rows], float)
        self.sheet(grid, np.array([rgb(colour) for _, colour in rows])[:, None])

    def save(self, name):
        meshes, colours = zip(*self._parts, strict=True)
        whole = trimesh.util.concatenate([trimesh.Trimesh(each.vertices, each.faces, process=False) for each in meshes])
        np.savez_compressed(
            Path(__file__).parent / "places" / name,
            positions=whole.vertices.astype(np.float32).round(1),
            colours=np.vstack(colours).astype(np.uint8),
            faces=whole.faces.astype(np.uint16),
        )


# The playroom


def room():
    place = Place(1)
    corners = [(-1300, -2600), (-1300, 720), (1500, 720), (1500, -2600)]
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        stripes = np.linspace(start, end, int(np.abs(end - start).sum() / 46))
        for number in range(len(stripes) - 1):
            paper, panel = ("#bfe0d6", "#f3e5c6") if number % 2 else ("#b5dacf", "#eedebb")
            rows = [(FLOOR, "#dcc8a0"), (-240, panel), (-130, panel), (-130, paper), (2600, paper)]
            place.wall(stripes[number], stripes[number + 1], rows)
    for low, high in (((-1300, 708), (1500, 720)), ((-1300, -2600), (-1288, 720)), ((1488, -2600), (1500, 720))):
        place.box((*low, -140), (*high, -122), "#fff8e8")
        place.box((*low, FLOOR), (*high, FLOOR + 30), "#fff8e8")
    for number, x in enumerate(range(-1300, 1500, 100)):
        plank = np.array([[(x, y, FLOOR), (x + 100, y, FLOOR)] for y in (-2600, 720)], float)
        place.sheet(plank, rgb(("#e0c49a", "#d9bc90", "#e4caa2")[number % 3]))
    rug = [(0, "#5f8c9c"), (300, "#6796a6"), (430, "#8dbccb"), (500, "#8dbccb"), (500, "#fbf0d9"), (530, "#fbf0d9")]
    rug += [(530, "#e9a08a"), (580, "#e9a08a")]
    place.rings([(radius, FLOOR + 6, colour) for radius, colour in rug], stretch=1.3)
    table_frame(place, FLOOR)
    window(place, -430, -60)
    shelf(place, 400)
    for x in (-1130, 1020):
        picture(place, x)
    bunting(place)
    place.ball((-720, 470, FLOOR + 80), (80, 80, 80), TOYS[0], rings=9)
    for x, y, z, colour in ((-560, 560, 0, 1), (-470, 590, 0, 3), (-520, 575, 70, 4)):
        place.box((x, y, FLOOR + z), (x + 70, y + 70, FLOOR + z + 70), TOYS[colour])
    return place


def table_frame(place, floor):
    place.box((-325, -205, -72), (325, 205, -30), "#b47e4b")
    height = -30 - floor
    for x in (-305, 305):
        for y in (-185, 185):
            profile = [(15, 0), (19, 14), (25, height - 70), (19, height - 60), (28, height - 46), (28, height)]
            place.turned((x, y, floor), profile, "#c08a55")


def window(place, left, bottom):
    right, top = left + 330, bottom + 400
    place.wall((left, 716), (right, 716), [(bottom, "#e6f4fb"), (top, "#9fd0f2")])
    place.ball((left + 245, 712, bottom + 130), (34, 3, 34), "#fff0ae", shading=0, rings=9)
    for x, height, colour in ((90, 62, "#bfdfa6"), (235, 44, "#a9d395")):
        place.ball((left + x, 712 - x / 50, bottom + 2), (92, 4, height), colour, shading=0, rings=9)
    place.box((left - 12, 690, bottom - 66), (right + 12, 720, bottom), "#f8ecd2")
    for x in (left, (left + right) / 2, right):
        place.box((x - 7, 696, bottom), (x + 7, 720, top), "#fff8e8")
    for z in (bottom + 200, top):
        place.box((left, 698, z - 7), (right, 720, z + 7), "#fff8e8")
    place.box((left - 30, 664, bottom - 14), (right + 30, 720, bottom), "#fffdf6")
    for edge, outwards in ((left, -1), (right, 1)):
        for fold in range(4):
            profile = [(15, 0), (9, 130), (17, 300), (15, 500)]
            place.turned((edge + outwards * (20 * fold - 4), 650, bottom - 70), profile, "#eeb59c", sides=8)
    place.box((left - 100, 642, top + 26), (right + 100, 658, top + 40), "#d5ab7a")


def shelf(place, left):
    top = -112
    place.box((left, 700, FLOOR), (left + 480, 718, top), "#cfae80")
    for z in (FLOOR, top - 14):
        place.box((left - 8, 570, z), (left + 488, 718, z + 14), "#f2d9ac")
    for number, x in enumerate(range(left, left + 481, 160)):
        place.box((x - 6, 576, FLOOR), (x + 6, 718, top - 14), "#ecd0a0")
        if number < 3:
            place.box((x + 20, 584, FLOOR + 14), (x + 140, 700, top - 62), TOYS[(3, 1, 0)[number]])
    for number, height in enumerate((112, 96, 120, 88, 104)):
        x = left + 14 + 27 * number
        place.box((x, 610, top), (x + 24, 700, top + height), TOYS[number], turn=-9 * (number == 4))
    for number in range(5):
        radius = 44 - 7 * number
        place.ball((left + 230, 640, top + 11 + 19 * number), (radius, radius, 13), TOYS[(3, 4, 1, 0, 2)[number]])
    place.turned((left + 380, 640, top), [(28, 0), (38, 52), (43, 52), (43, 64)], "#dd9f80")
    for x, z in ((-28, 90), (28, 94), (0, 122)):
        place.ball((left + 380 + x, 640, top + z), (34, 34, 34), "#86b98a")


def picture(place, left):
    place.box((left, 706, 0), (left + 200, 720, 160), "#d5ab7a")
    place.wall((left + 14, 704), (left + 186, 704), [(14, "#fdf3dc"), (146, "#fdf3dc")])
    for number in range(3):
        radius = 62 - 17 * number
        place.ball((left + 100, 701 - 2 * number, 80), (radius, 1, radius), TOYS[(0, 1, 3)[number]], shading=0, rings=9)


def bunting(place):
    for start, end, high in ((20, 980, 190), (-1280, -560, 330), (20, 1480, 520)):
        xs = np.arange(start, end, 52.0)
        zs = high - 110 * np.sin(np.linspace(0, np.pi, len(xs)))
        string = np.stack([np.c_[xs, 0 * xs + 700, zs + up] for up in (0, 3)])
        place.sheet(string, rgb("#c9a57c"))
        for number in range(len(xs) - 1):
            a, b = string[0, number : number + 2]
            tip = (a + b) / 2 - (0, 0, 46)
            place.sheet(np.array([[tip, tip], [a, b]]), rgb(TOYS[number % 4]))


# Outdoors


def sky(place, low="#eef8f4", high="#86c5f0"):
    place.rings([(3400, -1500, low), (3400, -760, low), (3400, -330, "#bfe3f7"), (3400, 700, high), (0, 3600, high)])
    for turn in np.linspace(0, 2 * np.pi, 17):
        radius = place.rng.uniform(2500, 2900)
        cloud(place, (radius * np.cos(turn), radius * np.sin(turn), place.rng.uniform(-420, 200)), 62)


def cloud(place, at, size):
    for x, z, share in ((-1.1, 0, 0.7), (0, 0.25, 1), (1.1, 0, 0.75)):
        centre = np.add(at, (x * size, 0, z * size))
        place.ball(centre, share * size * np.array([1.15, 1, 0.72]), "#ffffff", shading=0.12, rings=4 + (size > 62))


def valley(place):
    sky(place)
    place.rings([(0, -760, "#7dbb6c"), (3400, -760, "#bfe0b4")])
    for turn in np.linspace(0, 2 * np.pi, 22):
        radius = place.rng.uniform(2200, 2700)
        at = (radius * np.cos(turn), radius * np.sin(turn), -780)
        colour = place.rng.choice(["#a9d5a4", "#9bcda6", "#b6dca6"])
        place.ball(at, (560, 560, place.rng.uniform(170, 290)), colour, shading=0.2, rings=7)


def bush(place, x, y, z, size):
    colour = place.rng.choice(LEAVES)
    for across, share in ((-0.7, 0.7), (0, 1), (0.75, 0.62)):
        at = (x + across * size, y - 4 * abs(across), z + 0.3 * share * size)
        place.ball(at, [share * size] * 3, colour, rings=4)
    if place.rng.random() < 0.5:
        petals = place.rng.choice(["#ffd9e0", "#fff3b8", "#ffb48c"])
        for across, up in ((-0.45, 0.75), (0.3, 0.9), (0.05, 0.45)):
            place.ball((x + across * size, y - 0.85 * size, z + up * size), [0.13 * size] * 3, petals, rings=2)


def palm(place, x, y, z, height):
    for joint in range(5):
        place.turned((x + joint**2, y, z + joint * height / 5), [(6, 0), (9, height / 5)], "#b58a58", sides=7)
    for turn in range(0, 360, 52):
        out = 0.3 * height * np.array([np.cos(np.radians(turn)), np.sin(np.radians(turn)), -0.2])
        size = (0.34 * height, 0.1 * height, 4)
        place.ball(out + np.array([x + 16, y, z + height]), size, place.rng.choice(LEAVES), (0, 20, turn), rings=3)


def river():
    """The water is the table's top, which the game draws."""
    place = Place(2)
    valley(place)
    xs = np.linspace(-2400, 2400, 90)
    wave = 12 * np.sin(xs / 70) + 8 * np.sin(xs / 31)
    rows = [(236, -1, "#d9c48e"), (262, 5, "#f1dfa9"), (284, 9, "#f1dfa9"), (288, 12, "#8ccb6c"), (400, 14, "#7dbf66")]
    for side in (1, -1):
        grid = np.array([np.c_[side * xs, side * (y + wave * (y > 240)), 0 * xs + z] for y, z, _ in rows])
        place.sheet(grid, np.array([rgb(colour) for *_, colour in rows])[:, None])
    for x in np.arange(-1300, 1300, 135):
        bush(place, x + place.rng.uniform(-30, 30), place.rng.uniform(350, 390), 14, place.rng.uniform(16, 30))
        if place.rng.random() < 0.55:
            place.ball((x + 50, 262, 6), (13, 9, 7), "#b9b6ae", rings=3)
        else:
            for across, height in ((-8, 30), (0, 44), (9, 36)):
                place.turned((x + across, 258, 0), [(1.2, 0), (1.2, height)], "#5d9e50", sides=4)
                place.ball((x + across, 258, height), (2.6, 2.6, 8), "#9b6a40", rings=2)
    for x in (-900, -520, -210, 400, 640, 1000):
        palm(place, x, 380, 12, place.rng.uniform(85, 125))
    return place


def jungle():
    place = Place(3)
    valley(place)
    place.rings([(0, -31, "#4c8a4a"), (330, -31, "#5aa04f"), (470, -31, "#6fb55c"), (490, -90, "#55984e")], stretch=1.9)
    for turn in np.linspace(-0.55, np.pi + 0.55, 26):
        for radius, size in ((1, 27), (1.32, 36)):
            reach = max(abs(np.cos(turn)) / 415, abs(np.sin(turn)) / 290)
            x, y = radius * np.array([np.cos(turn), np.sin(turn)]) / reach + place.rng.uniform(-12, 12, 2)
            bush(place, x, y, -30, size * place.rng.uniform(0.75, 1.25))
    for x, y in ((-560, 60), (-470, 260), (-250, 370), (-110, 400), (330, 390), (500, 300), (570, 20), (680, 200)):
        palm(place, x, y, -30, place.rng.uniform(130, 190))
    for x in np.arange(-420, 440, 75):
        place.ball((x, place.rng.uniform(-330, -280), -28), (15, 11, 8), "#a9aca0", rings=3)
    return place


def heights():
    """Above the clouds."""
    place = Place(4)
    sky(place, low="#dcefff", high="#6db6f0")
    place.rings([(0, -1500, "#b5dcf7"), (3400, -1500, "#dcefff")])
    for turn in np.linspace(0, 2 * np.pi, 13):
        radius, height = place.rng.uniform((2300, 620), (2800, 860))
        at = (radius * np.cos(turn), radius * np.sin(turn), -1300)
        place.turned(at, [(700, 0), (175, 0.75 * height)], "#a8bfe0", sides=9)
        place.turned(at, [(177, 0.75 * height), (2, height)], "#ffffff", sides=9)
    for turn in np.linspace(0, 2 * np.pi, 20):
        reach = max(abs(np.cos(turn)) / 370, abs(np.sin(turn)) / 260)
        cloud(place, (np.cos(turn) / reach, np.sin(turn) / reach, -38), place.rng.uniform(63, 74))
    for x, y, z, colour in ((-330, 900, -20, 0), (720, 1100, -90, 1), (560, 1500, 190, 3)):
        place.ball((x, y, z), (46, 46, 54), TOYS[colour], rings=9)
        place.turned((x, y, z - 70), [(10, 0), (32, 32)], TOYS[2])
        place.box((x - 9, y - 9, z - 88), (x + 9, y + 9, z - 74), "#b58a58")
    return place


if __name__ == "__main__":
    for build in (room, river, jungle, heights):
        build().save(build.__name__)
