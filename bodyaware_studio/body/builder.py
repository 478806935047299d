"""Builds a person's body: estimates missing measurements, predicts slices, fits the rig, then tunes it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.figure import RiggedBody
from bodyaware_studio.body.measurements import CROSS_SECTIONS, MEASUREMENTS, QUANTITIES, Person, UnmetMeasurement
from bodyaware_studio.body.model import BodyModel
from bodyaware_studio.body.population import Estimate, Population
from bodyaware_studio.body.rig_fit import JACOBIAN_RESOURCE, RigFit, rig_jacobian
from bodyaware_studio.body.shaper import Shaper
from bodyaware_studio.body.slice_networks import SLICE_NETWORKS_RESOURCE, SliceNetworks
from bodyaware_studio.body.slices import Slicer, Slices
from bodyaware_studio.body.tape import Tape, TapeReading
from bodyaware_studio.body.tuning import gain_matrix, gauss_newton, numeric_jacobian
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.networks import load_weights
from bodyaware_studio.shipped import load_arrays

_ROUNDS = 3
_TUNING_SHARE = 0.5  # of the population's standard deviation, so that tuning corrects a body and does not reshape it
_MET_WITHIN_M, _MET_WITHIN_WEIGHT_SHARE = 0.008, 0.05


@dataclass(frozen=True, eq=False)
class Tuning:
    """The state in which tuning ended, from which a similar body can be built in one step."""

    targets: dict[str, float]
    controls: Array
    residual: Array


@dataclass(frozen=True, eq=False)
class Body:
    """A person's rigged body, with the measurements that it achieved."""

    person: Person
    figure: RiggedBody
    reading: TapeReading
    slices: Slices
    maleness: float  # from 0 for a woman to 1 for a man
    shape_vector: Array  # the 18 numbers that describe the body to the pose warp
    anatomy: Anatomy
    tuning: Tuning

    @property
    def achieved(self) -> dict[str, float]:
        """Every measurement, read from the finished mesh."""
        return {name: self.measured(name) for name in MEASUREMENTS}

    def measured(self, quantity: str) -> float:
        return float(self.reading.by_name[quantity])

    @property
    def mass(self) -> float:
        """The mass in kilograms: as entered, or else from the volume."""
        return self.person.entered.get("weight", self.measured("weight"))

    @property
    def size(self) -> float:
        """The body's scale: 1 for an adult, and about 0.6 for a child of three."""
        return 1.0

    @property
    def bmi(self) -> float:
        return self.mass / self.measured("stature") ** 2

    @property
    def unmet_values(self) -> tuple[UnmetMeasurement, ...]:
        return tuple(UnmetMeasurement(name, self.person.entered[name], self.measured(name)) for name in self.unmet)

    @property
    def unmet(self) -> list[str]:
        """The entered measurements that no real body could combine with the others."""
        return [name for name, value in self.person.entered.items() if _is_unmet(name, value, self.measured(name))]

    @property
    def standing(self) -> Mesh:
        return Mesh(self.reading.standing, self.figure.faces)

    @property
    def seated(self) -> Mesh:
        return Mesh(self.reading.seated, self.figure.faces)


class BodyBuilder:
    """Builds bodies on the shipped model, or on another in SMPL's layout."""

    def __init__(self, model: BodyModel | None = None) -> None:
        self.population = Population.load()
        self.networks = load_weights(SliceNetworks(), SLICE_NETWORKS_RESOURCE)
        self.anatomy = Anatomy(model or BodyModel.load())
        self._shaper, self._tape, self.slicer = Shaper(self.anatomy), Tape(self.anatomy), Slicer(self.anatomy)
        self._priors, covariance = self.population.control_means, self.population.control_covariance
        if model is None:
            jacobian = load_arrays(JACOBIAN_RESOURCE)["jacobian"].astype(float)
        else:  # no survey was fitted with this model's shape coefficients, so the prior is standard normal
            count = self._shaper.control_count
            self._priors, covariance = np.zeros((2, count)), np.eye(count)
            jacobian = rig_jacobian(self.anatomy, np.zeros(count))
        self._rig = RigFit(self._shaper, self._tape, self.slicer, self._priors.mean(axis=0), covariance, jacobian)
        self._jacobian_rows = dict(zip(QUANTITIES, jacobian, strict=False))  # its later rows are those of the radii
        self._tuning_covariance = _TUNING_SHARE**2 * (covariance + np.diag(self._shaper.local_controls))

    def build(self, person: Person) -> Body:
        estimate = self.population.complete(person)
        return self.from_slices(person, estimate, self.networks.predict(estimate))

    def from_slices(self, person: Person, estimate: Estimate, slices: Slices) -> Body:
        """Fit the rig to the slices, and tune it until the tape reads the person's measurements."""
        prior = np.array([1 - estimate.maleness, estimate.maleness]) @ self._priors
        controls, residual = self._rig.fit(slices, estimate.values, prior)
        targets = _targets(person, estimate)
        measure, values = partial(self._measure, targets, residual), np.array([*targets.values()])
        controls = gauss_newton(measure, values, controls, *self._linearise(person, targets), _ROUNDS)
        return self._body(person, estimate, slices, Tuning(targets, controls, residual))

    def retune(self, last: Body, person: Person) -> Body:
        """Build the person's body quickly, by one step of tuning from a similar body, whose slices it keeps."""
        estimate = self.population.complete(person)
        targets = _targets(person, estimate)
        # Tuning meets an estimate only in part, so follow the change in the estimate and not the remaining error.
        before = last.tuning.targets | {name: last.measured(name) for name in person.entered}
        errors = np.array([value - before[name] for name, value in targets.items()])
        controls = last.tuning.controls + self._linearise(person, targets)[1] @ errors
        return self._body(person, estimate, last.slices, Tuning(targets, controls, last.tuning.residual))

    def _measure(self, names: Iterable[str], residual: Array | None, controls: Array) -> Array:
        reading = self._tape.read(self._shaper.figure(controls, residual))
        return np.array([reading.by_name[name] for name in names])

    def _linearise(self, person: Person, targets: dict[str, float]) -> tuple[Array, Array]:
        """Return the Jacobian of the targets in the controls, and the gain matrix that goes with it."""
        for name in targets.keys() - self._jacobian_rows.keys():  # an added measurement's row is not shipped
            measure = partial(self._measure, [name], None)
            self._jacobian_rows[name] = numeric_jacobian(measure, self._priors.mean(axis=0))[0]
        jacobian = np.array([self._jacobian_rows[name] for name in targets])
        # A millimetre of flesh weighs more on a larger body.
        jacobian[list(targets).index("weight")] *= (targets["weight"] / 78) ** (2 / 3)
        tolerances = np.array([_tolerance(name, value, name in person.entered) for name, value in targets.items()])
        return jacobian, gain_matrix(jacobian, self._tuning_covariance, tolerances)

    def _body(self, person: Person, estimate: Estimate, slices: Slices, tuning: Tuning) -> Body:
        reading = self._tape.read(figure := self._shaper.figure(tuning.controls, tuning.residual))
        shape_vector = self.population.shape_vector(reading.values, estimate.maleness)
        return Body(person, figure, reading, slices, estimate.maleness, shape_vector, self.anatomy, tuning)


def _targets(person: Person, estimate: Estimate) -> dict[str, float]:
    """Return the values to tune to: the estimate, then any entered measurement that the population model lacks."""
    unmodelled = {name: value for name, value in sorted(person.entered.items()) if name not in QUANTITIES}
    return dict(zip(QUANTITIES, estimate.values, strict=True)) | unmodelled


def _tolerance(name: str, target: float, is_entered: bool) -> float:
    """Return the standard deviation, in metres or kilograms, by which tuning may miss a target."""
    if name == "weight":
        return 0.006 * target
    if is_entered:
        return 0.0003
    if name in CROSS_SECTIONS:  # the slices shape each section; the surveys only adjust its breadth and depth
        return 0.005
    return 0.003 if name in MEASUREMENTS else 0.02  # an estimated measurement, or an auxiliary quantity


def _is_unmet(name: str, entered: float, achieved: float) -> bool:
    return abs(achieved - entered) > (_MET_WITHIN_WEIGHT_SHARE * entered if name == "weight" else _MET_WITHIN_M)
