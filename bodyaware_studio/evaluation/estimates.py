"""Checks the estimates of what was not entered: with a tape that errs, on other surveys, and for children."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import ADULT_AGE, CORE_MEASUREMENTS, INDEX, QUANTITIES, SEATED_SIZES
from bodyaware_studio.evaluation.measuring import measure_bodies, print_errors
from bodyaware_studio.evaluation.samples import shared_studio
from bodyaware_studio.evaluation.tables import print_columns, print_table
from bodyaware_studio.training.surveys import TAILORS_SEVEN, Survey, numbers, read_table, within_served_range
from bodyaware_studio.training.surveys_by_age import read_snyder
from bodyaware_studio.training.workers import Workers

_TWO = ("stature", "weight")
_LAYPERSONS_ERROR_M = 0.02
_OTHER_SURVEYS = {"ANSUR 1988": "ansur1988.csv", "Size Korea": "korea2015.csv"}
_NOT_IN_ANSUR_II = ("upper_chest", "underbust", "knee", "top_of_arm", "elbow")
_SEATED_IN_SNYDER = ("sitting_height", "buttock_knee_length", "seated_hip_breadth")


def _mean_error_mm(estimated: Array, true: Array) -> str:
    return f"{1000 * np.nanmean(np.abs(estimated - true)):.1f}"


def _within_limits(survey: Survey) -> Survey:
    """Return the survey with a gap in place of each value that the product would refuse, such as a misprint."""
    values = survey.values.copy()
    for name, measurement in CORE_MEASUREMENTS.items():
        column = values[:, INDEX[name]]
        column[[not measurement.allows(value, survey.age(row)) for row, value in enumerate(column)]] = np.nan
    return replace(survey, values=values)


def print_tape_errors(adults: Survey) -> None:
    """Print how well the seated sizes are estimated if the girths and the inseam are taken as a layperson would."""
    taped = [INDEX[name] for name in TAILORS_SEVEN if name not in _TWO]
    values = adults.values.copy()
    values[:, taped] += np.random.default_rng(0).normal(0, _LAYPERSONS_ERROR_M, (len(adults), len(taped)))
    careless, population = _within_limits(replace(adults, values=values)), shared_studio().builder.population

    def errors(survey: Survey, entered: tuple[str, ...], **options: float) -> dict[str, str]:
        people = (survey.person(row, entered) for row in range(len(survey)))
        estimated = np.array([population.complete(person, **options).values for person in people])
        seated = {name.replace("_", " "): [INDEX[name]] for name in SEATED_SIZES}
        seated["**all six**"] = [INDEX[name] for name in SEATED_SIZES]
        return {name: _mean_error_mm(estimated[:, each], adults.values[:, each]) for name, each in seated.items()}

    columns = {
        "Stature and weight": errors(adults, _TWO),
        "Seven with errors, taken as exact": errors(careless, TAILORS_SEVEN, tape_error=0.0),
        "Seven with errors": errors(careless, TAILORS_SEVEN),
        "Seven as surveyed, taken as exact": errors(adults, TAILORS_SEVEN, tape_error=0.0),
        "Seven as surveyed": errors(adults, TAILORS_SEVEN),
    }
    print_columns(f"Mean error in mm, with errors of 20 mm in the girths and inseam ({len(adults)} people)", columns)


def _read_other_survey(path: Path) -> Survey:
    table = read_table(path)
    values = np.full((len(table["sex"]), len(QUANTITIES)), np.nan)
    for name in CORE_MEASUREMENTS:
        if column := table.get("weight_kg" if name == "weight" else f"{name}_mm"):
            values[:, INDEX[name]] = numbers(column) / (1 if name == "weight" else 1000)
    ages = {"ages": numbers(table["age"])} if "age" in table else {}
    survey = Survey.of(values, np.array(table["sex"]) == "male", np.arange(len(values)), **ages)
    return _within_limits(within_served_range(survey))


def print_other_surveys(data: Path, count: int, workers: Workers) -> None:
    """Print the bias and the mean error on the two surveys that no training reads."""
    columns = {}
    for title, file in _OTHER_SURVEYS.items():
        survey = _read_other_survey(data / "other-surveys" / file).sample(count, 0)
        for label, entered in (("two", _TWO), ("seven", TAILORS_SEVEN)):
            errors = 1000 * (measure_bodies(survey, entered, workers) - survey.values)
            by_name = {name.replace("_", " "): errors[:, INDEX[name]] for name in (*SEATED_SIZES, *_NOT_IN_ANSUR_II)}
            columns[f"{title}, from {label}"] = {
                name: f"{np.nanmean(np.abs(each)):.1f} ({np.nanmean(each):+.1f})" if np.isfinite(each).any() else ""
                for name, each in by_name.items()
            }
    print_columns(f"Mean error (and bias) in mm on other surveys ({count} people each)", columns)


def _regression(training: Survey, held_out: Survey, name: str) -> Array:
    """Return a linear regression's estimates from age, sex, stature and weight."""

    def predictors(survey: Survey) -> Array:
        sizes = survey.values[:, [INDEX[each] for each in _TWO]]
        return np.column_stack([survey.ages, survey.is_male, sizes, np.ones(len(survey))])

    known = training.rows(np.isfinite(training.values[:, INDEX[name]]))
    return np.asarray(predictors(held_out) @ np.linalg.lstsq(predictors(known), known.values[:, INDEX[name]])[0])


def print_children(data: Path, count: int, workers: Workers) -> None:
    survey = _within_limits(read_snyder(data))
    survey = survey.rows(survey.ages < ADULT_AGE)
    children = survey.held_out().sample(count, 0)
    entered = tuple(name for name in CORE_MEASUREMENTS if np.isfinite(children.values[:, INDEX[name]]).any())
    measured = measure_bodies(children, entered, workers)
    print_errors("Everything that Snyder et al. measured of a child, entered", children, measured, entered)
    misses = np.abs(measured - children.values)[:, [INDEX[name] for name in entered if name != "weight"]]
    within = (misses[np.isfinite(misses)] <= 0.001).mean()
    print(f"{100 * within:.1f} % are within 1 mm, and the worst is {1000 * np.nanmax(misses):.1f} mm out.\n")

    measured, rows = measure_bodies(children, _TWO, workers), []
    for name in _SEATED_IN_SNYDER:
        estimates = measured[:, INDEX[name]], _regression(survey.training(), children, name)
        rows.append(
            [name.replace("_", " "), *(_mean_error_mm(each, children.values[:, INDEX[name]]) for each in estimates)]
        )
    header = ["Mean error, mm", "The finished mesh", "A linear regression on the survey"]
    print_table("Children, estimated from age, sex, stature and weight", header, rows)
