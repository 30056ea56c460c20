import pytest

from tests.window.stage import Stage
from tests.window.xvfb import RealStage


@pytest.fixture(params=["no OpenGL", "Xvfb"])
def stage(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if request.param == "no OpenGL":
        yield Stage((800, 600))
    else:
        request.getfixturevalue("screen")
        yield (real := RealStage((800, 600)))
        real.shell.window.close()
