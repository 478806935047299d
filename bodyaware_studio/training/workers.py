"""Runs a function over many jobs, on all local cores or on a Dask cluster, with progress."""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from rich.console import Console
from rich.progress import track

from bodyaware_studio.errors import StudioError
from bodyaware_studio.networks import use_one_thread

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


def with_progress(items: Iterable[_Job], total: int, label: str) -> Iterable[_Job]:
    return track(items, label, total=total, console=Console(stderr=True))


@dataclass(frozen=True)
class Workers:
    """A pool of local processes, or a Dask cluster whose workers have this version and its resources."""

    processes: int | None = None  # by default, one for each core
    cluster: str | None = None  # a Dask scheduler's address

    def map(self, function: Callable[[_Job], _Result], jobs: Sequence[_Job], label: str) -> list[_Result]:
        return list(with_progress(self._results(function, jobs), len(jobs), label))

    def _results(self, function: Callable[[_Job], _Result], jobs: Sequence[_Job]) -> Iterator[_Result]:
        if self.cluster:
            try:
                from distributed import Client
            except ImportError as error:
                raise StudioError('--cluster needs Dask: run `pip install ".[cluster]"` in the clone.') from error
            with Client(self.cluster) as client:
                yield from (future.result() for future in client.map(function, jobs, pure=False))
        elif self.processes == 1:
            yield from map(function, jobs)
        else:
            # Never a fork, which could not use CUDA once this process has.
            pool = ProcessPoolExecutor(self.processes, multiprocessing.get_context("spawn"), use_one_thread)
            try:
                yield from pool.map(function, jobs)
            finally:
                pool.shutdown(cancel_futures=True)
