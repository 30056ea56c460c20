"""Where the bundled animals and scenarios are: inside an installed package, or beside a checkout's."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

MESHES = _ROOT / "meshes"
SCENARIOS = _ROOT / "scenarios"
