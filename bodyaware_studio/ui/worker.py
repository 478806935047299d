"""The threads that compute, and their queues."""

import ctypes
import importlib
import logging
import platform
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QThread, Signal

from bodyaware_studio.design.progress import Progress
from bodyaware_studio.errors import Cancelled, StudioError
from bodyaware_studio.project.brief import ModelFile
from bodyaware_studio.ui.revision import Revision

if TYPE_CHECKING:
    from bodyaware_studio.body.builder import BodyBuilder
    from bodyaware_studio.design.studio import Studio

_log = logging.getLogger(__name__)
_TRIM_EVERY = 20  # jobs
_STACK_BYTES = 16 << 20  # macOS's default of 512 KB is too small for BLAS
Work = Callable[["Studio", Progress], Any]


def _lazy_import(name: str) -> Any:
    module, attribute = name.split(".")
    return getattr(importlib.import_module(f"{__package__}.{module}"), attribute)


def lazy_call(function: str, *arguments: object) -> Work:
    """Return work that calls a "module.function" of `ui`. The worker imports it, so the window shows before torch."""
    return lambda studio, progress: _lazy_import(function)(studio, progress, *arguments)


class WorkQueue(Enum):
    """The queues of jobs. Each has its own thread, so that no job waits for one in another queue."""

    QUICK = auto()  # live results and imports
    SEARCH = auto()  # refining and ranking
    EXPORTS = auto()  # and their previews
    FILES = auto()  # saves and backups


class Priority(IntEnum):
    TASK = 0  # asked for by name, such as an export
    LIVE = 1  # follows the document
    HINT = 2  # the user does not wait for it
    IDLE = 3  # runs when nothing else is queued


@dataclass(eq=False)
class Job:
    """Work that runs on the worker, with a studio of the revision's body model.

    `done` or `failed` is then called on the GUI thread. A job replaces any waiting one that has the same `key`.
    A job that `writes` a file outlives its project and the window.
    """

    revision: Revision
    work: Work
    done: Callable[[Any], None]
    failed: Callable[[str], None]
    queue: WorkQueue = WorkQueue.QUICK
    priority: Priority = Priority.TASK
    key: str = ""
    writes: bool = False
    progress: Progress = field(default_factory=Progress, init=False)
    result: Any = field(default=None, init=False)
    problem: str = field(default="", init=False)
    ended: threading.Event = field(default_factory=threading.Event, init=False)

    @property
    def awaited(self) -> bool:
        """Whether the user is waiting for the job."""
        return self.priority <= Priority.LIVE


class _Thread(QThread):
    def __init__(self, serve: Callable[[], None]) -> None:
        super().__init__()
        self.setStackSize(_STACK_BYTES)
        self._serve = serve

    def run(self) -> None:
        self._serve()


class Worker(QObject):
    """Runs jobs on background threads, and delivers their results on the GUI thread."""

    progressed = Signal(str, float)
    partial_result = Signal(object, object)  # a revision, and what a job for it has made so far
    settled = Signal()  # a job that the user waited for has ended or been cancelled
    _ended = Signal(object)
    _partial_result = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.builders: dict[ModelFile | None, BodyBuilder] = {}  # the threads share them, as a builder never changes
        self._threads = [_Thread(partial(self._serve, queue)) for queue in WorkQueue]
        # A studio is for one thread at a time, so each queue has its own.
        self._studios = {queue: lru_cache(2)(self._new_studio) for queue in WorkQueue}
        self._waiting: list[Job] = []
        self._unfinished: list[Job] = []  # the GUI thread's own list: submitted, and not yet delivered
        self._condition, self._stopping = threading.Condition(), False
        self._ended.connect(self._deliver)
        self._partial_result.connect(self._pass_on)

    @property
    def running(self) -> bool:
        return any(thread.isRunning() for thread in self._threads)

    @property
    def busy(self) -> bool:
        return any(job.awaited for job in self._unfinished)

    @property
    def writing(self) -> bool:
        """Whether a file that the user asked for is still to be written."""
        return any(job.awaited and job.writes for job in self._unfinished)

    @property
    def idle(self) -> bool:
        return not self._unfinished

    def start(self) -> None:
        # PySide inspects each module as it is imported, which can break pydantic's own imports while threads import.
        importlib.import_module("pydantic.fields")
        for thread in self._threads:
            thread.start()

    def submit(self, job: Job) -> None:
        if job.awaited:
            job.progress = Progress(self.progressed.emit, partial(self._partial_result.emit, job))
        with self._condition:
            self._drop([other for other in self._waiting if job.key and other.key == job.key])
            self._waiting.append(job)
            self._unfinished.append(job)
            self._condition.notify_all()

    def cancel(self, which: Callable[[Job], bool]) -> None:
        with self._condition:
            chosen = [job for job in self._unfinished if which(job)]
            for job in chosen:
                job.progress.cancel()
            self._drop([job for job in chosen if job in self._waiting])
        self.settled.emit()

    def finish(self, queue: WorkQueue) -> None:
        """Block until all of a queue's jobs have ended and been delivered."""
        while job := next((job for job in self._unfinished if job.queue is queue), None):
            self._wait_for(job)
            self._deliver(job)

    def stop(self) -> None:
        """Cancel every job that writes no file, and wait for the threads to end."""
        self.cancel(lambda job: not job.writes)
        with self._condition:
            self._stopping = True
            self._condition.notify_all()
        for thread in self._threads:
            thread.wait()

    def _wait_for(self, job: Job) -> None:
        job.ended.wait()

    def _drop(self, jobs: list[Job]) -> None:
        for job in jobs:
            self._waiting.remove(job)
            self._unfinished.remove(job)

    def _take(self, queue: WorkQueue) -> Job | None:
        job = min((job for job in self._waiting if job.queue is queue), key=lambda job: job.priority, default=None)
        if job:
            self._waiting.remove(job)
        return job

    def _next(self, queue: WorkQueue) -> Job | None:
        with self._condition:
            while not (job := self._take(queue)) and not self._stopping:
                self._condition.wait()
            return job

    def _serve(self, queue: WorkQueue) -> None:
        for number, job in enumerate(iter(partial(self._next, queue), None), 1):
            if number % _TRIM_EVERY == 0 and platform.libc_ver()[0] == "glibc":
                ctypes.CDLL(None).malloc_trim(0)  # it would keep, for each thread, the most that thread ever used
            self._perform(job)
            self._ended.emit(job)

    def _new_studio(self, model: ModelFile | None) -> "Studio":
        return _lazy_import("work.WindowStudio")(self.builders, model)

    def _perform(self, job: Job) -> None:
        try:
            job.result = job.work(self._studios[job.queue](job.revision.document.body_model), job.progress)
        except Cancelled:
            job.progress.cancel()
        except StudioError as error:
            job.problem = str(error)
        except Exception as error:  # a fault of ours must not cost the user their work
            _log.exception("A computation failed")
            job.problem = (
                f"Something went wrong inside the program ({type(error).__name__}: {error}). Your work is unchanged."
            )
        job.ended.set()

    def _pass_on(self, job: Job, partial_result: object) -> None:
        if job in self._unfinished and not job.progress.cancelled:
            self.partial_result.emit(job.revision, partial_result)

    def _deliver(self, job: Job) -> None:
        if self._stopping or job not in self._unfinished:  # `finish` may have been first
            return
        self._unfinished.remove(job)
        result, job.result = job.result, None  # a job and its progress form a cycle, which would keep it alive
        if not job.progress.cancelled:
            if job.problem:
                job.failed(job.problem)
            else:
                job.done(result)
        if job.awaited:
            self.settled.emit()
