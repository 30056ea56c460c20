"""A tower as the referee sees it."""

from pathlib import Path

from sim.diagram.sheet import BAD, FAINT, FRONT, GOOD, Sheet, fill, silhouette
from sim.referee.rules import Ruling
from sim.stack.layout import TABLE, Scene, height


def draw_ruling(title: str, scene: Scene, ruling: Ruling, path: Path) -> None:
    layout = tuple(placed for placed in scene.layout if placed.id not in scene.lost)
    sheet = Sheet(title, layout)
    sheet.write(
        "✓ Legal" if ruling.legal else "✗ Not legal", size=22, colour=GOOD if ruling.legal else BAD, weight="bold"
    )
    for number, violation in enumerate(ruling.violations, 1):
        sheet.write(f"{number}. {violation.message}", colour=BAD)
    sheet.write(f"{height(layout):.1f} mm high, {'at rest' if scene.at_rest else 'still moving'}.")
    if ruling.order:
        sheet.write(" → ".join((TABLE, *ruling.order)), colour=FAINT)
    elif ruling.contacts:
        sheet.write("Touching: " + ", ".join(map(" + ".join, ruling.contacts)), colour=FAINT)
    for placed in layout:
        if numbers := [str(n) for n, violation in enumerate(ruling.violations, 1) if placed.id in violation.pieces]:
            for view, axes in sheet.views.items():
                fill(axes, silhouette(placed, view), fill=False, edgecolor=BAD, linewidth=2.2, linestyle=(0, (3, 1.5)))
            sheet.views[FRONT].annotate(
                ", ".join(numbers),
                (placed.pose.x, placed.pose.z),
                (-22, 12),
                textcoords="offset points",
                color="white",
                weight="bold",
                ha="center",
                zorder=6,
                bbox={"boxstyle": "round,pad=0.35", "facecolor": BAD, "edgecolor": "white"},
            )
    sheet.mark([touch.point for touch in scene.touches], "contact", marker="D", ms=7, color=GOOD, mec="white")
    sheet.mark_centres(layout)
    sheet.save(path)
