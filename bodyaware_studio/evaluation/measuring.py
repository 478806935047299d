"""Builds a survey's subjects, and compares the finished meshes with what the survey measured."""

from collections.abc import Sequence

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import INDEX, Person
from bodyaware_studio.evaluation.samples import shared_studio
from bodyaware_studio.evaluation.tables import batches, print_table
from bodyaware_studio.training.surveys import Survey
from bodyaware_studio.training.workers import Workers


def _measure(people: Sequence[Person]) -> Array:
    return np.array([shared_studio().body(person).reading.values for person in people])


def measure_bodies(survey: Survey, entered: tuple[str, ...], workers: Workers) -> Array:
    """Return every quantity of each subject's mesh, when it is built from these of their measurements."""
    people = [survey.person(row, entered) for row in range(len(survey))]
    return np.concatenate(workers.map(_measure, batches(people, 25), "Building bodies"))


def _errors_row(label: str, errors: Array) -> list[str]:
    errors = errors[np.isfinite(errors)]
    sizes = np.abs(errors)
    return [label, f"{np.mean(errors):+.1f}", f"{sizes.mean():.1f}", f"{np.quantile(sizes, 0.95):.1f}"]


def print_errors(title: str, survey: Survey, measured: Array, names: Sequence[str], overall: bool = True) -> None:
    errors = 1000 * (measured - survey.values)
    lengths = [name for name in names if name != "weight"]
    rows = [_errors_row(name.replace("_", " "), errors[:, INDEX[name]]) for name in lengths]
    if overall:
        rows.append(_errors_row("**all lengths**", errors[:, [INDEX[name] for name in lengths]]))
    if "weight" in names:
        rows.append(_errors_row("weight from volume, %", 100 * (measured / survey.values - 1)[:, INDEX["weight"]]))
    print_table(f"{title} ({len(survey)} people)", ["Error, mm", "Bias", "Mean", "95th percentile"], rows)
