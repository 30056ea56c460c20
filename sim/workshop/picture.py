"""A picture of pieces: each as it is drawn, with what is too thin, and then the ways in which it stands."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sim.diagram.colours import BAD, FAINT, INK, PAPER, SKY, WOOD
from sim.diagram.pieces import draw_piece, fill
from sim.diagram.saving import save_figure
from sim.errors import TeeterError
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from sim.stack.stances import stances
from sim.workshop.check import Facts

STANCES, MOST_PIECES = 8, 24
"""Shown for each piece, steadiest first; and in one picture."""


def draw_pieces(pieces: Sequence[Facts], path: Path) -> None:
    if len(pieces) > MOST_PIECES:
        raise TeeterError(f"{path}: a picture shows at most {MOST_PIECES} pieces. Name those that you want.")
    figure = Figure(figsize=(11, 3.9 * len(pieces)), dpi=100, facecolor=PAPER)
    for row, facts in zip(figure.subfigures(len(pieces), squeeze=False).flat, pieces, strict=True):
        piece, measures, thin = facts.piece, facts.measures(), facts.thin_parts()
        size = "{width:.1f} × {height:.1f} × {thickness:g} mm, {mass:.1f} g".format(**measures)
        row.text(0.03, 0.93, f"{piece.name:.40}: {size}", size=13, weight="bold", color=INK, parse_math=False)
        axes = row.add_axes((0.03, 0.12, 0.36, 0.76))
        _stage(axes, Placed("", piece, Pose()), 1.15 * max(map(abs, piece.outline.bounds)), 0)
        for part in thin:
            fill(axes, part.buffer(piece.reach / 25), fill=False, edgecolor=BAD, linewidth=2, hatch="////")
        limit = f"thinner than {facts.thinnest:g} mm"
        axes.set_xlabel(f"✗ Hatched: {limit}" if thin else f"✓ Nowhere {limit}", color=BAD if thin else FAINT)
        ways = sorted(stances(piece), key=lambda stance: -stance[1])
        more = f" The {STANCES} steadiest:" * (len(ways) > STANCES)
        row.text(
            0.44, 0.85, f"It stands in {len(ways)} ways, and takes this tilt to the left or right.{more}", color=FAINT
        )
        for number, (pose, margin) in enumerate(ways[:STANCES]):
            axes = row.add_axes((0.42 + 0.14 * (number % 4), 0.5 - 0.38 * (number // 4), 0.135, 0.31))
            _stage(axes, Placed("", piece, pose), 1.1 * piece.reach, 0.95 * piece.reach)
            axes.axhspan(-piece.reach, 0, color=WOOD, linewidth=0)
            axes.set_xlabel(f"{margin:.1f}°", color=INK, labelpad=2)
    save_figure(figure, path)


def _stage(axes: Axes, placed: Placed, half: float, middle: float) -> None:
    axes.set(
        xlim=(-half, half), ylim=(middle - half, middle + half), aspect="equal", facecolor=SKY, xticks=[], yticks=[]
    )
    axes.spines[:].set_visible(False)
    draw_piece(axes, placed)
    axes.plot(placed.pose.x, placed.pose.z, marker="o", ms=7, fillstyle="left", color=INK, mfcalt="white")
