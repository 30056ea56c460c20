"""report.html: one page that holds its own pictures, and needs no script or network."""

import base64
from collections.abc import Iterator
from pathlib import Path

import jinja2
import matplotlib
from matplotlib.figure import Figure

from sim.draw.figures import rendered
from sim.files.writing import write_atomically
from sim.scenario import write
from sim.study import store
from sim.study.analysis.answer import Answer
from sim.study.analysis.summary import Summary
from sim.study.format import Study
from sim.study.report.gallery import failing_examples, gallery, standing_examples
from sim.study.report.plots import STYLE, plot


def write_page(summary: Summary) -> None:
    results = summary.results
    with matplotlib.rc_context(STYLE):
        sections = list(_sections(summary))
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
    page = templates.get_template("page.html").render(
        results=results,
        builds=sum(cell.builds for cell in results.cells),
        warnings=summary.warnings,
        verdict=summary.verdict,
        headlines=summary.headlines,
        sections=sections,
        settings=_settings(results.study),
    )
    write_atomically(results.folder / store.REPORT, page.encode())


def _sections(summary: Summary) -> Iterator[tuple[Answer, str | None]]:
    """Each with a URL that holds its picture."""
    for answer in summary.answers:
        yield answer, _url(plot(answer.chart)) if answer.chart else None
    if standing := standing_examples(summary.results):
        note = "From the steadiest to the shakiest."
        yield Answer("What do the towers look like?", (), note=note), _url(gallery(standing))
    if failing := failing_examples(summary.results):
        note = "The most common failures, as they happen. One that falls backwards or forwards is seen from the side."
        yield Answer("What do failures look like?", (), note=note), _url(gallery(failing))


def _url(figure: Figure) -> str:
    png = base64.b64encode(rendered(figure, "png")).decode()
    return f"data:image/png;base64,{png}"


def _settings(study: Study) -> str:
    """As TOML, without the pieces and the orders, which are long."""
    table = study.model_dump(mode="json", exclude={"pieces", "scenario", "use", "landing", "orders"}, exclude_none=True)
    if isinstance(study.scenario, dict):
        table["scenario"] = {key: value for key, value in study.scenario.items() if key != "pieces"}
    return write.toml(table)
