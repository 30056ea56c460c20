"""A picture of pieces: each as it is drawn or modelled, with its faults, and then the ways in which it stands."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure, SubFigure

from sim.draw.colours import FAINT, INK, PAPER, RED, WOOD
from sim.draw.figures import draw_layout, fill, frame, save_figure
from sim.draw.painter import ANGLED, project
from sim.errors import TeeterError
from sim.pieces.meshes.bodies import stray_map
from sim.pieces.piece import Piece, Surface
from sim.pieces.solid import Sculpture
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from sim.workshop.facts import Facts, SolidFacts

MOST_SHOWN = 24


def draw_pieces(pieces: Sequence[Facts | SolidFacts], path: Path) -> None:
    if len(pieces) > MOST_SHOWN:
        raise TeeterError(f"{path}: a picture shows at most {MOST_SHOWN} pieces. Name those that you want.")
    figure = Figure(figsize=(11, 3.9 * len(pieces)), dpi=100, facecolor=PAPER)
    rows = figure.subfigures(len(pieces), squeeze=False).flat
    for row, facts in zip(rows, pieces, strict=True):
        _write_heading(row, facts)
        if isinstance(facts, SolidFacts):
            _draw_solid(row, facts)
        else:
            _draw_thin_parts(row, facts)
            tilts = [(stance.pose, f"{stance.sideways:.1f}°") for stance in facts.stances]
            _draw_stances(row, facts.piece, tilts, "to the left or right", columns=4)
    save_figure(figure, path)


def _write_heading(row: SubFigure, facts: Facts | SolidFacts) -> None:
    thickness = "{thickness:.1f}" if isinstance(facts, SolidFacts) else "{thickness:g}"
    words = "{name:.40}: {width:.1f} × {height:.1f} × " + thickness + " mm, {mass:.1f} g"
    heading = words.format(**facts.measures())
    row.text(0.03, 0.93, heading, size=13, weight="bold", color=INK, parse_math=False)


def _draw_thin_parts(row: SubFigure, facts: Facts) -> None:
    piece = facts.piece
    axes = row.add_axes((0.03, 0.12, 0.36, 0.76))
    furthest = max(abs(bound) for bound in piece.outline.bounds)
    _draw_in_square(axes, Placed("", piece, Pose()), half_side=1.15 * furthest, middle_z=0)
    for part in facts.thin_parts:
        fill(axes, part.buffer(piece.reach / 25), fill=False, edgecolor=RED, linewidth=2, hatch="////")
    _caption_thin(axes, facts, "Hatched")


def _caption_thin(axes: Axes, facts: Facts | SolidFacts, marking: str) -> None:
    limit = f"thinner than {facts.thinnest:g} mm"
    if facts.thin_parts:
        axes.set_xlabel(f"✗ {marking}: {limit}", color=RED)
    else:
        axes.set_xlabel(f"✓ Nowhere {limit}", color=FAINT)


def _draw_stances(row: SubFigure, piece: Piece, tilts: Sequence[tuple[Pose, str]], way: str, columns: int) -> None:
    """The steadiest, in two lines at the right of the row, each over the tilt that it takes."""
    left = 0.98 - 0.14 * columns
    shown = tilts[: 2 * columns]
    count = f"The {len(shown)} steadiest of {len(tilts)} poses" if tilts != shown else "How it stands"
    row.text(left + 0.01, 0.85, f"{count}, and the tilt it takes {way}.", color=FAINT, size=9)
    for number, (pose, tilt) in enumerate(shown):
        line, column = divmod(number, columns)
        axes = row.add_axes((left + 0.14 * column, 0.5 - 0.38 * line, 0.135, 0.31))
        _draw_in_square(axes, Placed("", piece, pose), half_side=1.1 * piece.reach, middle_z=0.95 * piece.reach)
        axes.axhspan(-piece.reach, 0, color=WOOD, linewidth=0)
        axes.set_xlabel(tilt, color=INK, labelpad=2)


def _draw_in_square(axes: Axes, placed: Placed, *, half_side: float, middle_z: float) -> None:
    """With its centre of mass marked."""
    frame(axes, (0, middle_z), (half_side, half_side))
    draw_layout(axes, (placed,))
    axes.plot(placed.pose.x, placed.pose.z, marker="o", ms=7, fillstyle="left", color=INK, mfcalt="white")


# A solid's row shows where its convex parts stray.

HEAT = LinearSegmentedColormap.from_list("strays", ["#f4f4f0", "#f5c242", RED])

SIDES = {"From above": Pose(), "From below": Pose(lean=180)}
"""Between them, these show every face."""


MOST_DOTS = 1200
"""On one thin place, so that the solid still shows through."""


def _draw_solid(row: SubFigure, facts: SolidFacts) -> None:
    axes = row.add_axes((0.03, 0.12, 0.27, 0.76))
    _draw_whole(axes, Placed("", facts.piece, Pose()))
    for points, _ in facts.thin_parts:  # Even those that are hidden.
        across, up = project(points[:MOST_DOTS], ANGLED).T
        axes.scatter(across, up, s=5, color=RED, linewidths=0, zorder=10)
    _caption_thin(axes, facts, "Dotted")
    if isinstance(facts.piece, Sculpture):
        _draw_strays(row, facts.piece)
    else:
        row.text(0.32, 0.85, "An exact shape, with no parts to stray.", color=FAINT)
    tilts = [(rest.pose, "rolls" if rest.rolls else f"{rest.margin:.1f}°") for rest in facts.rests]
    _draw_stances(row, facts.piece, tilts, "in any direction", columns=3)


def _draw_strays(row: SubFigure, piece: Sculpture) -> None:
    form = piece.form
    parts = "Its one convex part strays" if len(form.parts) == 1 else f"Its {len(form.parts)} convex parts stray"
    row.text(0.32, 0.85, f"{parts} by {form.strays:.2f} mm.", color=FAINT)

    scale = ScalarMappable(Normalize(0, form.fit or 1), HEAT)
    mesh, distances = stray_map(form)
    colours = np.asarray(scale.to_rgba(distances, bytes=True))[mesh.faces, :3]
    coloured = replace(piece, centre=None, form=replace(form, surface=Surface.of(mesh)._replace(colours=colours)))
    for line, (side, pose) in enumerate(SIDES.items()):
        axes = row.add_axes((0.32, 0.49 - 0.39 * line, 0.135, 0.33))
        _draw_whole(axes, Placed("", coloured, pose))
        axes.set_xlabel(side, color=FAINT, labelpad=2)
    bar = row.colorbar(scale, cax=row.add_axes((0.465, 0.12, 0.012, 0.68)))
    bar.set_label("mm outside the mesh, up to the fit", color=FAINT)
    bar.ax.tick_params(colors=FAINT)


def _draw_whole(axes: Axes, placed: Placed) -> None:
    seen = project(placed.corners, ANGLED)
    across, up = (seen.min(axis=0) + seen.max(axis=0)) / 2
    frame(axes, (across, up), [0.56 * np.ptp(seen, axis=0).max()] * 2)
    draw_layout(axes, (placed,), ANGLED)
