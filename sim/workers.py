"""Other processes to work in, which need no guard in the user's script and never outlive this one."""

import atexit
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any, cast
from weakref import WeakSet

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
"""Each worker has one core to itself."""

WATCH = 0.5
"""A worker looks this often whether its owner still lives (s)."""

_pools = WeakSet[Executor]()


def cores() -> int:
    """Those that this process may really use, even in a container."""
    import loky

    return int(loky.cpu_count())


def pool(workers: int) -> Executor:
    import loky

    class Pool(loky.ProcessPoolExecutor):  # type: ignore[misc]
        def submit(self, *work: Any, **keys: Any) -> Any:
            with _interrupts_held():  # It may start the workers.
                return super().submit(*work, **keys)

    executor = Pool(workers, initializer=_prepare_worker, initargs=(os.getpid(),), env=ONE_THREAD)
    _pools.add(executor)
    return cast(Executor, executor)


@atexit.register
def _shut_down_pools() -> None:
    """One that is left open is collected only once Python has emptied its modules, and loky then prints an error."""
    for executor in _pools:
        executor.shutdown()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process that is started meanwhile never hears Ctrl-C, not even while it loads. This one hears it afterwards."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    resource_tracker.ensure_running()  # Starting it would let interrupts in again.
    heard = []
    handler = signal.signal(signal.SIGINT, lambda *_: heard.append(True))  # Other threads still take signals.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
    if heard:
        signal.raise_signal(signal.SIGINT)


def _prepare_worker(owner: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the owner to answer.
    threading.Thread(target=_end_with, args=(owner,), daemon=True).start()


def _end_with(owner: int) -> None:
    """It need not be the parent: Windows may start a worker through a launcher, and never gives it a new parent."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(owner)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(WATCH)
    os._exit(1)
