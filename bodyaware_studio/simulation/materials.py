"""The supports' materials, and how tissue and foam push back: as springs in series that stiffen under load."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import kernel
from bodyaware_studio.errors import InputError

FRICTION = 0.5  # trousers on a smooth seat: 0.50-0.57 on vinyl (doi:10.1007/s40799-024-00733-w)

# Foam: strain = max strain × p² / (p² + knee²), where the knee is `half_travel_pa`. It passes through the ILD
# test's 25 % point, and needs 2.6 times that pressure at 65 %, as makers' sheets give.
PA_PER_ILD = 138.0  # 1 lbf on the test's 50 in² foot
_FOAM_MAX_STRAIN = 0.9
_FOAM_KNEE = (_FOAM_MAX_STRAIN / 0.25 - 1) ** 0.5
FOAM_THICKNESS_RANGE_MM, FOAM_ILD_RANGE = (5.0, 150.0), (8.0, 120.0)


class ContactMaterial(NamedTuple):
    """A support's material, in floats. Its foam gives by `travel` metres at most, and by half at `half_travel_pa`."""

    travel: float = 0.0
    half_travel_pa: float = 1.0
    friction: float = FRICTION

    @property
    def sink(self) -> float:
        """Roughly how far a sitter's buttocks sink into the foam, in metres."""
        return 0.5 * self.travel * min(1.0, 6700 / self.half_travel_pa)

    def over(self, below: "ContactMaterial") -> "ContactMaterial":
        """Return one material that acts as this foam does when it lies on another."""
        travel = self.travel + below.travel
        knee = (self.travel * self.half_travel_pa + below.travel * below.half_travel_pa) / travel
        return ContactMaterial(travel, knee, self.friction)


class SupportMaterials(NamedTuple):
    """The material of each support. The first four are in the order of `SUPPORTS`, by which the kernel indexes them."""

    seat: ContactMaterial
    back: ContactMaterial
    arms: ContactMaterial
    feet: ContactMaterial = ContactMaterial()  # the floor, a footrest, or a rail of the chair
    cushion: ContactMaterial = ContactMaterial()  # in series with the seat under it
    table: ContactMaterial = ContactMaterial()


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
        return ContactMaterial(_FOAM_MAX_STRAIN * self.foam_mm / 1000, _FOAM_KNEE * PA_PER_ILD * self.ild)


@kernel
def _tissue_response(strain: float, modulus: float, stiffening: float, tangent: float) -> tuple[float, float, float]:
    """Return the pressure, its derivative and its integral. Past full strain the law is linear, to stay finite."""
    within = min(strain, 1.0)
    growth, beyond = np.exp(stiffening * within), strain - within
    pressure, slope = modulus * growth - modulus, tangent * growth
    work = pressure / stiffening - modulus * within
    return pressure + slope * beyond, slope, work + (pressure + slope * beyond / 2) * beyond


@kernel
def compress(
    depth: float, thickness: float, modulus: float, stiffening: float, travel: float, knee: float
) -> tuple[float, float, float]:
    """Return the pressure, stiffness and stored energy per area, when tissue and foam in series give by `depth`."""
    tangent = modulus * stiffening  # the slope at no strain; computed here, so that fast-math cannot regroup it
    if travel == 0:
        pressure, slope, work = _tissue_response(depth / thickness, modulus, stiffening, tangent)
        return pressure, slope / thickness, work * thickness
    low, high = max(depth - travel, 0.0) / thickness, depth / thickness
    strain = max(low, high * thickness / (thickness + 1.5 * travel))
    pressure = slope = work = yielding = 0.0
    for _ in range(30):  # Newton's method for the tissue's share, kept inside a bracket
        pressure, slope, work = _tissue_response(strain, modulus, stiffening, tangent)
        squares = pressure * pressure + knee * knee
        excess = thickness * strain + travel * pressure * pressure / squares - depth
        yielding = thickness + travel * 2 * pressure * knee * knee / (squares * squares) * slope
        if abs(excess) < 1e-9:
            break
        low, high = (low, strain) if excess > 0 else (strain, high)
        strain -= excess / yielding
        if not low < strain < high:
            strain = (low + high) / 2
    foam_work = travel * knee * (np.arctan(pressure / knee) - pressure * knee / (pressure * pressure + knee * knee))
    return pressure, slope / yielding, work * thickness + foam_work
