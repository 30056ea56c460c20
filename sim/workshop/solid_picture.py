"""A solid's row of the picture: as it is modelled, where its convex parts stray, and the ways in which it rests."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import SubFigure

from sim.draw.colours import BAD, FAINT, INK, SKY, WOOD
from sim.draw.figures import draw_piece
from sim.draw.painter import ANGLED, FRONT, project
from sim.pieces.meshes.gauge import stray_map
from sim.pieces.piece import Surface
from sim.pieces.sculpture import Sculpture
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from sim.workshop.solid_check import SolidFacts

MOST_RESTS = 6
RESTS_PER_LINE = 3

HEAT = LinearSegmentedColormap.from_list("strays", ["#f4f4f0", "#f5c242", BAD])

SIDES = {"From above": Pose(), "From below": Pose(lean=180)}
"""Between them, these show every face."""


def draw_solid(row: SubFigure, facts: SolidFacts) -> None:
    axes = row.add_axes((0.03, 0.12, 0.27, 0.76))
    _draw_whole(axes, Placed("", facts.piece, Pose()))
    axes.set_xlabel("As modelled", color=FAINT)
    if isinstance(facts.piece, Sculpture):
        _draw_strays(row, facts.piece)
    else:
        row.text(0.32, 0.85, "An exact shape, with no parts to stray.", color=FAINT)
    _draw_rests(row, facts)


def _draw_strays(row: SubFigure, piece: Sculpture) -> None:
    form = piece.form
    parts = "Its one convex part strays" if len(form.parts) == 1 else f"Its {len(form.parts)} convex parts stray"
    row.text(0.32, 0.85, f"{parts} by {form.strays:.2f} mm.", color=FAINT)

    scale = ScalarMappable(Normalize(0, form.fit), HEAT)
    mesh, distances = stray_map(form)
    colours = np.asarray(scale.to_rgba(distances, bytes=True))[mesh.faces, :3]
    coloured = replace(piece, form=replace(form, surface=Surface.of(mesh)._replace(colours=colours)))
    for line, (side, pose) in enumerate(SIDES.items()):
        axes = row.add_axes((0.32, 0.49 - 0.39 * line, 0.135, 0.33))
        _draw_whole(axes, Placed("", coloured, pose))
        axes.set_xlabel(side, color=FAINT, labelpad=2)
    bar = row.colorbar(scale, cax=row.add_axes((0.465, 0.12, 0.012, 0.68)))
    bar.set_label("mm outside the mesh, up to the fit", color=FAINT)
    bar.ax.tick_params(colors=FAINT)


def _draw_rests(row: SubFigure, facts: SolidFacts) -> None:
    caption = "It rests so, and takes this tilt in any direction."
    if len(facts.rests) > MOST_RESTS:
        caption = f"The {MOST_RESTS} steadiest of {len(facts.rests)} poses, and the tilt that they take."
    row.text(0.59, 0.85, caption, color=FAINT)
    reach = facts.piece.reach
    for number, rest in enumerate(facts.rests[:MOST_RESTS]):
        line, column = divmod(number, RESTS_PER_LINE)
        axes = row.add_axes((0.58 + 0.135 * column, 0.49 - 0.39 * line, 0.13, 0.33))
        _frame(axes, 0, 0.95 * reach, half_side=1.1 * reach)
        draw_piece(axes, Placed("", facts.piece, rest.pose), FRONT)
        axes.axhspan(-reach, 0, color=WOOD, linewidth=0)
        axes.plot(0, rest.pose.z, marker="o", ms=7, fillstyle="left", color=INK, mfcalt="white")
        axes.set_xlabel("rolls" if rest.rolls else f"{rest.margin:.1f}°", color=INK, labelpad=2)


def _draw_whole(axes: Axes, placed: Placed) -> None:
    seen = project(placed.corners, ANGLED)
    across, up = (seen.min(axis=0) + seen.max(axis=0)) / 2
    _frame(axes, across, up, half_side=0.56 * np.ptp(seen, axis=0).max())
    draw_piece(axes, placed, ANGLED)


def _frame(axes: Axes, across: float, up: float, *, half_side: float) -> None:
    axes.set_xlim(across - half_side, across + half_side)
    axes.set_ylim(up - half_side, up + half_side)
    axes.set(aspect="equal", facecolor=SKY, xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
