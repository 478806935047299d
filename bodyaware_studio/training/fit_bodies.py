"""Fits the body model to survey subjects, at the model size."""

import math
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.growth import SIZE_POWERS, body_size, maturity
from bodyaware_studio.body.measurements import AUXILIARY_QUANTITIES, CROSS_SECTIONS, INDEX, QUANTITIES
from bodyaware_studio.body.model import BodyModel
from bodyaware_studio.body.shaper import Shaper
from bodyaware_studio.body.slices import Slicer, flatten_slices
from bodyaware_studio.body.tape import Tape
from bodyaware_studio.body.tuning import gain_matrix, gauss_newton, numeric_jacobian
from bodyaware_studio.geometry.sections import hull_perimeter, section
from bodyaware_studio.training.surveys import Survey
from bodyaware_studio.training.workers import Workers

# What the surveys do not measure varies by this share of the model's own spread.
_UNMEASURED_VARIETY = 0.2
UNSURVEYED_NOISE = 0.015  # real people differ from any fitted body by at least this share
_RIDGE_M = 0.016  # ripples that sum to this, in quadrature over the skin, cost one standard deviation
_GROUP_SIZE = 120  # subjects of like build share a Jacobian
_WAIST = INDEX["waist"]


@dataclass(frozen=True, eq=False)
class FittedBodies:
    """Bodies fitted to a survey, a row for each. `measured` is read from the mesh, and `surveyed` from the person.

    All are at the model size, which `sizes` scale to the person's own.
    """

    controls: Array
    measured: Array
    surveyed: Array
    is_male: Array
    radii: Array
    ages: Array
    sizes: Array

    def rows(self, chosen: Array) -> "FittedBodies":
        return FittedBodies(*(column[chosen] for column in vars(self).values()))


@cache
def _body_tools() -> tuple[Shaper, Tape, Slicer]:
    anatomy = Anatomy(BodyModel.load())
    return Shaper(anatomy), Tape(anatomy), Slicer(anatomy)


def _navel_over_crest(standing: Array, anatomy: Anatomy, rise: float) -> float:
    """Return the ratio of the girth at the navel to the girth `rise` metres above it."""
    plane = anatomy.girth_planes["waist"]
    navel, crest = (
        hull_perimeter(section(standing, anatomy.part_faces["torso"], level, plane.frame)[0].reshape(-1, 2))
        for level in plane.centre(standing) + np.outer([0, rise], [0, 1, 0])
    )
    return navel / crest


def fit_bodies(subjects: Survey, seed: int, workers: Workers, adults: Array | None = None) -> FittedBodies:
    """Fit the body model to each subject, in groups of one sex and a similar BMI, or for children a similar age.

    Children need the (2, controls) means of the `adults`, from which they take what their survey does not measure.
    """
    statures = subjects.values[:, INDEX["stature"]]
    sizes = np.array([body_size(stature, subjects.age(row)) for row, stature in enumerate(statures)])
    likeness = subjects.values[:, INDEX["weight"]] / statures**2 if adults is None else subjects.ages
    subjects, groups = replace(subjects, values=subjects.values / sizes[:, None] ** SIZE_POWERS), []
    for male in (False, True):
        rows = np.flatnonzero(subjects.is_male == male)
        groups += np.array_split(rows[np.argsort(likeness[rows])], math.ceil(len(rows) / _GROUP_SIZE))
    jobs = [(subjects.rows(rows), seed + number, adults) for number, rows in enumerate(groups)]
    fitted = workers.map(_fit_group, jobs, "Fitting bodies")
    order = np.argsort(np.concatenate(groups))
    controls, measured, surveyed, radii = (np.concatenate(column)[order] for column in zip(*fitted, strict=True))
    return FittedBodies(controls, measured, surveyed, subjects.is_male, radii, subjects.ages, sizes)


def _tolerances(typical: Array) -> Array:
    """Return the error that fitting allows in each quantity, mostly in metres. It is infinite if unsurveyed."""
    tolerances = np.full(len(QUANTITIES), 0.003)
    tolerances[[INDEX[name] for name in AUXILIARY_QUANTITIES]] = 0.010
    tolerances[INDEX["chest_height"]] = 0.025  # ill-defined on a smooth skin
    tolerances[[INDEX[name] for name in CROSS_SECTIONS]] = 0.001  # all that is known of a real section's shape
    tolerances[[INDEX["biceps"], INDEX["forearm"]]] = 0.008
    tolerances[INDEX["weight"]] = 0.012 * typical[INDEX["weight"]]
    return np.where(np.isnan(typical), np.inf, tolerances)


def _fit_group(job: tuple[Survey, int, Array | None]) -> tuple[Array, Array, Array, Array]:
    subjects, seed, adults = job
    shaper, tape, slicer = _body_tools()

    def read_at(age: float | None, controls: Array) -> Array:
        return tape.read(shaper.figure(controls, age=age)).values

    ages = [subjects.age(row) for row in range(len(subjects))]
    read, is_male = partial(read_at, middle_age := ages[len(ages) // 2]), int(subjects.is_male[0])
    prior = sex = np.zeros(shaper.control_count)
    sex[: shaper.shape_count] = shaper.anatomy.model.male_shape * (1 if is_male else -1)
    if adults is not None:
        prior = adults.mean(axis=0) + maturity(middle_age) * (adults[is_male] - adults.mean(axis=0))
    covariance = np.eye(len(sex)) - 0.98 * np.outer(sex, sex) / (sex @ sex)
    covariance = np.linalg.inv(np.linalg.inv(covariance) + shaper.bending_energy() / _RIDGE_M**2)
    typical = subjects.values.mean(axis=0)
    jacobian = numeric_jacobian(read, prior)
    middle = gauss_newton(
        read, np.nan_to_num(typical), prior, jacobian, gain_matrix(jacobian, covariance, _tolerances(typical)), 8
    )
    jacobian = numeric_jacobian(read, middle)
    gains = gain_matrix(jacobian, covariance, _tolerances(typical))

    starts = np.random.default_rng(seed).multivariate_normal(middle, _UNMEASURED_VARIETY**2 * covariance, len(subjects))
    surveyed, controls = subjects.values.copy(), []
    for row, (wanted, start) in enumerate(zip(surveyed, starts, strict=True)):
        read, girth, rise = partial(read_at, ages[row]), subjects.crest_girths[row], subjects.crest_rises[row]
        if np.isfinite(girth):
            first = shaper.figure(gauss_newton(read, np.nan_to_num(wanted), start, jacobian, gains, 2))
            wanted[_WAIST] = girth * _navel_over_crest(tape.stand(first), shaper.anatomy, rise)
        controls.append(gauss_newton(read, np.nan_to_num(wanted), start, jacobian, gains, 4))
    readings = (tape.read(shaper.figure(row, age=age)) for row, age in zip(controls, ages, strict=True))
    measured, radii = zip(*((each.values, flatten_slices(slicer.cut(each.standing))) for each in readings), strict=True)
    return np.array(controls), np.array(measured), surveyed, np.array(radii, np.float32)
