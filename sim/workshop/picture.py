"""A picture of pieces: each as it is drawn, with what is too thin, and then the ways in which it stands."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from sim.draw.colours import BAD, FAINT, INK, PAPER, SKY, WOOD
from sim.draw.figures import draw_piece, fill, save_figure
from sim.errors import TeeterError
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from sim.workshop.check import Facts
from sim.workshop.solid_check import SolidFacts
from sim.workshop.solid_picture import draw_solid

MOST_SHOWN = 24

MOST_STANCES = 8
STANCES_PER_LINE = 4


def draw_pieces(pieces: Sequence[Facts | SolidFacts], path: Path) -> None:
    if len(pieces) > MOST_SHOWN:
        raise TeeterError(f"{path}: a picture shows at most {MOST_SHOWN} pieces. Name those that you want.")
    figure = Figure(figsize=(11, 3.9 * len(pieces)), dpi=100, facecolor=PAPER)
    rows = figure.subfigures(len(pieces), squeeze=False).flat
    for row, facts in zip(rows, pieces, strict=True):
        _write_heading(row, facts)
        if isinstance(facts, SolidFacts):
            draw_solid(row, facts)
        else:
            _draw_thin_parts(row, facts)
            _draw_stances(row, facts)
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
        fill(axes, part.buffer(piece.reach / 25), fill=False, edgecolor=BAD, linewidth=2, hatch="////")
    limit = f"thinner than {facts.thinnest:g} mm"
    if facts.thin_parts:
        axes.set_xlabel(f"✗ Hatched: {limit}", color=BAD)
    else:
        axes.set_xlabel(f"✓ Nowhere {limit}", color=FAINT)


def _draw_stances(row: SubFigure, facts: Facts) -> None:
    piece = facts.piece
    caption = f"It stands in {len(facts.stances)} ways, and takes this tilt to the left or right."
    if len(facts.stances) > MOST_STANCES:
        caption += f" The {MOST_STANCES} steadiest:"
    row.text(0.44, 0.85, caption, color=FAINT)
    for number, stance in enumerate(facts.stances[:MOST_STANCES]):
        line, column = divmod(number, STANCES_PER_LINE)
        axes = row.add_axes((0.42 + 0.14 * column, 0.5 - 0.38 * line, 0.135, 0.31))
        _draw_in_square(axes, Placed("", piece, stance.pose), half_side=1.1 * piece.reach, middle_z=0.95 * piece.reach)
        axes.axhspan(-piece.reach, 0, color=WOOD, linewidth=0)
        axes.set_xlabel(f"{stance.sideways:.1f}°", color=INK, labelpad=2)


def _draw_in_square(axes: Axes, placed: Placed, *, half_side: float, middle_z: float) -> None:
    """With its centre of mass marked."""
    axes.set_xlim(-half_side, half_side)
    axes.set_ylim(middle_z - half_side, middle_z + half_side)
    axes.set(aspect="equal", facecolor=SKY, xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    draw_piece(axes, placed)
    axes.plot(placed.pose.x, placed.pose.z, marker="o", ms=7, fillstyle="left", color=INK, mfcalt="white")
