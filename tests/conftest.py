import os
import shutil

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def own_folders(tmp_path_factory):
    """Tests neither use nor fill the user's cache and preferences."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEETER_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("TEETER_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def screen():
    """pyglet chooses once between a display and none. So all tests that draw in this process need this."""
    from benchmarks.fixtures.xvfb import virtual_screen

    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    with virtual_screen():
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture
def teeter(tmp_path, monkeypatch, capfd):
    """Run the command in an empty folder; gives its status, standard output and standard error."""
    from sim.cli.app import main

    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr("sys.argv", ["teeter", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code, *capfd.readouterr()

    return call
