"""The units in which results are shown."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from bodyaware_studio.chairs.board_sizes import BOARD_DEFAULTS
from bodyaware_studio.chairs.proportions import PROPORTIONS, Unit

PA_PER_MMHG = 133.322


@dataclass(frozen=True)
class Units:
    """The user's choice of display units. Its methods take SI values, and the name of a measurement or proportion."""

    imperial: bool = False
    mmhg: bool = False

    @property
    def pressure_name(self) -> str:
        return "mmHg" if self.mmhg else "kPa"

    @property
    def per_kpa(self) -> float:
        return 1000 / PA_PER_MMHG if self.mmhg else 1.0

    def size(self, name: str, value: float, sign: str = "") -> str:
        """Format a value with its unit. An empty name stands for any length, and `sign="+"` for a difference."""
        per_unit, digits, unit = self._unit_of(name)
        return f"{value / per_unit:{sign}z.{digits}f}{unit}"

    def rounded(self, name: str, value: float) -> float:
        """Round an SI value as `size` would, so that a difference agrees with the two figures beside it."""
        per_unit, digits, _ = self._unit_of(name)
        return round(value / per_unit, digits) * per_unit

    def as_entered(self, name: str, value: float) -> str:
        """Format a value like `size`, but keep the further decimals that were typed: 70.125 in, 163.5 lb."""
        per_unit, usual, unit = self._unit_of(name)
        number = value / per_unit
        digits = next((count for count in range(usual, 4) if abs(round(number, count) - number) < 1e-6), usual)
        return f"{number:.{digits}f}{unit}"

    def weight_limit(self, kilograms: float) -> str:
        """Format a weight limit, rounded down so that it never promises more than was calculated."""
        per_unit, _, unit = self._unit_of("weight")
        return f"{math.floor(kilograms / per_unit)}{unit}"

    def _unit_of(self, name: str) -> tuple[float, int, str]:
        """Return the display unit's size in SI, the number of decimals to show, and the unit's symbol."""
        if name == "weight":
            return (0.45359237, 0, " lb") if self.imperial else (1.0, 1, " kg")
        if name in PROPORTIONS and (unit := PROPORTIONS[name].unit) is not Unit.LENGTH:
            return 1 / unit.scale, 0, unit.symbol
        return (0.0254, 1, " in") if self.imperial else (0.001, 0, " mm")


def board_name(sizes: Mapping[str, float], units: Units) -> str:
    """Name a board chair by its seat's height, depth and width."""
    height, depth, width = (units.size("", {**BOARD_DEFAULTS, **sizes}[name]) for name in list(BOARD_DEFAULTS)[:3])
    return f"Board {height.split()[0]} × {depth.split()[0]} × {width}"
