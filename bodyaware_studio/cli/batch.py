"""Spreads the people of a batch over the machine's cores, and yields their results in order."""

import multiprocessing
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

import torch

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.cores import usable_cores
from bodyaware_studio.errors import StudioError

_Result = TypeVar("_Result")
Job = Callable[[int, Person], _Result]

# The least remaining work, in seconds, that justifies more processes. A spawned process must load everything again.
_MIN_PARALLEL_SECONDS = {"fork": 1.5, "spawn": 12.0}
_CHUNK_SECONDS = 0.2
_job: Job[Any] | None = None  # the job that this process runs


def for_each_person(
    job: Job[_Result], make_job: Callable[[], Job[_Result]], people: Sequence[Person], processes: int | None
) -> Iterator[_Result]:
    """Run `job` for each person. `make_job` must be picklable, and recreates the job in a spawned process."""
    global _job
    processes, done, seconds = processes or usable_cores(), 0, 0.0
    # The first person's job loads shared data and writes shared files. The second one's shows the time per person.
    while done < len(people):
        if done >= 2 and processes > 1 and seconds * (len(people) - done) >= _MIN_PARALLEL_SECONDS[_start_method()]:
            break
        started = time.perf_counter()
        result = job(done, people[done])
        done, seconds = done + 1, time.perf_counter() - started
        yield result
    if done == len(people):
        return
    _job, workers = job, min(processes, len(people) - done)
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(_start_method()), _start_worker, (make_job,))
    try:
        chunk = max(round(_CHUNK_SECONDS / seconds), 1)
        yield from pool.map(_work, range(done, len(people)), people[done:], chunksize=chunk)
    except BrokenProcessPool as error:
        raise StudioError("A worker process was ended, perhaps for lack of memory. Try --processes 1.") from error
    finally:
        _job = None
        pool.shutdown(cancel_futures=True)


def _start_method() -> str:
    """Fork if possible. A forked process cannot use CUDA once its parent has, which any job may cause."""
    return "fork" if sys.platform == "linux" and not torch.cuda.is_initialized() else "spawn"


def _start_worker(make_job: Callable[[], Job[Any]]) -> None:
    global _job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process stops the batch, between whole files
    _job = _job or make_job()


def _work(number: int, person: Person) -> Any:
    assert _job is not None
    return _job(number, person)
