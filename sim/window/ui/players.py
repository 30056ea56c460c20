"""The players as they are seen: people's icons, and the computer with its face and hand. It is only a show."""

import math
from enum import Enum, auto
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageDraw

from sim.draw.camera import Camera
from sim.draw.colours import GOLD, INK, PAPER, RED, WHITE
from sim.draw.picture import Prop, pose_matrix
from sim.draw.sprites import SUPERSAMPLING
from sim.pieces import triangles
from sim.pieces.cutout import Cutout
from sim.pieces.models import model_of
from sim.pieces.paint import Paint
from sim.pieces.piece import Floats
from sim.pieces.triangles import Model
from sim.play.bots import Bot
from sim.play.table import Tabletop
from sim.stack.pose import Pose
from sim.window.preferences import BUDDY
from sim.window.ui.canvas import Canvas, columns, from_edge

# A toy robot for each level, in a few moods, drawn on a grid of 100 by 100

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

CHEEK = "#f7a99b"
TEAR = "#58b4ee"

LINE = 2.6
"""The width of the pen."""

EYES = (37, 63)
"""Their x."""


class Mood(Enum):
    CONTENT = auto()
    THINKING = auto()
    BUSY = auto()
    STARTLED = auto()
    GLAD = auto()
    SAD = auto()


class Robot(NamedTuple):
    colour: str
    roundness: float
    """The radius of its head's corners."""
    aerials: tuple[float, ...]
    """The x of each tip. There are as many as its level has stars."""
    has_spectacles: bool = False


ROBOTS = {
    BUDDY: Robot("#f59ab5", roundness=37, aerials=()),
    "easy": Robot("#f9b04a", roundness=35, aerials=(50,)),
    "medium": Robot("#53bfc4", roundness=22, aerials=(30, 70)),
    "hard": Robot("#9a7bd8", roundness=11, aerials=(24, 50, 76), has_spectacles=True),
}


class _Pen:
    def __init__(self, size: int) -> None:
        self.image = Image.new("RGBA", (size, size), INK + "00")
        self._draw = ImageDraw.Draw(self.image)
        self._unit = size / 100
        self._width = round(LINE * self._unit)

    def _scaled(self, box: Box) -> list[float]:
        return [self._unit * number for number in box]

    def box(self, box: Box, radius: float, colour: str) -> None:
        self._draw.rounded_rectangle(self._scaled(box), self._unit * radius, colour, INK, self._width)

    def disc(self, x: float, y: float, radius: float, colour: str | None, rim: str | None = None) -> None:
        self._draw.circle((self._unit * x, self._unit * y), self._unit * radius, colour, rim, self._width)

    def line(self, ends: Box) -> None:
        self._draw.line(self._scaled(ends), INK, self._width)

    def arch(self, box: Box) -> None:
        self._draw.arc(self._scaled(box), 195, 345, INK, self._width)

    def bowl(self, box: Box, filling: str | None = None) -> None:
        if filling:
            self._draw.chord(self._scaled(box), 0, 180, filling, INK, self._width)
        else:
            self._draw.arc(self._scaled(box), 20, 160, INK, self._width)


def face(size: int, level: str, mood: Mood = Mood.CONTENT) -> Image.Image:
    """So many pixels across."""
    robot = ROBOTS[level]
    pen = _Pen(SUPERSAMPLING * size)
    for x in robot.aerials:
        pen.line(((x + 50) / 2, 30, x, 10))
        pen.disc(x, 9, 7, GOLD, INK)
    pen.box((1, 48, 99, 72), 7, GOLD)
    pen.box((9, 22, 91, 97), robot.roundness, robot.colour)
    pen.box((17, 33, 83, 90), 0.7 * robot.roundness, PAPER)
    for x in (28, 72):
        pen.disc(x, 70, 5, CHEEK)
    for x in EYES:
        _draw_eye(pen, x, mood)
        if robot.has_spectacles:
            pen.disc(x, 55, 13, None, INK)
    _draw_mouth(pen, mood)
    return pen.image.reduce(SUPERSAMPLING)


def _draw_eye(pen: _Pen, x: float, mood: Mood) -> None:
    if mood is Mood.GLAD:
        pen.arch((x - 8, 50, x + 8, 66))
    elif mood is Mood.STARTLED:
        pen.disc(x, 55, 10, PAPER, INK)
        pen.disc(x, 55, 2.8, INK)
    elif mood is Mood.SAD:
        pen.bowl((x - 8, 46, x + 8, 60))
        if x == EYES[1]:
            pen.disc(x + 5, 66, 4, TEAR)
    else:
        across, down = {Mood.THINKING: (3, -4), Mood.BUSY: (-3, 3)}.get(mood, (0, 0))
        pen.disc(x + across, 55 + down, 6.2, INK)
        pen.disc(x + across + 2, 53 + down, 2, PAPER)


def _draw_mouth(pen: _Pen, mood: Mood) -> None:
    if mood is Mood.GLAD:
        pen.bowl((37, 55, 63, 85), RED)
    elif mood is Mood.STARTLED:
        pen.disc(50, 77, 7.5, RED, INK)
    elif mood is Mood.SAD:
        pen.arch((40, 74, 60, 90))
    elif mood is Mood.THINKING:
        pen.line((44, 77, 58, 74))
    elif mood is Mood.BUSY:
        pen.disc(55, 78, 4, RED)  # The tip of its tongue.
        pen.line((41, 75, 60, 75))
    else:
        pen.bowl((39, 62, 61, 81))


# A white glove, on an arm that stretches

FINGERS = [[(-6, 17), (-13, 12), (-14.5, 7)], [(-4, 14), (-5, 3)], [(1.5, 14), (1.5, 2)], [(6, 15), (8, 4.5)]]
"""Their middle lines as (x, z), with the tips at the bottom (mm). The thumb is first."""

TO_CENTRE = 15.0
TO_WRIST = 27.0
"""From the fingertips (mm)."""

ARM_WIDTH = 8.0
"""In mm."""

STRIPES = 12


@cache
def hand(colour: str) -> Model:
    """With a cuff of that colour."""
    fingers = [shapely.LineString(line).buffer(3.3, quad_segs=3) for line in FINGERS]
    palm = shapely.Point(0.5, 17).buffer(9.5, quad_segs=5)
    cuff = shapely.box(-6, 26, 7, 27.5).buffer(2.6, quad_segs=3)
    outline = shapely.union_all([palm, cuff, *fingers])
    whites = [shape.buffer(-0.8) for shape in (palm, *fingers)]
    paint = [*(Paint(WHITE, shape) for shape in whites), Paint(INK, cuff), Paint(colour, cuff.buffer(-0.8))]
    return model_of(Cutout.cut("hand", outline, 5, INK, paint), wood=PAPER)


@cache
def arm(colour: str) -> Model:
    """A striped sleeve along z, 1 mm each way."""
    skin = Image.new("RGB", (1, 16 * STRIPES), colour)
    for stripe in range(STRIPES):
        ImageDraw.Draw(skin).line((0, 16 * stripe, 0, 16 * stripe + 4), PAPER)
    around, along = np.meshgrid(np.linspace(0, 2 * np.pi, 9), [0.0, 1.0])
    normals = np.stack([np.cos(around), np.sin(around), 0 * along], axis=-1)
    positions = normals / 2 + along[..., None] * (0, 0, 1)
    uvs = np.stack([0 * along, along], axis=-1)
    return Model(triangles.join([triangles.triangulate(triangles.vertices(positions, normals, uvs))]), skin)


def matrices(fingertips: Floats, shoulder: Floats) -> tuple[Floats, Floats]:
    """Of the hand and of the arm, in the upright plane that has both those points."""
    across, _, up = shoulder - fingertips
    length = math.hypot(across, up)
    x, y, z = fingertips.tolist()
    along_the_arm = pose_matrix(Pose(x, y, z, angle=math.degrees(math.atan2(-across, up))))
    stretch = np.diag([ARM_WIDTH, ARM_WIDTH / 2, max(1, length - TO_WRIST), 1])
    return along_the_arm @ pose_matrix(Pose(z=TO_CENTRE)), along_the_arm @ pose_matrix(Pose(z=TO_WRIST)) @ stretch


# The computer at the table

NAMES_ROW = 42
"""In points from the top."""

STARTLED = 1.5
"""It is startled by a fall for this long (s)."""

DRIFT = 3.0
SNATCH = 20.0
"""How quickly the hand closes in (1/s): on a place to hover at, and on an animal that is already in its grip."""

HOVER = 34.0
GRIP = 10.0
"""Above the centre of an animal (mm): one that it is about to take, and one that it holds."""

IN_FRONT = 4.0
"""The hand is this far before the face of its animal (mm)."""

AT_REST = (26.0, 170.0)
"""From the face, inwards and down (points)."""


class Computer:
    def __init__(self, bot: Bot[Any], level: str, table: Tabletop, side: int = 0) -> None:
        self._bot = bot
        self._table = table
        self._level = level
        self.side = side
        self._startled_for = 0.0
        self._goal: tuple[str | None, bool] = (None, False)
        """The animal that the hand is going to, and whether it holds that."""
        self.fingertips: Floats | None = None
        self._lag = np.zeros(3)
        """From the goal to the fingertips. It dies away, so a hand that has arrived keeps up with any animal."""

    @property
    def mood(self) -> Mood:
        if self._startled_for > 0:
            return Mood.STARTLED
        _, is_holding = self._goal
        if is_holding:
            return Mood.BUSY
        return Mood.THINKING if self._bot.is_thinking else Mood.CONTENT

    def notice_falls(self) -> None:
        if any(event.kind == "fall" for event in self._table.events):
            self._startled_for = STARTLED

    def update(self, seconds: float, camera: Camera, *, playing: bool) -> None:
        self._startled_for -= seconds
        holding = self._bot.holding
        wanted = holding or (self._bot.reaching_for if playing else None)
        animal = next((placed for placed in self._table.world.layout() if placed.id == wanted), None)
        if animal:
            x, y, z = animal.pose.position
            above = GRIP if holding else HOVER
            goal = np.array([x, y - animal.piece.thinnest / 2 - IN_FRONT, z + above])
        else:
            x, y = face_centre(camera.size[0], self.side)
            inwards, down = AT_REST
            goal = camera.in_plane(x + (inwards if self.side == 0 else -inwards), y + down, 0)
        if self.fingertips is not None and self._goal != (wanted, bool(holding)):
            self._lag = self.fingertips - goal
        self._goal = (wanted, bool(holding))
        self._lag = self._lag * math.exp(-(SNATCH if holding else DRIFT) * seconds)
        self.fingertips = goal + self._lag

    def draw_face(self, canvas: Canvas, mood: Mood | None = None) -> None:
        draw_face(canvas, self.side, self._level, mood or self.mood)

    def draw_hand(self, canvas: Canvas) -> None:
        """On an arm that comes from behind the face."""
        if self.fingertips is None:
            return
        colour = ROBOTS[self._level].colour
        shoulder = canvas.camera.in_plane(*face_centre(canvas.width, self.side), self.fingertips[1])
        of_hand, of_arm = matrices(self.fingertips, shoulder)
        canvas.props += [Prop(hand(colour), of_hand), Prop(arm(colour), of_arm)]


def face_centre(width: float, side: int) -> tuple[float, float]:
    return from_edge(width, side, 112), 138


def draw_face(canvas: Canvas, side: int, level: str, mood: Mood) -> None:
    canvas.painting(face, *face_centre(canvas.width, side), 128, level, mood)


SEATS = (("person", "#f6c03c"), ("friend", "#ef6a5a"), ("friend", "#4fb0e5"), ("person", "#6cc56a"))
"""The icons and shirts of people who sit side by side."""


def draw_player(
    canvas: Canvas, x: float, y: float, size: float, seat: int = 0, level: str | None = None, mood: Mood = Mood.CONTENT
) -> None:
    """The computer's face for that level, or else a person's."""
    if level:
        canvas.painting(face, x, y, size, level, mood)
    else:
        icon, shirt = SEATS[seat % len(SEATS)]
        canvas.icon(icon, x, y, size, shirt)


def draw_level(canvas: Canvas, level: str, x: float, y: float) -> None:
    stars = len(ROBOTS[level].aerials)
    for star_x in columns(x, 50 * stars, stars):
        canvas.icon("star", star_x, y, 46)


def level_of(name: str) -> str | None:
    """Bots go by their levels, as "easy" or "Easy 2"."""
    level, *_ = name.lower().partition(" ")
    return level if level in ROBOTS else None
