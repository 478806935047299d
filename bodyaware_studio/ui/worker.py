"""The one thread that computes."""

import ctypes
import logging
import platform
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QThread, Signal

from bodyaware_studio.errors import Cancelled, StudioError
from bodyaware_studio.pipeline.watch import Watch

if TYPE_CHECKING:
    from bodyaware_studio.pipeline.studio import Studio

_log = logging.getLogger(__name__)
_TRIM_EVERY = 20  # jobs
_STACK_BYTES = 16 << 20  # macOS's default of 512 KB is too small for BLAS


class Priority(IntEnum):
    TASK = 0  # asked for by name, such as an export
    LIVE = 1  # follows the document
    HINT = 2
    IDLE = 3


@dataclass(eq=False)
class Job:
    """`work` runs on the worker, `done` on the GUI thread. A job replaces any that waits in the same `slot`."""

    work: Callable[["Studio", Watch], Any]
    done: Callable[[Any], None]
    priority: Priority = Priority.TASK
    slot: str = ""
    failed: Callable[[str], None] | None = None
    cancellable: bool = True
    watch: Watch = field(default_factory=Watch)


class Worker(QThread):
    progressed = Signal(str, float)
    failed = Signal(str)
    drained = Signal()  # nothing that the user waits for is left
    _ended = Signal(object, object, object)

    def __init__(self) -> None:
        super().__init__()
        self.setStackSize(_STACK_BYTES)
        self._waiting: list[Job] = []
        self._unfinished: list[Job] = []  # the GUI thread's own list: submitted, and not yet delivered
        self._change, self._stopping = threading.Condition(), False
        self._ended.connect(self._deliver)

    @property
    def busy(self) -> bool:
        return any(job.priority <= Priority.LIVE for job in self._unfinished)

    @property
    def idle(self) -> bool:
        return not self._unfinished

    def submit(self, job: Job) -> None:
        if job.priority <= Priority.LIVE:
            job.watch = Watch(self.progressed.emit)
        with self._change:
            self._drop([other for other in self._waiting if job.slot and other.slot == job.slot])
            self._waiting.append(job)
            self._unfinished.append(job)
            self._change.notify()

    def cancel(self, which: Callable[[Job], bool] = lambda job: job.priority <= Priority.LIVE) -> None:
        with self._change:
            chosen = [job for job in self._unfinished if job.cancellable and which(job)]
            for job in chosen:
                job.watch.cancel()
            self._drop([job for job in chosen if job in self._waiting])
        if not self.busy:
            self.drained.emit()

    def stop(self) -> None:
        """Returns when the thread has ended. Saves and exports that were asked for are finished first."""
        self.cancel(lambda _: True)
        with self._change:
            self._stopping = True
            self._change.notify()
        self.wait()

    def _drop(self, jobs: list[Job]) -> None:
        for job in jobs:
            self._waiting.remove(job)
            self._unfinished.remove(job)

    def _next(self) -> Job | None:
        with self._change:
            self._change.wait_for(lambda: self._waiting or self._stopping)
            job = min(self._waiting, key=lambda job: job.priority, default=None)
            if job:
                self._waiting.remove(job)
            return job

    def run(self) -> None:
        # Imported here, so that the window shows while torch loads.
        from bodyaware_studio.networks import use_one_thread
        from bodyaware_studio.pipeline.studio import Studio

        use_one_thread()
        studio = Studio()
        for number, job in enumerate(iter(self._next, None), 1):
            if number % _TRIM_EVERY == 0 and platform.libc_ver()[0] == "glibc":
                ctypes.CDLL(None).malloc_trim(0)  # it would keep, for each thread, the most that thread ever used
            result, problem = None, None
            try:
                result = job.work(studio, job.watch)
            except Cancelled:
                job.watch.cancel()
            except StudioError as error:
                problem = str(error)
            except Exception as error:  # a fault of ours must not cost the user their work
                _log.exception("A computation failed")
                problem = (
                    f"Something went wrong inside the program ({type(error).__name__}: {error}). Your work is "
                    "unchanged."
                )
            self._ended.emit(job, result, problem)

    def _deliver(self, job: Job, result: Any, problem: str | None) -> None:
        self._unfinished.remove(job)
        if self._stopping:
            return
        if problem:
            (job.failed or self.failed.emit)(problem)
        elif not job.watch.cancelled:
            job.done(result)
        if job.priority <= Priority.LIVE and not self.busy:
            self.drained.emit()
