"""Other processes to work in, which need no guard in the user's script and never outlive this one."""

import os
import signal
import threading
import time
from concurrent.futures import Executor
from typing import cast

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
"""Each worker has one core to itself."""


def cores() -> int:
    """Those that this process may really use, even in a container."""
    import loky

    return int(loky.cpu_count())


def pool(workers: int) -> Executor:
    import loky

    return cast(
        Executor, loky.ProcessPoolExecutor(workers, initializer=_serve, initargs=(os.getpid(),), env=ONE_THREAD)
    )


def _serve(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent or os.name == "nt":  # Windows may start a worker through a launcher.
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer.
    threading.Thread(target=watch, daemon=True).start()
