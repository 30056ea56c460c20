"""Other processes to work in, which need no guard in the user's script and never outlive this one."""

import os
import signal
import threading
import time
from concurrent.futures import Executor
from typing import cast

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
"""Each worker has one core to itself."""

WATCH = 0.5
"""A worker looks this often whether its parent still lives (s)."""


def cores() -> int:
    """Those that this process may really use, even in a container."""
    import loky

    return int(loky.cpu_count())


def pool(workers: int) -> Executor:
    import loky

    executor = loky.ProcessPoolExecutor(workers, initializer=_prepare_worker, initargs=(os.getpid(),), env=ONE_THREAD)
    return cast(Executor, executor)


def _prepare_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer.
    if os.name != "nt":  # Windows may start a worker through a launcher, which is then its parent.
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(WATCH)
    os._exit(1)
