"""Markdown tables, and the intervals that go in them."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.stats import binomtest

from bodyaware_studio.arrays import Array


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [header, ["---"] * len(header), *rows]
    print(f"### {title}\n", *("| " + " | ".join(line) + " |" for line in lines), "", sep="\n", flush=True)


def share(successes: Array) -> str:
    """With its 95 % Wilson interval."""
    low, high = binomtest(int(successes.sum()), successes.size).proportion_ci(method="wilson")
    return f"{100 * successes.mean():.1f} % ({100 * low:.0f} to {100 * high:.0f})"


def change(before: Array, after: Array) -> str:
    """The change of the mean over the pairs that have both, with its 95 % bootstrap interval."""
    both = np.isfinite(before) & np.isfinite(after)
    before, after = before[both], after[both]
    draws = np.random.default_rng(0).integers(len(before), size=(2000, len(before)))
    low, high = 100 * np.quantile(after[draws].mean(axis=1) / before[draws].mean(axis=1) - 1, [0.025, 0.975])
    return f"{100 * (after.mean() / before.mean() - 1):+.1f} % ({low:+.0f} to {high:+.0f})"
