"""Estimates the measurements that were not entered, from a Gaussian over their logs for each sex and age."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, softmax

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.growth import SIZE_POWERS, age_weights, body_size
from bodyaware_studio.body.measurements import (
    INDEX,
    MEASUREMENTS,
    QUANTITIES,
    SEATED_SIZES,
    SEXES,
    Person,
    Sex,
    bmi_range,
)
from bodyaware_studio.body.stoop import height_lost
from bodyaware_studio.shipped import load_arrays

POPULATION_RESOURCE = "population"
SHAPE_VECTOR_SIZE = 18
_MAX_DEVIATIONS = 5.5  # a value that is more standard deviations from what the others imply contradicts them
_STATURE, _WEIGHT = INDEX["stature"], INDEX["weight"]
_SEATED = [INDEX[name] for name in SEATED_SIZES]
# The standard deviation of a layperson's error with a tape, and the most that it is of a small girth. Both are assumed.
_TAPE_ERROR_M, _MAX_TAPE_ERROR = 0.015, 0.03
_DEEPEST_STOOP = 0.15  # of stature; the spine bends no further
# The shares of the sitting height that a stoop takes, by which these are lower. They are read from the stooped bodies.
_LOWERED_BY_STOOP = {"sitting_height": 1.0, "stature": 0.6, "elbow_rest_height": 0.5, "torso_length": 0.22}


@dataclass(frozen=True, eq=False)
class Estimate:
    values: Array  # in the order of QUANTITIES
    maleness: float  # 0 or 1 if the sex is known, else the chance that it is male
    age: float | None = None

    @property
    def size(self) -> float:
        return body_size(self.values[_STATURE], self.age)

    @property
    def at_model_size(self) -> Array:
        return self.values / self.size**SIZE_POWERS


class AgeGroup(NamedTuple):
    """The statistics of women and then of men, at one age."""

    log_means: Array  # (2, quantities)
    log_covariances: Array  # (2, quantities, quantities)
    control_means: Array  # (2, controls)


@dataclass(frozen=True, eq=False)
class Population:
    """Statistics of adults of any age, and by age. The controls are `Shaper`'s, in the bodies fitted to the surveys."""

    log_means: Array  # these three are the adults' `AgeGroup`
    log_covariances: Array
    control_means: Array
    control_covariance: Array  # (controls, controls), within a sex
    shape_axes: Array  # (16, quantities): whitened principal axes of the logs, at the model size
    ages: Array
    log_means_by_age: Array  # these three have a row of an `AgeGroup` for each of the `ages`
    log_covariances_by_age: Array
    control_means_by_age: Array

    @classmethod
    def load(cls) -> "Population":
        return cls(**load_arrays(POPULATION_RESOURCE))

    def at(self, age: float | None) -> AgeGroup:
        if age is None:
            return AgeGroup(self.log_means, self.log_covariances, self.control_means)
        tables = self.log_means_by_age, self.log_covariances_by_age, self.control_means_by_age
        weights = age_weights(self.ages, age)
        return AgeGroup(*(np.tensordot(weights, table, 1) for table in tables))

    def complete(self, person: Person, tape_error: float = _TAPE_ERROR_M) -> Estimate:
        """Estimate every quantity: as entered unless contradictory, otherwise the likeliest value given the rest."""
        known, group = _known_logs(person), self.at(person.age)
        sexes = [SEXES.index(person.sex)] if person.sex else [0, 1]
        models = [(_stooped(group.log_means[sex], person), group.log_covariances[sex]) for sex in sexes]
        logs, evidence = zip(*(_complete(*model, known, person.age, tape_error) for model in models), strict=True)
        # The likelihoods are tempered, so that the shape drifts from one sex to the other without a jump.
        probabilities = softmax(np.array(evidence) / 2)
        return Estimate(np.exp(probabilities @ np.array(logs)), float(probabilities @ sexes), person.age)

    def spread(self, person: Person, name: str) -> float:
        """Return the standard deviation of a quantity's log, given the person's entered measurements."""
        known, wanted, maleness = _known_logs(person), INDEX[name], self.complete(person).maleness
        given, variances = list(known), []
        for covariance in self.at(person.age).log_covariances:
            among_given = (covariance + _tape_errors(known) * (wanted in _SEATED))[np.ix_(given, given)]
            explained = covariance[wanted, given] @ np.linalg.solve(among_given, covariance[given, wanted])
            variances.append(covariance[wanted, wanted] - explained)
        return float(np.sqrt(max(np.dot([1 - maleness, maleness], variances), 0)))

    def shape_vector(self, values: Array, maleness: float) -> Array:
        """Return the 18 numbers that summarise a body at the model size: 16 principal components, female and male."""
        shape = self.shape_axes @ (np.log(values) - self.log_means.mean(axis=0))
        return np.concatenate([shape, [1 - maleness, maleness]])

    def percentile(self, sex: Sex, percent: float) -> Person:
        """Return a person at this percentile of stature, whose other measurements are left to be estimated."""
        row = SEXES.index(sex)
        spread = np.sqrt(self.log_covariances[row, _STATURE, _STATURE])
        stature = np.exp(self.log_means[row, _STATURE] + spread * ndtri(percent / 100))
        return Person(f"{sex}, percentile {percent:g}", sex, {"stature": round(float(stature), 3)})


def _known_logs(person: Person) -> dict[int, float]:
    return {INDEX[name]: float(np.log(value)) for name, value in person.entered.items() if name in INDEX}


def _stooped(mean: Array, person: Person) -> Array:
    """Return the mean of people with this person's stoop, whose legs are long for the height at which they stand."""
    lowered, stature = np.exp(mean), np.exp(mean[_STATURE])
    lost = height_lost(min(person.entered.get("occiput_to_wall", 0.0), _DEEPEST_STOOP * stature), stature)
    for name, share in _LOWERED_BY_STOOP.items():
        lowered[INDEX[name]] -= share * lost
    return np.log(lowered) if lost else mean


def _tape_errors(known: dict[int, float], tape_error: float = _TAPE_ERROR_M) -> Array:
    """Return the covariance of the errors in the entered logs. Stature, weight and seated sizes count as exact."""
    errors = np.zeros(len(QUANTITIES))
    for index in known.keys() - {_STATURE, _WEIGHT, *_SEATED}:
        errors[index] = min(tape_error / np.exp(known[index]), _MAX_TAPE_ERROR)
    return np.diag(errors**2)


def _complete(
    mean: Array, covariance: Array, known: dict[int, float], age: float | None, tape_error: float
) -> tuple[Array, float]:
    """Return the likeliest logs for one sex, and the log likelihood of the known ones.

    The seated sizes decide the chair, so they are inferred first, allowing for the tape's errors. All else then follows
    the entered values exactly, which keeps the skin smooth round a girth that was badly taken.
    """
    logs, evidence = _condition(mean, covariance, _reconcile(mean, covariance, known))
    known = _reconcile(mean, covariance, known | _clamp_to_range(logs, known, age))
    cautious = _condition(mean, covariance + _tape_errors(known, tape_error), known)[0]
    return _condition(mean, covariance, {index: cautious[index] for index in _SEATED} | known)[0], evidence


def _condition(mean: Array, covariance: Array, known: dict[int, float]) -> tuple[Array, float]:
    """Return the conditional mean, and the log likelihood of the known values."""
    given = list(known)
    offsets = np.array(list(known.values())) - mean[given]
    among_given = covariance[np.ix_(given, given)]
    multipliers = np.linalg.solve(among_given, offsets)
    log_likelihood = -0.5 * float(offsets @ multipliers + np.linalg.slogdet(among_given)[1])
    return mean + covariance[:, given] @ multipliers, log_likelihood


def _reconcile(mean: Array, covariance: Array, known: dict[int, float]) -> dict[int, float]:
    """Return the nearest values, in the L1 norm, of which none contradicts the others.

    L1 moves the few values at fault and leaves the rest exact. Stature and weight never move.
    """
    given = list(known)
    wanted = np.array(list(known.values())) - mean[given]
    precision = np.linalg.inv(covariance[np.ix_(given, given)])
    deviations = 1 / np.sqrt(np.diag(precision))
    offsets = wanted.copy()
    for _ in range(200):
        before = offsets.copy()
        for slot, quantity in enumerate(given):
            if quantity not in (_STATURE, _WEIGHT):
                implied = offsets[slot] - precision[slot] @ offsets * deviations[slot] ** 2
                allowed = _MAX_DEVIATIONS * deviations[slot]
                offsets[slot] = min(max(wanted[slot], implied - allowed), implied + allowed)
        if np.abs(offsets - before).max(initial=0) < 1e-6:
            break
    return dict(zip(given, offsets + mean[given], strict=True))


def _clamp_to_range(logs: Array, known: dict[int, float], age: float | None) -> dict[int, float]:
    """Return the estimated stature or weight, clamped, if it lies outside the range that is served."""
    thinnest, heaviest = np.log(bmi_range(age))
    stature, weight = logs[_STATURE], logs[_WEIGHT]
    if _WEIGHT in known:
        stature = np.clip(stature, (weight - heaviest) / 2, (weight - thinnest) / 2)
    stature = np.clip(stature, *np.log(MEASUREMENTS["stature"].limits(age)))
    weight = np.clip(weight, thinnest + 2 * stature, heaviest + 2 * stature)
    clamped = {_STATURE: float(stature), _WEIGHT: float(weight)}
    return {index: value for index, value in clamped.items() if index not in known and abs(value - logs[index]) > 1e-9}
