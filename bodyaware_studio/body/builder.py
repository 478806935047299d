"""Builds a person's body: estimates missing measurements, predicts slices, fits the rig, then tunes it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.figure import RiggedBody
from bodyaware_studio.body.growth import SIZE_POWERS, size_power
from bodyaware_studio.body.measurements import (
    CROSS_SECTIONS,
    MEASUREMENTS,
    QUANTITIES,
    SKELETON_MEASUREMENTS,
    Person,
    UnmetMeasurement,
)
from bodyaware_studio.body.model import BodyModel
from bodyaware_studio.body.population import Estimate, Population
from bodyaware_studio.body.rig_fit import JACOBIAN_RESOURCE, RigFit, rig_jacobian
from bodyaware_studio.body.shaper import Shaper
from bodyaware_studio.body.sit_bones import SitBones, bone_spacing, dent_spacing
from bodyaware_studio.body.slice_networks import SLICE_NETWORKS_RESOURCE, SliceNetworks
from bodyaware_studio.body.slices import Slicer, Slices
from bodyaware_studio.body.tape import Tape, TapeReading
from bodyaware_studio.body.tuning import gain_matrix, gauss_newton, numeric_jacobian
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.networks import load_weights
from bodyaware_studio.shipped import load_arrays

_ROUNDS, _MORE_ROUNDS = 3, 5  # age and a stoop take a body further from the one for which the Jacobian holds
_TUNING_SHARE = 0.5  # of the population's standard deviation, so that tuning corrects a body and does not reshape it
_MET_WITHIN_M, _MET_WITHIN_WEIGHT_SHARE = 0.008, 0.05


@dataclass(frozen=True, eq=False)
class Tuning:
    """The state in which tuning ended, at the model size, from which a similar body can be built in one step."""

    targets: dict[str, float]
    controls: Array
    residual: Array
    slices: Slices


@dataclass(frozen=True, eq=False)
class Body:
    """A person's rigged body, with the measurements that it achieved."""

    person: Person
    figure: RiggedBody
    reading: TapeReading
    maleness: float  # from 0 for a woman to 1 for a man
    shape_vector: Array  # the 18 numbers that describe the body to the pose warp
    anatomy: Anatomy
    tuning: Tuning
    sit_bone_spacing: float  # between the bones' centres, which is a little less than `sit_bone_width`

    @property
    def slices(self) -> Slices:
        return {name: self.size * radii for name, radii in self.tuning.slices.items()}

    @property
    def achieved(self) -> dict[str, float]:
        """Every measurement, read from the finished mesh."""
        return {name: self.measured(name) for name in MEASUREMENTS}

    def measured(self, quantity: str) -> float:
        return float(self.reading.by_name[quantity])

    def at_model_size(self, quantity: str) -> float:
        return float(self.measured(quantity) / self.size ** size_power(quantity))

    @property
    def mass(self) -> float:
        """The mass in kilograms: as entered, or else from the volume."""
        return self.person.entered.get("weight", self.measured("weight"))

    @property
    def size(self) -> float:
        """The body's scale: 1 for an adult, and about 0.6 for a child of three."""
        return self.figure.size

    @property
    def bmi(self) -> float:
        return self.mass / self.measured("stature") ** 2

    @property
    def model_bmi(self) -> float:
        """The BMI at the model size, which compares a child's build with an adult's."""
        return self.bmi / self.size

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
        self._sit_bones = SitBones(self.anatomy)
        self._priors, covariance = self.population.control_means, self.population.control_covariance
        self._has_priors_by_age = model is None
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
        """Fit the rig to slices of the model size, and tune it until the tape reads the person's measurements."""
        priors = self.population.at(person.age).control_means if self._has_priors_by_age else self._priors
        prior = np.array([1 - estimate.maleness, estimate.maleness]) @ priors
        controls, residual = self._rig.fit(slices, estimate.at_model_size, prior, person.age)
        targets = _targets(person, estimate)

        def measure(controls: Array) -> Array:
            return self._measure(targets, self._figure(controls, residual, person, estimate))

        rounds = _ROUNDS if person.age is None and not person.entered.get("occiput_to_wall") else _MORE_ROUNDS
        controls = gauss_newton(
            measure, np.array([*targets.values()]), controls, *self._linearise(person, targets), rounds
        )
        return self._body(person, estimate, Tuning(targets, controls, residual, slices))

    def retune(self, last: Body, person: Person) -> Body:
        """Build the person's body quickly, by one step of tuning from a similar body, whose slices it keeps."""
        estimate, tuning = self.population.complete(person), last.tuning
        targets = _targets(person, estimate)
        # Tuning meets an estimate only in part, so follow the change in the estimate and not the remaining error.
        before = tuning.targets | {name: last.at_model_size(name) for name in person.entered}
        errors = np.array([value - before[name] for name, value in targets.items()])
        if _shaped_by(person) != _shaped_by(last.person):  # these change the body without any control
            errors -= self._measure(targets, self._figure(tuning.controls, tuning.residual, person, estimate))
            errors += [last.at_model_size(name) for name in targets]
        controls = tuning.controls + self._linearise(person, targets)[1] @ errors
        return self._body(person, estimate, replace(tuning, targets=targets, controls=controls))

    def _figure(self, controls: Array, residual: Array, person: Person, estimate: Estimate) -> RiggedBody:
        """Return the figure at the model size, with the person's age, sit bones and stoop."""
        if width := person.entered.get("sit_bone_width"):
            residual = residual + self._sit_bones.displacement(width, estimate)
        figure, gap = self._shaper.figure(controls, residual, person.age), person.entered.get("occiput_to_wall")
        return figure if gap is None else self._tape.stoop.applied(figure, gap / estimate.size)

    def _measure(self, names: Iterable[str], figure: RiggedBody) -> Array:
        reading = self._tape.read(figure)
        return np.array([reading.by_name[name] for name in names])

    def _jacobian_row(self, name: str) -> Array:
        return numeric_jacobian(lambda at: self._measure([name], self._shaper.figure(at)), self._priors.mean(axis=0))[0]

    def _linearise(self, person: Person, targets: dict[str, float]) -> tuple[Array, Array]:
        """Return the Jacobian of the targets in the controls, and the gain matrix that goes with it."""
        for name in targets.keys() - self._jacobian_rows.keys():  # an added measurement's row is not shipped
            self._jacobian_rows[name] = self._jacobian_row(name)
        jacobian = np.array([self._jacobian_rows[name] for name in targets])
        # A millimetre of flesh weighs more on a larger body.
        jacobian[list(targets).index("weight")] *= (targets["weight"] / 78) ** (2 / 3)
        tolerances = np.array([_tolerance(name, value, name in person.entered) for name, value in targets.items()])
        return jacobian, gain_matrix(jacobian, self._tuning_covariance, tolerances)

    def _body(self, person: Person, estimate: Estimate, tuning: Tuning) -> Body:
        figure = self._figure(tuning.controls, tuning.residual, person, estimate).scaled(estimate.size)
        reading = self._tape.read(figure)
        # The sit bones do not show on the skin, so the tape cannot find them.
        bones = bone_spacing(person.entered.get("sit_bone_width"), estimate)
        reading.by_name["sit_bone_width"] = dent_spacing(bones, estimate)
        shape_vector = self.population.shape_vector(reading.values / figure.size**SIZE_POWERS, estimate.maleness)
        return Body(person, figure, reading, estimate.maleness, shape_vector, self.anatomy, tuning, bones)


def _shaped_by(person: Person) -> tuple[float | None, ...]:
    return person.age, *map(person.entered.get, SKELETON_MEASUREMENTS)


def _targets(person: Person, estimate: Estimate) -> dict[str, float]:
    """Return what to tune to, at the model size: the estimate, then any added measurement that was entered."""
    added = sorted(person.entered.keys() - {*QUANTITIES, *SKELETON_MEASUREMENTS})
    modelled = dict(zip(QUANTITIES, estimate.at_model_size, strict=True))
    return modelled | {name: person.entered[name] / estimate.size for name in added}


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
