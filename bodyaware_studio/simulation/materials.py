"""The supports' materials, and how tissue and foam push back: as springs in series that stiffen under load."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import kernel
from bodyaware_studio.chairs.foam import Layer
from bodyaware_studio.errors import InputError

FRICTION = 0.5  # trousers on a smooth seat: 0.50-0.57 on vinyl (doi:10.1007/s40799-024-00733-w)

# Foam: strain = max strain × p² / (p² + knee²). It passes through the ILD test's 25 % point, and needs 2.6 times that
# pressure at 65 %, as makers' sheets give. 1 lbf on the test's 50 in² disc is 138 Pa, but the disc also drags down the
# foam round its rim, and so needs 14 % more than even compression does. That is calibrated on the simulated test.
PA_PER_ILD = 138.0 / 1.14
FOAM_MAX_STRAIN = 0.9
_KNEE_PA_PER_ILD = PA_PER_ILD * (FOAM_MAX_STRAIN / 0.25 - 1) ** 0.5
FOAM_THICKNESS_RANGE_MM, FOAM_ILD_RANGE = (5.0, 150.0), (8.0, 120.0)


class ContactMaterial(NamedTuple):
    """A support's material, in floats: up to two layers of foam, which give by `travel` metres at most between them.

    A layer gives by half of its own travel at its knee's pressure.
    """

    travel: float = 0.0
    upper_knee_pa: float = 1.0
    friction: float = FRICTION
    lower_share: float = 0.0  # of the travel, that is the lower layer's
    lower_knee_pa: float = 1.0

    @classmethod
    def of(cls, layers: Sequence[Layer]) -> "ContactMaterial":
        """Return the material of these layers of foam, from the top down."""
        each = (cls(FOAM_MAX_STRAIN * thickness, _KNEE_PA_PER_ILD * ild) for thickness, ild in layers)
        return reduce(cls.over, each, cls())

    @property
    def half_travel_pa(self) -> float:
        """About the pressure at which both layers together give by half of their travel."""
        return float(self.upper_knee_pa ** (1 - self.lower_share) * self.lower_knee_pa**self.lower_share)

    @property
    def sink(self) -> float:
        """Roughly how far a sitter's buttocks sink into the foam, in metres."""
        return 0.5 * self.travel * min(1.0, 6700 / self.half_travel_pa)

    def over(self, below: "ContactMaterial") -> "ContactMaterial":
        """Return this foam lying on another. Two layers in either of them act as one of their mean firmness."""
        if not (self.travel and below.travel):
            return self if self.travel else below
        travel = self.travel + below.travel
        return ContactMaterial(travel, self.half_travel_pa, self.friction, below.travel / travel, below.half_travel_pa)


class SupportMaterials(NamedTuple):
    """The material of each surface. The kernel indexes them, so the first three are in the order of `PADDED_PLACES`."""

    seat: ContactMaterial
    back: ContactMaterial
    arms: ContactMaterial
    cushion: ContactMaterial  # a loose one, in series with the seat under it; without one, the same as `seat`
    frame: ContactMaterial  # wherever the chair has no cushion of its own


SEAT_MATERIAL, CUSHION_MATERIAL, FRAME_MATERIAL = map(SupportMaterials._fields.index, ("seat", "cushion", "frame"))


@dataclass(frozen=True)
class Surface:
    """A layer of foam, with its indentation load deflection (ILD) in pounds-force. No thickness means bare."""

    foam_mm: float = 0.0
    ild: float = 35.0

    def __post_init__(self) -> None:
        for name, value, (low, high) in (
            ("thickness in mm", self.foam_mm, FOAM_THICKNESS_RANGE_MM),
            ("ILD", self.ild, FOAM_ILD_RANGE),
        ):
            if self.foam_mm != 0 and not low <= value <= high:
                raise InputError(f"the foam's {name} is {value:g}; it must be from {low:g} to {high:g}.")

    def enlarged(self, factor: float) -> "Surface":
        """Return the foam that is to a sitter `factor` times as large as this one is to its own, within the ranges."""
        return Surface(
            min(factor * self.foam_mm, FOAM_THICKNESS_RANGE_MM[1]), min(factor * self.ild, FOAM_ILD_RANGE[1])
        )

    @classmethod
    def parse(cls, text: str) -> "Surface":
        """Read 'rigid' or 'foam:THICKNESS_MM:ILD'."""
        kind, *numbers = text.strip().lower().split(":")
        if kind in ("rigid", "none") and not numbers:
            return cls()
        try:
            thickness, ild = map(float, numbers if kind == "foam" else [])
        except ValueError:
            raise InputError(f"'{text}' is neither 'rigid' nor 'foam:THICKNESS_MM:ILD', such as foam:50:35.") from None
        return cls(thickness, ild)

    def __str__(self) -> str:
        return f"foam:{self.foam_mm:g}:{self.ild:g}" if self.foam_mm else "rigid"

    @property
    def material(self) -> ContactMaterial:
        return ContactMaterial.of([Layer(self.foam_mm / 1000, self.ild)])


@kernel
def _tissue_response(strain: float, modulus: float, stiffening: float, tangent: float) -> tuple[float, float, float]:
    """Return the pressure, its derivative and its integral. Past full strain the law is linear, to stay finite."""
    within = min(strain, 1.0)
    growth, beyond = np.exp(stiffening * within), strain - within
    pressure, slope = modulus * growth - modulus, tangent * growth
    work = pressure / stiffening - modulus * within
    return pressure + slope * beyond, slope, work + (pressure + slope * beyond / 2) * beyond


@kernel
def _layer_response(pressure: float, knee: float) -> tuple[float, float]:
    """Return the share of its travel by which a layer of foam gives, and the derivative of that share."""
    inverse = 1 / (pressure * pressure + knee * knee)
    return pressure * pressure * inverse, 2 * pressure * (knee * inverse) ** 2


@kernel
def layer_strain(pressure: float, knee: float) -> float:
    """Return the share of its thickness that a layer of foam loses under this pressure."""
    return FOAM_MAX_STRAIN * _layer_response(pressure, knee)[0]


@kernel
def _layer_work(pressure: float, knee: float) -> float:
    return knee * (math.atan(pressure / knee) - pressure * knee / (pressure * pressure + knee * knee))


@kernel
def foam_response(pressure: float, foam: ContactMaterial) -> tuple[float, float]:
    """Return how far the foam gives under a pressure, and the derivative of that."""
    share, slope = _layer_response(pressure, foam.upper_knee_pa)
    if foam.lower_share > 0:
        lower, lower_slope = _layer_response(pressure, foam.lower_knee_pa)
        share, slope = share + foam.lower_share * (lower - share), slope + foam.lower_share * (lower_slope - slope)
    return foam.travel * share, foam.travel * slope


@kernel
def compress(
    depth: float, thickness: float, modulus: float, stiffening: float, foam: ContactMaterial
) -> tuple[float, float, float]:
    """Return the pressure, stiffness and stored energy per area, when tissue and foam in series give by `depth`."""
    tangent = modulus * stiffening  # the slope at no strain; computed here, so that fast-math cannot regroup it
    travel = foam.travel
    if travel == 0:
        pressure, slope, work = _tissue_response(depth / thickness, modulus, stiffening, tangent)
        return pressure, slope / thickness, work * thickness
    low, high = max(depth - travel, 0.0) / thickness, depth / thickness
    strain = max(low, high * thickness / (thickness + 1.5 * travel))
    pressure = slope = work = yielding = 0.0
    for _ in range(30):  # Newton's method for the tissue's share, kept inside a bracket
        pressure, slope, work = _tissue_response(strain, modulus, stiffening, tangent)
        given, compliance = foam_response(pressure, foam)
        excess, yielding = thickness * strain + given - depth, thickness + compliance * slope
        if abs(excess) < 1e-9:
            break
        low, high = (low, strain) if excess > 0 else (strain, high)
        strain -= excess / yielding
        if not low < strain < high:
            strain = (low + high) / 2
    foam_work = _layer_work(pressure, foam.upper_knee_pa)
    if foam.lower_share > 0:
        foam_work += foam.lower_share * (_layer_work(pressure, foam.lower_knee_pa) - foam_work)
    return pressure, slope / yielding, work * thickness + travel * foam_work


@kernel
def foam_depth(depth: float, thickness: float, modulus: float, stiffening: float, foam: ContactMaterial) -> float:
    """Return how much of `depth` is the foam's compression, and not the tissue's."""
    if depth <= 0 or foam.travel == 0:
        return 0.0
    return foam_response(compress(depth, thickness, modulus, stiffening, foam)[0], foam)[0]
