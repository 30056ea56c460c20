"""A tower as the referee sees it."""

from pathlib import Path

from sim.diagram.colours import BAD, FAINT, GOOD
from sim.diagram.pieces import FRONT, fill, silhouette
from sim.diagram.sheet import Sheet
from sim.referee.rules import Ruling
from sim.stack.layout import TABLE, Placed, Scene, height


def draw_ruling(title: str, scene: Scene, ruling: Ruling, path: Path) -> None:
    layout = tuple(placed for placed in scene.layout if placed.id not in scene.lost)
    violations = dict(enumerate(ruling.violations, 1))
    sheet = Sheet(title, layout)

    sheet.write_verdict("legal", holds=ruling.legal)
    for number, violation in violations.items():
        sheet.write(f"{number}. {violation.message}", colour=BAD)
    motion = "at rest" if scene.at_rest else "still moving"
    sheet.write(f"{height(layout):.1f} mm high, {motion}.")
    if ruling.order:
        sheet.write(" → ".join((TABLE, *ruling.order)), colour=FAINT)
    elif ruling.contacts:
        pairs = [" + ".join(pair) for pair in ruling.contacts]
        sheet.write("Touching: " + ", ".join(pairs), colour=FAINT)

    for placed in layout:
        numbers = [number for number, violation in violations.items() if placed.id in violation.pieces]
        if numbers:
            _mark_offender(sheet, placed, numbers)
    sheet.mark([touch.point for touch in scene.touches], "contact", marker="D", ms=7, color=GOOD, mec="white")
    sheet.mark_centres(layout)
    sheet.save(path)


def _mark_offender(sheet: Sheet, placed: Placed, numbers: list[int]) -> None:
    """A dashed line round a piece, and a badge with the numbers of its violations."""
    for view, axes in sheet.views.items():
        fill(axes, silhouette(placed, view), fill=False, edgecolor=BAD, linewidth=2.2, linestyle=(0, (3, 1.5)))
    sheet.views[FRONT].annotate(
        ", ".join(map(str, numbers)),
        xy=(placed.pose.x, placed.pose.z),
        xytext=(-22, 12),
        textcoords="offset points",
        color="white",
        weight="bold",
        ha="center",
        zorder=6,
        bbox={"boxstyle": "round,pad=0.35", "facecolor": BAD, "edgecolor": "white"},
    )
