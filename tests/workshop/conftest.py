import json

import pytest
from shapely.affinity import translate

from sim.pieces.sets import read_set


@pytest.fixture
def imported(teeter, tmp_path):
    """Import a file; gives the piece, its outline from its lower left corner, and the notes."""

    def call(name, content=None, *flags):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        status, out, err = teeter(
            "piece", "import", name, "--out", "set.toml", "--name", "it", "--replace", "--json", *flags
        )
        assert status == 0, err
        [piece] = read_set(tmp_path / "set.toml")
        left, bottom, _, _ = piece.outline.bounds
        return piece, translate(piece.outline, -left, -bottom), " ".join(json.loads(out)["notes"])

    return call


@pytest.fixture
def refused(teeter, tmp_path):
    """Gives the error."""

    def call(name, content, *flags):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        status, out, err = teeter("piece", "import", name, "--out", "none.toml", *flags)
        assert (status, out, name in err, (tmp_path / "none.toml").exists()) == (2, "", True, False), err
        return err

    return call
