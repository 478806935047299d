"""Time and memory, for the benchmarks. Memory is read from /proc, so they need Linux."""

import contextlib
import resource
import statistics
import time
from collections.abc import Callable, Sequence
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


def print_row(name: str, figure: str) -> None:
    print(f"{name:52}{figure:>28}   process {resident_mb():5.0f} MB", flush=True)
