"""Estimates the measurements that were not entered, from a Gaussian for each sex over the logs of all quantities."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, softmax

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import BMI_RANGE, INDEX, MEASUREMENTS, SEXES, Person, Sex
from bodyaware_studio.shipped import load_arrays

POPULATION_RESOURCE = "population"
SHAPE_VECTOR_SIZE = 18
_MAX_DEVIATIONS = 5.5  # a value that is more standard deviations from what the others imply contradicts them
_STATURE, _WEIGHT = INDEX["stature"], INDEX["weight"]


@dataclass(frozen=True, eq=False)
class Estimate:
    values: Array  # in the order of QUANTITIES
    maleness: float  # 0 or 1 if the sex is known, else the chance that it is male


@dataclass(frozen=True, eq=False)
class Population:
    """Statistics of women and then of men. The controls are those of `Shaper`, in the bodies fitted to the surveys."""

    log_means: Array  # (2, quantities)
    log_covariances: Array  # (2, quantities, quantities)
    control_means: Array  # (2, controls)
    control_covariance: Array  # (controls, controls), within a sex
    shape_axes: Array  # (16, quantities): whitened principal axes of the logs

    @classmethod
    def load(cls) -> "Population":
        return cls(**load_arrays(POPULATION_RESOURCE))

    def complete(self, person: Person) -> Estimate:
        """Estimate every quantity: as entered unless contradictory, otherwise the likeliest value given the rest."""
        known = {INDEX[name]: float(np.log(value)) for name, value in person.entered.items() if name in INDEX}
        sexes = [SEXES.index(person.sex)] if person.sex else [0, 1]
        logs, evidence = zip(*(self._complete_for(sex, known) for sex in sexes), strict=True)
        # The likelihoods are tempered, so that the shape drifts from one sex to the other without a jump.
        probabilities = softmax(np.array(evidence) / 2)
        return Estimate(np.exp(probabilities @ np.array(logs)), float(probabilities @ sexes))

    def spread(self, person: Person, name: str) -> float:
        """Return the standard deviation of a quantity's log, given the person's entered measurements."""
        given = [INDEX[each] for each in person.entered if each in INDEX]
        wanted, maleness = INDEX[name], self.complete(person).maleness
        variances = [
            covariance[wanted, wanted]
            - covariance[wanted, given] @ np.linalg.solve(covariance[np.ix_(given, given)], covariance[given, wanted])
            for covariance in self.log_covariances
        ]
        return float(np.sqrt(max(np.dot([1 - maleness, maleness], variances), 0)))

    def shape_vector(self, values: Array, maleness: float) -> Array:
        """Return the 18 numbers that summarise a body: 16 principal components, then female and male."""
        shape = self.shape_axes @ (np.log(values) - self.log_means.mean(axis=0))
        return np.concatenate([shape, [1 - maleness, maleness]])

    def percentile(self, sex: Sex, percent: float) -> Person:
        """Return a person at this percentile of stature, whose other measurements are left to be estimated."""
        row = SEXES.index(sex)
        spread = np.sqrt(self.log_covariances[row, _STATURE, _STATURE])
        stature = np.exp(self.log_means[row, _STATURE] + spread * ndtri(percent / 100))
        return Person(f"{sex}, percentile {percent:g}", sex, {"stature": round(float(stature), 3)})

    def _complete_for(self, sex: int, known: dict[int, float]) -> tuple[Array, float]:
        mean, covariance = self.log_means[sex], self.log_covariances[sex]
        reconciled = _reconcile(mean, covariance, known)
        logs, evidence = _condition(mean, covariance, reconciled)
        clamped = _clamp_to_range(logs, known)
        return _condition(mean, covariance, _reconcile(mean, covariance, known | clamped))[0], evidence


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


def _clamp_to_range(logs: Array, known: dict[int, float]) -> dict[int, float]:
    """Return the estimated stature or weight, clamped, if it lies outside the range that is served."""
    thinnest, heaviest = np.log(BMI_RANGE)
    stature, weight = logs[_STATURE], logs[_WEIGHT]
    if _WEIGHT in known:
        stature = np.clip(stature, (weight - heaviest) / 2, (weight - thinnest) / 2)
    stature = np.clip(stature, *np.log([MEASUREMENTS["stature"].low, MEASUREMENTS["stature"].high]))
    weight = np.clip(weight, thinnest + 2 * stature, heaviest + 2 * stature)
    clamped = {_STATURE: float(stature), _WEIGHT: float(weight)}
    return {index: value for index, value in clamped.items() if index not in known and abs(value - logs[index]) > 1e-9}
