"""Gathers results into columns, formats them with confidence intervals, and prints them as Markdown tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np
from scipy.stats import binomtest

from bodyaware_studio.arrays import Array

_Item = TypeVar("_Item")


def batches(items: Sequence[_Item], size: int) -> list[Sequence[_Item]]:
    return [items[first : first + size] for first in range(0, len(items), size)]


def stack_rows(rows: Sequence[Mapping[str, object]]) -> dict[str, Array]:
    """Turn rows that have the same keys into one array for each key."""
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [header, ["---"] * len(header), *rows]
    print(f"### {title}\n", *("| " + " | ".join(line) + " |" for line in lines), "", sep="\n", flush=True)


def print_columns(title: str, columns: Mapping[str, Mapping[str, str]]) -> None:
    """Print a table that is given by columns, each of which maps the rows' labels to its cells."""
    labels = dict.fromkeys(label for column in columns.values() for label in column)
    rows = [[label, *(column.get(label, "") for column in columns.values())] for label in labels]
    print_table(title, ["", *columns], rows)


def format_count(successes: Iterable[object]) -> str:
    """Return how many are true, as in "3 of 4"."""
    flags = list(map(bool, successes))
    return f"{sum(flags)} of {len(flags)}"


def format_share(successes: Array) -> str:
    """Return the percentage that are true, with its 95 % Wilson interval."""
    low, high = binomtest(int(successes.sum()), successes.size).proportion_ci(method="wilson")
    return f"{100 * successes.mean():.1f} % ({100 * low:.0f} to {100 * high:.0f})"


def format_change(before: Array, after: Array) -> str:
    """Return the change in the mean over the pairs that have both values, with its 95 % bootstrap interval."""
    both = np.isfinite(before) & np.isfinite(after)
    before, after = before[both], after[both]
    draws = np.random.default_rng(0).integers(len(before), size=(2000, len(before)))
    low, high = 100 * np.quantile(after[draws].mean(axis=1) / before[draws].mean(axis=1) - 1, [0.025, 0.975])
    return f"{100 * (after.mean() / before.mean() - 1):+.1f} % ({low:+.0f} to {high:+.0f})"
