"""Derives the population's statistics from the fitted bodies: for adults of any age, and at each age."""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.growth import GROWN_AGE, SIZE_POWERS
from bodyaware_studio.body.measurements import ADULT_AGE, AGE_RANGE, AUXILIARY_QUANTITIES, INDEX
from bodyaware_studio.body.population import SHAPE_VECTOR_SIZE, AgeGroup, Population
from bodyaware_studio.training.fit_bodies import UNSURVEYED_NOISE, FittedBodies
from bodyaware_studio.training.surveys import Survey
from bodyaware_studio.training.surveys_by_age import NHANES_BY_AGE_COLUMNS

_CHILD_AGES = np.arange(AGE_RANGE[0], ADULT_AGE + 1)
_ADULT_AGES = np.array([GROWN_AGE, 30, 40, 50, 60, 70, 80, 90, AGE_RANGE[1]])
_CHILD_BANDWIDTH, _ADULT_BANDWIDTH = 1.1, 8.0  # years: the standard deviation of the weights round an age
_POOLED_AGE = 37.0  # about the mean of the adults' surveys together
_OLDEST_SURVEYED = 84.0  # beyond this, the trend at that age is assumed to go on
# Height is lost from the spine. The long bones are assumed to follow the upper arm, which NHANES measures.
_LONG_BONES = ("inseam", "seated_knee_height", "buttock_knee_length", "arm_length", "foot_length")


def _logs(bodies: FittedBodies) -> tuple[Array, Array]:
    """Return real people's logs wherever a survey has them and the fitted bodies' elsewhere, and the latter's noise."""
    unsurveyed = np.isnan(bodies.surveyed[0])
    unsurveyed[[INDEX[name] for name in AUXILIARY_QUANTITIES]] = True  # only the model's own landmarks can be met
    values = np.where(unsurveyed, bodies.measured, bodies.surveyed) * bodies.sizes[:, None] ** SIZE_POWERS
    return np.log(values), np.diag(unsurveyed * UNSURVEYED_NOISE**2)


def adult_statistics(adults: FittedBodies) -> AgeGroup:
    (logs, noise), sexes = _logs(adults), [~adults.is_male, adults.is_male]
    return AgeGroup(
        np.array([logs[rows].mean(axis=0) for rows in sexes]),
        np.array([np.cov(logs[rows].T) + noise for rows in sexes]),
        np.array([adults.controls[rows].mean(axis=0) for rows in sexes]),
    )


def _local_line(ages: Array, values: Array, age: float, bandwidth: float) -> tuple[Array, Array, Array]:
    """Fit a line in age to the (n, k) values near an age. Return its value and slope there, and the covariance."""
    weights, design = np.exp(-0.5 * ((ages - age) / bandwidth) ** 2), np.column_stack([np.ones(len(ages)), ages - age])
    line = np.linalg.solve(design.T * weights @ design, design.T * weights @ values)
    return line[0], line[1], np.cov((values - design @ line).T, aweights=weights)


def _child_statistics(children: FittedBodies, age: float) -> AgeGroup:
    (logs, noise), by_sex = _logs(children), []
    for rows in (~children.is_male, children.is_male):
        mean, _, covariance = _local_line(children.ages[rows], logs[rows], age, _CHILD_BANDWIDTH)
        controls = _local_line(children.ages[rows], children.controls[rows], age, 2 * _CHILD_BANDWIDTH)[0]
        by_sex.append((mean, covariance + noise, controls))
    return AgeGroup(*map(np.array, zip(*by_sex, strict=True)))


def _aged(adults: AgeGroup, by_age: Survey, age: float) -> AgeGroup:
    """Return the adults' statistics, moved as NHANES's measurements move with age. The others follow by regression."""
    names, means = list(NHANES_BY_AGE_COLUMNS), adults.log_means.copy()
    logs = np.log(by_age.values[:, [INDEX[name] for name in names]])
    for sex, covariance in enumerate(adults.log_covariances):
        rows = (by_age.is_male == sex) & (by_age.ages >= ADULT_AGE) & np.isfinite(logs).all(axis=1)
        usual = _local_line(by_age.ages[rows], logs[rows], _POOLED_AGE, _ADULT_BANDWIDTH)[0]
        mean, slope, _ = _local_line(by_age.ages[rows], logs[rows], min(age, _OLDEST_SURVEYED), _ADULT_BANDWIDTH)
        shifts = dict(zip(names, mean + slope * max(age - _OLDEST_SURVEYED, 0) - usual, strict=True))
        shifts |= dict.fromkeys(_LONG_BONES, shifts["shoulder_elbow_length"])
        given = [INDEX[name] for name in shifts]
        means[sex] += covariance[:, given] @ np.linalg.solve(covariance[np.ix_(given, given)], list(shifts.values()))
    return adults._replace(log_means=means)


def derive_population(bodies: FittedBodies, by_age: Survey) -> Population:
    """Return the statistics of the bodies. Those without an age are the adults, and `by_age` gives their ageing."""
    grown, children = bodies.rows(np.isnan(bodies.ages)), bodies.rows(np.isfinite(bodies.ages))
    adults = adult_statistics(grown)
    groups = [_child_statistics(children, age) for age in _CHILD_AGES]
    groups += [_aged(adults, by_age, age) for age in _ADULT_AGES]

    # Lengths vary less than girths but matter more to a chair, so all quantities count alike.
    measured = np.log(bodies.measured)
    spreads = measured.std(axis=0)
    _, sizes, axes = np.linalg.svd((measured - measured.mean(axis=0)) / spreads, full_matrices=False)
    return Population(
        *adults,
        np.cov((grown.controls - adults.control_means[grown.is_male.astype(int)]).T),
        (axes / spreads / sizes[:, None] * np.sqrt(len(measured)))[: SHAPE_VECTOR_SIZE - 2],
        np.concatenate([_CHILD_AGES, _ADULT_AGES]),
        *map(np.array, zip(*groups, strict=True)),
    )
