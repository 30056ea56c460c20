"""The computer's hand: a white glove, on an arm that stretches."""

import math
from functools import cache

import numpy as np
import shapely
from PIL import Image, ImageDraw

from sim.draw.palette import INK, PAPER, WHITE
from sim.draw.picture import pose_matrix
from sim.pieces import triangles
from sim.pieces.cutout import Cutout
from sim.pieces.models import model_of
from sim.pieces.paint import Paint
from sim.pieces.piece import Floats
from sim.pieces.triangles import Model
from sim.stack.pose import Pose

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
