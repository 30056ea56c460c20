"""Other processes to work in, which need no guard in the user's script and never outlive this one."""

import atexit
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, cached_property, partial
from importlib import import_module
from multiprocessing import resource_tracker
from typing import Any, Generic, TypeVar, cast
from weakref import WeakSet

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
"""Each worker has one core to itself."""

WATCH = 0.5
"""A worker looks this often whether its owner still lives (s)."""

BACKGROUND_WORKERS = 2
"""So that a bot's plan need not wait for a person's hint."""

T = TypeVar("T")

_pools = WeakSet[Executor]()


class Job(Generic[T]):
    """Work that another process does, so that it holds up no frame. The work and its result must pickle."""

    def __init__(self, work: Callable[[], T], *, in_background: bool = True) -> None:
        """Otherwise the work is done here, when its result is asked for."""
        self._work = work
        self._future = _submit(work) if in_background else None

    @property
    def is_done(self) -> bool:
        return self._future is None or self._future.done()

    @property
    def has_failed(self) -> bool:
        """Whether the work raised an error or killed its process. This waits for it."""
        return self._future is not None and self._future.exception() is not None

    @cached_property
    def result(self) -> T:
        """This waits for it. If its process has died, the work is done here instead."""
        if self._future:
            with suppress(BrokenExecutor):
                return self._future.result()
        return self._work()

    def cancel(self) -> None:
        if self._future:
            self._future.cancel()


@cache
def preload(module: str) -> None:
    """Start the background workers and have them import a module, so that the first job need not wait for that."""
    for _ in range(BACKGROUND_WORKERS):
        _submit(partial(_load, module))


def _load(module: str) -> None:
    import_module(module)  # The module itself would not pickle.


@cache
def _background_pool() -> Executor:
    return pool(BACKGROUND_WORKERS)


def _submit(work: Callable[[], T]) -> Future[T]:
    try:
        return _background_pool().submit(work)
    except BrokenExecutor:
        _background_pool.cache_clear()
        return _background_pool().submit(work)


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


def errands() -> Executor:
    """A thread that does one thing after another, such as writing files. Python lets it finish before it exits."""
    return ThreadPoolExecutor(1)
