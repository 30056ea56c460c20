"""Showing what the layers below have to say while they work: their warnings, and the progress that they log."""

import logging
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sim.cli.output import QUICK, note
from sim.errors import TeeterWarning


class _Progress(logging.Handler):
    """A line now and then, and none for quick work."""

    def __init__(self) -> None:
        super().__init__()
        self._due = time.monotonic() + QUICK

    def emit(self, record: logging.LogRecord) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + QUICK
            note(record.getMessage())


@contextmanager
def relayed_messages() -> Iterator[None]:
    show_others = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        if category is TeeterWarning:
            note(f"warning: {message}")
        else:
            show_others(message, category, *where, **more)

    logger = logging.getLogger("sim")
    logger.setLevel(logging.INFO)
    progress = _Progress()
    logger.addHandler(progress)
    try:
        with warnings.catch_warnings(action="default", category=TeeterWarning):
            warnings.showwarning = show
            yield
    finally:
        logger.removeHandler(progress)
