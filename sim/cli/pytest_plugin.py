"""pytest --teeter: scenario files as tests.

Every pytest loads this, also in projects that have a `sim` of their own. So it is installed outside the package, as
`teeter_pytest` (see pyproject.toml), and imports nothing of `sim` without the flag.
"""

import io
from collections.abc import Iterator
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path

import pytest

SCENARIO_KEYS = ("step", "start", "race", "expect")
"""A TOML file in a folder is some other tool's, unless a key begins with one of these. So a plural is caught."""


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--teeter", action="store_true", help="Collect Teeter's scenario files as tests.")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("teeter"):
        try:
            import_module("sim.cli.run")
        except ImportError:
            advice = "Run pytest from another folder, or rename this project's module."
            raise pytest.UsageError(f"--teeter needs Teeter's package `sim`, which another hides. {advice}") from None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "ScenarioFile | None":
    if parent.config.getoption("teeter") and _is_scenario(file_path, parent.session.isinitpath(file_path)):
        return ScenarioFile.from_parent(parent, path=file_path)
    return None


def _is_scenario(path: Path, is_named: bool) -> bool:
    from sim.errors import TeeterError
    from sim.files.catalogue import kind_of
    from sim.files.reading import read_toml

    if path.suffix.lower() != ".toml" or path.name.startswith(".") or kind_of(path) not in ("scenario", "race"):
        return False
    try:
        return is_named or any(key.lower().startswith(SCENARIO_KEYS) for key in read_toml(path))
    except TeeterError:
        return True  # A broken scenario must fail, and not go missing.


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield ScenarioItem.from_parent(self, name=self.path.stem)


class ScenarioItem(pytest.Item):
    def runtest(self) -> None:
        if story := self._what_went_wrong():
            pytest.fail(story, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"scenario {self.name}"

    def _what_went_wrong(self) -> str:
        """In the words of `teeter run`."""
        from sim.cli.output import printable
        from sim.cli.run import run_file, tell
        from sim.errors import TeeterError

        try:
            result = run_file(str(self.path))
        except TeeterError as error:
            return printable(f"error: {error}")
        with redirect_stdout(io.StringIO()) as story:
            tell(result)
        return "" if result.passed else story.getvalue().rstrip()
