from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.output import Json, note, say, say_json, say_table
from sim.errors import TeeterError

if TYPE_CHECKING:
    from sim.study.analysis.differences import Difference

MOST_ROWS = 16
"""Of one kind. If there are more, only the largest clear differences are printed."""


def compare(
    first: Annotated[Path, typer.Argument(metavar="FOLDER", help="A study's folder.")],
    second: Annotated[Path, typer.Argument(metavar="FOLDER", help="Another, to set against it.")],
    as_json: Json = False,
) -> None:
    """Set two studies side by side, and say which differences are more than chance.

    \b
    Example:
      teeter compare before after
    """
    from sim.study.analysis.differences import differences, unlike
    from sim.study.results import read_results

    one = read_results(first)
    other = read_results(second)
    for results in (one, other):
        if not any(cell.builds for cell in results.cells):
            advice = f"If it is not finished, run: teeter study {results.folder}"
            raise TeeterError(f"{results.folder}: this study has no builds to compare. {advice}")
    found = list(differences(one, other))
    if as_json:
        for each in found:
            say_json(each.to_dict())
    else:
        say(f"From {first} to {second}", "cyan")
        say(f"Settings that differ: {', '.join(unlike(one.study, other.study)) or 'nothing'}.\n")
        _tell(found)
    if not any(each.kind == "cell" for each in found):
        note("warning: the two have no cell in common, so their means may be of different things.")


def _tell(found: Sequence["Difference"]) -> None:
    rows = []
    sentences = []
    for kind in dict.fromkeys(each.kind for each in found):
        group = [each for each in found if each.kind == kind]
        clear = sorted((each for each in group if each.is_clear), key=lambda each: abs(each.size), reverse=True)
        rows += [_row(each) for each in (group if len(group) <= MOST_ROWS else clear[:MOST_ROWS])]
        if len(group) > 1:
            sentences.append(f"Of {len(group):,} {kind}s, {len(clear) or 'none'} changed by more than chance.")
        else:
            sentences.append(_sentence(group[0]))
    say_table(("Stands", "First", "Second", "Points (95% interval)", "More than chance"), rows)
    say()
    for sentence in sentences:
        say(sentence)


def _row(each: "Difference") -> tuple[str, ...]:
    low, high = each.interval
    points = f"{round(100 * each.size):+} ({round(100 * low):+} to {round(100 * high):+})"
    return each.name, f"{each.first.share:.0%}", f"{each.second.share:.0%}", points, "yes" if each.is_clear else "no"


def _sentence(each: "Difference") -> str:
    if not each.is_clear:
        return f"The {each.kind} differs by no more than chance."
    way = "more" if each.size > 0 else "less"
    return f"The {each.kind} stands {way} often in the second, by more than chance."
