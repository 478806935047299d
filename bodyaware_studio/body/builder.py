"""From a person's measurements to their body: complete, slice, rig, then close the loop."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.figure import RiggedBody
from bodyaware_studio.body.measurements import CROSS_SECTIONS, INDEX, MEASUREMENTS, QUANTITIES, Person, Unmet
from bodyaware_studio.body.model import BodyModel
from bodyaware_studio.body.population import Estimate, Population
from bodyaware_studio.body.rig_fit import SLOPES_RESOURCE, RigFit, rig_slopes
from bodyaware_studio.body.shaper import Shaper
from bodyaware_studio.body.slice_networks import SLICE_NETWORKS_RESOURCE, SliceNetworks
from bodyaware_studio.body.slices import Slicer, Slices
from bodyaware_studio.body.tape import Tape, TapeReading
from bodyaware_studio.body.tuning import gain, tune
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.networks import load_weights
from bodyaware_studio.shipped import load_arrays

_ROUNDS = 3
_TRIM_SHARE = 0.5  # of the population's spread: the loop trims, it does not reshape
_ENTERED_TOLERANCE_M, _ESTIMATED_TOLERANCE_M, _PROPORTION_TOLERANCE_M = 0.0003, 0.003, 0.02
_SECTION_TOLERANCE_M = 0.005
_WEIGHT_TOLERANCE = 0.006
_MET_WITHIN_M, _MET_WITHIN_WEIGHT_SHARE = 0.008, 0.05


@dataclass(frozen=True, eq=False)
class Tuned:
    """How a figure was arrived at, so that a near one can start from there."""

    wanted: Array
    controls: Array
    residual: Array


@dataclass(frozen=True, eq=False)
class Body:
    person: Person
    figure: RiggedBody
    reading: TapeReading
    slices: Slices
    maleness: float
    shape_vector: Array  # the 18 numbers that condition a generator
    anatomy: Anatomy
    tuned: Tuned

    @property
    def achieved(self) -> dict[str, float]:
        """Every measurement, read from the finished mesh."""
        return {name: self.measured(name) for name in MEASUREMENTS}

    def measured(self, quantity: str) -> float:
        return float(self.reading.values[INDEX[quantity]])

    @property
    def mass(self) -> float:
        """The mass that sits, in kilograms: as entered, or else from the volume."""
        return self.person.entered.get("weight", self.measured("weight"))

    @property
    def bmi(self) -> float:
        return self.mass / self.measured("stature") ** 2

    @property
    def unmet_values(self) -> tuple[Unmet, ...]:
        return tuple(Unmet(name, self.person.entered[name], self.measured(name)) for name in self.unmet)

    @property
    def unmet(self) -> list[str]:
        """The entered measurements that no real body could combine with the others."""
        return [
            name
            for name, value in self.person.entered.items()
            if abs(self.measured(name) - value)
            > (_MET_WITHIN_WEIGHT_SHARE * value if name == "weight" else _MET_WITHIN_M)
        ]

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
            jacobian = load_arrays(SLOPES_RESOURCE)["jacobian"].astype(float)
        else:  # nothing was fitted with its shape numbers
            count = self._shaper.control_count
            self._priors, covariance = np.zeros((2, count)), np.eye(count)
            jacobian = rig_slopes(self.anatomy, np.zeros(count))
        self._rig = RigFit(self._shaper, self._tape, self.slicer, self._priors.mean(axis=0), covariance, jacobian)
        self._trim_covariance = _TRIM_SHARE**2 * (covariance + np.diag(self._shaper.local_controls))

    def build(self, person: Person) -> Body:
        estimate = self.population.complete(person)
        return self.from_slices(person, estimate, self.networks.predict(estimate))

    def from_slices(self, person: Person, estimate: Estimate, slices: Slices) -> Body:
        prior = np.array([1 - estimate.maleness, estimate.maleness]) @ self._priors
        controls, residual = self._rig.fit(slices, estimate.values, prior)

        def read(trial: Array) -> Array:
            return self._tape.read(self._shaper.figure(trial, residual)).values

        controls = tune(read, estimate.values, controls, *self._jacobian_and_gains(person, estimate), _ROUNDS)
        return self._body(person, estimate, slices, Tuned(estimate.values, controls, residual))

    def nudged(self, last: Body, person: Person) -> Body:
        """One step of the tuning, from a body that is nearly this person's. It keeps that body's slices."""
        estimate, entered = self.population.complete(person), [INDEX[name] for name in person.entered]
        # An estimate was only ever met in part, so it is its change that is followed.
        misses = estimate.values - last.tuned.wanted
        misses[entered] = (estimate.values - last.reading.values)[entered]
        controls = last.tuned.controls + self._jacobian_and_gains(person, estimate)[1] @ misses
        return self._body(person, estimate, last.slices, Tuned(estimate.values, controls, last.tuned.residual))

    def _jacobian_and_gains(self, person: Person, estimate: Estimate) -> tuple[Array, Array]:
        jacobian = self._rig.tape_jacobian.copy()
        # A millimetre of flesh weighs more on a larger body.
        jacobian[INDEX["weight"]] *= (estimate.values[INDEX["weight"]] / 78) ** (2 / 3)
        return jacobian, gain(jacobian, self._trim_covariance, _tolerances(person, estimate))

    def _body(self, person: Person, estimate: Estimate, slices: Slices, tuned: Tuned) -> Body:
        reading = self._tape.read(figure := self._shaper.figure(tuned.controls, tuned.residual))
        shape_vector = self.population.shape_vector(reading.values, estimate.maleness)
        return Body(person, figure, reading, slices, estimate.maleness, shape_vector, self.anatomy, tuned)


def _tolerances(person: Person, estimate: Estimate) -> Array:
    tolerances = np.full(len(QUANTITIES), _PROPORTION_TOLERANCE_M)
    tolerances[: len(MEASUREMENTS)] = _ESTIMATED_TOLERANCE_M
    tolerances[[INDEX[name] for name in person.entered]] = _ENTERED_TOLERANCE_M
    tolerances[INDEX["weight"]] = _WEIGHT_TOLERANCE * estimate.values[INDEX["weight"]]
    # The slices shape each section; the surveys only nudge its breadth and depth.
    tolerances[[INDEX[name] for name in CROSS_SECTIONS]] = _SECTION_TOLERANCE_M
    return tolerances
