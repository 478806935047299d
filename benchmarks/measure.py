"""Time and memory, for the benchmarks. Memory is read from /proc, so they need Linux."""

import contextlib
import resource
import statistics
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path


def resident_mb(process: int | str = "self") -> float:
    with contextlib.suppress(OSError):
        return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * resource.getpagesize() / 1e6
    return 0.0


def median_ms(calls: Sequence[Callable[[], object]]) -> float:
    times = []
    for call in calls:
        started = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


@contextlib.contextmanager
def lock_waits() -> Iterator[list[float]]:
    """Record how long, in milliseconds, another thread waits for the GIL while the block runs."""
    waits: list[float] = []
    finished = threading.Event()

    def tick() -> None:
        while not finished.is_set():
            started = time.perf_counter()
            time.sleep(0.02)
            waits.append(1000 * (time.perf_counter() - started - 0.02))

    (ticker := threading.Thread(target=tick)).start()
    yield waits
    finished.set()
    ticker.join()


def print_row(name: str, figure: str) -> None:
    print(f"{name:52}{figure:>28}   process {resident_mb():5.0f} MB", flush=True)
