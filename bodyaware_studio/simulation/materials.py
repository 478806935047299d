"""How flesh and foam push back: springs in series that stiffen as they are squeezed."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import kernel
from bodyaware_studio.errors import InputError

FRICTION = 0.5  # trousers on a smooth seat: 0.50-0.57 on vinyl (doi:10.1007/s40799-024-00733-w)
SLIP_M = 0.002  # flesh shears by about this much before it slides; assumed
BACK_SLIP_M = 0.02  # on the back, clothing and loose skin give much further; assumed
BACK_SETTLING_M = 0.005  # the buttocks sink this far after the back has touched; calibrated on recline

# Flesh: pressure = modulus × (exp(stiffening × strain) - 1). Both are calibrated, with the
# thicknesses in tissue.py, on the flat rigid seat of docs/validation.md.
TISSUE_MODULUS_PA = 1500.0
TISSUE_STIFFENING = 4.6

# Foam: strain = most × p² / (p² + knee²). It passes through the ILD test's 25 % point, and needs
# 2.6 times that pressure at 65 %, as makers' sheets give.
_PA_PER_ILD = 138.0
_FOAM_MOST_STRAIN = 0.9
_FOAM_KNEE = (_FOAM_MOST_STRAIN / 0.25 - 1) ** 0.5
FOAM_THICKNESS_RANGE_MM, FOAM_ILD_RANGE = (5.0, 150.0), (8.0, 120.0)


class ContactMaterial(NamedTuple):
    """Of a support. Its foam can give by `travel` metres, and has given half of that at `knee_pa`."""

    travel: float = 0.0
    knee_pa: float = 1.0
    friction: float = FRICTION

    @property
    def sink(self) -> float:
        """About how far a sitter's buttocks go into it."""
        return 0.5 * self.travel * min(1.0, 6700 / self.knee_pa)

    def over(self, below: "ContactMaterial") -> "ContactMaterial":
        """Two foams in series, as one."""
        travel = self.travel + below.travel
        knee = (self.travel * self.knee_pa + below.travel * below.knee_pa) / travel
        return ContactMaterial(travel, knee, self.friction)


@dataclass(frozen=True)
class Surface:
    """Foam, or with no thickness a bare surface."""

    foam_mm: float = 0.0
    ild: float = 35.0

    def __post_init__(self) -> None:
        for name, value, (low, high) in (
            ("thickness in mm", self.foam_mm, FOAM_THICKNESS_RANGE_MM),
            ("ILD", self.ild, FOAM_ILD_RANGE),
        ):
            if self.foam_mm != 0 and not low <= value <= high:
                raise InputError(f"the foam's {name} is {value:g}; it must be from {low:g} to {high:g}.")

    @classmethod
    def parse(cls, text: str) -> "Surface":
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
        return ContactMaterial(_FOAM_MOST_STRAIN * self.foam_mm / 1000, _FOAM_KNEE * _PA_PER_ILD * self.ild)


@kernel
def _flesh(strain: float) -> tuple[float, float, float]:
    """Pressure, its slope and its integral. Past full strain it goes on straight, to stay finite."""
    within = min(strain, 1.0)
    growth, beyond = np.exp(TISSUE_STIFFENING * within), strain - within
    pressure, slope = TISSUE_MODULUS_PA * (growth - 1), TISSUE_MODULUS_PA * TISSUE_STIFFENING * growth
    work = pressure / TISSUE_STIFFENING - TISSUE_MODULUS_PA * within
    return pressure + slope * beyond, slope, work + (pressure + slope * beyond / 2) * beyond


@kernel
def squeeze(depth: float, thickness: float, travel: float, knee: float) -> tuple[float, float, float]:
    """Pressure, stiffness and stored energy per area, when flesh and foam together give by `depth`."""
    if travel == 0:
        pressure, slope, work = _flesh(depth / thickness)
        return pressure, slope / thickness, work * thickness
    low, high = max(depth - travel, 0.0) / thickness, depth / thickness
    strain = max(low, high * thickness / (thickness + 1.5 * travel))
    pressure = slope = work = yielding = 0.0
    for _ in range(30):  # Newton's method for the flesh's share, kept inside a bracket
        pressure, slope, work = _flesh(strain)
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
