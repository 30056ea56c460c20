"""What a study's numbers say, in a designer's words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise, product
from typing import NamedTuple, TypeVar

from matplotlib.figure import Figure

from sim.pieces.animals import ANIMALS
from sim.rates import Rate
from sim.referee.roll import ANY, Roll
from sim.referee.rules import Rule
from sim.study import plots
from sim.study.findings import Cell, Findings
from sim.study.settings import allowed, label

MOST_CURVES, MOST_DOTS, MOST_ROWS = 6, 60, 12
"""Beyond these, plots and tables show the mean, the extremes, or the commonest."""

Key = TypeVar("Key", bound=Hashable)


class Answer(NamedTuple):
    question: str
    sentences: Sequence[str]
    plot: Callable[[], Figure] | None = None
    table: Sequence[Sequence[object]] = ()
    """The heads, then the rows."""
    note: str = ""


def describe(cell: Cell) -> str:
    settings = (f"{key} = {value:g}" for key, value in cell.settings.items())
    return "; ".join(filter(None, (", ".join(cell.order), *settings))) or "as written"


def by(cells: Iterable[Cell], key: Callable[[Cell], Key]) -> dict[Key, Rate]:
    groups = defaultdict(list)
    for cell in cells:
        groups[key(cell)].append(cell._rate)
    return {name: Rate.mean(rates) for name, rates in groups.items()}


def answers(findings: Findings) -> Iterator[Answer]:
    if not (cells := [cell for cell in findings.cells if cell.trials]):
        return
    sweeps: dict[tuple[str, ...], list[Cell]] = defaultdict(list)
    for cell in cells:
        sweeps[tuple(cell.settings)].append(cell)
    varied = {
        keys: [key for key in keys if len({c.settings[key] for c in group}) > 1] for keys, group in sweeps.items()
    }
    if len(sweeps) == 1 and not any(varied.values()):
        yield from _orders(findings, cells) if len(cells) > 1 else [_single(cells[0])]
    for keys, group in sweeps.items():
        labels = {key: label(key, findings._study.scenario) for key in varied[keys]}
        if len(labels) > 1:
            yield _map(group, labels, *sorted(labels, key=lambda key: -len({c.settings[key] for c in group}))[:2])
        for key in labels:
            if (kind := key.removesuffix("_share")) in ("tilt", "shake") and len(labels) == 1:
                yield _survival(findings, group, kind)
            else:
                yield _dependence(group, key, labels[key])
    if findings._failures:
        yield _failures(findings)


def _single(cell: Cell) -> Answer:
    return Answer("How often does it stand?", [f"It stands in {cell._rate} of builds."])


def _extremes(rates: dict[Key, Rate]) -> tuple[Key, Key]:
    """The highest and the lowest: one and the same if all are equal."""
    return max(rates, key=lambda key: rates[key].share), min(rates, key=lambda key: rates[key].share)


def _lead(rates: dict[str, Rate]) -> str:
    """Whether the highest is surely the highest."""
    first, *others = sorted(rates, key=lambda name: -rates[name].share)
    close = [name for name in others if rates[name].interval[1] >= rates[first].interval[0]]
    return (
        f"Its interval overlaps that of the {' and the '.join(close)}."
        if close
        else "With these plans, that is a clear lead."
    )


def _orders(findings: Findings, cells: list[Cell]) -> Iterator[Answer]:
    rates = by(cells, lambda cell: ", ".join(cell.order))
    best, worst = _extremes(rates)
    extremes = f"The steadiest is {best}, at {rates[best]}. The shakiest is {worst}, at {rates[worst]}."
    ranked = sorted(rates.items(), key=lambda entry: -entry[1].share)
    shown = ranked if len(ranked) <= MOST_DOTS else ranked[: MOST_DOTS // 2] + ranked[-MOST_DOTS // 2 :]
    yield Answer(
        "How often does each order stand?",
        [
            f"On average, an order stands in {Rate.mean(rates.values())} of builds.",
            extremes if best != worst else "All orders did equally well.",
        ],
        partial(plots.dots, dict(shown)),
        note="Orders read from the table up. Each is planned once, so the intervals are for these plans, and another"
        " seed finds others. The best and the worst of many owe a little to luck.",
    )
    names = list(findings._study.pieces)
    if (
        best != worst
        and len(names) == len(ANIMALS)
        and {cell.order for cell in cells} >= set(Roll(animals=tuple(names)).orders())
    ):
        yield _rolls({cell.order: cell._rate for cell in cells}, tuple(names))
    best, worst = _extremes(bases := by(cells, lambda cell: cell.order[0]))
    if best != worst:
        yield Answer(
            "Which animal is the best base?",
            [f"The {best} is the best base: its towers stand in {bases[best]}. {_lead(bases)}"],
            partial(plots.dots, dict(sorted(bases.items(), key=lambda entry: -entry[1].share))),
        )
    if len(names) > 2 and any(1 < failures.step <= len(failures.cell.order) for failures in findings._failures):
        yield _trouble(findings, cells)


def _rolls(rates: dict[tuple[str, ...], Rate], names: tuple[str, ...]) -> Answer:
    faces = (*names, ANY)
    rolls = {Roll(bottom, top, names): 0 for bottom, top in product(faces, faces)}
    mean = {roll: Rate.mean(rates[order] for order in roll.orders()) for roll in rolls}
    easiest, hardest = _extremes(mean)
    rows = [
        (r.bottom, r.top, 2 ** (r.bottom, r.top).count(ANY), len(r.orders()), mean[r], ", ".join(best), rates[best])
        for r in sorted(rolls, key=lambda roll: mean[roll].share)
        for best in [max(r.orders(), key=lambda order: rates[order].share)]
    ]
    return Answer(
        "How hard is each roll?",
        [f"The hardest roll asks for {hardest}: {mean[hardest]}. The easiest asks for {easiest}: {mean[easiest]}."],
        partial(plots.grid, {(r.top, r.bottom): mean[r] for r in rolls}, "small die: on top", "big die: at the bottom"),
        [("Bottom", "Top", "Of 36 rolls", "Orders", "Any of them stands", "Its best order", "That stands"), *rows],
        "For a builder who picks any order that the roll allows. Two faces of each die show a question mark.",
    )


def _trouble(findings: Findings, cells: list[Cell]) -> Answer:
    fell = Counter[tuple[int, int]]()
    for failures in findings._failures:
        fell[failures.cell.number, failures.step] += failures.trials
    falls, tries = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for cell in cells:
        standing = cell.trials - fell[cell.number, 1]
        for step, (below, above) in enumerate(pairwise(cell.order), 2):
            tries[above, below] += standing
            falls[above, below] += fell[cell.number, step]
            standing -= fell[cell.number, step]

    def rate(pairs: Iterable[tuple[str, str]]) -> Rate:
        pairs = list(pairs)
        return Rate(sum(falls[pair] for pair in pairs), sum(tries[pair] for pair in pairs))

    either = {name: rate(pair for pair in tries if name in pair) for name in findings._study.pieces}
    either = dict(sorted(((n, r) for n, r in either.items() if r.trials), key=lambda entry: -entry[1].share))
    worst = next(iter(either))
    pairs = {pair: rate([pair]) for pair in tries if tries[pair]}
    (above, below), _ = _extremes(pairs)
    return Answer(
        "Which animal is the troublemaker?",
        [
            f"The {worst} makes most trouble: placing it, or another on it, fails in {either[worst]}. {_lead(either)}",
            f"The worst pair is the {above} on the {below}, which fails in {pairs[above, below]}.",
        ],
        partial(plots.grid, pairs, "this animal is placed", "on this one", failing=True),
        [
            ("Animal", "Placing it fails", "Placing another on it fails", "Either"),
            *((name, *(rate(p for p in tries if p[side] == name) for side in (0, 1)), either[name]) for name in either),
        ],
        "As shares of the times that this was tried, on a tower that still stood.",
    )


def _curves(cells: list[Cell], key: str) -> dict[str, dict[float, Rate]]:
    orders = dict.fromkeys(cell.order for cell in cells)
    return {", ".join(o): by((c for c in cells if c.order == o), lambda cell: cell.settings[key]) for o in orders}


def _dependence(cells: list[Cell], key: str, name: str) -> Answer:
    rates, curves = by(cells, lambda cell: cell.settings[key]), _curves(cells, key)
    best, worst = _extremes(rates)
    clear = rates[best].interval[0] > rates[worst].interval[1]
    return Answer(
        f"What does the {name} change?",
        [
            f"The best {name} is {best:g}, where {rates[best]} stand. The worst is {worst:g}, with {rates[worst]}."
            + " These trials show no clear difference." * (not clear)
            if best != worst
            else f"The {name} changes nothing: {rates[best]} stand."
        ],
        partial(plots.curve, rates, curves if 1 < len(curves) <= MOST_CURVES else {}, name),
        note="Averaged over the other settings of its sweep." * (len(cells) > len(rates) * len(curves)),
    )


def _map(cells: list[Cell], labels: dict[str, str], across: str, up: str) -> Answer:
    rates = dict(sorted(by(cells, lambda cell: (cell.settings[across], cell.settings[up])).items()))
    xs, ys = (sorted({spot[axis] for spot in rates}) for axis in (0, 1))

    def around(spot: tuple[float, float]) -> float:
        x, y = xs.index(spot[0]), ys.index(spot[1])
        near = product(xs[max(0, x - 1) : x + 2], ys[max(0, y - 1) : y + 2])
        return Rate.mean(rates[each] for each in near if each in rates).share

    best = sorted(rates, key=lambda spot: -rates[spot].share - around(spot))[:5]
    good = sum(rate.share >= 0.5 for rate in rates.values())
    return Answer(
        "Where does it stand?",
        [
            f"At {good} of {len(rates)} points of the map, half of the builds or more stand.",
            f"The most forgiving has the {labels[across]} at {best[0][0]:g} and the {labels[up]} at {best[0][1]:g}.",
        ][: 1 + bool(good)],
        partial(plots.grid, rates, labels[across], labels[up]),
        [
            (labels[across], labels[up], "Stands", "With its neighbours on the map"),
            *((f"{spot[0]:g}", f"{spot[1]:g}", rates[spot], f"{around(spot):.0%}") for spot in best),
        ],
    )


def _survival(findings: Findings, cells: list[Cell], kind: str) -> Answer:
    """Among the towers that were built, for a fall while building says nothing of the table."""
    unbuilt = Counter[int]()
    for failures in findings._failures:
        if failures.step <= len(failures.cell._tower["step"]):
            unbuilt[failures.cell.number] += failures.trials

    def size(cell: Cell) -> float:
        return float([step[kind] for step in findings._scenario(cell)[0]["step"] if kind in step][-1])

    unit, words = ("°", "tilt") if kind == "tilt" else (" mm", "shaking")
    panels, rows, ratios = {}, [], []
    sizes: list[float] = []
    for order, first in {cell.order: cell for cell in cells}.items():
        curve = {size(c): Rate(c.successes, c.trials - unbuilt[c.number]) for c in cells if c.order == order}
        curve = {value: rate for value, rate in sorted(curve.items()) if rate.trials}
        limit = first.tilt_margin and allowed(kind, first.tilt_margin, first.settings)
        half = next(((a, b) for a, b in pairwise(curve) if curve[a].share >= 0.5 > curve[b].share), ())
        sizes += half
        ratios += [value / limit for value in half if limit]
        panels[name := ", ".join(order) or findings.name] = (curve, limit)
        between = "between {:.1f} and {:.1f}".format(*half) + unit if half else "outside the sweep"
        rows.append((name, first._towards, "unknown" if limit is None else f"{limit:.1f}{unit}", between))
    survived = [rate.share >= 0.5 for curve, _ in panels.values() for rate in curve.values()]
    sentence = f"Most towers fall even at the least {words}. Sweep less." if survived else "No tower was built to test."
    if any(survived):
        sentence = f"Towers survive even the most {words}. Sweep more."
    if sizes:
        sentence = (
            f"The {words} at which half of the builds fall lies between {min(sizes):.1f} and {max(sizes):.1f}{unit}."
        )
        sentence += f" That is {min(ratios):.2f} to {max(ratios):.2f} times what statics allows." if ratios else ""
    return Answer(
        f"How much {words} does a tower survive?",
        [sentence],
        partial(plots.survival, dict(list(panels.items())[:MOST_ROWS]), label(kind, None)),
        [("Tower", "Weakest side", "Statics allows", "Half fall"), *rows],
        "Of the towers that were built. Statics is for the tower that a steady hand builds."
        + " It tells when a shaken tower begins to rock, which is not yet a fall." * (kind == "shake"),
    )


def _failures(findings: Findings) -> Answer:
    counts = Counter[tuple[str, str]]()
    examples: dict[tuple[str, str], int] = {}
    for failures in findings._failures:
        what = f"step {failures.step}, for the {failures.animal}" if failures.step else "the start"
        if failures.rule in (Rule.COMPLETE, Rule.DICE_ORDER):
            what = "the end, against the roll"
        elif failures.step:
            step = findings._scenario(failures.cell)[0]["step"][failures.step - 1]
            if "place" in step:
                what = f"placing the {failures.animal}" + f" on the {failures.under}" * bool(failures.under)
            elif "tilt" in step or "shake" in step:
                what = f"{'tilting' if 'tilt' in step else 'shaking'} the table"
        counts[what, failures.rule] += failures.trials
        examples.setdefault((what, failures.rule), failures.example)
    common = counts.most_common(MOST_ROWS)
    return Answer(
        "How do builds fail?",
        [f"Of the failures, {common[0][1] / counts.total():.0%} come at {common[0][0][0]}."],
        table=[("At", "Rule", "Builds", "Such as trial"), *((*how, count, examples[how]) for how, count in common)],
        note="To watch one: teeter trial FOLDER NUMBER --out trial.toml, then teeter view trial.toml.",
    )
