"""Estimates what was not entered: for each sex, a Gaussian over the logs of all quantities."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, softmax

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import BMI_RANGE, INDEX, MEASUREMENTS, SEXES, Person, Sex
from bodyaware_studio.shipped import load_arrays

POPULATION_RESOURCE = "population"
SHAPE_VECTOR_SIZE = 18
# A value further than this many standard deviations from what the others imply contradicts them.
_MOST_SURPRISE = 5.5
_STATURE, _WEIGHT = INDEX["stature"], INDEX["weight"]


@dataclass(frozen=True, eq=False)
class Estimate:
    values: Array  # in the order of QUANTITIES
    maleness: float  # 0 or 1 if the sex is known, else the chance that it is male


@dataclass(frozen=True, eq=False)
class Population:
    """Women first, then men. Controls are those of `Shaper`, over the bodies fitted to the surveys."""

    log_means: Array  # (2, quantities)
    log_covariances: Array  # (2, quantities, quantities)
    control_means: Array  # (2, controls)
    control_covariance: Array  # (controls, controls), within a sex
    shape_axes: Array  # (16, quantities): whitened principal axes of the logs

    @classmethod
    def load(cls) -> "Population":
        return cls(**load_arrays(POPULATION_RESOURCE))

    def complete(self, person: Person) -> Estimate:
        """Every quantity: as entered unless contradictory, otherwise the likeliest given the rest."""
        known = {INDEX[name]: float(np.log(value)) for name, value in person.entered.items()}
        sexes = [SEXES.index(person.sex)] if person.sex else [0, 1]
        logs, evidence = zip(*(self._complete_for(sex, known) for sex in sexes), strict=True)
        # Tempered, so that the shape drifts from one sex to the other without a jump.
        chances = softmax(np.array(evidence) / 2)
        return Estimate(np.exp(chances @ np.array(logs)), float(chances @ sexes))

    def spread(self, person: Person, name: str) -> float:
        """The standard deviation of the log of a measurement, among people who measure as this one is known to."""
        given, wanted, maleness = [INDEX[each] for each in person.entered], INDEX[name], self.complete(person).maleness
        variances = [
            covariance[wanted, wanted]
            - covariance[wanted, given] @ np.linalg.solve(covariance[np.ix_(given, given)], covariance[given, wanted])
            for covariance in self.log_covariances
        ]
        return float(np.sqrt(max(np.dot([1 - maleness, maleness], variances), 0)))

    def shape_vector(self, values: Array, maleness: float) -> Array:
        """The 18 numbers that condition a generator: 16 of shape, then female and male."""
        shape = self.shape_axes @ (np.log(values) - self.log_means.mean(axis=0))
        return np.concatenate([shape, [1 - maleness, maleness]])

    def percentile(self, sex: Sex, percent: float) -> Person:
        """Someone at this percentile of stature, and of the usual weight for it."""
        row = SEXES.index(sex)
        spread = np.sqrt(self.log_covariances[row, _STATURE, _STATURE])
        stature = np.exp(self.log_means[row, _STATURE] + spread * ndtri(percent / 100))
        return Person(f"{sex}, percentile {percent:g}", sex, {"stature": round(float(stature), 3)})

    def _complete_for(self, sex: int, known: dict[int, float]) -> tuple[Array, float]:
        mean, covariance = self.log_means[sex], self.log_covariances[sex]
        reconciled = _reconcile(mean, covariance, known)
        logs, evidence = _condition(mean, covariance, reconciled)
        served = _nearest_served(logs, known)
        return _condition(mean, covariance, _reconcile(mean, covariance, known | served))[0], evidence


def _condition(mean: Array, covariance: Array, known: dict[int, float]) -> tuple[Array, float]:
    """The conditional mean, and the log likelihood of what is known."""
    given = list(known)
    offsets = np.array(list(known.values())) - mean[given]
    among_given = covariance[np.ix_(given, given)]
    pull = np.linalg.solve(among_given, offsets)
    return mean + covariance[:, given] @ pull, -0.5 * float(offsets @ pull + np.linalg.slogdet(among_given)[1])


def _reconcile(mean: Array, covariance: Array, known: dict[int, float]) -> dict[int, float]:
    """The nearest values, in an L1 sense, of which none contradicts the others.

    L1 moves the few values at fault and leaves the rest exact. Stature and weight never give way.
    """
    given = list(known)
    wanted = np.array(list(known.values())) - mean[given]
    precision = np.linalg.inv(covariance[np.ix_(given, given)])
    spreads = 1 / np.sqrt(np.diag(precision))
    offsets = wanted.copy()
    for _ in range(200):
        before = offsets.copy()
        for slot, quantity in enumerate(given):
            if quantity not in (_STATURE, _WEIGHT):
                implied = offsets[slot] - precision[slot] @ offsets * spreads[slot] ** 2
                reach = _MOST_SURPRISE * spreads[slot]
                offsets[slot] = min(max(wanted[slot], implied - reach), implied + reach)
        if np.abs(offsets - before).max(initial=0) < 1e-6:
            break
    return dict(zip(given, offsets + mean[given], strict=True))


def _nearest_served(logs: Array, known: dict[int, float]) -> dict[int, float]:
    """An estimated stature or weight, held at the edge of the range served if it would leave it."""
    thinnest, heaviest = np.log(BMI_RANGE)
    stature, weight = logs[_STATURE], logs[_WEIGHT]
    if _WEIGHT in known:
        stature = np.clip(stature, (weight - heaviest) / 2, (weight - thinnest) / 2)
    stature = np.clip(stature, *np.log([MEASUREMENTS["stature"].low, MEASUREMENTS["stature"].high]))
    weight = np.clip(weight, thinnest + 2 * stature, heaviest + 2 * stature)
    return {
        quantity: float(value)
        for quantity, value in ((_STATURE, stature), (_WEIGHT, weight))
        if quantity not in known and abs(value - logs[quantity]) > 1e-9
    }
